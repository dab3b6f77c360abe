"""People are ranked by what their moves gave away in recorded games, which no luck touches.

Each game is judged once, and its review is kept in the index. Somebody who has not asked for
skill is not kept waiting for it: the games that would take long are postponed.
"""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from math import hypot, sqrt
from typing import Literal

import msgspec

from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.standings import Sample, rounded, t_95
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.rules import different_rolls
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import Part
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.stats.profile import GAMES_FOR_SKILL, Skill
from tuple_out_cli.records.stats.questions import SkillRanking
from tuple_out_cli.records.stats.selection import Selection, Timed
from tuple_out_cli.records.store import LASTING, Store

_HABITS_SHOWN = 3
_BLUNDER = 0.75  # A game that is thrown away loses about so much of a win.
_CHANCE_TO_GO_UNSEEN = 0.02
# Quick judging is limited by work and not by the clock, so that every machine says the same.
_QUICK_BYTES = 50_000  # A review's work grows with its record. This is about fifty classic games.
_QUICK_KINDS = 3  # Each kind of game has to be solved, or read from the cache.
_QUICK_ROLLS = 300  # With more different rolls than this, even one turn is slow to solve.

Trend = Literal["improving", "slipping", "steady"]
Unjudged = Literal["declined", "postponed"]  # It is the solver that declines some rules.
Mistakes = dict[str, tuple[int, float]]  # For each kind, this has their number and their cost.


def _add_mistakes(mistakes: Mistakes, kind: str, count: int, cost: float) -> None:
    earlier_count, earlier_cost = mistakes.get(kind, (0, 0.0))
    mistakes[kind] = (earlier_count + count, earlier_cost + cost)


# Reviewing recorded games


class SeatReview(msgspec.Struct, array_like=True):
    par: float
    given_away: float
    moves: int
    mistakes: Mistakes


class GameReview(msgspec.Struct, array_like=True):
    exact: bool
    seats: list[SeatReview]


class _RecordedTurns(msgspec.Struct):
    turns: msgspec.Raw = msgspec.Raw()
    play_off: msgspec.Raw = msgspec.Raw()


class _Allowance:
    """This is the little judging that may be done for somebody who has not asked to wait."""

    def __init__(self) -> None:
        self._bytes_left = _QUICK_BYTES
        self._quick_kinds: set[object] = set()
        self._slow_kinds: set[object] = set()

    def spend_on(self, recorded: Recorded) -> bool:
        """Pay for a game's review if that can be afforded, and say whether it could."""
        kind = _kind_of_game(recorded)
        if len(recorded.line) > self._bytes_left or kind in self._slow_kinds:
            return False
        if kind not in self._quick_kinds:
            if len(self._quick_kinds) == _QUICK_KINDS or not _is_quick_to_solve(recorded):
                self._slow_kinds.add(kind)
                return False
            self._quick_kinds.add(kind)
        self._bytes_left -= len(recorded.line)
        return True


def _is_quick_to_solve(recorded: Recorded) -> bool:
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    rules = recorded.rule_set.rules
    if different_rolls(rules) * (rules.max_rolls or 1) > _QUICK_ROLLS:
        return False
    starts = recorded.header.starts
    return advisor_for(rules, len(starts), starting_on(starts)).valuation.is_quick()


def _reviews_of(
    games: Sequence[Recorded], store: Store, allowance: _Allowance | None
) -> list[GameReview | Unjudged]:
    """Give each game's review, or else the reason why it has none."""
    reviews = {}
    # Games of a kind are reviewed together, since only a few solved games are held at once.
    latest_first = reversed(range(len(games)))
    indexes = sorted(latest_first, key=lambda index: _kind_of_game(games[index]))
    with long_task("Reviewing games") as report:
        for done, index in enumerate(indexes, 1):
            reviews[index] = _kept_review(games[index], store, allowance)
            report(done / len(games))
    return [reviews[index] for index in range(len(games))]


def _kept_review(
    recorded: Recorded, store: Store, allowance: _Allowance | None
) -> GameReview | Unjudged:
    review_key = ("review", _fingerprint(recorded))
    review = store.get(LASTING, review_key, GameReview)
    if review is not None:
        return review
    if not turn_is_solvable(recorded.rule_set.rules):
        return "declined"
    if allowance and not allowance.spend_on(recorded):
        return "postponed"
    review = _review(recorded)
    store.put(LASTING, review_key, review)
    return review


def _kind_of_game(recorded: Recorded) -> tuple[int, bytes, int]:
    header = recorded.header
    return (len(header.players), bytes(header.rules), max(header.starts))


def _fingerprint(recorded: Recorded) -> str:
    """Hash all that a review depends on. Names are left out, so a review survives a renaming."""
    header = recorded.header
    played = msgspec.json.decode(recorded.line, type=_RecordedTurns)
    turns = bytes(played.turns) + bytes(played.play_off)
    parts = [bytes(header.rules), turns, str(header.starts).encode()]
    return sha256(b" ".join(parts)).hexdigest()


def _review(recorded: Recorded) -> GameReview:
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
    from tuple_out_cli.games.tuple_out.coaching.habits import Judge

    header = recorded.header
    rules = recorded.rule_set.rules
    seat_count = len(header.players)
    advisor = advisor_for(rules, seat_count, starting_on(header.starts))
    judge = Judge(advisor, seat_count)
    pars = judge.par(header.starts)
    (judged_seats,) = judge.judge_records([recorded.line], rules)
    seats = []
    for par, judged in zip(pars, judged_seats, strict=True):
        mistakes: Mistakes = {}
        for kind, slip in judged.slips:
            _add_mistakes(mistakes, kind.to_person, 1, slip.cost)
        seats.append(SeatReview(par, judged.given_away, judged.moves, mistakes))
    return GameReview(advisor.valuation.exact, seats)


# Adding up each person's games


class _SeatPlayed(msgspec.Struct, array_like=True):
    """This is one person's part in one game."""

    name: str
    time: float
    is_win: bool
    exact: bool
    review: SeatReview


class _Totals(msgspec.Struct):
    """These are the judged games of each person. The index keeps them for each part of the log."""

    people: dict[str, list[_SeatPlayed]] = {}
    unjudged: dict[Unjudged, int] = {}


def _kept_totals(
    selection: Selection, part: Part, keys: Sequence[str], allowance: _Allowance | None
) -> _Totals:
    """Give a part's totals. Quick ones hold only until its games are next judged in full."""
    store = part.index.store
    question: object = ("skill", keys)
    if allowance:
        question = ("quick skill", keys, store.get(part.block.name, "judged", str))

    def work_out(games: list[Timed]) -> _Totals:
        try:
            return _totals_of(games, keys, store, allowance)
        finally:  # Judging that was interrupted has left new reviews too.
            if not allowance:
                store.put(part.block.name, "judged", new_id())

    return selection.answer(part, question, _Totals, work_out)


def _totals_of(
    games: list[Timed], keys: Sequence[str], store: Store, allowance: _Allowance | None
) -> _Totals:
    """Add up the games of the people with these name keys or, without any, of everybody."""
    wanted = [timed for timed in games if _is_wanted(timed.game, keys)]
    reviews = _reviews_of([timed.game for timed in wanted], store, allowance)
    totals = _Totals()
    for timed, review in zip(wanted, reviews, strict=True):
        if isinstance(review, str):
            totals.unjudged[review] = totals.unjudged.get(review, 0) + 1
            continue
        header = timed.game.header
        for key, entry, seat in zip(header.seat_keys, header.players, review.seats, strict=False):
            if entry.is_person and (not keys or key in keys):
                is_win = entry.result == "win"
                played = _SeatPlayed(entry.name, timed.time, is_win, review.exact, seat)
                totals.people.setdefault(key, []).append(played)
    return totals


def _is_wanted(recorded: Recorded, keys: Sequence[str]) -> bool:
    header = recorded.header
    if len(header.players) < 2:
        return False  # Somebody who plays alone has no chance to win, and so none to give away.
    seats = zip(header.seat_keys, header.players, strict=True)
    return not keys or any(key in keys and entry.is_person for key, entry in seats)


# The ranking


class CostlyHabit(msgspec.Struct):
    habit: str
    count: int
    cost_per_game: float


class PlayerSkill(Skill):
    unpublished = ("key", "errors")

    name: str
    games: int
    errors_per_game: float
    interval: tuple[float, float] | None
    best_move_rate: float | None
    wins: int
    par_wins: float
    exact: bool
    estimated_games: int
    trend: Trend | None
    habits: list[CostlyHabit]


class Skills(SkillRanking[PlayerSkill]):
    columns = PlayerSkill.keys()
    unpublished = ("unjudged",)

    verdict: str
    exact: bool
    unjudged_games: int
    unjudged: Counter[Unjudged]

    @property
    def postponed(self) -> int:
        return self.unjudged["postponed"]


def skills(selection: Selection, names: Sequence[str] = (), quickly: bool = False) -> Skills:
    """Rank the people with these names or, without any, everybody."""
    selection = selection.but(humans=True)
    keys = sorted(map(name_key, names))
    people: dict[str, list[_SeatPlayed]] = {}
    unjudged: Counter[Unjudged] = Counter()
    allowance = _Allowance() if quickly else None
    latest_first = selection.reader.each_part(selection.parts(keys)[::-1])
    by_part = [_kept_totals(selection, part, keys, allowance) for part in latest_first]
    for totals in reversed(by_part):
        unjudged.update(totals.unjudged)
        for key, games in totals.people.items():
            people.setdefault(key, []).extend(games)
    players = [_skill(key, games) for key, games in people.items()]
    players = best_first(players)
    exact = all(player.exact for player in players)
    return Skills(players, verdict(players), exact, unjudged.total(), unjudged)


def best_first(players: Sequence[PlayerSkill]) -> list[PlayerSkill]:
    """Rank those who have games enough. The others follow by name, since nobody knows better."""
    by_name = sorted(players, key=lambda player: player.key)
    regulars = [player for player in by_name if player.games >= GAMES_FOR_SKILL]
    guests = [player for player in by_name if player.games < GAMES_FOR_SKILL]
    return sorted(regulars, key=lambda player: rounded(player.errors_per_game)) + guests


def interval_of(errors: Sample) -> tuple[float, float]:
    """Give a 95% interval for the errors in a game. Blunders yet unseen can only raise them."""
    reach_above = hypot(errors.reach, _room_for_blunders(errors))
    return max(errors.mean - errors.reach, 0.0), errors.mean + reach_above


def is_clearly_better(errors: Sample, other: Sample) -> bool:
    """Make Welch's test at 95%, with room for the blunders that the better one may yet make."""
    spread = sqrt(errors.variance_of_mean + other.variance_of_mean)
    freedom = min(errors.count, other.count) - 1  # The smaller sample's errs toward doubt.
    return other.mean - errors.mean > hypot(t_95(freedom) * spread, _room_for_blunders(errors))


def _room_for_blunders(errors: Sample) -> float:
    """Say what blunders would add to the mean, if they were as common as could go unseen.

    Most of a steady player's errors come in a few games, so a sample often has none of them.
    """
    share_of_games: float = 1 - _CHANCE_TO_GO_UNSEEN ** (1 / errors.count)
    return _BLUNDER * share_of_games


def _skill(key: str, games: list[_SeatPlayed]) -> PlayerSkill:
    """Add games up in order of time, so that logs that were merged in any order agree."""
    games = sorted(games, key=lambda game: game.time)
    errors = [game.review.given_away for game in games]
    mistakes: Mistakes = {}
    for game in games:
        for kind, (count, cost) in game.review.mistakes.items():
            _add_mistakes(mistakes, kind, count, cost)
    sample = Sample.of(errors)
    interval = None
    if sample.count >= GAMES_FOR_SKILL:
        interval = interval_of(sample)
    best_move_rate = None
    if moves := sum(game.review.moves for game in games):
        best_move_rate = 1 - sum(count for count, _ in mistakes.values()) / moves
    estimated = sum(not game.exact for game in games)
    return PlayerSkill(
        errors=errors,
        name=games[0].name,
        games=sample.count,
        errors_per_game=sample.mean,
        interval=interval,
        best_move_rate=best_move_rate,
        wins=sum(game.is_win for game in games),
        par_wins=sum(game.review.par for game in games),
        exact=not estimated,
        estimated_games=estimated,
        trend=_trend(errors),
        habits=_costliest(mistakes, sample.count),
        key=key,
    )


def _costliest(mistakes: Mistakes, games: int) -> list[CostlyHabit]:
    costs = {kind: cost for kind, (_, cost) in mistakes.items()}
    dearest_first = sorted(costs, key=lambda kind: -costs[kind])
    habits = []
    for kind in dearest_first[:_HABITS_SHOWN]:
        count, cost = mistakes[kind]
        habits.append(CostlyHabit(kind, count, cost / games))
    return habits


def halves(errors: Sequence[float]) -> tuple[Sample, Sample]:
    """Split what a person gave away in each game into their earlier games and their later ones."""
    middle = len(errors) // 2
    return Sample.of(errors[:middle]), Sample.of(errors[middle:])


def _trend(errors: Sequence[float]) -> Trend | None:
    if len(errors) < 2 * GAMES_FOR_SKILL:
        return None
    earlier, later = halves(errors)
    if is_clearly_better(later, earlier):
        return "improving"
    if is_clearly_better(earlier, later):
        return "slipping"
    return "steady"


def verdict(players: Sequence[PlayerSkill]) -> str:
    """Say who is best of these players, who come best first. Guests of a few games do not count."""
    if not players:
        return "It is too early to tell: no game between players that a person sat in is on record."
    if len(players) == 1:
        return f"It is too early to tell who is best: only {players[0].name} is on record here."
    regulars = [player for player in players if player.games >= GAMES_FOR_SKILL]
    if len(regulars) < 2:
        return f"It is too early to tell: it takes two people with {GAMES_FOR_SKILL} games each."
    best, *others = regulars
    best_errors = Sample.of(best.errors)
    close = []
    for other in others:
        if not is_clearly_better(best_errors, Sample.of(other.errors)):
            close.append(other.name)
    level = [each.name for each in regulars if each.errors_per_game == 0]
    if len(level) > 1:
        return f"{listed(level)} share first place: they have given nothing away."
    if close:
        return f"It is too early to tell between {listed([best.name, *close])}."
    among = ""
    if len(regulars) < len(players):
        among = f" of those with {GAMES_FOR_SKILL} games or more"
    return (
        f"{best.name} is the best{among}, giving away {best.errors_per_game:.1%} of a win each "
        f"game, against {others[0].errors_per_game:.1%} for {others[0].name}."
    )
