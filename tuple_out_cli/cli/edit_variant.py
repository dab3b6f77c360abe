"""`tuple-out variants edit` opens a draft of a preset, which replaces it only once it is sound."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import read_small_file, read_text, replace_file, user_path
from tuple_out_cli.core.presets import draft_of, files_to_edit, read_preset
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
_MOST_DRAFT_BYTES = 2**20  # A draft that is too long for a preset can still be shortened.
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
    is_changed = _edit(source, path, _find_editor(prompter.is_live), prompter)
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


def _edit(source: Path, path: Path, editor: list[str], prompter: Prompter) -> bool:
    """Write an edit of `source` to `path`, and say whether there was one."""
    original = read_small_file(source, _MOST_DRAFT_BYTES)
    draft = draft_of(path)
    _prepare_draft(draft, path, original)
    try:
        while True:
            _run_editor(editor, draft)
            if not _holds_work(draft, original):
                return False
            if _is_sound(draft, path.stem):
                break
            if not (prompter.is_live and prompter.confirm("Edit it again?")):
                raise typer.Exit(UsageError.exit_code)
        replace_file(path, draft.read_bytes())
        draft.unlink()
        return True
    finally:
        if _holds_work(draft, original):
            warn(
                f"{visible(source.stem)} is as it was, and your edit is kept in\n"
                f"  {visible(draft)}\nTo go on with it, or to empty it and so drop it, run:\n"
                f"  {command_line('variants edit', visible(source.stem))}"
            )
        else:
            draft.unlink(missing_ok=True)


def _prepare_draft(draft: Path, path: Path, original: bytes) -> None:
    """Start a draft from the preset's contents, unless an unfinished one is waiting."""
    if not _holds_work(draft, original):
        replace_file(draft, original)
    elif path.exists() and path.stat().st_mtime > draft.stat().st_mtime:
        # Going on with it would undo whatever was done to the preset since.
        aside = draft.replace(draft.with_suffix(".old"))
        warn(f"The preset is newer than your unfinished edit, which is now\n  {visible(aside)}")
        replace_file(draft, original)
    else:
        warn("This goes on with your unfinished edit.")


def _holds_work(draft: Path, original: bytes) -> bool:
    """Say whether a draft has anything new in it. Emptying one is the way to give it up."""
    if not draft.exists() or read_small_file(draft, _MOST_DRAFT_BYTES) == original:
        return False
    return bool(read_text(draft, _MOST_DRAFT_BYTES).strip())


def _is_sound(draft: Path, name: str) -> bool:
    """Check a draft as `variants check` would, and say what is wrong with it."""
    try:
        game, rules = rules_of(read_preset(draft, visible(name)))
    except UsageError as error:
        warn(str(error), "Error")
        return False
    warn_of_doubts(game, rules)
    return True


def _find_editor(is_live: bool) -> list[str]:
    """Give the words that start the user's editor. Only a person is given one unasked."""
    for variable in ("VISUAL", "EDITOR"):
        command = os.environ.get(variable, "").strip()
        if command:
            return _editor_words(command, variable)
    for program in _USUAL_EDITORS:
        if is_live and shutil.which(program):
            return [program]
    raise UsageError(f"No editor is chosen. {_HOW_TO_CHOOSE}")


def _editor_words(command: str, variable: str) -> list[str]:
    if shutil.which(command):  # A program's path may have spaces, and no quotes around it.
        return [command]
    is_windows = os.name == "nt"
    try:
        words = shlex.split(command, posix=not is_windows)
    except ValueError as error:
        raise UsageError(f"Cannot read {variable}, {quote(command)}: {error}.") from error
    if is_windows:
        words = [word.strip('"') for word in words]
    if shutil.which(user_path(words[0])) is None:
        raise UsageError(f"{variable} names no program: {quote(words[0])}. {_HOW_TO_CHOOSE}")
    return [str(user_path(words[0])), *words[1:]]


def _run_editor(editor: list[str], draft: Path) -> None:
    program, *arguments = editor
    try:
        # Some editors use Ctrl-C themselves, and must not be killed with their text unsaved.
        with uninterrupted():
            # Windows' own search would pass over a .cmd file, such as VS Code's.
            words = [shutil.which(program) or program, *arguments, str(draft)]
            code = subprocess.call(words)
    except OSError as error:
        raise TupleOutError(f"Cannot start {quote(program)}: {reason(error)}.") from error
    if code:
        raise TupleOutError(f"The editor {quote(program)} failed, with exit code {code}.")
