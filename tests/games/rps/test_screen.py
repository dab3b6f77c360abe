import io
from unittest import mock

import pytest
from rich.cells import cell_len
from rich.text import Text

from tests.games.rps import players
from tests.games.rps.players import BEATEN_BY, WORDS, looping, play
from tests.games.setups import stage_on
from tests.harness import Pty, logged, run
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import CHANCE, Match
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.rps import Predictor
from tuple_out_cli.games.rps.engine import Engine, Round
from tuple_out_cli.games.rps.game import GAME
from tuple_out_cli.games.rps.rules import Rules
from tuple_out_cli.games.rps.screen import RpsScreen, describe_habit
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.terminal import Terminal


class Window(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch):
    """What the screen shows of a game whose throws are given as letters."""

    def show(throws, computer, names=("ana",), columns=80, encoding="utf-8", plain=False):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("TERM", "xterm")
        window, rules = Window(io.BytesIO(), encoding), Rules(len(throws) // len(names))
        stage = stage_on(Terminal(window, plain), GAME, rules, [*map(Player, names)])
        script = (GAME.read_move(letter, None, rules) for letter in computer)
        match = Match(Engine(rules, len(names)), lambda: lambda state: next(script))
        screen = open_screen(stage)
        for step in match.steps([WrittenMoves(throws, GAME, rules)] * len(names)):
            screen.show(match.engine.seen(step, screen.viewer))
        window.flush()
        return Text.from_ansi(window.buffer.getvalue().decode(encoding)).plain

    return show


def test_a_round_shows_both_hands_facing_each_other(shown):
    assert shown("ps", "sr").split("\n")[2:11] == [
        r"    .-.-.            .-.   .-.",
        r"  .-| | |-.           \ \ / /",
        r"  | | | | |            \ V /-.-.    Scissors cut paper.",
        r"  | | | | | .-.        |   | | |    The computer wins the round.",
        r"  |       |/ /  vs    /|___|_|_|",
        r"  |         /        (  ____)  |    Score: 0 (0 won, 1 lost, 0 drawn)",
        r"   \_     _/          \_     _/     L·",
        r"     PAPER            SCISSORS      Too far behind to win, with 1 round left.",
        r"      ana             computer",
    ]


@pytest.mark.parametrize("columns", [80, 60, 40, 24])
def test_every_pair_of_throws_fits_the_window_with_any_name(shown, columns):
    names = ("太郎" * 20, "[/]")
    screen = shown("rrrpppsss" * 2, "rps" * 6, names, columns)
    assert max(map(cell_len, screen.split("\n"))) <= columns
    assert "[/]" in screen
    assert screen.count("Paper covers rock.") == 4
    assert (" vs " in screen) == (columns >= 40)


def test_an_ascii_terminal_gets_the_same_picture(shown):
    twins = str.maketrans("─·", "--")
    assert shown("rps", "ppp", encoding="ascii") == shown("rps", "ppp").translate(twins)


def test_plain_lines_tell_each_round_and_what_is_still_needed(shown):
    assert shown("rrrr", "sprs", ("ana", "bo"), plain=True).splitlines() == [
        "ana's round 1 of 2.",
        "ana throws rock, the computer scissors. ana wins the round.",
        "Score: ana 1 (1 won, 0 lost, 0 drawn).",
        "ana's round 2 of 2.",
        "ana throws rock, the computer paper. The computer wins the round.",
        "Score: ana 1 (1 won, 1 lost, 0 drawn).",
        "Scores: ana 1.",
        "bo's round 1 of 2.",
        "bo throws rock, the computer rock. A draw.",
        "Score: bo 0 (0 won, 0 lost, 1 drawn). 1 more to tie, with 1 round left.",
        "bo's round 2 of 2.",
        "bo throws rock, the computer scissors. bo wins the round.",
        "Score: bo 1 (1 won, 0 lost, 1 drawn).",
        "Scores: ana 1, bo 1.",
    ]


@pytest.mark.parametrize(
    ("names", "computer", "goal"),
    [
        (["ana"], "spp", "1 more to win, with 2 rounds left."),
        (["ana"], "ssp", "Already won, with 1 round left."),
        (["ana"], "rrs", "Too far behind to win, with 1 round left."),
        (["ana", "bo"], "sppspp", "1 more to lead, with 2 rounds left."),
        (["ana", "bo"], "pppspp", "In the lead, with 2 rounds left."),
    ],
)
def test_the_goal(shown, names, computer, goal):
    assert goal in shown("r" * len(computer), computer, names, plain=True)


@pytest.mark.slow
def test_nothing_before_a_throw_depends_on_the_computers():
    command = "arcade rps --players ana --opponent predictor --seed"
    assert {Predictor(seed).throw() for seed in range(6)} == set(WORDS)
    assert len({run(command, seed, typed="h\n?\n").out for seed in range(6)}) == 1


def test_a_screen_is_never_given_the_computers_throw_before_the_players():
    def spy_on(name):
        method = getattr(RpsScreen, name)
        return mock.patch.object(RpsScreen, name, autospec=True, side_effect=method)

    with spy_on("show") as show, spy_on("ask_move") as ask_move, spy_on("catch_up") as catch_up:
        run("arcade rps --players ana,bo --rounds 2", typed="r\np\nq\n")
        run("arcade rps --resume", typed="s\nr\n")
    _, steps_so_far, resumed_view = catch_up.call_args.args
    steps = [*steps_so_far, *(call.args[1] for call in show.call_args_list)]
    views = [resumed_view, *(call.args[1] for call in ask_move.call_args_list)]
    for step in steps:
        views += [step.before, step.after]
    assert {view.secret_throw for view in views} == {None}
    assert {(step.move, *step.events) for step in steps if step.actor == CHANCE} == {(None,)}
    assert len(logged()[0]["rounds"]) == 4


def told(rounds):
    return describe_habit(Text("ana"), rounds).plain


def test_a_habit_is_caught_only_if_the_predictor_made_it_pay():
    assert told([Round(0, "rock", "paper", "loss")] * 8 + [Round(0, "rock", "rock", "draw")]) == (
        "The predictor caught a habit: ana threw rock 9 times out of 9, where luck would give "
        "about 3. Of those rounds the predictor won 8 and lost 0."
    )
    assert "saw a habit, but made nothing" in told([Round(0, "rock", "scissors", "win")] * 9)


def test_a_habit_of_avoiding_is_told_as_one():
    rounds = play(players.never_repeating, 40)
    assert "ana never made the same throw again in 39 chances" in told(rounds)
    assert "only 1 time out of 40, where luck would give about 13. Of the other rounds" in told(
        rounds + rounds[-1:]
    )


def test_catching_nothing_is_admitted():
    nothing = "The predictor caught no habit in ana's "
    assert told(play(looping("r"), 3)) == nothing + "3 throws: too few to tell a habit from luck."
    assert told(play(players.at_random, 30)) == nothing + "30 throws."
    assert told(play(looping("r"), 5)) == nothing + "5 throws: too few to tell a habit from luck."


@pytest.mark.slow
@pytest.mark.parametrize("length", [10, 30, 100, 300])
def test_at_most_one_random_thrower_in_twenty_is_told_of_any_habit(length):
    verdicts = [told(play(players.at_random, length, seed)) for seed in range(1000)]
    innocent = f"The predictor caught no habit in ana's {length} throws."
    assert sum(verdict != innocent for verdict in verdicts) <= 50


def test_a_rout_without_a_nameable_cause_is_not_passed_off_as_nothing():
    throws = [played.throw for played in play(players.at_random, 30)]
    rounds = [Round(0, throw, BEATEN_BY[throw], "loss") for throw in throws]
    assert told(rounds) == "The predictor beat 30 of ana's 30 throws, but cannot name the habit."


@pytest.mark.slow
def test_a_number_at_the_players_prompt_is_how_many_play():
    terminal = Pty("arcade rps --rounds 1 --plain")
    for typed in ("0", "33", "3"):
        terminal.answer("Players>", typed)
    for typed in ("", "2", "bot:easy", "a,b,c,d", "Mary Ann"):
        terminal.answer("Name of player 1>", typed)
    for typed in ("mary ann", "bo,cy"):
        terminal.answer("Name of player 2>", typed)
    for name in ("Mary Ann", "bo", "cy"):
        terminal.answer(f"{name}>", "r")
    terminal.answer("[y/N]", "n")
    assert terminal.finish() == 0
    assert [each["name"] for each in logged()[0]["players"]] == ["Mary Ann", "bo", "cy"]
    for words in ("not 0", "not 33", "only with --players", "no seat", "4 players, not 3", "twice"):
        assert words in terminal.text


def test_a_person_called_by_a_number_is_named_with_the_flag():
    run("arcade rps --players 2 --rounds 1", typed="r\n")
    assert [each["name"] for each in logged()[0]["players"]] == ["2"]


@pytest.mark.slow
def test_a_newcomer_is_asked_for_what_is_missing_and_wins_on_a_terminal():
    run("arcade rps --players ana --seed 3", typed="r\nr\nr\n")
    winning = [BEATEN_BY[each["computer"]] for each in logged()[0]["rounds"]]
    terminal = Pty("arcade rps --seed 3 --pace 0.01", rows=120)
    terminal.answer("Players>", "bo")
    terminal.answer("How many rounds? [3]", "lots")
    terminal.answer("How many rounds? [3]", "2")
    for typed in ("lizard", winning[0].upper(), "?", winning[1][0]):
        terminal.answer("bo>", typed)
    terminal.answer("Play again? [y/N]", "y")
    terminal.answer("bo>", "q")
    assert terminal.finish() == 0
    for words in (
        "Type a number from 1 to 5000",
        '"lizard" is not a throw',
        "Rock, paper, scissors!",
        "bo wins the round!",
        "bo wins, taking 2 of 2 rounds!",
        "The game is saved",
    ):
        assert words in terminal.text
    assert logged()[1]["rules"] == {"rounds": 2, "opponent": "random"}


@pytest.mark.slow
def test_enter_takes_the_usual_rounds_and_a_named_variant_is_not_asked_about():
    terminal = Pty("arcade rps --players ana", rows=40)
    terminal.answer("How many rounds? [3]", "")
    terminal.answer("ana>", "q")
    assert (terminal.finish(), "round 1 of 3" in terminal.text) == (0, True)
    terminal = Pty("arcade rps --players ana --variant mind-reader", rows=40)
    terminal.answer("ana>", "q")
    assert (terminal.finish(), "round 1 of 30" in terminal.text) == (0, True)
