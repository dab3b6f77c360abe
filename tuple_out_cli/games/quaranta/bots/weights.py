"""What `bot:sharp` makes of things, on the scale where a loose card costs 100."""

from typing import NamedTuple


class Weights(NamedTuple):
    take_closed: int = 170  # the gain for which a discard beats an unknown card, before opening
    take_forty: int = 85
    take_open: int = 100
    take_all_down: int = 85
    buy_closed: int = -15  # the gain for which a card is worth a larger hand, before opening
    buy_hard: int = -35  # the same, toward Forty, Four of a Kind or a Straight Flush
    buy_open: int = 50
    buy_all_down: int = -35
    near_meld: int = 165
    each_out: int = 12
    link: int = 3  # off a card, for each live card that would meld it in some other way
    spare_aim: int = 300  # off a card, times the log of how much likelier it makes an opening
    forty: int = 1  # off a near meld toward Forty, for each of its points
    promise: int = 2  # off a loose card, for each live card that would let it be played
    feeds_meld: int = 10  # on a discard, for each near meld of another's that it may complete
    feeds_opening: int = 80  # and for each sign that another needs it to open
    points_calm: int = 1  # for each point of a card
    points_late: int = 3  # the same, once another player is nearly out
    hold_above: int = 2  # a joker's meld waits while each open player has more cards than this


WEIGHTS = Weights()
