"""Playing a recorded game again from its history."""

from typing import Any

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import Match, Step
from tuple_out_cli.core.run import check_table
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.records.reader import UNDECODABLE, Recorded


def replay(recorded: Recorded) -> list[Step]:
    """Every step of the game, checked against the rules and the recorded result."""
    head, rule_set, line = recorded
    game, rules, players = rule_set.game, rule_set.rules, len(head.players)
    steps: list[Step] = []
    try:
        check_table(game, head.players)
        fallen, moves = game.retrace(line, rules)
        fallen.reverse()

        def chance(_: Any) -> Any:
            if not fallen:
                raise TupleOutError("Its history stops before the game is over.")
            return fallen.pop()

        match, seat = Match(game.engine(rules, players), chance), WrittenMoves(moves, game, rules)
        match.play([seat] * players, steps.append)
        outcome = match.engine.outcome(match.state)
        claimed = [(entry.score, entry.result) for entry in head.players]
        if (
            fallen
            or any(seat.left)
            or claimed != [*zip(outcome.scores, outcome.results, strict=True)]
        ):
            raise TupleOutError("Its history does not lead to its result.")
    except (*UNDECODABLE, TupleOutError) as error:
        cause = visible(error).removesuffix(".")
        raise TupleOutError(f"The record of game {quote(head.id)} is damaged. {cause}.") from error
    return steps
