"""The leaderboard, one player in depth, and lists of games."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.stats.leaderboard import HighScores, Leaderboard
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.recent import GameListing
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import CAUTION, Part, Terminal, percent, text

if TYPE_CHECKING:
    from tuple_out_cli.runs.hosting.resume import Unfinished

_RULES_SHOWN = 4
_SCORES_SHOWN = 3
_ROWS_SHOWN = 10
_RESULT_HEADERS = ("Games", "Wins", "Ties", "Losses", "Win rate")
_RESULT_MARKS = {
    "win": ("W", "bold green"),
    "tie": ("T", CAUTION),
    "loss": ("L", "red"),
    "solo": ("-", "dim"),
}
_STREAK_WORDS = {"win": ("win", "wins"), "tie": ("tie", "ties"), "loss": ("loss", "losses")}


def _results(counts: Counts) -> list[Part]:
    numbers = (f"{count:,}" for count in (counts.games, counts.wins, counts.ties, counts.losses))
    return [*numbers, percent(counts.win_rate)]


def show_leaderboard(terminal: Terminal, game: AnyGame, board: Leaderboard) -> None:
    terminal.heading(f"{game.title} leaderboard", note=counted(board.games, "game"))
    mixed = board.players[0].person and not board.players[-1].person
    rows: list[list[Part]] = []
    for player in board.players:
        name = text((player.name, "bold" if player.person else ""))
        if mixed and not player.person and not player.name.startswith("bot:"):
            name = text(name, (" (bot)", "dim"))
        rows.append([name, *_results(player.counts), f"{player.best:,}", f"{player.average:,.1f}"])
    show_table(terminal, ["Player", *_RESULT_HEADERS, "Best", "Average"], rows)
    if scored := [highs for highs in board.by_rules if highs.scores]:
        terminal.heading("Best scores" if game.low_score_wins else "High scores")
    for highs in scored[:_RULES_SHOWN]:
        _show_high_scores(terminal, highs)
    if (hidden := len(scored) - _RULES_SHOWN) > 0:
        more = counted(hidden, "more set of rules", "more sets of rules")
        terminal.say(
            (f"And {more}: pick one with --variant, or use --format json.", "dim"), indent=2
        )


def _show_high_scores(terminal: Terminal, highs: HighScores) -> None:
    rules = highs.rule_set.game.summarize(highs.rule_set.rules)
    label = highs.rule_set.label(highs.scores[0].variant)
    terminal.say((label, "bold"), "" if label == rules else f": {rules}", indent=2)
    rows: list[list[Part]] = [
        [f"{place}.", high.name, f"{high.score:,}", (high.id[:ID_SHOWN], "dim")]
        for place, high in enumerate(highs.scores[:_SCORES_SHOWN], 1)
    ]
    show_table(terminal, [""] * 4, rows, left=(1,), indent=4)


def show_profile(terminal: Terminal, game: AnyGame, profile: Profile) -> None:
    from tuple_out_cli.screens.game_screen import screens_of

    terminal.heading(profile.name, note=f"{counted(profile.counts.games, 'game')} of {game.title}")
    rows = [*_result_rows(profile), *_own_rows(profile), *_form_rows(terminal, profile)]
    show_table(terminal, ["", ""], [[(label, "dim"), value] for label, value in rows], left=(0, 1))
    if rivals := profile.head_to_head[:_ROWS_SHOWN]:
        terminal.heading("Head to head")
        versus: list[list[Part]] = [[rival.name, *_results(rival.counts)] for rival in rivals]
        show_table(terminal, ["Against", *_RESULT_HEADERS], versus)
    terminal.heading("By variant")
    by_variant: list[list[Part]] = [
        [each.variant, *_results(each.counts), f"{each.average:,.1f}"]
        for each in profile.by_label[:_ROWS_SHOWN]
    ]
    show_table(terminal, ["Variant", *_RESULT_HEADERS, "Average"], by_variant)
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


def local_time(timestamp: str) -> str:
    moment = datetime.fromisoformat(timestamp)
    try:
        return moment.astimezone().strftime("%Y-%m-%d %H:%M")
    except (OverflowError, OSError, ValueError):  # a year that this machine's clock cannot place
        return moment.strftime("%Y-%m-%d %H:%M")


def show_recent(terminal: Terminal, games: Sequence[GameListing], replay_command: str) -> None:
    terminal.heading("Recent games", note="newest first")
    rows: list[list[Part]] = []
    for game in games:
        scores = text(", ").join(
            text((f"{entry.name} {entry.score:,}", "bold" if entry.result != "loss" else ""))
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
        terminal.line()
        terminal.say((f"Also on record: {games}. Try --game {min(others)}.", "dim"))
