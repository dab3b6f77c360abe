"""Variants side by side, a sweep's ranking, and the best-move table."""

from collections.abc import Callable, Sequence

from msgspec import UNSET

from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.solver.analysis import Analysis, BestMove
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.runs.comparison import Analyzed
from tuple_out_cli.runs.sweep import Ranking, SweepRow
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, percent

_SIDE_BY_SIDE = 4
_CHART_BARS = 18
_STRATEGY_ROWS = 300
_FIGURES: tuple[tuple[str, str, Callable[[float], str]], ...] = (
    ("first_player_win_chance", "Fairness: starter wins", lambda share: percent(share, 1)),
    ("tie_chance", "Ties", lambda share: percent(share, 1)),
    ("skill", "Skill: best beats timid", lambda share: percent(share, 1)),
    ("expected_turns", "Length: turns in all", "{:,.1f}".format),
    ("tuple_out_chance", "Risk: tuple outs", lambda share: percent(share, 1)),
    ("expected_points", "Points a turn", "{:,.2f}".format),
    ("decisions_per_turn", "Choices a turn", "{:,.2f}".format),
)
_SHOWN = {key: show for key, _, show in _FIGURES}
_TITLES = {
    "fairness": ("the fairest", "first_player_win_chance"),
    "skill": ("the most skilful", "skill"),
    "length": ("the shortest", "expected_turns"),
}
_ESTIMATES = "~ marks estimates: those rules are past the limit for solving a whole game."


def _marked(name: str, figures: Analysis) -> str:
    return name if figures.exact else f"{name} ~"


def _shown(figures: Analysis, key: str) -> str:
    return _SHOWN[key](getattr(figures, key))


def show_analysis(terminal: Terminal, analyses: Sequence[Analyzed[Analysis]]) -> None:
    terminal.heading("Two perfect players", note="a tie is half a win")
    for start in range(0, len(analyses), _SIDE_BY_SIDE):
        group = analyses[start : start + _SIDE_BY_SIDE]
        rows: list[list[Part]] = [
            [label, *(_shown(each.figures, key) for each in group)] for key, label, _ in _FIGURES
        ]
        if start:
            terminal.line()
        show_table(terminal, ["", *(_marked(each.label, each.figures) for each in group)], rows)
    if not all(analysis.figures.exact for analysis in analyses):
        terminal.say((_ESTIMATES, "dim"), indent=2)
    for analysis in analyses:
        _show_turn_scores(terminal, analysis)
        if analysis.strategy is not UNSET:
            _show_strategy(terminal, analysis.label, analysis.strategy)
    terminal.heading("Verdict")
    for analysis in analyses:
        terminal.say(verdict(analysis.label, analysis.figures), indent=2)
    if len(playable := [each for each in analyses if each.figures.status == "ok"]) > 1:
        terminal.say((_comparison(playable), "bold"), indent=2)


def verdict(name: str, figures: Analysis) -> str:
    """One sentence to read out."""
    if figures.status == "unplayable":
        return f"{name} is unplayable: a game averages {figures.expected_turns:,.0f} turns."
    first, skill = figures.first_player_win_chance, figures.skill
    gap = Ranking.FAIRNESS.key(figures)
    fairness = "fair" if gap < 0.025 else "a little unfair" if gap < 0.075 else "unfair"
    kind = (
        "rewards skill"
        if skill >= 0.75
        else "rewards some skill"
        if skill >= 0.6
        else "is mostly luck"
    )
    return (
        f"{name} is {fairness} and {kind}: whoever starts wins {percent(first)}, a "
        f"perfect player beats one who never re-rolls {percent(skill)} of the time, and a game "
        f"averages {figures.expected_turns:,.1f} turns."
    )


def _comparison(analyses: Sequence[Analyzed[Analysis]]) -> str:
    """Who is best at what. A lead too small to show in the table earns no title."""
    won: dict[str, list[str]] = {}
    for ranking, (title, key) in _TITLES.items():
        best, runner_up, *_ = sorted(analyses, key=lambda each: Ranking(ranking).key(each.figures))
        if _shown(best.figures, key) != _shown(runner_up.figures, key):
            won.setdefault(best.label, []).append(title)
    if not won:
        return "None of these stands out for fairness, skill or length."
    return f"Of these, {'; '.join(f'{name} is {listed(each)}' for name, each in won.items())}."


def _show_turn_scores(terminal: Terminal, analysis: Analyzed[Analysis]) -> None:
    terminal.heading(f"Turn scores in {analysis.label}", note="playing for points")
    if analysis.summary != analysis.label:
        terminal.say((analysis.summary, "dim"), indent=2)
    scores = analysis.figures.turn_scores
    scoring = [score.points for score in scores if score.points] or [1]
    low, width = scoring[0], (scoring[-1] - scoring[0]) // _CHART_BARS + 1
    bars: dict[str, float] = {}
    for score in scores:
        start = low + (score.points - low) // width * width
        label = (
            f"{score.points:,}"
            if width == 1 or not score.points
            else f"{start:,}-{start + width - 1:,}"
        )
        bars[label] = bars.get(label, 0) + score.chance
    rows: list[list[Part]] = []
    for label, chance in bars.items():
        length = round(chance / max(bars.values()) * terminal.width / 2)
        bar = "#" * length if terminal.plain else terminal.art("█" * length)
        rows.append([label, percent(chance, 1), (bar, "red" if label == "0" else "cyan")])
    show_table(terminal, ["", "", ""], rows, left=(2,))


def _show_strategy(terminal: Terminal, name: str, moves: Sequence[BestMove]) -> None:
    terminal.heading(f"Best moves in {name}", note="for the most points")
    rows: list[list[Part]] = [
        [
            " ".join(map(str, row.dice)),
            f"{row.points:,}",
            (name_move(row.reroll), "cyan" if row.reroll else ""),
            f"{row.expected_points:,.2f}",
        ]
        for row in moves[:_STRATEGY_ROWS]
    ]
    if rows:
        show_table(terminal, ["Dice", "Worth", "Best move", "Average"], rows, left=(0, 2))
    else:
        terminal.say("No roll offers a choice.", indent=2)
    if (more := len(moves) - len(rows)) > 0:
        terminal.say((f"And {more:,} more, all in --format json.", "dim"), indent=2)


def show_sweep(terminal: Terminal, results: Sequence[SweepRow], ranking: Ranking) -> None:
    solved = [(result.name, result.figures) for result in results if result.figures]
    terminal.heading("Two perfect players", note=f"ranked by {ranking}")
    keys = (
        "first_player_win_chance",
        "skill",
        "expected_turns",
        "tuple_out_chance",
        "expected_points",
    )
    rows: list[list[Part]] = [
        [_marked(name, figures), *(_shown(figures, key) for key in keys)]
        for name, figures in solved
    ]
    if rows:
        show_table(terminal, ["Rules", "Starter", "Skill", "Turns", "Outs", "Points"], rows)
        terminal.line()
        terminal.say(verdict(*solved[0]), indent=2)
    if not all(figures.exact for _, figures in solved):
        terminal.say((_ESTIMATES, "dim"), indent=2)
    for status in ("unplayable", "too large"):
        if failed := [result for result in results if result.status == status]:
            terminal.heading(status.capitalize())
            for result in failed:
                terminal.say((result.name, "bold"), f": {result.error}", indent=2)
