"""What `bot:sharp` makes of things, on the scale where a loose card costs 100."""

from typing import NamedTuple


class Weights(NamedTuple):
    take_closed: int = 200  # the gain for which a discard beats an unknown card, before opening
    take_open: int = 90
    take_all_down: int = 90
    buy_closed: int = -20  # the gain for which a card is worth a larger hand, before opening
    buy_hard: int = -50  # the same, toward Forty, Four of a Kind or a Straight Flush
    buy_open: int = 20
    buy_all_down: int = -10
    near_meld: int = 160
    each_out: int = 12
    spare_aim: int = 40  # off a card that serves another way to the contract
    forty: int = 3  # off a near meld toward Forty, for each of its points
    promise: int = 2  # off a loose card, for each live card that would let it be played
    feeds_meld: int = 40  # on a discard, for each near meld of another's that it may complete
    feeds_opening: int = 60  # and for each sign that another needs it to open
    points_calm: int = 1  # for each point of a card
    points_late: int = 3  # the same, once another player is nearly out
    hold_above: int = 3  # melds stay in hand while each open player has more cards than this


WEIGHTS = Weights()
