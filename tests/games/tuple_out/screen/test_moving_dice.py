"""Dice tumble and keep their places, and a tuple out and a win get their moment."""

import io
import re
from unittest import mock

import pyte
import pytest

from tests.games.setups import run_between
from tests.games.tuple_out.strategies import rules_of
from tests.harness import Pty, logged, run
from tuple_out_cli.games.tuple_out.game import TupleOut
from tuple_out_cli.games.tuple_out.places import latest_dice
from tuple_out_cli.table.table import Table
from tuple_out_cli.ui import art
from tuple_out_cli.ui.screen import Station
from tuple_out_cli.ui.terminal import Terminal

RUB_OUT = b"\x1b[1A\x1b[2K"
# First ana re-rolls the 1 beside her pair, which brings a 6 and then a tuple out. Then bo wins.
GAME = "play --players ana,bo --turns 1 --no-record --rolls 1,4,4,6,4,2,3,5"


def played(flags="", **settings):
    game = Pty(f"{GAME} {flags}", rows=80, **settings)
    for prompt, typed in (("ana>", "r"), ("ana>", "r"), ("bo>", "s")):
        game.answer(prompt, typed)
    assert game.finish() == 0
    return game


def frames_of(game):
    """The lines that were on the screen and were rubbed out again, frame by frame."""
    screen = pyte.Screen(game.screen.columns, game.screen.lines)
    stream = pyte.ByteStream(screen)
    frames = []
    for drawn, rubbing in re.findall(b"(?s)(.*?)((?:%s)+)" % re.escape(RUB_OUT), game.raw):
        stream.feed(drawn)
        bottom = screen.cursor.y
        frames.append(screen.display[bottom - rubbing.count(RUB_OUT) : bottom])
        stream.feed(rubbing)
    return frames


def without_id(game):
    return re.sub(r"Id \w+", "", game.text)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [80, 40])
def test_thrown_dice_tumble_beside_kept_ones_and_leave_no_trace(columns):
    game = played("--pace 0.05", columns=columns)
    frames = frames_of(game)
    first_roll, reroll, shaking, fireworks = frames[:5], frames[5:10], frames[15:21], frames[26:]

    assert {frame[4].strip() for frame in first_roll} == {"╰───────╯ ╰───────╯ ╰───────╯"}
    assert {frame[4].strip() for frame in reroll} == {"╰───────╯ ╚4 FIXED╝ ╚4 FIXED╝"}
    assert len({tuple(line[:11] for line in frame) for frame in reroll}) > 1
    assert len({tuple(line[11:] for line in frame) for frame in reroll}) == 1
    assert "╰── 6 ──╯ ╚4 FIXED╝ ╚4 FIXED╝" in game.text

    assert all(frame[4].count("4 OUT") == 3 for frame in shaking)
    assert {frame[4].index("┗") for frame in shaking} == {0, 2}
    assert {frame[1].strip() for frame in fireworks} == {"bo wins with 10 points!"}
    assert "★" in fireworks[-1][0]

    still = played("--pace 0", columns=columns)
    assert RUB_OUT not in still.raw
    assert without_id(game) == without_id(still)


@pytest.mark.slow
def test_nothing_moves_where_it_could_not_be_watched():
    piped_moves = Pty(f"{GAME} --pace 0.01", shell='printf "r\\nr\\ns\\n" | "$@"')
    assert piped_moves.finish() == 0
    plain = played("--pace 0.01 --plain")
    dumb = played("--pace 0.01", env={"TERM": "dumb"})
    for game in (piped_moves, plain, dumb):
        assert RUB_OUT not in game.raw
        assert "╰───────╯" not in game.text
        assert game.text.count("bo wins") == 1
    assert "ana has 4 4 6." in plain.text


@pytest.mark.slow
def test_a_key_typed_as_soon_as_the_dice_can_be_read_is_played():
    game = Pty("play --players ana --turns 1 --pace 0.05 --rolls 1,4,4,6")
    for dice, typed in (("╰── 1 ──╯", "r"), ("╰── 6 ──╯", "s")):
        game.wait_for_text(dice)
        game.child.sendline(typed)
    assert game.finish() == 0
    assert logged()[0]["turns"][0]["points"] == 14


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["pass", "raise KeyboardInterrupt"])
def test_keys_typed_during_a_frame_are_not_echoed_and_the_echo_comes_back(ending):
    # This frame lasts until a line has been typed, so the test need not race against it.
    program = (
        "import select, contextlib\n"
        "from tuple_out_cli.ui import art, lines, screen, terminal\n"
        "def wait(_):\n"
        "    select.select([0], [], [])\n"
        f"    {ending}\n"
        "station = screen.Station(terminal.Terminal(), lines.StandardInput(), pace=1, wait=wait)\n"
        "with contextlib.suppress(KeyboardInterrupt):\n"
        "    art.animate(station, [[terminal.text('frame')]])\n"
        "print('got', input())\n"
        "input('more>')\n"
    )
    game = Pty("", shell='exec "$1" -c "$PROGRAM"', env={"PROGRAM": program})
    game.wait_for_text("frame")
    game.child.sendline("early")
    game.answer("more>", "late")
    assert game.finish() == 0
    assert game.text.removeprefix("frame\n") == "got early\nmore>late"


@pytest.mark.parametrize(("lines", "frames_shown"), [(24, 5), (5, 0)])
def test_five_frames_take_under_half_a_second_at_any_pace_if_they_fit(
    monkeypatch, lines, frames_shown
):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("LINES", str(lines))
    stream = io.StringIO()
    stream.isatty = lambda: True
    terminal = Terminal(stream)
    waits = []
    station = Station(terminal, mock.MagicMock(), pace=60, wait=waits.append)
    art.animate(station, [art.draw_dice(terminal, [(3, art.TUMBLING)], pips=True)] * 5)
    assert len(waits) == frames_shown
    assert sum(waits) < 0.5


@pytest.mark.slow
def test_only_a_person_is_warned_and_no_figure_is_told_twice():
    game = Pty("play --players bot:cautious,ana --pace 0 --rolls 2,2,3,4,4,1,1,2,3,1,2,4")
    game.answer("ana>", "s")
    game.answer("ana>", "q")
    assert game.finish() == 0
    assert re.findall(r"Roll a \d|Stopping makes \d+", game.text) == [
        "Roll a 4",
        "Stopping makes 16",
    ]


@pytest.mark.slow
def test_dice_are_in_their_places_after_a_resume_and_an_undo():
    run("play --players ana --rolls 1,2,4,6,5", typed="r 1\nr 2\nq\n")
    game = Pty("play --resume --pace 0")
    game.answer("ana>", "undo")
    game.answer("ana>", "q")
    assert game.finish() == 0
    assert re.findall(r"─ (\d) ─", game.text) == [*"654", *"624"]


@pytest.mark.parametrize("keys", [{}, {"dice": 6, "tuple_at": 5, "fix_at": 4}])
def test_only_the_dice_of_a_move_change_and_the_table_holds_the_roll(keys):
    with Table(run_between(TupleOut(), rules_of(turns=40, **keys), ["bot:random"], 1)) as table:
        steps = list(table.start(1).steps(table.seats(1)))
    rerolls = [(made, step.move) for made, step in enumerate(steps, 1) if step.move]
    assert len(rerolls) > 20
    for made, move in rerolls:
        before = latest_dice(steps[:made])
        after = latest_dice(steps[: made + 1])
        pairs = list(zip(before, after, strict=True))
        assert sorted(old.face for old, new in pairs if new.is_thrown) == list(move)
        assert all(new.is_thrown or old.face == new.face for old, new in pairs)
        assert sorted(die.face for die in after) == list(steps[made].events[0].hand.dice)
