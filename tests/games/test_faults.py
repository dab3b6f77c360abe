"""Whatever goes wrong, and whenever, each game ends up on record exactly once."""

import os
import random
import shutil
import subprocess
import time
from itertools import count

import pytest
from hypothesis import settings

from tests.games.sitting import Sitting
from tests.harness import home, logged, run, saves, start_process, timeless, wait_until
from tuple_out_cli.games import GAMES

IS_THOROUGH = settings().max_examples > 100


@pytest.fixture(params=GAMES)
def sitting(request):
    sitting = Sitting(request.param, 9)
    sitting.play()
    sitting.expected = timeless(logged()[0])
    shutil.rmtree(home())
    return sitting


def assert_recovers(sitting):
    if saves():
        resumed = run(f"{sitting.game.command} --resume", typed=sitting.answers_left())
        assert resumed.code == 0, resumed.err
    assert [timeless(record) for record in logged()] == [sitting.expected]
    assert saves() == []
    shutil.rmtree(home())


def play_with_failing_writes(sitting, failing, monkeypatch):
    """Play while the syncs of these numbers fail. Gives the run, and how many there were."""
    syncs = count()

    def fsync(_):
        if next(syncs) in failing:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        return sitting.play(), next(syncs)


def test_each_write_fails_in_turn(sitting, monkeypatch):
    _, writes = play_with_failing_writes(sitting, (), monkeypatch)
    assert_recovers(sitting)
    # The writes in the middle of a game are all alike, so a quick run takes only some of them.
    ends = {*range(5), *range(writes - 4, writes)}
    for first in range(writes) if IS_THOROUGH else sorted(ends | {*range(0, writes, 15)}):
        for failing in ([first], range(first, 10**6)):
            played, _ = play_with_failing_writes(sitting, failing, monkeypatch)
            assert played.code == 0 or "no space left" in played.err
            if not (logged() or saves()):  # found out before the game began
                assert (played.code, played.out) == (1, "")
                sitting.play()
            assert_recovers(sitting)


def test_kill_9_at_a_random_moment(sitting):
    rng = random.Random(sitting.game.name)
    for _ in range(40 if IS_THOROUGH else 2):
        typed = sitting.answers[: rng.choice([None, rng.randrange(len(sitting.answers))])]
        with start_process(sitting.command, stdout=subprocess.DEVNULL) as program:
            wait_until(saves)
            program.stdin.write("".join(typed).encode())
            program.stdin.flush()
            time.sleep(rng.random() ** 2 * 0.005 * len(typed))
            program.kill()
        assert_recovers(sitting)


def test_two_terminals_do_not_both_record_one_game(sitting):
    run(sitting.command)
    (save,) = saves()
    programs = []
    for _ in range(2):
        before = save.read_bytes()
        programs.append(start_process(f"{sitting.game.command} --resume"))
        wait_until(lambda before=before: save.read_bytes() != before)
    for program in programs:
        program.stdin.write("".join(sitting.answers).encode())
        program.stdin.flush()
    notes = [program.communicate()[1] for program in programs]
    assert sorted(b"recorded elsewhere" in note for note in notes) == [False, True]
    assert_recovers(sitting)
