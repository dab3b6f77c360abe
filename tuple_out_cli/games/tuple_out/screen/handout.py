"""The hand-out: variants compared on one page that a teacher can print."""

import textwrap
from collections.abc import Sequence
from math import ceil
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from msgspec import UNSET

from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.games.tuple_out.screen import analysis_report as report
from tuple_out_cli.games.tuple_out.variants import AnalyzedRules
from tuple_out_cli.ui.plots import COLOURS, GREY, lettering

# Lengths are in points. The margins leave the page whole on both A4 and Letter paper.
_POINTS_PER_INCH = 72
_WIDTH = 595
_HEIGHT = 842
_MARGIN = 40
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_COLUMN_WIDTH = 46
_CARD_GAP = 14
_LOWEST_CHART = 68
_HIGHEST_CHART = 190
_BEFORE_CHART = 28  # The percentages stand here.
_AFTER_CHART = 6
_FONT_SIZES = (10, 9.5, 9, 8.5, 8, 7.5, 7, 6.5, 6, 5.5, 5)

# These are multiples of a font's size.
_LETTER_WIDTH = 0.53
_LINE_HEIGHT = 1.3
_NOTE_SIZE = 0.85

_BOLD_WIDENING = 1.13


def draw_handout(figure: Figure, analyses: Sequence[AnalyzedRules]) -> None:
    """Draw the page in the largest letters that leave room for the charts."""
    figure.set_size_inches(_WIDTH / _POINTS_PER_INCH, _HEIGHT / _POINTS_PER_INCH)
    for font_size in _FONT_SIZES:
        trial = _Sheet(None, analyses, font_size)
        trial.fill(chart_height=0)
        room_per_chart = (_HEIGHT - _MARGIN - trial.top) / trial.chart_rows
        if room_per_chart >= _LOWEST_CHART + 4 * (font_size - 6):
            break
    chart_height = min(max(room_per_chart, _LOWEST_CHART), _HIGHEST_CHART)
    _Sheet(figure, analyses, font_size).fill(chart_height)


def _charts_across(charts: int) -> int:
    if charts <= 3:
        return charts
    return ceil(charts / 2)


class _Sheet:
    """This writes the page from the top down. Without a figure, it only measures."""

    def __init__(
        self, figure: Figure | None, analyses: Sequence[AnalyzedRules], font_size: float
    ) -> None:
        self._figure = figure
        self._analyses = analyses
        self._seats = len(analyses[0].figures.seat_chances)
        self._size = font_size
        self._label_size = min(font_size, 8)
        self._note_look: dict[str, Any] = {"size": font_size * _NOTE_SIZE, "color": GREY}
        self._charts_across = _charts_across(len(analyses))
        self.chart_rows = ceil(len(analyses) / self._charts_across)
        self.top: float = _MARGIN  # The next line starts so far down the page.

    def fill(self, chart_height: float) -> None:
        self.top += self._write("Tuple Out: is it a good game?", _MARGIN, size=17, weight="bold")
        self._heading("The figures")
        self._table()
        self._heading("What a turn of bot:greedy scores")
        if self._figure is not None:
            self._charts(self._figure, chart_height)
        self.top += self.chart_rows * chart_height
        self._heading("Verdict")
        for analysis in self._analyses:
            self._paragraph(report.verdict(analysis.label, analysis.figures))
        if best := report.best_at_what(self._analyses):
            self._paragraph(best, weight="bold")
        for note in report.head_start_notes(self._analyses):
            self._paragraph(note)
        if with_cards := [each for each in self._analyses if each.card]:
            cards = "Strategy card" if len(with_cards) == 1 else "Strategy cards"
            self._heading(f"{cards}: {report.CARD_NOTE}")
            self._cards(with_cards)

    # Writing

    def _write(
        self, words: str, left: float, width: float = _TEXT_WIDTH, down: float = 0, **look: Any
    ) -> float:
        """Write wrapped text, starting `down` below the current line, and give its height."""
        size = look.setdefault("size", self._size)
        letter_width = size * _LETTER_WIDTH
        if look.get("weight") == "bold":
            letter_width *= _BOLD_WIDENING
        letters_per_line = max(4, int(width / letter_width))
        lines = textwrap.wrap(visible(words), letters_per_line, break_on_hyphens=False)
        if self._figure is not None:
            for number, line in enumerate(lines, 1):
                baseline = self.top + down + size * (number * _LINE_HEIGHT - 0.3)
                self._figure.text(left / _WIDTH, 1 - baseline / _HEIGHT, lettering(line), **look)
        return float(len(lines) * size * _LINE_HEIGHT)

    def _paragraph(self, words: str, **look: Any) -> None:
        self.top += self._write(words, _MARGIN, **look) + self._size * 0.25

    def _line_across(self, colour: str) -> None:
        if self._figure is not None:
            ends = [_MARGIN / _WIDTH, 1 - _MARGIN / _WIDTH]
            level = 1 - self.top / _HEIGHT
            self._figure.add_artist(Line2D(ends, [level, level], color=colour, linewidth=0.5))
        self.top += self._size * 0.3

    def _heading(self, words: str) -> None:
        self.top += self._size * 0.9
        self.top += self._write(words, _MARGIN, size=self._size * 1.25, weight="bold") + 1
        self._line_across("black")

    # The table

    def _table(self) -> None:
        name_width = _TEXT_WIDTH - _COLUMN_WIDTH * len(report.MEASURES)
        right_edges = {}
        for column, measure in enumerate(report.MEASURES, 1):
            right_edges[measure] = _MARGIN + name_width + _COLUMN_WIDTH * column

        whose = {
            report.table_title(self._analyses): report.GAME_MEASURES,
            report.TURN_TITLE: report.TURN_MEASURES,
        }
        for title, measures in whose.items():
            middle = right_edges[measures[-1]] - _COLUMN_WIDTH * (len(measures) - 0.25) / 2
            self._write(title, middle, size=self._label_size, ha="center", weight="bold")
        self.top += self._label_size * _LINE_HEIGHT + 2

        for measure, right in right_edges.items():
            for line, words in enumerate(measure.label_lines):
                down = line * self._label_size * _LINE_HEIGHT
                self._write(words, right, down=down, size=self._label_size, ha="right", color=GREY)
        self.top += 2 * self._label_size * _LINE_HEIGHT + 2

        for analysis in self._analyses:
            for measure, right in right_edges.items():
                self._write(measure.text(analysis.figures), right, ha="right")
            name = report.marked_name(analysis.label, analysis.figures)
            self.top += self._write(name, _MARGIN, name_width, weight="bold")
            self.top += self._write(self._row_note(analysis), _MARGIN, **self._note_look) + 1
            self._line_across("#d0d0d0")

        note = f"{report.tie_note(self._analyses)} {report.skill_note(self._seats)}"
        note += f" {report.greedy_note(self._analyses)}"
        note += f" {report.sample_note([analysis.figures for analysis in self._analyses])}"
        self._paragraph(note, **self._note_look)

    def _row_note(self, analysis: AnalyzedRules) -> str:
        notes = []
        if analysis.summary != analysis.label:
            notes.append(analysis.summary)
        if self._seats > 2:
            notes.append(f"the seats win {listed(report.seat_shares(analysis.figures))}")
        return "; ".join(notes)

    # The charts

    def _charts(self, figure: Figure, cell_height: float) -> None:
        chart = report.score_chart(self._analyses)
        size = self._label_size * 0.9
        cell_width = _TEXT_WIDTH / self._charts_across
        width = cell_width - (_BEFORE_CHART + _AFTER_CHART)
        height = cell_height - 4.2 * size
        title_letters = int(cell_width / size / 0.65)
        for index, analysis in enumerate(self._analyses):
            row, column = divmod(index, self._charts_across)
            left = _MARGIN + column * cell_width + _BEFORE_CHART
            bottom = self.top + (row + 1) * cell_height - 2 * size
            box = (left / _WIDTH, 1 - bottom / _HEIGHT, width / _WIDTH, height / _HEIGHT)
            axes = figure.add_axes(box)
            title = textwrap.shorten(visible(analysis.label), title_letters, placeholder="...")
            axes.set_title(lettering(title), size=size * 1.1, weight="bold", loc="left", pad=3)
            _draw_bars(axes, chart, index, size)
            _label_axes(axes, chart, width, size)

    # The strategy cards

    def _cards(self, analyses: Sequence[AnalyzedRules]) -> None:
        across = min(2, len(analyses))
        cell_width = (_TEXT_WIDTH + _CARD_GAP) / across
        for start in range(0, len(analyses), across):
            heights = []
            for column, analysis in enumerate(analyses[start : start + across]):
                left = _MARGIN + column * cell_width
                heights.append(self._card(analysis, left, cell_width - _CARD_GAP))
            self.top += max(heights) + self._size * 0.6

    def _card(self, analysis: AnalyzedRules, left: float, width: float) -> float:
        """Write a variant's strategy card, and give its height."""
        assert analysis.card is not UNSET
        indent = self._size * 1.4
        down = self._write(analysis.label, left, width, weight="bold")
        for number, rule in enumerate(analysis.card.rules, 1):
            self._write(f"{number}.", left, down=down)
            down += self._write(rule, left + indent, width - indent, down)
        down += self._write(report.card_cost(analysis.card), left, width, down, **self._note_look)
        return down


def _draw_bars(axes: Axes, chart: report.ScoreChart, variant: int, size: float) -> None:
    chances = chart.chances[variant]
    colours = [COLOURS[0]] * len(chances)
    colours[chart.worst_bars[variant]] = COLOURS[1]
    has_loss_bar = chart.zero_bar > 0
    if has_loss_bar:
        colours[0] = "black"
    axes.bar(range(len(chances)), chances, color=colours)
    if has_loss_bar and chances[0]:
        axes.text(0, chances[0], " a loss", size=size, rotation=90, ha="center", va="bottom")


def _label_axes(axes: Axes, chart: report.ScoreChart, width: float, size: float) -> None:
    bar_width = width / len(chart.labels)
    label_width = (chart.longest_label + 1) * size * 0.62
    bars_per_label = int(label_width / bar_width) + 1
    ticks = range(chart.zero_bar, len(chart.labels), bars_per_label)
    axes.set_ylim(0, chart.highest * 1.05)
    axes.set_xticks(ticks, [chart.labels[tick] for tick in ticks])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    axes.tick_params(labelsize=size, length=2, pad=1.5)
