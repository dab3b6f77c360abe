"""`tuple-out stats` shows the leaderboard, players in depth, and lists of games."""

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
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.plots import draw_history, page_for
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
    terminal = Terminal(plain=plain or None)
    selection = filters.selection()
    names = player or []
    if plot and (not names or last or unfinished or skill):
        raise UsageError("--plot draws players' histories, so it goes with --player alone.")
    if unfinished:
        warn_of_unused(
            "--unfinished lists saves, by --game and --player alone",
            skill=skill,
            last=last,
            variant=filters.variant,
            since=filters.since,
            records=filters.records,
        )
        _list_unfinished(terminal, output, filters.game and selection.game, names)
        return
    page = page_for(plot)
    with notices_told(selection.reader):
        result = answer(selection, names, last, skill)
    items = result if isinstance(result, list) else [result]
    profiles = [each for each in items if isinstance(each, Profile)]
    if output is not Format.TEXT:
        _write(result, profiles, output, last is not None)
    else:
        if not _show(terminal, selection, result, profiles):
            _explain_nothing(terminal, selection, names, filters.records)
        others = games_by_kind(selection.reader)
        del others[selection.chosen_game().name]
        screen.show_other_games(terminal, others)
    if page and any(each.counts.games for each in profiles):
        page.draw(lambda figure: draw_history(figure, profiles))
        page.announce()
    else:
        warn_of_unused("there is no game to draw", plot=plot)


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
    """Show an answer, and say whether there was any game in it."""
    game = selection.chosen_game()
    if isinstance(result, SkillRanking):
        screens_of(game).skill_screens().show_skill_ranking(terminal, result)
    elif isinstance(result, Leaderboard) and result.games:
        screen.show_leaderboard(terminal, game, result)
        if game.figures_offer:
            terminal.gap()
            terminal.say_indented((f"Add --player NAME to see {game.figures_offer}.", "dim"))
    elif any(each.counts.games for each in profiles):
        if len(profiles) == 1:
            screen.show_profile(terminal, game, profiles[0])
        else:
            screen.show_comparison(terminal, game, profiles)
    elif isinstance(result, list) and result and not profiles:
        games = [each for each in result if isinstance(each, GameListing)]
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
    if output is not Format.TEXT:
        write_data(games, output, columns=Unfinished.keys())
    elif games or not problems:
        screen.show_unfinished(terminal, games)
