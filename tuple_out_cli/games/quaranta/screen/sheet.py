"""The score sheet, and a player's figures contract by contract."""

from collections.abc import Callable

from rich.text import Text

from tuple_out_cli.games.quaranta.contracts import CONTRACTS, contract
from tuple_out_cli.games.quaranta.record import HandStatistics
from tuple_out_cli.games.quaranta.state import HandResult, Sheet, totals
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table, text

_HANDS_SHOWN = 8


def show_sheet(
    terminal: Terminal, name: Callable[[int], Text], sheet: Sheet, next_in_race: tuple[int, ...]
) -> None:
    """A row for each player, so that five long names fit. A race also shows who is where."""
    sums = totals(sheet, len(sheet[0].points))
    places = [
        f"on {contract(at).name}" if at <= len(CONTRACTS) else "finished" for at in next_in_race
    ]
    if terminal.plain:
        scores = [
            text(name(seat), f" {total}", f" ({places[seat]})" if places else "")
            for seat, total in enumerate(sums)
        ]
        terminal.say("Totals: ", text(", ").join(scores), ".")
        return
    first = max(len(sheet) - (_HANDS_SHOWN // 2 if places else _HANDS_SHOWN), 0)
    headers = [
        "Hand",
        *map(str, range(first + 1, len(sheet) + 1)),
        "Total",
        *([""] if places else []),
    ]
    rows: list[list[Part]] = [
        [
            name(seat),
            *(_cell(result, seat) for result in sheet[first:]),
            (str(total), "bold green" if total == min(sums) and not places else "bold"),
            *places[seat : seat + 1],
        ]
        for seat, total in enumerate(sums)
    ]
    terminal.line()
    show_table(terminal, headers, rows, left=(0, len(headers) - 1) if places else (0,))


def _cell(result: HandResult, seat: int) -> Part:
    return ("out", "green") if result.out == seat else f"{result.points[seat]:>3}"


def show_figures(terminal: Terminal, figures: HandStatistics) -> None:
    rows = [
        [
            each.name,
            f"{each.rates.hands:,}",
            percent(each.rates.opening_rate),
            percent(each.rates.out_rate),
            f"{each.rates.points_a_hand:.1f}",
        ]
        for each in figures.contracts
    ]
    if rows:
        terminal.heading("By contract")
        show_table(terminal, ["Contract", "Hands", "Opened", "Went out", "Points a hand"], rows)
