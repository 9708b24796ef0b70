"""`nlgkit train`.

The held-out test sets aside a fifth of the inputs, 100 at most, and trains a test model on up to
1,000 other rows. If that fifth is under 20 inputs, it does so twice, with different inputs. The
report shows up to five texts, five reasons for a refusal and five failed texts.
"""

import random
import textwrap
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import evolve

from nlgkit.cli import options as shared
from nlgkit.cli.console import note, note_sample, print_sections, progress_bars
from nlgkit.data.dataset import Dataset, Fold, Gold, Scope, hold_out_in_turn
from nlgkit.errors import NlgkitError
from nlgkit.evaluation.experiment import evaluate
from nlgkit.evaluation.scoring import Output
from nlgkit.files.kinds import MODEL, check_replaceable
from nlgkit.interfaces.learner import Context, Section
from nlgkit.interfaces.registry import Registry
from nlgkit.models.assistant import TIMEOUT, Command
from nlgkit.models.revision import Revision
from nlgkit.models.training import DEFAULT_DOMAIN, DEFAULT_LEARNER, Recipe, open_source

# The held-out test trains a model for each fold, so it is kept small.
_FEWEST_TO_TEST, _MOST_TESTED, _MOST_RETRAINED = 10, 100, 1000
# A fold of fewer inputs than this says too little alone.
_ENOUGH_TESTED, _TURNS = 20, 2
_SHOWN = 5


@click.command()
@click.argument("file", type=shared.FILE, required=False)
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, metavar="MODEL")
@click.option("--domain", help="The kind of data, if FILE is not a table.")
@click.option("--learner", default=DEFAULT_LEARNER, show_default=True)
@shared.data_option
@shared.learner_options
@shared.domain_options
@shared.selector_option
@click.option(
    "--phrases",
    type=click.Path(path_type=Path),
    metavar="BOOK",
    help="Keep this book's own lines, edits and deletions.",
)
@click.option(
    "--assistant",
    metavar="COMMAND",
    help="Send your examples to this program, such as `llm`, and have it improve the book.",
)
@click.option(
    "--assistant-timeout",
    type=click.FloatRange(0, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    help=f"How long to wait for each answer: {TIMEOUT:g}.",
)
@click.option("--test/--no-test", default=True, help="Also test on held-out rows of a table.")
@shared.encoding_option
@shared.seed_option
@click.pass_obj
def train(
    registry: Registry,
    file: Path | None,
    output: Path,
    domain: str | None,
    learner: str,
    data: Path | None,
    options: dict[str, object],
    domain_options: dict[str, object],
    selector: str,
    phrases: Path | None,
    assistant: str | None,
    assistant_timeout: float,
    test: bool,
    encoding: str,
    seed: int,
) -> None:
    """Learn from a table FILE, or from a domain's corpus, and save the model."""
    if file and data:
        raise click.UsageError("Give either FILE or --data, not both.")
    if not (file or data or domain):
        raise click.UsageError("Give a table to learn from, or --domain.")
    domain = domain or DEFAULT_DOMAIN
    recipe = Recipe.checked(registry, domain, learner, options, selector)
    command = None if assistant is None else Command.parse(assistant, assistant_timeout)
    revision = Revision.checked(registry, learner, phrases, command)
    source, corpus = open_source(registry, domain, file or data, domain_options, encoding)
    shared.protect_inputs(output, source.path, *shared.named_files(domain_options | options))
    check_replaceable(output, MODEL)
    reader = registry.domain(domain)
    if corpus == "sample":
        note_sample(domain, reader)
    dataset = reader.read(source)
    gold = reader.gold(source) if recipe.needs_gold(registry) else Gold()
    with progress_bars() as progress:
        context = Context(registry, seed, progress)
        model = revision.apply(*recipe.fit(dataset, gold, context), dataset, context)
        model.save(output)
        # No row is held out from a book that was revised with all of them in sight.
        testable = domain == DEFAULT_DOMAIN and "generate" in model.abilities and not revision
        tested = _test(recipe, dataset, context) if test and testable else []
    read = Section("Data", ("",), [(line,) for line in dataset.notes])
    print_sections(section for section in [read, *model.report, *tested] if section.rows)
    note(f"Saved {output}.")


def _test(recipe: Recipe, dataset: Dataset, context: Context) -> list[Section]:
    if dataset.schema.scope is Scope.ONE or len(dataset.examples) < _FEWEST_TO_TEST:
        return []
    try:
        folds = _folds(dataset, context.seed)
        result = evaluate(recipe, folds, context, metrics=())
    except NlgkitError as error:
        note(f"No held-out test: {error}")
        return []
    rows = max(len(fold.train.examples) for fold in folds)
    return _report(result.outputs, rows)


def _folds(dataset: Dataset, seed: int) -> list[Fold]:
    """A fifth of the inputs is held out, and on a small table another fifth after it."""
    inputs = len({each.records for each in dataset.examples})
    size = max(1, min(_MOST_TESTED, round(inputs / 5)))
    folds = []
    for fold in hold_out_in_turn(dataset, size, _TURNS if size < _ENOUGH_TESTED else 1, seed):
        rest = fold.train.examples
        if len(rest) > _MOST_RETRAINED:
            rest = tuple(random.Random(seed).sample(rest, _MOST_RETRAINED))
        folds.append(evolve(fold, train=evolve(fold.train, examples=rest), gold=Gold()))
    return folds


def _report(outputs: Sequence[Output], rows: int) -> list[Section]:
    refused = [each for each in outputs if each.problem is not None]
    failed = [each for each in outputs if not each.verdict.ok]
    passed = [each for each in outputs if each.problem is None and each.verdict.ok]
    share = (
        f"{len(passed)} of {len(outputs)} held-out rows ({len(passed) / len(outputs):.0%}) "
        f"got a text, and {len(refused)} got none."
    )
    share += f" Another {len(failed)} got one that failed the check." * bool(failed)
    caution = "That does not show that the texts are true or read well. Read them below."
    how = f"Each was tried on a model of {rows:,} other rows. The saved model learned from all."
    texts = [(_input(each), each.generation.text) for each in passed]
    reasons = {str(each.problem): each for each in refused}
    refusals = [(_input(each), reason) for reason, each in reasons.items()]
    faults = list({each.generation.text: f"It {each.verdict}." for each in failed}.items())
    return [
        Section("Held-out rows", ("",), [(share,), (how,), *[(caution,)] * bool(passed)]),
        Section("Texts for held-out rows", ("input", "text"), texts[:_SHOWN]),
        Section("Held-out rows that got no text", ("input", "why"), refusals[:_SHOWN]),
        Section("Held-out texts that failed the check", ("text", "why"), faults[:_SHOWN]),
    ]


def _input(output: Output) -> str:
    return textwrap.shorten(output.input, 200, placeholder=" ...")
