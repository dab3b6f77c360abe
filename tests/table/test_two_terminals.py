"""Two copies of one save: in two terminals, or in a home that was moved or copied."""

import io
import json
import os
import queue
import shutil
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import PATIENCE, home, logged, new_home, run, saves, start_process, wait_until

START = "play --players ana,bo --seed 3 --target 500"


def saved_moves():
    return json.loads(saves()[0].read_text())["moves"]


@pytest.mark.slow
def test_the_late_terminal_is_told_and_overwrites_nothing():
    run(START, typed="q\n")
    before = saves()[0].read_bytes()
    late = start_process("play --resume")
    wait_until(lambda: saves()[0].read_bytes() != before)
    run("play --resume", typed="s\n" * 8 + "q\n")
    _, told = late.communicate(b"s\nq\n")
    assert saved_moves() == ["s"] * 8
    assert (late.returncode, b"another terminal" in told, b"--resume-id" in told) == (1, True, True)


class Terminal:
    """A sitting in a thread of its own, which is given one line at a time."""

    is_live = False

    def __init__(self):
        self.lines = queue.Queue()
        self.news = queue.Queue()
        threading.Thread(target=self._play, daemon=True).start()
        self.is_open = self.news.get(timeout=PATIENCE) == "asks"

    def _play(self):
        from tuple_out_cli.table.display import Displays
        from tuple_out_cli.table.resume import run_of
        from tuple_out_cli.table.saves import OvertakenError, read_save
        from tuple_out_cli.table.series import play_series
        from tuple_out_cli.table.table import Table
        from tuple_out_cli.ui import game_screens, screen, terminal

        save = read_save(saves()[0])
        table = Table(run_of(save))
        station = screen.Station(terminal.Terminal(io.StringIO()), self)
        stage = screen.Stage(station, table.run.variant, table.run.roster.lineup(1))
        displays = Displays(game_screens.open_screen(stage))
        try:
            list(play_series(table, lambda *_: displays, None, save, is_resumed=True))
            self.news.put("left")
        except OvertakenError:
            self.news.put("overtaken")

    def read_line(self, prompt, terminal):
        self.news.put("asks")
        return self.lines.get()

    def drop_typed_keys(self):
        pass

    def type(self, line):
        self.lines.put(line)
        news = self.news.get(timeout=PATIENCE)
        self.is_open = news == "asks"
        return news


@pytest.mark.slow
@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["s", "r", "undo", "q"])), max_size=14)
)
def test_no_interleaving_of_two_sittings_loses_a_move_that_was_accepted(acts):
    with new_home():
        run(START, typed="s\nq\n")
        terminals = [Terminal(), Terminal()]
        seen = [saved_moves(), saved_moves()]
        for who, line in [*acts, (0, "q"), (1, "q")]:
            before = saved_moves()
            if not terminals[who].is_open:
                terminals[who] = Terminal()
                seen[who] = before
            news = terminals[who].type(line)
            after = saved_moves()
            if news != "asks":
                assert after == before
            elif line == "undo":
                assert after == before or (seen[who] == before and after == before[:-1])
                after = seen[who][:-1]
            else:  # The move is on disk, behind every move that was there.
                assert (after[:-1], after[-1][0]) == (seen[who], line)
                assert after[: len(before)] == before
            seen[who] = after


@pytest.mark.parametrize("is_released_save", [False, True])
@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_save_goes_to_the_log_of_the_home_that_it_is_in(carry, is_released_save, monkeypatch):
    Path("club").mkdir()
    run("play --players ana --turns 1 --seed 3", typed="q\n")
    run("play --players bo --turns 1 --seed 3 --records club/records.jsonl", typed="q\n")
    for save in saves() if is_released_save else ():
        keys = json.loads(save.read_text())
        keys.pop("is_home_log", None)
        save.write_text(json.dumps(keys))
    old = home()
    monkeypatch.setenv("TUPLE_OUT_HOME", str(carry(old, old.with_name("new"))))
    for name in ("ana", "bo"):
        assert run(f"play --resume --players {name}", typed="s\n").code == 0
    assert [game["players"][0]["name"] for game in logged()] == ["ana"]
    assert json.loads(Path("club/records.jsonl").read_text())["players"][0]["name"] == "bo"
    assert not old.exists() or not (old / "records.jsonl").read_bytes()


def test_what_a_kill_left_behind_is_swept_up():
    run(START, typed="q\n")
    (home() / "variants").mkdir()
    drafts = [home() / "saves/.0123456789abcdef.json.77.tmp", home() / "variants/.big.toml.77.tmp"]
    not_ours = home() / "variants/.notes.txt.77.tmp"
    for path in [*drafts, not_ours]:
        path.write_text("{")
        os.utime(path, (0, 0))
    run(START, typed="q\n")
    run("variants new big --dice 4")
    assert [path.exists() for path in [*drafts, not_ours]] == [False, False, True]


def test_a_write_onto_a_link_replaces_the_file_that_it_points_to():
    run("variants new big --dice 4")
    link = home() / "variants/big.toml"
    real = Path(shutil.move(link, "kept.toml")).resolve()
    real.chmod(0o640)
    link.symlink_to(real)
    run("variants new big --dice 5 --force")
    assert (link.is_symlink(), "dice = 5" in real.read_text()) == (True, True)
    assert real.stat().st_mode & 0o777 == 0o640
