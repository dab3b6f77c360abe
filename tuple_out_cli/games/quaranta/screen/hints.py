"""The hint: what `bot:sharp` would do, the melds that it is building, and the cards to wait for."""

from rich.text import Text

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.bots.plans import Plan, can_open, plan_of
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.contracts import FORTY
from tuple_out_cli.games.quaranta.melds import cards_in
from tuple_out_cli.games.quaranta.moves import Add, Discard, Lay, Move, Swap, TablePlay, Word
from tuple_out_cli.games.quaranta.openings import richest_melds
from tuple_out_cli.games.quaranta.pack import JOKER, Cards, without
from tuple_out_cli.games.quaranta.plays import best_play, can_go_out
from tuple_out_cli.games.quaranta.referee import wanted_by
from tuple_out_cli.games.quaranta.screen.cards import as_shown, label, labels, meld_label
from tuple_out_cli.games.quaranta.state import View
from tuple_out_cli.ui.terminal import Terminal, text

_NEAR_SHOWN = 3
_WANTED_SHOWN = 8


class Hint:
    def __init__(self, terminal: Terminal, view: View) -> None:
        self._terminal, self._view = terminal, view

    def show(self) -> None:
        terminal, move = self._terminal, sharp_move(self._view)
        order = text("Type: ", (as_shown(terminal, str(move)), "bold cyan"))
        sentences = self._reasons(move)
        if terminal.plain:
            terminal.say(text(" ").join([*sentences, order]))
            return
        for sentence in sentences:
            terminal.say_indented(sentence)
        terminal.flow([order])  # keeps the move in one piece

    def _reasons(self, move: Move) -> list[Text]:
        view = self._view
        if isinstance(move, Word):
            top = view.discards[-1]
            with_top = plan_of(view, (*view.hand, top))
            if move in (Word.TAKE, Word.BUY):
                return [self._why_wanted(top, with_top), *self._building(with_top)]
            now = plan_of(view, view.hand)
            return [self._why_left(top, with_top, now, move), *self._building(now)]
        if not isinstance(move, Discard):
            return [self._why_played(move)]
        if len(view.hand) == 1:
            return [text("Your last card takes you out.")]
        after = plan_of(view, view.hand, move.card)
        why = text(self._standstill(), " ", self._why_discarded(move.card))
        return [why, *self._building(after)]

    def _why_wanted(self, top: Card, plan: Plan) -> Text:
        view = self._view
        if top == JOKER:
            return text("A joker is always worth having.")
        if can_open(view, (*view.hand, top)) and not can_open(view, view.hand):
            return text(self._card(top), f" completes your {view.contract.name}.")
        return text(self._card(top), " ", self._use(top, plan) or "may serve later", ".")

    def _why_left(self, top: Card, plan: Plan, now: Plan, move: Word) -> Text:
        view, card = self._view, self._card(top)
        if top in view.hand and top in plan.loose:
            return text("You hold ", card, " already, and a meld takes only one.")
        if top in plan.loose or not (use := self._use(top, plan)):
            return text(card, " is in none of the melds that you are building.")
        if top in plan.contract.cards and len(plan.contract.cards) == len(now.contract.cards):
            return text(card, f" brings your {view.contract.name} no nearer.")
        if move is Word.DRAW:
            return text(card, " ", use, ", but an unseen card promises more.")
        price = counted(1 + view.rules.buy_penalty, "more card")
        return text(card, " ", use, f", which is not worth holding {price}.")

    def _use(self, card: Card, plan: Plan) -> Text | None:
        """What a card does in a plan, as the end of a sentence about it."""
        if card in plan.contract.cards:
            return text(f"counts toward your {self._view.contract.name}")
        for meld in plan.melds:
            if card in meld.cards:
                return text("makes ", meld_label(self._terminal, meld))
        if card in plan.lay_offs:
            number = wanted_by(self._view.table).get(card)
            return text(f"fits meld {number}" if number else "follows another onto the table")
        for part in plan.near:
            if card in part.cards:
                return text("goes with ", self._cards(without(part.cards, [card])))
        return None

    def _why_played(self, move: TablePlay) -> Text:
        view = self._view
        match move:
            case Swap(card, number):
                return text(self._card(card), f" wins the joker in meld {number}.")
            case Lay() if not view.is_open:
                return text(f"You can open: these cards make your {view.contract.name}.")
            case _ if can_go_out(view):
                return text("You can go out this turn.")
            case Add(_, number):
                return text(self._card(move.card), f" fits meld {number}: one card less to hold.")
        left = len(view.hand) - len(cards_in(move.melds))
        return text(f"Laying this leaves you {counted(left, 'card')}.")

    def _standstill(self) -> str:
        """Why the hint is a discard."""
        view = self._view
        if view.just_opened:
            return "You play on next turn."
        if view.is_open and best_play(view):
            return "Nobody is nearly out, so keep your melds back, where nobody can use them."
        if view.is_open:
            return "Nothing is worth playing."
        if view.contract is FORTY:
            worth = sum(meld.worth for meld in richest_melds(view.hand, view.jokers_open))
            return f"You cannot open yet: your best melds are worth {worth}."
        return "You cannot open yet."

    def _why_discarded(self, card: Card) -> Text:
        view, plan = self._view, plan_of(self._view, self._view.hand)
        if card not in plan.loose:
            why = "is the least loss of the cards that may go"
        elif view.hand.count(card) > 1:
            why = "is a spare twin"
        else:
            why = "is in none of your melds"
        return text(self._card(card), f" {why}.")

    def _building(self, plan: Plan) -> list[Text]:
        view, (kept, wanted) = self._view, plan.contract
        lines = []
        if kept or wanted:
            keep = text("Build on ", self._cards(kept), ". ") if kept else text()
            verb = "To open, wait for " if plan.opens else "Wait for "
            wait = text(verb, self._either(wanted), ".") if wanted else text()
            is_ready = can_open(view, (*kept, JOKER)) and not plan.opens
            lines.append(
                text("Your opening: ", self._cards(kept), ".") if is_ready else text(keep, wait)
            )
            lines[-1].rstrip()
        if plan.melds:
            melds = text(" / ").join(meld_label(self._terminal, meld) for meld in plan.melds)
            lines.append(text("Melds in hand: ", melds, "."))
        near = [
            text(self._cards(part.cards), " wait for ", self._either(part.wanted))
            for part in plan.near[:_NEAR_SHOWN]
        ]
        if near:
            lines.append(text(text("; ").join(near), "."))
        elif view.is_open and (fitting := tuple(c for c in wanted_by(view.table) if c != JOKER)):
            lines.append(text("The table takes ", self._either(fitting), "."))
        return lines

    def _card(self, card: Card) -> Text:
        return label(self._terminal, card)

    def _cards(self, cards: Cards) -> Text:
        return labels(self._terminal, cards)

    def _either(self, cards: Cards) -> Text:
        names = [self._card(card) for card in cards]
        if len(names) > _WANTED_SHOWN:
            names[_WANTED_SHOWN - 1 :] = [text(f"{len(names) - _WANTED_SHOWN + 1} more")]
        return text(text(", ").join(names[:-1]), " or " if names[1:] else "", *names[-1:])
