"""What `stats` shows of skill: for one person, side by side, and as a ranking."""

from collections.abc import Sequence

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.contests.skill import PlayerSkill, Skills, halves, verdict
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table

_SKILL_MEANS = "Gives away: the chance to win that a player's moves lose in a game, on average."


def _interval(skill: PlayerSkill) -> str:
    return " to ".join(percent(end, 1) for end in skill.interval) if skill.interval else "-"


def show_skill(terminal: Terminal, skill: PlayerSkill) -> None:
    terminal.heading("Skill", note="luck aside")
    sure = f" (95% interval: {_interval(skill)})" if skill.interval else ""
    trend = "too early to tell"
    if skill.trend:
        earlier, later = (percent(half.mean, 1) for half in halves(skill.errors))
        word = "no clear change" if skill.trend == "steady" else skill.trend
        trend = f"{word}: {earlier} in the earlier games, {later} in the later"
    rows: list[list[Part]] = [
        [("Gives away", "dim"), f"{percent(skill.errors_per_game, 1)} of a win each game{sure}"],
        [("Best moves", "dim"), percent(skill.best_move_rate)],
        [("Wins", "dim"), f"{skill.wins:,}, where par for those seats is {skill.par_wins:,.1f}"],
        [("Trend", "dim"), trend],
    ]
    for place, habit in enumerate(skill.habits):
        cost = f"{habit.habit}: {percent(habit.cost_per_game, 1)} a game"
        rows.append([("" if place else "Costly habits", "dim"), cost])
    show_table(terminal, ["", ""], rows, left=(0, 1))
    _admit_estimates(terminal, [skill])


def _admit_estimates(terminal: Terminal, players: Sequence[PlayerSkill]) -> None:
    rough = [f"{each.estimated_games:,} of {each.name}'s" for each in players if not each.exact]
    if rough:
        note = f"~ {listed(rough)} games rest on estimates: they were too large to solve exactly."
        terminal.say((note, "dim"), indent=2)


def show_skill_ranking(terminal: Terminal, ranking: Skills) -> None:
    terminal.heading("Who is really best?", note="luck aside")
    rows: list[list[Part]] = [
        [
            (each.name if each.exact else f"{each.name} ~", "bold"),
            f"{each.games:,}",
            percent(each.errors_per_game, 1),
            _interval(each),
            percent(each.best_move_rate),
            f"{each.wins:,}",
            f"{each.par_wins:,.1f}",
        ]
        for each in ranking.players
    ]
    if rows:
        show_table(
            terminal,
            ["Player", "Games", "Gives away", "95% interval", "Best moves", "Wins", "Par"],
            rows,
        )
        terminal.say((_SKILL_MEANS, "dim"), indent=2)
        terminal.say(
            ("Par: the wins to expect from those seats, among perfect players.", "dim"), indent=2
        )
    _admit_estimates(terminal, ranking.players)
    if ranking.unjudged_games:
        games = counted(ranking.unjudged_games, "game is", "games are")
        terminal.say(
            (f"{games} left out, as damaged or with dice too large to solve.", "dim"), indent=2
        )
    terminal.gap()
    terminal.say((ranking.verdict, "bold"), indent=2)


def skill_rows(skills: Sequence[PlayerSkill | None]) -> list[list[Part]]:
    errors: list[Part] = ["Gives away"]
    best_moves: list[Part] = ["Best moves"]
    for skill in skills:
        errors.append(percent(skill.errors_per_game, 1) if skill else "-")
        best_moves.append(percent(skill.best_move_rate) if skill else "-")
    return [errors, best_moves]


def show_skill_verdict(terminal: Terminal, skills: Sequence[PlayerSkill]) -> None:
    best_first = sorted(skills, key=lambda skill: skill.errors_per_game)
    terminal.say((_SKILL_MEANS, "dim"), indent=2)
    _admit_estimates(terminal, best_first)
    terminal.say((verdict(best_first), "bold"), indent=2)
