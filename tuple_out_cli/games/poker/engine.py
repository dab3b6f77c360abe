"""The engine plays hands: a bet, the deal, a hold, the draw, and then another bet or the end.

Below it are the dealer, which is the game's chance, and the moves as people type them.
"""

import random
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from itertools import combinations

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.cards import Card, read_card
from tuple_out_cli.core.chance import Purpose, Stream, game_key
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, ranked
from tuple_out_cli.core.text import counted, quote
from tuple_out_cli.games.poker.rules import (
    HAND_SIZE,
    PLACES,
    Cards,
    Hand,
    Hold,
    Rules,
    after_draw,
    is_over,
    judge,
    money,
)


class Phase(Enum):
    BET = auto()
    DEAL = auto()
    HOLD = auto()
    DRAW = auto()
    PAID = auto()  # The player is asked about another hand, and may answer with its bet.
    OVER = auto()


_ACTORS = {Phase.DEAL: CHANCE, Phase.DRAW: CHANCE, Phase.OVER: NOBODY}


class State(msgspec.Struct, frozen=True, gc=False):
    """This is where a game stands. The deck belongs to the `Dealer`, so this is the view too.

    Between hands, `bet`, `dealt` and `hold` are still those of the hand just played.
    """

    phase: Phase
    funds: int
    played: int = 0  # So many hands are over.
    bet: int = 0
    dealt: Cards = ()
    hold: Hold = ()

    @property
    def actor(self) -> int:
        return _ACTORS.get(self.phase, 0)

    @property
    def cards_due(self) -> int:
        return HAND_SIZE - len(self.hold)


class Bet(msgspec.Struct, frozen=True):
    """The player starts a hand, for so many dollars."""

    amount: int


class Keep(msgspec.Struct, frozen=True):
    """The player holds some of the cards dealt, and draws the rest."""

    hold: Hold


class Again(msgspec.Struct, frozen=True):
    """The player wants another hand, and has yet to name its bet."""


class Leave(msgspec.Struct, frozen=True):
    """The player wants no more hands, so the funds become the score."""


class Dealt(msgspec.Struct, frozen=True, gc=False):
    """The first five cards of a hand have fallen."""

    cards: Cards


class Settled(msgspec.Struct, frozen=True, gc=False):
    """The draw is over, and the hand has been paid."""

    bet: int
    dealt: Cards
    hold: Hold
    final: Cards
    hand: Hand
    paid: int


Move = Bet | Keep | Again | Leave
Event = Dealt | Settled
Step = GameStep[State, Move, Event]
Stepped = tuple[State, tuple[Event, ...]]

_BETWEEN_HANDS = (Phase.BET, Phase.PAID)
_PHASES = {Bet: _BETWEEN_HANDS, Keep: (Phase.HOLD,), Again: (Phase.PAID,), Leave: _BETWEEN_HANDS}


def check_move(move: Move, state: State) -> None:
    """Raise `IllegalMoveError` with the rule that the move breaks, if it breaks one."""
    if state.phase not in _PHASES[type(move)]:
        raise IllegalMoveError("That cannot be done at this point of a hand.")
    if isinstance(move, Keep):
        for place in move.hold:
            if place not in PLACES:
                raise IllegalMoveError(f"There is no card {place}: they are numbered 0 to 4.")
            if move.hold.count(place) > 1:
                raise IllegalMoveError(f"Card {place} is named twice. Name each card once.")
    elif isinstance(move, Leave) and not state.played:
        raise IllegalMoveError("No hand has been played yet. Type a bet, or q to leave.")
    elif isinstance(move, Bet) and move.amount < 1:
        raise IllegalMoveError("The smallest bet is $1.")
    elif isinstance(move, Bet) and move.amount > state.funds:
        raise IllegalMoveError(f"You have only {money(state.funds)}. Bet that or less.")


class Engine(GameEngine[State, State, Move, Cards, Event]):
    """One player plays hand after hand, until they leave or the rules end the game."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def start(self) -> State:
        return State(Phase.BET, self.rules.funds)

    def resolve(self, state: State, cards: Cards) -> Stepped:
        if state.phase is Phase.DEAL:
            return replace(state, phase=Phase.HOLD, dealt=cards), (Dealt(cards),)
        final = after_draw(state.dealt, state.hold, cards)
        hand = judge(final)
        paid = state.bet * self.rules.pay(hand)
        funds = state.funds + paid
        played = state.played + 1
        phase = Phase.OVER if is_over(funds, played) else Phase.PAID
        settled = Settled(state.bet, state.dealt, state.hold, final, hand, paid)
        return replace(state, phase=phase, funds=funds, played=played), (settled,)

    def view(self, state: State, viewer: int) -> State:
        return state

    def legal_moves(self, state: State) -> Iterator[Move]:
        """Give the moves one by one, since there is a bet for every dollar."""
        if state.phase is Phase.HOLD:
            for size in range(HAND_SIZE + 1):
                yield from map(Keep, combinations(PLACES, size))
            return
        if state.played:
            yield Leave()
        if state.phase is Phase.PAID:
            yield Again()
        yield from map(Bet, range(1, state.funds + 1))

    def apply(self, state: State, move: Move) -> Stepped:
        check_move(move, state)
        if isinstance(move, Bet):
            return State(Phase.DEAL, state.funds - move.amount, state.played, move.amount), ()
        if isinstance(move, Keep):
            return replace(state, phase=Phase.DRAW, hold=move.hold), ()
        if isinstance(move, Again):
            return replace(state, phase=Phase.BET), ()
        return replace(state, phase=Phase.OVER), ()

    def outcome(self, state: State) -> Outcome:
        return ranked([state.funds])


# The deal. What a seed deals is a promise to users, so no order here may change.


_NEW_DECK = tuple(rank + suit for suit in "hcsd" for rank in "A23456789TJQK")


def shuffled_decks(seed: int, number: int) -> Iterator[list[Card]]:
    """Give a deck for each hand of game `number`, to be dealt from its end."""
    if number == 1:
        # Classes check their own programs against this very shuffle, so it is Python's own.
        generator = random.Random(seed)
        while True:
            deck = list(_NEW_DECK)
            generator.shuffle(deck)
            yield deck
    stream = Stream(game_key(seed, number, Purpose.DEAL))
    while True:
        yield stream.shuffled(_NEW_DECK)


class Dealer:
    """The dealer keeps the deck, so that no state and no screen holds a card before it falls."""

    def __init__(self, seed: int, number: int) -> None:
        self._decks = shuffled_decks(seed, number)
        self._deck: list[Card] = []

    def __call__(self, state: State) -> Cards:
        if state.phase is Phase.DEAL:
            self._deck = next(self._decks)
        return tuple(self._deck.pop() for _ in range(state.cards_due))


# Moves as people type them


_STAYING = ("y", "yes", "again")
_LEAVING = ("n", "no", "leave", "cash out")
# "1.000" is left unread: it is a dollar to some and a thousand to others.
_BET = re.compile(
    r"(?:bet ?)?\$? ?"
    r"(?P<dollars>[+-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+))"
    r"(?:\.00?)? ?\$?"
)
_LONGEST_BET = 40  # This is counted in characters.


def read_move(text: str, state: State) -> Move:
    """Give the legal move that the text means, or raise a `MoveError` that says why not."""
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    move: Move | None
    if state.phase is Phase.HOLD:
        move = _read_hold(typed, state.dealt)
    elif state.phase is Phase.PAID and typed in _STAYING:
        move = Again()
    elif typed in _LEAVING:
        move = Leave()
    else:
        move = _read_bet(typed)
    if move is None:
        raise UnreadableMoveError(_complaint(text.strip(), state))
    check_move(move, state)
    return move


def write_move(move: Move) -> str:
    if isinstance(move, Bet):
        return f"bet {move.amount}"
    if isinstance(move, Keep):
        return f"hold {write_hold(move.hold)}"
    if isinstance(move, Again):
        return "again"
    return "leave"


def write_hold(hold: Hold) -> str:
    """Give what to type for a hold."""
    if hold == PLACES:
        return "all"
    if not hold:
        return "none"
    return "".join(str(place) for place in hold)


def read_hand(text: str) -> Cards:
    """Read five different cards, such as Ah,Qs,Jd,7h,5c."""
    cards = tuple(map(read_card, _words(text)))
    if len(cards) != HAND_SIZE:
        raise UnreadableMoveError(
            f"A hand is five cards, as in Ah,Qs,Jd,7h,5c, not {counted(len(cards), 'card')}."
        )
    for card in cards:
        if cards.count(card) > 1:
            raise UnreadableMoveError(f"{card} is there twice, but a deck has only one.")
    return cards


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _read_bet(typed: str) -> Bet | None:
    if len(typed) > _LONGEST_BET:
        return None
    found = _BET.fullmatch(typed)
    if found is None:
        return None
    return Bet(int(found["dollars"].replace(",", "")))


def _read_hold(typed: str, dealt: Cards) -> Keep | None:
    """Read "all", "none", the numbers of some cards, or their names."""
    words = _words(typed.removeprefix("hold"))
    if not words:
        return None
    if words == ["all"]:
        return Keep(PLACES)
    if words == ["none"]:
        return Keep(())
    digits = "".join(words)
    if re.fullmatch(r"[0-9]+", digits):
        return Keep(tuple(sorted(int(digit) for digit in digits)))
    try:
        cards = [read_card(word) for word in words]
    except UnreadableMoveError:
        return None
    for card in cards:
        if card not in dealt:
            raise IllegalMoveError(f"You have no {card}. Hold cards that are in your hand.")
    return Keep(tuple(sorted(dealt.index(card) for card in cards)))


def _complaint(text: str, state: State) -> str:
    """Say that the text is no move, and what could be typed instead."""
    if state.phase is Phase.HOLD:
        expected = "a hold"
        advice = "Type the numbers of the cards to keep, as in 124, or all, or none."
    elif state.phase is Phase.PAID:
        expected = "a yes or a no"
        advice = "Type y for another hand, n to leave, or your next bet."
    else:
        expected = "a bet"
        advice = f"Bet a whole number of dollars from 1 to {state.funds:,}."
    if not text:
        return f"Nothing was typed. {advice}"
    return f"{quote(text)} is not {expected}. {advice}"
