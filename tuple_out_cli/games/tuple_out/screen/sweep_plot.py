"""`variants sweep --plot` draws how fairness, skill and length follow the varied rules."""

from collections.abc import Sequence
from math import nan

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tuple_out_cli.core.text import spelled, whole_number
from tuple_out_cli.games.tuple_out.variants import Ranking, SweepRow, ranked_rows
from tuple_out_cli.ui.plots import GREY, Page, add_legend, add_title, lettering, line_style
from tuple_out_cli.ui.terminal import warn

_MOST_LINES = 12
_INCHES_A_LETTER = 0.08  # The legend gets this much room, so that it cannot crowd the lines out.
_PANELS = {
    "first_player_win_chance": "Starter wins",
    "skill": "Skill wins",
    "expected_turns": "Turns a game",
}


def plot_sweep(page: Page, rows: Sequence[SweepRow], ranking: Ranking, variant: str) -> None:
    """Draw the rule with the most values across, and a line for each mix of the other rules."""
    if not any(row.figures for row in rows):
        warn("Nothing was drawn, since no combination has figures.")
        return
    across = max(rows[0].varied, key=lambda label: len(_values_of(label, rows)), default="")
    lines: dict[str, list[SweepRow]] = {}
    for row in rows:
        lines.setdefault(_line_name(row, across), []).append(row)
    solved = [row for row in ranked_rows(rows, ranking) if row.figures]
    best_lines = list(dict.fromkeys(_line_name(row, across) for row in solved))
    seats = len(solved[0].seat_chances or ())
    title = f"A sweep of {variant}, for {spelled(seats)} players"
    if len(best_lines) > _MOST_LINES:
        title += f": the best {_MOST_LINES} of {len(best_lines)} lines by {ranking}"
    if not all(row.exact for row in solved):
        title += " (hollow dots are sampled, with 95% intervals)"
    shown = {name: line for name, line in lines.items() if name in best_lines[:_MOST_LINES]}
    page.draw(lambda figure: _draw(figure, shown, across, title, seats))
    page.announce()


def _values_of(label: str, rows: Sequence[SweepRow]) -> list[str]:
    return list(dict.fromkeys(_value(row, label) for row in rows))


def _value(row: SweepRow, label: str) -> str:
    """Give a row's value of a varied rule. Where nothing was varied, its name stands in."""
    return row.varied.get(label, row.name)


def _line_name(row: SweepRow, across: str) -> str:
    others = [f"{label} = {value}" for label, value in row.varied.items() if label != across]
    return ", ".join(others)


def _draw(
    figure: Figure, lines: dict[str, list[SweepRow]], across: str, title: str, seats: int
) -> None:
    longest_name = max(map(len, lines))
    figure.set_size_inches(7 + longest_name * _INCHES_A_LETTER, 8)
    figure.set_layout_engine("constrained")
    panels = figure.subplots(len(_PANELS), sharex=True)
    every_row = [row for line in lines.values() for row in line]
    x_by_value = _lay_out(panels[-1], _values_of(across, every_row))
    drawn = []
    for number, line in enumerate(lines.values()):
        points = [(x_by_value[_value(row, across)], row) for row in line]
        points.sort(key=lambda point: point[0])
        for panel, key in zip(panels, _PANELS, strict=True):
            curve = _draw_line(panel, points, key, number)
        drawn.append(curve)
    for panel, label in zip(panels, _PANELS.values(), strict=True):
        panel.set_ylabel(label)
        panel.grid(color="#e6e6e6")
    fairness, skill, length = panels
    fairness.axhline(1 / seats, color=GREY, linewidth=0.8, linestyle=":")
    fairness.set_ylabel("Starter wins (dotted is fair)")
    fairness.yaxis.set_major_formatter(PercentFormatter(1))
    skill.yaxis.set_major_formatter(PercentFormatter(1))
    length.set_xlabel(lettering(across))
    add_title(fairness, title)
    if any(lines):
        add_legend(figure, drawn, list(lines))


def _lay_out(panel: Axes, values: Sequence[str]) -> dict[str, int]:
    """Give each value its place across: numbers go on their own scale, and others side by side."""
    numbers = {value: whole_number(value) for value in values}
    x_by_value = {value: number for value, number in numbers.items() if number is not None}
    if len(x_by_value) == len(values):
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        return x_by_value
    panel.set_xticks(range(len(values)), [lettering(value) for value in values])
    return {value: x for x, value in enumerate(values)}


def _draw_line(
    panel: Axes, points: Sequence[tuple[int, SweepRow]], key: str, number: int
) -> Line2D:
    """Draw one figure of some rows. A row without figures leaves a gap."""
    look = line_style(number)
    heights = []
    for x, row in points:
        height = getattr(row, key) if row.figures else nan
        heights.append(height)
        if row.figures and not row.exact:
            is_share = key != "expected_turns"
            interval = row.figures.interval(height) if is_share else row.figures.turns_interval
            panel.vlines(x, *interval, color=look["color"])
        fill = look["color"] if row.exact else "white"
        panel.plot(x, height, "o", color=look["color"], markerfacecolor=fill, zorder=3)
    (curve,) = panel.plot([x for x, _ in points], heights, **look)
    return curve
