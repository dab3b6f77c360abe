"""Advice on a roll lists every move with its figures, and says in words why one is the best."""

from collections.abc import Sequence
from fractions import Fraction

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.rule_keys import keys_beyond
from tuple_out_cli.core.text import counted, listed, places_apart
from tuple_out_cli.games.tuple_out.coaching.advisor import COACHED_KEYS, Advisor, Choice
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    Move,
    ends_with_turn,
    merit,
    name_dice,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import scores_after, simply_adds, stopping_wins
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_turn_ends

# These say how large a chance is before the words for it are used.
_LIKELY = 0.6
_ALMOST_NONE = 0.1
_SLIM = 0.01
_NOTICEABLE_POINTS = 0.05
_LAST_BITS = 1e-9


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


def advice(advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]) -> Advice:
    """Advise on a roll. `names` are the players' in order of play, or none without scores."""
    unit = advisor.valuation.unit
    moves = []
    for choice in advisor.choices(position, hand):
        move = MoveAdvice(choice.move, choice.expected_points, choice.tuple_out_chance, None)
        if unit == "chance":
            move.win_chance = choice.value
        elif unit == "turns":
            move.turns_left = abs(choice.value)
        elif len(names) == 1:
            move.final_score = choice.value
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
        self._banked = scores_after(position.scores, seat, hand, rules)
        self._stop_ends_game = bool(names) and ends_with_turn(
            self._banked, seat, position.round, rules
        )
        merits = [merit(score, rules) for score in self._banked]
        rivals = [place for place in range(len(merits)) if place != seat]
        self._rival: int | None = None  # This is the seat of the rival who is doing best.
        self._lead = 0
        self._stop_wins = False
        if rivals:
            self._rival = max(rivals, key=lambda place: merits[place])
            self._lead = merits[seat] - merits[self._rival]
            self._stop_wins = stopping_wins(position.scores, seat, position.round, hand, rules)

    def why(self, other: Choice | None = None) -> str:
        """Say why the best move beats another: by default stopping, or else the runner-up."""
        if len(self._choices) == 1:
            return f"{why_turn_ends(self._hand, self._rules)}, so the turn ends."
        unknown = keys_beyond(self._rules, COACHED_KEYS)
        if unknown:
            return f"The figures favour it, but the coach has no words for {listed(unknown)}."
        if not self._best.move:
            return self._why_stop(other or self._choices[1])
        if other and other.move:
            return self._why_these_dice(other)
        return self._why_go_on()

    def plainly(self, other: Choice) -> str | None:
        """Say without figures why the best move beats another, in words that follow "because"."""
        best = self._best
        if keys_beyond(self._rules, COACHED_KEYS):
            return None
        if self._stop_wins and not best.move:
            return "that wins the game"
        if not other.cost:
            return None
        brings_more = best.expected_points > other.expected_points + _NOTICEABLE_POINTS
        if not best.move:
            if brings_more:
                return f"{_rerolling(other)} loses more than it gains"
            return "a sure thing is worth more than a gamble here"
        if not other.move:
            if self._stop_ends_game and self._rival is not None and not self._stop_wins:
                return "stopping cannot win the game"
            if brings_more:
                return "that gains more than it loses"
            return "you need a bigger turn"
        if brings_more:
            return "that tends to score more"
        if best.risk < other.risk - _LAST_BITS:
            return "that is safer"
        return "that is the best way to the points you need"

    def _why_stop(self, other: Choice) -> str:
        held = counted(self._in_hand, "point")
        rolling = _rerolling(other)
        if self._stop_is_empty:
            if self._stop_wins:
                return "Stopping wins the game."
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
            return f"You hold a sure {held}; {rolling} averages the same, and {_catch(other)}."
        if other.expected_points < self._in_hand:
            return f"You hold {held}; {rolling} averages only {average}, and {_risk(other)}."
        return self._why_not_gamble(other)

    def _why_not_gamble(self, other: Choice) -> str:
        """Say why to stop, although this re-roll has more points on average."""
        held = counted(self._in_hand, "point")
        gamble = f"{_rerolling(other)} averages {_average(other, self._stop)}, but {_catch(other)}"
        if self._stop_ends_game and self._rival is not None:
            return f"Banking {held} makes sure of a tie; {gamble}."
        if self._lead > 0 and self._stop.value > 0.5:
            return f"Banking {held} puts you {self._lead} ahead, a lead worth keeping; {gamble}."
        return f"At this score a sure {self._in_hand} does more for you than a gamble; {gamble}."

    @property
    def _stop_is_empty(self) -> bool:
        """Say whether a house rule leaves nothing to be gained by stopping."""
        return self._in_hand <= 0 and not simply_adds(self._rules)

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
        if best.expected_points > self._in_hand and average != _average(self._stop, best):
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
        if self._stop_ends_game:
            winners = winning_seats(self._banked, self._rules)
            ending = "only ties" if winners[self._position.seat] else "loses the game"
            return f"{rival} has {score}, so banking {self._in_hand} {ending}"
        need = self._points_to_win(self._rival)
        if need and self._stop.value < 0.5 and self._advisor.chance_to_gain(need, score) > _LIKELY:
            odds = "almost surely" if self._stop.value < _ALMOST_NONE else "probably"
            return f"{rival} needs only {need}, so banking {self._in_hand} {odds} loses"
        return None

    def _points_to_win(self, rival: int) -> int | None:
        """Give the points that would win it for the leading rival in their next turn, if any."""
        rules = self._rules
        closes_round = rival == len(self._banked) - 1
        round_number = self._position.round
        if rival < self._position.seat:
            round_number += 1
        is_reached = rules.target is not None and max(self._banked) >= rules.target
        if closes_round and (is_reached or round_number == rules.turns):
            if self._lead < 0:
                return None
            return self._lead + 1
        if rules.target is None or is_reached:
            return None
        if rules.finish_round and not closes_round:
            return None
        if rules.turns and round_number > rules.turns:
            return None
        return rules.target - self._banked[rival]

    def _why_not_enough(self) -> str:
        """Say why to roll on, although stopping has as many points on average."""
        target = self._rules.target
        banking = f"Banking {self._in_hand}"
        total = self._banked[self._position.seat]
        rival = self._rival
        if rival is not None and self._lead >= 0 and self._points_to_win(rival) == self._lead + 1:
            return (
                f"{banking} makes {total}, but {self._names[rival]} still has a turn to beat that"
            )
        if target and total < target and not self._rules.finish_round:
            score = self._position.scores[self._position.seat]
            need = target - score
            if self._advisor.chance_to_gain(need, score, self._hand, self._best.move) > _SLIM:
                return f"{banking} falls short, and {need} would reach {target} in this turn"
        if rival is not None and self._lead < 0:
            return (
                f"{banking} leaves you {-self._lead} behind {self._names[rival]}, so try for more"
            )
        return (
            f"At this score the chance of a bigger turn is worth more than a sure {self._in_hand}"
        )

    def _why_these_dice(self, other: Choice) -> str:
        best = self._best
        better = _rerolling(best)
        worse = _rerolling(other)
        if best.expected_points > other.expected_points + _NOTICEABLE_POINTS:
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
    simple = Fraction(chance).limit_denominator(12)
    if abs(simple - chance) > _LAST_BITS and chance < 0.2:
        simple = Fraction(1, round(1 / chance))
    odds = f"{counted(simple.numerator, 'time')} in {simple.denominator:,}"
    if abs(simple - chance) > _LAST_BITS * chance:
        return f"risks {what} about {odds}"
    return f"risks {what} {odds}"


def _catch(choice: Choice) -> str:
    return _risk(choice) if choice.risk else "can end on less"


def _average(choice: Choice, beside: Choice) -> str:
    """Give the average to one place, or to as many as tell it from the other move's."""
    points = choice.expected_points + _LAST_BITS  # So 14.75 rounds up, whatever its last bits.
    places = places_apart(points, beside.expected_points + _LAST_BITS, 1)
    return f"{points:.{places}f}"
