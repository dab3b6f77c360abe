"""The judgement behind `bot:sharp` and the hint. All that it remembers is in the view."""

from msgspec.structs import replace

from tuple_out_cli.games.quaranta.bots.hand_cost import LOOSE
from tuple_out_cli.games.quaranta.bots.prospects import Prospects, prospects_of
from tuple_out_cli.games.quaranta.bots.steady import best_opening, opens_with_top
from tuple_out_cli.games.quaranta.bots.weights import WEIGHTS
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, FORTY
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.moves import Discard, Lay, Move, TablePlay, Word
from tuple_out_cli.games.quaranta.pack import JOKER
from tuple_out_cli.games.quaranta.plays import best_play, can_go_out
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.search import melds_in
from tuple_out_cli.games.quaranta.state import Phase, View

_SEEN = 3  # a card seen in another hand is as bad as so many unseen ones


def sharp_move(view: View) -> Move:
    if view.phase is Phase.DRAW:
        return Word.TAKE if _should_take(view) else Word.DRAW
    if view.phase is Phase.BUY:
        return Word.BUY if _should_buy(view) else Word.PASS
    if not view.just_opened and (play := _play(view) if view.is_open else best_opening(view)):
        return play
    return Discard(prospects_of(view, view.hand).choose_discard(discardable(view))[1])


def _play(view: View) -> TablePlay | None:
    play = best_play(view)
    if not isinstance(play, Lay):
        return play
    prospects = prospects_of(view, view.hand)
    if not _may_wait(view, prospects):
        return Lay(tuple(_safest(meld, view, prospects) for meld in play.melds))
    # While nobody else can play, a meld costs nothing to keep, and what fits it is still discarded.
    if sum(view.opened) == 1 and not view.rules.play_on_opening:
        return best_play(view, new_melds=False)
    # A joker on the table is soon won by somebody else.
    plain = tuple(meld for meld in play.melds if meld.wild is None)
    return Lay(plain) if plain else best_play(view, new_melds=False)


def _safest(meld: Meld, view: View, prospects: Prospects) -> Meld:
    """The same cards, with their joker declared as the card that others are least likely to get."""
    if meld.wild is None:
        return meld
    held = [card for seat, card in view.known if seat != view.seat]
    size = len(meld.faces)
    ways = {way.wild: way for way in melds_in(meld.cards) if way.wild and len(way.faces) == size}
    return ways[min(ways, key=lambda wild: prospects.in_play[wild] + _SEEN * held.count(wild))]


def _may_wait(view: View, prospects: Prospects) -> bool:
    """Whether melds can stay in hand: nobody is nearly out, and a loose card can be discarded."""
    for seat, held in enumerate(view.held):
        may_play = view.opened[seat] or view.rules.play_on_opening
        is_close = view.contracts[seat] == ALL_DOWN.number or (
            may_play and held <= WEIGHTS.hold_above
        )
        if is_close and seat != view.seat:
            return False
    if can_go_out(view):
        return False
    return prospects.choose_discard(discardable(view))[0] < prospects.cost()


def _should_take(view: View) -> bool:
    top = view.discards[-1]
    if top == JOKER or opens_with_top(view):
        return True
    hand = (*view.hand, top)
    prospects = prospects_of(view, hand)
    after, _ = prospects.best_discard(discardable(replace(view, hand=hand, taken=top)))
    if view.is_open:
        enough = WEIGHTS.take_open
    elif view.contract is FORTY:
        enough = WEIGHTS.take_forty
    else:
        enough = WEIGHTS.take_all_down if view.contract is ALL_DOWN else WEIGHTS.take_closed
    return prospects.cost([top]) - after >= enough


def _should_buy(view: View) -> bool:
    top, terms = view.discards[-1], view.contract
    if view.is_open:
        enough = WEIGHTS.buy_open
    elif terms is ALL_DOWN:
        enough = WEIGHTS.buy_all_down
    else:
        enough = WEIGHTS.buy_hard if terms.number >= FORTY.number else WEIGHTS.buy_closed
    prospects = prospects_of(view, (*view.hand, top))
    return prospects.cost([top]) - prospects.cost() >= enough + LOOSE * view.rules.buy_penalty
