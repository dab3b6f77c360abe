"""Rock Paper Scissors, as the shared presets, saves, records and statistics see it."""

from collections.abc import Sequence

from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps import record as history
from tuple_out_cli.games.rps.computer import Computer
from tuple_out_cli.games.rps.engine import Engine, Round, State
from tuple_out_cli.games.rps.rules import PREDICTOR, Rules, Throw, read_rules, read_throw


class RockPaperScissors(Game[Rules, State, State, Throw, Throw, Round]):
    name = "rps"
    title = "Rock Paper Scissors"
    rules_type = Rules
    figures = history.ThrowFigures

    def read_rules(self, fields: Fields) -> Rules:
        return read_rules(fields)

    def explain(self, rules: Rules, players: int | None = None) -> list[str]:
        """The rules for a table of this size or, without one, for any."""
        rounds = counted(rules.rounds, "round")
        alone = f"more than half of the rounds: {rules.majority:,} of {rules.rounds:,}"
        sentences = [
            "Rock blunts scissors, scissors cut paper, and paper covers rock.",
            f"You play {rounds} against the computer."
            if players == 1
            else f"Each player in turn plays {rounds} against the computer.",
            "It learns your habits, but always chooses before it sees your throw."
            if rules.opponent == PREDICTOR
            else "It throws at random, and always chooses before it sees your throw.",
            "A round won is 1 point. A loss or a draw is 0.",
        ]
        if players is None:
            return [*sentences, f"Alone, you need {alone}.", "With several, the top score wins."]
        return [*sentences, f"To win, take {alone}." if players == 1 else "The top score wins."]

    def summarize(self, rules: Rules) -> str:
        against = "the predictor" if rules.opponent == PREDICTOR else "random throws"
        return f"{counted(rules.rounds, 'round')} against {against}"

    def engine(self, rules: Rules, players: int) -> Engine:
        return Engine(rules, players)

    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Throw]:
        return Computer(rules, seed, number)

    def read_move(self, text: str, view: State, rules: Rules) -> Throw:
        return read_throw(text)

    def write_move(self, move: Throw) -> str:
        return move[0]

    def history(self, events: Sequence[Round]) -> Json:
        return {"rounds": events}

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Throw], list[str]]:
        return history.retrace(line, rules)


GAME = RockPaperScissors()
