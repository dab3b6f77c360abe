"""The built-in bots. Those that need the solver import it, and so NumPy, only when seated."""

from enum import Flag, auto
from functools import lru_cache
from typing import ClassVar

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.text import quote, suggest, whole_number
from tuple_out_cli.games.tuple_out.bonuses import Dice
from tuple_out_cli.games.tuple_out.engine import State, starting_on
from tuple_out_cli.games.tuple_out.rules import (
    STOP,
    Move,
    Rules,
    legal_moves,
    score_after,
    simply_adds,
    turn_effect,
)
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn

_REMEMBERED_HANDS = 500_000
_ROLLS_A_WHIM = 5


class Sight(Flag):
    """What a bot's move depends on. The simulator tabulates one that looks at the dice alone."""

    DICE = auto()  # and, where the rules make a turn depend on it, its own score
    SCORES = auto()
    LOTS = auto()
    ANYTHING = DICE | SCORES | LOTS


class Bot(Seat[State, Move]):
    looks_at: ClassVar[Sight]
    takes_points: ClassVar[bool] = False  # whether it is named with a number, as bot:threshold:12

    def __init_subclass__(cls) -> None:
        # Each kind speaks for itself: one that is built on another may well look at more.
        cls.looks_at = vars(cls).get("looks_at", Sight.ANYTHING)

    def __init__(self, rules: Rules, players: int, points: int = 0) -> None:
        self.rules, self.players, self.points = rules, players, points
        self.score_matters = not simply_adds(rules)


class RandomBot(Bot):
    """Any legal move, each as likely as the next."""

    looks_at = Sight.DICE | Sight.LOTS

    def prepare(self) -> None:
        self._moves = lru_cache(256)(lambda hand: legal_moves(hand, self.rules))

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: State) -> Move:
        moves = self._moves(view.hand)
        return moves[splitmix(self._key, view.rolls) % len(moves)]


class CautiousBot(Bot):
    """Always stops."""

    looks_at = Sight.DICE

    def choose(self, view: State) -> Move:
        return STOP


class ThresholdBot(Bot):
    """Stops at so many points, and otherwise re-rolls every free die."""

    looks_at = Sight.DICE
    takes_points = True

    def choose(self, view: State) -> Move:
        hand, rules = view.hand, self.rules
        points = hand.points
        if self.score_matters:
            taken, points = turn_effect(view.own_score, points, hand.penalty, rules)
            # So near an exact target, no turn may be able to add its number of points.
            if rules.exact_finish and view.own_score - taken + points == rules.target:
                return STOP
        return STOP if points >= self.points else hand.free


class EasyBot(Bot):
    """A beginner: re-rolls one die at a time, settles early, and now and then acts on a whim."""

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: State) -> Move:
        hand, rules = view.hand, self.rules
        after = score_after(view.own_score, hand.points, hand.penalty, rules)
        if rules.target and after >= rules.target:
            return STOP
        if after <= view.own_score:
            return hand.free
        middle = sum(rules.faces) / len(rules.faces)
        has_fixed_dice = len(hand.free) < rules.dice
        enough = middle * (rules.dice if has_fixed_dice else rules.dice + 0.5)
        rolls_on = hand.free[0] < middle and sum(hand.dice) < enough
        if splitmix(self._key, view.rolls) % _ROLLS_A_WHIM == 0:
            return STOP if rolls_on else hand.free
        if not rolls_on:
            return STOP
        return hand.free if rules.reroll == "all" else hand.free[:1]


class GreedyBot(Bot):
    """Plays for the largest expected gain in its score this turn."""

    looks_at = Sight.DICE

    def prepare(self) -> None:
        require_solvable_turn(self.rules)
        from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
        from tuple_out_cli.games.tuple_out.solver.turn_solver import greedy_play

        graph = turn_graph(self.rules)

        @lru_cache(_REMEMBERED_HANDS // len(graph.hands))
        def moves_on(score: int) -> dict[tuple[Dice, int], Move]:
            policy = greedy_play(graph, graph.gains(score, self.rules)).policy[0].tolist()
            choices = zip(graph.hands, graph.moves, policy, strict=True)
            return {(hand.dice, hand.roll): moves[best] for hand, moves, best in choices}

        self._moves_on = moves_on
        self._by_dice = {dice: move for (dice, _), move in moves_on(0).items()}
        self._dice_suffice = not (self.score_matters or self.rules.max_rolls)

    def choose(self, view: State) -> Move:
        if self._dice_suffice:
            return self._by_dice[view.hand.dice]
        score = view.own_score if self.score_matters else 0
        return self._moves_on(score)[view.hand.dice, view.hand.roll]


class OptimalBot(Bot):
    """Plays for the best chance to win."""

    looks_at = Sight.DICE | Sight.SCORES

    def prepare(self) -> None:
        require_solvable_turn(self.rules)
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

        self.advisor = advisor_for(self.rules, self.players, starting_on([self.largest_head_start]))
        self.advisor.valuation.solve()

    @property
    def caveat(self) -> str | None:
        if self.advisor.valuation.exact:
            return None
        return f"bot:optimal plays an approximation here: {self.advisor.valuation.why_inexact}."

    def choose(self, view: State) -> Move:
        return self.advisor.best_move(view.position, view.hand)


BOTS: dict[str, type[Bot]] = {
    "bot:random": RandomBot,
    "bot:cautious": CautiousBot,
    "bot:threshold": ThresholdBot,
    "bot:easy": EasyBot,
    "bot:greedy": GreedyBot,
    "bot:optimal": OptimalBot,
}


def make_bot(agent: str, rules: Rules, players: int) -> Bot:
    """The bot of that name, which has still to be told to `prepare`."""
    name = ":".join(agent.split(":")[:2])
    kind = BOTS.get(name)
    if kind is not None and kind.takes_points:
        points = whole_number(agent[len(name) + 1 :])
        if points is None or points < 0:
            raise UsageError(f"{quote(agent)} needs a number of points, as in {name}:12.")
        return kind(rules, players, points)
    if kind is None or agent != name:
        known = [f"{name}:N" if kind.takes_points else name for name, kind in BOTS.items()]
        raise UsageError(f"There is no bot {quote(agent)}. {suggest(agent, known)}")
    return kind(rules, players)
