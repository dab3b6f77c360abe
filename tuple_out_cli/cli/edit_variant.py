"""`tuple-out variants edit` opens a draft of a preset, which replaces it only once it is sound."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.drafts import Draft
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import (
    NoLocksError,
    home,
    locked,
)
from tuple_out_cli.core.presets import files_to_edit, read_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.signals import uninterrupted
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.core.variant import rules_of
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.commands.options import FormatOption, PlainOption, new_app, warn_of_doubts
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import Terminal, warn
from tuple_out_cli.ui.variants import show_rules

_USUAL_EDITORS = ("nano", "notepad", "vi")
_SECONDS_TO_OPEN = 3  # An editor that ends sooner may only have opened a window.
_INPUT, _OUTPUT, _ERRORS = range(3)
_CANNOT_RUN = (2, 126, 127)  # A shell ends so on a bad line, and on a bad or a missing program.
_HOW_TO_CHOOSE = 'Set VISUAL or EDITOR to an editor that waits, such as nano or "code --wait".'
app = new_app()


@app.command(epilog="Example: tuple-out variants edit mine")
def edit(
    words: Annotated[
        list[str],
        typer.Argument(metavar="NAME", help="The preset to change.", autocompletion=preset_names),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Change a preset in your editor. A built-in one is copied first."""
    terminal = Terminal(plain=plain or None)
    prompter = Prompter(Terminal(sys.stderr, plain or None), StandardInput())
    source, path = files_to_edit(" ".join(words))
    name = visible(path.stem)
    editor = _find_editor(prompter.is_live)
    with _only_editor_of(path):
        is_changed = _edit(Draft(source, path), visible(source.stem), editor, prompter)
    if output is not Format.TEXT:
        write_data({"name": name, "path": visible(path), "changed": is_changed}, output)
    elif not is_changed:
        terminal.say(f"Nothing was changed in {visible(source.stem)}.")
    else:
        preset = read_preset(path)
        game, rules = rules_of(preset)
        command = command_line(game.command, "--variant", name)
        sentences = game.explain(rules) + game.clashes(rules)
        show_rules(terminal, name, preset.description, sentences, command)
        if source != path:
            terminal.say(f"This is your own copy of the built-in {source.stem}.", indent=2)


@contextmanager
def _only_editor_of(preset: Path) -> Iterator[None]:
    """Refuse a second edit of one preset, since two editors would save over each other's draft."""
    lock_file = home() / "cache" / f"{preset.name}.lock"
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            with suppress(NoLocksError):
                stack.enter_context(locked(lock_file, seconds=0))
        except TimeoutError:
            raise TupleOutError(
                f"{quote(preset.stem)} is open in another editor. Close that one first."
            ) from None
        yield


def _edit(draft: Draft, name: str, editor: str, prompter: Prompter) -> bool:
    """Have the draft edited until it is sound, and say whether it has replaced the preset."""
    if draft.holds_work() and draft.is_outdated():
        kept = visible(draft.set_aside())
        warn(f"The preset is newer than your unfinished edit, which is now\n  {kept}")
    if draft.holds_work():
        warn("This goes on with your unfinished edit.")
    else:
        draft.start()
    try:
        if not _edit_until_sound(draft, name, editor, prompter):
            return False
        if draft.is_outdated():
            raise TupleOutError(
                f"{name} was changed while you edited it, and stays as it now is. Your edit is "
                f"kept in\n  {visible(draft.set_aside())}"
            )
        draft.finish()
        return True
    finally:
        if draft.holds_work():
            warn(
                f"{name} is as it was, and your edit is kept in\n"
                f"  {visible(draft.path)}\nTo go on with it, or to empty it and so drop it, run:\n"
                f"  {command_line('variants edit', name)}"
            )


def _edit_until_sound(draft: Draft, name: str, editor: str, prompter: Prompter) -> bool:
    """Give False if nothing was changed. The draft then stays, for an editor may still have it."""
    while True:
        start = time.monotonic()
        _run_editor(editor, draft.path)
        if not draft.holds_work():
            if time.monotonic() - start < _SECONDS_TO_OPEN:
                warn(
                    "If the editor is still open, save there and run this again. To have it waited "
                    'for, add its flag to VISUAL, as in "code --wait".'
                )
            return False
        if _is_sound(draft.path, name):
            return True
        if not (prompter.is_live and prompter.confirm("Edit it again?")):
            raise typer.Exit(UsageError.exit_code)


def _is_sound(draft: Path, name: str) -> bool:
    """Check a draft as `variants check` would, and say what is wrong with it."""
    try:
        game, rules = rules_of(read_preset(draft, name))
    except UsageError as error:
        warn(str(error), "Error")
        return False
    warn_of_doubts(game, rules)
    return True


def _find_editor(is_live: bool) -> str:
    """Give the command that starts the user's editor. Only a person is given one unasked."""
    for variable in ("VISUAL", "EDITOR"):
        command = os.environ.get(variable, "").strip()
        if " " in command and shutil.which(command):  # This is a path that lacks its quotes.
            return f'"{command}"'
        if command:
            return command
    for program in _USUAL_EDITORS:
        if is_live and shutil.which(program):
            return program
    raise UsageError(f"No editor is chosen. {_HOW_TO_CHOOSE}")


def _run_editor(editor: str, draft: Path) -> None:
    """Let the shell run the editor. The path goes in a variable, so that no name can act."""
    # Some editors use Ctrl-C themselves, so neither the shell nor this program may end on it.
    line = f'trap : INT; {editor} "$TUPLE_OUT_DRAFT"'
    if os.name == "nt":
        line = f'{editor} "%TUPLE_OUT_DRAFT%"'
    settings = os.environ | {"TUPLE_OUT_DRAFT": str(draft)}
    # Standard output may be a pipe for data, and then the editor draws on another stream.
    screen = next(filter(os.isatty, (_OUTPUT, _ERRORS, _INPUT)), _ERRORS)
    with uninterrupted():
        code = subprocess.call(line, shell=True, env=settings, stdout=screen)
    if code in _CANNOT_RUN:
        raise UsageError(f"The shell cannot run the editor {quote(editor)}. {_HOW_TO_CHOOSE}")
    if code:
        raise TupleOutError(f"The editor {quote(editor)} failed, with exit code {code}.")
