"""Variants compared on one page that a teacher can print."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from msgspec import UNSET

from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.games.tuple_out.contests.comparison import AnalyzedRules
from tuple_out_cli.games.tuple_out.screen import verdicts
from tuple_out_cli.ui.plots import COLOURS, GREY

Analyses = Sequence[AnalyzedRules]
# In points. The margins leave it whole on both A4 and Letter paper.
_WIDTH, _HEIGHT, _MARGIN = 595, 842, 40
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_SIZES = (10, 9.5, 9, 8.5, 8, 7.5, 7, 6.5, 6, 5.5, 5)
_LETTER = 0.53  # of the font's size, on average
_LEADING = 1.3
_LOWEST_CHART, _HIGHEST_CHART = 68, 190


def draw_handout(figure: Figure, analyses: Analyses) -> None:
    figure.set_size_inches(_WIDTH / 72, _HEIGHT / 72)
    across = (
        len(analyses)
        if len(analyses) <= 3
        else 2
        if len(analyses) == 4
        else 3
        if len(analyses) <= 6
        else 4
    )
    rows = -(-len(analyses) // across)
    for size in _SIZES:  # the largest letters that leave room for the charts
        sheet = _Sheet(None, size)
        sheet.fill(analyses, across, 0)
        if (spare := (_HEIGHT - _MARGIN - sheet.top) / rows) >= _LOWEST_CHART + 4 * (size - 6):
            break
    _Sheet(figure, size).fill(analyses, across, min(max(spare, _LOWEST_CHART), _HIGHEST_CHART))


class _Sheet:
    """Writes down the page. Without a figure it only measures."""

    def __init__(self, figure: Figure | None, size: float) -> None:
        self._figure, self._size = figure, size
        self.top: float = _MARGIN

    def fill(self, analyses: Analyses, across: int, chart_height: float) -> None:
        seats = len(analyses[0].figures.seat_chances)
        self.top += self._write("Tuple Out: is it a good game?", _MARGIN, size=17, weight="bold")
        self._heading(verdicts.table_title(seats))
        self._table(analyses, seats)
        self._heading("What a turn scores, playing for points")
        self._charts(analyses, across, chart_height)
        self._heading("Verdict")
        for each in analyses:
            self._paragraph(verdicts.verdict(each.label, each.figures))
        if best := verdicts.comparison(analyses):
            self._paragraph(best, weight="bold")
        self._heading("Strategy card" if len(analyses) == 1 else "Strategy cards")
        self._cards(analyses)

    def _write(
        self, words: str, left: float, width: float = _TEXT_WIDTH, down: float = 0, **look: Any
    ) -> float:
        """Wrapped text below the current line. Gives its height."""
        size = look.setdefault("size", self._size)
        letter = size * _LETTER * (1.13 if look.get("weight") else 1)
        lines = textwrap.wrap(visible(words), max(4, int(width / letter)), break_on_hyphens=False)
        for number, line in enumerate(lines, 1) if self._figure else ():
            assert self._figure is not None
            base = self.top + down + size * (number * _LEADING - 0.3)
            self._figure.text(left / _WIDTH, 1 - base / _HEIGHT, line, **look)
        return float(len(lines) * size * _LEADING)

    def _paragraph(self, words: str, **look: Any) -> None:
        self.top += self._write(words, _MARGIN, **look) + self._size * 0.25

    def _rule(self, colour: str) -> None:
        if self._figure:
            ends, level = [_MARGIN / _WIDTH, 1 - _MARGIN / _WIDTH], 1 - self.top / _HEIGHT
            self._figure.add_artist(Line2D(ends, [level, level], color=colour, linewidth=0.5))
        self.top += self._size * 0.3

    def _heading(self, words: str) -> None:
        self.top += self._size * 0.9
        self.top += self._write(words, _MARGIN, size=self._size * 1.25, weight="bold") + 1
        self._rule("black")

    def _table(self, analyses: Analyses, seats: int) -> None:
        column = 46
        names = _TEXT_WIDTH - column * len(verdicts.FIGURES)
        rights = [_MARGIN + names + column * (place + 1) for place in range(len(verdicts.FIGURES))]
        small = min(self._size, 8)
        for (label, _), right in zip(verdicts.FIGURES.values(), rights, strict=True):
            for line, words in enumerate(label.split(" ", 1)):
                self._write(
                    words, right, down=line * small * _LEADING, size=small, ha="right", color=GREY
                )
        self.top += 2 * small * _LEADING + 2
        for each in analyses:
            for key, right in zip(verdicts.FIGURES, rights, strict=True):
                self._write(verdicts.shown(each.figures, key), right, ha="right")
            name = verdicts.marked(each.label, each.figures)
            self.top += self._write(name, _MARGIN, names, weight="bold")
            notes = [each.summary] if each.summary != each.label else []
            if seats > 2:
                notes.append(f"the seats win {listed(verdicts.seat_shares(each.figures))}")
            self.top += (
                self._write("; ".join(notes), _MARGIN, size=self._size * 0.85, color=GREY) + 1
            )
            self._rule("#d0d0d0")
        note = f"A tie is a shared win. Skill wins: how often {verdicts.skill_means(seats)}."
        if not all(each.figures.exact for each in analyses):
            note += f" {verdicts.ESTIMATES}"
        self._paragraph(note, size=self._size * 0.85, color=GREY)

    def _charts(self, analyses: Analyses, across: int, height: float) -> None:
        chart, size = verdicts.score_chart(analyses), min(self._size, 8) * 0.9
        width, highest = _TEXT_WIDTH / across, max(map(max, chart.chances))
        bars = len(chart.labels)
        room = (width - 34) / bars
        step = int((max(map(len, chart.labels)) + 1) * size * 0.62 / room) + 1
        ticks = range(chart.empty_bars - 1, bars, step)
        for place, (each, chances) in enumerate(zip(analyses, chart.chances, strict=True)):
            if self._figure is None:
                return
            row, column = divmod(place, across)
            left, bottom = _MARGIN + column * width + 28, self.top + (row + 1) * height - 2 * size
            tall = height - 4.2 * size
            axes = self._figure.add_axes(
                (left / _WIDTH, 1 - bottom / _HEIGHT, (width - 34) / _WIDTH, tall / _HEIGHT)
            )
            colours = ["black", COLOURS[1]][-chart.empty_bars :] + [COLOURS[0]] * (
                bars - chart.empty_bars
            )
            axes.bar(range(bars), chances, color=colours)
            title = textwrap.shorten(
                visible(each.label), int(width / size / 0.65), placeholder="..."
            )
            if chart.empty_bars > 1 and chances[0]:
                axes.text(
                    0, chances[0], " a loss", size=size, rotation=90, ha="center", va="bottom"
                )
            axes.set_title(title, size=size * 1.1, weight="bold", loc="left", pad=3)
            axes.set_ylim(0, highest * 1.05)
            axes.set_xticks(ticks, [chart.labels[tick] for tick in ticks])
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
            axes.tick_params(labelsize=size, length=2, pad=1.5)
        self.top += -(-len(analyses) // across) * height

    def _cards(self, analyses: Analyses) -> None:
        across = min(2, len(analyses))
        width, hang = (_TEXT_WIDTH + 14) / across, self._size * 1.4
        for start in range(0, len(analyses), across):
            heights = []
            for column, each in enumerate(analyses[start : start + across]):
                assert each.card is not UNSET
                left, room = _MARGIN + column * width, width - 14
                down = self._write(each.label, left, room, weight="bold")
                for number, rule in enumerate(each.card.rules, 1):
                    self._write(f"{number}.", left, down=down)
                    down += self._write(rule, left + hang, room - hang, down)
                cost = verdicts.card_cost(each.card)
                heights.append(
                    down + self._write(cost, left, room, down, size=self._size * 0.85, color=GREY)
                )
            self.top += max(heights) + self._size * 0.6
