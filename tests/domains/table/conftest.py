import pytest

from nlgkit.models.training import open_source


@pytest.fixture(scope="session")
def table(registry):
    return registry.domain("table")


@pytest.fixture(scope="session")
def read(registry, table):
    """The dataset of a path or of rows, with the domain's options."""
    return lambda data, **options: table.read(open_source(registry, "table", data, options)[0])


@pytest.fixture
def save(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
