"""Who is really best: by what each person's moves gave away, which no luck touches."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from typing import Literal

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.standings import Sample
from tuple_out_cli.core.text import listed
from tuple_out_cli.records.index import LASTING, Store
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded
from tuple_out_cli.records.reader import Part
from tuple_out_cli.records.stats.profile import Skill
from tuple_out_cli.records.stats.questions import SkillRanking
from tuple_out_cli.records.stats.selection import Selection, Timed


class SeatReview(msgspec.Struct, array_like=True):
    start_chance: float
    errors: float
    moves: int
    mistakes: dict[str, tuple[int, float]]  # by kind: how many, and their cost


class GameReview(msgspec.Struct, array_like=True):
    exact: bool
    seats: list[SeatReview]  # none, where the game cannot be judged


class _Played(msgspec.Struct):
    turns: msgspec.Raw = msgspec.Raw()


def reviews_of(games: Sequence[Recorded], store: Store) -> list[GameReview]:
    keys = [("review", _fingerprint(game)) for game in games]
    found = [store.get(LASTING, key, GameReview) for key in keys]
    # Games of a kind are reviewed together, since only a few solved games are held at once.
    new = [place for place, review in enumerate(found) if review is None]
    new.sort(
        key=lambda place: (
            id(games[place][1]),
            len(games[place][0].players),
            max(games[place][0].starts),
        )
    )
    with long_task("Reviewing games") as report:
        for done, place in enumerate(new, 1):
            store.put(LASTING, keys[place], review := _review(games[place]))
            found[place] = review
            report(done / len(new))
    return [review for review in found if review is not None]


def _fingerprint(recorded: Recorded) -> str:
    """Of all that a review depends on, which is no name."""
    header, _, line = recorded
    turns = msgspec.json.decode(line, type=_Played).turns
    return sha256(
        b"%b %b %b" % (bytes(header.rules), bytes(turns), str(header.starts).encode())
    ).hexdigest()


def _review(recorded: Recorded) -> GameReview:
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
    from tuple_out_cli.games.tuple_out.coaching.habits import Judge
    from tuple_out_cli.games.tuple_out.engine import starting_on
    from tuple_out_cli.games.tuple_out.record import turns_from_record
    from tuple_out_cli.records.replay import replay

    header, rule_set, line = recorded
    try:
        replay(recorded)
        turns = turns_from_record(line, rule_set.rules)
        advisor = advisor_for(rule_set.rules, len(header.players), starting_on(header.starts))
    except (*UNDECODABLE, TupleOutError):  # it is damaged, or its dice are too large to solve
        return GameReview(False, [])
    seats = [SeatReview(chance, 0.0, 0, {}) for chance in advisor.valuation.start(header.starts)]
    for played, faults in zip(turns, Judge(advisor).faults(turns), strict=True):
        seat = seats[played.seat]
        seat.moves += len(played.decisions)
        for _, kind, slip in faults:
            count, cost = seat.mistakes.get(kind, (0, 0.0))
            seat.mistakes[kind] = count + 1, cost + slip.cost
            seat.errors += slip.cost
    return GameReview(advisor.valuation.exact, seats)


_FEWEST_GAMES = 5  # for a verdict, and in each half of a trend
_HABITS_SHOWN = 3
Trend = Literal["improving", "slipping", "steady"]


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
    key: str


class Skills(SkillRanking[PlayerSkill]):
    columns = PlayerSkill.keys()

    verdict: str
    exact: bool
    unjudged_games: int


class _Person(msgspec.Struct):
    name: str
    games: list[tuple[float, float]] = []  # the time, and the errors
    moves: int = 0
    wins: int = 0
    par_wins: float = 0.0
    estimated: int = 0
    mistakes: dict[str, tuple[int, float]] = {}

    def merge(self, other: "_Person") -> None:
        self.games += other.games
        self.moves += other.moves
        self.wins += other.wins
        self.par_wins += other.par_wins
        self.estimated += other.estimated
        for kind, (count, cost) in other.mistakes.items():
            earlier = self.mistakes.get(kind, (0, 0.0))
            self.mistakes[kind] = earlier[0] + count, earlier[1] + cost


class _Piece(msgspec.Struct):
    people: dict[str, _Person] = {}
    unjudged: int = 0

    def add(self, key: str, person: _Person) -> None:
        self.people.setdefault(key, _Person(person.name)).merge(person)


def _piece_of(part: Part, keys: Sequence[str], games: list[Timed]) -> _Piece:

    piece = _Piece()
    # Alone there is no chance to win, and so none to give away.
    games = [
        each
        for each in games
        if len(seated := each.game[0].seat_keys) > 1 and (not keys or {*keys} & {*seated})
    ]
    reviews = reviews_of([each.game for each in games], part.index.store)
    for (moment, _, (header, _, _)), review in zip(games, reviews, strict=True):
        piece.unjudged += not review.seats
        for key, entry, seat in zip(header.seat_keys, header.players, review.seats, strict=False):
            if entry.is_person and (not keys or key in keys):
                figures = (
                    seat.moves,
                    int(entry.result == "win"),
                    seat.start_chance,
                    int(not review.exact),
                )
                piece.add(
                    key, _Person(entry.name, [(moment, seat.errors)], *figures, seat.mistakes)
                )
    return piece


def skills(selection: Selection, names: Sequence[str] = ()) -> Skills:
    """Of these people, or else of all."""
    selection, keys, whole = selection.but(humans=True), sorted(map(name_key, names)), _Piece()
    for part in selection.reader.each_part(selection.parts(keys)):
        piece = selection.answer(part, ("skill", keys), _Piece, partial(_piece_of, part, keys))
        whole.unjudged += piece.unjudged
        for key, person in piece.people.items():
            whole.add(key, person)
    players = sorted(
        (_skill(*item) for item in whole.people.items()), key=lambda each: each.errors_per_game
    )
    return Skills(players, verdict(players), all(each.exact for each in players), whole.unjudged)


def _skill(key: str, person: _Person) -> PlayerSkill:
    errors = [cost for _, cost in sorted(person.games, key=lambda game: game[0])]
    sample, mistakes = Sample.of(errors), sum(count for count, _ in person.mistakes.values())
    costliest = sorted(person.mistakes.items(), key=lambda item: -item[1][1])[:_HABITS_SHOWN]
    return PlayerSkill(
        errors,
        person.name,
        sample.count,
        sample.mean,
        (max(sample.mean - sample.reach, 0.0), sample.mean + sample.reach) if errors[1:] else None,
        1 - mistakes / person.moves if person.moves else None,
        person.wins,
        person.par_wins,
        not person.estimated,
        person.estimated,
        _trend(errors),
        [CostlyHabit(kind, count, cost / sample.count) for kind, (count, cost) in costliest],
        key,
    )


def halves(errors: Sequence[float]) -> tuple[Sample, Sample]:
    return Sample.of(errors[: len(errors) // 2]), Sample.of(errors[len(errors) // 2 :])


def _trend(errors: Sequence[float]) -> Trend | None:
    if len(errors) < 2 * _FEWEST_GAMES:
        return None
    earlier, later = halves(errors)
    if later.is_clearly_below(earlier):
        return "improving"
    return "slipping" if earlier.is_clearly_below(later) else "steady"


def verdict(players: Sequence[PlayerSkill]) -> str:
    """`players` are best first. A guest of a game or two must not stand in the way."""
    if not players:
        return "It is too early to tell: no game between players that a person sat in is on record."
    if len(players) == 1:
        return f"It is too early to tell who is best: only {players[0].name} is on record here."
    regulars = [each for each in players if each.games >= _FEWEST_GAMES]
    if len(regulars) < 2:
        return f"It is too early to tell: it takes two people with {_FEWEST_GAMES} games each."
    best, *others = regulars
    close = [
        each
        for each in others
        if not Sample.of(best.errors).is_clearly_below(Sample.of(each.errors))
    ]
    if close:
        return f"It is too early to tell between {listed(each.name for each in (best, *close))}."
    among = "" if regulars == players else f" of those with {_FEWEST_GAMES} games or more"
    return (
        f"{best.name} is the best{among}, giving away {best.errors_per_game:.1%} of a win each "
        f"game, against {others[0].errors_per_game:.1%} for {others[0].name}."
    )
