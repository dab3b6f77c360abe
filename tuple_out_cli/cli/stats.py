"""`tuple-out stats`."""

from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.filters import Filters, LastOption, notices_told
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.results import Published, as_json
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.records.replay import replay_command
from tuple_out_cli.records.stats.leaderboard import Leaderboard
from tuple_out_cli.records.stats.lookup import GameListing, games_by_kind
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.questions import Answer, SkillRanking, answer
from tuple_out_cli.records.stats.selection import Selection
from tuple_out_cli.ui import stats as screen
from tuple_out_cli.ui.commands.completion import player_names
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    PlotOption,
    new_app,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.plots import page_for
from tuple_out_cli.ui.stats import show_comparison, show_profile
from tuple_out_cli.ui.terminal import Terminal, warn

_STANDING_KEYS = (
    "name",
    *Counts.__struct_fields__,
    "best",
    "average",
    "person",
    "as_person",
    "as_bot",
)
app = new_app()


@app.command(epilog="Example: tuple-out stats --player ana")
@with_option_groups
def stats(
    *,
    player: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="One player in depth. Repeat it to compare.",
            autocompletion=player_names,
        ),
    ] = None,
    skill: Annotated[bool, typer.Option("--skill", help="Who is really best, luck aside.")] = False,
    last: LastOption = None,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="List the saved games.")] = False,
    filters: Filters,
    plot: PlotOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Show the leaderboard, high scores, or one player in depth."""
    terminal, selection, names = Terminal(plain=plain or None), filters.selection(), player or []
    if plot and (not names or last or unfinished or skill):
        raise UsageError("--plot draws players' histories, so it goes with --player alone.")
    if unfinished:
        _list_unfinished(terminal, output, filters.game and selection.game, names)
        return
    page = page_for(plot)
    with notices_told(selection.reader):
        result = answer(selection, names, last, skill)
    profiles = [
        each
        for each in (result if isinstance(result, list) else [result])
        if isinstance(each, Profile)
    ]
    if output is not Format.TEXT:
        _write(result, profiles, output, last is not None)
    else:
        if not _show(terminal, selection, result, profiles):
            _explain_nothing(terminal, selection, names, filters.records)
        others = games_by_kind(selection.reader)
        screen.show_other_games(
            terminal, {kind: others[kind] for kind in others if kind != selection.game}
        )
    if page and any(each.counts.games for each in profiles):
        from tuple_out_cli.ui.history_plot import draw_history

        page.draw(lambda figure: draw_history(figure, profiles))
        page.announce()


def _write(result: Answer, profiles: list[Profile], output: Format, is_listing: bool) -> None:
    if isinstance(result, Leaderboard):
        write_data(result, output, result.players, _STANDING_KEYS)
    elif isinstance(result, SkillRanking):
        write_data(result, output, result.players, result.columns)
    elif profiles and isinstance(own := profiles[0].own, Published):
        # A game's newer figures follow all of a profile's, so that no CSV column moves.
        keys = dict.fromkeys(key for each in profiles for key in as_json(each))
        write_data(result, output, columns=sorted(keys, key=lambda key: key in own.newer))
    else:
        write_data(result, output, columns=GameListing.keys() if is_listing else ())


def _show(
    terminal: Terminal, selection: Selection, result: Answer, profiles: list[Profile]
) -> bool:
    """Says whether there was any game to show."""
    game = selection.chosen_game()
    if isinstance(result, SkillRanking):
        screens_of(game).skill_screens().show_skill_ranking(terminal, result)
    elif isinstance(result, Leaderboard) and result.games:
        screen.show_leaderboard(terminal, game, result)
        if game.figures_offer:
            terminal.gap()
            terminal.say_indented((f"Add --player NAME to see {game.figures_offer}.", "dim"))
    elif any(each.counts.games for each in profiles):
        (show_comparison if profiles[1:] else show_profile)(terminal, game, profiles)
    elif isinstance(result, list) and (
        games := [each for each in result if isinstance(each, GameListing)]
    ):
        screen.show_recent(terminal, games, replay_command(selection.reader.paths, games[0].id))
    else:
        return False
    return True


def _explain_nothing(
    terminal: Terminal, selection: Selection, names: list[str], records: list[Path] | None
) -> None:
    game, reader = selection.chosen_game(), selection.reader
    on_record = games_by_kind(reader)
    if on_record[game.name] and not Selection(reader, game.name).parts():
        terminal.say("Practice is left out of the statistics. List it with --last 10.")
    elif on_record[game.name] or (names and on_record):
        whose = f" for {listed(names, 'or')}" if names else ""
        terminal.say(f"No games of {game.title} match{whose}. Try other filters.")
    else:
        place = f" in {listed(map(visible, records))}" if records else ""
        terminal.say(f"No games of {game.title} are on record{place} yet. Play one:")
        terminal.line("  ", (command_line(game.command), "cyan"))


def _list_unfinished(
    terminal: Terminal, output: Format, game: str | None, names: list[str]
) -> None:
    from tuple_out_cli.table.resume import Unfinished, list_unfinished
    from tuple_out_cli.table.saves import unfinished_games

    saves, problems = unfinished_games()
    for problem in problems:
        warn(problem)
    games = list_unfinished(saves, game, names)
    if output is Format.TEXT:
        if games or not problems:
            screen.show_unfinished(terminal, games)
    else:
        write_data(games, output, columns=Unfinished.keys())
