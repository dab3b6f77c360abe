"""The API's functions. Each makes the very call that its command makes."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

import msgspec

from tuple_out_cli.api.arguments import (
    PathText,
    PlayerArgument,
    deals_with,
    optional_text,
    reader_for,
    refuse,
    run_of,
    variant_with,
    whole,
    wholes,
)
from tuple_out_cli.api.stepped_game import SteppedGame
from tuple_out_cli.core.errors import as_argument
from tuple_out_cli.core.fields import Fields, Json, as_text
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.core.variant import preset_for
from tuple_out_cli.games.tuple_out.contests.audit import AuditedBatch
from tuple_out_cli.games.tuple_out.contests.comparison import compare_rules
from tuple_out_cli.games.tuple_out.contests.simulation import (
    USUAL_GAMES,
    quickest_runner,
    require_bots,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.notation import (
    read_position,
    read_roll,
    seat_names,
)
from tuple_out_cli.records.parsing import UNDECODABLE, Parser
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.replay import replay, review_record
from tuple_out_cli.records.stats.questions import answer, select
from tuple_out_cli.table.table import Table


def new_game(
    players: Sequence[PlayerArgument],
    *,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    head_start: Mapping[str, int] | str | None = None,
    variant: PathText | None = None,
    **rules: object,
) -> SteppedGame:
    """A game in which the caller moves for every person. Bots move by themselves."""
    return SteppedGame(run_of(players, 1, seed, first_game, rotate, variant, rules, head_start))


def play(
    players: Sequence[PlayerArgument],
    *,
    games: int = 1,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    head_start: Mapping[str, int] | str | None = None,
    variant: PathText | None = None,
    **rules: object,
) -> Iterator[Json]:
    """Each game's record, played when it is asked for. Nothing goes to the records file."""
    run = run_of(players, games, seed, first_game, rotate, variant, rules, head_start)
    require_bots(run.players)

    def records() -> Iterator[Json]:
        with Table(run) as table:
            for number in run.deals.numbers:
                table.tell(line := table.record(new_id(), number, table.play(number)))
                yield msgspec.json.decode(line)

    return records()


def simulate(
    players: Sequence[PlayerArgument],
    *,
    games: int = USUAL_GAMES,
    mistakes: bool = False,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    variant: PathText | None = None,
    **rules: object,
) -> Json:
    """The totals of the games that `play` would give."""
    run = run_of(players, games, seed, first_game, rotate, variant, rules)
    require_bots(run.players)
    with Table(run) as table:
        batch = AuditedBatch(table, however_slow=bool(mistakes))
        batch.play(quickest_runner(batch))
        return _object(batch.summary())


def tournament(
    entrants: Sequence[PlayerArgument | PathText],
    *,
    games: int = 1000,
    against: PlayerArgument | PathText | None = None,
    until_decided: bool = False,
    bot_timeout: float | None = None,
    seed: int | None = None,
    variant: PathText | None = None,
    **rules: object,
) -> Json:
    """A ranking of bots, with the luck taken out."""
    from tuple_out_cli.games.tuple_out.contests.entrants import read_field
    from tuple_out_cli.games.tuple_out.contests.ranking import ranking
    from tuple_out_cli.games.tuple_out.contests.tournament import Contest, contest_run

    def entrant(name: str, value: Any) -> PlayerArgument:
        return value if callable(value) else optional_text(name, value) or ""

    if bot_timeout is not None and not (isinstance(bot_timeout, int | float) and bot_timeout > 0):
        refuse("bot_timeout", "a number of seconds above 0", bot_timeout)
    named = entrants if isinstance(entrants, list | tuple) else [entrants]
    field = read_field(
        [entrant("Each of entrants", each) for each in named],
        None if against is None else entrant("against", against),
    )
    run = contest_run(
        variant_with(variant, rules), field, deals_with(seed, 1, games), bot_timeout, 1
    )
    with Table(run) as table:
        contest = Contest(run, field.yardstick, bool(until_decided))
        contest.play(table, None, lambda: None)
    return _object(ranking(contest))


def advise(
    roll: Sequence[int],
    *,
    scores: Sequence[int] | None = None,
    seat: int = 1,
    round: int = 1,
    rolls_made: int = 1,
    variant: PathText | None = None,
    **rules: object,
) -> Json:
    """Every move for a roll, best first."""
    from tuple_out_cli.games.tuple_out.coaching.advice import advice
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    chosen = variant_with(variant, rules).rules
    values = roll if isinstance(roll, str) else wholes("roll", roll)
    if not isinstance(values, str) and len(values) != chosen.dice:
        refuse("roll", f"{chosen.dice} values, one for each die", roll)
    hand = read_roll(as_text(values), chosen, whole("rolls_made", rolls_made))
    known = None if scores is None else wholes("scores", scores)
    position = read_position(chosen, known, whole("seat", seat), whole("round", round))
    names = seat_names(known)
    advisor = advisor_for(chosen, len(names), position)
    return _object(advice(advisor, position, hand, names))


def analyze(variant: PathText | None = None, *, seats: int = 2, **rules: object) -> Json:
    """How fair, skilful, long and risky the rules are."""
    preset = preset_for(GAME, optional_text("variant", variant))
    GAME.apply_flags(preset.fields, rules, as_argument)
    return _object(next(compare_rules([preset], _seats(seats))))


def sweep(
    variant: PathText | None = None, *, by: str = "fairness", seats: int = 2, **rules: object
) -> list[Json]:
    """Every combination analyzed, best first. Each key takes a value, or a list to try."""
    from tuple_out_cli.games.tuple_out.contests import sweep as sweeping

    if by not in list(sweeping.Ranking):
        refuse("by", listed(map(quote, sweeping.Ranking), "or"), by)
    bonuses = Fields({"bonus": rules.pop("bonus", None)}, "The sweep").tables("bonus")
    axes = {
        key: values[: sweeping.MAX_COMBINATIONS + 1]
        if isinstance(values, list | tuple | range)
        else [values]
        for key, values in rules.items()
    }
    name = optional_text("variant", variant)
    rows = sweeping.sweep(name, axes, bonuses, _seats(seats), as_argument)
    return list(map(_object, sweeping.ranked_rows(rows, sweeping.Ranking(by))))


def review(record: Mapping[str, object]) -> Json:
    """A game's mistakes, and its luck apart from its skill."""
    try:
        line = msgspec.json.encode(record)
    except (TypeError, ValueError, RecursionError):
        refuse("record", "a game's record", record)
    recorded = Parser().read_one(line)
    return _object(review_record(recorded, replay(recorded)))


def stats(
    *,
    player: str | Sequence[str] | None = None,
    skill: bool = False,
    last: int | None = None,
    game: str | None = None,
    variant: str | None = None,
    since: str | date | None = None,
    humans: bool = False,
    records: PathText | Sequence[PathText] | None = None,
) -> Any:
    """The leaderboard or, as the command's flags choose, one player or the latest games."""
    if last is not None and whole("last", last) < 1:
        refuse("last", "1 or more", last)
    selection = select(
        reader_for("records", records),
        optional_text("game", game),
        optional_text("variant", variant),
        since.isoformat() if isinstance(since, date) else optional_text("since", since),
        bool(humans),
    )
    named = player if isinstance(player, list | tuple) else [player]
    names = [name for each in named if (name := optional_text("player", each)) is not None]
    return as_json(answer(selection, names, last, bool(skill)))


def read_records(path: PathText | Sequence[PathText] | None = None) -> Iterator[Json]:
    """Each sound game of a records file, once. By default the file is the program's own."""
    reader = reader_for("path", path)

    def records() -> Iterator[Json]:
        for _, _, line in reader.games():
            try:
                yield msgspec.json.decode(line)
            except UNDECODABLE:
                continue

    return records()


def _seats(seats: object) -> int:
    if not 2 <= (count := whole("seats", seats)) <= MAX_SEATS:
        refuse("seats", f"from 2 to {MAX_SEATS}", seats)
    return count


def _object(result: msgspec.Struct) -> Json:
    keys: Json = as_json(result)
    return keys
