"""A strategy card is read here from its words alone, and played on the engine."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from tests.games.tuple_out.strategies import rules_of
from tests.harness import run
from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.games.tuple_out.analysis import strategy_card as cards
from tuple_out_cli.games.tuple_out.bots import make_bot
from tuple_out_cli.games.tuple_out.engine import Engine

DOCS = Path(__file__).parents[4] / "docs" / "solver.md"


class Reader:
    """This player knows only the card's sentences, and asks the engine what a move would do."""

    def __init__(self, sentences, rules):
        self.sentences = sentences
        self.rules = rules
        self.engine = Engine(rules, [0, 0])

    def choose(self, state):
        for sentence in self.sentences:
            *conditions, action = sentence.lower().removesuffix(".").split(", ")
            if all(self.holds(condition, state) for condition in conditions):
                if action == "stop":
                    return ()
                if dice := self.dice_for(action, state):
                    return tuple(dice)
        raise AssertionError("No line of the card fits.")

    def holds(self, words, state):
        hand = state.hand
        stopped, (ended,) = self.engine.apply(state, ())
        if words.endswith(" (but not in a play-off)"):
            return not state.play_off and self.holds(words.partition(" (")[0], state)
        if words.startswith("if stopping would"):
            loses = stopped.winners == (1 - state.seat,)
            gains_nothing = ended.after.added <= ended.after.taken
            return ("lose the game" in words and loses) or ("nothing" in words and gains_nothing)
        if found := re.fullmatch(r"if your score plus these points is (\d+) to (\d+)", words):
            return int(found[1]) <= state.own_score + hand.points <= int(found[2])
        if found := re.fullmatch(r"(.*?) (\d+)(?: points?)? or (more|less)", words):
            value = {
                "on": hand.points,
                "if your score is": state.own_score,
                "if your score plus these points is": state.own_score + hand.points,
                "if a rival's score is": state.scores[1 - state.seat],
            }[found[1]]
            return is_within(value, found[2], found[3])
        return {
            "otherwise": True,
            "with a pair": len(set(hand.dice)) < len(hand.dice),
            "with no pair": len(set(hand.dice)) == len(hand.dice),
            "if stopping wins the game": stopped.winners == (state.seat,),
        }[words]

    def dice_for(self, words, state):
        free = list(state.hand.free)
        if found := re.fullmatch(r"re-roll the (.*) that could (.*)", words):
            return self.aim(found[1], found[2], state)
        if found := re.fullmatch(r"keep what you have of (\S+) and (.*)", words):
            free = sorted((Counter(free) - Counter(map(int, found[1].split("-")))).elements())
            words = found[2].replace("other ", "")
        if found := re.fullmatch(r"re-roll every free die showing (\d+) or (more|less)", words):
            return [face for face in free if is_within(face, found[1], found[2])]
        return {
            "re-roll every free die": free,
            "re-roll the lowest free die": free[:1],
            "re-roll the highest free die": free[-1:],
            "re-roll every free die showing an odd number": [face for face in free if face % 2],
            "re-roll every free die showing an even number": [n for n in free if n % 2 == 0],
        }[words]

    def aim(self, which, goal, state):
        moves = [move for move in self.engine.legal_moves(state) if self.could(goal, move, state)]
        fewest = 1 if "single" in which else min(map(len, moves), default=0)
        moves = [move for move in moves if len(move) == fewest]
        if "lowest" in which:
            return min(moves, default=())
        return max(moves, key=lambda move: move[::-1], default=())

    def could(self, goal, move, state):
        if not move:
            return False
        rolling, _ = self.engine.apply(state, move)
        for thrown in product(self.rules.faces, repeat=len(move)):
            after, (rolled, *ended) = self.engine.resolve(rolling, thrown)
            if not ended:
                after, _ = self.engine.apply(after, ())
            if goal == "win the game" and after.winners == (state.seat,):
                return True
            if any(goal == f"make {bonus.words}" for bonus in rolled.hand.bonuses):
                return True
        return False


def is_within(value, limit, side):
    return value >= int(limit) if side == "more" else value <= int(limit)


def first_seats_chance(players, rules):
    """List every state that these players can reach, and pass the chances along until all end."""
    engine = Engine(rules, [0, 0])

    def following(state):
        if state.actor != CHANCE:
            return [engine.apply(state, players[state.seat].choose(state))[0]]
        throws = product(rules.faces, repeat=rules.dice - len(state.kept))
        return [engine.resolve(state, thrown)[0] for thrown in throws]

    states = [engine.start()]
    numbers = {states[0]: 0}
    links = []
    shares = {}
    for number, state in enumerate(states):
        if state.actor == NOBODY:
            shares[number] = (0 in state.winners) / len(state.winners)
            continue
        afters = following(state)
        for after in afters:
            # Counts that the rules ignore would make the states endless.
            position = after.position if rules.turns else replace(after.position, round=1)
            alike = replace(after, rolls=0, position=position)
            if alike not in numbers:
                numbers[alike] = len(states)
                states.append(alike)
            links.append((number, numbers[alike], 1 / len(afters)))

    sources, targets, chances = map(np.array, zip(*links, strict=True))
    present = np.zeros(len(states))
    present[0] = 1
    won = 0
    while present.sum() > 1e-12:
        won += present[list(shares)] @ list(shares.values())
        present = np.bincount(targets, present[sources] * chances, len(states))
    return won


ONES_WIN = {"when": "tuple_out", "face": 1, "wins": True}
COSTLY = {"when": "tuple_out", "penalty": 3}
CREW = [{"unless": "contains", "dice": [2, 3], "multiplier": 0}]


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"target": 14},
        {"target": 13, "exact_finish": True},
        {"target": 12, "bonus": [{"when": "all_odd", "multiplier": 2}], "reroll": "all"},
        {"turns": 1, "faces": 4, "bonus": [{"when": "straight", "points": 9}]},
        {"turns": 1, "dice": 4, "fix_at": 3, "max_rolls": 2, "bonus": CREW},
        {"turns": 2, "lowest_wins": True},
        {"target": 10, "last_turn": True, "opening": 6},
        {"target": 12, "last_turn": True},
        {"turns": 1, "tie_break": True},
        {"turns": 2, "bonus": [{"when": "exact", "dice": [1, 1, 2], "wins": True}]},
        {"target": 9, "finish_round": True, "tie_break": True, "bonus": [COSTLY]},
        {"target": 9, "lowest_wins": True, "last_turn": True, "tie_break": True}
        | {"bonus": [ONES_WIN]},
    ],
    ids=str,
)
def test_the_card_as_worded_wins_as_often_as_it_says(keys):
    rules = rules_of(**{"faces": 3, **keys})
    card = cards.strategy_card(rules)
    reader = Reader(card.rules, rules)
    perfect = make_bot("bot:optimal", rules, 2)
    perfect.prepare()
    starting = first_seats_chance([reader, perfect], rules)
    second = 1 - first_seats_chance([perfect, reader], rules)
    assert card.win_chance == pytest.approx((starting + second) / 2, abs=1e-7)
    assert card.win_chance > 0.45


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bonus", "bullseye", "all-or-nothing"])
def test_hard_presets_have_the_cards_that_the_manual_says(name):
    (analysis,) = run(f"variants analyze {name} --strategy --format json").json
    card = analysis["card"]
    assert card["win_chance"] >= 0.45
    assert f"| `{name}` | {len(card['rules'])} | {card['win_chance']:.1%} |" in DOCS.read_text()


@pytest.mark.slow
def test_a_game_too_long_to_follow_still_gets_a_card_that_plays_for_points():
    card = cards.strategy_card(rules_of(target=10_000, reroll="all"))
    assert card.win_chance is None
    assert card.points_lost < 0.1


def test_without_a_choice_the_card_is_perfect():
    card = cards.strategy_card(rules_of(target=9, max_rolls=1))
    assert (card.rules, card.win_chance) == (["No roll offers a choice."], pytest.approx(0.5))
