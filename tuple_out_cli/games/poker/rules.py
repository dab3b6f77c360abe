"""The rules say what five cards make, what each class of hand pays, and when a game must end."""

from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import pairwise
from typing import Annotated

import msgspec

from tuple_out_cli.core.cards import Card, rank_of, suit_of
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import quote

# What five cards make


Cards = tuple[Card, ...]
Hold = tuple[int, ...]  # These are the places of the cards kept, from 0 and lowest first.
Matches = tuple[int, ...]  # These are the sizes of the groups of equal rank, smallest first.

HAND_SIZE = 5
PLACES: Hold = tuple(range(HAND_SIZE))
JACK = 11
ACE = 14
ROYAL = frozenset(range(10, ACE + 1))
STRAIGHTS = (
    frozenset((ACE, 2, 3, 4, 5)),
    *(frozenset(range(low, low + HAND_SIZE)) for low in range(2, 11)),
)


class Hand(StrEnum):
    """These are the classes of hand, best first. A royal flush is not also a flush."""

    ROYAL_FLUSH = auto()
    STRAIGHT_FLUSH = auto()
    FOUR_OF_A_KIND = auto()
    FULL_HOUSE = auto()
    FLUSH = auto()
    STRAIGHT = auto()
    THREE_OF_A_KIND = auto()
    TWO_PAIR = auto()
    JACKS_OR_BETTER = auto()
    ONE_PAIR = auto()
    HIGH_CARD = auto()

    @property
    def words(self) -> str:
        return self.replace("_", " ")

    @property
    def label(self) -> str:
        return self.words.capitalize()


HANDS = tuple(Hand)
_MATCHED = {
    (4,): Hand.FOUR_OF_A_KIND,
    (2, 3): Hand.FULL_HOUSE,
    (3,): Hand.THREE_OF_A_KIND,
    (2, 2): Hand.TWO_PAIR,
}


def judge(cards: Sequence[Card]) -> Hand:
    """Give the class of a hand of five cards."""
    ranks = [rank_of(card) for card in cards]
    groups = groups_of(ranks)
    if groups:
        return grouped_hand(groups)
    suited = is_suited(cards)
    run = frozenset(ranks)
    if run in STRAIGHTS:
        return straight_hand(run, suited)
    if suited:
        return Hand.FLUSH
    return Hand.HIGH_CARD


def groups_of(ranks: list[int]) -> dict[int, int]:
    """Give each rank that comes more than once, with how often it comes."""
    groups = {}
    for rank in ranks:
        size = ranks.count(rank)
        if size > 1:
            groups[rank] = size
    return groups


def is_suited(cards: Sequence[Card]) -> bool:
    return len(set(map(suit_of, cards))) == 1


def grouped_hand(groups: dict[int, int]) -> Hand:
    """Give the class of a hand with these groups, of which there is at least one."""
    matches = tuple(sorted(groups.values()))
    return matched_hand(matches, is_high=max(groups) >= JACK)


def matched_hand(matches: Matches, is_high: bool) -> Hand:
    """Give the class of a hand in which ranks repeat. `is_high` says that jacks or better do."""
    if matches in _MATCHED:
        return _MATCHED[matches]
    if is_high:
        return Hand.JACKS_OR_BETTER
    return Hand.ONE_PAIR


def straight_hand(run: frozenset[int], suited: bool) -> Hand:
    """Give the class of five ranks in a row."""
    if not suited:
        return Hand.STRAIGHT
    if run == ROYAL:
        return Hand.ROYAL_FLUSH
    return Hand.STRAIGHT_FLUSH


def held_cards(cards: Cards, hold: Hold) -> Cards:
    return tuple(cards[place] for place in hold)


def after_draw(cards: Cards, hold: Hold, drawn: Cards) -> Cards:
    """Give the final hand. Held cards stay in place, and new ones fill the gaps from the left."""
    final = list(cards)
    gaps = [place for place in PLACES if place not in hold]
    for place, card in zip(gaps, drawn, strict=True):
        final[place] = card
    return tuple(final)


# The funds and the pay table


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
_USUAL_PAYS = (250, 50, 25, 9, 6, 4, 3, 2, 1, 0, 0)


class Rules(msgspec.Struct, frozen=True):
    """A preset chooses the starting funds, and what each of `HANDS` pays, in that order."""

    funds: Annotated[int, Key(since=1)] = 100
    pays: Annotated[tuple[int, ...], Key(since=1)] = _USUAL_PAYS

    def pay(self, hand: Hand) -> int:
        """Give what each dollar bet comes back as."""
        return self.pays[HANDS.index(hand)]

    @property
    def table(self) -> dict[Hand, int]:
        """Give the rows to show: the usual nine, and the two below them only where they pay."""
        rows = zip(HANDS, self.pays, strict=True)
        return {hand: pay for hand, pay in rows if pay or hand not in _SELDOM_PAID}


def is_over(funds: int, hands_played: int) -> bool:
    """Say whether the game ends here, whatever the player wants."""
    return funds <= 0 or funds >= BANK or hands_played >= MAX_HANDS


def read_rules(fields: Fields) -> Rules:
    for key in _HAND_KEYS:
        if key in fields:
            fields.refuse(f"{quote(key)} is part of the pay table. Move it below a [pays] line.")
    fields.allow_only(_KEYS, _SYNONYMS)
    usual = Rules()
    pays = usual.pays
    if "pays" in fields:
        pays = _read_pays(fields.table("pays"))
    funds = fields.integer("funds", 1, MAX_FUNDS, usual.funds)
    return Rules(funds, pays)


def _read_pays(fields: Fields) -> tuple[int, ...]:
    fields.allow_only(_HAND_KEYS, _HAND_SYNONYMS, outer_keys=_KEYS)
    pays = tuple(fields.integer(key, 0, MAX_PAY, 0) for key in _HAND_KEYS)
    if not any(pays):
        fields.refuse("no hand pays anything. Add a line such as jacks_or_better = 1.")
    return pays


def write_rules(rules: Rules) -> Json:
    pays = {hand.value: pay for hand, pay in rules.table.items()}
    return {"funds": rules.funds, "pays": pays}


def doubts(rules: Rules) -> list[str]:
    """Warn of each hand that pays less than the one below it, most often a row left out."""
    warnings = []
    for better, worse in pairwise(HANDS):
        if rules.pay(better) >= rules.pay(worse):
            continue
        warning = (
            f"{quote(better)} pays {rules.pay(better):,}, less than {quote(worse)}, which pays "
            f"{rules.pay(worse):,}."
        )
        if not rules.pay(better):
            warning += " A hand not in [pays] pays 0."
        warnings.append(warning)
    return warnings


# The rules in words


_TAKES_NO_ARTICLE = (Hand.FOUR_OF_A_KIND, Hand.THREE_OF_A_KIND, Hand.TWO_PAIR, Hand.JACKS_OR_BETTER)


def money(dollars: int) -> str:
    return f"${dollars:,}"


def name_hand(hand: Hand) -> str:
    """Give a class of hand as a sentence names it, such as "a flush" or "two pair"."""
    if hand is Hand.ONE_PAIR:
        return "a low pair"
    if hand in _TAKES_NO_ARTICLE:
        return hand.words
    return f"a {hand.words}"


def how_to_play(rules: Rules) -> list[str]:
    return [
        f"You start with {money(rules.funds)}. The money that you leave with is your score.",
        "Bet, get five cards, and hold the ones you like. The rest are replaced once.",
        "Your hand pays your bet times its row. Jacks or better: a pair of J, Q, K, A.",
    ]


def explain(rules: Rules) -> list[str]:
    rows = ", ".join(f"{hand.words} {pay:,}" for hand, pay in rules.table.items())
    pay_table = f"The pay table: {rows}."
    if not rules.pay(Hand.HIGH_CARD):
        pay_table += " Anything else pays 0."
    return [*how_to_play(rules), pay_table]


def summarize(rules: Rules) -> str:
    pays = "/".join(str(pay) for pay in rules.table.values())
    return f"{money(rules.funds)} to start, pays {pays}"
