"""Chance: the deal of each hand, and the order of each new stock."""

import msgspec

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.core.match import Chance
from tuple_out_cli.games.quaranta.pack import HAND_SIZE, PACK, Cards, by_suit
from tuple_out_cli.games.quaranta.state import Phase, State


class Deal(msgspec.Struct, frozen=True):
    hands: tuple[Cards, ...]  # by seat
    upcard: Card
    stock: Cards  # top first

    def is_whole(self, players: int) -> bool:
        """Whether it is the 108 cards, with 13 for each player."""
        cards = [card for hand in self.hands for card in hand] + [self.upcard, *self.stock]
        sizes = [len(hand) for hand in self.hands]
        return sizes == [HAND_SIZE] * players and sorted(cards) == sorted(PACK)


def seeded_cards(seed: int, number: int) -> Chance[State, Deal | Cards]:
    """Every shuffle has a stream of its own, so no move changes what a later hand is dealt."""
    key = game_key(seed, number, Purpose.DEAL)

    def fall(state: State) -> Deal | Cards:
        hand_key = splitmix(key, len(state.sheet) + 1)
        if state.phase is Phase.RESHUFFLE:
            stream = Stream(splitmix(hand_key, state.reshuffles + 2))
            return tuple(stream.shuffled(state.discards[:-1]))
        cards = Stream(splitmix(hand_key, 1)).shuffled(PACK)
        dealt = HAND_SIZE * len(state.contracts)
        hands = (by_suit(cards[first : first + HAND_SIZE]) for first in range(0, dealt, HAND_SIZE))
        return Deal(tuple(hands), cards[dealt], tuple(cards[dealt + 1 :]))

    return fall
