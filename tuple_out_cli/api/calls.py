"""The API's functions. Each makes the very call that its command makes."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, TypedDict, Unpack, cast, overload

import msgspec

from tuple_out_cli.api.arguments import (
    JOBS,
    PathText,
    PlayerArgument,
    deals_with,
    entrant,
    head_start_texts,
    one_or_many,
    optional_text,
    reader_for,
    refuse,
    roll_text,
    run_with,
    seat_count,
    texts,
    variant_with,
    whole,
    wholes,
)
from tuple_out_cli.api.results import (
    Advice,
    Analysis,
    GameListing,
    GameRecord,
    Leaderboard,
    Profile,
    Review,
    Simulation,
    SweepRow,
    Tournament,
)
from tuple_out_cli.api.stepped_game import SteppedGame
from tuple_out_cli.core.errors import as_argument
from tuple_out_cli.core.fields import Fields, without_arrays
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.core.variant import preset_for
from tuple_out_cli.games.tuple_out.coaching.questions import read_position, read_roll, seat_names
from tuple_out_cli.games.tuple_out.contests.simulation import (
    USUAL_GAMES,
    AuditedBatch,
    quickest_runner,
    require_bots,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.variants import compare_rules
from tuple_out_cli.records.parsing import UNDECODABLE, Parser
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.replay import replay, review_record
from tuple_out_cli.records.stats.questions import answer, select
from tuple_out_cli.table.table import Table

HeadStart = Mapping[str, int] | Mapping[int, int] | str | None


def new_game(
    players: Sequence[PlayerArgument],
    *,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    head_start: HeadStart = None,
    variant: PathText | None = None,
    **rules: object,
) -> SteppedGame:
    """Start a game in which the caller moves for every person. Bots move by themselves."""
    deals = deals_with(seed, first_game, games=1)
    return SteppedGame(run_with(players, variant, rules, deals, rotate, head_start))


def play(
    players: Sequence[PlayerArgument],
    *,
    games: int = 1,
    seed: int | None = None,
    first_game: int = 1,
    rotate: bool = True,
    head_start: HeadStart = None,
    variant: PathText | None = None,
    **rules: object,
) -> Iterator[GameRecord]:
    """Give each game's record, playing it when it is asked for. None goes to the records file."""
    deals = deals_with(seed, first_game, games)
    run = run_with(players, variant, rules, deals, rotate, head_start)
    require_bots(run.players)

    def records() -> Iterator[GameRecord]:
        with Table(run) as table:
            for number in run.deals.numbers:
                match = table.play(number)
                line = table.record(new_id(), number, match)
                table.tell(line)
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
    head_start: HeadStart = None,
    variant: PathText | None = None,
    **rules: object,
) -> Simulation:
    """Give the totals of the games that `play` would give."""
    deals = deals_with(seed, first_game, games)
    run = run_with(players, variant, rules, deals, rotate, head_start)
    require_bots(run.players)
    with Table(run) as table:
        batch = AuditedBatch(table, however_slow=bool(mistakes))
        if batch.why_no_audit:
            warnings.warn(f"mistakes has no effect: {batch.why_no_audit}.", stacklevel=2)
        batch.play(quickest_runner(batch))
        return cast(Simulation, as_json(batch.summary()))


def tournament(
    entrants: Sequence[PlayerArgument | PathText] | PathText,
    *,
    games: int = 1000,
    against: PlayerArgument | PathText | None = None,
    until_decided: bool = False,
    feedback: PathText | None = None,
    bot_timeout: float | None = None,
    seed: int | None = None,
    variant: PathText | None = None,
    **rules: object,
) -> Tournament:
    """Rank bots against one another, with the luck taken out."""
    from tuple_out_cli.games.tuple_out.contests.entrants import open_field
    from tuple_out_cli.games.tuple_out.contests.feedback import Feedback
    from tuple_out_cli.games.tuple_out.contests.ranking import ranking
    from tuple_out_cli.games.tuple_out.contests.tournament import Contest, contest_run

    if bot_timeout is not None and not (isinstance(bot_timeout, int | float) and bot_timeout > 0):
        refuse("bot_timeout", "a number of seconds above 0", bot_timeout)
    named = [entrant("Each of entrants", each) for each in one_or_many(entrants)]
    yardstick = None
    if against is not None:
        yardstick = entrant("against", against)
    folder = optional_text("feedback", feedback)
    deals = deals_with(seed, first_game=1, games=games)
    chosen = variant_with(variant, rules)
    with open_field(named, yardstick, folder) as field:
        run = contest_run(chosen, field, deals, bot_timeout, JOBS)
        pages = Feedback(folder, run, field.hand_ins) if folder else None
        with Table(run) as table:
            contest = Contest(run, field, bool(until_decided))
            contest.play(table, None, lambda: None)
    report = ranking(contest)
    if pages:
        pages.write(report)
        for sentence in pages.kept:
            warnings.warn(sentence, stacklevel=2)
    if why := report.why_void():
        warnings.warn(why, stacklevel=2)
    return cast(Tournament, as_json(report))


def advise(
    roll: Sequence[int],
    *,
    scores: Sequence[int] | None = None,
    seat: int = 1,
    round: int = 1,
    rolls_made: int = 1,
    extra_turn: bool = False,
    missing: Sequence[int] = (),
    variant: PathText | None = None,
    **rules: object,
) -> Advice:
    """Rank every move for a roll, best first."""
    from tuple_out_cli.games.tuple_out.coaching.advice import advice
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    chosen = variant_with(variant, rules).rules
    hand = read_roll(roll_text(roll, chosen), chosen, whole("rolls_made", rolls_made))
    if scores is not None:
        scores = wholes("scores", scores)
    when = (whole("seat", seat), whole("round", round))
    position = read_position(chosen, scores, *when, bool(extra_turn), wholes("missing", missing))
    names = seat_names(scores)
    advisor = advisor_for(chosen, len(names), position)
    return cast(Advice, as_json(advice(advisor, position, hand, names)))


def analyze(
    variant: PathText | None = None,
    *,
    seats: int = 2,
    head_start: HeadStart = None,
    **rules: object,
) -> Analysis:
    """Work out how fair, skilful, long and risky the rules are."""
    preset = preset_for(GAME, optional_text("variant", variant))
    GAME.apply_flags(preset.fields, rules, as_argument)
    wishes = head_start_texts(head_start)
    analyses = compare_rules([preset], seat_count(seats), False, wishes, as_argument)
    return cast(Analysis, as_json(next(analyses)))


def sweep(
    variant: PathText | None = None, *, by: str = "fairness", seats: int = 2, **rules: object
) -> list[SweepRow]:
    """Analyze every combination, best first. Each key takes a value, or a list to try."""
    from tuple_out_cli.games.tuple_out import variants as sweeping

    if by not in list(sweeping.Ranking):
        refuse("by", listed(map(quote, sweeping.Ranking), "or"), by)
    bonuses = Fields({"bonus": rules.pop("bonus", None)}, "The sweep").tables("bonus")
    axes: dict[str, Sequence[object]] = {}
    for key, given in rules.items():
        values = without_arrays(given)
        if isinstance(values, list | tuple | range):
            # One value past the limit is enough to be refused, and a huge range has no `len`.
            axes[key] = values[: sweeping.MAX_COMBINATIONS + 1]
        else:
            axes[key] = [values]
    name = optional_text("variant", variant)
    rows = sweeping.sweep(name, axes, bonuses, seat_count(seats), as_argument)
    return [as_json(row) for row in sweeping.ranked_rows(rows, sweeping.Ranking(by))]


def review(record: Mapping[str, object]) -> Review:
    """List a game's mistakes, and tell its luck apart from its skill."""
    try:
        line = msgspec.json.encode(record)
    except (TypeError, ValueError, RecursionError):
        refuse("record", "a game's record", record)
    recorded = Parser().read_one(line)
    return cast(Review, as_json(review_record(recorded, replay(recorded))))


class _Filters(TypedDict, total=False):
    game: str | None
    variant: str | None
    since: str | date | None
    humans: bool
    records: PathText | Sequence[PathText] | None


@overload
def stats(**filters: Unpack[_Filters]) -> Leaderboard: ...
@overload
def stats(*, player: str, **filters: Unpack[_Filters]) -> Profile: ...
@overload
def stats(
    *, last: int, player: str | Sequence[str] | None = None, **filters: Unpack[_Filters]
) -> list[GameListing]: ...
@overload
def stats(
    *,
    player: str | Sequence[str] | None = None,
    skill: bool = False,
    last: int | None = None,
    **filters: Unpack[_Filters],
) -> Any: ...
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
    """Give the leaderboard or, as the command's flags choose, one player or the latest games."""
    if last is not None and whole("last", last) < 1:
        refuse("last", "1 or more", last)
    if isinstance(since, date):
        since = since.isoformat()
    selection = select(
        reader_for("records", records),
        optional_text("game", game),
        optional_text("variant", variant),
        optional_text("since", since),
        bool(humans),
    )
    return as_json(answer(selection, texts("player", player), last, bool(skill)))


def read_records(path: PathText | Sequence[PathText] | None = None) -> Iterator[GameRecord]:
    """Give each sound game of a records file, once. By default the file is the program's own."""
    reader = reader_for("path", path)

    def records() -> Iterator[GameRecord]:
        for game in reader.games():
            try:
                yield msgspec.json.decode(game.line)
            except UNDECODABLE:
                continue

    return records()
