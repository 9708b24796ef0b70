"""Finding plugins, and their parts by name."""

from __future__ import annotations

from copy import copy
from functools import partial
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

import pluggy
from attrs import frozen

from nlgkit.errors import InputError, PluginError, unknown
from nlgkit.interfaces import hookspecs

if TYPE_CHECKING:
    from nlgkit.interfaces.decoder import Decoder
    from nlgkit.interfaces.domain import Domain
    from nlgkit.interfaces.language import Language
    from nlgkit.interfaces.language_model import LanguageModelTrainer
    from nlgkit.interfaces.learner import Learner
    from nlgkit.interfaces.metric import Metric
    from nlgkit.interfaces.selector import Selector

KINDS = (
    "domain",
    "learner",
    "selector",
    "decoder",
    "language_model",
    "language",
    "metric",
    "command",
)


@frozen
class Entry:
    """One named part of a plugin."""

    kind: str
    name: str
    target: object
    summary: str
    plugin: str


class Registry:
    """The installed plugins, and any that the host registers in code.

    An installed plugin that is broken, or takes a name in use, is listed in `problems`.
    """

    def __init__(self, *, installed: bool = True) -> None:
        self.problems: list[str] = []
        self._entries: dict[str, dict[str, Entry]] = {kind: {} for kind in KINDS}
        self._plugins: set[str] = set()
        if installed:
            self._discover()

    def register(self, plugin: object, name: str | None = None) -> None:
        """Add an object or module with `@hookimpl` functions: all of its parts, or none."""
        name = name or getattr(plugin, "__name__", type(plugin).__name__)
        if name in self._plugins:
            raise PluginError(f"Plugin {name!r} was left out: another plugin has that name.")
        found: dict[tuple[str, str], Entry] = {}
        for entry in _entries_of(plugin, name):
            key = (entry.kind, entry.name)
            if other := self._entries[entry.kind].get(entry.name) or found.get(key):
                raise PluginError(
                    f"Plugin {name!r} was left out: its {entry.kind} {entry.name!r} "
                    f"clashes with that of plugin {other.plugin!r}."
                )
            found[key] = entry
        self._plugins.add(name)
        for entry in found.values():
            self._entries[entry.kind][entry.name] = entry

    def entries(self, kind: str) -> list[Entry]:
        return sorted(self._entries[kind].values(), key=lambda entry: entry.name)

    def names(self, kind: str) -> list[str]:
        return sorted(self._entries[kind])

    def get(self, kind: str, name: str) -> Any:
        """The part with this name, imported and instantiated."""
        if name not in self._entries[kind]:
            error = unknown(kind.replace("_", " "), name, self._entries[kind])
            raise InputError(" ".join([str(error), *self.problems]))
        entry = self._entries[kind][name]
        try:
            target = resolve_name(entry.target) if isinstance(entry.target, str) else entry.target
            return target() if isinstance(target, type) else target
        except Exception as error:
            raise PluginError(
                f"Plugin {entry.plugin!r} failed to load its {kind} {name!r}: {error!r}"
            ) from error

    def domain(self, name: str) -> Domain:
        return cast("Domain", self.get("domain", name))

    def learner(self, name: str) -> Learner[Any]:
        return cast("Learner[Any]", self.get("learner", name))

    def selector(self, name: str) -> Selector:
        return cast("Selector", self.get("selector", name))

    def decoder(self, name: str) -> Decoder:
        return cast("Decoder", self.get("decoder", name))

    def language_model(self, name: str) -> LanguageModelTrainer:
        return cast("LanguageModelTrainer", self.get("language_model", name))

    def language(self, code: str) -> Language:
        """The plugin for a code such as "de" or "de-CH", or else the base language."""
        from nlgkit.interfaces.language import Language, standard_code

        plugins = self._entries["language"]
        if code not in plugins:
            try:
                code = standard_code(code)
            except ValueError:
                raise InputError(
                    f"Unknown language {code!r}. Give a code such as 'it' or 'pt-BR', or 'und' for "
                    f"none. These have plugins: {', '.join(sorted(plugins)) or 'none'}."
                ) from None
        if code in plugins:
            return cast("Language", self.get("language", code))
        if (parent := code.partition("_")[0]) not in plugins:
            return Language(code)
        regional = copy(self.language(parent))
        regional.code = code
        return regional

    def metric(self, name: str) -> Metric:
        return cast("Metric", self.get("metric", name))

    def _discover(self) -> None:
        # pluggy's own loader drops a namesake silently and lets an import error through.
        # Built-ins come first, so that a stranger's plugin cannot displace one.
        points = sorted(
            entry_points(group="nlgkit"),
            key=lambda point: (getattr(point.dist, "name", "") != "nlgkit", point.name),
        )
        for point in points:
            try:
                self.register(point.load(), point.name)
            except PluginError as error:
                self.problems.append(f"{error} ({point.value})")
            except (Exception, SystemExit) as error:
                self.problems.append(f"Plugin {point.name!r} failed to import: {error!r}")


def _entries_of(plugin: object, plugin_name: str) -> list[Entry]:
    entries: list[Entry] = []

    def register(kind: str, name: str, target: object, summary: str = "") -> None:
        entries.append(Entry(kind, name, target, summary, plugin_name))

    manager = pluggy.PluginManager("nlgkit")
    manager.add_hookspecs(hookspecs)
    try:
        manager.register(plugin, plugin_name)
        manager.check_pending()
        for kind in KINDS:
            getattr(manager.hook, f"register_{kind}s")(register=partial(register, kind))
    except Exception as error:
        raise PluginError(f"Plugin {plugin_name!r} failed to register: {error}") from error
    return entries
