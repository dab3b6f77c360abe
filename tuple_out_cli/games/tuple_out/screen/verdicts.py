"""An analysis in words and rounded figures, the same in a terminal and on a printed page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from tuple_out_cli.core.text import listed, spelled
from tuple_out_cli.games.tuple_out.coaching.strategy_card import StrategyCard
from tuple_out_cli.games.tuple_out.contests.comparison import AnalyzedRules
from tuple_out_cli.games.tuple_out.contests.sweep import Ranking
from tuple_out_cli.games.tuple_out.solver.analysis import Analysis
from tuple_out_cli.ui.terminal import percent

ESTIMATES = "~ marks estimates: those games are past the limit for solving."
_SHARE = partial(percent, places=1)
FIGURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "first_player_win_chance": ("Starter wins", _SHARE),
    "tie_chance": ("Ties", _SHARE),
    "skill": ("Skill wins", _SHARE),
    "expected_turns": ("Turns a game", "{:,.1f}".format),
    "tuple_out_chance": ("Tuple outs", _SHARE),
    "expected_points": ("Points a turn", "{:,.2f}".format),
    "decisions_per_turn": ("Choices a turn", "{:,.2f}".format),
}
_TITLES: dict[Ranking, tuple[str, Callable[[float], str]]] = {
    Ranking.FAIRNESS: ("the fairest", _SHARE),
    Ranking.SKILL: ("the most skilful", _SHARE),
    Ranking.LENGTH: ("the shortest", FIGURES["expected_turns"][1]),
}
_MOST_BARS = 20


def table_title(seats: int) -> str:
    return f"{spelled(seats).title()} perfect players"


def skill_means(seats: int) -> str:
    rivals = "one who never re-rolls" if seats == 2 else f"{spelled(seats - 1)} who never re-roll"
    return f"a perfect player beats {rivals}"


def marked(name: str, figures: Analysis) -> str:
    return name if figures.exact else f"{name} ~"


def shown(figures: Analysis, key: str) -> str:
    return FIGURES[key][1](getattr(figures, key))


def seat_shares(figures: Analysis) -> list[str]:
    return list(map(_SHARE, figures.seat_chances))


def verdict(name: str, figures: Analysis) -> str:
    """One sentence to read out."""
    if figures.status == "unplayable":
        return f"{name} is unplayable: a game averages {figures.expected_turns:,.0f} turns."
    gap, seats = figures.unfairness, len(figures.seat_chances)
    fairness = "fair" if gap < 0.025 else "a little unfair" if gap < 0.075 else "unfair"
    edge = (figures.skill * seats - 1) / (seats - 1)  # from 0 for an equal share to 1 for all
    kind = (
        "rewards skill"
        if edge >= 0.5
        else "rewards some skill"
        if edge >= 0.2
        else "is mostly luck"
    )
    kind += "" if figures.exact else ", by estimate"
    last = f" and the last seat {seat_shares(figures)[-1]}" if seats > 2 else ""
    return (
        f"{name} is {fairness} and {kind}: whoever starts wins "
        f"{shown(figures, 'first_player_win_chance')}{last}, {skill_means(seats)} "
        f"{shown(figures, 'skill')} of the time, and a game averages "
        f"{shown(figures, 'expected_turns')} turns."
    )


def comparison(analyses: Sequence[AnalyzedRules]) -> str | None:
    """Who is best at what. A lead too small to show in the table earns no title."""
    playable = [each for each in analyses if each.figures.status == "ok"]
    if len(playable) < 2:
        return None
    won: dict[str, list[str]] = {}
    for ranking, (title, rounded) in _TITLES.items():
        best, second, *_ = sorted(playable, key=lambda each: ranking.key(each.figures))
        if len({rounded(abs(ranking.key(each.figures))) for each in (best, second)}) > 1:
            won.setdefault(best.label, []).append(title)
    if not won:
        return "None of these stands out for fairness, skill or length."
    return f"Of these, {'; '.join(f'{name} is {listed(each)}' for name, each in won.items())}."


def card_cost(card: StrategyCard) -> str:
    points = f"This gives away {card.points_lost:,.2f} points a turn"
    if card.win_chance is None:
        return f"{points}."
    return f"{points}, and wins {_SHARE(card.win_chance)} against a perfect player."


class ScoreChart(NamedTuple):
    labels: list[str]
    chances: list[list[float]]  # [variant, label]
    empty_bars: int  # how many come first that stand for no gain


def score_chart(analyses: Sequence[AnalyzedRules]) -> ScoreChart:
    """Every variant's turn scores over the same bars, with none left out."""
    points = {score.points for each in analyses for score in each.figures.turn_scores}
    high = max(1, *points)
    width = (high - 1) // _MOST_BARS + 1
    labels = ["a loss", "0"] if min(points) < 0 else ["0"]
    empty = len(labels)
    for start in range(1, high + 1, width):
        labels.append(f"{start:,}" if width == 1 else f"{start:,}-{start + width - 1:,}")
    chances = [[0.0] * len(labels) for _ in analyses]
    for row, analysis in zip(chances, analyses, strict=True):
        for score in analysis.figures.turn_scores:
            if score.points > 0:
                row[empty + (score.points - 1) // width] += score.chance
            else:
                row[0 if score.points else empty - 1] += score.chance
    return ScoreChart(labels, chances, empty)
