"""A position as one player sees it: the contract, the players, the table and their own hand."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rich.text import Text

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.contracts import contract
from tuple_out_cli.games.quaranta.pack import Cards, by_rank, by_suit
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.screen.cards import BARRED, label, labels, meld_label, show_hand
from tuple_out_cli.games.quaranta.state import Phase, Thrown, View
from tuple_out_cli.ui.terminal import NOTICE, Terminal, text

_MARGIN = 12  # the indent and the widest caption
_GAP = 3
_UNDER_SHOWN = 6


class Position:
    def __init__(self, terminal: Terminal, name: Callable[[int], Text]) -> None:
        self._terminal, self._name = terminal, name

    def show_contract(self, view: View) -> None:
        terms = view.contract
        demand = "you are open" if view.is_open else f"open with {terms.demand}"
        self._row("Contract", [text((terms.name, "bold"), f": {demand}")])

    def show_players(self, view: View) -> None:
        seats = [seat % len(view.held) for seat in range(view.seat + 1, view.seat + len(view.held))]
        self._row("Others", [self._player(view, seat) for seat in seats])

    def show_table(self, view: View) -> None:
        melds = [
            text((f"[{number}] ", "cyan"), meld_label(self._terminal, meld))
            for number, meld in enumerate(view.table, 1)
        ]
        self._row("Table", melds or [text(("no melds yet", "dim"))])

    def show_piles(self, view: View) -> None:
        top = labels(self._terminal, view.discards[-1:]) or text("none")
        items = [top, text((f"{counted(view.stock, 'card')} in the stock", "dim"))]
        if not self._terminal.plain and (under := view.discards[-2::-1]):
            more = " ..." if under[_UNDER_SHOWN:] else ""
            shown = labels(self._terminal, under[:_UNDER_SHOWN])
            items.insert(1, text(("under it: ", "dim"), shown, (more, "dim")))
        self._row("Discard", items)

    def show_discards(self, view: View) -> None:
        """The pile, and what each player was seen to throw and still holds."""
        terminal = self._terminal
        pile = [label(terminal, card) for card in reversed(view.discards)]
        if terminal.plain:
            self._row("Pile, top first", [text(" ").join(pile) or text("none")])
        else:
            self._row("Pile", [*pile, text(("(top first)" if pile else "none", "dim"))], gap=1)
        for seat in range(len(view.held)):
            thrown = [self._thrown(each) for each in view.thrown if each.seat == seat]
            held = by_rank(card for holder, card in view.known if holder == seat)
            deeds = [text("discarded ", text(" ").join(thrown))] if thrown else []
            if held:
                deeds.append(text("picked up and holds ", labels(terminal, held)))
            if deeds:
                terminal.say_indented(self._name(seat), " ", text("; ").join(deeds), ".")

    def _thrown(self, thrown: Thrown) -> Text:
        card = label(self._terminal, thrown.card)
        return card if thrown.taker is None else text(card, " (to ", self._name(thrown.taker), ")")

    def show_hand(self, view: View, in_suits: bool) -> None:
        terminal = self._terminal
        hand = by_suit(view.hand) if in_suits else by_rank(view.hand)
        allowed = discardable(view) if view.phase is Phase.PLAY else hand
        barred = tuple(card for card in dict.fromkeys(hand) if card not in allowed)
        if terminal.plain:
            self._row("Hand", [labels(terminal, hand)])
            for caption, cards in (("New", view.fresh), ("Cannot discard", barred)):
                if cards:
                    self._row(caption, [labels(terminal, cards)])
        elif view.phase is Phase.BUY:  # offers are many, and should not push the story away
            self._row("Hand", [label(terminal, card) for card in hand], gap=1)
        else:
            show_hand(terminal, _grouped(hand, in_suits), view.fresh, barred)
            self._show_key(view.fresh, barred)

    def _show_key(self, fresh: Cards, barred: Cards) -> None:
        key = [text((BARRED, "bold red"), (" cannot be discarded", "dim"))] if barred else []
        if set(fresh) & set(barred):  # the mark under the card is taken
            key.append(text(("new: ", NOTICE), labels(self._terminal, fresh)))
        self._terminal.flow(key)

    def _player(self, view: View, seat: int) -> Text:
        cards = counted(view.held[seat], "card")
        state = text(" ", (cards, NOTICE if view.held[seat] <= 2 else ""))
        if len(set(view.contracts)) > 1:
            state.append(f", on {contract(view.contracts[seat]).name}")
        return text(self._name(seat), state, (", open" if view.opened[seat] else "", "green"))

    def _row(self, caption: str, items: Sequence[Text], gap: int = _GAP) -> None:
        """Items beside a caption, on as many lines as keep each of them whole."""
        terminal = self._terminal
        if terminal.plain:
            terminal.say(f"{caption}: ", text("; ").join(items))
            return
        room = max(terminal.width - _MARGIN, 10)
        lines: list[Text] = []
        for item in items:
            if lines and lines[-1].cell_len + gap + item.cell_len <= room:
                lines[-1] = text(lines[-1], " " * gap, item)
            else:
                lines += item.wrap(terminal.console, room)
        for line in lines:
            line.rstrip()
            terminal.line((f"  {caption}".ljust(_MARGIN), "dim"), line)
            caption = ""


def _grouped(hand: Cards, in_suits: bool) -> list[list[Card]]:
    return [list(cards) for _, cards in groupby(hand, lambda card: card[-1 if in_suits else 0])]
