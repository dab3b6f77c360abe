"""This asks a person something until the answer can be used, and shows what can be typed."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from rich.text import Text

from tuple_out_cli.core.errors import (
    InputEndedError,
    MoveError,
    PlayerQuit,
    UnreadableMoveError,
    UsageError,
)
from tuple_out_cli.core.text import listed, plain_typing
from tuple_out_cli.ui.lines import LineSource
from tuple_out_cli.ui.terminal import CAUTION, Part, Terminal, show_table, text

Reply = TypeVar("Reply")
Choice = tuple[str, Part]  # This is what to type, and what that does.

MAX_PIPED_TRIES = 1000  # A pipe that never gives a usable answer must not be asked for ever.
QUIT_WORDS = ("q", "quit")
HELP_WORDS = ("?", "help")
HINT_WORDS = ("h", "hint")
HINT: Choice = ("h", "hint")
HELP: Choice = ("?", "help")
QUIT: Choice = ("q", "save and quit")
# A file of moves may start with a byte order mark, which an old code page reads as three letters.
_BYTE_ORDER_MARKS = ("\ufeff", "\xef\xbb\xbf")


def command_words(typed: str, free_text: bool = False) -> list[str]:
    """Give a line's words, if it could be a command. Among free text, a command needs a slash."""
    if free_text and not typed.startswith("/") and typed != "?":
        return []
    if typed == "/":  # A slash alone must not pass for an empty line, which can be a command.
        return [typed]
    return typed.removeprefix("/").split()


def is_command(typed: str, spellings: Sequence[str]) -> bool:
    """Say whether a line is just one of these words."""
    return " ".join(command_words(typed)).lower() in spellings


class Prompter:
    """This asks questions on a terminal, and reads the answers from a source of lines."""

    def __init__(self, terminal: Terminal, lines: LineSource) -> None:
        self.terminal = terminal
        self.lines = lines
        self.is_live = lines.is_live
        # This is offered each line first, and says whether it has dealt with it.
        self.obey_anywhere: Callable[[str], bool] = lambda typed: False

    def ask(self, prompt: Part, read: Callable[[str], Reply | None]) -> Reply:
        """Ask until `read` gives an answer. It explains by raising, or gives None to ask again."""
        tries = 0
        while self.is_live or tries < MAX_PIPED_TRIES:
            tries += 1
            try:
                typed = self._read_line(prompt)
                answer = None if self.obey_anywhere(typed) else read(typed)
            except (MoveError, UsageError) as problem:
                self.terminal.say_indented((str(problem), CAUTION))
                continue
            if answer is not None:
                return answer
        raise InputEndedError(f"The input gave {MAX_PIPED_TRIES:,} lines in a row but no move.")

    def ask_aside(
        self, prompt: Part, read: Callable[[str], Reply | None], explain: Callable[[], None]
    ) -> Reply:
        """Ask something that is no move. Help and quit work as they do at every prompt."""

        def read_or_obey(typed: str) -> Reply | None:
            if is_command(typed, QUIT_WORDS):
                raise PlayerQuit
            if typed.startswith("/") or is_command(typed, HELP_WORDS + HINT_WORDS):
                explain()
                return None
            return read(typed)

        return self.ask(prompt, read_or_obey)

    def ask_setup(self, prompt: str, read: Callable[[str], Reply], how: str) -> Reply:
        """Ask before a game begins. With nothing to save yet, the end of input is just leaving."""
        explain = partial(self.terminal.say_indented, how)
        try:
            return self.ask_aside((prompt, "bold"), read, explain)
        except InputEndedError:
            raise PlayerQuit from None

    def confirm(self, question: str, may_quit: bool = False, must_say: bool = False) -> bool:
        """Ask for yes or no. Enter is no unless one `must_say`, and q is unless it `may_quit`."""

        def read(typed: str) -> bool:
            wants_to_quit = is_command(typed, QUIT_WORDS)
            if wants_to_quit and may_quit:
                raise PlayerQuit
            if wants_to_quit or typed.lower() in ("n", "no") or not (typed or must_say):
                return False
            if typed.lower() in ("y", "yes"):
                return True
            raise UnreadableMoveError("Type y for yes or n for no.")

        try:
            return self.ask((f"{question} {'[y/n]' if must_say else '[y/N]'} ", "bold"), read)
        except InputEndedError:
            return False

    def _read_line(self, prompt: Part) -> str:
        line = self.lines.read_line(prompt, self.terminal)
        for mark in _BYTE_ORDER_MARKS:
            line = line.removeprefix(mark)
        return plain_typing(line).strip()


def show_choices(
    terminal: Terminal,
    choices: Sequence[Choice],
    commands: Sequence[Choice] = (HINT, HELP, QUIT),
    link: str = "to",
) -> None:
    """Show the moves, then the commands. In plain mode `link` joins a key to its meaning."""
    if terminal.plain:
        offers = [text(keys, f" {link} ", meaning, "; ") for keys, meaning in choices]
        command_keys = [keys for keys, _ in commands]
        terminal.say("Type ", *offers, listed(command_keys, "or"), ".")
        return
    terminal.flow(text(_bracketed(keys), " ", meaning) for keys, meaning in choices)
    terminal.flow(text((f"[{keys}] {meaning}".rstrip(), "dim")) for keys, meaning in commands)


def _bracketed(keys: str) -> Text:
    """Turn "r 1 or r 1 3" into "[r 1] or [r 1 3]"."""
    each_key = [text((f"[{key}]", "bold cyan")) for key in keys.split(" or ")]
    return text(" or ").join(each_key)


def show_topics(terminal: Terminal, topics: Mapping[str, str]) -> None:
    """Show help as captions with their words, such as each move with its meaning."""
    if terminal.plain:
        for caption, words in topics.items():
            terminal.say(f"{caption}: {words}")
    else:
        rows: list[list[Part]] = [[(caption, "bold"), words] for caption, words in topics.items()]
        show_table(terminal, ["", ""], rows, left=(0, 1))
