"""The rule to remember, and the quick price of a hold."""

import random
import re
from pathlib import Path

import pytest

from tests.harness import run
from tuple_out_cli.core.cards import DECK
from tuple_out_cli.games.poker.coaching import kind_of, rule_to_remember
from tuple_out_cli.games.poker.odds import loss_of, rank_holds
from tuple_out_cli.games.poker.rules import Rules

USUAL = Rules()
FULL_PAY = Rules(pays=(800, 50, 25, 9, 6, 4, 3, 2, 1, 0, 0))
RICH_STRAIGHTS = Rules(pays=(250, 50, 25, 9, 6, 12, 3, 2, 1, 0, 0))
ONLY_JUNK = Rules(pays=(0,) * 10 + (1,))
CLOSE_CALL = "A close call, which other cards can turn: here, prefer"
HERE = "With these cards, prefer"
OPEN_STRAIGHT = "four to an open straight with no high card"


@pytest.mark.parametrize(
    ("cards", "rules", "rule"),
    [
        ("5c 5d 6h 7s 8c", USUAL, f"Prefer a low pair to {OPEN_STRAIGHT}."),
        ("5c 5d 6h 7s 8c", RICH_STRAIGHTS, f"{HERE} {OPEN_STRAIGHT} to a low pair."),
        ("5c 5d 2c 9c Kc", USUAL, "Prefer four to a flush to a low pair."),
        ("Kd 5c 2c 9c Kc", USUAL, "Prefer a high pair to four to a flush."),
        ("Ah Kh Qh Jh 2h", USUAL, "Prefer four to a royal flush to a made flush."),
        ("6h 4s Kd Ks 2d", USUAL, "Keep no kicker beside a high pair."),
        ("2c 4d 7h 9s Tc", USUAL, f"{CLOSE_CALL} five new cards to one low card."),
        (
            "2c 4d 7h 9s Kc",
            ONLY_JUNK,
            "No usual hold is best here: this pay table rewards a high card.",
        ),
    ],
)
def test_the_rule_follows_the_pay_table(cards, rules, rule):
    assert rule_to_remember(rank_holds(tuple(cards.split()), rules), rules) == rule


def test_a_mistake_of_the_right_kind_is_told_what_it_misses():
    options = rank_holds(("Ah", "Qs", "Jd", "7h", "5c"), USUAL)
    chosen = next(option for option in options if option.cards == ("Ah", "Qs"))
    assert rule_to_remember(options, USUAL, chosen).endswith("more ways to make a straight.")


@pytest.mark.slow
@pytest.mark.parametrize("rules", [USUAL, RICH_STRAIGHTS, ONLY_JUNK])
def test_every_hold_is_priced_as_it_is_ranked_and_no_rule_goes_against_the_best(rules):
    shuffler = random.Random(5)
    for _ in range(6):
        dealt = tuple(shuffler.sample(DECK, 5))
        best, *_ = options = rank_holds(dealt, rules)
        for option in options:
            loss = best.expected_return - option.expected_return
            assert loss_of(dealt, option.cards, rules) == loss
            if re.search("[Pp]refer", rule := rule_to_remember(options, rules, option)):
                assert loss > 0
                assert rule.endswith(f"refer {kind_of(best.cards)} to {kind_of(option.cards)}.")


def test_a_hint_shows_the_places_that_part_two_holds_and_names_equals():
    """Only a royal flush pays, so the best hold makes 1 in 178,365, and the next 3 in 1,533,939."""
    Path("royal.toml").write_text('game = "poker"\n[pays]\nroyal_flush = 1')
    shown = run("arcade poker --variant royal.toml --advise Ah,2c,4d,7s,8c").out
    best, second, *_ = re.findall(r" (0\.\d+) +\S+%$", shown, re.M)
    assert (best, second) == (f"{1 / 178_365:.5f}", f"{3 / 1_533_939:.5f}")
    assert best != second
    assert "Just as good: type 0123." in run("arcade poker --advise Ah,Ad,As,Ac,5c").out


@pytest.mark.slow
@pytest.mark.parametrize("rules", [USUAL, FULL_PAY, RICH_STRAIGHTS])
def test_a_rule_that_is_told_as_general_holds_on_other_deals_too(rules):
    shuffler = random.Random(1)
    told, reversals = set(), set()
    for _ in range(300):
        best, *others = options = rank_holds(tuple(shuffler.sample(DECK, 5)), rules)
        told.add(rule_to_remember(options, rules))
        worse = {kind_of(option.cards) for option in others} - {kind_of(best.cards)}
        reversals |= {f"Prefer {kind} to {kind_of(best.cards)}." for kind in worse}
    assert told & reversals == set()
    general = [rule for rule in told if rule.startswith("Prefer")]
    assert len(general) > 20 or rules == RICH_STRAIGHTS
