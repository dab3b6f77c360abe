"""This describes Rock Paper Scissors to the shared presets, saves, records and statistics."""

from collections.abc import Sequence

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps.bots import Computer
from tuple_out_cli.games.rps.engine import Engine, Round, State
from tuple_out_cli.games.rps.record import ThrowFigures, retrace
from tuple_out_cli.games.rps.rules import (
    PREDICTOR,
    Rules,
    Throw,
    explain_rules,
    read_rules,
    read_throw,
)


class RockPaperScissors(Game[Rules, State, State, Throw, Throw, Round]):
    """People take the seats, and the computer's throws are the game's chance."""

    name = "rps"
    title = "Rock Paper Scissors"
    rules_type = Rules
    figures = ThrowFigures

    read_rules = staticmethod(read_rules)
    explain = staticmethod(explain_rules)
    retrace = staticmethod(retrace)

    def summarize(self, rules: Rules) -> str:
        against = "the predictor" if rules.opponent == PREDICTOR else "random throws"
        return f"{counted(rules.rounds, 'round')} against {against}"

    def engine(self, rules: Rules, seat_count: int) -> Engine:
        return Engine(rules, seat_count)

    def seeded_chance(self, rules: Rules, seed: int, number: int, setup: Json) -> Computer:
        return Computer(rules, seed, number)

    def read_move(self, text: str, view: State, rules: Rules) -> Throw:
        return read_throw(text)

    def write_move(self, move: Throw) -> str:
        return move[0]

    def history(self, events: Sequence[Round]) -> Json:
        return {"rounds": events}


GAME = RockPaperScissors()
