"""Windows and macOS, where a mock has to stand in. windows_smoke.py runs the real thing."""

import errno
import fcntl
import io
import os
import re
import sys
from datetime import datetime
from pathlib import Path

import pytest

from tests.harness import ROOT, run
from tuple_out_cli.core import files, shell
from tuple_out_cli.records.stats import selection as dates
from tuple_out_cli.ui import terminal
from tuple_out_cli.ui.terminal import is_closed_pipe


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["tuple-out", "--players", "ana,py:my bot.py"], 'tuple-out --players "ana,py:my bot.py"'),
        (["tuple-out", "$ana", "it's 100%"], "tuple-out '$ana' 'it''s 100%'"),
        ([Path("/Game Folder/python.exe"), "-m"], '& "/Game Folder/python.exe" -m'),
    ],
)
def test_printed_commands_suit_powershell(windows, words, line):
    assert shell.shell_line(*words) == line


def test_a_path_is_printed_without_quotes_where_it_can_be(windows, monkeypatch):
    Path("a b").mkdir()
    monkeypatch.chdir("a b")
    assert shell.shell_line(Path("tuple-out.exe").absolute()) == ".\\tuple-out.exe"


def test_only_a_bare_einval_is_a_closed_pipe(windows):
    closed, other = OSError(errno.EINVAL, "Invalid argument"), OSError(errno.EINVAL, "Not ready")
    other.winerror = 21
    assert list(map(is_closed_pipe, (closed, other))) == [True, False]


def test_a_file_that_is_held_open_is_replaced_once_it_is_free(windows, monkeypatch):
    refusals, usual = [PermissionError()] * 2, Path.replace

    def replace(*paths):
        if refusals:
            raise refusals.pop()
        return usual(*paths)

    monkeypatch.setattr(Path, "replace", replace)
    files.replace_file(Path("save"), b"new")
    assert Path("save").read_bytes() == b"new"


@pytest.mark.parametrize(("chosen", "encoding"), [("", "utf-8"), ("cp1252", "cp1252")])
def test_a_pipe_is_utf_8_unless_the_user_chose(windows, monkeypatch, chosen, encoding):
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    terminal.prepare_streams()
    assert sys.stdin.encoding == sys.stdout.encoding == encoding


def test_a_date_that_windows_cannot_place(monkeypatch):
    class WindowsTime(datetime):
        def astimezone(self):
            if self.year <= 1970:
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().astimezone()

    monkeypatch.setattr(dates, "datetime", WindowsTime)
    assert dates.read_moment("1970-01-01").utcoffset() is not None


def test_a_device_cannot_name_a_variant():
    assert run("variants new COM\xb9").code == 2


def test_completion_is_not_installed_at_the_cost_of_powershells_policy(monkeypatch):
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("powershell", "powershell.exe"))
    refused = run("--install-completion")
    assert refused.code == 2
    assert "--show-completion | Add-Content $PROFILE" in refused.err


def test_macos_is_asked_for_a_full_sync(monkeypatch):
    asked = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, order: asked.append(order))
    monkeypatch.setattr(os, "fsync", pytest.fail)
    files.replace_file(Path("save"), b"")
    assert asked == [51, 51]  # the file, and its folder


def test_the_readmes_windows_commands_need_neither_ampersands_nor_activate():
    (block,) = re.findall(r"```powershell\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert "Scripts\\tuple-out" in block
    assert not re.search("&&|activate", block)


@pytest.mark.parametrize(
    ("folder", "has", "command"),
    [
        ("venvs/dice", ["pipx_metadata.json", "pip"], "pipx inject dice"),
        ("cache/1f2e", ["pipx_metadata.json", "pip"], "/bin/py -m pip install"),  # from `pipx run`
        ("tools/tuple-out", ["uv"], "uv pip install --python /bin/py"),
        ("bare", [], "pip --python /bin/py install"),
    ],
)
def test_a_missing_extra_is_installed_by_the_tool_that_is_there(monkeypatch, folder, has, command):
    Path(folder).mkdir(parents=True)
    for name in has:
        Path(folder, name).touch(0o755)
    monkeypatch.setenv("PATH", folder)
    monkeypatch.setattr(sys, "prefix", folder)
    monkeypatch.setattr(sys, "executable", "/bin/py")
    monkeypatch.setitem(sys.modules, "pip", pytest if "pip" in has else None)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert run("replay --plot game.png").err.endswith(f"  {command} matplotlib\n")


@pytest.mark.parametrize("size", ["0", "\xb2", "wide", "9" * 30])
def test_a_senseless_size_of_window_is_ignored(monkeypatch, size):
    usual = run("variants show --help").out
    for name in ("COLUMNS", "LINES"):
        monkeypatch.setenv(name, size)
    assert run("variants show --help").out == usual
