"""What a newcomer types first."""

import os

import pytest
import typer

from tests.harness import Pty, home, logged, run, saves
from tuple_out_cli.cli.app import app

MENU = "(Enter for 1)>"
AGAIN = "(Enter for 6)>"
GO_ON = "(Enter for 7)>"
BOTH = pytest.mark.parametrize("plain", ["", "--plain"])


def every_command(command=None, words=""):
    command = command or typer.main.get_command(app)
    yield words.strip()
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from every_command(command.get_command(None, name), f"{words} {name}")


def words_of(game):
    return " ".join(game.text.split())


@pytest.mark.parametrize("command", ["", "play", "variants new", "arcade poker"])
def test_help_is_a_command_too(command):
    shown = run(f"help {command}")
    assert (shown.code, shown.out) == (0, run(f"{command} -h").out)


def test_help_after_a_group_is_short_too():
    assert run("arcade help").out == run("arcade -h").out


def test_help_for_an_unknown_command_offers_the_nearest():
    refused = run("help plya")
    assert (refused.code, 'Did you mean "play"?' in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("asked", "variant"),
    [("", "classic"), ("fair", "fair"), ("Tuple-Out", "classic"), ("rps", "rps")],
)
def test_rules_takes_a_variant_or_a_game(asked, variant):
    shown = run(f"rules {asked}")
    assert (shown.code, shown.out) == (0, run(f"variants show {variant}").out)


@pytest.mark.slow
@pytest.mark.parametrize("columns", [80, 40])
def test_each_commands_short_help_fits_one_screen(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    commands = list(every_command())
    assert len(commands) > 20
    for command in commands:
        lines = run(f"{command} -h").out.splitlines()
        assert " ".join(lines).rstrip().endswith("--help"), command
        assert len(lines) <= 22, command


@pytest.mark.slow
@pytest.mark.parametrize("columns", [80, 40])
@pytest.mark.parametrize("command", ["", "play", "variants sweep"])
def test_short_help_on_a_terminal(command, columns):
    shown = Pty(f"{command} -h", columns=columns)
    assert shown.finish() == 0
    assert len(shown.text.splitlines()) <= 22
    assert "Example: tuple-out" in shown.text


def test_away_from_a_terminal_there_is_help_and_no_menu():
    assert run("").out.strip() == run("--help").out.strip()
    assert "--rolls" in run("play --help").out
    assert "--rolls" not in run("play -h").out


@pytest.mark.slow
@pytest.mark.parametrize(
    "answers",
    [
        [(MENU, ""), ("Players>", "ana and computer"), ("Start>", "")],
        [(MENU, "computer"), ("name>", "ana")],
    ],
)
def test_a_newcomer_plays_the_computer_within_three_answers(answers):
    game = Pty("--plain")
    for prompt, typed in answers:
        game.answer(prompt, typed)
    game.answer("ana>", "q")
    game.wait_for(AGAIN, GO_ON)  # The save is offered only if a first roll tupled out.
    game.child.sendline("q")
    assert game.finish() == 0
    assert run("stats --unfinished --format json").json[0]["players"] == ["ana", "bot:easy"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plain", "columns", "games"), [("", 80, 1), ("", 40, 500), ("--plain", 80, 1)]
)
def test_the_menu_leads_with_the_saved_game_and_then_the_last_table(plain, columns, games):
    run(f"play --players ana,bo --auto --games {games}")
    run("play --players ana,bo --turns 1 --rolls 1,2,4,3,5,6", typed="s\nq\n")
    game = Pty(plain, columns=columns)
    game.wait_for(GO_ON)
    assert len(game.text.splitlines()) <= 22
    assert "Go on with Tuple Out: ana 7, bo 0" in words_of(game)
    game.child.sendline("")
    game.answer("bo>", "s")
    game.answer(AGAIN, "")
    assert "tuple-out play --resume-id" in words_of(game)
    assert logged()[-1]["winners"] == ["bo"]
    assert "again: bo and ana (3d6, 1 turn)" in words_of(game)
    game.answer(">", "q")
    game.answer(AGAIN, "q")
    assert game.finish() == 0
    assert run("stats --unfinished --format json").json[0]["players"] == ["bo", "ana"]


@pytest.mark.slow
def test_a_save_that_was_left_long_ago_is_not_the_first_choice():
    run("play --players ana,bo --rolls 1,2,4,1,2,4", typed="s\nq\n")
    run("arcade rps --players kit --rounds 1", typed="r\n")
    next_month = saves()[0].stat().st_mtime + 30 * 24 * 3600
    os.utime(home() / "last-table-rps.json", (next_month, next_month))
    game = Pty("--plain")
    game.answer(AGAIN, "what")
    game.answer(AGAIN, "arcade")
    game.answer(MENU, "quaranta")
    game.answer("Players>", "q")
    game.answer(AGAIN, "q")
    assert game.finish() == 0
    assert "6: Rock Paper Scissors again: kit" in game.text
    assert "7: Go on with Tuple Out" in game.text
    assert "Type 1, 2, 3" in game.text


@pytest.mark.slow
@BOTH
def test_a_bare_play_offers_a_saved_series(plain):
    dice = "4,5,6,1,2,4,1,2,3,3,5,6"
    run(f"play --players ana,bo --turns 1 --best-of 3 --rolls {dice}", typed="s\ns\ns\nq\n")
    game = Pty(f"play --pace 0 {plain}")
    game.answer("Players>", "")
    game.answer("ana>", "s")
    assert game.finish() == 0
    assert "saved game: bo 6, ana 0 (game 2, best of 3). Or type again for" in words_of(game)
    assert [game["winners"] for game in logged()] == [["ana"], ["ana"]]


@pytest.mark.slow
def test_a_bot_is_never_offered_as_the_spelling_of_a_person():
    run("play --players bot,rosa=bot:greedy --turns 1", typed="s\n")
    game = Pty("play --players bo,rose,computer --rolls 1,2,4")
    game.answer("easy)>", "person")
    game.answer("bo>", "q")
    assert game.finish() == 0
    assert "Did you mean" not in game.text
    assert run("stats --unfinished --format json").json[0]["players"] == ["bo", "rose", "computer"]


def test_each_game_remembers_its_own_table_and_borrows_people_until_it_has_one():
    assert "no last table" in run("play --again").err
    run("play --players ana,bo,bot:easy --turns 1", typed="s\ns\n")
    run("arcade rps --again --rounds 1", typed="r\nr\n")
    run("arcade rps --players kit --rounds 2", typed="r\nr\n")
    run("arcade rps --again", typed="r\nr\n")
    run("play --again", typed="s\ns\n")
    names = [[seat["name"] for seat in game["players"]] for game in logged()[1:]]
    assert names == [["bo", "ana"], ["kit"], ["kit"], ["bo", "bot:easy", "ana"]]
    assert run("play --again --players cy").code == 2


@pytest.mark.slow
def test_a_narrow_menu_keeps_its_numbers_clear_and_names_a_game_once():
    run("arcade rps --players kit --rounds 3", typed="r\nr\nr\n")
    game = Pty("", columns=40)
    game.answer(AGAIN, "q")
    assert game.finish() == 0
    assert "Rock Paper Scissors again: kit Choose" in words_of(game)
    assert "      computer" in game.text.splitlines()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "is_asked"), [("Mum, Dad and Ana Lee", True), ("Mum, Dad, and Ana Lee", False)]
)
def test_a_list_that_ends_in_and_is_understood(typed, is_asked):
    game = Pty("play --turns 1 --pace 0 --rolls 1,1,1,2,2,2,3,3,3")
    game.answer("Players>", typed)
    if is_asked:
        game.answer('"Dad and Ana Lee" one player or two? [1/2]', "2")
    assert game.finish() == 0
    assert [each["name"] for each in logged()[0]["players"]] == ["Mum", "Dad", "Ana Lee"]


@pytest.mark.slow
def test_the_menu_offers_fair_to_three_and_takes_rules_a_coach_and_a_head_start():
    run("variants new ours --turns 1")
    game = Pty("--plain", columns=200)
    answers = [
        (MENU, "1"),
        ("Players>", "ana, bo, computer"),
        ("Start>", "r"),
        ("Rules>", "1"),
        ("Start>", "c"),
        ("for>", "bo"),
        ("Start>", "b"),
        ("Computer>", "good"),
        ("Start>", "s"),
        ("for>", "2"),
        ("bo>", "lots"),
        ("bo>", "4"),
        ("Start>", ""),
    ]
    for prompt, typed in answers:
        game.answer(prompt, typed)
    while game.wait_for("ana>", "bo>", "[y/N]") != "[y/N]":
        game.child.sendline("s")
    game.child.sendline("")
    game.answer(AGAIN, "q")
    assert game.finish() == 0
    assert "--players ana,bo,bot:easy --variant fair" in words_of(game)
    assert "wins far too often" in words_of(game)
    assert "ana,bo,bot:greedy --variant ours --coach-for bo --head-start bo=4" in words_of(game)
    (record,) = logged()
    assert (record["variant"], record["players"][1]["head_start"]) == ("ours", 4)


@pytest.mark.slow
def test_rules_can_be_made_from_the_menu():
    game = Pty("--plain")
    for prompt, typed in [(MENU, ""), ("Players>", "ana"), ("Start>", "m"), ("called?", "ours")]:
        game.answer(prompt, typed)
    for prompt, typed in [("[3]", "4"), ("[6]", ""), ("[50]", ""), ("[done]", ""), ("Start>", "q")]:
        game.answer(prompt, typed)
    game.answer(MENU, "q")
    assert game.finish() == 0
    assert "ana: ours (4d6, to 50)." in game.text


@pytest.mark.slow
def test_fort_boyard_offers_its_junior_preset_and_can_be_started_by_enter_alone():
    game = Pty("--plain")
    game.answer(MENU, "3")
    game.answer(MENU, "fort boyard")
    game.answer("Players>", "")
    game.answer("Start>", "")
    game.answer("):", "")
    game.wait_for_text("Guest", "door")
    assert "other rules: fort-boyard-junior" in game.text
    game.child.close(force=True)
