"""`exec:COMMAND` seats any program that answers each JSON line with another."""

import json
import os
import shlex
import shutil
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.programs.child import Child
from tuple_out_cli.core.programs.program import Program, ProgramError, SilenceError
from tuple_out_cli.core.text import quote, visible

MAX_ANSWER_BYTES = 4096
USUAL_TIMEOUT = 5.0
_PARTING_SECONDS = 0.5


class CommandProgram(Program):
    def __init__(
        self, command: str, patience: float | None, is_quiet: bool, folder: Path | None
    ) -> None:
        self._command = command
        self._words = _words_of(command)
        self._is_quiet = is_quiet
        self._folder = folder
        if folder:
            self._words[0] = str(Path(self._words[0]).absolute())
        self._patience = USUAL_TIMEOUT if patience is None else patience
        self._child: Child | None = None

    def start_game(self, key: int) -> None:
        if self._child is None:
            self._child = Child(
                self._command, self._words, MAX_ANSWER_BYTES, None, self._is_quiet, self._folder
            )

    def ask(self, question: object) -> object:
        assert self._child is not None
        try:
            line = self._child.exchange(msgspec.json.encode(question), self._patience)
        except SilenceError as error:
            error.args = (f"{error} (it must read a line, then write and flush one)",)
            raise
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            said = quote(line.decode(errors="replace").strip())
            raise ProgramError(f"answered {said}, which is not JSON") from None

    def stop(self) -> None:
        child = self._child
        self._child = None
        if child is not None:
            child.stop(_PARTING_SECONDS)


def _words_of(command: str) -> list[str]:
    is_windows = os.name == "nt"
    try:
        words = shlex.split(command, posix=not is_windows)
    except ValueError as error:
        raise UsageError(f"Cannot read the command {quote(command)}: {error}.") from error
    for index, word in enumerate(words):
        if is_windows:
            word = word.strip("\"'")
        if word.startswith("~"):
            word = str(user_path(word))
        words[index] = word
    _refuse_unquoted_path(command, words)
    found = shutil.which(words[0]) if words else None
    if found is None:
        raise UsageError(
            f"Cannot run the bot {quote(command)}: there is no such program, or it is not "
            'executable. Write it like "exec:node bot.js" or exec:./bot.'
        )
    # Windows would search again in its own way, past a .cmd file and the virtual environment.
    return [found, *words[1:]]


def _refuse_unquoted_path(command: str, words: list[str]) -> None:
    """Notice a file's name that fell apart at its spaces, as the program or as its script."""
    for start, word in enumerate(words[:2]):
        if os.path.isfile(word) or (start == 0 and shutil.which(word)):  # noqa: PTH113 - never raises
            continue
        for end in range(start + 2, len(words) + 1):
            path = " ".join(words[start:end])
            if os.path.isfile(path):  # noqa: PTH113 - never raises
                mended = " ".join([*words[:start], f"'{path}'", *words[end:]])
                raise UsageError(
                    f"Cannot run the bot {quote(command)}: a path with a space needs quotes of "
                    f'its own. Write it like "exec:{visible(mended)}".'
                )
