"""Fetching is tested against a server on loopback: the real addresses are never called."""

import hashlib
from types import SimpleNamespace

import pytest
from attrs import evolve
from click.testing import CliRunner

from nlgkit import Context, InputError, Registry, RemoteFile, hookimpl
from nlgkit.cli import main
from nlgkit.storage.corpora import fetch_corpus, find_corpus


def test_the_order_of_places(registry, tmp_path, monkeypatch):
    domain = registry.domain("robocup")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert find_corpus("robocup", domain) == (domain.sample, "sample")
    (fetched := tmp_path / "nlgkit" / "robocup").mkdir(parents=True)
    assert find_corpus("robocup", domain) == (fetched, "real")
    monkeypatch.setenv("NLGKIT_DATA", str(tmp_path))
    with pytest.raises(InputError, match="has no folder 'robocup'"):
        find_corpus("robocup", domain)
    (tmp_path / "robocup").mkdir()
    assert find_corpus("robocup", domain) == (tmp_path / "robocup", "real")
    assert find_corpus("robocup", domain, fetched) == (fetched, "real")
    with pytest.raises(InputError, match="does not exist"):
        find_corpus("robocup", domain, tmp_path / "absent")


@pytest.mark.parametrize("name", ["robocup", "atis", "e2e"])
def test_the_real_files_have_the_pinned_checksums(
    name, registry, corpus, serve_folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    domain, address = registry.domain(name), serve_folder(corpus(name))
    domain.downloads = tuple(evolve(each, url=address + each.name) for each in domain.downloads)
    local = Registry(installed=False)
    local.register(
        SimpleNamespace(register_domains=hookimpl(lambda register: register(name, domain)))
    )
    result = CliRunner().invoke(main, ["data", "fetch", name], obj=local)
    assert result.stdout.strip() == str(tmp_path / "nlgkit" / name)
    path, kind = find_corpus(name, domain)
    assert kind == "real"
    assert all(each.sha256 and (path / each.name).is_file() for each in domain.downloads)


@pytest.mark.parametrize(("file", "message"), [("changed", "does not match"), ("absent", "404")])
def test_a_failed_fetch_leaves_nothing(registry, serve_folder, tmp_path, file, message):
    (tmp_path / "changed").write_text("later")
    domain = registry.domain("robocup")
    domain.downloads = (
        RemoteFile("a", serve_folder(tmp_path) + file, hashlib.sha256(b"first").hexdigest()),
    )
    with pytest.raises(InputError, match=message):
        fetch_corpus("robocup", domain, Context(registry), tmp_path / "to" / "robocup")
    assert list((tmp_path / "to").iterdir()) == []
