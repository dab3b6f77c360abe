"""How likely a discard is to help another player, judged from what each took and left."""

from functools import cache
from itertools import combinations

from tuple_out_cli.core.cards import DECK, Card
from tuple_out_cli.games.quaranta.bots.hand_cost import THIRDS
from tuple_out_cli.games.quaranta.contracts import STRAIGHT_FLUSH, contract
from tuple_out_cli.games.quaranta.openings import FLUSHES
from tuple_out_cli.games.quaranta.state import View

_DECLINED = 0.15  # what is left of a chance, once a player has let go by a card that it would use
_KEPT_TOGETHER = 2.0  # two cards that go together are held more often than a deal would have it


@cache
def _pairs_wanting(card: Card) -> list[tuple[Card, Card]]:
    partners = [other for other in DECK if (card, other) in THIRDS]
    return [pair for pair in combinations(partners, 2) if card in THIRDS.get(pair, ())]


class Danger:
    def __init__(self, view: View, in_play: dict[Card, int]) -> None:
        self._view, self._in_play = view, in_play
        self._declined = {each.card for each in view.thrown if each.taker is None}
        self._known = {
            seat: [card for holder, card in view.known if holder == seat]
            for seat in range(len(view.held))
            if seat != view.seat
        }
        self._unseen = max(sum(in_play.values()), 1)

    def of_meld(self, card: Card) -> float:
        """About how many of the others' near melds the card would complete."""
        total = 0.0
        for seat, known in self._known.items():
            share = (self._view.held[seat] - len(known)) / self._unseen
            for pair in _pairs_wanting(card):
                first, second = (1 if c in known else share * self._in_play[c] for c in pair)
                was_declined = not self._declined.isdisjoint(THIRDS[pair])
                total += first * second * (_DECLINED if was_declined else _KEPT_TOGETHER)
        return total

    def of_opening(self, card: Card) -> float:
        """How many cards, picked up by players who have yet to open, point to this one."""
        view, count = self._view, 0
        for seat, known in self._known.items():
            terms = contract(view.contracts[seat])
            if view.opened[seat] or card in known:
                continue
            if terms is STRAIGHT_FLUSH:
                flushes = (faces for faces in FLUSHES if card in faces)
                count += max((sum(face in known for face in faces) for faces in flushes), default=0)
            elif terms.sets:
                count += sum(held[0] == card[0] for held in known)
        return count * (_DECLINED if card in self._declined else 1)
