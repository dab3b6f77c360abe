import json
import re

import pytest

from tests.games.fort_boyard.test_challenges import endings
from tests.harness import home, logged, run, saves
from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Dealer, Level
from tuple_out_cli.games.fort_boyard.challenges.logic import Nim
from tuple_out_cli.games.fort_boyard.riddle_files import built_in_codes, built_in_riddles

NIM = "arcade fort-boyard --players ana --seed 1 --challenge nim"
JUNIOR = "--variant fort-boyard-junior"


def deals(name):
    level = Level(small_sums=True, varied_sticks=True)
    dealer = Dealer(Stream(1), built_in_riddles(), built_in_codes(), level)
    dealt = {CHALLENGES[name].deal(dealer) for _ in range(300)}
    assert all(deal.fits(level) for deal in dealt)
    return dealt


@pytest.mark.parametrize("name", ["factorial", "equation", "prime", "roulette"])
def test_a_small_sum_has_a_small_whole_answer(name):
    assert len(dealt := deals(name)) > 3
    assert all(any(deal.accepts(str(n)) for n in range(1, 28)) for deal in dealt)


def test_the_sticks_vary_and_the_lesson_points_to_the_winning_move():
    assert sorted(deal.sticks for deal in deals("nim")) == [10, 11, 12, 14, 15, 16, 18, 19, 20]
    for sticks in (10, 11, 12):
        games = endings(Nim(sticks))
        assert [board.mistake for board in games if board.won] == [None]
        assert all(board.mistake for board in games if not board.won)
    lesson = Nim(14).board(("1",) * 5).lesson()
    assert "17, 13, 9, 5 or 1" in lesson
    assert "At 12 sticks you took 1: take 3, and leave 9." in lesson


def test_only_the_junior_master_explains_and_only_its_files_are_version_3():
    run(f"{NIM} {JUNIOR}", typed="q\n")
    assert json.loads(saves()[0].read_text())["v"] == 3
    assert "Always leave me" in run("arcade fort-boyard --resume", typed="1\n" * 10).out
    assert "Always leave me" in run("replay").out
    assert "Always leave me" not in run(NIM, typed="1\n" * 10).out
    junior, usual = logged()
    assert (junior["v"], usual["v"]) == (3, 1)
    assert list(usual["rules"]) == ["keys", "challenges", "challenge"]
    assert usual["challenges"][0]["deal"] == {}


def test_a_junior_deal_in_a_usual_record_is_damage():
    run(f"{NIM} {JUNIOR}", typed="1\n" * 10)
    (record,) = logged()
    del record["rules"]["varied_sticks"]
    (home() / "records.jsonl").write_text(json.dumps(record))
    assert "could not have dealt" in " ".join(run("replay").err.split())


def sums_asked(variant):
    """Miss thirty sums of a seed, and give the output and the answers that were told."""
    command = f"arcade fort-boyard --players ana --seed 4 --plain --variant {variant}"
    out = run(command, typed="math\n0\n" * 30 + "q\n").out
    return out, re.findall(r"0 is wrong\. .* = (\d+)\.", out)


def test_the_junior_fort_asks_no_factorial_but_keeps_the_answers_of_its_seeds(tmp_path):
    released = tmp_path / "released.toml"
    released.write_text(
        'game = "fort-boyard"\nchallenges = ["factorial", "roulette", "riddle"]\nsmall_sums = true'
    )
    before, answers_before = sums_asked(released)
    now, answers = sums_asked("fort-boyard-junior")
    assert all(f"{n}! = " in before for n in (1, 2, 3, 4))
    assert "factorial" not in now.lower()
    assert (len(answers), answers) == (30, answers_before)


def test_no_factorials_needs_small_sums(tmp_path):
    preset = tmp_path / "mine.toml"
    preset.write_text('game = "fort-boyard"\nno_factorials = true')
    refused = run("arcade fort-boyard --players ana --variant", preset)
    assert (refused.code, '"small_sums"' in refused.err) == (2, True)
