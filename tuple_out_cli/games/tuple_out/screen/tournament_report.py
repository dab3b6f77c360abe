"""The report of `tournament`, and its standings while it runs."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len
from rich.text import Text

from tuple_out_cli.core.progress import long_task, watched_by
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.contests.ranking import (
    PairReport,
    Ranked,
    TournamentReport,
    ranking,
)
from tuple_out_cli.games.tuple_out.contests.tournament import Contest
from tuple_out_cli.ui.standings import interval_text
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table, text, warn

_LIVE_ROWS = 12
_LIVE_SECONDS = 0.5
_HABITS_SHOWN = 3
_CROSSTABLE_COLUMN = 6  # This is a cell's width with its gap.


@contextmanager
def live_standings(contest: Contest, plain: bool) -> Iterator[Callable[[], None]]:
    """Show a contest's progress on a terminal, and give the function to call when it has news."""
    terminal = Terminal(sys.stderr, plain or None)
    if terminal.plain or terminal.console.is_dumb_terminal:
        with long_task("Playing") as report:
            yield lambda: report(contest.share_done)
        return
    from rich.live import Live

    due = 0.0

    def changed() -> None:
        nonlocal due
        start = time.monotonic()
        if start < due:
            return
        live.update(_standings(terminal, ranking(contest), contest.share_done), refresh=True)
        end = time.monotonic()
        # Ranking a large field is slow, so it gets no more than a twentieth of the time.
        due = end + max(_LIVE_SECONDS, 20 * (end - start))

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
    scored = [player for player in report.players if player.interval]
    shown = scored[:_LIVE_ROWS]
    longest_name = max((cell_len(player.name) for player in shown), default=0)
    for player in shown:
        name = text(player.name)
        name.truncate(longest_name, pad=True)
        score = f"  {percent(player.score, 1):>6}  "
        interval = (interval_text(player.interval), "dim")
        lines.append(text(f"{player.rank:>4}. ", name, score, interval))
    return Text("\n").join(lines)


def show_tournament(terminal: Terminal, report: TournamentReport, label: str) -> None:
    terminal.heading(tournament_title(report), note=label)
    _show_ranking(terminal, report)
    for note in _ranking_notes(report):
        terminal.say((note, "dim"), indent=2)
    if not report.against:
        _show_crosstable(terminal, report)
    for player in report.players:
        if player.is_own and player.gives_away is not None:
            _show_habits(terminal, player)
    if remarks := _remarks(report):
        terminal.heading("Worth a look")
    for remark in remarks:
        terminal.say(remark, indent=2)
    failed = [player for player in report.players if player.failure]
    if failed:
        terminal.heading("Failures", note="the first of each")
    for player in failed:
        _show_failure(terminal, player)


def _remarks(report: TournamentReport) -> list[str]:
    remarks = []
    for player in report.players:
        if player.out_of_time:
            remarks.append(
                f"{player.name} ran out of thinking time, and is marked on "
                f"{counted(player.games, 'game')}. A larger --bot-timeout allows more."
            )
        remarks += [f"{player.name}: {note}." for note in player.notes]
    for player in report.players:
        if player.is_own and player.plays_like:
            names = listed(sorted([player.name, *player.plays_like]))
            remarks.append(f"{names} made every move alike.")
    return list(dict.fromkeys(remarks))


def tournament_title(report: TournamentReport) -> str:
    games = counted(report.games, "game")
    if report.against:
        return f"Against {report.against}: {games}"
    return f"Tournament: {games}"


def _show_ranking(terminal: Terminal, report: TournamentReport) -> None:
    headers = ["", "Bot", "Score", "95% interval", "Won", "Gives away"]
    has_forfeits = any(player.forfeits for player in report.players)
    if has_forfeits:
        headers.append("Forfeits")
    rows = []
    is_close_to_one_above = False
    for player in report.players:
        rank = f"{player.rank}."
        if is_close_to_one_above:
            rank = f"={rank}"
        row: list[Part] = [rank, (player.name, "bold" if player.is_own else "")]
        if player.out_of_time:
            row[1] = f"{player.name} (out of time)"
        row += _result_cells(player)
        if has_forfeits:
            row.append(f"{player.forfeits:,}")
        rows.append(row)
        is_close_to_one_above = player.too_close_to_next
    show_table(terminal, headers, rows, left=(1,))


def _result_cells(player: Ranked) -> list[str]:
    if player.interval:
        return [
            percent(player.score, 1),
            interval_text(player.interval),
            percent(player.wins / player.games, 1),
            percent(player.gives_away, 1),
        ]
    if player.withdrawn:
        return ["-", "withdrawn", "-", "-"]
    return ["-", "-", "-", "-"]


def _ranking_notes(report: TournamentReport) -> list[str]:
    if report.exact:
        notes = ["Score: the share of wins to expect, with the luck taken out."]
        by_results = [pair for pair in report.pairs if not pair.luck_free]
        if by_results:
            pairings = counted(len(by_results), "pairing")
            notes.append(f"In {pairings}, plain results were steadier, and were used.")
    else:
        notes = ["These rules are not solved exactly, so scores count results, luck and all."]
    if any(player.too_close_to_next for player in report.players):
        notes.append("= marks a bot that is too close to call against the one above.")
    if stalled := sum(pair.stalled for pair in report.pairs):
        notes.append(f"{counted(stalled, 'game')} got nowhere, and counted as ties.")
    if report.passed_over:
        notes.append(f"Passed over: {listed(each.name for each in report.passed_over)}.")
    notes.append(f"Seed {report.seed}.")
    return notes


def _show_crosstable(terminal: Terminal, report: TournamentReport) -> None:
    players = [player for player in report.players if player.interval and not player.out_of_time]
    if len(players) < 3:
        return
    cells = {}
    for pair in report.pairs:
        cells[pair.a, pair.b] = _crosstable_cell(pair, pair.a, pair.score)
        cells[pair.b, pair.a] = _crosstable_cell(pair, pair.b, 1 - pair.score)
    across = len(players)
    if terminal.is_tty:
        longest_name = max(cell_len(player.name) for player in players)
        room = terminal.width - min(longest_name, 20) - 7
        across = max(room // _CROSSTABLE_COLUMN, 1)
    terminal.heading("Each row's score against each column", note="? is too close to call")
    for start in range(0, len(players), across):
        if start:
            terminal.line()
        rivals = players[start : start + across]
        rows: list[list[Part]] = []
        for player in players:
            scores = [cells.get((player.name, rival.name), "- ") for rival in rivals]
            rows.append([f"{player.rank}.", player.name, *scores])
        ranks = [f"{rival.rank}." for rival in rivals]
        show_table(terminal, ["", "", *ranks], rows, left=(1,))


def _crosstable_cell(pair: PairReport, name: str, score: float) -> Part:
    figure = f"{score * 100:.0f}"
    if pair.better is None:
        return (f"{figure}?", "dim")
    if pair.better == name:
        return (f"{figure} ", "green")
    return (f"{figure} ", "red")


def _show_habits(terminal: Terminal, player: Ranked) -> None:
    terminal.heading(player.name, note=f"gives away {percent(player.gives_away, 1)} a game")
    if not player.mistakes:
        terminal.say("It made no mistake.", indent=2)
    for index, habit in enumerate(player.mistakes[:_HABITS_SHOWN]):
        terminal.say(f"{habit.kind}: {percent(habit.cost_per_game, 1)}.", indent=2)
        if index == 0:
            terminal.say((f"Worst: {habit.example}.", "dim"), indent=4)


def _show_failure(terminal: Terminal, player: Ranked) -> None:
    headline, *details = _failure_text(player).split("\n")
    terminal.say((headline, "bold"), indent=2)
    for line in details:
        if line.startswith(" "):  # An indented line is code or a command, and stays whole.
            terminal.line("    ", line)
        else:
            terminal.say(line, indent=4)


def _failure_text(player: Ranked) -> str:
    if player.withdrawn:
        headline = f"{player.name} was withdrawn: {player.withdrawn}."
    else:
        headline = f"{player.name} forfeited {counted(player.forfeits, 'game')}."
    message = f"{headline}\n{player.failure}"
    if player.again:
        message += (
            f"\nTo play that game again, unless a bot remembers earlier ones:\n  {player.again}"
        )
    return message


def warn_of_failures(report: TournamentReport) -> None:
    for remark in _remarks(report):
        warn(remark)
    for player in report.players:
        if player.failure:
            warn(_failure_text(player))
