"""The end of a game and the tally of an evening, in words that a child can read."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.rules import Rules, merit
from tuple_out_cli.games.tuple_out.scoring import tuple_out_total
from tuple_out_cli.table.saves import SeriesScore
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

History = Sequence[Sequence[int]]  # These are everybody's scores at the start and after each turn.

_CLOSE_GAP = 3
_MOST_PLAYERS_SHOWN = 8
_WIDE_STEP = 3  # A turn takes so many columns of a chart that has room.


def tally_sentence(players: Sequence[Player], score: SeriesScore, is_over: bool) -> str:
    """Say how the evening stands."""
    if not score.played:
        assert score.match is not None
        needed = counted(score.match.wins_needed, "game")
        return f"Best of {score.match.best_of}: the first to win {needed} takes it."

    entries = []
    for place in sorted(range(len(players)), key=lambda place: -score.wins[place]):
        if score.wins[place] or len(players) <= _MOST_PLAYERS_SHOWN:
            entries.append(f"{players[place].name} {score.wins[place]}")
    tally = ", ".join(entries) or "none"
    if not is_over:
        return f"Game {score.played + 1}. Wins so far: {tally}."
    ending = f"Wins in {counted(score.played, 'game')}: {tally}."
    if score.match and max(score.wins) < score.match.wins_needed:
        return f"Too many ties: the series ends undecided. {ending}"
    return ending


def cheerful_sentence(names: Sequence[str], history: History, rules: Rules) -> str:
    """Say something true and cheerful about a finished game."""
    if len(names) == 1:
        took = "lasted" if rules.lowest_wins else "took"
        return f"That {took} {counted(len(history) - 1, 'turn')}. Well played!"
    winner, second, *_ = _seats_best_first(history[-1], rules)
    merits = []
    for scores in history:
        merits.append([merit(score, rules) for score in scores])
    gap = merits[-1][winner] - merits[-1][second]
    if gap == 0:
        return "Nobody could be closer than that. Well played, all!"

    best_gain, best_seats = _best_turn(merits)
    behind = _furthest_behind(merits, winner)
    if behind > max(best_gain // 2, tuple_out_total(rules) // 2, _CLOSE_GAP):
        return f"What a comeback: {names[winner]} was {counted(behind, 'point')} behind!"
    if gap <= _CLOSE_GAP:
        final = merits[-1]
        chasers = [name for seat, name in enumerate(names) if final[seat] == final[second]]
        were = "was" if len(chasers) == 1 else "were"
        return f"What a close game! {listed(chasers)} {were} only {counted(gap, 'point')} behind."
    if best_gain <= 0 and not rules.lowest_wins:
        return "Well played, all!"
    points = counted(abs(best_gain), "point")
    who = listed(names[seat] for seat in best_seats)
    had = "had" if len(best_seats) == 1 else "shared"
    return f"{who} {had} the best turn of the game: {points}. Well played!"


def _seats_best_first(scores: Sequence[int], rules: Rules) -> list[int]:
    return sorted(range(len(scores)), key=lambda seat: -merit(scores[seat], rules))


def _best_turn(merits: History) -> tuple[int, list[int]]:
    """Give the most that any turn gained, and every seat that had such a turn."""
    turns = []
    for turn, (before, after) in enumerate(pairwise(merits)):
        seat = turn % len(before)
        turns.append((after[seat] - before[seat], seat))
    best_gain = max(gain for gain, _ in turns)
    return best_gain, sorted({seat for gain, seat in turns if gain == best_gain})


def _furthest_behind(merits: History, seat: int) -> int:
    """Say how far a seat trailed after any whole round or, if there was none, at any time."""
    players = len(merits[0])
    after_each_round = merits[players::players]
    return max(max(moment) - moment[seat] for moment in after_each_round or merits)


def show_score_chart(
    terminal: Terminal,
    names: Sequence[Text],
    colours: Sequence[str],
    history: History,
    rules: Rules,
) -> None:
    """Chart each player's score after each of their turns. A large table shows only its best."""
    best_seats = _seats_best_first(history[-1], rules)[:_MOST_PLAYERS_SHOWN]
    scores_by_seat = {seat: _scores_after_own_turns(history, seat) for seat in sorted(best_seats)}
    if terminal.plain:
        entries = []
        for seat, scores in scores_by_seat.items():
            entries.append(f"{names[seat].plain} {', '.join(map(str, scores))}")
        terminal.say(f"Scores turn by turn: {'; '.join(entries)}.")
        return

    turns = max(len(scores) for scores in scores_by_seat.values())
    top = max(max(scores) for scores in history)
    digits = len(f"{top:,}")
    longest_name = max(names[seat].cell_len for seat in best_seats)
    room = max(terminal.width - longest_name - 14, 8)
    has_room_for_figures = turns * (_WIDE_STEP + digits + 1) <= room
    rows: list[list[Part]] = []
    for seat, scores in scores_by_seat.items():
        if has_room_for_figures:
            steps = "".join(level * _WIDE_STEP for level in terminal.sparkline(scores, 0, top))
            figures = " ".join(f"{score:>{digits},}" for score in scores)
        else:
            steps = terminal.sparkline(_thinned(scores, turns // room + 1), 0, top)
            figures = f"{scores[-1]:>{digits},}"
        rows.append([names[seat], (steps, colours[seat]), (figures, "dim")])
    show_table(terminal, ["", "", ""], rows, left=(0, 1, 2))


def _scores_after_own_turns(history: History, seat: int) -> list[int]:
    """List a seat's score after each of its turns, or its starting score if it had no turn."""
    players = len(history[0])
    own_turns = range(seat + 1, len(history), players)
    if not own_turns:
        return [history[-1][seat]]
    return [history[turn][seat] for turn in own_turns]


def _thinned(scores: Sequence[int], step: int) -> Sequence[int]:
    """Keep one score in every `step`, so chosen that the final score is among them."""
    first = (len(scores) - 1) % step
    return scores[first::step]
