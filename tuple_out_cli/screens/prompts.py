"""How every game shows what can be typed."""

from collections.abc import Mapping, Sequence

from tuple_out_cli.core.text import listed
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, text

Choice = tuple[str, Part]  # what to type, and what it does
HINT: Choice = ("h", "hint")
HELP: Choice = ("?", "help")
QUIT: Choice = ("q", "save and quit")
COMMAND_TOPICS = {"?, help": "this help", "q, quit": "save the game and leave"}


def show_choices(
    terminal: Terminal,
    choices: Sequence[Choice],
    commands: Sequence[Choice] = (HINT, HELP, QUIT),
    link: str = "to",
) -> None:
    """The moves on offer, then the commands. `link` joins a key to its meaning in plain mode."""
    if terminal.plain:
        offers = [text(keys, f" {link} ", meaning, "; ") for keys, meaning in choices]
        terminal.say("Type ", *offers, listed([keys for keys, _ in commands], "or"), ".")
        return
    terminal.flow(
        text(
            text(" or ").join(text((f"[{key}]", "bold cyan")) for key in keys.split(" or ")),
            " ",
            meaning,
        )
        for keys, meaning in choices
    )
    terminal.flow(text((f"[{keys}] {meaning}".rstrip(), "dim")) for keys, meaning in commands)


def show_topics(terminal: Terminal, topics: Mapping[str, str]) -> None:
    """Help as captions with their words, such as each move with its meaning."""
    if terminal.plain:
        for caption, words in topics.items():
            terminal.say(f"{caption}: {words}")
    else:
        rows: list[list[Part]] = [[(caption, "bold"), words] for caption, words in topics.items()]
        show_table(terminal, ["", ""], rows, left=(0, 1))
