"""Fixtures for all tests."""

import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

import nlgkit

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_CORPORA = os.environ.get("NLGKIT_DATA")


@pytest.fixture(autouse=True, scope="session")
def _no_installed_corpora(tmp_path_factory):
    """Tests get a real corpus only by asking `corpus` for it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("NLGKIT_DATA", raising=False)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def corpus():
    """`corpus("atis")` is the folder of a real corpus."""

    def find(name):
        if not _CORPORA or not (Path(_CORPORA) / name).exists():
            pytest.skip(f"needs the real corpus: set NLGKIT_DATA to a folder that holds {name}/")
        return (Path(_CORPORA) / name).resolve()

    return find


@pytest.fixture(scope="session")
def registry():
    return nlgkit.Registry()


@pytest.fixture
def serve_folder(monkeypatch):
    """`serve_folder(folder)` is the address of its files on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    servers = []

    def serve(folder):
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        return f"http://127.0.0.1:{server.server_port}/"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report
