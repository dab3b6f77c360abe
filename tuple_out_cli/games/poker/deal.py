"""What a seed deals. It is a promise to users: no order here may change."""

import random
from collections.abc import Iterator

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.chance import Purpose, Stream, game_key
from tuple_out_cli.core.match import Chance
from tuple_out_cli.games.poker.engine import Phase, State
from tuple_out_cli.games.poker.hands import Cards

_NEW_DECK = tuple(rank + suit for suit in "hcsd" for rank in "A23456789TJQK")


def shuffled_decks(seed: int, number: int) -> Iterator[list[Card]]:
    """A deck for each hand of game `number`, to be dealt from its end."""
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


def seeded_dealer(seed: int, number: int) -> Chance[State, Cards]:
    decks = shuffled_decks(seed, number)
    deck: list[Card] = []

    def deal(state: State) -> Cards:
        if state.phase is Phase.DEAL:
            deck[:] = next(decks)
        return tuple(deck.pop() for _ in range(state.cards_due))

    return deal
