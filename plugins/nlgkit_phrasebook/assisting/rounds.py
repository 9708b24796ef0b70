"""Asking, testing the answer, and asking again with its faults.

With the faults go the book's texts, for the assistant to proofread: beside the examples' own, and
for made-up rows that take other branches. Its sentences replace the learned ones if they write 85%
as many examples, nearly as fully. Otherwise they are added to them, and a line `- Some words`
deletes the learned sentences that start so.
"""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from nlgkit import Assistant, Context, Example, Model, Section
from nlgkit.errors import CannotSayError, InputError
from nlgkit_phrasebook.assisting.composing import Draft
from nlgkit_phrasebook.assisting.prompt import first_prompt, gaps, next_prompt, samples, tested
from nlgkit_phrasebook.assisting.vetting import Vetter, dropped_duties
from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence
from nlgkit_phrasebook.book_file.reading import LineError
from nlgkit_phrasebook.opening import row_engine
from nlgkit_phrasebook.quoting import show_text

_ROUNDS = 3
# Learned sentences fit the examples that they came from, true or not, so a book without them need
# only write this share of those examples, and say this share of each one's values.
_AS_FULL = 0.85
_TOO_FEW = "- It says too little alone, so the draft's sentences would stay, faults and all."


class _Attempt(NamedTuple):
    model: Model
    # The examples that get a text, and the values that those texts say.
    written: int
    said: int
    # The assistant's sentences and deletions that were taken, and the other lines, with the cause.
    taken: list[str]
    rejected: dict[str, str]
    # Whether it has none of the learned sentences that the assistant left out.
    is_whole: bool = False

    @property
    def rank(self) -> tuple[bool, int]:
        return self.is_whole, self.written


def assist(
    model: Model, examples: Sequence[Example], assistant: Assistant, context: Context
) -> tuple[Model, list[Section]]:
    """The best book of a few rounds, or the model as it is if none is as good."""
    trial = _Trial(model, tested(examples), context)
    prompt = first = first_prompt(model, trial.examples)
    best = last = before = trial.scored(model, [], {})
    answers: list[list[str]] = []
    for _ in context.track(range(_ROUNDS), "Asking the assistant"):
        try:
            answer = trial.draft.lines_in(assistant(prompt))
        except Exception as error:  # whatever the user's own code raises
            logging.getLogger("nlgkit").warning("The assistant failed: %s", error)
            break
        if answer in answers or (best.taken and not answer):
            break
        answers.append(answer)
        last = trial.attempt(answer)
        # A corrected book may rightly refuse a row that the one before it wrote.
        is_better = last.rank >= best.rank or (last.is_whole and not last.rejected)
        if last.taken and is_better and last.written >= _AS_FULL * before.written:
            best = last
        faults = [f"- `{line}` was rejected. {cause}" for line, cause in last.rejected.items()]
        faults += gaps(trial.alone, trial.examples) if trial.alone else []
        faults += [_TOO_FEW] * (bool(last.taken) and not last.is_whole)
        faults += [] if answer else ["- It has no line that starts with `+`."]
        # The tests find few kinds of mistake, so the assistant always reads its texts once.
        if not faults and len(answers) > 1:
            break
        texts = samples(trial.alone, trial.examples) if trial.alone else ""
        prompt = next_prompt(first, answer, faults, _doubted(last), texts)
    return best.model, _report(before, best, best.rejected if best.taken else last.rejected, trial)


class _Trial:
    def __init__(self, model: Model, examples: Sequence[Example], context: Context) -> None:
        self.model, self.examples, self._registry = model, examples, context.registry
        self.draft = Draft(row_engine(model.engine))
        # The last answer's book, with no learned sentences.
        self.alone: Model | None = None

    def attempt(self, answer: Sequence[str]) -> _Attempt:
        new = [line for line in answer if line not in self.draft.lines]
        rejected = {line: cause for line in new if (cause := self.draft.overruled(line))}
        doubts: dict[str, str] = {}
        # A rejected definition takes other lines with it, so the rest are tested again.
        while (kept := [line for line in answer if line not in rejected]) and (
            faults := self._faults(kept, doubts)
        ):
            rejected |= faults
        self.alone = None
        if not any(self._edits(line) for line in kept):
            return self.scored(self.model, [], rejected)
        noted = [
            f"{line}  ## unconfirmed: {show_text(doubts[line])}" if doubts.get(line) else line
            for line in kept
        ]
        taken = [line for line in noted if self._edits(line)]
        both = self.scored(self._book(noted, keep_learned=True), taken, rejected)
        if not any(map(is_sentence, kept)):
            return both
        alone = self.scored(self._book(noted, keep_learned=False), taken, rejected)
        self.alone = alone.model
        is_whole = (
            alone.written >= _AS_FULL * both.written and alone.said >= _AS_FULL**2 * both.said
        )
        return alone._replace(is_whole=True) if is_whole else both

    def _edits(self, line: str) -> bool:
        is_new = is_sentence(line) and line not in self.draft.lines
        return is_new or bool(self.draft.deleted_by(line))

    def _book(self, answer: Sequence[str], keep_learned: bool) -> Model:
        text = "\n".join(self.draft.with_answer(answer, keep_learned))
        return self.model.with_book(text, registry=self._registry)

    def _faults(self, answer: Sequence[str], doubts: dict[str, str]) -> dict[str, str]:
        """The lines that must go, each with its cause. `doubts` gets those of the others."""
        new = [line for line in answer if line not in self.draft.lines]
        if not any(map(self._edits, new)):
            return {}
        try:
            model = self._book(answer, keep_learned=True)
            if any(map(is_sentence, answer)):
                self._book(answer, keep_learned=False)
        except LineError as error:
            return dict.fromkeys([error.line] if error.line in new else new, error.cause)
        except InputError as error:
            return dict.fromkeys(new, str(error))
        engine, old = row_engine(model.engine), row_engine(self.model.engine)
        dropped = {("column", name) for name in dropped_duties(old, engine, self.examples)}
        cause = "The examples say this column, so it must stay required."
        if faults := {line: cause for line in new if defined_by(line) in dropped}:
            return faults
        vetter, unusable = Vetter(engine, self.examples), model.unusable()
        for number, template in zip(engine.line_numbers, engine.book.templates, strict=True):
            if (line := engine.lines[number - 1]) in new:
                fault, doubts[line] = vetter.vet(template)
                if fault := unusable.get(number, fault):
                    faults[line] = fault
        return faults

    def scored(self, model: Model, taken: list[str], rejected: dict[str, str]) -> _Attempt:
        written = said = 0
        for each in self.examples:
            try:
                spans = model.realise(each.records)[0].spans
            except CannotSayError:
                continue
            written, said = written + 1, said + len({(s.record, s.field) for s in spans})
        return _Attempt(model, written, said, taken, rejected)


def _doubted(attempt: _Attempt) -> dict[str, str]:
    noted = (line.partition("  ## unconfirmed: ") for line in attempt.taken)
    return {line: doubt for line, _, doubt in noted if doubt}


def _report(
    before: _Attempt, best: _Attempt, rejected: dict[str, str], trial: _Trial
) -> list[Section]:
    note = "The assistant did not improve the book, which is as it was learned."
    if best.taken:
        sentences = set(filter(is_sentence, row_engine(best.model.engine).lines))
        note = (
            f"Took {sum(map(is_sentence, best.taken)):,} sentences from the assistant, and kept "
            f"{len(trial.draft.learned & sentences):,} learned ones. The book has a text for "
            f"{best.written:,} of {len(trial.examples):,} examples, and had for {before.written:,}."
        )
    return [
        Section("Assistant", ("",), [(note,)]),
        Section(
            "Lines to review: no example confirms them", ("line", "why"), [*_doubted(best).items()]
        ),
        Section("Lines that were rejected", ("line", "why"), list(rejected.items())),
    ]
