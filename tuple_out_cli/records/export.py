"""Games as flat rows, for a spreadsheet or a database."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.history import played_turns
from tuple_out_cli.games.tuple_out.moves import write_move
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded
from tuple_out_cli.records.record import SEAT_COLUMNS, WHO_COLUMNS, Row, seat_rows, who_row
from tuple_out_cli.records.stats.census import refuse_unknown
from tuple_out_cli.records.stats.recent import latest
from tuple_out_cli.records.stats.selection import Selection


class By(StrEnum):
    GAME = "game"
    TURN = "turn"
    MOVE = "move"


COLUMNS = {
    By.GAME: (*SEAT_COLUMNS, "head_start", "undos", "match_id", "players"),
    By.TURN: (
        *WHO_COLUMNS,
        "round",
        "score_before",
        "dice",
        "rolls",
        "points",
        "penalty",
        "tupled_out",
        "score_after",
    ),
    By.MOVE: (
        *WHO_COLUMNS,
        "round",
        "score_before",
        "roll",
        "dice",
        "move",
        "best_move",
        "cost",
        "exact",
    ),
}


def export(
    selection: Selection, by: By, names: Sequence[str], last: int | None
) -> Iterator[list[Row]]:
    """Rows in batches, in the files' order. With names, only those players' own."""
    if by is not By.GAME and selection.game != DEFAULT_GAME:
        raise UsageError(f"Rows by {by} are for Tuple Out. Export other games by game.")
    for name in names:
        refuse_unknown(name, selection.reader)
    return _batches(selection, by, names, last)


def _batches(
    selection: Selection, by: By, names: Sequence[str], last: int | None
) -> Iterator[list[Row]]:
    keys = set(map(name_key, names))
    wanted = (
        None if last is None else {header.id for header, _, _ in latest(selection, last, names)}
    )
    rows_of = {By.GAME: _game_rows, By.TURN: _turn_rows, By.MOVE: _move_rows}[by]
    for part in selection.reader.each_part(selection.parts(keys)):
        if wanted is not None and not part.index.among(part.block, wanted):
            continue
        rows: list[Row] = []
        for _, line, game in selection.games(part):
            header = game[0]
            seats = {selection.seat_of(key, header) for key in keys or header.seat_keys} - {None}
            if seats and (wanted is None or header.id in wanted):
                try:
                    rows += [row for seat, row in rows_of(game) if seat in seats]
                except UNDECODABLE as error:
                    part.file.damaged.add(part.lines_before + line, error)
        yield rows


def _game_rows(recorded: Recorded) -> Iterator[tuple[int, Row]]:
    header = recorded[0]
    more = (header.undos, header.match and header.match.id, len(header.players))
    for seat, (row, start) in enumerate(zip(seat_rows(header), header.starts, strict=True)):
        yield seat, (*row, start, *more)


def _spaced(dice: Iterable[int]) -> str:
    return " ".join(map(str, dice))


def _turn_rows(recorded: Recorded) -> Iterator[tuple[int, Row]]:
    header, rule_set, line = recorded
    seats = [who_row(header, seat) for seat in range(len(header.players))]
    for played in played_turns(line, rule_set.rules):
        turn, last = played.turn, played.hands[-1]
        before, penalty = played.scores[turn.player], turn.penalty or 0
        start = (*seats[turn.player], played.round, before, _spaced(last.dice), len(turn.rolls))
        yield (
            turn.player,
            (*start, turn.points, penalty, last.tupled_out, before - penalty + turn.points),
        )


def _move_rows(recorded: Recorded) -> Iterator[tuple[int, Row]]:
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for

    header, rule_set, line = recorded
    turns, advisor = played_turns(line, rule_set.rules), None
    if turn_is_solvable(rule_set.rules):
        advisor = advisor_for(rule_set.rules, len(header.players), starting_on(header.starts))
        advisor.plan_ahead(played.position for played in turns)
    for played in turns:
        seat, position = played.turn.player, played.position
        start = (*who_row(header, seat), played.round, played.scores[seat])
        for roll, (hand, move) in enumerate(played.decisions, 1):
            judged: Row = (None, None, False)
            if advisor:
                best = write_move(advisor.best_move(position, hand))
                judged = (best, advisor.cost(position, hand, move), advisor.valuation.exact)
            yield seat, (*start, roll, _spaced(hand.dice), write_move(move), *judged)
