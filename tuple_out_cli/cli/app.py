"""Commands loaded on demand, and errors turned into messages."""

import contextlib
import errno
import os
import signal
import sys
from importlib import import_module
from typing import Annotated, Any, ClassVar

import typer
from typer.core import TyperGroup

from tuple_out_cli import __version__
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError, reason
from tuple_out_cli.core.text import quote, suggest, visible
from tuple_out_cli.games import GAMES
from tuple_out_cli.screens.progress import progress_shown
from tuple_out_cli.screens.terminal import Terminal, prepare_streams, warn


def _hide_switch_types(command: Any, ctx: Any) -> None:
    """Typer's help shows <bool> beside a switch, as though it took a value."""
    for parameter in command.get_params(ctx):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""


class LazyGroup(TyperGroup):
    """Imports only the command that is run, so that each starts as if it were alone."""

    modules: ClassVar[dict[str, str]] = {}  # a command's name, and the module with its `app`

    def list_commands(self, ctx: Any) -> list[str]:
        return [*super().list_commands(ctx), *self.modules]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.modules:
            return super().get_command(ctx, cmd_name)
        command = typer.main.get_command(
            import_module(f"{__package__}.{self.modules[cmd_name]}").app
        )
        command.name = cmd_name
        _hide_switch_types(command, ctx)
        return command

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_switch_types(self, ctx)
        super().format_help(ctx, formatter)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        known = self.list_commands(ctx)
        if not ctx.resilient_parsing and args[0] not in known and not args[0].startswith("-"):
            meant = [f"arcade {game}" for game in GAMES[1:] if game == args[0].lower()] or known
            ctx.fail(f"There is no command {quote(args[0])}. {suggest(args[0], meant)}")
        return super().resolve_command(ctx, args)


class _Commands(LazyGroup):
    modules: ClassVar = {
        "play": "play",
        "stats": "stats",
        "variants": "variants.listing",
        "advise": "advise",
        "replay": "replay",
        "simulate": "simulate",
        "arcade": "arcade.menu",
    }


app = typer.Typer(cls=_Commands, context_settings={"help_option_names": ["--help", "-h"]})


def _show_version(wanted: bool) -> None:
    if wanted:
        Terminal().say(f"tuple-out {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True, epilog="Example: tuple-out play --players ana,bo")
def _root(
    ctx: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Tuple Out: roll three dice, then stop and score, or push your luck."""
    if ctx.invoked_subcommand is None:
        ctx.get_help()


def run() -> int:
    """Run the command line, and give its exit code."""
    # The solver's matrices are small: more threads would only cost time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115 - open until exit
    prepare_streams()
    signal.signal(signal.SIGTERM, _terminate)
    try:
        return _run_command()
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would complain of the same dead stream again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.stdout = sys.stderr  # whatever a user's bot prints at exit is no part of the data


def _terminate(number: int, _: object) -> None:
    """Unwind instead of dying on the spot, so that workers and bots are stopped too."""
    sys.exit(128 + number)


def _run_command() -> int:
    try:
        command = typer.main.get_command(app)
        with progress_shown():
            code = command.main(
                prog_name="tuple-out", standalone_mode=False, windows_expand_args=False
            )
        return code if isinstance(code, int) else 0
    except (BrokenPipeError, PlayerQuit):
        return 0
    except SystemExit as stop:
        # Typer and Rich both answer a closed pipe by exiting with 1.
        if isinstance(stop.__context__, BrokenPipeError):
            return 0
        raise
    except TupleOutError as error:
        return _fail(f"{error}\n{error.tip}" if error.tip else str(error), error.exit_code)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        hint = f"\nSee: {context.command_path} --help" if context else ""
        return _fail(visible(error.format_message()) + hint, error.exit_code)
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:
            return 0  # how Windows reports a closed pipe
        place = f"{visible(error.filename)}: " if error.filename else ""
        return _fail(f"Cannot go on: {place}{reason(error)}.", 1)
    except MemoryError:
        return _fail("There is not enough memory for this.", 1)
    except Exception as error:
        if os.environ.get("TUPLE_OUT_DEBUG"):
            raise
        return _fail(
            f"A bug in tuple-out: {visible(repr(error))}. TUPLE_OUT_DEBUG=1 shows where.", 1
        )


def _fail(message: str, code: int) -> int:
    with contextlib.suppress(OSError, SystemExit):
        warn(message, "Error")
    return code
