"""`tuple-out replay`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import (
    FormatOption,
    PaceOption,
    PlainOption,
    PlotOption,
    RecordFilesOption,
    new_app,
)
from tuple_out_cli.cli.options.completion import game_ids
from tuple_out_cli.cli.options.filters import notices_told
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.core.seats import Player
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import reader_of
from tuple_out_cli.records.replay import own_rules
from tuple_out_cli.records.replay import replay as retrace
from tuple_out_cli.records.stats.recent import find_game
from tuple_out_cli.runs.review import review_record
from tuple_out_cli.screens.formats import Format, emit, safe_json, write_data
from tuple_out_cli.screens.game_screen import Stage, open_screen, review_screen_of
from tuple_out_cli.screens.plots.page import Page, page_for
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.stats import local_time
from tuple_out_cli.screens.terminal import Terminal, warn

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
        bool, typer.Option("--review", help="Add each mistake, and luck apart from skill.")
    ] = False,
    plot: PlotOption = None,
    records: RecordFilesOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
    pace: PaceOption = None,
) -> None:
    """Watch a recorded game again."""
    reader, page = reader_of(records or ()), page_for(plot)
    with notices_told(reader):
        recorded, is_void = find_game(reader, game_id)
    header, rule_set, line = recorded
    if is_void:
        warn("This game is void, so no figure counts it.")
    steps = retrace(recorded)
    terminal = Terminal(plain=plain or None)
    players = [Player(entry.name, entry.agent) for entry in header.players]
    label = rule_set.label(header.variant)
    stage = Stage(
        terminal,
        rule_set.game,
        label,
        own_rules(recorded),
        players,
        pace=pace or 0,
        starts=header.starts,
    )
    reviewed = review_record(recorded, steps) if review else None
    if page:
        _plot(page, recorded, steps, label)
    if output is Format.TEXT:
        screen = open_screen(stage)
        terminal.heading(f"{rule_set.game.title}, {label}", note=local_time(header.timestamp))
        if (rules := rule_set.game.summarize(rule_set.rules)) != label:
            terminal.say_indented(rules)
        screen.show_starts()
        for step in steps:
            screen.show(step)
        screen.finish(header, [])
        if reviewed:
            review_screen_of(rule_set.game).show_review(stage, reviewed)
    elif reviewed:
        write_data(reviewed, output, getattr(reviewed, rule_set.game.review_rows))
    elif output is Format.JSON:
        emit(safe_json(line.strip().decode(errors="replace")) + "\n")
    else:
        with RecordStream(output) as stream:
            stream.write([line.strip()])
    if page:
        page.announce()


def _plot(page: Page, recorded: Recorded, steps: Sequence[AnyStep], label: str) -> None:
    header, rule_set, _ = recorded
    if header.game != DEFAULT_GAME:
        raise UsageError(f"--plot is for Tuple Out, and this is a game of {rule_set.game.title}.")
    from tuple_out_cli.games.tuple_out.game import GAME
    from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
    from tuple_out_cli.screens.plots.game import draw_game

    is_judged = len(header.players) > 1 and turn_is_solvable(rule_set.rules)
    names = [entry.name for entry in header.players]
    review = GAME.review(rule_set.rules, steps, names, header.starts) if is_judged else None
    page.draw(lambda figure: draw_game(figure, header, label, rule_set.rules, steps, review))
