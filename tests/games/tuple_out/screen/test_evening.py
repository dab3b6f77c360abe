"""An evening's prompts and pictures, through a real pseudo-terminal."""

from pathlib import Path

import pytest

from tests.harness import Pty, logged, run, saves

BOTH = pytest.mark.parametrize("plain", ["", "--plain"])


def words_of(game):
    return " ".join(game.text.split())


@pytest.mark.slow
@BOTH
def test_the_last_table_is_offered_with_its_rules_and_the_start_passed_on(plain):
    run("play --players ana,kit --faces 8 --turns 1 --head-start kit=4", typed="s\ns\n")
    game = Pty(f"play --pace 0 --rolls 1,2,3,4,5,6 {plain}")
    for prompt, typed in (("Players>", ""), ("kit>", "s"), ("ana>", "s")):
        game.answer(prompt, typed)
    assert game.finish() == 0
    assert "press Enter for kit and ana (3d8, 1 turn; head start kit=4)" in words_of(game)
    assert [(seat["name"], seat["score"]) for seat in logged()[1]["players"]] == [
        ("kit", 10),
        ("ana", 15),
    ]
    assert run("play").code == 2


@pytest.mark.slow
@BOTH
def test_names_that_may_be_slips_are_asked_about(plain):
    run("play --players ana --turns 1", typed="s\n")
    game = Pty(f"play --pace 0 --rolls 1,2,3,4,5,6 {plain}")
    game.answer("Players>", "anna bo")
    game.answer("one player or two? [1/2]", "2")
    game.answer("anna is new. Did you mean ana? [y/N]", "y")
    game.answer("ana>", "leave")
    game.answer("play on for ana? [y/N]", "n")
    game.answer("ana>", "s")
    game.answer("bo>", "q")
    assert game.finish() == 0


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["", "--plain", "--format jsonl"])
def test_arrow_keys_edit_a_line_and_bring_back_an_earlier_one(flags):
    game = Pty(f"play --players ana --turns 2 --pace 0 --rolls 1,2,4,6,1,2,4,5 {flags}")
    for typed in ("1\x1b[Dr ", "s", "\x1b[A\x1b[A", "s"):
        game.answer("ana>", typed)
    assert game.finish() == 0
    assert [turn["rerolled"] for turn in logged()[0]["turns"]] == [[[1]], [[1]]]


@pytest.mark.slow
@BOTH
def test_a_doubled_key_does_not_play_the_next_persons_turn(plain):
    game = Pty(f"play --players ana,bo --turns 1 --rolls 2,2,5,2,1,3,6 {plain}")
    game.answer("ana>", "r\nr")
    game.answer("bo>", "s")
    assert game.finish() == 0
    assert [turn["points"] for turn in logged()[0]["turns"]] == [0, 10]


@pytest.mark.slow
@BOTH
def test_real_dice_are_never_taken_for_a_move_and_the_last_can_be_undone(plain):
    game = Pty(f"play --players ana --turns 1 --rolls ask --pace 0 {plain}")
    answers = [("fell:", "2 2 6"), ("ana>", "6"), ("ana>", "r 6"), ("fell:", "r 6"), ("fell:", "2")]
    answers += [("undo:", "undo"), ("fell:", "5"), ("ana>", "s"), ("undo:", ""), ("[y/N]", "n")]
    for prompt, typed in answers:
        game.answer(prompt, typed)
    assert game.finish() == 0
    assert logged()[0]["turns"][0]["rolls"] == [[2, 2, 6], [2, 2, 5]]
    for said in ("To re-roll, type r 6.", "That is a move.", "Taken back: ana's throw of 2."):
        assert said in words_of(game)


@pytest.mark.slow
def test_the_turn_screen_and_the_finish():
    rolls = "4,5,6,1,3,6,1,6,6,5,1,2,4"
    game = Pty(f"play --players ana,bo --target 15 --finish-round --pace 0 --rolls {rolls}")
    game.answer("ana>", "s")
    game.answer("bo>", "r 3")
    game.answer("bo>", "s")
    assert game.finish() == 0
    said = (
        "needs 16 to win",
        " new ",
        "1 FIXED",
        "Roll a 1 and you lose this turn's 8",
        "Well played!",
    )
    assert all(words in game.text for words in said)
    assert "%" not in game.text


@pytest.mark.slow
def test_a_large_tables_scores_fit_a_small_screen():
    names = [f"player-number-{number}" for number in range(32)]
    game = Pty(f"play --players {','.join(names)} --pace 0 --rolls 1,2,4,1,2,5", rows=24)
    game.answer(f"{names[0]}>", "s")
    game.wait_for(f"{names[1]}>")
    assert "stops and scores 7" in game.text
    assert game.text.count("player-") >= 32
    game.child.close(force=True)


@pytest.mark.slow
def test_a_replay_charts_the_scores_and_lists_no_mistake_that_cost_nothing_visible():
    run("play --players $a$,_b --target 20 --head-start _b=19 --rolls 1,1,1,1,2,4", typed="s\n")
    assert "Scores turn by turn: $a$ 0; _b 26." in run("replay --plot game.svg").out
    assert all(words in Path("game.svg").read_text() for words in ("$a$", "_b", "Chance to win"))
    run("play --players a,b --head-start b=49 --rolls 1,2,4,1,2,4", typed="s\ns\n")
    assert run("replay --review --format json").json["mistakes"]
    assert "or as good as" in run("replay --review --all").out


@pytest.mark.slow
def test_completion_offers_what_the_command_accepts(monkeypatch):
    def offered(line):
        monkeypatch.setenv("_TUPLE_OUT_COMPLETE", "complete_bash")
        monkeypatch.setenv("COMP_WORDS", f"tuple-out {line}")
        monkeypatch.setenv("COMP_CWORD", str(len(line.split(" "))))
        return run("").out.split()

    run("play --players ana,$(x) --turns 1", typed="s\ns\n")
    run("play --players ana,bo", typed="q\n")
    assert offered("play --variant f") == ["fair", "five-turns", "four-dice"]
    assert offered("arcade poker --variant ") == ["full-pay", "poker"]
    assert offered("play --players ana,bo")[:2] == ["ana,bo", "ana,bot:random"]
    assert offered("stats --player ") == ["ana", "bo", r"\$\(x\)"]
    assert offered("replay ") == [logged()[0]["id"]]
    assert offered("play --resume-id ") == [saves()[0].stem]
