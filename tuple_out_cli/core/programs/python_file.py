"""`py:FILE` seats a file's `choose` function, in a Python process of its own."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import UsageError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.programs.beginners import advice_on
from tuple_out_cli.core.programs.child import Child
from tuple_out_cli.core.programs.program import (
    AnsweredFaultError,
    CannotStartError,
    Program,
    ProgramError,
    SilenceError,
)
from tuple_out_cli.core.text import quote

_HOST = Path(__file__).with_name("python_host.py")
_LONGEST_REPLY = 2**20
_LOADING_SECONDS = 5.0  # Python gets this long, beyond any time limit, to load the file.
_PARTING_SECONDS = 10.0  # A bot may save what it has learnt as it exits.


class SharedRandom:
    """Python bots at one table draw from one stream of `random`. A seed's games depend on it."""

    def __init__(self) -> None:
        self.members = 0
        self.state: object = None  # This is None while nobody has drawn in this game.
        self.holder: object = None  # This is the program that drew last.


class _Reply(msgspec.Struct):
    move: list[int] | None = None
    other: str = ""  # This is the repr of an answer that is no list of whole numbers.
    fault: str = ""
    details: str = ""
    random: object = None
    hooks: list[str] = []
    promise: object = None


class _Cited:
    """This stands for an answer that is no move, and prints as that answer did."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


_encode = msgspec.json.Encoder().encode
_read_reply = msgspec.json.Decoder(_Reply).decode


class PythonProgram(Program):
    def __init__(
        self,
        file: str,
        patience: float | None,
        shared: SharedRandom,
        is_quiet: bool,
        folder: Path | None,
    ) -> None:
        self._file = file
        self._path = user_path(file)
        self._is_quiet = is_quiet
        self._folder = folder
        # The process knows the file by this path, which must lead there from its folder.
        self._path_for_host = self._path.absolute() if folder else self._path
        self._promise: object = None
        try:
            if not self._path.is_file():
                raise FileNotFoundError(0, "no such file")
            self._mentions_promise = b"LOOKS_AT" in self._path.read_bytes()
        except OSError as error:
            raise UsageError(f"Cannot read the bot {quote(file)}: {reason(error)}.") from error
        self._patience = patience
        self._shared = shared
        shared.members += 1
        self._child: Child | None = None
        self._news: Json = {}  # This goes with the next question, which saves a round trip.

    def promise(self) -> object:
        if self._child is None:
            self._load()
        return self._promise

    def may_promise(self) -> bool:
        return self._mentions_promise

    def start_game(self, key: int) -> None:
        if self._child is None:
            self._load()
        self._shared.state = None
        self._shared.holder = None
        self._news = {"key": key}
        if "start_game" in self.hooks:
            self._call("start_game", [])

    def _load(self) -> None:
        """Start the process, and have it load the file."""
        # A fixed hash seed keeps the order of a bot's sets, and so its games, the same.
        settings = {"PYTHONHASHSEED": "0", **os.environ, "PYTHONIOENCODING": "utf-8:replace"}
        words = [sys.executable, "-P", str(_HOST), str(self._path_for_host)]
        self._child = Child(
            self._file, words, _LONGEST_REPLY, settings, self._is_quiet, self._folder
        )
        order = {
            "paths": list(map(str, sys.path)),
            "shares": self._shared.members > 1,
            "every_key": self.every_key,
        }
        patience = self._patience
        if patience:
            patience += _LOADING_SECONDS
        try:
            reply = self._exchange(json.dumps(order).encode(), patience)
        except ProgramError as error:
            raise CannotStartError(str(error), error.details, error.tip) from None
        self.hooks = reply.hooks
        self._promise = reply.promise
        if reply.promise is not None:
            self._shared = SharedRandom()  # It is seldom asked, and must not upset others' lots.

    def ask(self, question: object) -> object:
        reply = self._call("choose", [question])
        if reply.move is None:
            return _Cited(reply.other)
        return reply.move

    def end_game(self, record: bytes) -> None:
        if "end_game" in self.hooks:
            self._call("end_game", [msgspec.Raw(record)])

    def _call(self, function: str, arguments: list[object]) -> _Reply:
        shared = self._shared
        message = self._news
        self._news = {}
        message[function] = arguments
        if shared.holder not in (None, self):
            message["random"] = shared.state
        reply = self._exchange(_encode(message), self._patience)
        if reply.random is not None:
            shared.state = reply.random
            shared.holder = self
        return reply

    def _exchange(self, line: bytes, patience: float | None) -> _Reply:
        assert self._child is not None
        try:
            reply = _read_reply(self._child.exchange(line, patience))
        except msgspec.DecodeError:
            raise ProgramError("wrote into the pipe that carries its moves") from None
        except SilenceError as error:
            with suppress(msgspec.DecodeError):
                error.details = self._explained(_read_reply(self._child.interrupt()).details)
            raise
        if reply.fault:
            raise AnsweredFaultError(reply.fault, self._explained(reply.details))
        return reply

    def _explained(self, details: str) -> str:
        """Spell the bot's paths as they were given, and say what a beginner should do."""
        if self._folder:
            given = f"{self._path.parent}{os.sep}".removeprefix(f".{os.sep}")
            details = details.replace(f"{self._path_for_host.parent}{os.sep}", given)
        return details + advice_on(details, self.every_key)

    def stop(self) -> None:
        child = self._child
        self._child = None
        if child is not None:
            child.stop(_PARTING_SECONDS)
