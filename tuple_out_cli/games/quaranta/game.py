"""This describes Quaranta to the shared presets, saves, records and statistics."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import Chance, Seat
from tuple_out_cli.games.quaranta import notation, record
from tuple_out_cli.games.quaranta.engine import Engine, seeded_shuffles
from tuple_out_cli.games.quaranta.rules import Rules, explain_by_topic, merit, read_rules, summarize
from tuple_out_cli.games.quaranta.state import Event, Fallen, Move, State, View


class Quaranta(Game[Rules, State, View, Move, Fallen, Event]):
    name = "quaranta"
    title = "Quaranta"
    rules_type = Rules
    bot_names = ("bot:sharp", "bot:steady", "bot:easy", "bot:random")
    computers: ClassVar = {"easy": "bot:easy", "good": "bot:steady", "hard": "bot:sharp"}
    stand_in = "bot:steady"
    fewest_seats = 2
    most_seats = 5
    worth_sharing = 20
    figures = record.HandFigures

    read_rules = staticmethod(read_rules)
    summarize = staticmethod(summarize)

    def merit(self, rules: Rules, score: int) -> int:
        return merit(score)

    def has_high_scores(self, rules: Rules, seats: int) -> bool:
        return not rules.race  # A race is won by contracts, and the fewer hands the fewer points.

    def preset_keys(self, rules: Rules) -> Json:
        return msgspec.structs.asdict(rules)

    def explain(self, rules: Rules) -> list[str]:
        return list(explain_by_topic(rules).values())

    def engine(self, rules: Rules, seat_count: int) -> Engine:
        return Engine(rules, seat_count)

    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Fallen]:
        return seeded_shuffles(seed, number)

    def bot(self, agent: str, rules: Rules, seat_count: int) -> Seat[View, Move]:
        # The bots build tables as they load, which `variants` and `stats` should not pay for.
        from tuple_out_cli.games.quaranta.bots import make_bot

        return make_bot(agent)

    def read_move(self, text: str, view: View, rules: Rules) -> Move:
        return notation.read_move(text, view)

    def write_move(self, move: Move) -> str:
        return str(move)

    def history(self, events: Sequence[Event]) -> Json:
        return {"hands": record.recorded_hands(events)}

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
        return record.retrace(line)


GAME = Quaranta()
