"""This is the top of the command line. It turns every failure into a message and an exit code."""

import contextlib
import os
import signal
import sys
from typing import Annotated, Any, ClassVar

import typer

from tuple_out_cli import __version__
from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError, UsageError, reason
from tuple_out_cli.core.listings import commands_under
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.signals import stop_signals
from tuple_out_cli.core.text import visible
from tuple_out_cli.ui.progress import progress_shown
from tuple_out_cli.ui.terminal import Terminal, is_closed_pipe, prepare_streams, warn


class _Commands(LazyGroup):
    modules: ClassVar = {
        **commands_under(""),
        "stats": "tuple_out_cli.cli.stats",
        "variants": "tuple_out_cli.cli.variants",
        "rules": "tuple_out_cli.cli.rules",
        "replay": "tuple_out_cli.cli.replay",
        "records": "tuple_out_cli.cli.records",
        "arcade": "tuple_out_cli.cli.arcade",
    }
    order = ("play", "stats", "variants", "rules", "advise", "replay")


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
    plain: Annotated[bool, typer.Option("--plain", help="Simple lines in the menu.")] = False,
) -> None:
    """Tuple Out: roll three dice, then stop and score, or push your luck."""
    if ctx.invoked_subcommand is not None:
        if plain:
            ctx.default_map = {ctx.invoked_subcommand: {"plain": True}}
        return
    terminal = Terminal(plain=plain or None)
    if not (terminal.is_tty and sys.stdin and sys.stdin.isatty()):
        ctx.get_help()
        return
    from tuple_out_cli.cli.menu import run_menu

    flags = ["--plain"] if plain else []
    run_menu(terminal, lambda words: _run_words(ctx.command, words + flags))


def run() -> int:
    """Run the command line, and give its exit code."""
    # The solver's matrices are small: more threads would only cost time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115 - open until exit
    prepare_streams()
    for number in stop_signals():
        signal.signal(number, _terminate)
    try:
        return _run_command()
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would complain of the same dead stream again as it exits.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _terminate(number: int, _: object) -> None:
    """Unwind instead of dying on the spot, so that workers and bots are stopped too."""
    sys.exit(128 + number)


def _run_command() -> int:
    try:
        _guard_execution_policy()
        command = typer.main.get_command(app)
        if os.environ.get("_TUPLE_OUT_COMPLETE") == "complete_bash":
            from tuple_out_cli.cli.bash_completion import answer_bash

            answer_bash(lambda: command.main(prog_name="tuple-out"))
            return 0
        with progress_shown():
            return _run_words(command, sys.argv[1:])
    except PlayerQuit:
        return 0
    except SystemExit as stop:
        # Typer and Rich both answer a closed pipe by exiting with 1.
        if isinstance(stop.__context__, BrokenPipeError):
            return 0
        raise
    except TupleOutError as error:
        return _fail(f"{error}\n{error.tip}".removesuffix("\n"), error.exit_code)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        hint = f"\nSee: {context.command_path} --help" if context else ""
        return _fail(visible(error.format_message()) + hint, error.exit_code)
    except OSError as error:
        if is_closed_pipe(error):
            return 0
        where = f"{visible(error.filename)}: " if error.filename else ""
        return _fail(f"Cannot go on: {where}{reason(error)}.", 1)
    except MemoryError:
        return _fail("There is not enough memory for this.", 1)
    except Exception as error:
        if os.environ.get("TUPLE_OUT_DEBUG"):
            raise
        return _fail(
            f"A bug in tuple-out: {visible(repr(error))}. TUPLE_OUT_DEBUG=1 shows where.", 1
        )


def _run_words(command: Any, words: list[str]) -> int:
    code = command.main(words, prog_name="tuple-out", standalone_mode=False)
    return code if isinstance(code, int) else 0


def _guard_execution_policy() -> None:
    """Refuse to install completion in PowerShell, where Typer would loosen its policy unasked."""
    if sys.argv[1:2] != ["--install-completion"]:
        return
    import shellingham  # type: ignore[import-untyped]

    with contextlib.suppress(shellingham.ShellDetectionFailure):
        if shellingham.detect_shell()[0] in ("powershell", "pwsh"):
            raise UsageError(
                "In PowerShell, installing completion would loosen your execution policy. Add it "
                "to your profile yourself instead:\n"
                f"  {command_line('--show-completion')} | Add-Content $PROFILE"
            )


def _fail(message: str, code: int) -> int:
    with contextlib.suppress(OSError, SystemExit):
        warn(message, "Error")
    return code
