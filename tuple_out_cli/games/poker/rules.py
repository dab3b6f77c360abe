"""The starting funds and the pay table, and how a preset spells them."""

from itertools import pairwise
from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.poker.hands import HANDS, Hand

MAX_FUNDS = 10**9
MAX_PAY = 10**6
# The largest bet times the largest pay must still fit a record's 64-bit score.
BANK = 10**12
MAX_HANDS = 10_000

_KEYS = (*SHARED_KEYS, "funds", "pays")
_SYNONYMS = {"money": "funds", "credits": "funds", "pay_table": "pays", "name": "description"}
_HAND_KEYS = [hand.value for hand in HANDS]
_HAND_SYNONYMS = {"royal": "royal_flush", "quads": "four_of_a_kind", "trips": "three_of_a_kind"}
_SELDOM_PAID = (Hand.ONE_PAIR, Hand.HIGH_CARD)


class Rules(msgspec.Struct, frozen=True):
    funds: Annotated[int, Key(since=1)] = 100
    pays: Annotated[tuple[int, ...], Key(since=1)] = (
        250,
        50,
        25,
        9,
        6,
        4,
        3,
        2,
        1,
        0,
        0,
    )  # in the order of HANDS

    def pay(self, hand: Hand) -> int:
        """What each dollar bet comes back as."""
        return self.pays[HANDS.index(hand)]

    @property
    def table(self) -> dict[Hand, int]:
        """The rows to show: the usual nine, and the two below them only where they pay."""
        rows = zip(HANDS, self.pays, strict=True)
        return {hand: pay for hand, pay in rows if pay or hand not in _SELDOM_PAID}


def is_over(funds: int, hands_played: int) -> bool:
    """Whether the game ends here, whatever the player wants."""
    return not 0 < funds < BANK or hands_played >= MAX_HANDS


def read_rules(fields: Fields) -> Rules:
    for key in _HAND_KEYS:
        if key in fields:
            fields.refuse(f"{quote(key)} is part of the pay table. Move it below a [pays] line.")
    fields.allow_only(_KEYS, _SYNONYMS)
    usual = Rules()
    pays = _read_pays(fields.table("pays")) if "pays" in fields else usual.pays
    return Rules(fields.integer("funds", 1, MAX_FUNDS, usual.funds), pays)


def _read_pays(fields: Fields) -> tuple[int, ...]:
    fields.allow_only(_HAND_KEYS, _HAND_SYNONYMS, outer_keys=_KEYS)
    pays = tuple(fields.integer(key, 0, MAX_PAY, 0) for key in _HAND_KEYS)
    if not any(pays):
        fields.refuse("no hand pays anything. Add a line such as jacks_or_better = 1.")
    return pays


def write_rules(rules: Rules) -> Json:
    return {"funds": rules.funds, "pays": {hand.value: pay for hand, pay in rules.table.items()}}


def doubts(rules: Rules) -> list[str]:
    """A better hand that pays less is most often a row left out by mistake."""
    return [
        f"{quote(better)} pays {rules.pay(better):,}, less than {quote(worse)}, which pays "
        f"{rules.pay(worse):,}." + ("" if rules.pay(better) else " A hand not in [pays] pays 0.")
        for better, worse in pairwise(HANDS)
        if rules.pay(better) < rules.pay(worse)
    ]
