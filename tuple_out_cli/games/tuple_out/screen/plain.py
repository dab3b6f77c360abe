"""One simple line for each event, for screen readers and logs."""

from collections import Counter

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Hand, is_fixed
from tuple_out_cli.games.tuple_out.screen.screen import TupleOutScreen
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_nothing_counts


class PlainScreen(TupleOutScreen):
    def show_turn(self, state: State) -> None:
        self.terminal.say(self.name(state.seat), f"'s turn, {self.round_note(state)}.")

    def show_roll(self, state: State, hand: Hand) -> None:
        rules = "".join(f" {note}" for note in self.rule_notes(hand))
        if hand.tupled_out:
            effect = what_stopping_does(state.own_score, hand, self.rules)
            worth = f"Tuple out!{rules} That {effect}." if hand.bonuses else "Tuple out! 0 points."
        else:
            fixed = [face for face in hand.dice if is_fixed(face, hand.dice, self.rules)]
            bonuses = f", with {listed(notes)}" if (notes := self.bonus_notes(hand)) else ""
            worth = f"{counted(hand.points, 'point')}{bonuses}.{rules}"
            if hand.free and (why := why_nothing_counts(state.own_score, hand, self.rules)):
                worth += f" {why.capitalize()}."
            if state.kept:
                new = (Counter(hand.dice) - Counter(state.kept)).elements()
                worth += f" New: {' '.join(map(str, new))}."
            worth += f" Fixed: {' '.join(map(str, fixed))}." if fixed else ""
        self.terminal.say(self.name(state.seat), f" has {' '.join(map(str, hand.dice))}. {worth}")

    def show_scores(self, state: State, scorer: int | None = None, points: int = 0) -> None:
        scores = []
        for seat, player in enumerate(self.players):
            distance = self.distance(state, seat)
            scores.append(
                f"{player.name} {state.scores[seat]}" + (f" ({distance})" if distance else "")
            )
        self.terminal.say(f"Scores: {', '.join(scores)}.")
