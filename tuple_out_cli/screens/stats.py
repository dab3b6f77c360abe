"""The leaderboard, one player in depth, and lists of games."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from tuple_out_cli.core.game import Game, Json
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.leaderboard import Leaderboard, ScoreTable
from tuple_out_cli.records.record import Head
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, percent, text

ID_SHOWN = 8
_TABLES_SHOWN = 4
_SCORES_SHOWN = 3
_ROWS_SHOWN = 10
_RESULT_HEADERS = ("Games", "Wins", "Ties", "Losses", "Win rate")
_RESULT_MARKS = {
    "win": ("W", "bold green"),
    "tie": ("T", "yellow"),
    "loss": ("L", "red"),
    "solo": ("-", "dim"),
}
_STREAK_WORDS = {"win": ("win", "wins"), "tie": ("tie", "ties"), "loss": ("loss", "losses")}


def _results(counts: Mapping[str, Any]) -> list[Part]:
    numbers = (f"{counts[key]:,}" for key in ("games", "wins", "ties", "losses"))
    return [*numbers, percent(counts["win_rate"])]


def show_leaderboard(terminal: Terminal, game: Game[Any], board: Leaderboard) -> None:
    terminal.heading(f"{game.title} leaderboard", note=counted(board.games, "game"))
    mixed = board.careers[0].is_person and not board.careers[-1].is_person
    rows: list[list[Part]] = []
    for career in board.careers:
        marked = mixed and not career.is_person and not career.name.startswith("bot:")
        name = text((career.name, "bold" if career.is_person else ""), (" (bot)" * marked, "dim"))
        rows.append(
            [name, *_results(career.counts()), f"{career.best:,}", f"{career.average:,.1f}"]
        )
    show_table(terminal, ["Player", *_RESULT_HEADERS, "Best", "Average"], rows)
    terminal.heading("Best scores" if game.low_score_wins else "High scores")
    for table in board.tables[:_TABLES_SHOWN]:
        _show_score_table(terminal, table)
    if (hidden := len(board.tables) - _TABLES_SHOWN) > 0:
        more = counted(hidden, "more set of rules", "more sets of rules")
        terminal.say(
            (f"And {more}: pick one with --variant, or use --format json.", "dim"), indent=2
        )


def _show_score_table(terminal: Terminal, table: ScoreTable) -> None:
    rules = table.rule_set.game.summarize(table.rule_set.rules)
    terminal.say((table.scores[0].variant, "bold"), f": {rules}", indent=2)
    rows: list[list[Part]] = [
        [f"{place}.", high.name, f"{high.score:,}", (high.id[:ID_SHOWN], "dim")]
        for place, high in enumerate(table.scores[:_SCORES_SHOWN], 1)
    ]
    show_table(terminal, [""] * 4, rows, left=(1,), indent=4)


def show_profile(terminal: Terminal, game: Game[Any], profile: Json) -> None:
    from tuple_out_cli.screens.game_screen import screens_of

    terminal.heading(profile["name"], note=f"{counted(profile['games'], 'game')} of {game.title}")
    rows = [*_result_rows(profile), *_own_rows(game, profile), *_form_rows(terminal, profile)]
    show_table(terminal, ["", ""], [[(label, "dim"), value] for label, value in rows], left=(0, 1))
    if rivals := profile["head_to_head"][:_ROWS_SHOWN]:
        terminal.heading("Head to head")
        versus: list[list[Part]] = [[rival["name"], *_results(rival)] for rival in rivals]
        show_table(terminal, ["Against", *_RESULT_HEADERS], versus)
    terminal.heading("By variant")
    by_variant: list[list[Part]] = [
        [variant["variant"], *_results(variant), f"{variant['average']:,.1f}"]
        for variant in profile["variants"][:_ROWS_SHOWN]
    ]
    show_table(terminal, ["Variant", *_RESULT_HEADERS, "Average"], by_variant)
    if show_figures := getattr(screens_of(game), "show_figures", None):
        show_figures(terminal, profile)


def _result_rows(profile: Json) -> list[tuple[str, Part]]:
    scores = ("Score", f"best {profile['best']:,}, average {profile['average']:,.1f}")
    if profile["win_rate"] is None:
        return [scores]
    low, high = map(percent, profile["interval"])
    tally = [("win", profile["wins"]), ("tie", profile["ties"]), ("loss", profile["losses"])]
    streak = profile["current_streak"]
    return [
        ("Results", ", ".join(counted(count, *_STREAK_WORDS[kind]) for kind, count in tally)),
        (
            "Win rate",
            text((percent(profile["win_rate"]), "bold"), f" (95% interval: {low} to {high})"),
        ),
        (
            "Streaks",
            f"now {counted(streak['length'], *_STREAK_WORDS[streak['result']])}; longest "
            f"{counted(profile['longest_win_streak'], 'win')}, "
            f"{counted(profile['longest_losing_streak'], 'loss', 'losses')}",
        ),
        scores,
    ]


def _own_rows(game: Game[Any], profile: Json) -> list[tuple[str, Part]]:
    rows: list[tuple[str, Part]] = []
    for key in game.figures().result() if game.figures else ():
        if isinstance(value := profile[key], int | float | str):
            shown = (
                f"{value:,.2f}"
                if isinstance(value, float)
                else f"{value:{',' * isinstance(value, int)}}"
            )
            label = key.replace("_", " ").capitalize()
            rows.append((label, percent(profile[key], 1) if key.endswith("_rate") else shown))
    return rows


def _form_rows(terminal: Terminal, profile: Json) -> list[tuple[str, Part]]:
    recent = profile["recent"]
    scores = [game["score"] for game in recent]
    rows: list[tuple[str, Part]] = []
    if profile["win_rate"] is not None:
        marks = text(*(_RESULT_MARKS[game["result"]] for game in recent))
        rows.append(("Recent form", text(marks, ("  newest last", "dim"))))
    if terminal.plain:
        return [*rows, ("Recent scores", " ".join(map(str, scores)))]
    chart = terminal.sparkline(scores, min(0, *scores), max(scores))
    return [
        *rows,
        ("Recent scores", text((chart, "cyan"), (f"  {min(scores):,} to {max(scores):,}", "dim"))),
    ]


def local_time(moment: datetime) -> str:
    try:
        return moment.astimezone().strftime("%Y-%m-%d %H:%M")
    except (OverflowError, OSError, ValueError):  # a year that this machine's clock cannot place
        return moment.strftime("%Y-%m-%d %H:%M")


def show_recent(terminal: Terminal, heads: Sequence[Head], replay_command: str) -> None:
    terminal.heading("Recent games", note="newest first")
    rows: list[list[Part]] = []
    for head in heads:
        scores = text(", ").join(
            text((f"{entry.name} {entry.score:,}", "bold" if entry.result != "loss" else ""))
            + text({"win": " (won)", "tie": " (tied)"}.get(entry.result, ""))
            for entry in head.players
        )
        rows.append([head.id[:ID_SHOWN], local_time(head.time), head.variant, scores])
    show_table(terminal, ["Id", "When", "Variant", "Scores"], rows, left=(0, 1, 2, 3))
    terminal.say((f"Watch one again: {replay_command} {heads[0].id[:ID_SHOWN]}", "dim"), indent=2)


def show_unfinished(terminal: Terminal, games: Sequence[Json]) -> None:
    if not games:
        terminal.say("No game is unfinished.")
        return
    terminal.heading("Unfinished games", note="newest first")
    for game in games:
        when = local_time(datetime.fromisoformat(game["time"]))
        details = f": {game['variant']}, {counted(game['moves'], 'move')}, saved {when}"
        terminal.say((listed(game["players"]), "bold"), details, indent=2)
        terminal.line("    ", (game["resume"], "cyan"))


def show_other_games(terminal: Terminal, others: Mapping[str, int]) -> None:
    if others:
        games = listed(f"{name} ({count:,})" for name, count in sorted(others.items()))
        terminal.line()
        terminal.say((f"Also on record: {games}. Try --game {min(others)}.", "dim"))
