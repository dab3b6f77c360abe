"""This remembers who played each game last, and how, so that their table can be offered again."""

from contextlib import suppress
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import NoHomeError, home, read_small_file
from tuple_out_cli.core.listings import default_game, game_names
from tuple_out_cli.core.players import Player
from tuple_out_cli.records.corrections import current_names, renames_of
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.table.saves import Save

_MOST_BYTES = 2**20
_NAMES_KEPT = 100


class LastTable(msgspec.Struct):
    players: list[str]  # These are as `--players` takes them, in the order of the next game.
    variant: str
    rules: Json
    head_starts: list[str]  # These are as `--head-start` takes them.
    known: list[str]  # These people have played any game here. The latest come first.
    is_shared: bool = False


def _path(game: str) -> Path:
    if game == default_game():
        return home() / "last-table.json"
    return home() / f"last-table-{game}.json"


def times_played() -> dict[str, float]:
    """Give the Unix time at which each game was last started, for those that have been."""
    times = {}
    for game in game_names():
        with suppress(OSError, NoHomeError):
            times[game] = _path(game).stat().st_mtime
    return times


def latest_game() -> str:
    """Name the game that was started last."""
    times = times_played()
    return max(times, key=times.__getitem__, default=default_game())


def last_table(game: str | None = None) -> LastTable | None:
    """Give a game's last table, or the latest of all, under the names that its players have now."""
    try:
        data = read_small_file(_path(game or latest_game()), _MOST_BYTES)
        table = msgspec.json.decode(data, type=LastTable)
    except (TupleOutError, msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    renames = renames_of(default_log())
    names = [word.partition("=")[0] for word in table.players]
    current = dict(zip(names, current_names(names, renames), strict=True))
    for words in (table.players, table.head_starts):
        for index, word in enumerate(words):
            name, sign, rest = word.partition("=")
            words[index] = current.get(name, name) + sign + rest
    known = [current_names([name], renames)[0] for name in table.known]
    table.known = list(dict.fromkeys(known))
    return table


def remember(run: AnyRun, save: Save, is_shared: bool) -> None:
    """Keep the table of a game that starts. One with own bots is not kept: no file may run code."""
    players = list(save.players)
    for place in save.away or ():  # Whoever leaves is expected back another day.
        players[place] = Player(players[place].name)
    people = [player.name for player in players if player.is_person]
    if not people or run.roster.has_own_bots:
        return
    earlier = last_table()
    if earlier:
        people += earlier.known
    table = LastTable(
        [player.seat_text for player in run.roster.in_order(players, save.number + 1)],
        run.variant.name,
        run.game.write_rules(run.rules),
        run.roster.head_start_words,
        list(dict.fromkeys(people))[:_NAMES_KEPT],
        is_shared,
    )
    if save.daily and (family := last_table(run.game.name)):  # Their table is still the last.
        table = msgspec.structs.replace(family, known=table.known)
    with suppress(OSError, NoHomeError, UnicodeEncodeError):
        home().mkdir(parents=True, exist_ok=True)
        # A torn file is simply not offered.
        _path(run.game.name).write_bytes(msgspec.json.encode(table))
