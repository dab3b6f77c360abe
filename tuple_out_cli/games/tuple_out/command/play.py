"""`tuple-out play` starts or resumes a game, a series or a batch."""

import re
from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from tuple_out_cli.core.chance import Purpose, Script, Stream, game_key
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import Player, name_key
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.games.tuple_out.command.options import RuleFlags, audited_batch
from tuple_out_cli.games.tuple_out.command.rules_menu import TupleOutMenu
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.head_starts import read_head_starts
from tuple_out_cli.games.tuple_out.preset import flags_for
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.share.options import ShareOptions
from tuple_out_cli.table.offers import latest_save
from tuple_out_cli.table.run import Deals, Roster, Run
from tuple_out_cli.table.saves import unfinished_games
from tuple_out_cli.ui.commands.completion import player_names
from tuple_out_cli.ui.commands.options import (
    VariantOption,
    new_app,
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    RUN,
    Aids,
    BatchOptions,
    BotTimeoutOption,
    PlayersOption,
    PlayOptions,
    check_timeout,
    play_run,
    resume_run,
)
from tuple_out_cli.ui.commands.who_plays import SaveChosen, choose_company, choose_person

_EVENING = "A whole evening"
app = new_app()


@app.command(epilog="Example: tuple-out play --players ana,bo --target 50")
@with_option_groups
def play(
    *,
    ctx: typer.Context,
    players: PlayersOption = None,
    coach: Annotated[
        bool, typer.Option("--coach", help="Name a better move, and praise a good one.")
    ] = False,
    coach_for: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Coach only this player.", autocompletion=player_names),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="No hints and no undo.", rich_help_panel=_EVENING)
    ] = False,
    best_of: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Play a series, such as the best of 3.", rich_help_panel=_EVENING
        ),
    ] = None,
    head_start: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=N|even", help="Points to begin with.", rich_help_panel=_EVENING),
    ] = None,
    shuffle: Annotated[
        bool,
        typer.Option("--shuffle", help="Draw the order of the seats.", rich_help_panel=_EVENING),
    ] = False,
    daily: Annotated[
        bool,
        typer.Option("--daily", help="Play the game of the day, alone.", rich_help_panel=_EVENING),
    ] = False,
    variant: VariantOption = None,
    flags: RuleFlags,
    sharing: ShareOptions,
    options: PlayOptions,
    batch: BatchOptions,
    auto: Annotated[
        bool, typer.Option("--auto", help="bot:greedy plays for every person.", rich_help_panel=RUN)
    ] = False,
    rolls: Annotated[
        str | None,
        typer.Option(
            metavar="LIST|ask", help="Use these dice values, or real dice.", rich_help_panel=RUN
        ),
    ] = None,
    bot_timeout: BotTimeoutOption = None,
) -> None:
    """Play Tuple Out, with people, bots or both."""
    script = _read_script(rolls)
    check_timeout(bot_timeout)
    rules_given = flags.given or variant is not None
    seats_given = auto or shuffle or bool(head_start)
    games_given = batch != BatchOptions() or best_of is not None
    setup_given = rules_given or seats_given or games_given
    venue = ctx.with_resource(sharing.venue())
    aids = Aids(coach, coach_for or (), strict)
    resume = partial(
        resume_run,
        GAME,
        players,
        setup_given=setup_given or daily,
        aids=aids,
        venue=venue,
        more_rolls=script,
        bot_timeout=bot_timeout,
    )
    if options.resuming:
        resume(options)
        return

    if daily:
        dice_given = script or options.seed is not None
        if setup_given or dice_given or coach or coach_for or options.again or sharing.share:
            raise UsageError(
                "--daily is the same game for everybody, so it takes no flag for rules, dice, "
                "seats, phones or the coach. Give only your name, with --players."
            )
        _play_daily(players, options)
        return

    chosen = flags.variant(variant)
    deals = replace(batch.deals(options.seed), script=script)
    if best_of is not None and batch.games is not None:
        raise UsageError("--best-of and --games both say how many games to play. Drop one.")

    saved = None
    if not (players or options.again or setup_given or script or options.seed is not None):
        saved = latest_save(GAME.name)
    try:
        company = choose_company(
            chosen,
            players,
            options,
            "ana,bo",
            "ana,computer",
            venue=venue,
            saved=saved,
            rules_menu=TupleOutMenu,
        )
    except SaveChosen:
        assert saved is not None
        resume(replace(options, resume_id=saved.id))
        return
    aids = replace(aids, coach_for=[*aids.coach_for, *company.coach_for])
    seated = company.players
    if company.variant is not chosen:
        chosen = replace(company.variant, flags=flags_for(company.variant.rules))
    if shuffle:
        lots = Stream(game_key(deals.seed, 0, Purpose.SEATS))
        seated = tuple(lots.shuffled(seated))
    if auto:
        seated = tuple(_as_bot(player) for player in seated)
    if script is not None and not shuffle and all(player.is_person for player in seated):
        warn_of_unused("--rolls gives all the dice", seed=options.seed is not None)

    names = [player.name for player in seated]
    head_starts = read_head_starts(head_start or company.head_starts, names, chosen.rules)
    rotate = not batch.no_rotate
    roster = Roster(seated, rotate, head_starts, bot_timeout=bot_timeout)
    run = Run(chosen, roster, deals, batch.jobs)
    play_run(run, options, aids=aids, venue=venue, best_of=best_of, new_batch=audited_batch)


def _play_daily(named: list[str] | None, options: PlayOptions) -> None:
    classic = Variant(GAME, "classic", Rules())
    person = choose_person(classic, named, options, "--daily")
    deals = Deals.of_today()
    options.terminal().say(f"The game of the day, {deals.daily}: no hints, and no undo.")
    saves, _ = unfinished_games()
    for save in saves:  # To begin again would give a second look at the same dice.
        if save.daily == deals.daily and name_key(save.players[0].name) == name_key(person.name):
            resume_run(GAME, None, replace(options, resume_id=save.id), setup_given=False)
            return
    play_run(Run(classic, Roster((person,)), deals), options, aids=Aids(strict=True))


def _as_bot(player: Player) -> Player:
    if player.is_person:
        return Player(player.name, "bot:greedy")
    return player


def _read_script(text: str | None) -> Script | None:
    """Read `--rolls`, which lists the values that fall or asks for real dice."""
    if text is None:
        return None
    if text.strip().lower() == "ask":
        return Script([], ask=True)
    values = plain_typing(text).replace(",", " ").split()
    if not values or not all(re.fullmatch(r"[0-9]{1,9}", value) for value in values):
        raise UsageError(f'--rolls takes dice values such as 2,2,5,6, or "ask", not {quote(text)}.')
    return Script([int(value) for value in values])
