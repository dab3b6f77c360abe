"""The judgement behind `bot:steady`. It needs only a view, and remembers nothing."""

from msgspec.structs import replace

from tuple_out_cli.games.quaranta.bots.hand_cost import LOOSE, Outlook
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN
from tuple_out_cli.games.quaranta.melds import cards_in
from tuple_out_cli.games.quaranta.moves import Discard, Lay, Move, Word
from tuple_out_cli.games.quaranta.openings import openings
from tuple_out_cli.games.quaranta.pack import JOKER, without
from tuple_out_cli.games.quaranta.plays import best_play
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase, View

# What a discard must gain to be worth more than an unknown card, or than a smaller hand.
_WORTH_TAKING = 90
_WORTH_BUYING = 60
_MOST_WEIGHED = 24  # a large hand can hold hundreds of Two Pairs


def steady_move(view: View, rules: Rules) -> Move:
    if view.phase is Phase.DRAW:
        return Word.TAKE if _should_take(view) else Word.DRAW
    if view.phase is Phase.BUY:
        return Word.BUY if _should_buy(view, rules) else Word.PASS
    if not view.just_opened and (play := best_play(view) if view.is_open else best_opening(view)):
        return play
    return Discard(Outlook(view, view.hand).best_discard(discardable(view))[1])


def _should_take(view: View) -> bool:
    top = view.discards[-1]
    hand = (*view.hand, top)
    if top == JOKER or opens_with_top(view):
        return True
    outlook = Outlook(view, hand)
    after, _ = outlook.best_discard(discardable(replace(view, hand=hand, taken=top)))
    return outlook.cost([top]) - after >= _WORTH_TAKING


def _should_buy(view: View, rules: Rules) -> bool:
    top = view.discards[-1]
    outlook = Outlook(view, (*view.hand, top))
    return outlook.cost([top]) - outlook.cost() >= _WORTH_BUYING + LOOSE * rules.buy_penalty


def opens_with_top(view: View) -> bool:
    """Whether the top discard completes the contract, which it is never right to miss."""
    hand = (*view.hand, view.discards[-1])
    if view.is_open or not openings(hand, view.contract, view.jokers_open):
        return False
    if view.jokers_open:
        return view.contract is ALL_DOWN or not openings(view.hand, view.contract, jokers=True)
    # Here a joker opens nothing, so it stands in for a stock card that is no help.
    return not openings((*view.hand, JOKER), view.contract)


def best_opening(view: View) -> Lay | None:
    """The opening that leaves the best hand."""
    choices = openings(view.hand, view.contract, view.jokers_open)
    if len(choices) < 2:
        return Lay(choices[0]) if choices else None
    opened = (True,) * len(view.opened)

    def cost_after(move: Lay) -> int:
        after = replace(view, opened=opened, table=view.table + move.melds)
        return Outlook(after, without(view.hand, cards_in(move.melds))).cost()

    return min(map(Lay, choices[:_MOST_WEIGHED]), key=cost_after)
