"""These are the built-in bots. Those that need the solver import it, and NumPy, when prepared."""

from enum import Flag, auto
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, ClassVar

from tuple_out_cli.core.chance import Purpose, game_key, splitmix
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.text import quote, suggest, whole_number
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import Position, after_turn, for_gains, starting_on
from tuple_out_cli.games.tuple_out.rules import STOP, Dice, Move, Rules, legal_moves, merit
from tuple_out_cli.games.tuple_out.scoring import score_turn
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor

_REMEMBERED_HANDS = 500_000
_ROLLS_PER_WHIM = 5


class Sight(Flag):
    """This says what a bot's move depends on. The simulator tabulates one that sees only dice."""

    DICE = auto()  # This includes the bot's own score, where the rules make a turn depend on it.
    SCORES = auto()
    LOTS = auto()  # The bot draws random numbers.
    ANYTHING = DICE | SCORES | LOTS


class Bot(Seat[State, Move]):
    """Every built-in bot is one of these, and is listed in `BOTS`."""

    looks_at: ClassVar[Sight]
    takes_points: ClassVar[bool] = False  # If set, it is named with a number: bot:threshold:12.

    def __init_subclass__(cls) -> None:
        # `looks_at` is never inherited, because a bot that is built on another may look at more.
        cls.looks_at = vars(cls).get("looks_at", Sight.ANYTHING)

    def __init__(self, rules: Rules, seat_count: int, points: int = 0) -> None:
        self.rules = rules
        self.seat_count = seat_count
        self.points = points
        self.score_matters = not rules.simply_adds


class RandomBot(Bot):
    """This bot makes any legal move, each as likely as the next."""

    looks_at = Sight.DICE | Sight.LOTS

    def prepare(self) -> None:
        self._moves = lru_cache(256)(partial(legal_moves, rules=self.rules))

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: State) -> Move:
        moves = self._moves(view.hand)
        return moves[splitmix(self._key, view.rolls) % len(moves)]


class CautiousBot(Bot):
    """This bot always stops."""

    looks_at = Sight.DICE

    def choose(self, view: State) -> Move:
        return STOP


class ThresholdBot(Bot):
    """This bot stops at so many points or better, and otherwise re-rolls every free die."""

    looks_at = Sight.DICE
    takes_points = True

    def choose(self, view: State) -> Move:
        hand = view.hand
        if hand.wins:
            return STOP
        points = hand.points
        if self.score_matters and view.play_off is None:
            rules = self.rules
            taken, points = score_turn(view.own_score, hand.ending, rules)
            # Close to an exact target, no turn may be able to add the bot's number of points.
            if rules.exact_finish and view.own_score - taken + points == rules.target:
                return STOP
        if merit(points, self.rules) >= merit(self.points, self.rules):
            return STOP
        return hand.free


class EasyBot(Bot):
    """This beginner plays for points, a die at a time. It settles early, and has its whims."""

    def sit(self, seed: int, number: int) -> None:
        self._key = game_key(seed, number, Purpose.BOTS)

    def choose(self, view: State) -> Move:
        position, rules = view.in_play(self.rules)
        hand = view.hand
        if hand.wins:
            return STOP
        after = after_turn(position, hand.ending, rules).position.scores[position.seat]
        if not rules.lowest_wins:
            if rules.target and after >= rules.target:
                return STOP
            if after <= position.own_score:
                return hand.free
        average_face = merit(sum(rules.faces) / len(rules.faces), rules)
        enough = average_face * rules.dice
        if len(hand.free) == rules.dice:
            enough = average_face * (rules.dice + merit(0.5, rules))
        worst = hand.free[-1] if rules.lowest_wins else hand.free[0]
        wants_more = merit(worst, rules) < average_face and merit(sum(hand.dice), rules) < enough
        has_whim = splitmix(self._key, view.rolls) % _ROLLS_PER_WHIM == 0
        if has_whim:
            return STOP if wants_more else hand.free
        if not wants_more:
            return STOP
        if rules.reroll == "all":
            return hand.free
        return (worst,)


class GreedyBot(Bot):
    """This bot plays for the largest expected gain in its score this turn, by stealing too."""

    looks_at = Sight.DICE  # Under rules between players, the simulator shows it the scores too.

    def prepare(self) -> None:
        require_solvable_turn(self.rules)
        from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
        from tuple_out_cli.games.tuple_out.solver.turn_solver import greedy_play

        graph = turn_graph(self.rules)

        @lru_cache(_REMEMBERED_HANDS // len(graph.hands))
        def moves_for(gains: tuple[int, ...] | None) -> dict[tuple[Dice, int], Move]:
            """Give the move for each hand's dice and roll. Without gains, only the points count."""
            policy = greedy_play(graph, gains).policy[0].tolist()
            choices = zip(graph.hands, graph.moves, policy, strict=True)
            return {(hand.dice, hand.roll): moves[best] for hand, moves, best in choices}

        @lru_cache(_REMEMBERED_HANDS // len(graph.ending_points))
        def gains_in(position: Position) -> tuple[int, ...]:
            return tuple(graph.gains(position, self.rules).tolist())

        self._moves_for = moves_for
        self._gains_in = gains_in
        self._by_dice = {dice: move for (dice, _), move in moves_for(None).items()}
        self._scores_matter = self.score_matters or self.rules.between_players
        self._dice_suffice = not (self._scores_matter or self.rules.max_rolls)

    def choose(self, view: State) -> Move:
        if self._dice_suffice:
            return self._by_dice[view.hand.dice]
        gains = None
        if self._scores_matter and view.play_off is None:
            gains = self._gains_in(for_gains(view.position, self.rules))
        return self._moves_for(gains)[view.hand.dice, view.hand.roll]


class OptimalBot(Bot):
    """This bot plays for the best chance to win."""

    looks_at = Sight.DICE | Sight.SCORES

    @cached_property
    def advisor(self) -> "Advisor":
        require_solvable_turn(self.rules)
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

        return advisor_for(self.rules, self.seat_count, starting_on([self.largest_head_start]))

    def prepare(self) -> None:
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


def bot_names(points: str) -> list[str]:
    """Name every built-in bot, with these points after any that takes a number of them."""
    names = []
    for name, kind in BOTS.items():
        if kind.takes_points:
            name = f"{name}:{points}"
        names.append(name)
    return names


def make_bot(agent: str, rules: Rules, seat_count: int) -> Bot:
    """Make the bot of that name, which has still to be told to `prepare`."""
    parts = agent.split(":")
    name = ":".join(parts[:2])
    kind = BOTS.get(name)
    if kind is not None and kind.takes_points:
        points = whole_number(":".join(parts[2:]))
        if points is None or points < 0:
            raise UsageError(f"{quote(agent)} needs a number of points, as in {name}:12.")
        return kind(rules, seat_count, points)
    if kind is None or agent != name:
        raise UsageError(f"There is no bot {quote(agent)}. {suggest(agent, bot_names('N'))}")
    return kind(rules, seat_count)
