"""The game as a terminal shows it: five big cards beside the pay table."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.poker.engine import Settled, State
from tuple_out_cli.games.poker.hands import HAND_SIZE, PLACES, Hand, Hold, judge
from tuple_out_cli.games.poker.screen.advice import card_list
from tuple_out_cli.games.poker.screen.big_cards import LARGE, SMALL, captions, draw_cards, row_width
from tuple_out_cli.games.poker.screen.screen import MachineScreen
from tuple_out_cli.games.poker.wording import how_to_play, money
from tuple_out_cli.ui.prompts import HELP, QUIT, show_choices
from tuple_out_cli.ui.terminal import NOTICE, text

_MARGIN = 2
_LABEL_WIDTH = max(len(hand.label) for hand in Hand)
_PAY_WIDTH = 6  # most bets fit it, so the table keeps its shape from hand to hand


class PictureScreen(MachineScreen):
    def explain_rules(self) -> None:
        """The pay table is left to the picture."""
        for sentence in how_to_play(self.rules):
            self.say(sentence)

    def show_idle(self) -> None:
        self.terminal.line()
        self._show_machine([None] * HAND_SIZE, (), [], self._pay_table(None))
        self.say(self.name(0), " has ", (money(self.rules.funds), "bold"), ". Type a bet.")
        show_choices(self.terminal, [], [HELP, QUIT])

    def show_deal(self, state: State) -> None:
        table = self._pay_table(state.bet, judge(state.dealt), "bold green")
        self._show_machine(
            state.dealt, (), [text((f"[{place}]", "bold cyan")) for place in PLACES], table
        )
        self.terminal.line()

    def show_draw(self, settled: Settled) -> None:
        held, new = text(("HELD", NOTICE)), text(("new", "dim"))
        words = [held if place in settled.hold else new for place in PLACES]
        table = self._pay_table(settled.bet, settled.hand, "bold reverse green")
        self.terminal.line()
        self._show_machine(settled.final, settled.hold, words, table)

    def _pay_table(self, bet: int | None, lit: Hand | None = None, style: str = "") -> list[Text]:
        """What each row pays for this bet or, before there is one, its multiplier."""
        table = self.rules.table
        amounts = [f"x{pay:,}" if bet is None else money(bet * pay) for pay in table.values()]
        width = max(_PAY_WIDTH, *map(len, amounts))
        rows = []
        for (hand, pay), amount in zip(table.items(), amounts, strict=True):
            row = f" {hand.label:<{_LABEL_WIDTH}} {amount:>{width}} "
            if hand is lit and pay:
                rows.append(text((self.terminal.art("★") + row, style)))
            else:
                rows.append(text((f" {row}".rstrip(), "" if pay else "dim")))
        return rows

    def _show_machine(
        self, cards: Sequence[Card | None], hold: Hold, words: Sequence[Text], table: list[Text]
    ) -> None:
        """The table stands beside the cards if there is room, and else above them."""
        terminal = self.terminal
        room = terminal.width - _MARGIN
        inner = LARGE if row_width(LARGE) <= room else SMALL
        if row_width(inner) <= room:
            picture = [*draw_cards(terminal, cards, inner, hold), captions(words, inner)]
        else:
            picture = [
                text(word, " " * (5 - len(word)), card_list(terminal, (card,)))
                for word, card in zip(words, cards, strict=False)
                if card
            ]
        if row_width(inner) + 1 + max(row.cell_len for row in table) <= room:
            lines = [
                text(left, " " * (row_width(inner) + 1 - left.cell_len), right)
                for left, right in zip_longest(picture, table, fillvalue=Text())
            ]
        else:
            lines = [*table, *picture]
        for line in lines:
            whole = text(" " * _MARGIN, line)
            whole.rstrip()
            terminal.line(whole)
