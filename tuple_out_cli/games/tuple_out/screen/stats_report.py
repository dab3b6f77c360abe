"""Tuple Out's own parts of `stats`: the faces that a player rolled, and skill."""

from collections.abc import Sequence

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.coaching.skill import (
    PlayerSkill,
    Skills,
    best_first,
    halves,
    verdict,
)
from tuple_out_cli.games.tuple_out.turn_figures import TurnStatistics
from tuple_out_cli.records.stats.profile import GAMES_FOR_SKILL
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table

_MOST_FACES = 20
_SKILL_NOTE = "Gives away: the chance to win that a player's moves lose in a game, on average."
_PAR_NOTE = "Par: the wins to expect from those seats, among perfect players."


def tell_figures(figures: TurnStatistics, skill: PlayerSkill | None) -> list[str]:
    sentences = []
    if figures.best_turn is not None:
        sentences.append(f"Best turn: {counted(figures.best_turn, 'point')}.")
        sentences.append(
            f"Tupled out in {figures.tuple_outs:,} of {counted(figures.turns, 'turn')}."
        )
    if skill and skill.games >= GAMES_FOR_SKILL and skill.best_move_rate is not None:
        about = "" if skill.exact else "about "
        sentences.append(f"Finds the best move {about}{percent(skill.best_move_rate)} of the time.")
        if skill.trend == "improving":
            sentences.append("Getting better: the later games had smaller mistakes.")
        if skill.habits:
            sentences.append(f"Watch out for: {skill.habits[0].habit.lower()}.")
    return sentences


def show_faces_rolled(terminal: Terminal, figures: TurnStatistics) -> None:
    """Show how often each face was rolled, beside what fair dice would give."""
    likeliest_first = sorted(figures.faces, key=lambda face: -face.expected)
    faces = likeliest_first[:_MOST_FACES]
    if not faces:
        return
    most_rolled = max(face.rolled for face in faces) or 1
    rows = []
    for face in sorted(faces, key=lambda face: face.face):
        row: list[Part] = [str(face.face), f"{face.rolled:,}", f"{face.expected:,.1f}"]
        if not terminal.plain:
            row.append(terminal.bar(face.rolled / most_rolled, terminal.width // 3, "cyan"))
        rows.append(row)
    headers = ["Face", "Rolled", "Fair dice"]
    if not terminal.plain:
        headers.append("")
    left_out = len(figures.faces) - len(faces)
    terminal.heading("Faces rolled", note=f"{left_out} more in JSON" if left_out else "")
    show_table(terminal, headers, rows, left=())


def show_skill(terminal: Terminal, skill: PlayerSkill) -> None:
    """Show one person's skill, in their profile."""
    terminal.heading("Skill", note="luck aside")
    given_away = f"{percent(skill.errors_per_game, 1)} of a win each game"
    if skill.interval:
        given_away += f" (95% interval: {_interval_text(skill)})"
    rows: list[list[Part]] = [
        [("Gives away", "dim"), given_away],
        [("Best moves", "dim"), percent(skill.best_move_rate)],
        [("Wins", "dim"), f"{skill.wins:,}, where par for those seats is {skill.par_wins:,.1f}"],
        [("Trend", "dim"), _trend_text(skill)],
    ]
    caption = "Costly habits"
    for habit in skill.habits:
        rows.append([(caption, "dim"), f"{habit.habit}: {percent(habit.cost_per_game, 1)} a game"])
        caption = ""
    show_table(terminal, ["", ""], rows, left=(0, 1))
    _admit_estimates(terminal, [skill])


def _trend_text(skill: PlayerSkill) -> str:
    if not skill.trend:
        return "too early to tell"
    trend = "no clear change" if skill.trend == "steady" else skill.trend
    earlier, later = halves(skill.errors)
    return (
        f"{trend}: {percent(earlier.mean, 1)} in the earlier games, "
        f"{percent(later.mean, 1)} in the later"
    )


def show_skill_ranking(terminal: Terminal, ranking: Skills) -> None:
    terminal.heading("Who is really best?", note="luck aside")
    ranked = [skill for skill in ranking.players if skill.games >= GAMES_FOR_SKILL]
    if ranked:
        headers = ["Player", "Games", "Gives away", "95% interval", "Best moves", "Wins", "Par"]
        show_table(terminal, headers, [_ranking_row(skill) for skill in ranked])
        terminal.say((_SKILL_NOTE, "dim"), indent=2)
        terminal.say((_PAR_NOTE, "dim"), indent=2)
    if guests := ranking.players[len(ranked) :]:
        names = listed(f"{skill.name} ({skill.games})" for skill in guests)
        terminal.say(f"Not ranked, with under {GAMES_FOR_SKILL} games: {names}.", indent=2)
    _admit_estimates(terminal, ranking.players)
    if ranking.unjudged_games:
        games = counted(ranking.unjudged_games, "game is", "games are")
        note = f"{games} left out, because the solver does not take on those rules."
        terminal.say((note, "dim"), indent=2)
    terminal.gap()
    terminal.say((ranking.verdict, "bold"), indent=2)


def _ranking_row(skill: PlayerSkill) -> list[Part]:
    name = skill.name if skill.exact else f"{skill.name} ~"
    return [
        (name, "bold"),
        f"{skill.games:,}",
        percent(skill.errors_per_game, 1),
        _interval_text(skill),
        percent(skill.best_move_rate),
        f"{skill.wins:,}",
        f"{skill.par_wins:,.1f}",
    ]


def skill_rows(skills: Sequence[PlayerSkill | None]) -> list[list[Part]]:
    """Give the rows on skill for a comparison of players."""
    errors: list[Part] = ["Gives away"]
    best_moves: list[Part] = ["Best moves"]
    for skill in skills:
        if skill is None:
            errors.append("-")
            best_moves.append("-")
        else:
            errors.append(percent(skill.errors_per_game, 1))
            best_moves.append(percent(skill.best_move_rate))
    return [errors, best_moves]


def show_skill_verdict(terminal: Terminal, skills: Sequence[PlayerSkill]) -> None:
    """Say who is best, below a comparison of players."""
    terminal.say((_SKILL_NOTE, "dim"), indent=2)
    _admit_estimates(terminal, skills)
    terminal.say((verdict(best_first(skills)), "bold"), indent=2)


def _interval_text(skill: PlayerSkill) -> str:
    if not skill.interval:
        return "-"
    low, high = skill.interval
    return f"{percent(low, 1)} to {percent(high, 1)}"


def _admit_estimates(terminal: Terminal, players: Sequence[PlayerSkill]) -> None:
    rough = [f"{each.estimated_games:,} of {each.name}'s" for each in players if not each.exact]
    if rough:
        note = f"~ {listed(rough)} games rest on estimates: they were too large to solve exactly."
        terminal.say((note, "dim"), indent=2)
