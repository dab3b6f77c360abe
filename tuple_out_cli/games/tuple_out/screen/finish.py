"""The end of a game and the tally of an evening, in words that a child can read."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.table.saves import SeriesScore
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

_CLOSE = 3
_CHART_ROWS = 8
_WIDEST_STEP = 3


def tally_sentence(players: Sequence[Player], score: SeriesScore, is_over: bool) -> str | None:
    if len(players) == 1 or (is_over and score.played == 1 and not score.match):
        return None
    if not score.played:
        assert score.match is not None
        wins = counted(score.match.wins_needed, "game")
        return f"Best of {score.match.best_of}: the first to win {wins} takes it."
    ranked = sorted(zip(score.wins, players, strict=True), key=lambda row: -row[0])
    tally = "-".join(str(wins) for wins, _ in ranked[:_CHART_ROWS])
    leaders = [player.name for wins, player in ranked if wins == ranked[0][0]]
    if is_over and score.match and ranked[0][0] >= score.match.wins_needed:
        return f"{leaders[0]} wins the series {tally}!"
    if len(leaders) == len(players):
        standing = f"Level at {tally}."
    else:
        standing = f"{listed(leaders)} {'lead' if leaders[1:] else 'leads'} {tally}."
    if not is_over:
        return f"Game {score.played + 1}. {standing}"
    undecided = "Too many ties: the series ends undecided. " if score.match else ""
    return f"{undecided}{counted(score.played, 'game')} played. {standing}"


def kind_sentence(names: Sequence[str], history: Sequence[tuple[int, ...]]) -> str:
    """Something true and cheerful, from the scores at the start and after each turn."""
    players, final = len(names), history[-1]
    if players == 1:
        return f"That took {counted(len(history) - 1, 'turn')}. Well played!"
    winner, second = sorted(range(players), key=lambda seat: -final[seat])[:2]
    if final[winner] == final[second]:
        return "Nobody could be closer than that. Well played, all!"
    gains = [
        (sum(after) - sum(before), turn % players)
        for turn, (before, after) in enumerate(pairwise(history))
    ]
    best, maker = max(gains, key=lambda gain: (gain[0], gain[1] == winner))
    behind = max(max(scores) - scores[winner] for scores in history[players::players] or history)
    if behind > max(best // 2, _CLOSE):
        return f"What a comeback: {names[winner]} was {counted(behind, 'point')} behind!"
    if (gap := final[winner] - final[second]) <= _CLOSE:
        return f"What a close game! {names[second]} was only {counted(gap, 'point')} behind."
    if best <= 0:
        return "Well played, all!"
    return f"{names[maker]} had the best turn of the game: {counted(best, 'point')}. Well played!"


def show_score_chart(
    terminal: Terminal,
    names: Sequence[Text],
    colours: Sequence[str],
    history: Sequence[tuple[int, ...]],
) -> None:
    """Each player's score after each of their turns. A large table shows its best."""
    players, final = len(names), history[-1]
    shown = sorted(sorted(range(players), key=lambda seat: -final[seat])[:_CHART_ROWS])
    runs = {
        seat: [scores[seat] for scores in history[seat + 1 :: players]] or [final[seat]]
        for seat in shown
    }
    if terminal.plain:
        told = (f"{names[seat].plain} {', '.join(map(str, run))}" for seat, run in runs.items())
        terminal.say(f"Scores turn by turn: {'; '.join(told)}.")
        return
    turns, top = max(map(len, runs.values())), max(map(max, history))
    room = max(terminal.width - max(names[seat].cell_len for seat in shown) - 14, 8)
    digits = len(f"{top:,}")
    rows: list[list[Part]] = []
    for seat, run in runs.items():
        if turns * (_WIDEST_STEP + digits + 1) <= room:
            steps = "".join(level * _WIDEST_STEP for level in terminal.sparkline(run, 0, top))
            figures = " ".join(f"{score:>{digits},}" for score in run)
        else:
            steps = terminal.sparkline(run[::-1][:: turns // room + 1][::-1], 0, top)
            figures = f"{run[-1]:>{digits},}"
        rows.append([names[seat], (steps, colours[seat]), (figures, "dim")])
    show_table(terminal, [""] * 3, rows, left=(0, 1, 2))
