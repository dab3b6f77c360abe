"""The API's functions. Each makes the very call that its command makes."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

import msgspec

from tuple_out_cli.api.arguments import (
    PathText,
    Seated,
    optional_text,
    preset_with,
    reader_for,
    refuse,
    run_of,
    whole,
    wholes,
)
from tuple_out_cli.api.stepped_game import SteppedGame
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import as_argument
from tuple_out_cli.core.fields import Fields, as_text
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.seats import MAX_SEATS
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.tuple_out.coaching.position_input import (
    read_position,
    read_roll,
    seat_names,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.records.parsing import UNDECODABLE, Parser
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.replay import replay
from tuple_out_cli.records.stats.questions import answer, select
from tuple_out_cli.runs.batch import Batch
from tuple_out_cli.runs.comparison import compare
from tuple_out_cli.runs.review import review_record
from tuple_out_cli.runs.seating import Seating
from tuple_out_cli.runs.simulation import USUAL_GAMES, quickest_runner, require_bots
from tuple_out_cli.runs.summary import summarize


def new_game(
    players: Sequence[Seated],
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
    players: Sequence[Seated],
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
        with Seating(run) as seating:
            for number in run.numbers:
                seating.tell(line := seating.record(new_id(), number, seating.play(number)))
                yield msgspec.json.decode(line)

    return records()


def simulate(
    players: Sequence[Seated],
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
    with Seating(run) as seating:
        batch = Batch(seating, audited=True, however_slow=bool(mistakes))
        batch.play(quickest_runner(batch))
        return _object(summarize(batch))


def tournament(
    entrants: Sequence[Seated | PathText],
    *,
    games: int = 1000,
    against: Seated | PathText | None = None,
    until_decided: bool = False,
    bot_timeout: float | None = None,
    seed: int | None = None,
    variant: PathText | None = None,
    **rules: object,
) -> Json:
    """A ranking of bots, with the luck taken out."""
    from tuple_out_cli.runs.tournament.contest import Contest, contest_run
    from tuple_out_cli.runs.tournament.entrants import read_field
    from tuple_out_cli.runs.tournament.ranking import ranking

    def entrant(name: str, value: Any) -> Seated:
        return value if callable(value) else optional_text(name, value) or ""

    if bot_timeout is not None and not (isinstance(bot_timeout, int | float) and bot_timeout > 0):
        refuse("bot_timeout", "a number of seconds above 0", bot_timeout)
    named = entrants if isinstance(entrants, list | tuple) else [entrants]
    field = read_field(
        [entrant("Each of entrants", each) for each in named],
        None if against is None else entrant("against", against),
    )
    seed = choose_seed(None if seed is None else whole("seed", seed), as_argument)
    run = contest_run(
        field,
        preset_with(variant, rules),
        seed,
        whole("games", games),
        bot_timeout,
        1,
        spell=as_argument,
    )
    with Seating(run) as seating:
        contest = Contest(run, field.yardstick, bool(until_decided))
        contest.play(seating, None, lambda: None)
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

    chosen = GAME.read_rules(preset_with(variant, rules).fields)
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
    return _object(next(compare([preset_with(variant, rules)], _seats(seats))))


def sweep(
    variant: PathText | None = None, *, by: str = "fairness", seats: int = 2, **rules: object
) -> list[Json]:
    """Every combination analyzed, best first. Each key takes a value, or a list to try."""
    from tuple_out_cli.runs import sweep as sweeping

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
