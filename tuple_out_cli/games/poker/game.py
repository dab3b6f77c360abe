"""This describes video poker to the shared presets, saves, records and statistics."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.games.poker.coaching import Review, review_game
from tuple_out_cli.games.poker.engine import (
    Dealer,
    Engine,
    Event,
    Move,
    Settled,
    State,
    read_move,
    write_move,
)
from tuple_out_cli.games.poker.record import HandFigures, hands_of, retrace
from tuple_out_cli.games.poker.rules import (
    Cards,
    Rules,
    doubts,
    explain,
    read_rules,
    summarize,
    write_rules,
)

if TYPE_CHECKING:
    from tuple_out_cli.games.poker.analysis import Returns


class VideoPoker(Game[Rules, State, State, Move, Cards, Event]):
    """One person takes the only seat, so the game has no bots."""

    name = "poker"
    title = "Video Poker"
    rules_type = Rules
    most_seats = 1
    has_analysis = True
    figures = HandFigures
    figures_offer = "accuracy over time"
    review_rows = "hands"

    read_rules = staticmethod(read_rules)
    write_rules = staticmethod(write_rules)
    doubts = staticmethod(doubts)
    explain = staticmethod(explain)
    summarize = staticmethod(summarize)
    write_move = staticmethod(write_move)
    retrace = staticmethod(retrace)

    def engine(self, rules: Rules, seat_count: int) -> Engine:
        return Engine(rules)

    def seeded_chance(self, rules: Rules, seed: int, number: int, setup: Json) -> Dealer:
        return Dealer(seed, number)

    def read_move(self, text: str, view: State, rules: Rules) -> Move:
        return read_move(text, view)

    def history(self, events: Sequence[Event]) -> Json:
        return {"hands": hands_of(events)}

    def is_worth_announcing(self, rules: Rules, score: int) -> bool:
        return score > rules.funds

    def review(self, rules: Rules, steps: Sequence[AnyStep], names: Sequence[str]) -> Review:
        hands = []
        for step in steps:
            hands += [event for event in step.events if isinstance(event, Settled)]
        return review_game(hands, names[0], rules)

    def analyze(self, rules: Rules) -> "Returns":
        # The analysis needs NumPy, which a game must not wait for.
        from tuple_out_cli.games.poker.analysis import analyze

        return analyze(rules)


GAME = VideoPoker()
