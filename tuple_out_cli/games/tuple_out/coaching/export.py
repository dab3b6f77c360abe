"""`records export` takes its rows by turn and by move from here."""

from collections.abc import Iterator

from tuple_out_cli.core.game import Row
from tuple_out_cli.games.tuple_out.notation import write_move
from tuple_out_cli.games.tuple_out.record import turns_from_record
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable

_START = ("round", "score_before")
COLUMNS = {
    "turn": (
        *_START,
        "dice",
        "rolls",
        "points",
        "penalty",
        "tupled_out",
        "score_after",
        "play_off",
        "stolen",
        "stolen_from",
    ),
    "move": (*_START, "roll", "dice", "move", "best_move", "cost", "exact", "play_off"),
}


def turn_rows(line: bytes, rules: Rules) -> Iterator[tuple[int, Row]]:
    """Give a row for each turn, with the seat that played it."""
    for turn in turns_from_record(line, rules):
        position = turn.position
        hands = turn.rolls.hands
        rolled = (position.round, position.own_score, hands[-1].dice, len(hands))
        scored = (turn.after.added, turn.after.taken, hands[-1].tupled_out)
        score_after = turn.after.position.scores[position.seat]
        theft = (turn.after.stolen, turn.after.stolen_from + 1 if turn.after.stolen else None)
        yield position.seat, (*rolled, *scored, score_after, position.play_off_round, *theft)


def move_rows(line: bytes, rules: Rules) -> Iterator[tuple[int, Row]]:
    """Give a row for each choice, with the best move and its own cost where those are known."""
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    turns = turns_from_record(line, rules)
    advisor = None
    if turns and turn_is_solvable(rules):
        start = turns[0].position
        advisor = advisor_for(rules, len(start.scores), start)
        advisor.plan_ahead(turn.position for turn in turns)
    for turn in turns:
        position = turn.position
        for roll, (hand, move) in enumerate(turn.rolls.decisions, 1):
            made = (position.round, position.own_score, roll, hand.dice, write_move(move))
            judged: Row = (None, None, False)
            if advisor:
                best = write_move(advisor.best_move(position, hand))
                judged = (best, advisor.cost(position, hand, move), advisor.valuation.exact)
            yield position.seat, (*made, *judged, position.play_off_round)
