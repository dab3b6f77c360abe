"""These are the full screens of `stats`: the leaderboard, lists of games, and players in depth."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.text import Text

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import name_key, shown_name
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.stats.leaderboard import Feats, Leaderboard
from tuple_out_cli.records.stats.lookup import GameListing
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.scores import Scores
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.terminal import CAUTION, Part, Terminal, percent, show_table, text

if TYPE_CHECKING:
    from tuple_out_cli.table.resume import Unfinished

_RULES_SHOWN = 4
_SCORES_SHOWN = 3
RESULT_HEADERS = ("Games", "Wins", "Ties", "Losses", "Win rate")


def result_cells(counts: Counts) -> list[Part]:
    numbers = (f"{count:,}" for count in (counts.games, counts.wins, counts.ties, counts.losses))
    return [*numbers, percent(counts.win_rate)]


def score_cells(scores: Scores, among: Sequence[Scores]) -> tuple[str, str]:
    """Give a best and an average. They are starred if others in their table run the other way."""
    star = "*" if scores.lowest_wins and _are_of_both_kinds(among) else ""
    best = "-" if scores.best is None else f"{star}{scores.best:,}"
    average = "-" if scores.average is None else f"{star}{scores.average:,.1f}"
    return best, average


def _are_of_both_kinds(scores: Sequence[Scores]) -> bool:
    return {True, False} <= {each.lowest_wins for each in scores}


def explain_scores(terminal: Terminal, scores: Sequence[Scores]) -> None:
    """Say which games these scores leave out, and what their stars mean."""
    if any(each.games_left_out for each in scores):
        note = "Bests and averages leave out games where the lowest score wins."
        terminal.say_indented((note, "dim"))
    if _are_of_both_kinds(scores):
        terminal.say_indented(("* Has only played games where the lowest score wins.", "dim"))


def title_of(game: AnyGame | None) -> str:
    """Name a game. In these screens, None stands for every game."""
    return game.title if game else "all games"


def show_leaderboard_heading(terminal: Terminal, game: AnyGame | None, board: Leaderboard) -> None:
    whose = game.title if game else "Family"
    terminal.heading(f"{whose} leaderboard", note=counted(board.games, "game"))


def show_leaderboard(terminal: Terminal, game: AnyGame | None, board: Leaderboard) -> None:
    show_leaderboard_heading(terminal, game, board)
    scores = [each.scores for each in board.apart]
    rows: list[list[Part]] = []
    for each in board.apart:
        rows.append([name_cell(each.name, each.person), *result_cells(each.counts)])
        if game:
            rows[-1] += score_cells(each.scores, scores)
    if not game:
        show_table(terminal, ["Player", *RESULT_HEADERS], rows)
        for name, own_board in board.by_game.items():
            show_leaderboard(terminal, load_game(name), own_board)
        return
    show_table(terminal, ["Player", *RESULT_HEADERS, "Best", "Average"], rows)
    explain_scores(terminal, scores)
    scored = [feats for feats in board.by_rules if _has_feats(feats, True, False)]
    scored.sort(key=lambda feats: not _has_feats(feats, True))
    if any(feats.rule_set.low_score_wins for feats in scored):
        terminal.heading("Best scores")
    elif scored:
        terminal.heading("High scores")
    for feats in scored[:_RULES_SHOWN]:
        _show_feats(terminal, feats)
    hidden = len(scored) - _RULES_SHOWN
    if hidden > 0:
        more = counted(hidden, "more set of rules", "more sets of rules")
        terminal.say(
            (f"And {more}: pick one with --variant, or use --format json.", "dim"), indent=2
        )


def name_cell(name: str, is_person: bool) -> Text:
    if is_person:
        return text((name, "bold"))
    return text(name, (shown_name(name, is_person).removeprefix(name), "dim"))


def _has_feats(feats: Feats, *of_people: bool) -> bool:
    return bool(feats.high_scores(*of_people) or feats.quickest_wins(*of_people))


def _show_feats(terminal: Terminal, feats: Feats) -> None:
    """Show people's best games, or else the bots' if no person has played."""
    of_people = _has_feats(feats, True)
    scores = feats.high_scores(of_people)[:_SCORES_SHOWN]
    wins = feats.quickest_wins(of_people)[:_SCORES_SHOWN]
    rules = feats.rule_set.game.summarize(feats.rule_set.rules)
    label = feats.rule_set.label((scores or wins)[0].variant)
    terminal.say((label, "bold"), "" if label == rules else f": {rules}", indent=2)
    rows: list[list[Part]] = []
    for high, win in zip_longest(scores, wins):
        row: list[Part] = ["", "", "", ""]
        if high:
            rank = 1 + [each.score for each in scores].index(high.score)  # Equals share a place.
            name = name_cell(high.name, of_people)
            row = [f"{rank}.", name, f"{high.score:,}", (high.id[:ID_SHOWN], "dim")]
        if win:
            winner = text("   ", name_cell(win.name, of_people))
            row += [winner, f"won in {counted(win.turns, 'turn')}", (win.id[:ID_SHOWN], "dim")]
        elif wins:
            row += ["", "", ""]
        rows.append(row)
    name_columns = (1, 4) if wins else (1,)
    show_table(terminal, [""] * len(rows[0]), rows, left=name_columns, indent=4)


def local_time(timestamp: str) -> str:
    moment = datetime.fromisoformat(timestamp)
    try:
        return moment.astimezone().strftime("%Y-%m-%d %H:%M")
    except (OverflowError, OSError, ValueError):  # This machine's clock cannot place that year.
        return moment.strftime("%Y-%m-%d %H:%M")


def show_recent(terminal: Terminal, games: Sequence[GameListing], replay_command: str) -> None:
    terminal.heading("Recent games", note="newest first")
    rows: list[list[Part]] = []
    for game in games:
        scores = text(", ").join(
            text(
                (
                    f"{shown_name(entry.name, entry.is_person)} {entry.score:,}",
                    "bold" if entry.result != "loss" else "",
                )
            )
            + text({"win": " (won)", "tie": " (tied)"}.get(entry.result, ""))
            for entry in game.players
        )
        rows.append([game.id[:ID_SHOWN], local_time(game.time), game.label, scores])
    show_table(terminal, ["Id", "When", "Variant", "Scores"], rows, left=(0, 1, 2, 3))
    terminal.say((f"Watch one again: {replay_command}", "dim"), indent=2)


def show_unfinished(terminal: Terminal, games: "Sequence[Unfinished]") -> None:
    if not games:
        terminal.say("No game is unfinished.")
        return
    terminal.heading("Unfinished games", note="newest first")
    for game in games:
        when = local_time(game.time)
        details = f": {game.label}, {counted(game.moves, 'move')}, saved {when}"
        terminal.say((listed(game.players), "bold"), details, indent=2)
        terminal.line("    ", (game.resume, "cyan"))


def show_other_games(terminal: Terminal, others: Mapping[str, int]) -> None:
    if others:
        games = listed(f"{name} ({count:,})" for name, count in sorted(others.items()))
        advice = f"Try --game {min(others)}, or --game all."
        terminal.say_indented((f"Also on record: {games}. {advice}", "dim"))


_ROWS_SHOWN = 10
_RESULT_MARKS = {
    "win": ("W", "bold green"),
    "tie": ("T", CAUTION),
    "loss": ("L", "red"),
    "solo": ("-", "dim"),
}
_STREAK_WORDS = {"win": ("win", "wins"), "tie": ("tie", "ties"), "loss": ("loss", "losses")}


def show_profile(terminal: Terminal, game: AnyGame | None, whole: Profile) -> None:
    profile = whole.shown
    games = counted(profile.counts.games, "game")
    terminal.heading(profile.name, note=f"{games} of {game.title}" if game else games)
    rows = [
        *_result_rows(profile),
        *_seat_rows(profile),
        *_own_rows(profile),
        *_form_rows(terminal, profile),
    ]
    show_table(terminal, ["", ""], [[(label, "dim"), value] for label, value in rows], left=(0, 1))
    explain_scores(terminal, [profile.scores])
    _set_bot_apart(terminal, whole)
    if game and whole.skill:
        screens_of(game).skill_screens().show_skill(terminal, whole.skill)
    rivals = profile.head_to_head[:_ROWS_SHOWN]
    if rivals:
        terminal.heading("Head to head")
        versus: list[list[Part]] = [[rival.name, *result_cells(rival.counts)] for rival in rivals]
        show_table(terminal, ["Against", *RESULT_HEADERS], versus)
    terminal.heading("By variant")
    by_variant: list[list[Part]] = [
        [each.variant, *result_cells(each.counts), f"{each.average:,.1f}"]
        for each in profile.by_label[:_ROWS_SHOWN]
    ]
    show_table(terminal, ["Variant", *RESULT_HEADERS, "Average"], by_variant)
    if game and profile.own:
        screens_of(game).show_figures(terminal, profile.own)


def _result_rows(profile: Profile) -> list[tuple[str, Part]]:
    scores: list[tuple[str, Part]] = []
    if profile.scores.average is not None:
        best, average = score_cells(profile.scores, among=())
        scores.append(("Score", f"best {best}, average {average}"))
    if profile.fewest_turns:
        scores.append(("Quickest race alone", counted(profile.fewest_turns, "turn")))
    if profile.daily_streak:
        scores.append(("Game of the day", f"{counted(profile.daily_streak, 'day')} in a row"))
    counts = profile.counts
    form = profile.form
    streak = form.current_streak
    if profile.interval is None or streak is None:
        return scores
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
        *scores,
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
    rows: list[tuple[str, Part]] = []
    if profile.counts.win_rate is not None:
        marks = text(*(_RESULT_MARKS[game.result] for game in recent))
        rows.append(("Recent form", text(marks, ("  newest last", "dim"))))
    lowest_wins = profile.scores.lowest_wins  # It is None over different games, so none is charted.
    scores = [game.score for game in recent if game.lowest_wins == lowest_wins]
    if not scores:
        return rows
    if terminal.plain:
        return [*rows, ("Recent scores", " ".join(map(str, scores)))]
    floor = min(0, *scores)
    heights = scores
    caption = f"  {min(scores):,} to {max(scores):,}"
    if lowest_wins:
        heights = [floor + max(scores) - score for score in scores]
        caption += "; lower is taller"
    chart = terminal.sparkline(heights, floor, max(scores))
    return [*rows, ("Recent scores", text((chart, "cyan"), (caption, "dim")))]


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
    if not contests:
        return "-"
    return f"won {counts.wins:,} of {contests:,} ({percent(counts.win_rate)})"


def _won_against(profile: Profile, rival: str) -> str:
    for rivalry in profile.head_to_head:
        if name_key(rivalry.name) == name_key(rival):
            return _won_of(rivalry.counts)
    return "-"


def show_comparison(terminal: Terminal, game: AnyGame | None, profiles: Sequence[Profile]) -> None:
    shown = [each.shown for each in profiles]
    terminal.heading(listed(each.name for each in shown), note=title_of(game))
    scores = [each.scores for each in shown]
    figures: dict[str, Callable[[Profile], str]] = {
        "Games": lambda each: f"{each.counts.games:,}",
        "Results": lambda each: _won_of(each.counts),
        "Starting": lambda each: _won_of(each.starting),
        "Not starting": lambda each: _won_of(each.not_starting),
        "Series won": lambda each: f"{each.series.won:,} of {each.series.played:,}",
        "Best score": lambda each: score_cells(each.scores, scores)[0],
        "Average score": lambda each: score_cells(each.scores, scores)[1],
        "Longest win streak": lambda each: f"{each.form.longest_win_streak:,}",
    }
    rows: list[list[Part]] = [[label, *map(figure, shown)] for label, figure in figures.items()]
    for rival in shown:
        rows.append([f"Against {rival.name}", *(_won_against(each, rival.name) for each in shown)])
    skills = [each.skill for each in profiles]
    known_skills = [skill for skill in skills if skill]
    if game and known_skills:
        rows += screens_of(game).skill_screens().skill_rows(skills)
    show_table(terminal, ["", *(each.name for each in shown)], rows)
    explain_scores(terminal, scores)
    for each in profiles:
        _set_bot_apart(terminal, each)
    if game and len(known_skills) > 1:
        screens_of(game).skill_screens().show_skill_verdict(terminal, known_skills)


def _set_bot_apart(terminal: Terminal, profile: Profile) -> None:
    if profile.as_bot.games and profile.in_person:
        games = counted(profile.as_bot.games, "game")
        note = f"Apart from these, a bot played {games} as {profile.name}"
        note += "." if profile.as_bot.win_rate is None else f", and {_won_of(profile.as_bot)}."
        terminal.say((note, "dim"), indent=2)
