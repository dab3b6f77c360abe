"""What all games' prompts do alike."""

from pathlib import Path

import pytest

from tests.harness import Pty, run, saves


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "prompt"),
    [
        ("play", "Players>"),
        ("arcade rps --players ana", "[3]"),
        ("arcade quaranta", "Players>"),
        ("arcade fort-boyard", "Players>"),
    ],
)
def test_before_a_game_help_explains_and_the_end_of_input_leaves_quietly(command, prompt):
    game = Pty(command)
    game.answer(prompt, "?")
    game.wait_for(prompt)
    assert "leave" in game.text
    game.child.sendeof()
    assert (game.finish(), saves()) == (0, [])


@pytest.mark.slow
def test_quarantas_rules_and_help_each_fit_a_small_screen():
    game = Pty("arcade quaranta --players ana,bot:steady --seed 3 --pace 0.01", rows=24)
    game.wait_for("quit>")
    assert "Be rid of your cards" in game.text
    game.child.sendline("")
    game.answer("ana>", "?")
    game.wait_for("ana>")
    assert "the top of the stock" in game.text
    game.child.sendline("rules")
    game.wait_for("ana>")
    assert "Be rid of your cards" in game.text
    game.child.close(force=True)


def test_a_riddle_may_be_answered_in_a_sentence_and_practice_is_explained():
    command = "arcade fort-boyard --players ana --challenge riddle --riddles r.json --format jsonl"
    Path("r.json").write_text('[{"question": "What am I?", "answers": ["map"]}]')
    for answer in ("I am a map", "you're the MAP!", "is it a map?"):
        assert run(command, typed=f"?\n{answer}\n").lines[0]["winners"] == ["ana"]
    assert "Practice is left out" in run("stats --game fort-boyard").out


def test_a_games_name_alone_points_to_the_arcade():
    assert 'Did you mean "arcade poker"?' in run("poker").err
