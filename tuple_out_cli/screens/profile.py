"""One player in depth, several side by side, and who is really best."""

from collections.abc import Callable, Sequence

from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.skill import PlayerSkill, Skills, halves, verdict
from tuple_out_cli.screens.stats import RESULT_HEADERS, result_cells
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import CAUTION, Part, Terminal, percent, text

_ROWS_SHOWN = 10
_SKILL_MEANS = "Gives away: the chance to win that a player's moves lose in a game, on average."
_RESULT_MARKS = {
    "win": ("W", "bold green"),
    "tie": ("T", CAUTION),
    "loss": ("L", "red"),
    "solo": ("-", "dim"),
}
_STREAK_WORDS = {"win": ("win", "wins"), "tie": ("tie", "ties"), "loss": ("loss", "losses")}


def show_profile(terminal: Terminal, game: AnyGame, profiles: Sequence[Profile]) -> None:
    from tuple_out_cli.screens.game_screen import screens_of

    (whole,) = profiles
    profile = whole.in_person or whole
    terminal.heading(profile.name, note=f"{counted(profile.counts.games, 'game')} of {game.title}")
    rows = [
        *_result_rows(profile),
        *_seat_rows(profile),
        *_own_rows(profile),
        *_form_rows(terminal, profile),
    ]
    show_table(terminal, ["", ""], [[(label, "dim"), value] for label, value in rows], left=(0, 1))
    _set_bot_apart(terminal, whole)
    if whole.skill:
        _show_skill(terminal, whole.skill)
    if rivals := profile.head_to_head[:_ROWS_SHOWN]:
        terminal.heading("Head to head")
        versus: list[list[Part]] = [[rival.name, *result_cells(rival.counts)] for rival in rivals]
        show_table(terminal, ["Against", *RESULT_HEADERS], versus)
    terminal.heading("By variant")
    by_variant: list[list[Part]] = [
        [each.variant, *result_cells(each.counts), f"{each.average:,.1f}"]
        for each in profile.by_label[:_ROWS_SHOWN]
    ]
    show_table(terminal, ["Variant", *RESULT_HEADERS, "Average"], by_variant)
    if show_figures := getattr(screens_of(game), "show_figures", None):
        show_figures(terminal, profile.own)


def _result_rows(profile: Profile) -> list[tuple[str, Part]]:
    scores = ("Score", f"best {profile.best:,}, average {profile.average:,.1f}")
    counts, form, streak = profile.counts, profile.form, profile.form.current_streak
    if profile.interval is None or streak is None:
        return [scores]
    low, high = map(percent, profile.interval)
    tally = [("win", counts.wins), ("tie", counts.ties), ("loss", counts.losses)]
    return [
        ("Results", ", ".join(counted(count, *_STREAK_WORDS[kind]) for kind, count in tally)),
        ("Win rate", text((percent(counts.win_rate), "bold"), f" (95% interval: {low} to {high})")),
        (
            "Streaks",
            f"now {counted(streak.length, *_STREAK_WORDS[streak.result])}; longest "
            f"{counted(form.longest_win_streak, 'win')}, "
            f"{counted(form.longest_losing_streak, 'loss', 'losses')}",
        ),
        scores,
    ]


def _own_rows(profile: Profile) -> list[tuple[str, Part]]:
    figures: Json = as_json(profile.own) or {}
    return [
        (key.replace("_", " ").capitalize(), _figure(key, value))
        for key, value in figures.items()
        if isinstance(value, int | float)
    ]


def _figure(key: str, value: float) -> str:
    if key.endswith("_rate"):
        return percent(value, 1)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"


def _form_rows(terminal: Terminal, profile: Profile) -> list[tuple[str, Part]]:
    recent = profile.form.recent
    scores = [game.score for game in recent]
    rows: list[tuple[str, Part]] = []
    if profile.counts.win_rate is not None:
        marks = text(*(_RESULT_MARKS[game.result] for game in recent))
        rows.append(("Recent form", text(marks, ("  newest last", "dim"))))
    if terminal.plain:
        return [*rows, ("Recent scores", " ".join(map(str, scores)))]
    chart = terminal.sparkline(scores, min(0, *scores), max(scores))
    return [
        *rows,
        ("Recent scores", text((chart, "cyan"), (f"  {min(scores):,} to {max(scores):,}", "dim"))),
    ]


def _seat_rows(profile: Profile) -> list[tuple[str, Part]]:
    rows: list[tuple[str, Part]] = []
    if profile.starting.win_rate is not None and profile.not_starting.win_rate is not None:
        rows += [
            ("Starting", _won_of(profile.starting)),
            ("Not starting", _won_of(profile.not_starting)),
        ]
    if profile.series.played:
        rows.append(("Series", f"won {profile.series.won:,} of {profile.series.played:,}"))
    return rows


def _won_of(counts: Counts) -> str:
    contests = counts.wins + counts.ties + counts.losses
    return f"won {counts.wins:,} of {contests:,} ({percent(counts.win_rate)})" if contests else "-"


def _interval(skill: PlayerSkill) -> str:
    return " to ".join(percent(end, 1) for end in skill.interval) if skill.interval else "-"


def _show_skill(terminal: Terminal, skill: PlayerSkill) -> None:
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


def show_skills(terminal: Terminal, skills: Skills) -> None:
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
        for each in skills.players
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
    _admit_estimates(terminal, skills.players)
    if skills.unjudged_games:
        games = counted(skills.unjudged_games, "game is", "games are")
        terminal.say(
            (f"{games} left out, as damaged or with dice too large to solve.", "dim"), indent=2
        )
    terminal.gap()
    terminal.say((skills.verdict, "bold"), indent=2)


def show_comparison(terminal: Terminal, game: AnyGame, profiles: Sequence[Profile]) -> None:
    shown = [each.in_person or each for each in profiles]
    terminal.heading(listed(each.name for each in shown), note=game.title)
    figures: dict[str, Callable[[Profile], str]] = {
        "Games": lambda each: f"{each.counts.games:,}",
        "Results": lambda each: _won_of(each.counts),
        "Starting": lambda each: _won_of(each.starting),
        "Not starting": lambda each: _won_of(each.not_starting),
        "Series won": lambda each: f"{each.series.won:,} of {each.series.played:,}",
        "Best score": lambda each: "-" if each.best is None else f"{each.best:,}",
        "Average score": lambda each: "-" if each.average is None else f"{each.average:,.1f}",
        "Longest win streak": lambda each: f"{each.form.longest_win_streak:,}",
    }
    rows: list[list[Part]] = [[label, *map(figure, shown)] for label, figure in figures.items()]
    for rival in shown:
        cells = [
            next(
                (
                    _won_of(row.counts)
                    for row in each.head_to_head
                    if name_key(row.name) == name_key(rival.name)
                ),
                "-",
            )
            for each in shown
        ]
        rows.append([f"Against {rival.name}", *cells])
    skills = [each.skill for each in profiles]
    if judged := sorted(filter(None, skills), key=lambda each: each.errors_per_game):
        rows.append(
            ["Gives away", *(percent(each.errors_per_game if each else None, 1) for each in skills)]
        )
        rows.append(
            ["Best moves", *(percent(each.best_move_rate if each else None) for each in skills)]
        )
    show_table(terminal, ["", *(each.name for each in shown)], rows)
    for each in profiles:
        _set_bot_apart(terminal, each)
    if judged[1:]:
        terminal.say((_SKILL_MEANS, "dim"), indent=2)
        _admit_estimates(terminal, judged)
        terminal.say((verdict(judged), "bold"), indent=2)


def _set_bot_apart(terminal: Terminal, profile: Profile) -> None:
    if profile.as_bot.games and profile.in_person:
        games = counted(profile.as_bot.games, "game")
        note = f"Apart from these, a bot played {games} as {profile.name}"
        note += "." if profile.as_bot.win_rate is None else f", and {_won_of(profile.as_bot)}."
        terminal.say((note, "dim"), indent=2)
