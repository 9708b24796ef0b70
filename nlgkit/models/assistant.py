"""An assistant that is a program: it reads a prompt on standard input, and prints its answer."""

import os
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from attrs import frozen

from nlgkit.errors import InputError

TIMEOUT, MAX_ANSWER_BYTES = 600.0, 1 << 20
_POLL = 0.05


@frozen
class Command:
    """It runs with no shell. It is stopped, with its children, if it is slow or does not end."""

    words: tuple[str, ...]
    timeout: float = TIMEOUT

    @classmethod
    def parse(cls, command: str, timeout: float = TIMEOUT) -> "Command":
        try:
            # On Windows a backslash belongs to its path.
            words = shlex.split(command if os.name == "posix" else command.replace("\\", "\\\\"))
        except ValueError as error:
            raise InputError(f"Cannot read the assistant's command: {error}.") from None
        if not words:
            raise InputError("The assistant's command is empty. Give one, such as `llm`.")
        return cls(tuple(words), timeout)

    def __call__(self, prompt: str) -> str:
        # Files, unlike pipes, cannot be held open by a child that lingers.
        with TemporaryFile() as given, TemporaryFile() as answer, TemporaryFile() as errors:
            given.write(prompt.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                self.words, stdin=given, stdout=answer, stderr=errors, start_new_session=True
            )
            try:
                self._wait(process, answer)
            finally:
                _stop(process)
            if process.returncode:
                last = _read(errors).strip().rpartition("\n")[2][:200]
                raise RuntimeError(f"it ended with status {process.returncode}. {last}".strip())
            return _read(answer)

    def _wait(self, process: subprocess.Popen[bytes], answer: IO[bytes]) -> None:
        deadline = time.monotonic() + self.timeout
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL)
            if os.fstat(answer.fileno()).st_size > MAX_ANSWER_BYTES:
                raise RuntimeError(f"its answer is over {MAX_ANSWER_BYTES:,} bytes")
            if process.returncode is None and time.monotonic() > deadline:
                raise TimeoutError(f"it gave no answer in {self.timeout:g} seconds")


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MAX_ANSWER_BYTES).decode(errors="replace")
