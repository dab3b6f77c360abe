"""This gives games as flat rows, for a spreadsheet or a database."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from tuple_out_cli.core.catalog import titles_of_games_that
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import AnyGame, Row
from tuple_out_cli.core.players import name_key
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded
from tuple_out_cli.records.record import SEAT_COLUMNS, WHO_COLUMNS, seat_rows, who_row
from tuple_out_cli.records.stats.lookup import latest, refuse_unknown
from tuple_out_cli.records.stats.selection import Selection


class By(StrEnum):
    GAME = "game"
    TURN = "turn"
    MOVE = "move"


def columns_of(by: By, game: AnyGame) -> Sequence[str]:
    if by is By.GAME:
        own = ("head_start", "undos", "match_id", "players", "daily", "practice")
        return (*SEAT_COLUMNS, *own, *game.rule_columns)
    if by not in game.export_columns:
        titles = titles_of_games_that(lambda other: by in other.export_columns)
        raise UsageError(f"Rows by {by} are for {titles}. Export other games by game.")
    return (*WHO_COLUMNS, *game.export_columns[by], *game.rule_columns)


def export(
    selection: Selection, by: By, names: Sequence[str], last: int | None
) -> Iterator[list[Row]]:
    """Give rows in batches, in the files' order. With names, give only those players' own."""
    for name in names:
        refuse_unknown(name, selection.reader)
    return _batches(selection, by, names, last)


def _batches(
    selection: Selection, by: By, names: Sequence[str], last: int | None
) -> Iterator[list[Row]]:
    keys = set(map(name_key, names))
    wanted = None
    if last is not None:
        wanted = {game.header.id for game in latest(selection, last, names)}
    for part in selection.reader.each_part(selection.parts(keys)):
        if wanted is not None and not part.index.among(part.block, wanted):
            continue
        rows: list[Row] = []
        for timed in selection.games(part):
            header = timed.game.header
            if wanted is not None and header.id not in wanted:
                continue
            seats = {selection.seat_of(key, header) for key in keys or header.seat_keys}
            if seats == {None}:
                continue
            try:
                rows += [row for seat, row in _rows_by_seat(timed.game, by) if seat in seats]
            except UNDECODABLE as error:
                part.file.damaged.add(part.lines_before + timed.line, error)
        yield rows


def _rows_by_seat(game: Recorded, by: By) -> Iterator[tuple[int, Row]]:
    header = game.header
    starts = header.starts
    rule_set = game.rule_set
    if by is By.GAME:
        series_id = header.match.id if header.match else None
        daily = header.daily and str(header.daily)
        for seat, row in enumerate(seat_rows(header)):
            own = (starts[seat], header.undos, series_id, len(starts), daily, header.practice)
            yield seat, (*row, *own, *rule_set.cells)
    else:
        who = [who_row(header, seat) for seat in range(len(starts))]
        for seat, row in rule_set.game.export_rows(by, game.line, rule_set.rules):
            yield seat, (*who[seat], *row, *rule_set.cells)
