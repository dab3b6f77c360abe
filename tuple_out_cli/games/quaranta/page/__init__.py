"""Quaranta in a browser: a hand to pick from, the melds, the piles and the score sheet."""

import io
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tuple_out_cli.core.cards import SUIT_SIGNS, Card, rank_text, suit_of
from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.cards import JOKER, by_rank, by_suit, cards_in
from tuple_out_cli.games.quaranta.notation import read_moves
from tuple_out_cli.games.quaranta.page.picks import lines_meant
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import (
    ALL_DOWN,
    Contract,
    Rules,
    contract_numbered,
    explain_by_topic,
)
from tuple_out_cli.games.quaranta.screen.hint import Hint
from tuple_out_cli.games.quaranta.screen.story import (
    WHY_NOBODY_IS_OUT,
    SeenStep,
    Story,
    race_result,
    which_hand,
)
from tuple_out_cli.games.quaranta.state import (
    BETWEEN_HANDS,
    Dealt,
    Event,
    HandEnded,
    Lay,
    Move,
    Phase,
    View,
    Word,
    totals,
)
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.share.page import Page, UnclearTapError
from tuple_out_cli.ui.terminal import Terminal, text

_MOST_LINES_TOLD = 8
_CARD_IN_NOTATION = re.compile(r"\b[2-9TJQKA][cdhs]\b")
_PENALTY_CARDS = re.compile(r"for it \(.*?\)")
_HOW_TO_TYPE = re.compile(r" (Type|To take it, type|Put /)\b.*|, as in: .*(?=\.$)")
_RANK_NAMES = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}


class CardFace(NamedTuple):
    rank: str
    sign: str
    colour: str
    name: str  # A screen reader says this.


class HeldCard(NamedTuple):
    card: Card
    copy: int  # This tells twins apart.
    is_new: bool
    is_barred: bool


def _with_signs(words: str) -> str:
    """Write the cards in a sentence as they are printed, such as 10♥."""
    words = words.replace(f"{JOKER}=", "joker as ")
    return _CARD_IN_NOTATION.sub(lambda card: rank_text(card[0]) + SUIT_SIGNS[card[0][1]], words)


def _retold(line: str) -> str:
    """Rid a line of the terminal's story of notation. A name that looks like a card is kept."""
    line = line.replace(f"{JOKER}=", "joker as ")
    return _PENALTY_CARDS.sub(lambda cards: _with_signs(cards[0].replace("10", "T")), line)


class QuarantaPage(Page[Rules, View, Move, Event]):
    has_secrets = True

    _chosen_order: str | None = None
    _hand_without_offers: int | None = None
    _queued_moves: Sequence[Move] = ()  # These are left of a tap that adds several cards.

    @property
    def actor(self) -> int:
        return self.view.actor

    @property
    def seat_in_turn(self) -> int:
        return self.view.actor

    @property
    def headline(self) -> str:
        if self.view.phase is not Phase.BUY:
            return ""
        card = _with_signs(self.view.discards[-1])
        if self.is_to_move:
            return f"Buy the {card}?"
        return f"{self.players[self.actor].name} may buy the {card}"

    @property
    def progress(self) -> str:
        if self.is_between_hands:
            return f"after hand {len(self.view.sheet)}" if self.view.sheet else ""
        return which_hand(self.view)

    def explain_rules(self) -> list[str]:
        topics = explain_by_topic(self.rules)
        return [_with_signs(f"{topic}: {words}") for topic, words in topics.items()]

    def verdict(self, header: RecordHeader) -> str:
        if self.rules.race:
            return race_result(header, max(self.view.contracts))
        return super().verdict(header)

    # The story

    @cached_property
    def _wording(self) -> Terminal:
        """Give a terminal that nothing is printed on. The story and the hints ask it for suits."""
        return Terminal(io.StringIO(), plain=False)

    def start_story(self) -> None:
        self._story = Story(self._wording, lambda seat: text(self.players[seat].name), False)
        self._ending = ""  # This says how the last hand ended.

    def tell(self, step: SeenStep) -> None:
        last = step.events[-1]
        if isinstance(last, Dealt):
            ending = self._ending
            self.start_story()
            self._ending = ending
        self._story.add(step)
        if isinstance(last, HandEnded):
            out = last.result.out
            self._ending = WHY_NOBODY_IS_OUT.get(last.ending, "")
            if out is not None:
                self._ending = f"{self.players[out].name} went out in hand {len(step.after.sheet)}."

    def story(self) -> list[str]:
        lines = [line.plain for line in self._story.since_turn_of(self.viewer)]
        lines += [line.plain for line in self._story.line_so_far()]
        if self._ending and self.is_between_hands:
            lines.append(self._ending)
        elif self._ending and self.view.turns < len(self.players):
            lines.insert(0, self._ending)
        return [_retold(line) for line in lines[-_MOST_LINES_TOLD:]]

    # Taps

    def obey(self, line: str) -> bool:
        if line in ("sort suit", "sort rank"):
            self._chosen_order = line.removeprefix("sort ")
        elif line == "offers":
            self._hand_without_offers = None
        else:
            return False
        return True

    def read_tap(self, line: str) -> Move:
        if line == "pass all" and self.view.phase is Phase.BUY:
            self._hand_without_offers = len(self.view.sheet)
            return Word.PASS
        try:
            lines = lines_meant(line, self.view)
            move, *self._queued_moves = read_moves(lines[0], self.view)
        except MoveError as refusal:
            raise MoveError(_with_signs(_HOW_TO_TYPE.sub("", str(refusal)))) from None
        if len(lines) > 1:
            self._queued_moves = ()
            choices = [(_name_line(each), each) for each in lines]
            raise UnclearTapError("Which do you mean?", choices)
        return move

    def ready_move(self) -> Move | None:
        if self._queued_moves:
            move, *self._queued_moves = self._queued_moves
            return move
        if self.view.phase is Phase.BUY and self.declines_offers:
            return Word.PASS
        return None

    def hint(self) -> tuple[str, Sequence[Card]]:
        move = sharp_move(self.view)
        reasons = [sentence.plain for sentence in Hint(self._wording, self.view).reasons(move)]
        picks: Sequence[Card] = ()
        if isinstance(move, Lay):
            picks = cards_in(move.melds)
        elif not isinstance(move, Word):
            picks = [move.card]
        return _with_signs(" ".join([f"Best: {_name_line(str(move))}.", *reasons])), picks

    # What the templates show

    @property
    def is_between_hands(self) -> bool:
        return self.view.phase in BETWEEN_HANDS

    @property
    def declines_offers(self) -> bool:
        return self._hand_without_offers == len(self.view.sheet)

    @property
    def may_play_on_table(self) -> bool:
        return self.is_to_move and self.view.phase is Phase.PLAY and not self.view.just_opened

    @property
    def order(self) -> str:
        """Give the hand's order. Until its player chooses, a contract of sets goes by rank."""
        return self._chosen_order or ("rank" if self.view.contract.set_sizes else "suit")

    def hand(self) -> list[HeldCard]:
        in_order = by_rank if self.order == "rank" else by_suit
        hand = in_order(self.view.hand)
        allowed = hand
        if self.is_to_move and self.view.phase is Phase.PLAY:
            allowed = discardable(self.view)
        cards = []
        for index, card in enumerate(hand):
            copy = hand[:index].count(card)
            is_new = copy < self.view.new_cards.count(card)
            cards.append(HeldCard(card, copy, is_new, is_barred=card not in allowed))
        return cards

    def cards_left(self, seat: int) -> Sequence[Card]:
        return by_rank(self.view.face_up_hands[seat]) if self.view.face_up_hands else ()

    def totals(self) -> Sequence[int]:
        return totals(self.view.sheet, len(self.players))

    @property
    def contract_in_turn(self) -> Contract:
        return contract_numbered(self.view.contracts[self.view.turn])

    def contract_of(self, seat: int) -> str:
        number = self.view.contracts[seat]
        return "finished" if number > ALL_DOWN.number else contract_numbered(number).name

    @staticmethod
    def face(card: Card) -> CardFace:
        if card == JOKER:
            return CardFace("", "★", "joker", "joker")
        rank = rank_text(card)
        suit = suit_of(card)
        name = f"{_RANK_NAMES.get(rank, rank)} of {_SUIT_NAMES[suit]}"
        return CardFace(rank, SUIT_SIGNS[suit], "red" if suit in "dh" else "black", name)


def _name_line(line: str) -> str:
    """Name a move as its button does, such as "Add 7♦ to meld 2"."""
    verb, _, rest = line.partition(" ")
    if verb in ("add", "swap"):
        cards, _, number = rest.rpartition(" ")
        rest = f"{cards} {'to' if verb == 'add' else 'in'} meld {number}"
    return _with_signs(f"{verb.capitalize()} {rest}".strip())


PAGE = QuarantaPage
