"""The book that an assistant's answer makes of the draft."""

import re
from collections.abc import Sequence

from nlgkit_phrasebook.book_file.lines import defined_by, is_sentence, may_use
from nlgkit_phrasebook.engine import RowEngine
from nlgkit_phrasebook.fingerprints import fingerprints, read_learned
from nlgkit_phrasebook.syntax import clause_text

_BLOCK = re.compile(r"^ *```.*\n((?s:.*?))^ *```", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")
_MOST_LINES = 300
# What was learned of a column's cells, and holds however it is worded.
_LEARNED_CLAUSES = ("units", "subject", "codes", "values")


class Draft:
    def __init__(self, engine: RowEngine) -> None:
        self.lines = list(engine.lines)
        base, prints = read_learned(self.lines), fingerprints(self.lines, engine.book)
        self.learned = {self.lines[index] for index, each in prints.items() if each in base}
        self._users = [self.lines[index] for index, each in prints.items() if each not in base]
        self._definitions = {key: line for line in self.lines if (key := defined_by(line))}

    def lines_in(self, answer: str) -> list[str]:
        """An answer's sentences, definitions and deletions, less notes and talk around them."""
        answer = _COLOUR.sub("", answer).replace("\r\n", "\n")
        blocks = [each for each in _BLOCK.findall(answer) if re.search(r"(?m)^ *[-+] ", each)]
        lines = (line.partition("##")[0].strip() for line in [answer, *blocks][-1].splitlines())
        kept = (x for x in lines if x.startswith("+ ") or defined_by(x) or self.deleted_by(x))
        return list(dict.fromkeys(map(self._completed, kept)))[:_MOST_LINES]

    def deleted_by(self, line: str) -> set[str]:
        """The learned sentences that `- Their first words` deletes."""
        start = "+ " + line[2:].removeprefix("+ ")
        return {x for x in self.learned if line.startswith("- ") and x.startswith(start)}

    def _completed(self, line: str) -> str:
        if line.startswith("+"):
            # Only a learned line has a cost.
            return line if line in self.lines else line.replace(clause_text(line, "cost"), "")
        old = self._definitions.get(defined_by(line) or ("", ""), "")
        words = _LEARNED_CLAUSES if line.startswith("column") else ()
        return line + "".join(clause_text(old, w) for w in words if not clause_text(line, w))

    def overruled(self, line: str) -> str:
        """Why a definition cannot be changed, if the user's own lines rest on it."""
        key = defined_by(line)
        if key in self._definitions and key and any(may_use(x, key[1]) for x in self._users):
            return "The user's own lines use this definition. Leave it as it is."
        return ""

    def with_answer(self, answer: Sequence[str], keep_learned: bool) -> list[str]:
        """The user's lines stay. Learned sentences stay if asked, and if their terms do."""
        deleted = {each for line in answer for each in self.deleted_by(line)}
        new = [line for line in answer if line not in self.lines and not self.deleted_by(line)]
        redefined = [key for line in new if (key := defined_by(line)) in self._definitions and key]

        def stays(line: str) -> bool:
            if is_sentence(line) and line in self.learned:
                is_stale = any(may_use(line, name) for _, name in redefined)
                return (keep_learned or line in answer) and not (is_stale or line in deleted)
            return True

        lines = [line for line in self.lines if stays(line)]
        changed = {
            self._definitions[key]: x for x in new if (key := defined_by(x)) in redefined and key
        }
        added = [line for line in new if line not in changed.values()]
        end = 1 + max(n for n, line in enumerate(lines) if is_sentence(line) or defined_by(line))
        lines[end:end] = ["", "# Written by an assistant.", *added]
        return self._without_unused([changed.get(line, line) for line in lines])

    def _without_unused(self, lines: list[str]) -> list[str]:
        """A learned figure that no sentence says any more cannot be owed."""
        while True:
            keys = [defined_by(line) or ("", "") for line in lines]
            users = [(x, k[1]) for x, k in zip(lines, keys, strict=True) if k[0] or is_sentence(x)]
            unused = {
                name
                for line, (word, name) in zip(lines, keys, strict=True)
                if word in ("let", "phrase") and line in self.learned
                if not any(may_use(other, name) for other, its in users if its != name)
            }
            if not unused:
                return lines
            lines = [line for line, key in zip(lines, keys, strict=True) if key[1] not in unused]
