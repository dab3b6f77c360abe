"""Fort Boyard, as the shared presets, saves, records and statistics see it."""

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.fort_boyard import record
from tuple_out_cli.games.fort_boyard.engine import (
    Engine,
    Event,
    Fallen,
    State,
    View,
    read_move,
    seeded_chance,
)
from tuple_out_cli.games.fort_boyard.rules import AIDS, KEY_CHALLENGES, Rules, read_rules
from tuple_out_cli.games.fort_boyard.team import MAX_TEAM


class FortBoyard(Game[Rules, State, View, str, Fallen, Event]):
    name = "fort-boyard"
    title = "Fort Boyard"
    rules_type = Rules
    most_seats = MAX_TEAM
    figures = record.ChallengeFigures

    read_rules = staticmethod(read_rules)
    seeded_chance = staticmethod(seeded_chance)
    history = staticmethod(record.history_of)
    retrace = staticmethod(record.retrace)

    def write_rules(self, rules: Rules) -> Json:
        return super().write_rules(rules) | {"challenges": list(rules.challenges)}

    def explain(self, rules: Rules) -> list[str]:
        if rules.is_practice:
            sentences = [
                f"This is practice at one challenge, {rules.challenge}. It is recorded, but left "
                "out of the statistics."
            ]
        else:
            keys = "one key" if rules.keys == 1 else f"{spelled(rules.keys)} keys"
            sentences = [
                "Pick a door. Winning its challenge earns a key, and losing costs nothing.",
                f"With {keys} the treasure room opens: find its code word in three tries.",
            ]
            held = rules.asked(rules.challenges)
            if len(held) < len(KEY_CHALLENGES):
                sentences.append(f"This fort holds only {listed(held)}.")
        if rules.aids():
            sentences.append(f"Here {listed(AIDS[key] for key in rules.aids())}.")
        return sentences

    def summarize(self, rules: Rules) -> str:
        aids = [key.replace("_", " ") for key in rules.aids()]
        if rules.is_practice:
            return ", ".join([f"practice: {rules.challenge}", *aids])
        keys = counted(rules.keys, "key")
        held = rules.asked(rules.challenges)
        if len(held) < len(KEY_CHALLENGES):
            keys += f" from {listed(held)}"
        return ", ".join([keys, "then the treasure room", *aids])

    def engine(self, rules: Rules, seat_count: int) -> Engine:
        return Engine(rules, seat_count)

    def read_move(self, text: str, view: View, rules: Rules) -> str:
        return read_move(text, view)

    def write_move(self, move: str) -> str:
        return move

    def is_worth_announcing(self, rules: Rules, score: int) -> bool:
        return False  # Every win brings the same score.

    def counts(self, rules: Rules) -> bool:
        return not rules.is_practice


GAME = FortBoyard()
