import pytest
from click.testing import CliRunner

import nlgkit
from nlgkit.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, map(str, words))


@pytest.fixture
def written(tmp_path):
    """Saves some text as book.txt, and gives its model."""

    def load(text):
        (tmp_path / "book.txt").write_text(text, encoding="utf-8")
        return nlgkit.load(tmp_path / "book.txt")

    return load
