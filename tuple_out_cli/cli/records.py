"""`tuple-out records` says where the files are, and corrects, merges or exports them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tuple_out_cli.cli.filters import Filters, LastOption, notices_told
from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import home, user_path
from tuple_out_cli.core.presets import own_folder, presets_in
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.records import editing
from tuple_out_cli.records import export as exporting
from tuple_out_cli.records.corrections import read_corrections
from tuple_out_cli.records.editing import import_file, set_void
from tuple_out_cli.records.export import By
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import STANDARD_INPUT, corrections_path, default_log
from tuple_out_cli.records.reader import bad_corrections_notice, reader_of
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.stats.lookup import games_by_kind
from tuple_out_cli.table.resume import save_path_by_id
from tuple_out_cli.table.saves import read_save, save_paths, saves_folder
from tuple_out_cli.ui.commands.completion import game_ids, player_names, save_ids
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    RecordsOption,
    hand_down,
    new_app,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data, write_rows
from tuple_out_cli.ui.progress import clear_of_data
from tuple_out_cli.ui.stats import local_time
from tuple_out_cli.ui.terminal import ReaderWatch, Terminal, warn


class _Overview(msgspec.Struct):
    records: str
    games: int
    by_game: dict[str, int]
    skipped_lines: int
    corrections: str
    renames: list[dict[str, str]]
    void: list[str]
    saves: str
    unfinished: int
    variants: str
    cache: str


GameIdArgument = Annotated[
    str, typer.Argument(metavar="ID", help="A game's id, or its start.", autocompletion=game_ids)
]

app = new_app(cls=LazyGroup)


@app.callback(invoke_without_command=True, epilog="Example: tuple-out records rename anna ana")
def records(
    ctx: typer.Context,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Put the records right, merge them or export them."""
    if ctx.invoked_subcommand is not None:
        if records and ctx.invoked_subcommand == "export":  # It alone takes several files.
            hand_down(ctx, output, plain, records=[records])
        elif records and ctx.invoked_subcommand == "discard":
            warn("Saves lie in the home folder whatever their log, so --records is not used.")
            hand_down(ctx, output, plain)
        else:
            hand_down(ctx, output, plain, records=records)
        return
    reader = reader_of([records] if records else [])
    with notices_told(reader):
        games = games_by_kind(reader)
    log = reader.paths[0]
    overview = _Overview(
        visible(log),
        games.total(),
        dict(games),
        reader.skipped_lines,
        visible(corrections_path(log)),
        [{"old": each.old, "new": each.new} for each in reader.corrections.renames],
        list(dict.fromkeys(each.game for each in reader.corrections.voids)),
        visible(saves_folder()),
        len(save_paths()),
        visible(own_folder()),
        visible(home() / "cache"),
    )
    if output is Format.TEXT:
        _show(Terminal(plain=plain or None), overview)
    else:
        write_data(overview, output)


def _show(terminal: Terminal, overview: _Overview) -> None:
    kinds = listed(f"{name} {count:,}" for name, count in overview.by_game.items())
    corrections = [f"{each['old']} is now {each['new']}" for each in overview.renames]
    corrections += [f"{game[:ID_SHOWN]} is void" for game in overview.void]
    terminal.heading("Your files")
    for holds, path in (
        (counted(overview.games, "game") + (f" ({kinds})" if kinds else ""), overview.records),
        (f"Corrections: {'; '.join(corrections) or 'none'}", overview.corrections),
        (counted(overview.unfinished, "unfinished game"), overview.saves),
        (
            counted(len(presets_in(own_folder)), "variant of your own", "variants of your own"),
            overview.variants,
        ),
        ("The cache, which is always safe to delete", overview.cache),
    ):
        terminal.say((holds, "bold"), indent=2)
        terminal.line("    ", (path, "dim"))
    terminal.gap()
    terminal.say(("To rename, void, import or export: tuple-out records --help", "dim"), indent=2)


@app.command(epilog="Example: tuple-out records rename anna ana")
def rename(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="The name on record.", autocompletion=player_names)
    ],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="What it should be.", autocompletion=player_names)
    ],
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Count one name's games as another's."""
    with _correcting(records) as log:
        result = editing.rename(log, old, new)
    games = counted(result.games, "game")
    if output is not Format.TEXT:
        write_data(result, output)
        return
    if result.reversed:
        sentence = f"The rename is taken back: {result.new} has {games} again."
    else:
        sentence = f"{result.old} is now {result.new}, in {games}"
        sentence += f", beside those that {result.new} had." if result.merged else "."
    _tell(plain, sentence, records, "rename", result.new, result.old)


@app.command(epilog="Example: tuple-out records void 5f0c")
def void(
    game_id: GameIdArgument,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Stop a game from counting."""
    _void_or_restore(game_id, True, records, output, plain)


@app.command(epilog="Example: tuple-out records restore 5f0c")
def restore(
    game_id: GameIdArgument,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Let a void game count again."""
    _void_or_restore(game_id, False, records, output, plain)


@app.command("import", epilog="Example: tuple-out records import laptop.jsonl")
def import_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Records files, or - for a pipe.")
    ],
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Bring in another machine's games and corrections."""
    log = _log_at(records)
    results = []
    # A shell's records.jsonl* names the lock file too, which holds nothing.
    paths = [user_path(file) for file in files if file.suffix != ".lock" or len(files) == 1]
    for path in paths:
        if path != STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110 - never raises
            raise UsageError(f"{visible(path)} is not there. Nothing was imported.")
    ReaderWatch.has_files_to_write = True
    for path in paths:
        result = import_file(log, path, warn)
        results.append(result)
        if output is Format.TEXT:
            games = counted(result.games, "new game")
            sentence = f"{result.file}: {games} and {counted(result.corrections, 'correction')}."
            if result.known:
                sentence += f" {counted(result.known, 'game was', 'games were')} here already."
            if result.skipped_lines:
                sentence += f" {counted(result.skipped_lines, 'line was', 'lines were')} left out."
            Terminal(plain=plain or None).say(sentence)
    if output is not Format.TEXT:
        write_data(results, output)
    if not all(result.is_whole for result in results):
        raise typer.Exit(TupleOutError.exit_code)


@app.command(epilog="Example: tuple-out records export --by turn > turns.csv")
@with_option_groups
def export(
    *,
    by: Annotated[By, typer.Option(help="What a row is.", case_sensitive=False)] = By.GAME,
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this player's rows.", autocompletion=player_names),
    ] = None,
    last: LastOption = None,
    filters: Filters,
    output: FormatOption = Format.CSV,
    plain: PlainOption = False,
) -> None:
    """Give games, turns or moves as flat rows."""
    selection = filters.selection()
    with notices_told(selection.reader), clear_of_data():
        write_rows(
            exporting.columns_of(by, selection.chosen_game()),
            exporting.export(selection, by, player or [], last),
            output,
        )


@app.command(epilog="Example: tuple-out records discard 5f0c")
def discard(
    save_id: Annotated[
        str,
        typer.Argument(
            metavar="ID", help="A saved game's id, or its start.", autocompletion=save_ids
        ),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Remove an unfinished game."""
    if not save_id.strip():
        raise UsageError("The id is empty. List the saves with: tuple-out stats --unfinished")
    path = save_path_by_id(save_id)
    players = []
    with suppress(TupleOutError):  # A damaged save can be discarded too.
        players = [player.name for player in read_save(path).players]
    path.unlink()
    if output is Format.TEXT:
        whose = f" of {listed(players)}" if players else ""
        Terminal(plain=plain or None).say(
            f"The unfinished game {path.stem[:ID_SHOWN]}{whose} is discarded."
        )
    else:
        write_data({"id": visible(path.stem), "players": players}, output)


def _log_at(records: Path | None) -> Log:
    return Log(user_path(records) if records else default_log())


@contextmanager
def _correcting(records: Path | None) -> Iterator[Log]:
    """Give the log to correct, and afterwards name any of its corrections that are damaged."""
    log = _log_at(records)
    yield log
    path = corrections_path(log.path)
    _, damaged = read_corrections(path)
    if damaged.count:
        warn(bad_corrections_notice(path, damaged))


def _tell(plain: bool, sentence: str, records: Path | None, *reversal: str) -> None:
    """Say what changed, and give the command that takes it back."""
    terminal = Terminal(plain=plain or None)
    terminal.say(sentence)
    if reversal:
        command, *words = reversal
        flags = ["--records", records] if records else []
        dashes = ["--"] if any(word.startswith("-") for word in words) else []
        line = command_line(f"records {command}", *flags, *dashes, *words)
        terminal.line(("To take that back: ", "dim"), line)


def _void_or_restore(
    game_id: str, is_void: bool, records: Path | None, output: Format, plain: bool
) -> None:
    if not game_id.strip():
        raise UsageError("The id is empty. List ids with: tuple-out stats --last 10")
    with _correcting(records) as log:
        recorded, changed = set_void(log, game_id, is_void)
    header = recorded.header
    if output is not Format.TEXT:
        write_data({"id": header.id, "void": is_void, "changed": changed}, output)
        return
    scores = ", ".join(f"{entry.name} {entry.score:,}" for entry in header.players)
    game = f"Game {header.id[:ID_SHOWN]} ({scores}; {local_time(header.timestamp)})"
    if not changed:
        state = "was void already" if is_void else "is not void"
        _tell(plain, f"{game} {state}. Nothing changed.", records)
    elif is_void:
        _tell(plain, f"{game} is void: no figure counts it.", records, "restore", header.id)
    else:
        _tell(plain, f"{game} counts again.", records, "void", header.id)
