"""`tuple-out stats` shows the leaderboard, players in depth, and lists of games."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.filters import Filters, LastOption, notices_told
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.records.log_files import records_flags
from tuple_out_cli.records.replay import replay_command
from tuple_out_cli.records.stats.leaderboard import Leaderboard
from tuple_out_cli.records.stats.lookup import GameListing, games_by_kind
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.questions import Answer, SkillRanking, answer
from tuple_out_cli.records.stats.scores import Scores
from tuple_out_cli.records.stats.selection import Selection
from tuple_out_cli.ui import short_stats
from tuple_out_cli.ui import stats as screen
from tuple_out_cli.ui.commands.completion import player_names
from tuple_out_cli.ui.commands.options import (
    AllOption,
    FormatOption,
    PlainOption,
    PlotOption,
    new_app,
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.one_screen import show_one_screen
from tuple_out_cli.ui.plots import draw_history, page_for
from tuple_out_cli.ui.terminal import Terminal, warn

_STANDING_KEYS = (
    "name",
    *Counts.__struct_fields__,
    *Scores.__struct_fields__,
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
            help="How one player is doing. Repeat it to compare.",
            autocompletion=player_names,
        ),
    ] = None,
    skill: Annotated[bool, typer.Option("--skill", help="Who is really best, luck aside.")] = False,
    last: LastOption = None,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="List the saved games.")] = False,
    filters: Filters,
    show_all: AllOption = False,
    plot: PlotOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Show who is ahead, or how one player is doing."""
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
            humans=filters.humans,
            records=filters.records,
        )
        _list_unfinished(terminal, output, filters.game and selection.game, names)
        return
    if plot and selection.game is None:
        raise UsageError("--plot draws one game's scores. Name one with --game.")
    page = page_for(plot)
    is_short = output is Format.TEXT and not (show_all or skill or last)
    quickly = output is Format.TEXT and not plot  # Data and plots have every game's skill.
    with notices_told(selection.reader):
        result = answer(selection, names, last, skill, is_short, quickly)
    items = result if isinstance(result, list) else [result]
    profiles = [each for each in items if isinstance(each, Profile)]
    if output is not Format.TEXT:
        _write(result, output, last is not None)
    elif not _has_games(result):
        _explain_nothing(terminal, selection, names, filters.records)
    elif is_short:
        _show_short(terminal, selection, result, profiles, filters)
    else:
        _show_all(terminal, selection, result, profiles, names)
        _offer_to_judge(terminal, profiles, filters)
    if page and any(each.counts.games for each in profiles):
        page.draw(lambda figure: draw_history(figure, profiles))
        page.announce()
    else:
        warn_of_unused("there is no game to draw", plot=plot)


def _write(result: Answer, output: Format, is_listing: bool) -> None:
    if isinstance(result, Leaderboard):
        write_data(result, output, result.players, _STANDING_KEYS)
    elif isinstance(result, SkillRanking):
        write_data(result, output, result.players, result.columns)
    else:
        write_data(result, output, columns=GameListing.keys() if is_listing else ())


def _has_games(result: Answer) -> bool:
    if isinstance(result, Leaderboard):
        return result.games > 0
    if isinstance(result, Profile):
        return result.counts.games > 0
    if isinstance(result, list):
        return any(isinstance(each, GameListing) or _has_games(each) for each in result)
    return True  # A ranking by skill explains itself.


def _show_short(
    terminal: Terminal,
    selection: Selection,
    result: Answer,
    profiles: list[Profile],
    filters: Filters,
) -> None:
    game = _game_of(selection)
    others = _other_games(selection, [each.name for each in profiles])

    def show(terminal: Terminal, count: int) -> None:
        if isinstance(result, Leaderboard):
            short_stats.show_leaderboard(terminal, game, result, count)
        elif isinstance(result, Profile):
            short_stats.show_profile(terminal, game, result, count)
        else:
            short_stats.show_comparison(terminal, game, profiles, count)
        screen.show_other_games(terminal, others)
        _offer_to_judge(terminal, profiles, filters)

    show_one_screen(terminal, show)


def _show_all(
    terminal: Terminal,
    selection: Selection,
    result: Answer,
    profiles: list[Profile],
    names: list[str],
) -> None:
    game = _game_of(selection)
    if isinstance(result, SkillRanking):
        screens_of(selection.chosen_game()).skill_screens().show_skill_ranking(terminal, result)
    elif isinstance(result, Leaderboard):
        screen.show_leaderboard(terminal, game, result)
    elif isinstance(result, Profile):
        screen.show_profile(terminal, game, result)
    elif profiles:
        screen.show_comparison(terminal, game, profiles)
    else:
        games = [each for each in result if isinstance(each, GameListing)]
        screen.show_recent(terminal, games, replay_command(selection.reader.paths, games[0].id))
    terminal.gap()
    if isinstance(result, Leaderboard) and game and game.figures_offer:
        terminal.say_indented((f"Add --player NAME to see {game.figures_offer}.", "dim"))
    screen.show_other_games(terminal, _other_games(selection, names))


def _offer_to_judge(terminal: Terminal, profiles: list[Profile], filters: Filters) -> None:
    """Say how many games the skill that was shown leaves out, and which command judges them."""
    postponed = max((each.postponed for each in profiles), default=0)
    if not postponed:
        return
    flags: list[str] = []
    for each in profiles:
        flags += ["--player", each.name]
    if filters.variant:
        flags += ["--variant", filters.variant]
    if filters.since:
        flags += ["--since", filters.since]
    command = command_line("stats --skill", *flags, *records_flags(filters.records or []))
    games = counted(postponed, "game")
    terminal.say_indented(
        (f"Skill leaves out {games} that would take a while to judge. Run:", "dim")
    )
    terminal.line("    ", (visible(command), "cyan"))


def _game_of(selection: Selection) -> AnyGame | None:
    return selection.chosen_game() if selection.game else None


def _other_games(selection: Selection, names: Sequence[str]) -> dict[str, int]:
    """Count the games, of these players if any are named, that the choice of game leaves out."""
    on_record = games_by_kind(selection.reader, names)
    return {name: count for name, count in on_record.items() if selection.game not in (None, name)}


def _explain_nothing(
    terminal: Terminal, selection: Selection, names: list[str], records: list[Path] | None
) -> None:
    game = _game_of(selection)
    games = f"games of {game.title}" if game else "games"
    on_record = games_by_kind(selection.reader)
    played = on_record[game.name] if game else on_record.total()
    if played and not Selection(selection.reader, selection.game).parts():
        terminal.say("Practice is left out of the statistics. List it with --last 10.")
    elif played or (names and on_record):
        whose = f" for {listed(names, 'or')}" if names else ""
        terminal.say(f"No {games} match{whose}. Try other filters.")
    else:
        where = f" in {listed(map(visible, records))}" if records else ""
        terminal.say(f"No {games} are on record{where} yet. Play one:")
        terminal.line("  ", (command_line(game.command if game else "play"), "cyan"))
    screen.show_other_games(terminal, _other_games(selection, names))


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
