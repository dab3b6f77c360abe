"""`tuple-out play`."""

import re
from typing import Annotated, NamedTuple

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.playing import (
    RUN,
    BatchOptions,
    BotTimeoutOption,
    PlayersOption,
    PlayOptions,
    check_timeout,
)
from tuple_out_cli.cli.options.rules import RuleFlags, VariantOption
from tuple_out_cli.cli.playing import play_run, resume_run
from tuple_out_cli.cli.who_plays import check_typed_players, seat_players
from tuple_out_cli.core.chance import Purpose, Script, Stream, choose_seed, game_key
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.seats import Player, read_players
from tuple_out_cli.core.text import listed, plain_typing, quote, visible
from tuple_out_cli.games import label_of, preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.runs.head_starts import read_head_starts
from tuple_out_cli.runs.hosting.last_table import last_table
from tuple_out_cli.runs.run import Run

_EVENING = "A whole evening"
app = new_app()


@app.command(epilog="Example: tuple-out play --players ana,bo --target 50")
@with_option_groups
def play(
    *,
    players: PlayersOption = None,
    coach: Annotated[
        bool, typer.Option("--coach", help="After a costly move, name the better one.")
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
    variant: VariantOption = None,
    flags: RuleFlags,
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
    script = None if rolls is None else _read_script(rolls)
    patience = check_timeout(bot_timeout)
    if options.resuming:
        setup_given = flags.given or variant is not None or auto or batch != BatchOptions()
        resume_run(
            GAME,
            players,
            options,
            coach,
            setup_given=setup_given or shuffle or bool(head_start) or best_of is not None,
            more_rolls=script,
            bot_timeout=patience,
        )
        return
    preset = flags.apply(preset_for(GAME, variant))
    rules = GAME.read_rules(preset.fields)
    seed, numbers = choose_seed(options.seed), batch.numbers()
    if best_of is not None and batch.games is not None:
        raise UsageError("--best-of and --games both say how many games to play. Drop one.")
    has_own_rules = flags.given or variant is not None
    last = None if players else _last_table(rules if has_own_rules else None, preset, head_start)
    offer = last.words if last else None
    seated = seat_players(GAME, rules, players, options, "ana,bo", "ana,bot:easy", offer=offer)
    name, is_from_preset = preset.name, bool(seated) or has_own_rules
    if last and not seated:
        seated, rules, head_start = last.players, last.rules, last.head_starts
        name = name if is_from_preset else last.variant
    if shuffle:
        seated = tuple(Stream(game_key(seed, 0, Purpose.SEATS)).shuffled(seated))
    if auto:
        seated = tuple(
            Player(seat.name, "bot:greedy") if seat.is_person else seat for seat in seated
        )
    run = Run(
        GAME,
        name,
        rules,
        seated,
        seed,
        numbers,
        not batch.no_rotate,
        script,
        flags.as_typed(variant),
        bot_timeout=patience,
        jobs=batch.jobs,
        preset=preset if is_from_preset else None,
        head_starts=read_head_starts(head_start or (), seated, rules),
    )
    play_run(run, options, coach, best_of=best_of)


class _Offer(NamedTuple):
    players: tuple[Player, ...]
    variant: str
    rules: Rules
    head_starts: list[str]
    words: str


def _last_table(
    rules: Rules | None, preset: Preset, head_starts: list[str] | None
) -> _Offer | None:
    """Rules and head starts that were typed today take the place of that table's."""
    if (table := last_table()) is None:
        return None
    source = preset if rules else table.variant
    try:
        players = read_players(table.players)
        rules = rules or GAME.recorded_rules(table.rules)
        check_typed_players(GAME, rules, players)
    except TupleOutError:
        return None
    how = label_of(GAME, rules, source)
    head_starts = head_starts or table.head_starts
    if head_starts:
        how += f"; head start {listed(head_starts)}"
    words = f"{listed(player.name for player in players)} ({how})"
    return _Offer(players, visible(table.variant), rules, head_starts, words)


def _read_script(text: str) -> Script:
    if text.strip().lower() == "ask":
        return Script([], ask=True)
    values = plain_typing(text).replace(",", " ").split()
    if not values or not all(re.fullmatch(r"[0-9]{1,9}", value) for value in values):
        raise UsageError(f'--rolls takes dice values such as 2,2,5,6, or "ask", not {quote(text)}.')
    return Script([int(value) for value in values])
