"""The hooks that a plugin implements. Built-in plugins use the same ones."""

from typing import Protocol

import pluggy

hookspec = pluggy.HookspecMarker("nlgkit")
hookimpl = pluggy.HookimplMarker("nlgkit")


class Register(Protocol):
    def __call__(self, name: str, target: object, summary: str = "") -> None:
        """Add a class, an instance, or a "module:attribute" path that is imported on first use."""


@hookspec
def register_domains(register: Register) -> None:
    """Register subclasses of `nlgkit.Domain`."""


@hookspec
def register_learners(register: Register) -> None:
    """Register subclasses of `nlgkit.Learner`."""


@hookspec
def register_selectors(register: Register) -> None:
    """Register subclasses of `nlgkit.Selector`."""


@hookspec
def register_decoders(register: Register) -> None:
    """Register subclasses of `nlgkit.Decoder`."""


@hookspec
def register_language_models(register: Register) -> None:
    """Register subclasses of `nlgkit.LanguageModelTrainer`."""


@hookspec
def register_languages(register: Register) -> None:
    """Register subclasses of `nlgkit.Language`, each under its code."""


@hookspec
def register_metrics(register: Register) -> None:
    """Register subclasses of `nlgkit.Metric`."""


@hookspec
def register_commands(register: Register) -> None:
    """Register click commands."""
