"""`tuple-out records`: where the files are. Its other commands load only when they are run."""

from typing import ClassVar

import msgspec
import typer

from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.cli.options.common import (
    FormatOption,
    PlainOption,
    RecordsOption,
    hand_down,
    new_app,
)
from tuple_out_cli.cli.options.filters import notices_told
from tuple_out_cli.core.files import home
from tuple_out_cli.core.presets import own_folder, presets_in
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.records.log_files import corrections_path
from tuple_out_cli.records.reader import reader_of
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.saves import save_paths, saves_folder
from tuple_out_cli.records.stats.census import games_by_kind
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal


class _Commands(LazyGroup):
    modules: ClassVar = {
        "rename": "records.rename",
        "void": "records.void",
        "restore": "records.restore",
        "import": "records.import_files",
        "export": "records.export",
        "discard": "records.discard",
    }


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


app = new_app(cls=_Commands)


@app.callback(invoke_without_command=True, epilog="Example: tuple-out records rename anna ana")
def records(
    ctx: typer.Context,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Put the records right, merge them or export them."""
    if ctx.invoked_subcommand is not None:
        is_listed = records and ctx.invoked_subcommand == "export"
        hand_down(ctx, output, plain, records=[records] if is_listed else records)
        return
    reader = reader_of([records] if records else [])
    with notices_told(reader):
        games, (log,) = games_by_kind(reader), reader.paths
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
