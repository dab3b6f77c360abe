"""Playing a recorded game again from its history."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import AnyStep, Match
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded
from tuple_out_cli.records.record import ID_SHOWN


def own_rules(recorded: Recorded) -> object:
    """The rules in this record's own words, which a shared rule set may call by other names."""
    header, rule_set, _ = recorded
    return rule_set.game.recorded_rules(msgspec.json.decode(header.rules))


def replay(recorded: Recorded) -> list[AnyStep]:
    """Every step of the game, checked against the rules and the recorded result."""
    header, rule_set, line = recorded
    game, rules, players = rule_set.game, own_rules(recorded), len(header.players)
    try:
        game.check_seats(players)
        fallen, moves = game.retrace(line, rules)
        fallen.reverse()

        def chance(_: object) -> object:
            if not fallen:
                raise TupleOutError("Its history stops before the game is over.")
            return fallen.pop()

        match = Match(game.engine_from(rules, header.starts), lambda: chance)
        seat = WrittenMoves(moves, game, rules)
        steps = list(match.steps([seat] * players))
        outcome = match.outcome()
        claimed = [(entry.score, entry.result) for entry in header.players]
        if (
            fallen
            or any(seat.left)
            or claimed != [*zip(outcome.scores, outcome.results, strict=True)]
        ):
            raise TupleOutError("Its history does not lead to its result.")
        played = msgspec.json.decode(msgspec.json.encode(game.history(match.events)))
        written = msgspec.json.decode(line)
        if not _agrees(played, written) or written.get("winners", header.winners) != header.winners:
            raise TupleOutError("Its history disagrees with what fell and what was played.")
    except (*UNDECODABLE, TupleOutError) as error:
        cause = visible(error).removesuffix(".")
        raise TupleOutError(
            f"The record of game {quote(header.id)} is damaged. {cause}."
        ) from error
    return steps


def _agrees(played: object, written: object) -> bool:
    """Whether a record says all that playing it again says. It may hold other keys too."""
    if isinstance(played, dict) and isinstance(written, dict):
        return all(_agrees(value, written.get(key)) for key, value in played.items())
    if isinstance(played, list) and isinstance(written, list):
        return len(played) == len(written) and all(map(_agrees, played, written))
    return played == written


def review_record(recorded: Recorded, steps: Sequence[AnyStep]) -> msgspec.Struct:
    """`steps` are what replaying the record gave."""
    header, rule_set, _ = recorded
    names = [entry.name for entry in header.players]
    return rule_set.game.review(rule_set.rules, steps, names, header.starts)


def replay_command(logs: Sequence[Path], game_id: str) -> str:
    """It names the game, since the last one on record need not stay the same."""
    is_usual = len(logs) == 1 and os.path.realpath(logs[0]) == os.path.realpath(default_log())
    flags = [] if is_usual else [word for log in logs for word in ("--records", log)]
    return command_line("replay", game_id[:ID_SHOWN], *flags)
