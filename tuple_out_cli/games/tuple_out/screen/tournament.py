"""A tournament: its standings while it runs, and its report."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from tuple_out_cli.core.progress import long_task, watched_by
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out.contests.ranking import Ranked, TournamentReport, ranking
from tuple_out_cli.games.tuple_out.contests.tournament import Contest
from tuple_out_cli.ui.standings import interval_text
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table, text, warn

_LIVE_ROWS = 12
_LIVE_SECONDS = 0.5
_HABITS_SHOWN = 3
_CELL = 4


@contextmanager
def live_standings(contest: Contest, plain: bool) -> Iterator[Callable[[], None]]:
    """Gives what to call when there is news. Only a terminal is shown any."""
    terminal = Terminal(sys.stderr, plain or None)
    if terminal.plain or terminal.console.is_dumb_terminal:
        with long_task("Playing") as report:
            yield lambda: report(contest.share_done)
        return
    from rich.live import Live

    due = 0.0

    def changed() -> None:
        nonlocal due
        if (start := time.monotonic()) >= due:
            live.update(_standings(terminal, ranking(contest), contest.share_done), refresh=True)
            due = time.monotonic() + max(_LIVE_SECONDS, 20 * (time.monotonic() - start))

    live = Live(
        console=terminal.console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    with watched_by(None), live:
        changed()
        yield changed


def _standings(terminal: Terminal, report: TournamentReport, share: float) -> Text:
    lines = [text("Playing ", terminal.bar(share, terminal.width // 2, "cyan"), f" {share:.0%}")]
    scored = [player for player in report.players if player.interval][:_LIVE_ROWS]
    for player in scored:
        name = text(player.name)
        name.truncate(max(cell_len(each.name) for each in scored), pad=True)
        lines.append(
            text(
                f"{player.rank:>4}. ",
                name,
                f"  {percent(player.score, 1):>6}  ",
                (interval_text(player.interval), "dim"),
            )
        )
    return Text("\n").join(lines)


def show_tournament(terminal: Terminal, report: TournamentReport, label: str) -> None:
    title = f"Against {report.against}" if report.against else "Tournament"
    terminal.heading(f"{title}: {counted(report.games, 'game')}", note=label)
    _show_ranking(terminal, report)
    if not report.against:
        _show_crosstable(terminal, report)
    for player in report.players:
        if player.is_own and player.gives_away is not None:
            _show_habits(terminal, player)
    if failed := [player for player in report.players if player.failure]:
        terminal.heading("Failures", note="the first of each")
    for player in failed:
        for place, line in enumerate(_failure(player).split("\n")):
            if line.startswith(" "):
                terminal.line("    ", line)
            else:
                terminal.say((line, "" if place else "bold"), indent=4 if place else 2)


def _show_ranking(terminal: Terminal, report: TournamentReport) -> None:
    has_forfeits = any(player.forfeits for player in report.players)
    rows: list[list[Part]] = []
    for above, player in pairwise([None, *report.players]):
        assert player is not None
        is_close = above is not None and above.too_close_to_next
        cells = ["-", "withdrawn" if player.withdrawn else "-", "-", "-"]
        if player.interval:
            won = percent(player.wins / player.games, 1)
            cells = [
                percent(player.score, 1),
                interval_text(player.interval),
                won,
                percent(player.gives_away, 1),
            ]
        forfeits = [f"{player.forfeits:,}"] if has_forfeits else []
        rows.append(
            [
                f"{'=' if is_close else ''}{player.rank}.",
                (player.name, "bold" if player.is_own else ""),
                *cells,
                *forfeits,
            ]
        )
    headers = ["", "Bot", "Score", "95% interval", "Won", "Gives away", "Forfeits"]
    show_table(terminal, headers[: len(rows[0])], rows, left=(1,))
    notes = ["Score: the share of wins to expect, with the luck taken out."]
    if not report.exact:
        notes = ["These rules are not solved exactly, so scores count results, luck and all."]
    elif counted_pairs := sum(not pair.luck_free for pair in report.pairs):
        notes.append(
            f"In {counted(counted_pairs, 'pairing')}, plain results were steadier, and were used."
        )
    if any(player.too_close_to_next for player in report.players):
        notes.append("= marks a bot that is too close to call against the one above.")
    if stalled := sum(pair.stalled for pair in report.pairs):
        notes.append(f"{counted(stalled, 'game')} got nowhere, and counted as ties.")
    for note in [*notes, f"Seed {report.seed}."]:
        terminal.say((note, "dim"), indent=2)


def _show_crosstable(terminal: Terminal, report: TournamentReport) -> None:
    players = [player for player in report.players if player.interval]
    if len(players) < 3:
        return
    cells: dict[tuple[str, str], Part] = {}
    for pair in report.pairs:
        for name, rival, score in ((pair.a, pair.b, pair.score), (pair.b, pair.a, 1 - pair.score)):
            style = "dim" if pair.better is None else "green" if pair.better == name else "red"
            cells[name, rival] = (f"{score * 100:.0f}{' ' if pair.better else '?'}", style)
    terminal.heading("Each row's score against each column", note="? is too close to call")
    room = terminal.width - min(max(cell_len(player.name) for player in players), 20) - 7
    across = max(room // (_CELL + 2), 1) if terminal.is_tty else len(players)
    for start in range(0, len(players), across):
        rivals = players[start : start + across]
        rows: list[list[Part]] = [
            [
                f"{player.rank}.",
                player.name,
                *(cells.get((player.name, rival.name), "- ") for rival in rivals),
            ]
            for player in players
        ]
        if start:
            terminal.line()
        show_table(terminal, ["", "", *(f"{rival.rank}." for rival in rivals)], rows, left=(1,))


def _show_habits(terminal: Terminal, player: Ranked) -> None:
    terminal.heading(player.name, note=f"gives away {percent(player.gives_away, 1)} a game")
    for place, habit in enumerate(player.mistakes[:_HABITS_SHOWN]):
        terminal.say(f"{habit.kind}: {percent(habit.cost_per_game, 1)}.", indent=2)
        if not place:
            terminal.say((f"Worst: {habit.example}.", "dim"), indent=4)
    if not player.mistakes:
        terminal.say("It made no mistake.", indent=2)


def _failure(player: Ranked) -> str:
    fate = (
        f"was withdrawn: {player.withdrawn}"
        if player.withdrawn
        else f"forfeited {counted(player.forfeits, 'game')}"
    )
    again = f"\nTo play that game again:\n  {player.again}" if player.again else ""
    return f"{player.name} {fate}.\n{player.failure}{again}"


def warn_of_failures(report: TournamentReport) -> None:
    for player in report.players:
        if player.failure:
            warn(_failure(player))
