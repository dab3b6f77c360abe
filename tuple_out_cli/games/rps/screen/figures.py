"""One player's throws, in their statistics."""

from tuple_out_cli.games.rps.record import ThrowStatistics
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table


def show_figures(terminal: Terminal, figures: ThrowStatistics) -> None:
    if not figures.rounds:
        return
    rows: list[list[Part]] = []
    for throw in figures.throws:
        share = throw.thrown / figures.rounds
        rows.append(
            [
                throw.throw,
                *(f"{count:,}" for count in (throw.thrown, throw.won, throw.drawn, throw.lost)),
                percent(share),
            ]
        )
        if not terminal.plain:
            rows[-1].append(terminal.bar(share, terminal.width // 3, "cyan"))
    terminal.heading("Throws")
    headers = ["Throw", "Thrown", "Won", "Drawn", "Lost", "Share", ""]
    show_table(terminal, headers[: len(rows[0])], rows)
