"""Finding and fetching a domain's corpus."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Literal, TypeAlias

from nlgkit.errors import InputError
from nlgkit.interfaces.domain import Domain
from nlgkit.interfaces.learner import Context

Corpus: TypeAlias = Literal["real", "sample"]


def fetched_path(name: str) -> Path:
    """Where `nlgkit data fetch` puts a corpus."""
    from platformdirs import user_cache_path

    return user_cache_path("nlgkit") / name


def find_corpus(name: str, domain: Domain, data: Path | None = None) -> tuple[Path, Corpus]:
    """`data`, then `$NLGKIT_DATA/<name>`, then the fetched corpus, then the bundled sample."""
    if data is None and (root := os.environ.get("NLGKIT_DATA")):
        if (Path(root) / name).exists():
            return Path(root) / name, "real"
        # A domain with nothing to fetch and nothing published has no corpus but its sample.
        if domain.downloads or domain.published:
            raise InputError(
                f"NLGKIT_DATA is {root}, which has no folder {name!r}. "
                "Put the corpus there, pass --data, or unset NLGKIT_DATA."
            )
    if data is not None:
        if str(data) != "-" and not data.exists():
            raise InputError(f"{data} does not exist.")
        is_sample = domain.sample is not None and data.resolve() == domain.sample.resolve()
        return data, "sample" if is_sample else "real"
    if fetched_path(name).exists():
        return fetched_path(name), "real"
    if domain.sample is None:
        cure = f", or run `nlgkit data fetch {name}`" if domain.downloads else ""
        raise InputError(f"Domain {name} has no data here. Pass --data{cure}.")
    return domain.sample, "sample"


def fetch_corpus(name: str, domain: Domain, context: Context, target: Path | None = None) -> Path:
    """Download and check a corpus. Its folder appears only once it is whole."""
    import pooch

    if not domain.downloads:
        raise InputError(f"Domain {name} has nothing to fetch. Pass your copy with --data.")
    target = target or fetched_path(name)
    if target.exists() and any(target.iterdir()):
        raise InputError(f"{target} is not empty. Delete it to fetch the corpus again.")
    pooch.get_logger().setLevel("WARNING")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            folder = Path(scratch) / name
            for remote in context.track(domain.downloads, "Fetching"):
                path = folder / remote.name
                pooch.retrieve(remote.url, remote.sha256, path.name, path.parent)
                if path.suffix == ".zip":
                    shutil.unpack_archive(path, path.parent)
                    path.unlink()
            domain.check_corpus(folder)
            folder.replace(target)
    except (OSError, ValueError) as error:
        raise InputError(f"Could not fetch {name}: {error}") from None
    return target
