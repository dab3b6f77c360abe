"""Those who have not said who plays are offered a saved game, or the last table again."""

from dataclasses import dataclass
from typing import Generic

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.players import Player, read_players
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.core.variant import Rules, Variant
from tuple_out_cli.table.last_table import last_table
from tuple_out_cli.table.resume import as_called_now, played_so_far, run_of
from tuple_out_cli.table.saves import Save, unfinished_games

_MOST_NAMED = 4


@dataclass(frozen=True)
class Company(Generic[Rules]):
    """Who is to play, and by which rules."""

    players: tuple[Player, ...]
    variant: Variant[Rules]
    head_starts: tuple[str, ...] = ()  # These are as `--head-start` takes them.
    is_again: bool = False
    was_shared: bool = False
    coach_for: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        names = listed(_first_few([player.name for player in self.players]))
        how = self.variant.label
        if self.head_starts:
            how += f"; head start {listed(self.head_starts)}"
        if how == self.variant.game.name:  # An arcade game's usual rules bear its own name.
            return names
        return f"{names} ({how})"


def _first_few(items: list[str]) -> list[str]:
    if len(items) <= _MOST_NAMED:
        return items
    named = items[: _MOST_NAMED - 1]
    return [*named, f"{len(items) - len(named)} more"]


def last_company(variant: Variant[Rules]) -> Company[Rules] | None:
    """Give the game's last table or, if it has had none, the people who played another last.

    Rules that were asked for today replace the table's own.
    """
    game = variant.game
    own_table = last_table(game.name)
    table = own_table or last_table()
    if table is None:
        return None
    try:
        players = read_players(table.players)
        if own_table is None:
            players = tuple(player for player in players if player.is_person)
        elif not variant.flags:
            variant = Variant(game, visible(table.variant), game.recorded_rules(table.rules))
        game.check_seats(len(players))
        for player in players:
            if player.runs_code:
                return None
            if not player.is_person:
                game.bot(player.agent, variant.rules, len(players))
    except TupleOutError:
        return None
    head_starts = own_table.head_starts if own_table else ()
    return Company(players, variant, tuple(head_starts), True, table.is_shared)


def latest_save(game: str | None = None) -> Save | None:
    """Give the latest save that can be offered. One that seats a program needs `--players`."""
    saves, _ = unfinished_games()  # `--resume` and `stats --unfinished` tell of damaged ones.
    for save in saves:
        has_begun = save.moves or (save.score.match and save.score.played)
        runs_code = any(player.runs_code for player in save.players)
        if game in (None, save.game) and has_begun and not runs_code:
            return save
    return None


def where_it_stands(save: Save) -> str:
    """Say who plays a saved game, and their scores, as in "ana 23, bo 17"."""
    run = run_of(save).with_players(as_called_now(save.players, save))
    match = played_so_far(run, save)
    scores = match.engine.outcome(match.state).scores
    players = run.roster.order_of_play(save.number)
    standing = [f"{player.name} {score:,}" for player, score in zip(players, scores, strict=True)]
    words = ", ".join(_first_few(standing))
    if save.series and save.series.match:
        words += f" (game {save.series.played + 1}, best of {save.series.match.best_of})"
    return words
