"""A game's rounds as its record keeps them, and the figures that statistics draw from them."""

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.games.rps.engine import Round
from tuple_out_cli.games.rps.rules import THROWS, Rules, Throw, judge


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


class ThrowCount(msgspec.Struct):
    throw: Throw
    thrown: int
    won: int
    drawn: int
    lost: int


class ThrowStatistics(msgspec.Struct):
    rounds: int
    rounds_won: int
    round_win_rate: float | None
    throws: list[ThrowCount]


class ThrowFigures(Figures[Rules]):
    """How often one player makes each throw, and how it fares."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        rounds = _DECODER.decode(line).rounds
        self.sums.update(f"{each.throw} {each.result}" for each in rounds if each.player == seat)

    def result(self) -> ThrowStatistics:
        rounds, throws = self.sums.total(), []
        for throw in THROWS:
            won, drawn, lost = (self.sums[f"{throw} {end}"] for end in ("win", "draw", "loss"))
            throws.append(ThrowCount(throw, won + drawn + lost, won, drawn, lost))
        won = sum(count.won for count in throws)
        return ThrowStatistics(rounds, won, won / rounds if rounds else None, throws)
