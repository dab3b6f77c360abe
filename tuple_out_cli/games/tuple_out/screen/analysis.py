"""Variants side by side, their strategy cards, and a sweep's ranking."""

from collections.abc import Sequence

from msgspec import UNSET

from tuple_out_cli.games.tuple_out.contests.comparison import AnalyzedRules
from tuple_out_cli.games.tuple_out.contests.sweep import Ranking, SweepRow
from tuple_out_cli.games.tuple_out.screen import verdicts
from tuple_out_cli.games.tuple_out.screen.verdicts import FIGURES, marked, shown, verdict
from tuple_out_cli.games.tuple_out.solver.analysis import Analysis
from tuple_out_cli.ui.terminal import WIDEST, Part, Terminal, percent, show_table, text

_SIDE_BY_SIDE = 4
_CHARTS_SIDE_BY_SIDE = 3
_SWEPT = (
    "first_player_win_chance",
    "skill",
    "expected_turns",
    "tuple_out_chance",
    "expected_points",
)


def show_analysis(terminal: Terminal, analyses: Sequence[AnalyzedRules]) -> None:
    seats = len(analyses[0].figures.seat_chances)
    terminal.heading(verdicts.table_title(seats), note="a tie is a shared win")
    for start in range(0, len(analyses), _SIDE_BY_SIDE):
        if start:
            terminal.line()
        _show_figures(terminal, analyses[start : start + _SIDE_BY_SIDE], seats)
    _show_notes(terminal, [analysis.figures for analysis in analyses], seats)
    for analysis in analyses:
        if analysis.summary != analysis.label:
            terminal.say((f"{analysis.label}: {analysis.summary}.", "dim"), indent=2)
    _show_turn_scores(terminal, analyses)
    for analysis in analyses:
        if analysis.card is not UNSET:
            terminal.heading(f"Strategy card for {analysis.label}")
            rows: list[list[Part]] = [
                [f"{number}.", rule] for number, rule in enumerate(analysis.card.rules, 1)
            ]
            show_table(terminal, ["", ""], rows, left=(1,))
            terminal.say((verdicts.card_cost(analysis.card), "dim"), indent=2)
    terminal.heading("Verdict")
    for analysis in analyses:
        terminal.say(verdict(analysis.label, analysis.figures), indent=2)
    if best := verdicts.comparison(analyses):
        terminal.say((best, "bold"), indent=2)


def _show_figures(terminal: Terminal, group: Sequence[AnalyzedRules], seats: int) -> None:
    rows: list[list[Part]] = [
        [label, *(shown(each.figures, key) for each in group)]
        for key, (label, _) in FIGURES.items()
    ]
    rows[1:1] = [
        [f"Seat {seat + 1} wins", *(verdicts.seat_shares(each.figures)[seat] for each in group)]
        for seat in range(1, seats)
    ]
    show_table(terminal, ["", *(marked(each.label, each.figures) for each in group)], rows)


def _show_notes(terminal: Terminal, figures: Sequence[Analysis], seats: int) -> None:
    terminal.say((f"Skill wins: how often {verdicts.skill_means(seats)}.", "dim"), indent=2)
    if not all(each.exact for each in figures):
        terminal.say((verdicts.ESTIMATES, "dim"), indent=2)


def _show_turn_scores(terminal: Terminal, analyses: Sequence[AnalyzedRules]) -> None:
    terminal.heading("Turn scores", note="playing for points")
    chart = verdicts.score_chart(analyses)
    across = len(analyses) if len(analyses) <= _CHARTS_SIDE_BY_SIDE else 2
    room = (terminal.width - 2 - max(map(len, chart.labels))) // across - 9
    longest, highest = max(4, min(room, terminal.width // 2)), max(map(max, chart.chances))
    for start in range(0, len(analyses), across):
        rows: list[list[Part]] = [[label] for label in chart.labels]
        for chances in chart.chances[start : start + across]:
            for place, (row, chance) in enumerate(zip(rows, chances, strict=True)):
                length = round(chance / highest * longest)
                bar = "#" * length if terminal.plain else terminal.art("█" * length)
                colour = "red" if place < chart.empty_bars else "cyan"
                row.append(text(f"{percent(chance, 1):>6} ", (bar.ljust(longest), colour)))
        if start:
            terminal.line()
        names = [each.label for each in analyses[start : start + across]]
        show_table(terminal, ["", *names], rows, left=range(1, across + 1)[: len(names)])


def show_sweep(
    terminal: Terminal, results: Sequence[SweepRow], ranking: Ranking, seats: int
) -> None:
    solved = [(result.name, result.figures) for result in results if result.figures]
    terminal.heading(verdicts.table_title(seats), note=f"ranked by {ranking}")
    if solved:
        # Each label takes two lines, so that the rules keep their room.
        tops, bottoms = zip(*(FIGURES[key][0].split(" ", 1) for key in _SWEPT), strict=True)
        rows: list[list[Part]] = [[(word, "bold") for word in ("Rules", *bottoms)]]
        rows += [
            [marked(name, figures), *(shown(figures, key) for key in _SWEPT)]
            for name, figures in solved
        ]
        if terminal.plain or terminal.width < WIDEST:
            show_table(terminal, ["Rules", *(FIGURES[key][0] for key in _SWEPT)], rows[1:])
        else:
            show_table(terminal, ["", *tops], rows)
        _show_notes(terminal, [figures for _, figures in solved], seats)
        terminal.line()
        terminal.say(verdict(*solved[0]), indent=2)
    for status in ("unplayable", "too large"):
        if failed := [result for result in results if result.status == status]:
            terminal.heading(status.capitalize())
            for result in failed:
                terminal.say((result.name, "bold"), f": {result.error}", indent=2)
