"""The leaderboard, one player in depth, and lists of games."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from rich.text import Text

from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.stats.leaderboard import Feats, Leaderboard
from tuple_out_cli.records.stats.recent import GameListing
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, percent, text

if TYPE_CHECKING:
    from tuple_out_cli.runs.hosting.resume import Unfinished

_RULES_SHOWN = 4
_SCORES_SHOWN = 3
RESULT_HEADERS = ("Games", "Wins", "Ties", "Losses", "Win rate")


def result_cells(counts: Counts) -> list[Part]:
    numbers = (f"{count:,}" for count in (counts.games, counts.wins, counts.ties, counts.losses))
    return [*numbers, percent(counts.win_rate)]


def show_leaderboard(terminal: Terminal, game: AnyGame, board: Leaderboard) -> None:
    terminal.heading(f"{game.title} leaderboard", note=counted(board.games, "game"))
    has_people = board.apart[0].person
    rows: list[list[Part]] = [
        [
            _name(each.name, each.person, has_people),
            *result_cells(each.counts),
            f"{each.best:,}",
            f"{each.average:,.1f}",
        ]
        for each in board.apart
    ]
    show_table(terminal, ["Player", *RESULT_HEADERS, "Best", "Average"], rows)
    scored = [feats for feats in board.by_rules if feats.high_scores(True, False)]
    scored.sort(key=lambda feats: not feats.high_scores(True))
    if scored:
        terminal.heading("Best scores" if game.low_score_wins else "High scores")
    for feats in scored[:_RULES_SHOWN]:
        _show_feats(terminal, feats, has_people)
    if (hidden := len(scored) - _RULES_SHOWN) > 0:
        more = counted(hidden, "more set of rules", "more sets of rules")
        terminal.say(
            (f"And {more}: pick one with --variant, or use --format json.", "dim"), indent=2
        )


def _name(name: str, is_person: bool, has_people: bool) -> Text:
    is_disguised = has_people and not (is_person or name.startswith(("bot:", "py:", "exec:")))
    return text((name, "bold" if is_person else ""), (" (bot)" if is_disguised else "", "dim"))


def _show_feats(terminal: Terminal, feats: Feats, has_people: bool) -> None:
    """People's, or bots' only where no person has played."""
    of_people = bool(feats.high_scores(True))
    scores, wins = feats.high_scores(of_people), feats.quickest_wins(of_people)
    rules = feats.rule_set.game.summarize(feats.rule_set.rules)
    label = feats.rule_set.label(scores[0].variant)
    terminal.say((label, "bold"), "" if label == rules else f": {rules}", indent=2)
    rows: list[list[Part]] = []
    for place, high in enumerate(scores[:_SCORES_SHOWN]):
        name = _name(high.name, of_people, has_people)
        rows.append([f"{place + 1}.", name, f"{high.score:,}", (high.id[:ID_SHOWN], "dim")])
        for win in wins[place : place + 1]:
            name = text("   ", _name(win.name, of_people, has_people))
            rows[-1] += [name, f"won in {counted(win.turns, 'turn')}", (win.id[:ID_SHOWN], "dim")]
    width = len(rows[0])
    show_table(
        terminal,
        [""] * width,
        [[*row, "", "", ""][:width] for row in rows],
        left=(1, 4)[: 1 + bool(wins)],
        indent=4,
    )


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
