"""A recorded game's turns and moves as flat rows."""

from collections.abc import Iterable, Iterator, Sequence

from tuple_out_cli.core.game import Row
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.notation import write_move
from tuple_out_cli.games.tuple_out.record import played_turns
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable

_START = ("round", "score_before")
COLUMNS = {
    "turn": (*_START, "dice", "rolls", "points", "penalty", "tupled_out", "score_after"),
    "move": (*_START, "roll", "dice", "move", "best_move", "cost", "exact"),
}


def turn_rows(line: bytes, rules: Rules) -> Iterator[tuple[int, Row]]:
    """Give a row for each turn, with the seat that played it."""
    for played in played_turns(line, rules):
        turn = played.turn
        last = played.hands[-1]
        before = played.scores[turn.player]
        penalty = turn.penalty or 0
        after = before - penalty + turn.points
        rolled = (played.round, before, _spaced(last.dice), len(turn.rolls))
        yield turn.player, (*rolled, turn.points, penalty, last.tupled_out, after)


def move_rows(line: bytes, rules: Rules, starts: Sequence[int]) -> Iterator[tuple[int, Row]]:
    """Give a row for each choice, with the best move and its own cost where those are known."""
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    turns = played_turns(line, rules)
    advisor = None
    if turn_is_solvable(rules):
        advisor = advisor_for(rules, len(starts), starting_on(starts))
        advisor.plan_ahead(played.position for played in turns)
    for played in turns:
        seat = played.turn.player
        position = played.position
        for roll, (hand, move) in enumerate(played.decisions, 1):
            made = (played.round, played.scores[seat], roll, _spaced(hand.dice), write_move(move))
            judged: Row = (None, None, False)
            if advisor:
                best = write_move(advisor.best_move(position, hand))
                judged = (best, advisor.cost(position, hand, move), advisor.valuation.exact)
            yield seat, (*made, *judged)


def _spaced(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))
