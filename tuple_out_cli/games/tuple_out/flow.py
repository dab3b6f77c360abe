"""What follows a turn is decided here, and nowhere else.

    a roll -> judge_roll -> an Ending
    (Position, Ending) -> after_turn -> the next Position, or the result

The engine asks with integers. The simulator and the solvers ask about many games at once, with
arrays for the scores and the ending. So `&`, `|` and `where` stand for `and`, `or` and `if`.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.rules import (
    Numbers,
    PlayOffRules,
    Rules,
    anywhere,
    play_off_rules,
    where,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import score_turn

NOTHING = Ending()  # A turn that ends so only passes the dice on.


class Position(msgspec.Struct, frozen=True, gc=False):
    """A position is all that matters between two turns. `seat` is about to play."""

    seat: int
    round: int
    scores: tuple[int, ...]
    play_off: "PlayOff | None" = None
    is_extra: bool = False  # This turn is an extra one.
    missing: int = 0  # Bit n is on while seat n has a go to miss.

    def is_missing(self, seat: int) -> bool:
        return self.missing >> seat & 1 == 1

    @property
    def own_score(self) -> int:
        return self.scores[self.seat]

    @property
    def play_off_round(self) -> int | None:
        return self.play_off.rules.play_off_round if self.play_off else None


class PlayOff(msgspec.Struct, frozen=True, gc=False):
    """A round of a play-off is a game of its own, in which only the leaders sit."""

    rules: PlayOffRules
    seats: tuple[int, ...]  # The leaders have these seats in the main game.
    position: Position

    @property
    def points(self) -> tuple[int, ...]:
        """Give the points of those who have played."""
        return self.position.scores[: self.position.seat]


class After(msgspec.Struct, frozen=True, gc=False):
    """This is what a turn has led to. Once the game is over, the position has its final scores."""

    position: Position
    is_over: bool
    mover: int
    has_won: bool  # The mover has won outright, whatever the scores.
    taken: int  # The mover's score lost so much, and then gained what was `added`.
    added: int
    stolen: int = 0
    stolen_from: int = 0
    passed: int = 0  # Bit n is on if the go of seat n has been passed over.

    def leaders(self, rules: Rules) -> list[Numbers]:
        """Say of each seat whether it leads, which is to win if the game is over."""
        leads = winning_seats(self.position.scores, rules)
        return [where(self.has_won, seat == self.mover, each) for seat, each in enumerate(leads)]


def starting_on(scores: Sequence[Numbers]) -> Position:
    """Give the first position of a game that begins on these scores."""
    return Position(0, 1, tuple(scores))


def after_turn(position: Position, ending: Ending, rules: Rules) -> After:
    """Change the scores, say who is next, and say whether the game is over.

    >>> after = after_turn(Position(1, 3, (44, 37)), Ending(points=12), Rules())
    >>> after.position.scores, after.position.seat, after.position.round, after.is_over
    ((44, 49), 0, 4, False)
    """
    mover = position.seat
    scores = list(position.scores)
    taken, added = score_turn(scores[mover], ending, rules)
    scores[mover] = scores[mover] + (added - taken)
    if not rules.between_players:
        is_over = ending.wins | _scores_end_game(scores, mover, position.round, rules)
        seat = (mover + 1) % len(scores)
        following = Position(seat, position.round + (seat == 0), tuple(scores))
        return After(following, is_over, mover, ending.wins, taken, added)

    stolen, victim = _steal(scores, mover, ending.steal)
    is_over = ending.wins
    if rules.target and rules.is_race:
        is_over = is_over | _anybody_has(rules.target, scores)
    missing = position.missing | ending.miss_turn * 2**mover
    goes_again = ending.extra_turn > position.is_extra
    following = Position(mover, position.round, tuple(scores), None, goes_again, missing)
    following, is_over = _pass_the_dice(following, is_over, rules)
    passed = missing - following.missing
    return After(following, is_over, mover, ending.wins, taken, added, stolen, victim, passed)


def _steal(scores: list[Numbers], mover: int, most: Numbers) -> tuple[Numbers, Numbers]:
    """Move points from the rival who has most to the mover. Give the points, and that seat."""
    rivals = [*range(mover + 1, len(scores)), *range(mover)]
    victim: Numbers = mover
    highest: Numbers = 0
    for rival in rivals:
        victim = where(scores[rival] > highest, rival, victim)
        highest = where(scores[rival] > highest, scores[rival], highest)
    stolen = where(most > highest, highest, most)
    for rival in rivals:
        scores[rival] = scores[rival] - stolen * (victim == rival)
    scores[mover] = scores[mover] + stolen
    return stolen, where(stolen > 0, victim, 0)


def _pass_the_dice(position: Position, is_over: Numbers, rules: Rules) -> tuple[Position, Numbers]:
    """Unless the turn is to be an extra one, go on to the next seat that has no go to miss."""
    seat = position.seat
    round_number = position.round
    is_passing = (position.is_extra | is_over) == 0
    while anywhere(is_passing):
        is_over = is_over | (
            is_passing & _scores_end_game(position.scores, seat, round_number, rules)
        )
        seat = (seat + 1) % len(position.scores)
        round_number += seat == 0
        is_missed = is_passing & position.is_missing(seat) & (is_over == 0)
        position = replace(
            position,
            seat=where(is_passing, seat, position.seat),
            round=where(is_passing, round_number, position.round),
            missing=position.missing - is_missed * 2**seat,
        )
        is_passing = is_missed
    return position, is_over


def _scores_end_game(
    scores: Sequence[Numbers], seat: int, round_number: int, rules: Rules
) -> Numbers:
    """Say whether the game ends now that this seat's go is over."""
    is_round_complete = seat == len(scores) - 1
    if is_round_complete and round_number == rules.turns:
        return True
    if rules.target is None or (rules.finish_round and not is_round_complete):
        return False
    if rules.last_turn:
        return scores[(seat + 1) % len(scores)] >= rules.target
    if not rules.finish_round:
        return scores[seat] >= rules.target
    return _anybody_has(rules.target, scores)


def _anybody_has(target: int, scores: Sequence[Numbers]) -> Numbers:
    has_reached: Numbers = False
    for score in scores:
        has_reached = has_reached | (score >= target)
    return has_reached


def with_play_offs(position: Position, ending: Ending, rules: Rules) -> tuple[After, Sequence[int]]:
    """Do as `after_turn` does for one game, but play a tie off. Give the winners too, if any."""
    play_off = position.play_off
    if play_off is None:
        after = after_turn(position, ending, rules)
        if not after.is_over:
            return after, ()
        seats = tuple(range(len(position.scores)))
        scores = after.position.scores
    else:
        rules = play_off.rules
        after = after_turn(play_off.position, ending, rules)
        seats = play_off.seats
        scores = position.scores
    if after.is_over:
        leaders = [after.mover] if after.has_won else _leading_seats(after.position.scores, rules)
        seats = tuple([seats[leader] for leader in leaders])
        if len(seats) == 1 or not rules.tie_break:
            final = Position(position.seat, position.round, scores)
            return replace(after, position=final), seats
        play_off = PlayOff(play_off_rules(rules), seats, starting_on([0] * len(seats)))
    else:
        assert play_off is not None
        play_off = replace(play_off, position=after.position)
    following = Position(seats[play_off.position.seat], position.round, scores, play_off)
    return replace(after, position=following, is_over=False), ()


@lru_cache(4096)
def _leading_seats(scores: tuple[int, ...], rules: Rules) -> list[int]:
    return [seat for seat, leads in enumerate(winning_seats(scores, rules)) if leads]


def for_gains(position: Position, rules: Rules) -> Position:
    """Keep only as much of a position as bears on what a turn adds to its player's score."""
    if rules.between_players:
        return Position(position.seat, 1, position.scores)
    return starting_on([position.own_score])


def turns_ahead(position: Position, rules: Rules) -> Iterator[Position]:
    """Give the rivals' turns that would follow this one if nobody scored, until its player's."""
    after = after_turn(position, NOTHING, rules)
    while not after.is_over and after.position.seat != position.seat:
        yield after.position
        after = after_turn(after.position, NOTHING, rules)
