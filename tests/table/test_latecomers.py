"""`join NAME` seats somebody from the next game on."""

import pytest

from tests.harness import Pty, logged, run, timeless

STOPS = "s\n" * 40
GAMES = "play --players ana,bo --turns 1 --seed 1"


def tables():
    return [" ".join(each["name"] for each in game["players"]) for game in logged()]


@pytest.mark.parametrize("games_before", [0, 1, 2, 3])
def test_the_start_goes_on_in_turn_and_the_tally_goes_on(games_before):
    dice = ",".join(["1,2,4"] + ["1,2,3"] * 20)
    typed = "s\ns\n" * games_before + "join Kit Lee\n" + STOPS
    shown = run(f"{GAMES} --games {games_before + 2} --rolls {dice}", typed=typed).out
    before, after = (each.replace("Kit Lee", "kit").split() for each in tables()[-2:])
    assert (sorted(after), after[0]) == (["ana", "bo", "kit"], before[1])
    assert "Kit Lee joins from the next game." in shown
    assert "ana 1" in shown.splitlines()[-1]


def test_a_game_with_a_latecomer_is_the_game_that_its_seed_deals():
    run("play --players ana,bot:optimal --seed 1 --games 2", typed="join kit\n" + STOPS)
    run("play --players ana,bot:optimal,kit --seed 1 --first-game 2", typed=STOPS)
    assert timeless(logged()[1]) == timeless(logged()[2])


def test_a_latecomer_outlasts_a_resume_and_head_starts_are_evened_again():
    run("play --players ana,bo --seed 1 --games 2 --head-start even,bo=3", typed="join kit\nq\n")
    run("play --resume", typed=STOPS)
    run("play --players ana,bo,kit --seed 1 --first-game 2 --head-start even,bo=3", typed=STOPS)
    assert timeless(logged()[1]) == timeless(logged()[2])


@pytest.mark.slow
def test_a_series_is_finished_first():
    game = Pty("play --players ana,bo --turns 1 --best-of 3 --pace 0 --plain --seed 3")
    game.answer("ana>", "join kit")
    while game.wait_for("ana>", "bo>", "[y/N]") != "[y/N]":
        game.child.sendline("s")
    assert "once this series is over" in game.text
    assert all("kit" not in table for table in tables())
    game.child.sendline("y")
    while game.wait_for("ana>", "bo>", "kit>", "[y/N]") != "[y/N]":
        game.child.sendline("s")
    game.child.sendline("")
    assert game.finish() == 0
    assert ("kit" in tables()[-1], "match" in logged()[-1]) == (True, False)


@pytest.mark.parametrize(
    ("command", "line", "refusal"),
    [
        (GAMES, "join", "join kit"),
        (GAMES, "join ANA", "at the table already"),
        (GAMES, "join py:bot.py", "Only people"),
        ("arcade quaranta --players a,b,c,d,e", "join f", "2 to 5 players"),
    ],
)
def test_who_cannot_join_is_told_why(command, line, refusal):
    assert refusal in run(command, typed=f"{line}\nq\n").out
