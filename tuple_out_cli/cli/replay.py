"""`tuple-out replay` shows a recorded game again."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from tuple_out_cli.cli.filters import notices_told
from tuple_out_cli.core.catalog import titles_of_games_that
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import HINDSIGHT, AnyStep
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import reader_of
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.records.replay import own_rules, review_record
from tuple_out_cli.records.replay import replay as retrace
from tuple_out_cli.records.stats.lookup import find_game
from tuple_out_cli.table.run import Lineup
from tuple_out_cli.ui.commands.completion import game_ids
from tuple_out_cli.ui.commands.options import (
    AllOption,
    FormatOption,
    PaceOption,
    PlainOption,
    PlotOption,
    RecordFilesOption,
    new_app,
    warn_of_unused,
)
from tuple_out_cli.ui.formats import Format, RecordStream, emit, safe_json, write_data
from tuple_out_cli.ui.game_screens import open_screen, screens_of
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.one_screen import say_left_out, show_one_screen
from tuple_out_cli.ui.plots import Page, page_for
from tuple_out_cli.ui.screen import Stage, Station
from tuple_out_cli.ui.stats import local_time
from tuple_out_cli.ui.terminal import Terminal, warn

_MOVES_REVIEWED = 3
app = new_app()


@app.command(epilog="Example: tuple-out replay 5f0c --review")
def replay(
    game_id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="A game's id, or its start. Default: the last game.",
            autocompletion=game_ids,
        ),
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="The moves that cost most, and who was lucky.")
    ] = False,
    show_all: AllOption = False,
    plot: PlotOption = None,
    records: RecordFilesOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
    pace: PaceOption = None,
) -> None:
    """Watch a recorded game again."""
    reader = reader_of(records or ())
    page = page_for(plot)
    with notices_told(reader):
        recorded, is_void = find_game(reader, game_id)
    header = recorded.header
    rule_set = recorded.rule_set
    if is_void:
        warn("This game is void, so no figure counts it.")
    steps = retrace(recorded)
    terminal = Terminal(plain=plain or None)
    players = [Player(entry.name, entry.agent) for entry in header.players]
    stage = Stage(
        Station(terminal, StandardInput(), HINDSIGHT, pace or 0),
        Variant(rule_set.game, header.variant, own_rules(recorded)),
        Lineup(players, header.starts),
    )
    if output is not Format.TEXT:
        warn_of_unused("data is written at once", pace=pace)
    reviewed = review_record(recorded, steps) if review else None
    if page:
        _plot(page, stage, header, steps)
    if output is Format.TEXT:
        if show_all or pace or not reviewed:
            _show_game(stage, recorded, steps)
        if reviewed and show_all:
            screens_of(rule_set.game).show_review(stage, reviewed)
        elif reviewed:
            _show_short_review(stage, header, steps[-1], reviewed)
    elif reviewed:
        rows = getattr(reviewed, rule_set.game.review_rows)
        write_data(reviewed, output, rows, settings={"id": header.id})
    elif output is Format.JSON:
        emit(safe_json(recorded.line.strip().decode(errors="replace")) + "\n")
    else:
        with RecordStream(output, rule_set.game) as stream:
            stream.write([recorded.line.strip()])
    if page:
        page.announce()


def _show_game(stage: Stage[Any], recorded: Recorded, steps: Sequence[AnyStep]) -> None:
    header = recorded.header
    game = stage.variant.game
    terminal = stage.station.terminal
    screen = open_screen(stage)
    label = recorded.rule_set.label(header.variant)
    terminal.heading(f"{game.title}, {label}", note=local_time(header.timestamp))
    rules = game.summarize(recorded.rule_set.rules)
    if rules != label:
        terminal.say_indented(rules)
    screen.show_starts()
    engine = game.engine_from(stage.variant.rules, header.starts)
    for step in steps:
        screen.show(engine.seen(step, HINDSIGHT))
    screen.finish(header, [])


def _show_short_review(
    stage: Stage[Any], header: RecordHeader, last_step: AnyStep, review: object
) -> None:
    game = stage.variant.game

    def show(terminal: Terminal, count: int) -> None:
        terminal.heading(game.title, note=local_time(header.timestamp))
        terminal.say_indented((_result_sentence(header, game.how_won(last_step)), "bold"))
        screens_of(game).show_short_review(terminal, stage, review, min(count, _MOVES_REVIEWED))
        say_left_out(terminal, ["the whole game", "every mistake"])

    show_one_screen(stage.station.terminal, show)


def _result_sentence(header: RecordHeader, how_won: str) -> str:
    best = [entry for entry in header.players if entry.result != "loss"]
    if len(best) != 1:
        return f"It was a tie between {counted(len(best), 'player')}."
    if how_won:
        return f"{best[0].name} won {how_won}."
    deed = "won" if best[0].result == "win" else "finished"
    return f"{best[0].name} {deed} with {best[0].score:,}."


def _plot(page: Page, stage: Stage[Any], header: RecordHeader, steps: Sequence[AnyStep]) -> None:
    game = stage.variant.game
    if not screens_of(game).can_draw_game:
        titles = titles_of_games_that(lambda other: screens_of(other).can_draw_game)
        raise UsageError(f"--plot is for {titles}, and this is a game of {game.title}.")
    screens_of(game).draw_game(page, stage, header, steps)
