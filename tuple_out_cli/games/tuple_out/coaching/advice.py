"""Advice on a roll lists every move with its figures, and says in words why one is the best."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.text import counted, places_apart
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor, Choice
from tuple_out_cli.games.tuple_out.commentary import least_that_counts
from tuple_out_cli.games.tuple_out.flow import NOTHING, Position, after_turn, turns_ahead
from tuple_out_cli.games.tuple_out.rules import Hand, Move, PlayOffRules, merit, name_dice
from tuple_out_cli.games.tuple_out.stakes import fate_of_stopping, finished_seats
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_turn_ends

# These say how large a chance is before the words for it are used.
_LIKELY = 0.6
_ALMOST_NONE = 0.1
_SLIM = 0.01
_NOTICEABLE_POINTS = 0.05
_LAST_BITS = 1e-9

_SHORT_OF_A_WIN = {
    "play-off": "only earns a play-off",
    "tie": "only ties",
    "loss": "loses the game",
}


class _Comparing(NamedTuple):
    """These words turn round where the lowest score wins."""

    better: str
    worse: str
    better_turn: str
    poor_average: str


_HIGH_IS_GOOD = _Comparing("more", "less", "a bigger turn", "only")
_LOW_IS_GOOD = _Comparing("less", "more", "a smaller turn", "as much as")


class MoveAdvice(msgspec.Struct):
    reroll: Move
    expected_points: float
    tuple_out_chance: float
    win_chance: float | None
    turns_left: float | UnsetType = UNSET
    final_score: float | UnsetType = UNSET


class Advice(msgspec.Struct):
    exact: bool
    moves: list[MoveAdvice]  # The best comes first.
    why: str


def valued_choices(advisor: Advisor, position: Position, hand: Hand) -> list[Choice]:
    """List the moves that have true figures. Giving up a win has none in points or in turns."""
    choices = advisor.choices(position, hand)
    if hand.wins and advisor.valuation.unit != "chance":
        return choices[:1]
    return choices


def advice(advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]) -> Advice:
    """Advise on a roll. `names` are the players' in order of play, or none without scores."""
    unit = advisor.valuation.unit
    moves = []
    for choice in valued_choices(advisor, position, hand):
        move = MoveAdvice(choice.move, choice.expected_points, choice.tuple_out_chance, None)
        if unit == "chance":
            move.win_chance = choice.value
        elif unit == "turns":
            move.turns_left = abs(choice.value)
        elif len(names) == 1:
            move.final_score = abs(choice.value)
        moves.append(move)
    return Advice(advisor.valuation.exact, moves, Reasons(advisor, position, hand, names).why())


class Reasons:
    """This explains the choices of one roll. `names` are the players', in order of play."""

    def __init__(
        self, advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]
    ) -> None:
        if position.play_off is not None:
            names = [names[seat] for seat in position.play_off.seats]
        advisor, position = advisor.within(position)
        rules = advisor.valuation.rules
        seat = position.seat
        self._advisor = advisor
        self._rules = rules
        self._position = position
        self._hand = hand
        self._names = names
        self._choices = advisor.choices(position, hand)
        self._best = self._choices[0]

        # Most reasons speak of how things would stand after stopping.
        self._stop = next(choice for choice in self._choices if not choice.move)
        self._in_hand = round(self._stop.expected_points)
        self._after = after_turn(position, hand.ending, rules)
        self._banked = self._after.position.scores
        self._stop_ends_game = bool(names) and self._after.is_over
        self._fate = fate_of_stopping(position, hand, rules)
        self._stop_wins = self._fate == "win"
        merits = [merit(score, rules) for score in self._banked]
        # This is the seat of the rival who is doing best.
        self._rival = max(self._rivals_to_compare(), key=lambda seat: merits[seat], default=None)
        self._lead = 0
        if self._rival is not None:
            self._lead = merits[seat] - merits[self._rival]
        self._words = _LOW_IS_GOOD if rules.lowest_wins else _HIGH_IS_GOOD

    def _rivals_to_compare(self) -> list[int]:
        """List the rivals whose scores mean something beside this player's, once it is banked."""
        rules = self._rules
        seat = self._position.seat
        awaits_turns = rules.lowest_wins or isinstance(rules, PlayOffRules)
        if awaits_turns and not self._stop_ends_game:
            return finished_seats(self._position, rules) or list(range(seat))
        return [rival for rival in range(len(self._banked)) if rival != seat]

    def _edge(self, choice: Choice, other: Choice) -> float:
        """Say by how many points a move does better than another, on average."""
        return float(merit(choice.expected_points - other.expected_points, self._rules))

    def _chases_outright_win(self, other: Choice) -> bool:
        """Say whether the best move gives up points for a better chance of dice that win."""
        if self._advisor.valuation.unit == "points" or self._edge(self._best, other) > 0:
            return False
        chance = self._advisor.outright_chance(self._hand, self._best.move)
        return chance > self._advisor.outright_chance(self._hand, other.move) + _LAST_BITS

    def _catch(self, choice: Choice) -> str:
        return _risk(choice) if choice.risk else f"can end on {self._words.worse}"

    def why(self, other: Choice | None = None) -> str:
        """Say why the best move beats another: by default stopping, or else the runner-up."""
        if len(self._choices) == 1:
            return f"{why_turn_ends(self._hand, self._rules)}, so the turn ends."
        if not self._best.move:
            return self._why_stop(other or self._choices[1])
        if self._chases_outright_win(other or self._stop):
            chance = self._advisor.outright_chance(self._hand, self._best.move)
            rerolling = _rerolling(self._best).capitalize()
            return f"{rerolling} brings dice that win {_odds(chance)}, on that roll alone."
        if other and other.move:
            return self._why_these_dice(other)
        return self._why_go_on()

    def plainly(self, other: Choice) -> str | None:
        """Say without figures why the best move beats another, in words that follow "because"."""
        best = self._best
        if self._stop_wins and not best.move:
            return "that wins the game"
        if not other.cost:
            return None
        if self._chases_outright_win(other):
            return "that may win the game outright"
        scores_better = self._edge(best, other) > _NOTICEABLE_POINTS
        if not best.move:
            if not scores_better:
                return "a sure thing is worth more than a gamble here"
            if self._rules.lowest_wins:
                return f"{_rerolling(other)} tends to score more"
            return f"{_rerolling(other)} loses more than it gains"
        if not other.move:
            if self._fate == "play-off":
                return "stopping only earns a play-off"
            if self._fate in ("tie", "loss"):
                return "stopping cannot win the game"
            if not scores_better:
                return f"you need {self._words.better_turn}"
            if not self._rules.lowest_wins:
                return "that gains more than it loses"
        if scores_better:
            return f"that tends to score {self._words.better}"
        if best.risk < other.risk - _LAST_BITS:
            return "that is safer"
        return "that is the best way to the points you need"

    def _why_stop(self, other: Choice) -> str:
        held = counted(self._in_hand, "point")
        rolling = _rerolling(other)
        if self._hand.wins or (self._stop_wins and self._stop_is_empty):
            return "Stopping wins the game."
        if self._stop_is_empty:
            if not other.cost:
                return f"{self._stopping()}, but {rolling} does no better."
            return f"{self._stopping()}, but {rolling} does worse: it {_risk(other)}."
        if self._rules.exact_finish and other.cost and not self._stop_ends_game:
            gap = (self._rules.target or 0) - self._banked[self._position.seat]
            if 0 < gap <= self._advisor.graph.best_points:
                return (
                    f"Banking {held} leaves exactly {gap} to get, which one turn can make; "
                    f"{rolling} {_risk(other)}."
                )
        if self._stop_wins:
            return f"Banking {held} wins the game."
        if self._stop_ends_game and self._advisor.valuation.unit == "turns":
            return f"Banking {held} reaches the target."
        if not other.cost:
            return f"Nothing is gained by {rolling}, so you may as well bank {held}."
        average = _average(other, self._stop)
        if average == _average(self._stop, other):
            return f"You hold a sure {held}; {rolling} averages the same, and {self._catch(other)}."
        if self._edge(other, self._stop) < 0:
            poor_average = f"{self._words.poor_average} {average}"
            return f"You hold {held}; {rolling} averages {poor_average}, and {_risk(other)}."
        return self._why_not_gamble(other)

    def _why_not_gamble(self, other: Choice) -> str:
        """Say why to stop, although this re-roll does better on average."""
        held = counted(self._in_hand, "point")
        average = _average(other, self._stop)
        gamble = f"{_rerolling(other)} averages {average}, but {self._catch(other)}"
        if self._fate in ("tie", "play-off"):
            return f"Banking {held} makes sure of a {self._fate}; {gamble}."
        if self._lead > 0 and self._stop.value > 0.5:
            return f"Banking {held} puts you {self._lead} ahead, a lead worth keeping; {gamble}."
        return f"At this score a sure {self._in_hand} does more for you than a gamble; {gamble}."

    @property
    def _stop_is_empty(self) -> bool:
        """Say whether a house rule leaves nothing to be gained by stopping."""
        return self._in_hand <= 0 and not self._rules.simply_adds

    def _stopping(self) -> str:
        before = self._position.scores[self._position.seat]
        return f"Stopping {what_stopping_does(before, self._hand, self._rules)}"

    def _why_go_on(self) -> str:
        best = self._best
        danger = f"{_rerolling(best)} {_risk(best)}"
        if self._stop_is_empty:
            return f"{self._stopping()}; {danger}."
        threat = self._threat()
        if threat:
            return f"{threat}; {danger}."
        average = _average(best, self._stop)
        if self._edge(best, self._stop) > 0 and average != _average(self._stop, best):
            return (
                f"{_rerolling(best).capitalize()} averages {average} points, "
                f"against {self._in_hand} for stopping, and {_risk(best)}."
            )
        return f"{self._why_not_enough()}; {danger}."

    def _threat(self) -> str | None:
        """Say how the leading rival would punish stopping, if they would."""
        if self._rival is None:
            return None
        rival = self._names[self._rival]
        score = self._banked[self._rival]
        if self._fate in _SHORT_OF_A_WIN:
            return f"{rival} has {score}, so banking {self._in_hand} {_SHORT_OF_A_WIN[self._fate]}"
        need = self._points_to_win(self._rival)
        if not need:
            return None
        need = least_that_counts(score, need, self._rules)
        their_turn = Position(self._rival, 1, self._banked)
        if self._stop.value < 0.5 and self._advisor.chance_to_gain(need, their_turn) > _LIKELY:
            odds = "almost surely" if self._stop.value < _ALMOST_NONE else "probably"
            return f"{rival} needs only {need}, so banking {self._in_hand} {odds} loses"
        return None

    def _points_to_win(self, rival: int) -> int | None:
        """Give the points that would win it for the leading rival in their next turn, if any."""
        rules = self._rules
        coming = [self._after.position, *turns_ahead(self._after.position, rules)]
        their_turn = next((turn for turn in coming if turn.seat == rival), None)
        if rules.lowest_wins or self._after.is_over or their_turn is None:
            return None
        if after_turn(their_turn, NOTHING, rules).is_over:
            return self._lead + 1 if self._lead >= 0 else None
        if rules.target is None or max(self._banked) >= rules.target:
            return None
        need = rules.target - their_turn.own_score
        enough = Ending(least_that_counts(their_turn.own_score, need, rules))
        return need if after_turn(their_turn, enough, rules).is_over else None

    def _why_not_enough(self) -> str:
        """Say why to roll on, although stopping does as well on average."""
        target = self._rules.target
        banking = f"Banking {self._in_hand}"
        total = self._banked[self._position.seat]
        rival = self._rival
        if rival is not None and self._lead >= 0 and self._points_to_win(rival) == self._lead + 1:
            return (
                f"{banking} makes {total}, but {self._names[rival]} still has a turn to beat that"
            )
        is_race = self._rules.is_race and not self._rules.lowest_wins
        if is_race and target and total < target:
            score = self._position.scores[self._position.seat]
            need = target - score
            if (
                self._advisor.chance_to_gain(need, self._position, self._hand, self._best.move)
                > _SLIM
            ):
                return f"{banking} falls short, and {need} would reach {target} in this turn"
        if rival is not None and self._lead < 0:
            behind = f"{-self._lead} behind {self._names[rival]}"
            return f"{banking} leaves you {behind}, so try for {self._words.better}"
        gamble = f"the chance of {self._words.better_turn}"
        return f"At this score {gamble} is worth more than a sure {self._in_hand}"

    def _why_these_dice(self, other: Choice) -> str:
        best = self._best
        better = _rerolling(best)
        worse = _rerolling(other)
        if self._edge(best, other) > _NOTICEABLE_POINTS:
            return (
                f"{better.capitalize()} averages {_average(best, other)} points, "
                f"against {_average(other, best)} for {worse}."
            )
        if best.risk < other.risk:
            return (
                f"{better.capitalize()} is safer: it {_risk(best)}, while {worse} {_risk(other)}."
            )
        return f"At this score, {better} brings the totals that matter more often than {worse}."


def _rerolling(choice: Choice) -> str:
    return f"re-rolling {name_dice(choice.move)}"


def _risk(choice: Choice) -> str:
    """Give a move's danger as a clause, such as "risks a tuple out 1 time in 6"."""
    chance = choice.risk
    if chance == 0:
        if choice.tuple_out_chance:
            return "cannot lose the turn on that roll"
        return "cannot tuple out on that roll"
    what = "a tuple out" if chance == choice.tuple_out_chance else "losing the turn"
    return f"risks {what} {_odds(chance)}"


def _odds(chance: float) -> str:
    simple = Fraction(chance).limit_denominator(12)
    if abs(simple - chance) > _LAST_BITS and chance < 0.2:
        simple = Fraction(1, round(1 / chance))
    odds = f"{counted(simple.numerator, 'time')} in {simple.denominator:,}"
    if abs(simple - chance) > _LAST_BITS * chance:
        return f"about {odds}"
    return odds


def _average(choice: Choice, beside: Choice) -> str:
    """Give the average to one place, or to as many as tell it from the other move's."""
    points = choice.expected_points + _LAST_BITS  # So 14.75 rounds up, whatever its last bits.
    decimals = places_apart(points, beside.expected_points + _LAST_BITS, 1)
    return f"{points:.{decimals}f}"
