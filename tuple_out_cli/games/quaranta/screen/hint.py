"""A hint says what `bot:sharp` would do, why, and which cards it would wait for."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rich.text import Text

from tuple_out_cli.core.cards import DECK, Card
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.bots.sharp import sharp_cost, sharp_move
from tuple_out_cli.games.quaranta.bots.steady import THIRDS
from tuple_out_cli.games.quaranta.cards import JOKER, Cards, Meld, by_rank, cards_in, without
from tuple_out_cli.games.quaranta.referee import wanted_by_table
from tuple_out_cli.games.quaranta.rules import ALL_DOWN, FORTY, STRAIGHT_FLUSH
from tuple_out_cli.games.quaranta.screen.labels import (
    card_label,
    cards_label,
    listed_labels,
    meld_label,
    melds_label,
    with_tens_as_shown,
)
from tuple_out_cli.games.quaranta.search import (
    FLUSHES,
    best_play,
    can_go_out,
    can_open,
    cards_of_rank,
    richest_melds,
)
from tuple_out_cli.games.quaranta.state import Add, Discard, Lay, Move, Swap, TablePlay, View, Word
from tuple_out_cli.ui.terminal import Terminal, text

_NEAR_MELDS_SHOWN = 3
_WANTED_CARDS_SHOWN = 8


class _NearMeld(NamedTuple):
    cards: Cards
    wanted: Cards  # Each of these would complete it, and could still come.


@dataclass
class _Plan:
    """A plan says what each card of a hand is being kept for."""

    kept_for_opening: Cards
    wanted_for_opening: Cards
    one_card_opens: bool  # Any one of the wanted cards would be enough to open.
    melds: list[Meld] = field(default_factory=list)
    near_melds: list[_NearMeld] = field(default_factory=list)  # The likeliest comes first.
    addable: list[Card] = field(default_factory=list)
    loose: list[Card] = field(default_factory=list)


def _plan_of(view: View, hand: Cards, discard: Card | None = None) -> _Plan:
    """Make the plan for the view's hand, or for that and the top discard, less any discard."""
    costs = sharp_cost(view, hand)
    if discard is not None:
        hand = without(hand, [discard])
    in_play = [card for card in DECK if costs.copies_in_play[card] > 0]
    kept, groups = costs.split(hand)
    openers = _cards_that_open(view, hand, in_play)
    wanted = openers or _cards_toward_opening(view, kept).intersection(in_play)
    plan = _Plan(by_rank(kept), by_rank(wanted), one_card_opens=bool(openers))
    may_add = view.contract is not ALL_DOWN
    for group in groups:
        cards = group.cards
        if group.meld is not None:
            plan.melds.append(group.meld)
        elif may_add and cards[0] in wanted_by_table(view.table) and cards != (JOKER,):
            plan.addable += cards
        elif len(cards) == 2:
            thirds = [card for card in THIRDS.get(cards, ()) if card in in_play]
            plan.near_melds.append(_NearMeld(by_rank(cards), by_rank(thirds)))
        else:
            plan.loose += [card for card in cards if card != JOKER]

    def copies_to_come(near_meld: _NearMeld) -> int:
        return sum(costs.copies_in_play[card] for card in near_meld.wanted)

    plan.near_melds.sort(key=copies_to_come, reverse=True)
    return plan


def _cards_that_open(view: View, hand: Cards, in_play: list[Card]) -> list[Card]:
    # Near melds say enough of All Down, where a search for each card would be slow.
    if view.is_open or view.contract is ALL_DOWN or can_open(view, hand):
        return []
    return [card for card in in_play if can_open(view, (*hand, card))]


def _cards_toward_opening(view: View, kept: Cards) -> set[Card]:
    """Give the cards that would bring the cards kept for the contract one nearer to it."""
    cards: set[Card] = set()
    if view.contract is STRAIGHT_FLUSH and kept:
        for faces in FLUSHES:
            if set(kept) <= set(faces):
                cards.update(faces)
    else:
        ranks = [card[0] for card in kept]
        largest_set = max(view.contract.set_sizes, default=0)
        for rank in ranks:
            if ranks.count(rank) < largest_set:
                cards.update(cards_of_rank(rank))
    return cards - set(kept)


class Hint:
    """This puts the move for one view into words, with its reasons."""

    def __init__(self, terminal: Terminal, view: View) -> None:
        self._terminal = terminal
        self._view = view

    def show(self) -> None:
        terminal = self._terminal
        move = sharp_move(self._view)
        what_to_type = text("Type: ", (with_tens_as_shown(terminal, str(move)), "bold cyan"))
        sentences = self.reasons(move)
        if terminal.plain:
            terminal.say(text(" ").join([*sentences, what_to_type]))
            return
        for sentence in sentences:
            terminal.say_indented(sentence)
        terminal.flow([what_to_type])  # This keeps the move in one piece.

    def reasons(self, move: Move) -> list[Text]:
        view = self._view
        if isinstance(move, Word):
            top = view.discards[-1]
            with_top = _plan_of(view, (*view.hand, top))
            if move in (Word.TAKE, Word.BUY):
                return [self._why_wanted(top, with_top), *self._describe(with_top)]
            without_top = _plan_of(view, view.hand)
            why = self._why_not_wanted(top, with_top, without_top, move)
            return [why, *self._describe(without_top)]
        if not isinstance(move, Discard):
            return [self._why_played(move)]
        if len(view.hand) == 1:
            return [text("Your last card takes you out.")]
        after = _plan_of(view, view.hand, move.card)
        why = text(self._why_no_play(), " ", self._why_discarded(move.card))
        return [why, *self._describe(after)]

    def _why_wanted(self, top: Card, plan: _Plan) -> Text:
        view = self._view
        if top == JOKER:
            return text("A joker is always worth having.")
        if can_open(view, (*view.hand, top)) and not can_open(view, view.hand):
            return text(self._card(top), f" completes your {view.contract.name}.")
        use = self._use_of(top, plan)
        if use is None:
            return text(self._card(top), " may serve later.")
        return text(self._card(top), " ", use, ".")

    def _why_not_wanted(self, top: Card, with_top: _Plan, without_top: _Plan, move: Word) -> Text:
        view = self._view
        card = self._card(top)
        if top in view.hand and top in with_top.loose:
            return text("You hold ", card, " already, and a meld takes only one.")
        use = self._use_of(top, with_top)
        if top in with_top.loose or use is None:
            return text(card, " is in none of the melds that you are building.")
        kept = with_top.kept_for_opening
        if top in kept and len(kept) == len(without_top.kept_for_opening):
            return text(card, f" brings your {view.contract.name} no nearer.")
        if move is Word.DRAW:
            return text(card, " ", use, ", but an unseen card promises more.")
        price = counted(1 + view.rules.buy_penalty, "more card")
        return text(card, " ", use, f", which is not worth holding {price}.")

    def _use_of(self, card: Card, plan: _Plan) -> Text | None:
        """Say what a card does in a plan, as the end of a sentence that starts with the card."""
        if card in plan.kept_for_opening:
            return text(f"counts toward your {self._view.contract.name}")
        for meld in plan.melds:
            if card in meld.cards:
                return text("makes ", meld_label(self._terminal, meld))
        if card in plan.addable:
            number = wanted_by_table(self._view.table).get(card)
            if number is None:
                return text("follows another onto the table")
            return text(f"fits meld {number}")
        for near_meld in plan.near_melds:
            if card in near_meld.cards:
                return text("goes with ", self._cards(without(near_meld.cards, [card])))
        return None

    def _why_played(self, move: TablePlay) -> Text:
        view = self._view
        if isinstance(move, Swap):
            return text(self._card(move.card), f" wins the joker in meld {move.number}.")
        if isinstance(move, Lay) and not view.is_open:
            return text(f"You can open: these cards make your {view.contract.name}.")
        if can_go_out(view):
            return text("You can go out this turn.")
        if isinstance(move, Add):
            return text(self._card(move.card), f" fits meld {move.number}: one card less to hold.")
        left = len(view.hand) - len(cards_in(move.melds))
        return text(f"Laying this leaves you {counted(left, 'card')}.")

    def _why_no_play(self) -> str:
        view = self._view
        if view.just_opened:
            return "You play on next turn."
        if view.is_open and best_play(view):
            return "Nobody is nearly out, so keep your melds back, where nobody can use them."
        if view.is_open:
            return "Nothing is worth playing."
        if view.contract is FORTY:
            melds = richest_melds(view.hand, view.may_open_with_jokers)
            worth = sum(meld.worth for meld in melds)
            return f"You cannot open yet: your best melds are worth {worth}."
        return "You cannot open yet."

    def _why_discarded(self, card: Card) -> Text:
        hand = self._view.hand
        if card not in _plan_of(self._view, hand).loose:
            why = "is the least loss of the cards that may go"
        elif hand.count(card) > 1:
            why = "is a spare twin"
        else:
            why = "is in none of your melds"
        return text(self._card(card), f" {why}.")

    def _describe(self, plan: _Plan) -> list[Text]:
        """Say what is being built: the opening, the whole melds, and the cards to wait for."""
        sentences = []
        if plan.kept_for_opening or plan.wanted_for_opening:
            sentences.append(self._describe_opening(plan))
        if plan.melds:
            sentences.append(text("Melds in hand: ", melds_label(self._terminal, plan.melds), "."))
        waits = []
        for cards, wanted in plan.near_melds[:_NEAR_MELDS_SHOWN]:
            waits.append(text(self._cards(cards), " wait for ", self._any_of(wanted)))
        fitting = tuple(card for card in wanted_by_table(self._view.table) if card != JOKER)
        if waits:
            sentences.append(text(text("; ").join(waits), "."))
        elif fitting and self._view.is_open:
            sentences.append(text("The table takes ", self._any_of(fitting), "."))
        return sentences

    def _describe_opening(self, plan: _Plan) -> Text:
        kept = plan.kept_for_opening
        # The joker stands in for the card that must remain to discard.
        if not plan.one_card_opens and can_open(self._view, (*kept, JOKER)):
            return text("Your opening: ", self._cards(kept), ".")
        sentences = []
        if kept:
            sentences.append(text("Build on ", self._cards(kept), "."))
        if plan.wanted_for_opening:
            start = "To open, wait for " if plan.one_card_opens else "Wait for "
            sentences.append(text(start, self._any_of(plan.wanted_for_opening), "."))
        return text(" ").join(sentences)

    def _card(self, card: Card) -> Text:
        return card_label(self._terminal, card)

    def _cards(self, cards: Cards) -> Text:
        return cards_label(self._terminal, cards)

    def _any_of(self, cards: Cards) -> Text:
        labels = [self._card(card) for card in cards]
        if len(labels) > _WANTED_CARDS_SHOWN:
            labels = labels[: _WANTED_CARDS_SHOWN - 1]
            labels.append(text(f"{len(cards) - len(labels)} more"))
        return listed_labels(labels, "or")
