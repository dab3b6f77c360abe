"""A game's rounds as its record keeps them, and the figures that statistics draw from them."""

from collections import Counter

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Json
from tuple_out_cli.games.rps.engine import Round
from tuple_out_cli.games.rps.rules import THROWS, Rules, Throw, Verdict, judge


class _History(msgspec.Struct):
    rounds: list[Round]


_DECODER = msgspec.json.Decoder(_History)


def retrace(line: bytes, rules: Rules) -> tuple[list[Throw], list[str]]:
    """The computer's throws and the players' in a recorded game."""
    rounds = _DECODER.decode(line).rounds
    for place, played in enumerate(rounds):
        if played.player != place // rules.rounds:
            raise TupleOutError("A round is played out of turn.")
        if played.result != judge(played.throw, played.computer):
            raise TupleOutError("A round's result does not follow from its throws.")
    return [played.computer for played in rounds], [played.throw for played in rounds]


class ThrowFigures:
    """How often one player makes each throw, and how it fares."""

    def __init__(self) -> None:
        self._seen: Counter[tuple[Throw, Verdict]] = Counter()

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        rounds = _DECODER.decode(line).rounds
        self._seen.update((each.throw, each.result) for each in rounds if each.player == seat)

    def result(self) -> Json:
        seen, rounds = self._seen, self._seen.total()
        won = sum(seen[throw, "win"] for throw in THROWS)
        return {
            "rounds": rounds,
            "rounds_won": won,
            "round_win_rate": won / rounds if rounds else None,
            "throws": [
                {
                    "throw": throw,
                    "thrown": seen[throw, "win"] + seen[throw, "draw"] + seen[throw, "loss"],
                    "won": seen[throw, "win"],
                    "drawn": seen[throw, "draw"],
                    "lost": seen[throw, "loss"],
                }
                for throw in THROWS
            ],
        }
