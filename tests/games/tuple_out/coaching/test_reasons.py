"""Every number in a hint's reason is reckoned again, by throwing the dice in every way."""

import random
import re
from collections import Counter
from functools import cache
from itertools import count, product

import pytest

from tests.games.setups import run_between
from tests.games.tuple_out import brute_force
from tests.games.tuple_out.slow_table import Going, Over, following
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.scoring import judge_roll
from tuple_out_cli.table.table import Table
from tuple_out_cli.ui.variants import list_presets

NAMES = ["ana", "bo", "cy"]
PRESETS = [
    each["name"] for each in list_presets() if each["built_in"] and each["game"] == GAME.name
]
WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
ODDS = r"(every time|(?:about )?\w+ times? in [\w,]+)"
DICE = r"re-rolling the [\d, and]+?"
OTHER = rf"(?:stopping|{DICE})"
NEW = "a new (?:die|roll)"
GENERAL = r"It is close|That wins|On average that"
HINTS = 1000


@cache
def throws(kept, rules):
    """Give the chance of each roll that these kept dice can become."""
    every = list(product(rules.faces, repeat=rules.dice - len(kept)))
    ways = Counter(tuple(sorted(kept + thrown)) for thrown in every)
    return {roll: times / len(every) for roll, times in ways.items()}


def number(word):
    return WORDS.index(word) if word in WORDS else int(word.replace(",", ""))


def says(odds, chance):
    if odds == "every time":
        return chance == pytest.approx(1)
    times, out_of = map(number, re.findall(r"(\w+) times? in ([\w,]+)", odds)[0])
    if not odds.startswith("about"):
        return chance == pytest.approx(times / out_of)
    return abs(chance * out_of - times) <= 0.5 + 1e-9 and 0 < times < out_of


def rounds_to(text, figure):
    return abs(float(text) - figure) <= 0.5 * 10 ** -len(text.partition(".")[2]) + 1e-6


class Reckoning:
    """These are the facts of one hint. Only the worth of a finished turn is the solver's."""

    def __init__(self, rules, state, best, other):
        position = state.position
        missing = frozenset(filter(position.is_missing, range(len(position.scores))))
        round_number = position.round if rules.turns else 1
        self.start = Going(round_number, position.seat, position.scores, position.is_extra, missing)
        self.rules = rules
        self.state = state
        self.dice = state.hand.dice
        self.best = best
        self.other = other
        self.sign = -1 if rules.lowest_wins else 1
        self.held = self.gain(self.dice)
        self.stopped = following(self.start, self.dice, rules)
        self.banked = self.scores_after(self.dice)

    def scores_after(self, roll):
        scores = list(self.start.scores)
        seat = self.start.seat
        scores[seat] = brute_force.new_score(scores[seat], roll, self.rules)
        steal = sum(bonus.steal for bonus in self.rules.bonus) and sum(
            bonus.steal for bonus in brute_force.applying(roll, self.rules)
        )
        if steal and len(scores) > 1:
            rivals = [(seat + step) % len(scores) for step in range(1, len(scores))]
            victim = max(rivals, key=scores.__getitem__)
            loot = min(steal, scores[victim])
            scores[victim] -= loot
            scores[seat] += loot
        return scores

    def gain(self, roll):
        return self.scores_after(roll)[self.start.seat] - self.start.scores[self.start.seat]

    def rolls(self, move):
        return throws(brute_force.rerolls(self.dice, self.rules)[move], self.rules)

    def chance(self, move, holds):
        return sum(chance for roll, chance in self.rolls(move).items() if holds(roll))

    def finishes(self, roll):
        after = following(self.start, roll, self.rules)
        return isinstance(after, Over) and after.winners == (self.start.seat,)

    def is_lost(self, roll):
        bonuses = brute_force.applying(roll, self.rules)
        is_out = brute_force.tuples_out(roll, self.rules)
        if self.rules.lowest_wins:
            return is_out
        must_end = is_out or any(bonus.ends_turn for bonus in bonuses)
        gains = brute_force.points(roll, self.rules) > sum(bonus.penalty for bonus in bonuses)
        return must_end and not gains and not brute_force.wins(roll, self.rules)

    def played_on(self, move, worth):
        """Give a move's average worth, if the rest of the turn is played for the most of it."""
        if not move:
            return worth(self.dice)
        rules = self.rules
        stops = tuple(map(worth, throws((), rules)))
        more_rolls = rules.max_rolls - self.state.hand.roll - 1 if rules.max_rolls else 10_000
        values = best_values(rules, stops, more_rolls)
        return sum(chance * values[roll] for roll, chance in self.rolls(move).items())

    def average(self, move):
        return self.sign * self.played_on(move, lambda roll: self.sign * self.gain(roll))

    def value(self, move):
        valuation = advisor_for(self.rules, len(self.banked)).valuation
        position = self.state.position

        def worth(roll):
            ending = judge_roll(roll, self.rules).ending
            return float(valuation.after(position, ending, position.seat))

        return abs(self.played_on(move, worth))

    def chance_of_a_turn(self, points):
        slow = slow_solver(self.rules)
        return slow.turn(lambda scored: scored >= int(points))

    def lead(self, rival):
        return self.sign * (self.banked[self.start.seat] - self.banked[rival])

    def least_to_win(self, name):
        """Give the fewest plain points with which the rival's next turn would win outright."""
        rival = NAMES.index(name)
        mark = max(self.banked[seat] for seat in range(len(self.banked)) if seat != rival) + 1
        is_last = self.stopped.round == self.rules.turns or mark > (self.rules.target or mark)
        need = (mark if is_last else self.rules.target) - self.banked[rival]
        return need if self.banked[rival] else max(need, self.rules.opening)

    def beats(self, face):
        faces = self.rules.faces
        return sum(self.sign * each > self.sign * int(face) for each in faces) / len(faces)

    def does(self, move, way):
        return self.chance(move, lambda roll: way * self.sign * (self.gain(roll) - self.held) > 0)

    def risks(self, held, odds):
        least = min(map(self.gain, self.rolls(self.other)))
        is_stake = held is None or int(held) == self.held - least
        return is_stake and says(odds, self.chance(self.other, self.is_lost))

    def most(self):
        return max(map(self.gain, self.rolls(self.other))) - self.held


slow_solver = cache(brute_force.SlowSolver)


@cache
def options(rules):
    return {roll: set(brute_force.rerolls(roll, rules).values()) for roll in throws((), rules)}


@cache
def best_values(rules, worths, more_rolls):
    """Give what each roll is worth at best, from what each is worth to stop on."""
    stops = dict(zip(throws((), rules), worths, strict=True))
    values = stops
    every_kept = set().union(*options(rules).values())
    for _ in range(more_rolls):
        keeps = {
            kept: sum(chance * values[roll] for roll, chance in throws(kept, rules).items())
            for kept in every_kept
        }
        earlier = values
        values = {
            roll: max([stops[roll], *map(keeps.get, kept)]) for roll, kept in options(rules).items()
        }
        if max(values[roll] - earlier[roll] for roll in values) < 1e-9:
            break
    return values


DANGER = rf"{DICE} (?:risks these (\d+) points|tuples out|loses the turn) {ODDS}"
FINISHES = rf"the next roll (?:wins the game|reaches \d+) {ODDS}"
CLAIMS = {
    "stopping wins the game": lambda r: r.finishes(r.dice),
    r"stopping reaches (\d+)": lambda r, target: r.banked[0] >= int(target) == r.rules.target,
    "stopping makes sure of a tie": lambda r: r.start.seat in r.stopped.winners,
    "stopping makes sure of a play-off": lambda r: r.start.seat in r.stopped.leaders,
    "stopping on these dice gives you another turn": lambda r: r.stopped.is_extra,
    r"these dice steal (\d+) from (\w+)": lambda r, loot, name: (
        r.start.scores[NAMES.index(name)] - r.banked[NAMES.index(name)] == int(loot)
    ),
    rf"{DANGER}, for (\d+) more at most": lambda r, held, odds, more: (
        r.risks(held, odds) and r.most() == int(more)
    ),
    rf"{DANGER}, and cannot score more": lambda r, *risk: r.risks(*risk) and r.most() <= 0,
    rf"it is safer, since {DANGER}": lambda r, *risk: (
        r.risks(*risk) and r.chance(r.best, r.is_lost) < r.chance(r.other, r.is_lost)
    ),
    rf"stopping puts you (\d+) ahead, and {DANGER}": lambda r, lead, *risk: (
        r.risks(*risk) and int(lead) in map(r.lead, range(len(r.banked)))
    ),
    rf"{DICE} does worse {ODDS}, and (?:better only {ODDS}|never better)": lambda r, bad, good: (
        says(bad, r.does(r.other, -1)) and says(good or "zero times in one", r.does(r.other, 1))
    ),
    r"stopping leaves you only (\d+) to go, which one more turn should bring": lambda r, left: (
        r.rules.target - r.banked[r.start.seat] == int(left) and r.chance_of_a_turn(left) > 0.75
    ),
    r"(\w+) has (\d+), so stopping (loses the game|only ties|only earns a play-off)": (
        lambda r, name, score, fate: (
            r.banked[NAMES.index(name)] == int(score)
            and (r.lead(NAMES.index(name)) < 0) == (fate == "loses the game")
        )
    ),
    r"stopping scores nothing \(too few: you need (\d+) to open\)": lambda r, need: (
        (r.held, int(need)) == (0, r.rules.opening)
    ),
    r"stopping scores nothing \((?:too many|no turn makes the (\d+) left)\D+ exactly (\d+)\)": (
        lambda r, left, need: (
            (r.held, int(need)) == (0, r.rules.target - r.banked[r.start.seat])
            and left in (None, str(int(need) - brute_force.points(r.dice, r.rules)))
        )
    ),
    r"stopping (?:loses (\d+))?(?: and )?(?:scores (\d+))?": lambda r, lost, scored: (
        r.held == int(scored or 0) - int(lost or 0)
    ),
    r"(\w+) needs only (\d+), so (-?\d+) (?:will|may) not be enough": lambda r, name, need, held: (
        (int(need), int(held)) == (r.least_to_win(name), r.held)
    ),
    FINISHES: lambda r, odds: says(odds, r.chance(r.best, r.finishes)),
    rf"{FINISHES}, but (?:only {ODDS}|never) the other way": (
        lambda r, odds, instead: (
            says(odds, r.chance(r.best, r.finishes))
            and says(instead or "zero times in one", r.chance(r.other, r.finishes))
        )
    ),
    rf"a new die (?:beats|is lower than) an? (\d+) (only )?{ODDS}": lambda r, face, only, odds: (
        says(odds, r.beats(face)) and int(face) in (r.other if only else r.best)
    ),
    r"no new die can beat an? (\d+)": lambda r, face: not r.beats(face) and int(face) in r.other,
    rf"{NEW} does better than your (-?\d+) points? {ODDS}": lambda r, held, odds: (
        int(held) == r.held and says(odds, r.does(r.best, 1))
    ),
    r"stopping leaves you (\d+) behind (\w+), so it is time to take a chance": (
        lambda r, gap, name: r.lead(NAMES.index(name)) == -int(gap)
    ),
    rf"{DICE} averages (\S+) points, against a sure (-?\d+)": lambda r, average, held: (
        rounds_to(average, r.average(r.other)) and int(held) == r.held
    ),
    rf"playing on that way averages (\S+) points, against (\S+) for {OTHER}": lambda r, one, two: (
        rounds_to(one, r.average(r.best)) and rounds_to(two, r.average(r.other))
    ),
    rf"that wins (?:about )?(\S+)% of games, against (\S+)% for {OTHER}": lambda r, one, two: (
        rounds_to(one, 100 * r.value(r.best)) and rounds_to(two, 100 * r.value(r.other))
    ),
    rf"on average that (?:takes|ends on) (?:about )?([\d.]+)\D*, against (\S+) for {OTHER}": (
        lambda r, one, two: rounds_to(one, r.value(r.best)) and rounds_to(two, r.value(r.other))
    ),
    rf"(?:it is close: )?{OTHER} is (?:just|very nearly) as good": lambda r: True,
}


def sampled(rules, seats):
    """Give the moments of choice in games of a careless player's, outside play-offs."""
    with Table(run_between(GAME, rules, ["bot:easy"] * seats, 1)) as table:
        for game in count(1):
            steps = [*table.start(game).steps(table.seats(game))][:60]
            yield from (s.before for s in steps if s.move is not None and not s.before.play_off)


def check_hints(preset, seats, is_slip=False):
    rules = choose_variant(GAME, preset, {}).rules
    advisor = advisor_for(rules, seats)
    lots = random.Random(1)
    reasons_given = []
    for state, _ in zip(sampled(rules, seats), range(HINTS), strict=False):
        reasons = Reasons(advisor, state.position, state.hand, NAMES[:seats])
        other = lots.choice(reasons.choices[1:]) if is_slip else reasons.runner_up
        words = reasons.why(other)
        reasons_given.append(words)
        assert len(words.split()) <= 25
        sentence = words[0].lower() + words[1:-1]
        ((claim, found),) = [(c, f) for c in CLAIMS if (f := re.fullmatch(c, sentence))]
        reckoning = Reckoning(rules, state, reasons.choices[0].move, other.move)
        assert CLAIMS[claim](reckoning, *found.groups()), (words, state)
    return reasons_given


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_every_number_in_a_reason_is_true(preset):
    check_hints(preset, 2)


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "is_slip"), [(1, False), (2, False), (2, True)])
def test_in_classic_at_most_one_reason_in_ten_is_a_general_phrase(seats, is_slip):
    reasons = check_hints("classic", seats, is_slip)
    assert sum(bool(re.match(GENERAL, words)) for words in reasons) <= HINTS / 10
