"""A record lists a game's rounds. A replay retraces them, and the statistics count them."""

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.games.rps.engine import Round
from tuple_out_cli.games.rps.rules import THROWS, Rules, Throw, judge_round


class _History(msgspec.Struct):
    rounds: list[Round]


_DECODER = msgspec.json.Decoder(_History)


def retrace(line: bytes, rules: Rules) -> tuple[list[Throw], list[str]]:
    """Give the computer's throws and the players' throws in a recorded game."""
    rounds = _DECODER.decode(line).rounds
    for place, played in enumerate(rounds):
        if played.player != place // rules.rounds:
            raise TupleOutError("A round is played out of turn.")
        if played.result != judge_round(played.throw, played.computer):
            raise TupleOutError("A round's result does not follow from its throws.")
    return [played.computer for played in rounds], [played.throw for played in rounds]


class ThrowCount(msgspec.Struct):
    """This says how often a player made one throw, and how it fared."""

    throw: Throw
    thrown: int
    won: int
    drawn: int
    lost: int


class ThrowStatistics(msgspec.Struct):
    """These are the game's own figures in a player's statistics."""

    rounds: int
    rounds_won: int
    round_win_rate: float | None
    throws: list[ThrowCount]


class ThrowFigures(Figures[Rules]):
    """This counts one player's rounds by throw and result, under keys such as "rock win"."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        rounds = _DECODER.decode(line).rounds
        self.sums.update(f"{each.throw} {each.result}" for each in rounds if each.player == seat)

    def result(self) -> ThrowStatistics:
        throws = []
        for throw in THROWS:
            won = self.sums[f"{throw} win"]
            drawn = self.sums[f"{throw} draw"]
            lost = self.sums[f"{throw} loss"]
            throws.append(ThrowCount(throw, won + drawn + lost, won, drawn, lost))
        rounds = self.sums.total()
        rounds_won = sum(count.won for count in throws)
        win_rate = rounds_won / rounds if rounds else None
        return ThrowStatistics(rounds, rounds_won, win_rate, throws)
