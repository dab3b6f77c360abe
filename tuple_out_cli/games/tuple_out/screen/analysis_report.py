"""The reports of `variants analyze` and `variants sweep`, in words that the hand-out shares."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import NamedTuple

from msgspec import UNSET

from tuple_out_cli.core.text import listed, spelled
from tuple_out_cli.games.tuple_out.analysis.figures import Analysis
from tuple_out_cli.games.tuple_out.analysis.strategy_card import StrategyCard
from tuple_out_cli.games.tuple_out.variants import AnalyzedRules, Ranking, SweepRow
from tuple_out_cli.ui.terminal import WIDEST, Part, Terminal, percent, show_table, text

TURN_TITLE = "A turn of bot:greedy"
NO_CARD = "A strategy card is only for two players, who neither steal nor gain or miss turns."
CARD_NOTE = "follow the first line that fits"
_WHOSE_NOTE = (
    "Starter wins and turns a game are among bot:optimal players. Tuple outs and points are for a "
    "turn of bot:greedy, which plays for points."
)
_FAIRNESS = ("fair", "a little unfair", "unfair")
_SKILFULNESS = ("is mostly luck", "rewards some skill", "rewards skill")
_TABLES_SIDE_BY_SIDE = 4
_CHARTS_SIDE_BY_SIDE = 3
_MOST_BARS = 20
_share = partial(percent, decimals=1)


class Measure(NamedTuple):
    """One figure of an analysis, as a report shows it."""

    key: str  # This names a field of `Analysis`.
    label: str
    decimals: int | None = None  # A figure without these decimals is a percentage.

    def text(self, figures: Analysis) -> str:
        value = getattr(figures, self.key)
        if self.decimals is None:
            return _share(value)
        return f"{value:,.{self.decimals}f}"

    @property
    def label_lines(self) -> list[str]:
        """Give the label for a narrow column: its first word, and then any others."""
        return self.label.split(" ", 1)


_STARTER_WINS = Measure("first_player_win_chance", "Starter wins")
_TIES = Measure("tie_chance", "Ties")
_SKILL = Measure("skill", "Skill wins")
_TURNS = Measure("expected_turns", "Turns a game", decimals=1)
_TUPLE_OUTS = Measure("tuple_out_chance", "Tuple outs")
_POINTS = Measure("expected_points", "Points a turn", decimals=2)
_CHOICES = Measure("decisions_per_turn", "Choices a turn", decimals=2)
# Perfect players heed the scores, so their turns differ from bot:greedy's.
GAME_MEASURES = (_STARTER_WINS, _TIES, _SKILL, _TURNS)
TURN_MEASURES = (_TUPLE_OUTS, _POINTS, _CHOICES)
MEASURES = GAME_MEASURES + TURN_MEASURES
_SWEPT_MEASURES = (_STARTER_WINS, _SKILL, _TURNS, _TUPLE_OUTS, _POINTS)
_TITLES = {
    Ranking.FAIRNESS: "the fairest",
    Ranking.SKILL: "the most skilful",
    Ranking.LENGTH: "the shortest",
}


# Variants side by side


def show_analysis(terminal: Terminal, analyses: Sequence[AnalyzedRules]) -> None:
    seats = len(analyses[0].figures.seat_chances)
    terminal.heading(table_title(analyses))
    _show_figures(terminal, analyses, GAME_MEASURES)
    terminal.say((tie_note(analyses), "dim"), indent=2)
    _show_notes(terminal, [analysis.figures for analysis in analyses], seats)
    for note in head_start_notes(analyses):
        terminal.say((note, "dim"), indent=2)
    for analysis in analyses:
        if analysis.summary != analysis.label:
            terminal.say((f"{analysis.label}: {analysis.summary}.", "dim"), indent=2)
    terminal.heading(TURN_TITLE)
    _show_figures(terminal, analyses, TURN_MEASURES)
    terminal.say((greedy_note(analyses), "dim"), indent=2)
    _show_turn_scores(terminal, analyses)
    for analysis in analyses:
        if analysis.card is not UNSET:
            _show_card(terminal, analysis.label, analysis.card)
    if any(each.card is UNSET and each.strategy is not UNSET for each in analyses):
        terminal.say((NO_CARD, "dim"), indent=2)
    terminal.heading("Verdict")
    for analysis in analyses:
        terminal.say(verdict(analysis.label, analysis.figures), indent=2)
    if best := best_at_what(analyses):
        terminal.say((best, "bold"), indent=2)


def _show_figures(
    terminal: Terminal, analyses: Sequence[AnalyzedRules], measures: Sequence[Measure]
) -> None:
    for start in range(0, len(analyses), _TABLES_SIDE_BY_SIDE):
        if start:
            terminal.line()
        group = analyses[start : start + _TABLES_SIDE_BY_SIDE]
        rows: list[list[Part]] = []
        for measure in measures:
            rows.append([measure.label, *(measure.text(each.figures) for each in group)])
            if measure is _STARTER_WINS:
                for seat in range(1, len(group[0].figures.seat_chances)):
                    shares = [seat_shares(each.figures)[seat] for each in group]
                    rows.append([f"Seat {seat + 1} wins", *shares])
        names = [marked_name(each.label, each.figures) for each in group]
        show_table(terminal, ["", *names], rows)


def _show_notes(terminal: Terminal, figures: Sequence[Analysis], seats: int) -> None:
    terminal.say((skill_note(seats), "dim"), indent=2)
    if note := sample_note(figures):
        terminal.say((note, "dim"), indent=2)


def _show_card(terminal: Terminal, name: str, card: StrategyCard) -> None:
    terminal.heading(f"Strategy card for {name}", note=CARD_NOTE)
    rows = [[f"{number}.", rule] for number, rule in enumerate(card.rules, 1)]
    show_table(terminal, ["", ""], rows, left=(1,))
    terminal.say((card_cost(card), "dim"), indent=2)


# What a turn scores


class ScoreChart(NamedTuple):
    """Every variant's turn scores over the same bars, with no score left out."""

    labels: list[str]
    chances: list[list[float]]  # Each variant has a list, with a chance for each label.
    zero_bar: int  # This is the place of the bar for 0. A bar before it stands for a loss.
    worst_bars: list[int]  # Each variant's bad turns, which are marked, are at this place.

    @property
    def highest(self) -> float:
        return max(max(chances) for chances in self.chances)

    @property
    def longest_label(self) -> int:
        return max(len(label) for label in self.labels)


def score_chart(analyses: Sequence[AnalyzedRules]) -> ScoreChart:
    points: set[int] = set()
    for analysis in analyses:
        points.update(score.points for score in analysis.figures.turn_scores)
    most_points = max(1, *points)
    points_per_bar = ceil(most_points / _MOST_BARS)

    labels = ["0"]
    if min(points) < 0:
        labels.insert(0, "a loss")
    zero_bar = labels.index("0")
    for start in range(1, most_points + 1, points_per_bar):
        if points_per_bar == 1:
            labels.append(f"{start:,}")
        else:
            labels.append(f"{start:,}-{start + points_per_bar - 1:,}")

    chart = ScoreChart(labels, [], zero_bar, [])
    for analysis in analyses:
        chances = [0.0] * len(labels)
        for score in analysis.figures.turn_scores:
            if score.points < 0:
                chances[0] += score.chance
            else:
                chances[zero_bar + ceil(score.points / points_per_bar)] += score.chance
        chart.chances.append(chances)
        worst_bar = zero_bar
        if _has(analysis, "lowest_wins"):
            worst_bar = max(index for index, chance in enumerate(chances) if chance)
        chart.worst_bars.append(worst_bar)
    return chart


def _show_turn_scores(terminal: Terminal, analyses: Sequence[AnalyzedRules]) -> None:
    terminal.heading("Turn scores", note="of bot:greedy")
    chart = score_chart(analyses)
    across = len(analyses)
    if across > _CHARTS_SIDE_BY_SIDE:
        across = 2
    room = (terminal.width - 2 - chart.longest_label) // across - 9
    longest_bar = max(4, min(room, terminal.width // 2))
    block = "#" if terminal.plain else terminal.art("█")
    for start in range(0, len(analyses), across):
        if start:
            terminal.line()
        names = [each.label for each in analyses[start : start + across]]
        rows = []
        for index, label in enumerate(chart.labels):
            row: list[Part] = [label]
            for variant in range(start, start + len(names)):
                chance = chart.chances[variant][index]
                is_bad = index < chart.zero_bar or index == chart.worst_bars[variant]
                colour = "red" if is_bad else "cyan"
                bar = block * round(chance / chart.highest * longest_bar)
                row.append(text(f"{_share(chance):>6} ", (bar.ljust(longest_bar), colour)))
            rows.append(row)
        show_table(terminal, ["", *names], rows, left=range(1, len(names) + 1))


# A sweep


def show_sweep(
    terminal: Terminal, results: Sequence[SweepRow], ranking: Ranking, seats: int
) -> None:
    terminal.heading(f"{spelled(seats).title()} players", note=f"ranked by {ranking}")
    solved = [(result.name, result.figures) for result in results if result.figures]
    if solved:
        _show_sweep_table(terminal, solved)
        terminal.say((_WHOSE_NOTE, "dim"), indent=2)
        _show_notes(terminal, [figures for _, figures in solved], seats)
        terminal.line()
        best_name, best_figures = solved[0]
        terminal.say(verdict(best_name, best_figures), indent=2)
        _, *equals = _best_by(ranking, solved)
        if equals:
            terminal.say(f"It shares first place with {'; '.join(equals)}.", indent=2)
    for status in ("unplayable", "too large"):
        failed = [result for result in results if result.status == status]
        if failed:
            terminal.heading(status.capitalize())
        for result in failed:
            terminal.say((result.name, "bold"), f": {result.error}", indent=2)


def _show_sweep_table(terminal: Terminal, solved: Sequence[tuple[str, Analysis]]) -> None:
    rows: list[list[Part]] = []
    for name, figures in solved:
        cells = [measure.text(figures) for measure in _SWEPT_MEASURES]
        rows.append([marked_name(name, figures), *cells])
    if terminal.plain or terminal.width < WIDEST:
        show_table(terminal, ["Rules", *(measure.label for measure in _SWEPT_MEASURES)], rows)
        return
    # Each label takes two lines, so that the rules keep their room.
    first_line = [""]
    second_line: list[Part] = [("Rules", "bold")]
    for measure in _SWEPT_MEASURES:
        first_word, rest = measure.label_lines
        first_line.append(first_word)
        second_line.append((rest, "bold"))
    show_table(terminal, first_line, [second_line, *rows])


# The words, which are the same in a terminal and on a printed page


def table_title(analyses: Sequence[AnalyzedRules]) -> str:
    figures = [each.figures for each in analyses]
    seats = spelled(len(figures[0].seat_chances)).title()
    if any(each.games_played for each in figures):
        return f"{seats} bot:optimal players"
    return f"{seats} perfect players"


def marked_name(name: str, figures: Analysis) -> str:
    """Give a variant's name, with the mark that `sample_note` explains if it needs one."""
    if figures.exact:
        return name
    return f"{name} ~"


def sample_note(figures: Sequence[Analysis]) -> str:
    """Say how any figures that are not exact were found, and how sure they are."""
    sampled = [each for each in figures if each.games_played]
    if not sampled:
        return ""
    least_sure = min(sampled, key=lambda each: each.games_played or 0)
    low, high = least_sure.interval(0.5)
    more = (
        " or more" if any(each.games_played != least_sure.games_played for each in sampled) else ""
    )
    return (
        f"~ is too large to solve, so bot:optimal played {least_sure.games_played:,} games{more}, "
        f"by its estimates. At 95%, each share is within {_share((high - low) / 2)} either way."
    )


def head_start_notes(analyses: Sequence[AnalyzedRules]) -> list[str]:
    notes = []
    for analysis in analyses:
        by_seat = enumerate(analysis.figures.head_starts, 1)
        starts = [f"seat {seat} starts on {points:,}" for seat, points in by_seat if points]
        if starts:
            notes.append(f"In {analysis.label}, {listed(starts)}.")
    return notes


def seat_shares(figures: Analysis) -> list[str]:
    return [_share(chance) for chance in figures.seat_chances]


def _has(analysis: AnalyzedRules, key: str) -> bool:
    return bool(analysis.rules.get(key))


def _where(analyses: Sequence[AnalyzedRules], key: str, usual: str, under_key: str) -> str:
    """Say what holds in these variants, naming those that set a key if only some do."""
    names = [analysis.label for analysis in analyses if _has(analysis, key)]
    if not names:
        return usual
    if len(names) == len(analyses):
        return under_key
    return f"{usual} In {listed(names)}, {under_key[0].lower()}{under_key[1:]}"


def tie_note(analyses: Sequence[AnalyzedRules]) -> str:
    played_off = "A tie is played off, and the figures include the play-off."
    return _where(analyses, "tie_break", "A tie is a shared win.", played_off)


def greedy_note(analyses: Sequence[AnalyzedRules]) -> str:
    aim = "bot:greedy plays for the {} points in a turn."
    note = _where(analyses, "lowest_wins", aim.format("most"), aim.format("fewest"))
    bonuses = [bonus for analysis in analyses for bonus in analysis.rules["bonus"]]
    if any(bonus.get("wins") for bonus in bonuses):
        note += " It takes a roll that wins the game, which counts here by its points."
    if any(bonus.get("steal") for bonus in bonuses):
        note += " Points that it steals count too."
    return note


def skill_note(seats: int) -> str:
    return f"Skill wins: how often {_skill_contest(seats, 'bot:optimal')}."


def _skill_contest(seats: int, best: str) -> str:
    if seats == 2:
        return f"{best} beats one who never re-rolls"
    return f"{best} beats {spelled(seats - 1)} who never re-roll"


def card_cost(card: StrategyCard) -> str:
    points = f"This costs {card.points_lost:,.2f} points a turn"
    if card.win_chance is None:
        return f"{points}."
    return f"{points}, and wins {_share(card.win_chance)} against a perfect player."


def verdict(name: str, figures: Analysis) -> str:
    """Judge a variant in one sentence that can be read out."""
    if figures.status == "unplayable":
        return f"{name} is unplayable: a game averages {figures.expected_turns:,.0f} turns."
    judgement = f"{_fairness_words(figures)} and {_skill_words(figures)}"
    seats = len(figures.seat_chances)
    about = "" if figures.exact else "about "
    wins = f"whoever starts wins {about}{_STARTER_WINS.text(figures)}"
    if seats > 2:
        wins += f" and the last seat {seat_shares(figures)[-1]}"
    players = "among perfect players" if figures.exact else "when bot:optimal plays every seat"
    best = "a perfect player" if figures.exact else "it"
    return (
        f"{name} is {judgement}: {wins} {players}, a game averages {_TURNS.text(figures)} turns, "
        f"and {_skill_contest(seats, best)} {_SKILL.text(figures)} of the time."
    )


def _within(words: Sequence[str], bounds: Sequence[float], interval: Sequence[float]) -> list[str]:
    """Give the words for the two ends of an interval, which differ only if it spans a bound."""
    return list(dict.fromkeys(words[bisect_right(bounds, end)] for end in interval))


def _fairness_words(figures: Analysis) -> str:
    words = _within(_FAIRNESS, (0.025, 0.075), figures.unfairness_interval)
    if len(words) == 1:
        return words[0]
    return f"between {words[0]} and {words[1]},"


def _skill_words(figures: Analysis) -> str:
    seats = len(figures.seat_chances)
    # The edge runs from 0, for an equal share of the wins, to 1 for all of them.
    edges = [(skill * seats - 1) / (seats - 1) for skill in figures.interval(figures.skill)]
    return " or ".join(_within(_SKILFULNESS, (0.2, 0.5), edges))


def best_at_what(analyses: Sequence[AnalyzedRules]) -> str | None:
    """Say which variants are best at what. A title that all would share is not given."""
    playable = [(each.label, each.figures) for each in analyses if each.figures.status == "ok"]
    if len(playable) < 2:
        return None
    titles_by_names: dict[tuple[str, ...], list[str]] = {}
    for ranking, title in _TITLES.items():
        best = _best_by(ranking, playable)
        if len(best) < len(playable):
            titles_by_names.setdefault(tuple(best), []).append(title)
    if not titles_by_names:
        return "None of these stands out for fairness, skill or length."
    clauses = []
    for names, titles in titles_by_names.items():
        are = "is" if len(names) == 1 else "are"
        clauses.append(f"{listed(names)} {are} {listed(titles)}")
    return f"Of these, {'; '.join(clauses)}."


def _best_by(ranking: Ranking, variants: Sequence[tuple[str, Analysis]]) -> list[str]:
    """Name the best variant, and all that are level with it."""
    best = min((figures for _, figures in variants), key=ranking.key)
    return [name for name, figures in variants if ranking.is_level(best, figures)]
