"""A head start is a score that a player begins on: one that is asked for, or one that is fair."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.players import EVEN, HeadStarts, name_key
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.text import plain_typing, quote, suggest, whole_number
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, Rules
from tuple_out_cli.games.tuple_out.scoring import can_finish_from

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.solver.valuation import Valuation

_MOST_SCORES_TRIED = 80
_MOST_SEATS_TRIED_IN_FULL = 3
_PASSES = 3


def read_head_starts(
    wishes: Sequence[str], names: Sequence[str], rules: Rules, spell: Spelling = as_flag
) -> HeadStarts:
    """Read words such as "kit=15", "2=5" for a seat, and "even". Commas may join several."""
    flag = spell("head_start")
    words = []
    for text in wishes:
        words += [part.strip() for part in plain_typing(text).split(",")]
    if words and rules.lowest_wins:
        raise UsageError(f"{flag} cannot go with lowest_wins, under which points are no help.")
    keys = [name_key(name) for name in names]
    numbers = [str(seat + 1) for seat in range(len(names))]
    given: dict[str, int] = {}
    by_seat: tuple[int, ...] = ()
    for word in words:
        if word.lower() == EVEN:
            by_seat = even_starts(rules, len(names))
            continue
        name, _, number = word.rpartition("=")
        points = whole_number(number)
        if not name or points is None or points < 0:
            example = "a name and its points, as in kit=15"
            if not any(names):
                example = "a seat and its points, as in 2=5"
            raise UsageError(f"{flag} takes {example}, or {EVEN}, not {quote(word)}.")
        if name_key(name) not in keys + numbers:
            advice = suggest(name, names) if any(names) else f"The seats are 1 to {len(names)}."
            raise UsageError(f"{flag}: {quote(name)} is not playing. {advice}")
        if given.setdefault(name_key(name), points) != points:
            raise UsageError(f"{flag} is given twice for {quote(name)}. Remove one.")

    by_player: tuple[int, ...] = ()
    if not given.keys().isdisjoint(keys):
        by_player = tuple(given.pop(key, 0) for key in keys)
    if not given:
        return HeadStarts(by_player, by_seat)
    pairs = zip(numbers, by_seat or [0] * len(names), strict=True)
    by_seat = tuple(given.get(number, 0) + even for number, even in pairs)
    return HeadStarts(by_player, by_seat, by_number=True)


def starts_by_seat(
    wishes: Sequence[str], seat_count: int, rules: Rules, spell: Spelling
) -> tuple[int, ...]:
    """Read the head starts of seats that have no names."""
    starts = read_head_starts(wishes, [""] * seat_count, rules, spell).by_seat
    check_starts(starts, rules)
    return starts or (0,) * seat_count


def check_starts(starts: Sequence[int], rules: Rules) -> None:
    for start in starts:
        if why := why_no_start(start, rules):
            raise UsageError(f"A head start of {start:,} {why}.")


def why_no_start(score: int, rules: Rules) -> str | None:
    """Say why a player cannot begin on this score, in words that follow "A head start of 60"."""
    if not 0 <= score <= MAX_POINTS:
        return f"is not from 0 to {MAX_POINTS:,}"
    if rules.lowest_wins and score:
        return "cannot go with lowest_wins, under which points are no help"
    if rules.target and score >= rules.target:
        return f"would win before the first roll. Keep it under the target, {rules.target:,}"
    if rules.exact_finish and not can_finish_from(score, rules):
        return f"leaves a gap to exactly {rules.target:,} that no turns could fill. Choose another"
    return None


def even_starts(rules: Rules, seat_count: int) -> tuple[int, ...]:
    """Find the head starts that bring the seats' chances nearest to equal. One of them is 0."""
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
    from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph

    if seat_count == 1:
        return (0,)
    # A seat is owed about a turn at most. Dice with huge scores are tried in strides.
    largest = min(2 * turn_graph(rules).best_points, (rules.target or MAX_POINTS) - 1)
    valuation = advisor_for(rules, seat_count, starting_on([largest])).valuation
    tried = range(0, largest + 1, largest // _MOST_SCORES_TRIED + 1)
    scores = [score for score in tried if why_no_start(score, rules) is None]
    with long_task("Evening the seats"):
        if seat_count > _MOST_SEATS_TRIED_IN_FULL:
            return _search_seat_by_seat(valuation, scores, seat_count)
        candidates = [starts for starts in product(scores, repeat=seat_count) if 0 in starts]
        return _fairest(valuation, sorted(candidates, key=sum))


def _search_seat_by_seat(
    valuation: "Valuation", scores: list[int], seat_count: int
) -> tuple[int, ...]:
    """Begin with the fairest starts that rise evenly by seat, and change one seat at a time."""
    slopes = []
    for last in scores:
        ideals = [last * seat / (seat_count - 1) for seat in range(seat_count)]
        slopes.append(tuple(_nearest(scores, ideal) for ideal in ideals))
    best = _fairest(valuation, slopes)
    for _ in range(_PASSES):
        for seat in range(seat_count):
            candidates = [best]
            for score in scores:
                starts = list(best)
                starts[seat] = score
                if 0 in starts:
                    candidates.append(tuple(starts))
            best = _fairest(valuation, candidates)
    return best


def _nearest(scores: list[int], ideal: float) -> int:
    return min(scores, key=lambda score: abs(score - ideal))


def _fairest(valuation: "Valuation", candidates: list[tuple[int, ...]]) -> tuple[int, ...]:
    """Give the candidate whose chances are nearest to equal, or the first of several that tie."""
    import numpy as np

    from tuple_out_cli.games.tuple_out.solver.turn_solver import TIE

    starts_by_seat = list(np.array(candidates).T)
    seat_count = len(starts_by_seat)
    gaps = []
    for seat in range(seat_count):
        chances = valuation.value(starting_on(starts_by_seat), seat)
        gaps.append(chances - 1 / seat_count)
    if seat_count <= _MOST_SEATS_TRIED_IN_FULL:
        unfairness = np.abs(gaps).max(axis=0)
    else:
        unfairness = np.square(gaps).sum(axis=0)
    fairest = np.flatnonzero(unfairness <= unfairness.min() + TIE)
    return candidates[int(fairest[0])]
