"""Bets, holds and hands as people type them."""

import re
import unicodedata

from tuple_out_cli.core.cards import read_card
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import counted, quote
from tuple_out_cli.games.poker.engine import Again, Bet, Keep, Leave, Move, Phase, State, check_move
from tuple_out_cli.games.poker.hands import HAND_SIZE, PLACES, Cards, Hold

_STAYING = ("y", "yes", "again")
_LEAVING = ("n", "no", "leave", "cash out")
# "1.000" is left unread: it is a dollar to some and a thousand to others.
_BET = re.compile(r"(?:bet ?)?\$? ?([+-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+))(?:\.00?)? ?\$?")
_LONGEST_BET = 40  # characters


def read_move(text: str, state: State) -> Move:
    """The legal move that the text means."""
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    move: Move | None
    if state.phase is Phase.HOLD:
        move = _read_hold(typed, state.dealt)
    elif state.phase is Phase.PAID and typed in _STAYING:
        move = Again()
    else:
        move = Leave() if typed in _LEAVING else _read_bet(typed)
    if move is None:
        raise UnreadableMoveError(_complaint(text.strip(), state))
    check_move(move, state)
    return move


def write_move(move: Move) -> str:
    if isinstance(move, Bet):
        return f"bet {move.amount}"
    if isinstance(move, Keep):
        return f"hold {write_hold(move.hold)}"
    return "again" if isinstance(move, Again) else "leave"


def write_hold(hold: Hold) -> str:
    """What to type for a hold."""
    return "all" if hold == PLACES else "".join(map(str, hold)) or "none"


def read_hand(text: str) -> Cards:
    """Five different cards, such as Ah,Qs,Jd,7h,5c."""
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
    found = _BET.fullmatch(typed) if len(typed) <= _LONGEST_BET else None
    return Bet(int(found[1].replace(",", ""))) if found else None


def _read_hold(typed: str, dealt: Cards) -> Keep | None:
    words = _words(typed.removeprefix("hold"))
    if words in (["all"], ["none"]):
        return Keep(PLACES if words == ["all"] else ())
    if re.fullmatch(r"[0-9]+", digits := "".join(words)):
        return Keep(tuple(sorted(map(int, digits))))
    try:
        cards = [read_card(word) for word in words]
    except UnreadableMoveError:
        return None
    for card in cards:
        if card not in dealt:
            raise IllegalMoveError(f"You have no {card}. Hold cards that are in your hand.")
    return Keep(tuple(sorted(map(dealt.index, cards)))) if cards else None


def _complaint(text: str, state: State) -> str:
    if state.phase is Phase.HOLD:
        what, fix = "hold", "Type the numbers of the cards to keep, as in 124, or all, or none."
    elif state.phase is Phase.PAID:
        what, fix = "yes or a no", "Type y for another hand, n to leave, or your next bet."
    else:
        what, fix = "bet", f"Bet a whole number of dollars from 1 to {state.funds:,}."
    return f"{quote(text)} is not a {what}. {fix}" if text else f"Nothing was typed. {fix}"
