"""Quaranta, as the shared presets, saves, records and statistics see it."""

from collections.abc import Sequence

import msgspec

from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import Chance, Seat
from tuple_out_cli.games.quaranta import notation, wording
from tuple_out_cli.games.quaranta import record as history
from tuple_out_cli.games.quaranta.deals import Deal, seeded_cards
from tuple_out_cli.games.quaranta.engine import Engine, Event, Fallen
from tuple_out_cli.games.quaranta.moves import Move
from tuple_out_cli.games.quaranta.pack import Cards
from tuple_out_cli.games.quaranta.rules import Rules, merit, read_rules
from tuple_out_cli.games.quaranta.state import State, View


class Quaranta(Game[Rules, State, View, Move, Fallen, Event]):
    name = "quaranta"
    title = "Quaranta"
    rules_type = Rules
    bot_names = ("bot:sharp", "bot:steady", "bot:random")
    fewest_seats = 2
    most_seats = 5
    worth_sharing = 20
    figures = history.HandFigures

    def read_rules(self, fields: Fields) -> Rules:
        return read_rules(fields)

    def merit(self, rules: Rules, score: int) -> int:
        return merit(score)

    def preset_keys(self, rules: Rules) -> Json:
        return msgspec.structs.asdict(rules)

    def explain(self, rules: Rules) -> list[str]:
        return list(wording.topics(rules).values())

    def summarize(self, rules: Rules) -> str:
        return wording.summarize(rules)

    def engine(self, rules: Rules, players: int) -> Engine:
        return Engine(rules, players)

    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Fallen]:
        return seeded_cards(seed, number)

    def bot(self, agent: str, rules: Rules, players: int) -> Seat[View, Move]:
        # The bots build tables as they load, which `variants` and `stats` should not pay for.
        from tuple_out_cli.games.quaranta.bots.seats import make_bot

        return make_bot(agent, rules)

    def read_move(self, text: str, view: View, rules: Rules) -> Move:
        return notation.read_move(text, view)

    def write_move(self, move: Move) -> str:
        return str(move)

    def history(self, events: Sequence[Event]) -> Json:
        return {"hands": history.hands_of(events)}

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Deal | Cards], list[str]]:
        return history.retrace(line)


GAME = Quaranta()
