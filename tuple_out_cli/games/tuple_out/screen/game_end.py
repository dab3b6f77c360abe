"""The end of a game and the tally of an evening, in words that a child can read."""

from collections.abc import Sequence
from itertools import compress, pairwise

from rich.text import Text

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.engine import TurnEnded
from tuple_out_cli.games.tuple_out.rules import Rules, merit
from tuple_out_cli.games.tuple_out.scoring import tuple_out_total
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

_CLOSE_GAP = 3
_MOST_PLAYERS_SHOWN = 8
_WIDE_STEP = 3  # A turn takes so many columns of a chart that has room.


def cheerful_sentence(names: Sequence[str], turns: Sequence[TurnEnded], rules: Rules) -> str:
    """Say something true and cheerful about a finished game."""
    if len(names) == 1:
        took = "lasted" if rules.lowest_wins else "took"
        return f"That {took} {counted(len(turns), 'turn')}. Well played!"
    final = turns[-1].after.position.scores
    winner, second, *_ = _seats_best_first(final, rules)
    gap = abs(final[winner] - final[second])
    if gap == 0:
        return "Nobody could be closer than that. Well played, all!"
    gains = [merit(_gain(turn), rules) for turn in turns]
    best_gain = max(gains)
    behind = _furthest_behind(turns, winner, rules)
    if behind > max(best_gain // 2, tuple_out_total(rules) // 2, _CLOSE_GAP):
        return f"What a comeback: {names[winner]} was {counted(behind, 'point')} behind!"
    if gap <= _CLOSE_GAP:
        chasers = [name for seat, name in enumerate(names) if final[seat] == final[second]]
        were = "was" if len(chasers) == 1 else "were"
        return f"What a close game! {listed(chasers)} {were} only {counted(gap, 'point')} behind."
    if best_gain <= 0 and not rules.lowest_wins:
        return "Well played, all!"
    points = counted(abs(best_gain), "point")
    best_turns = compress(turns, [gain == best_gain for gain in gains])
    best_seats = sorted({turn.position.seat for turn in best_turns})
    who = listed(names[seat] for seat in best_seats)
    had = "had" if len(best_seats) == 1 else "shared"
    return f"{who} {had} the best turn of the game: {points}. Well played!"


def _seats_best_first(scores: Sequence[int], rules: Rules) -> list[int]:
    return sorted(range(len(scores)), key=lambda seat: -merit(scores[seat], rules))


def _gain(turn: TurnEnded) -> int:
    return turn.after.position.scores[turn.position.seat] - turn.position.own_score


def _furthest_behind(turns: Sequence[TurnEnded], seat: int, rules: Rules) -> int:
    """Say how far a seat trailed between two rounds, when all had had as many turns."""
    gaps = [0]
    for before, now in pairwise(turn.position for turn in turns):
        if now.round > before.round:
            gaps += [merit(score - now.scores[seat], rules) for score in now.scores]
    return max(gaps)


def show_score_chart(
    terminal: Terminal,
    names: Sequence[Text],
    colours: Sequence[str],
    turns: Sequence[TurnEnded],
    rules: Rules,
) -> None:
    """Chart each player's score after each of their turns. A large table shows only its best."""
    best_seats = _seats_best_first(turns[-1].after.position.scores, rules)[:_MOST_PLAYERS_SHOWN]
    scores_by_seat = {seat: _scores_after_own_turns(turns, seat) for seat in sorted(best_seats)}
    if terminal.plain:
        entries = []
        for seat, scores in scores_by_seat.items():
            entries.append(f"{names[seat].plain} {', '.join(map(str, scores))}")
        terminal.say(f"Scores turn by turn: {'; '.join(entries)}.")
        return

    most_turns = max(len(scores) for scores in scores_by_seat.values())
    top = max(max(scores) for scores in scores_by_seat.values())
    digits = len(f"{top:,}")
    longest_name = max(names[seat].cell_len for seat in best_seats)
    room = max(terminal.width - longest_name - 14, 8)
    has_room_for_figures = most_turns * (_WIDE_STEP + digits + 1) <= room
    rows: list[list[Part]] = []
    for seat, scores in scores_by_seat.items():
        if has_room_for_figures:
            steps = "".join(level * _WIDE_STEP for level in terminal.sparkline(scores, 0, top))
            figures = " ".join(f"{score:>{digits},}" for score in scores)
        else:
            steps = terminal.sparkline(_thinned(scores, most_turns // room + 1), 0, top)
            figures = f"{scores[-1]:>{digits},}"
        rows.append([names[seat], (steps, colours[seat]), (figures, "dim")])
    show_table(terminal, ["", "", ""], rows, left=(0, 1, 2))


def _scores_after_own_turns(turns: Sequence[TurnEnded], seat: int) -> list[int]:
    """List a seat's score after each of its turns, and its final score if that is another."""
    scores = [turn.after.position.scores[seat] for turn in turns if turn.position.seat == seat]
    final_score = turns[-1].after.position.scores[seat]
    if scores[-1:] != [final_score]:
        scores.append(final_score)
    return scores


def _thinned(scores: Sequence[int], step: int) -> Sequence[int]:
    """Keep one score in every `step`, so chosen that the final score is among them."""
    first = (len(scores) - 1) % step
    return scores[first::step]
