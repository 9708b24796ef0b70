"""The code in the pages on Python and plugins is true."""

import re
from pathlib import Path

import pytest

import nlgkit
from nlgkit.interfaces import hookspecs

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_python_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    blocks = re.findall(r"```python\n(.*?)```", page("python.md"), re.DOTALL)
    namespace = {"__name__": "__main__"}
    for number, block in enumerate(blocks, 1):
        exec(compile(block, f"python.md, example {number}", "exec"), namespace)
    assert "app" in namespace
    assert capsys.readouterr().out == ""


def test_the_tutorial_shows_the_example_plugin_as_it_is():
    shown = re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", page("plugins.md"), re.DOTALL)
    assert len(shown) == 6
    for name, code in shown:
        assert code == page(f"examples/nlgkit-chess/{name}")


@pytest.mark.parametrize("owner", ["Domain", "Learner", "Engine", "Metric", "Selector"])
def test_the_reference_names_every_hook_and_member(owner):
    hooks = [name for name in vars(hookspecs) if name.startswith("register_")]
    members = [name for name in vars(getattr(nlgkit, owner)) if not name.startswith("_")]
    text = page("plugin-reference.md")
    assert not [name for name in hooks + members if not re.search(rf"[`.]{name}[`(]", text)]
