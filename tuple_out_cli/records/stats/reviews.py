"""What each seat's moves gave away in a game of Tuple Out. A game is reviewed once, and kept."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.records.index.store import LASTING, Store
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded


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
    from tuple_out_cli.games.tuple_out.history import played_turns
    from tuple_out_cli.records.replay import replay

    header, rule_set, line = recorded
    try:
        replay(recorded)
        turns = played_turns(line, rule_set.rules)
        advisor = advisor_for(rule_set.rules, len(header.players), starting_on(header.starts))
    except (*UNDECODABLE, TupleOutError):  # it is damaged, or its dice are too large to solve
        return GameReview(False, [])
    seats = [SeatReview(chance, 0.0, 0, {}) for chance in advisor.valuation.start(header.starts)]
    for played, faults in zip(turns, Judge(advisor).faults(turns), strict=True):
        seat = seats[played.turn.player]
        seat.moves += len(played.decisions)
        for _, kind, slip in faults:
            count, cost = seat.mistakes.get(kind, (0, 0.0))
            seat.mistakes[kind] = count + 1, cost + slip.cost
            seat.errors += slip.cost
    return GameReview(advisor.valuation.exact, seats)
