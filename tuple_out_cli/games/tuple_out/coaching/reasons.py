"""This says why the best move beats another, in one short sentence about these dice and scores.

Each reason is tried only where the solver's figures bear it out, so it holds under any rules.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from tuple_out_cli.core.text import counted, places_apart, spelled
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor, Choice
from tuple_out_cli.games.tuple_out.commentary import least_that_counts
from tuple_out_cli.games.tuple_out.flow import NOTHING, After, Position, after_turn, turns_ahead
from tuple_out_cli.games.tuple_out.rules import Hand, Numbers, PlayOffRules, merit, name_dice
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints
from tuple_out_cli.games.tuple_out.stakes import fate_of_stopping, finished_seats
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_turn_ends

# These say how large a chance is before the words for it are used.
_ALMOST_NONE = 0.1
_WORTH_NAMING = 0.15
_LIKELY = 0.75
_NOTICEABLE_POINTS = 0.05
_CLOSE = {"chance": 0.005, "turns": 0.01, "points": 0.05}  # These go by the valuation's unit.
_LAST_BITS = 1e-9
_LARGEST_SIMPLE_ODDS = 12
_SHORT_OF_A_WIN = {
    "play-off": "only earns a play-off",
    "tie": "only ties",
    "loss": "loses the game",
}


class Reasons:
    """This explains the choices of one roll. `names` are the players', in order of play."""

    def __init__(
        self, advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]
    ) -> None:
        if position.play_off is not None:
            names = [names[seat] for seat in position.play_off.seats]
        advisor, position = advisor.within(position)
        self._advisor = advisor
        self._rules = advisor.valuation.rules
        self._position = position
        self._hand = hand
        self._names = names
        self.choices = advisor.choices(position, hand)
        self._best = self.choices[0]

        # Most reasons speak of how things would stand after stopping.
        self._stop = next(choice for choice in self.choices if not choice.move)
        self._held = round(self._stop.expected_points)
        self._after = after_turn(position, hand.ending, self._rules)
        self._banked = self._after.position.scores
        self._fate = fate_of_stopping(position, hand, self._rules)

    @property
    def runner_up(self) -> Choice:
        """Give the move that the best is weighed against: stopping, or else the next best."""
        return self._stop if self._best.move else self.choices[1]

    def why(self, other: Choice | None = None) -> str:
        if len(self.choices) == 1:
            return f"{why_turn_ends(self._hand, self._rules)}, so the turn ends."
        other = other or self.runner_up
        if not self._best.move:
            reason = self._why_stop(other)
        elif not other.cost:
            reason = None
        elif other.move:
            reason = self._why_these_dice(other)
        else:
            reason = self._why_roll_on()
        reason = reason or self._both_figures(other)
        # A sentence that starts with somebody's name keeps their own spelling.
        if not reason.startswith(tuple(f"{name} " for name in self._names)):
            reason = reason[0].upper() + reason[1:]
        return f"{reason}."

    # Why stop

    def _why_stop(self, other: Choice) -> str | None:
        if self._fate == "win":
            return "stopping wins the game"
        if self._is_solo_race and self._after.is_over:
            return f"stopping reaches {self._rules.target:,}"
        if not other.cost:
            return None
        if self._fate in ("tie", "play-off"):
            return f"stopping makes sure of a {self._fate}"
        if self._after.position.is_extra and not self._after.is_over:
            return "stopping on these dice gives you another turn"
        if self._after.stolen and self._names:
            victim = self._names[self._after.stolen_from]
            return f"these dice steal {self._after.stolen:,} from {victim}"
        if self._edge(self._best, other) > _NOTICEABLE_POINTS:
            return self._little_to_gain(other) or self._averages(other)
        if self._lead > 0 and self._stop.value > 0.5 and other.risk:
            danger = f"{_rerolling(other)} {self._danger(other)}"
            return f"stopping puts you {self._lead:,} ahead, and {danger}"
        return self._one_turn_to_go() if other.risk else None

    def _little_to_gain(self, other: Choice) -> str | None:
        endings = self._advisor.graph.endings
        if self._chance_of(other, endings.wins | endings.extra_turn):  # Points are not all.
            return None
        if other.risk and self._held > 0 and not self._rules.lowest_wins:
            most = int(self._gains[self._advisor.next_endings(self._hand, other.move) > 0].max())
            prize = f"for {most - self._held:,} more at most"
            if most <= self._held:
                prize = "and cannot score more"
            return f"{_rerolling(other)} {self._danger(other)}, {prize}"
        better, worse = self._better_and_worse(other)
        if worse <= better + _LAST_BITS:
            return None
        seldom = f"better only {self._odds(better, other)}" if better else "never better"
        return f"{_rerolling(other)} does worse {self._odds(worse, other)}, and {seldom}"

    def _one_turn_to_go(self) -> str | None:
        """Say so if stopping leaves no more of a race than a turn is likely to score."""
        if not self._is_plain_race or self._held <= 0:
            return None
        left = (self._rules.target or 0) - self._banked[self._position.seat]
        next_turn = Position(self._position.seat, 1, self._banked)
        if left > 0 and self._advisor.chance_to_gain(left, next_turn) > _LIKELY:
            return f"stopping leaves you only {left:,} to go, which one more turn should bring"
        return None

    # Why roll on

    def _why_roll_on(self) -> str | None:
        best = self._best
        if self._fate in _SHORT_OF_A_WIN and self._rival is not None:
            standing = f"{self._names[self._rival]} has {self._banked[self._rival]:,}"
            return f"{standing}, so stopping {_SHORT_OF_A_WIN[self._fate]}"
        if self._held <= 0 and not self._rules.simply_adds and not self._rules.lowest_wins:
            return (
                f"stopping {what_stopping_does(self._position.own_score, self._hand, self._rules)}"
            )
        scores_more = self._edge(best, self._stop) > _NOTICEABLE_POINTS
        if (self._stop.value < _ALMOST_NONE or not scores_more) and (threat := self._threat()):
            return threat
        finishing = self._chance_of(best, self._finishes)
        if finishing > (_WORTH_NAMING if scores_more else 0):
            return self._finishing(finishing)
        if scores_more:
            return self._much_to_gain() or self._averages(self._stop)
        if self._lead < 0 and self._rival is not None and self._stop.value < 0.5:
            behind = f"{-self._lead:,} behind {self._names[self._rival]}"
            return f"stopping leaves you {behind}, so it is time to take a chance"
        return None

    def _much_to_gain(self) -> str | None:
        best = self._best
        better, worse = self._better_and_worse(best)
        if better <= worse + _LAST_BITS:
            return None
        if len(best.move) == 1 and abs(better - self._chance_to_beat(best.move[0])) < _LAST_BITS:
            return self._new_die(best.move[0])
        held = counted(self._held, "point")
        thrown = "a new die" if len(best.move) == 1 else "a new roll"
        return f"{thrown} does better than your {held} {self._odds(better, best)}"

    def _threat(self) -> str | None:
        """Say how little the leading rival needs, if their next turn is likely to win."""
        rules = self._rules
        if (
            self._rival is None
            or self._stop.value >= 0.5
            or rules.lowest_wins
            or rules.exact_finish
        ):
            return None
        coming = [self._after.position, *turns_ahead(self._after.position, rules)]
        their_turn = next((turn for turn in coming if turn.seat == self._rival), None)
        if self._after.is_over or their_turn is None:
            return None
        need = (rules.target or 0) - their_turn.own_score
        if after_turn(their_turn, NOTHING, rules).is_over:
            need = self._lead + 1
        if need <= 0 or self._advisor.chance_to_gain(need, their_turn) <= 0.5:
            return None
        need = least_that_counts(their_turn.own_score, need, rules)
        after = after_turn(their_turn, Ending(need), rules)
        if not self._wins_alone(after, self._rival):
            return None
        verb = "will not" if self._stop.value < _ALMOST_NONE else "may not"
        return f"{self._names[self._rival]} needs only {need:,}, so {self._held:,} {verb} be enough"

    def _finishing(self, chance: float) -> str:
        deed = f"reaches {self._rules.target:,}" if self._is_solo_race else "wins the game"
        return f"the next roll {deed} {self._odds(chance, self._best)}"

    # Why these dice, and not those

    def _why_these_dice(self, other: Choice) -> str | None:
        best = self._best
        finishing = self._chance_of(best, self._finishes)
        instead = self._chance_of(other, self._finishes)
        if finishing > max(instead + _LAST_BITS, _WORTH_NAMING):
            seldom = f"only {self._odds(instead, other)}" if instead else "never"
            return f"{self._finishing(finishing)}, but {seldom} the other way"
        if self._edge(best, other) > _NOTICEABLE_POINTS:
            return self._one_die_apart(other) or self._averages(other)
        if best.risk < other.risk - _LAST_BITS:
            return f"it is safer, since {_rerolling(other)} {self._danger(other)}"
        return None

    def _one_die_apart(self, other: Choice) -> str | None:
        """Speak of a die that only one of the moves re-rolls, if dice count just as they show."""
        if self._rules.bonus or self._rules.exact_finish:
            return None
        wrongly_kept = set(self._best.move) - set(other.move)
        poorest = max(wrongly_kept, key=self._chance_to_beat, default=None)
        if poorest is not None and self._chance_to_beat(poorest) > 0.5:
            return self._new_die(poorest)
        wrongly_thrown = set(other.move) - set(self._best.move)
        finest = min(wrongly_thrown, key=self._chance_to_beat, default=None)
        if finest is None or self._chance_to_beat(finest) >= 0.5:
            return None
        if not self._chance_to_beat(finest):
            return f"no new die can beat {_a(finest)}"
        return self._new_die(finest, "only ")

    # Where no simple reason is true

    def _averages(self, other: Choice) -> str:
        best = self._best
        if not best.move:
            average = _average(other, best)
            return f"{_rerolling(other)} averages {average} points, against a sure {self._held:,}"
        instead = _average(other, best) if other.move else f"{self._held:,}"
        averages = f"playing on that way averages {_average(best, other)} points"
        return f"{averages}, against {instead} for {_rerolling(other)}"

    def _both_figures(self, other: Choice) -> str:
        unit = self._advisor.valuation.unit
        if not other.cost:
            return f"{_rerolling(other)} is just as good"
        if other.cost < _CLOSE[unit]:
            return f"it is close: {_rerolling(other)} is very nearly as good"
        scale = 100 if unit == "chance" else 1
        figures = [abs(each.value) * scale for each in (self._best, other)]
        decimals = places_apart(figures[0], figures[1], 1)
        if unit == "chance":  # Nothing short of certain may be rounded to 0% or 100%.
            decimals = max(places_apart(*pair, 0) for pair in pairwise([100, *figures, 0]))
        best, worse = (f"{figure:,.{decimals}f}" for figure in figures)
        about = "" if self._advisor.valuation.exact else "about "
        if unit == "chance":
            return f"that wins {about}{best}% of games, against {worse}% for {_rerolling(other)}"
        outcome = f"takes {about}{best} more turns" if unit == "turns" else f"ends on {about}{best}"
        return f"on average that {outcome}, against {worse} for {_rerolling(other)}"

    # The figures

    @property
    def _is_solo_race(self) -> bool:
        return self._advisor.valuation.unit == "turns" and not self._rules.lowest_wins

    @property
    def _is_plain_race(self) -> bool:
        rules = self._rules
        is_plain = rules.is_race and not (rules.lowest_wins or rules.exact_finish)
        return is_plain and bool(self._names and rules.target)

    @cached_property
    def _rival(self) -> int | None:
        """Give the rival who is doing best, of those whose scores can be set beside this one."""
        rules = self._rules
        seat = self._position.seat
        rivals = [rival for rival in range(len(self._names)) if rival != seat]
        if (rules.lowest_wins or isinstance(rules, PlayOffRules)) and not self._after.is_over:
            rivals = finished_seats(self._position, rules) or list(range(seat))
        return max(rivals, key=lambda rival: merit(self._banked[rival], rules), default=None)

    @property
    def _lead(self) -> int:
        if self._rival is None:
            return 0
        lead = self._banked[self._position.seat] - self._banked[self._rival]
        return int(merit(lead, self._rules))

    @cached_property
    def _gains(self) -> Ints:
        return np.array(self._advisor.gains(self._position))

    @cached_property
    def _finishes(self) -> Bools:
        """Say of each ending of the turn whether it wins the game, or ends a race alone."""
        graph = self._advisor.graph
        nowhere = np.zeros(len(graph.ending_points), bool)
        if len(self._names) < 2 and not self._is_solo_race:
            return nowhere
        after = after_turn(self._position, graph.endings, self._rules)
        finishes: Bools = nowhere | self._wins_alone(after, after.mover)
        return finishes

    def _wins_alone(self, after: After, seat: int) -> Numbers:
        leaders = after.leaders(self._rules)
        return after.is_over & leaders[seat] & (sum(leaders) == 1)

    def _chance_of(self, choice: Choice, endings: Numbers) -> float:
        """Give the chance that a re-roll leads straight to dice with one of these endings."""
        return float((self._advisor.next_endings(self._hand, choice.move) * endings).sum())

    def _better_and_worse(self, choice: Choice) -> tuple[float, float]:
        edges = merit(self._gains - self._held, self._rules)
        return self._chance_of(choice, edges > 0), self._chance_of(choice, edges < 0)

    def _chance_to_beat(self, face: int) -> float:
        faces = self._rules.faces
        return sum(merit(each - face, self._rules) > 0 for each in faces) / len(faces)

    def _edge(self, choice: Choice, other: Choice) -> float:
        """Say by how many points a move does better than another, on average."""
        return float(merit(choice.expected_points - other.expected_points, self._rules))

    # The words

    def _new_die(self, face: int, only: str = "") -> str:
        odds = _odds(self._chance_to_beat(face), len(self._rules.faces))
        verb = "is lower than" if self._rules.lowest_wins else "beats"
        return f"a new die {verb} {_a(face)} {only}{odds}"

    def _danger(self, choice: Choice) -> str:
        odds = self._odds(choice.risk, choice)
        may_lose_more = self._advisor.graph.has_penalties and self._position.own_score > 0
        if self._held > 1 and not (self._rules.lowest_wins or may_lose_more):
            return f"risks these {self._held:,} points {odds}"
        deed = "tuples out" if choice.risk == choice.tuple_out_chance else "loses the turn"
        return f"{deed} {odds}"

    def _odds(self, chance: float, choice: Choice) -> str:
        return _odds(chance, len(self._rules.faces) if len(choice.move) == 1 else 1)


def _rerolling(choice: Choice) -> str:
    return f"re-rolling {name_dice(choice.move)}" if choice.move else "stopping"


def _a(face: int) -> str:
    return f"an {face}" if str(face).startswith("8") or face in (11, 18) else f"a {face}"


def _odds(chance: float, sides: int) -> str:
    """Give a chance as "four times in six". A single die's is counted in its own sides."""
    if chance > 1 - _LAST_BITS:
        return "every time"
    out_of = Fraction(chance).limit_denominator(_LARGEST_SIMPLE_ODDS).denominator
    if sides > 1:
        out_of = sides
    elif not _is_whole(chance * out_of) or out_of == 1:
        rarer = min(chance, 1 - chance)
        out_of = 10 if rarer > _WORTH_NAMING else round(1 / rarer)
    times = round(chance * out_of)
    about = "" if _is_whole(chance * out_of) else "about "
    return f"{about}{spelled(times)} {'time' if times == 1 else 'times'} in {spelled(out_of)}"


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < _LAST_BITS * max(1, number)


def _average(choice: Choice, beside: Choice) -> str:
    """Give the average to one place, or to as many as tell it from the other move's."""
    points = choice.expected_points + _LAST_BITS  # So 14.75 rounds up, whatever its last bits.
    decimals = places_apart(points, beside.expected_points + _LAST_BITS, 1)
    return f"{points:.{decimals}f}"
