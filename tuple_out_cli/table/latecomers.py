"""People who have asked to join are seated between two games."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from tuple_out_cli.core.players import Player
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.table.saves import Save, SeriesScore

Item = TypeVar("Item")


def with_latecomers(save: Save, names: Sequence[str], run: AnyRun) -> Save:
    """Give a game that is yet to begin with these people in it. A series makes them wait."""
    score = save.score
    if not names or score.is_under_way:
        return replace(save, joining=list(names) or UNSET)
    if score.match:
        score = SeriesScore((0,) * len(save.players))
    seat_count = len(save.players) + len(names)
    no_points = (0,) * len(names)
    # Who starts follows from the number of seats, so the list is turned to keep the start in turn.
    shift = 0
    if save.rotate:
        shift = (save.number - 1) % seat_count - (save.number - 1) % len(save.players)

    def turned(by_place: Sequence[Item]) -> tuple[Item, ...]:
        return (*by_place[-shift:], *by_place[:-shift])

    def moved(places: Sequence[int]) -> list[int]:
        return [(place + shift) % seat_count for place in places]

    head_starts = save.head_starts
    if head_starts and head_starts.by_player:
        head_starts = replace(head_starts, by_player=turned(head_starts.by_player + no_points))
    if head_starts and head_starts.by_number:
        head_starts = replace(head_starts, by_seat=head_starts.by_seat + no_points)
    elif head_starts and head_starts.by_seat:
        head_starts = replace(head_starts, by_seat=run.game.even_starts(run.rules, seat_count))
    return replace(
        save,
        players=list(turned([*save.players, *map(Player, names)])),
        series=replace(score, wins=turned(score.wins + no_points)) if score.played else UNSET,
        head_starts=head_starts,
        away=moved(save.away or ()) or UNSET,
        coach_for=moved(save.coach_for or ()) or UNSET,
        joining=UNSET,
    )
