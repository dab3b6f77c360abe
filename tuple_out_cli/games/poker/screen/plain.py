"""One simple line for each event, for screen readers and logs."""

from tuple_out_cli.games.poker.engine import Settled, State
from tuple_out_cli.games.poker.hands import held_cards, judge
from tuple_out_cli.games.poker.screen.advice import card_list
from tuple_out_cli.games.poker.screen.screen import MachineScreen
from tuple_out_cli.games.poker.wording import money, name_hand
from tuple_out_cli.ui.art import card_label
from tuple_out_cli.ui.terminal import text


class PlainScreen(MachineScreen):
    def show_idle(self) -> None:
        self.say(self.name(0), f" has {money(self.rules.funds)}. Type a bet; ? or q.")

    def show_deal(self, state: State) -> None:
        cards = text(", ").join(
            text(f"{place}: ", card_label(self.terminal, card))
            for place, card in enumerate(state.dealt)
        )
        hand = judge(state.dealt)
        pays = f" That is {name_hand(hand)}." if self.rules.pay(hand) else ""
        self.say("Dealt ", cards, ".", pays)

    def show_draw(self, settled: Settled) -> None:
        held = card_list(self.terminal, held_cards(settled.dealt, settled.hold))
        self.say("Held ", held, ". Final hand: ", card_list(self.terminal, settled.final), ".")
