"""Why one move is better than another, in a player's words."""

from collections.abc import Sequence
from fractions import Fraction

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor, Choice
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import (
    Hand,
    ends_with_turn,
    name_dice,
    scores_after,
    simply_adds,
)
from tuple_out_cli.games.tuple_out.wording import what_stopping_does, why_turn_ends

_LIKELY = 0.6
_SLIM = 0.01


class Reasons:
    """Explains the choices of one roll. `names` are the players', in order of play."""

    def __init__(
        self, advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]
    ) -> None:
        self._advisor, self._position, self._hand, self._names = advisor, position, hand, names
        self._choices = choices = advisor.choices(position, hand)
        self._rules = advisor.valuation.rules
        self._best = choices[0]
        self._stop = next(choice for choice in choices if not choice.move)
        self._in_hand = round(self._stop.expected_points)
        seat, scores = position.seat, position.scores
        self._banked = scores_after(scores, seat, hand, self._rules)
        rivals = [place for place in range(len(scores)) if place != seat]
        self._rival = max(rivals, key=scores.__getitem__, default=None)
        self._stop_ends_game = bool(names) and ends_with_turn(
            self._banked, seat, position.round, self._rules
        )

    def why(self, other: Choice | None = None) -> str:
        """Why the best move beats the other one: by default stopping, or else the runner-up."""
        if len(self._choices) == 1:
            return f"{why_turn_ends(self._hand, self._rules)}, so the turn ends."
        if other is None:
            other = self._stop if self._best.move else self._choices[1]
        if not self._best.move:
            return self._why_stop(other)
        return self._why_these_dice(other) if other.move else self._why_go_on()

    @property
    def _lead(self) -> int:
        """Over the nearest rival, once the points in hand are banked."""
        rival = self._position.seat if self._rival is None else self._rival
        return self._banked[self._position.seat] - self._banked[rival]

    def _why_stop(self, other: Choice) -> str:
        held, rolling = counted(self._in_hand, "point"), f"re-rolling {name_dice(other.move)}"
        if self._in_hand <= 0 and not simply_adds(self._rules):
            if self._stop_ends_game and self._lead > 0:
                return "Stopping wins the game."
            worse = "does no better" if not other.cost else f"does worse: it {risk(other)}"
            return f"{self._empty_stop()}, but {rolling} {worse}."
        if self._rules.exact_finish and other.cost and not self._stop_ends_game:
            gap = (self._rules.target or 0) - self._banked[self._position.seat]
            if 0 < gap <= self._advisor.graph.best_points:
                return (
                    f"Banking {held} leaves exactly {gap} to get, which one turn can make; "
                    f"{rolling} {risk(other)}."
                )
        if self._stop_ends_game and self._lead > 0:
            return f"Banking {held} wins the game."
        if self._stop_ends_game and self._advisor.valuation.unit == "turns":
            return f"Banking {held} reaches the target."
        if not other.cost:
            return f"Nothing is gained by {rolling}, so you may as well bank {held}."
        if other.expected_points <= self._in_hand:
            return f"You hold {held}; {rolling} averages only {_average(other)}, and {risk(other)}."
        catch = risk(other) if other.risk else "can end on less"
        gamble = f"{rolling} averages {_average(other)}, but {catch}"
        if self._stop_ends_game and self._rival is not None:
            return f"Banking {held} makes sure of a tie; {gamble}."
        if self._lead > 0 and self._stop.value > 0.5:
            return f"Banking {held} puts you {self._lead} ahead, a lead worth keeping; {gamble}."
        return f"At this score a sure {self._in_hand} does more for you than a gamble; {gamble}."

    def _empty_stop(self) -> str:
        before = self._position.scores[self._position.seat]
        return f"Stopping {what_stopping_does(before, self._hand, self._rules)}"

    def _why_go_on(self) -> str:
        best, in_hand = self._best, self._in_hand
        danger = f"re-rolling {name_dice(best.move)} {risk(best)}"
        if in_hand <= 0 and not simply_adds(self._rules):
            return f"{self._empty_stop()}; {danger}."
        if self._rival is not None:
            rival, score = self._names[self._rival], self._banked[self._rival]
            if self._stop_ends_game:
                ending = "loses the game" if self._lead < 0 else "only ties"
                return f"{rival} has {score}, so banking {in_hand} {ending}; {danger}."
            need = self._rival_needs()
            if (
                need
                and self._stop.value < 0.5
                and self._advisor.chance_to_gain(need, score) > _LIKELY
            ):
                odds = "almost surely" if self._stop.value < 0.1 else "probably"
                return f"{rival} needs only {need}, so banking {in_hand} {odds} loses; {danger}."
        if best.expected_points > in_hand:
            return (
                f"Re-rolling {name_dice(best.move)} averages {_average(best)} points, "
                f"against {in_hand} for stopping, and {risk(best)}."
            )
        return f"{self._why_not_enough()}; {danger}."

    def _why_these_dice(self, other: Choice) -> str:
        best = self._best
        mine, theirs = (f"re-rolling {name_dice(choice.move)}" for choice in (best, other))
        if best.expected_points > other.expected_points + 0.05:
            return (
                f"{mine.capitalize()} averages {_average(best)} points, "
                f"against {_average(other)} for {theirs}."
            )
        if best.risk < other.risk:
            return f"{mine.capitalize()} is safer: it {risk(best)}, while {theirs} {risk(other)}."
        return f"At this score, {mine} brings the totals that matter more often than {theirs}."

    def _rival_needs(self) -> int | None:
        """The points that would win it for the leading rival in their next turn, if any would."""
        assert self._rival is not None
        rules, score, seat = self._rules, self._banked[self._rival], self._position.seat
        closes_round = self._rival == len(self._banked) - 1
        round_number = self._position.round + (self._rival < seat)
        reached = rules.target is not None and max(self._banked) >= rules.target
        if closes_round and (reached or round_number == rules.turns):
            return self._lead + 1 if self._lead >= 0 else None
        if rules.target is not None and not reached and (closes_round or not rules.finish_round):
            return rules.target - score if round_number <= (rules.turns or round_number) else None
        return None

    def _why_not_enough(self) -> str:
        """Why to push on, when stopping has the more points on average."""
        seat, target, banking = self._position.seat, self._rules.target, f"Banking {self._in_hand}"
        total, rival = self._banked[seat], None if self._rival is None else self._names[self._rival]
        if rival and self._lead >= 0 and self._rival_needs() == self._lead + 1:
            return f"{banking} makes {total}, but {rival} still has a turn to beat that"
        if target and total < target and not self._rules.finish_round:
            score = self._position.scores[seat]
            need = target - score
            if self._advisor.chance_to_gain(need, score, self._hand, self._best.move) > _SLIM:
                return f"{banking} falls short, and {need} would reach {target} in this turn"
        if rival and self._lead < 0:
            return f"{banking} leaves you {-self._lead} behind {rival}, so try for more"
        return (
            f"At this score the chance of a bigger turn is worth more than a sure {self._in_hand}"
        )


def risk(choice: Choice) -> str:
    """A move's danger as a clause: "risks a tuple out 1 time in 6"."""
    chance = choice.risk
    if chance == 0:
        return f"cannot {'lose the turn' if choice.tuple_out_chance else 'tuple out'} on that roll"
    what = "a tuple out" if chance == choice.tuple_out_chance else "losing the turn"
    simple = Fraction(chance).limit_denominator(12)
    if abs(simple - chance) > 1e-9 and chance < 0.2:
        simple = Fraction(1, round(1 / chance))
    about = "about " if abs(simple - chance) > 1e-9 * chance else ""
    return f"risks {what} {about}{counted(simple.numerator, 'time')} in {simple.denominator:,}"


def _average(choice: Choice) -> str:
    return f"{choice.expected_points + 1e-9:.1f}"  # 14.75 rounds up, whatever its last bit
