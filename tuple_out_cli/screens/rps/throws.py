"""One player's throws, in their statistics."""

from tuple_out_cli.core.game import Json
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, percent

_COUNTS = ("thrown", "won", "drawn", "lost")


def show_figures(terminal: Terminal, profile: Json) -> None:
    if not profile["rounds"]:
        return
    rows: list[list[Part]] = []
    for throw in profile["throws"]:
        share = throw["thrown"] / profile["rounds"]
        rows.append([throw["throw"], *(f"{throw[count]:,}" for count in _COUNTS), percent(share)])
        if not terminal.plain:
            rows[-1].append(terminal.bar(share, terminal.width // 3, "cyan"))
    terminal.heading("Throws")
    headers = ["Throw", *map(str.title, _COUNTS), "Share", ""]
    show_table(terminal, headers[: len(rows[0])], rows)
