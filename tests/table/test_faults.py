"""Whatever goes wrong, and whenever, each game ends up on record exactly once."""

import os
import random
import shutil
import subprocess
import time
from itertools import count

import pytest
from hypothesis import settings

from tests.games.short_game import ShortGame
from tests.harness import home, logged, run, saves, start_process, timeless, wait_until
from tuple_out_cli.core.listings import game_names

IS_THOROUGH = settings().max_examples > 100


@pytest.fixture(params=game_names())
def short(request):
    short = ShortGame(request.param, 9)
    short.play()
    short.expected = timeless(logged()[0])
    shutil.rmtree(home())
    return short


def assert_recovers(short):
    if saves():
        resumed = run(f"{short.game.command} --resume", typed=short.answers_left())
        assert resumed.code == 0, resumed.err
    assert [timeless(record) for record in logged()] == [short.expected]
    assert saves() == []
    shutil.rmtree(home())


def play_with_failing_writes(short, failing, monkeypatch):
    """Play while the syncs of these numbers fail. Gives the run, and how many there were."""
    syncs = count()

    def fsync(_):
        if next(syncs) in failing:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        return short.play(), next(syncs)


@pytest.mark.slow
def test_each_write_fails_in_turn(short, monkeypatch):
    _, writes = play_with_failing_writes(short, (), monkeypatch)
    assert_recovers(short)
    # The writes in the middle of a game are all alike, so a quick run takes only some of them.
    ends = {*range(5), *range(writes - 4, writes)}
    for first in range(writes) if IS_THOROUGH else sorted(ends | {*range(0, writes, 15)}):
        for failing in ([first], range(first, 10**6)):
            played, _ = play_with_failing_writes(short, failing, monkeypatch)
            assert played.code == 0 or "no space left" in played.err
            if not (logged() or saves()):  # found out before the game began
                assert (played.code, played.out) == (1, "")
                short.play()
            assert_recovers(short)


@pytest.mark.slow
def test_kill_9_at_a_random_moment(short):
    rng = random.Random(short.game.name)
    for _ in range(40 if IS_THOROUGH else 2):
        typed = short.answers[: rng.choice([None, rng.randrange(len(short.answers))])]
        with start_process(short.command, stdout=subprocess.DEVNULL) as program:
            wait_until(saves)
            program.stdin.write("".join(typed).encode())
            program.stdin.flush()
            time.sleep(rng.random() ** 2 * 0.005 * len(typed))
            program.kill()
        assert_recovers(short)


@pytest.mark.slow
def test_two_terminals_do_not_both_record_one_game(short):
    run(short.command)
    (save,) = saves()
    programs = []
    for _ in range(2):
        before = save.read_bytes()
        programs.append(start_process(f"{short.game.command} --resume"))
        wait_until(lambda before=before: save.read_bytes() != before)
    for program in programs:
        program.stdin.write("".join(short.answers).encode())
        program.stdin.flush()
    notes = [program.communicate()[1] for program in programs]
    were_told = [b"recorded elsewhere" in note or b"another terminal" in note for note in notes]
    assert sorted(were_told) == [False, True]
    assert_recovers(short)
