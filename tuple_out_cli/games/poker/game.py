"""Video poker, as the shared presets, saves, records and statistics see it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import AnyStep, Chance
from tuple_out_cli.games.poker import deal, moves, wording
from tuple_out_cli.games.poker import record as history
from tuple_out_cli.games.poker.engine import Engine, Event, Move, Settled, State
from tuple_out_cli.games.poker.hands import Cards
from tuple_out_cli.games.poker.review import Review, review_game
from tuple_out_cli.games.poker.rules import Rules, doubts, read_rules, write_rules

if TYPE_CHECKING:
    from tuple_out_cli.games.poker.analysis import Returns


class VideoPoker(Game[Rules, State, State, Move, Cards, Event]):
    name = "poker"
    title = "Video Poker"
    rules_type = Rules
    most_seats = 1
    has_analysis = True
    figures = history.HandFigures
    figures_offer = "accuracy over time"
    review_rows = "hands"

    def read_rules(self, fields: Fields) -> Rules:
        return read_rules(fields)

    def write_rules(self, rules: Rules) -> Json:
        return write_rules(rules)

    def doubts(self, rules: Rules) -> list[str]:
        return doubts(rules)

    def explain(self, rules: Rules) -> list[str]:
        return wording.explain(rules)

    def summarize(self, rules: Rules) -> str:
        return wording.summarize(rules)

    def engine(self, rules: Rules, players: int) -> Engine:
        return Engine(rules)

    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Cards]:
        return deal.seeded_dealer(seed, number)

    def read_move(self, text: str, view: State, rules: Rules) -> Move:
        return moves.read_move(text, view)

    def write_move(self, move: Move) -> str:
        return moves.write_move(move)

    def history(self, events: Sequence[Event]) -> Json:
        return {"hands": history.hands_of(events)}

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Cards], list[str]]:
        return history.retrace(line, rules)

    def review(
        self, rules: Rules, steps: Sequence[AnyStep], names: Sequence[str], starts: Sequence[int]
    ) -> Review:
        events = (event for step in steps for event in step.events)
        return review_game([each for each in events if isinstance(each, Settled)], names[0], rules)

    def analyze(self, rules: Rules, seats: int = 2) -> "Returns":
        from tuple_out_cli.games.poker.analysis import analyze  # it alone needs NumPy

        return analyze(rules)


GAME = VideoPoker()
