"""Learn to turn data into text from examples."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nlgkit.data.dataset import Dataset as Dataset
    from nlgkit.data.dataset import Example as Example
    from nlgkit.data.dataset import Fold as Fold
    from nlgkit.data.dataset import Gold as Gold
    from nlgkit.data.dataset import Item as Item
    from nlgkit.data.dataset import Schema as Schema
    from nlgkit.data.dataset import Scope as Scope
    from nlgkit.data.grammar import Grammar as Grammar
    from nlgkit.errors import CannotSayError as CannotSayError
    from nlgkit.errors import InputError as InputError
    from nlgkit.errors import ModelFileError as ModelFileError
    from nlgkit.errors import NlgkitError as NlgkitError
    from nlgkit.errors import PluginError as PluginError
    from nlgkit.errors import UnsupportedError as UnsupportedError
    from nlgkit.evaluation.experiment import Result as Result
    from nlgkit.evaluation.experiment import run as run
    from nlgkit.forest import Forest as Forest
    from nlgkit.interfaces.decoder import DEFAULT_BEAM as DEFAULT_BEAM
    from nlgkit.interfaces.decoder import Decoder as Decoder
    from nlgkit.interfaces.decoder import Hypothesis as Hypothesis
    from nlgkit.interfaces.domain import Domain as Domain
    from nlgkit.interfaces.domain import Input as Input
    from nlgkit.interfaces.domain import Labelled as Labelled
    from nlgkit.interfaces.domain import Published as Published
    from nlgkit.interfaces.domain import RemoteFile as RemoteFile
    from nlgkit.interfaces.domain import Rescoring as Rescoring
    from nlgkit.interfaces.domain import Source as Source
    from nlgkit.interfaces.hookspecs import Register as Register
    from nlgkit.interfaces.hookspecs import hookimpl as hookimpl
    from nlgkit.interfaces.language import Language as Language
    from nlgkit.interfaces.language import NounClass as NounClass
    from nlgkit.interfaces.language import Sense as Sense
    from nlgkit.interfaces.language import Tag as Tag
    from nlgkit.interfaces.language import tag_by_shape as tag_by_shape
    from nlgkit.interfaces.language_model import NGRAM as NGRAM
    from nlgkit.interfaces.language_model import LanguageModel as LanguageModel
    from nlgkit.interfaces.language_model import LanguageModelTrainer as LanguageModelTrainer
    from nlgkit.interfaces.language_model import NgramTable as NgramTable
    from nlgkit.interfaces.learner import Assistant as Assistant
    from nlgkit.interfaces.learner import Context as Context
    from nlgkit.interfaces.learner import Engine as Engine
    from nlgkit.interfaces.learner import Generation as Generation
    from nlgkit.interfaces.learner import Learner as Learner
    from nlgkit.interfaces.learner import Matching as Matching
    from nlgkit.interfaces.learner import Section as Section
    from nlgkit.interfaces.learner import Span as Span
    from nlgkit.interfaces.learner import State as State
    from nlgkit.interfaces.learner import Trace as Trace
    from nlgkit.interfaces.learner import Training as Training
    from nlgkit.interfaces.learner import Written as Written
    from nlgkit.interfaces.metric import Metric as Metric
    from nlgkit.interfaces.metric import Statistics as Statistics
    from nlgkit.interfaces.options import build_options as build_options
    from nlgkit.interfaces.options import option as option
    from nlgkit.interfaces.registry import Registry as Registry
    from nlgkit.interfaces.selector import Selector as Selector
    from nlgkit.models.guard import raw_option as raw_option
    from nlgkit.models.model import Model as Model
    from nlgkit.models.model import from_book as from_book
    from nlgkit.models.model import load as load
    from nlgkit.models.model import report_unusable as report_unusable
    from nlgkit.models.training import read as read
    from nlgkit.models.training import train as train
    from nlgkit.records import Field as Field
    from nlgkit.records import Number as Number
    from nlgkit.records import Record as Record
    from nlgkit.records import String as String
    from nlgkit.runtime.compiled import inner_kernel as inner_kernel
    from nlgkit.runtime.compiled import kernel as kernel
    from nlgkit.storage.book_file import is_book as is_book
    from nlgkit.storage.book_file import read_book_file as read_book_file
    from nlgkit.storage.model_file import read_model_file as read_model_file

# Names are imported on first use, so that listing plugins stays quick.
_EXPORTS = {
    "data.dataset": "Dataset Example Fold Gold Item Schema Scope",
    "data.grammar": "Grammar",
    "errors": "CannotSayError InputError ModelFileError NlgkitError PluginError UnsupportedError",
    "evaluation.experiment": "Result run",
    "forest": "Forest",
    "interfaces.decoder": "DEFAULT_BEAM Decoder Hypothesis",
    "interfaces.domain": "Domain Input Labelled Published RemoteFile Rescoring Source",
    "interfaces.hookspecs": "Register hookimpl",
    "interfaces.language": "Language NounClass Sense Tag tag_by_shape",
    "interfaces.language_model": "NGRAM LanguageModel LanguageModelTrainer NgramTable",
    "interfaces.learner": "Assistant Context Engine Generation Learner Matching Section "
    "Span State Trace Training Written",
    "interfaces.metric": "Metric Statistics",
    "interfaces.options": "build_options option",
    "interfaces.registry": "Registry",
    "interfaces.selector": "Selector",
    "models.guard": "raw_option",
    "models.model": "Model from_book load report_unusable",
    "models.training": "read train",
    "records": "Field Number Record String",
    "runtime.compiled": "inner_kernel kernel",
    "storage.book_file": "is_book read_book_file",
    "storage.model_file": "read_model_file",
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
