"""Fort Boyard, as the shared presets, saves, records and statistics see it."""

from collections.abc import Sequence

from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.match import Chance
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.fort_boyard import record as history
from tuple_out_cli.games.fort_boyard.deal import seeded_deal
from tuple_out_cli.games.fort_boyard.engine import Engine, Event, Fallen, State, View, read_move
from tuple_out_cli.games.fort_boyard.rules import KEY_CHALLENGES, Rules, read_rules, write_rules
from tuple_out_cli.games.fort_boyard.team import MAX_TEAM

_AID_WORDS = {
    "small_sums": "the sums are small",
    "varied_sticks": "the number of sticks varies",
    "master_explains": "the master explains a lost Nim",
}


class FortBoyard(Game[Rules, State, View, str, Fallen, Event]):
    name = "fort-boyard"
    title = "Fort Boyard"
    rules_type = Rules
    announces_records = False
    most_seats = MAX_TEAM
    figures = history.ChallengeFigures

    def read_rules(self, fields: Fields) -> Rules:
        return read_rules(fields)

    def write_rules(self, rules: Rules) -> Json:
        return write_rules(rules)

    def explain(self, rules: Rules) -> list[str]:
        aids = [f"Here {listed(_AID_WORDS[key] for key in rules.aids())}."] if rules.aids() else []
        if rules.challenge is not None:
            return [
                f"This is practice at one challenge, {rules.challenge}. It is recorded, but left "
                "out of the statistics.",
                *aids,
            ]
        keys = "one key" if rules.keys == 1 else f"{spelled(rules.keys)} keys"
        sentences = [
            "Pick a kind of challenge and who attempts it. A win earns that player a key, and a "
            "loss costs nothing.",
            f"With {keys} the treasure room opens. Find its code word in three tries, and the "
            "whole team wins.",
        ]
        if rules.challenges != KEY_CHALLENGES:
            sentences.append(f"This fort holds only {listed(rules.challenges)}.")
        return sentences + aids

    def summarize(self, rules: Rules) -> str:
        aids = "".join(f", {key.replace('_', ' ')}" for key in rules.aids())
        if rules.challenge is not None:
            return f"practice: {rules.challenge}{aids}"
        some = f" from {listed(rules.challenges)}" if rules.challenges != KEY_CHALLENGES else ""
        return f"{counted(rules.keys, 'key')}{some}, then the treasure room{aids}"

    def engine(self, rules: Rules, players: int) -> Engine:
        return Engine(rules, players)

    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Fallen]:
        return seeded_deal(rules, seed, number, setup)

    def read_move(self, text: str, view: View, rules: Rules) -> str:
        return read_move(text, view)

    def write_move(self, move: str) -> str:
        return move

    def history(self, events: Sequence[Event]) -> Json:
        return history.history_of(events)

    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
        return history.retrace(line, rules)

    def counts(self, rules: Rules) -> bool:
        return rules.challenge is None


GAME = FortBoyard()
