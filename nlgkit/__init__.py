"""Learn to turn data into text from examples."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nlgkit.dataset import Dataset as Dataset
    from nlgkit.dataset import Example as Example
    from nlgkit.dataset import Fold as Fold
    from nlgkit.dataset import Gold as Gold
    from nlgkit.dataset import Item as Item
    from nlgkit.dataset import Schema as Schema
    from nlgkit.dataset import Scope as Scope
    from nlgkit.decoder import Decoder as Decoder
    from nlgkit.domain import Domain as Domain
    from nlgkit.domain import Input as Input
    from nlgkit.domain import Published as Published
    from nlgkit.domain import RemoteFile as RemoteFile
    from nlgkit.domain import Source as Source
    from nlgkit.errors import CannotSayError as CannotSayError
    from nlgkit.errors import InputError as InputError
    from nlgkit.errors import ModelFileError as ModelFileError
    from nlgkit.errors import NlgkitError as NlgkitError
    from nlgkit.errors import PluginError as PluginError
    from nlgkit.errors import UnsupportedError as UnsupportedError
    from nlgkit.experiment import Result as Result
    from nlgkit.experiment import run as run
    from nlgkit.forest import Forest as Forest
    from nlgkit.grammar import Grammar as Grammar
    from nlgkit.hookspecs import Register as Register
    from nlgkit.hookspecs import hookimpl as hookimpl
    from nlgkit.language import Language as Language
    from nlgkit.language_model import LanguageModel as LanguageModel
    from nlgkit.language_model import LanguageModelTrainer as LanguageModelTrainer
    from nlgkit.learner import Context as Context
    from nlgkit.learner import Engine as Engine
    from nlgkit.learner import Generation as Generation
    from nlgkit.learner import Learner as Learner
    from nlgkit.learner import Section as Section
    from nlgkit.learner import Span as Span
    from nlgkit.learner import Training as Training
    from nlgkit.metric import Metric as Metric
    from nlgkit.model import Model as Model
    from nlgkit.model import load as load
    from nlgkit.options import option as option
    from nlgkit.records import Field as Field
    from nlgkit.records import Number as Number
    from nlgkit.records import Record as Record
    from nlgkit.records import String as String
    from nlgkit.registry import Registry as Registry
    from nlgkit.selector import Selector as Selector
    from nlgkit.training import read as read
    from nlgkit.training import train as train

# Names are imported on first use, so that listing plugins stays quick.
_EXPORTS = {
    "dataset": "Dataset Example Fold Gold Item Schema Scope",
    "decoder": "Decoder",
    "domain": "Domain Input Published RemoteFile Source",
    "errors": "CannotSayError InputError ModelFileError NlgkitError PluginError UnsupportedError",
    "experiment": "Result run",
    "forest": "Forest",
    "grammar": "Grammar",
    "hookspecs": "Register hookimpl",
    "language": "Language",
    "language_model": "LanguageModel LanguageModelTrainer",
    "learner": "Context Engine Generation Learner Section Span Training",
    "metric": "Metric",
    "model": "Model load",
    "options": "option",
    "records": "Field Number Record String",
    "registry": "Registry",
    "selector": "Selector",
    "training": "read train",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'nlgkit' has no attribute {name!r}")
        return getattr(import_module(f"nlgkit.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
