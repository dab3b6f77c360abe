import io
from functools import partial

import pytest
from rich.cells import cell_len

from tests.games.fort_boyard.players import Tourist, rehearse
from tests.games.setups import stage_on
from tests.harness import Pty, logged, saves
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import Match
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.chance import Dice, Shells
from tuple_out_cli.games.fort_boyard.challenges.logic import Nim, TicTacToe
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.drawings import draw_board
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.terminal import Terminal

PROMPTS = ("door?", "in?", "ana>", "[/]>")


class Tty(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def paper(monkeypatch):
    """Makes a terminal without colours, and a way to read what it shows."""

    def make(columns=80, encoding="utf-8"):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("TERM", "xterm")
        stream = Tty(io.BytesIO(), encoding)
        terminal = Terminal(stream)
        terminal.console._color_system = None
        return terminal, lambda: stream.buffer.getvalue().decode()

    return make


@pytest.mark.slow
@pytest.mark.parametrize(("wins", "ending"), [(True, "Adventure won"), (False, "Adventure lost")])
def test_a_newcomer_fills_in_the_form_and_plays_to_the_end(wins, ending):
    _, typed = rehearse(Tourist(wins), 1)
    pty = Pty("arcade fort-boyard --seed 1 --pace 0")
    for line in ("4", "2"):
        pty.answer("Players>", line)
    for line in ("", "/help", "ana"):
        pty.answer("Name of player 1>", line)
    for line in ("ANA", "bot:random", "[/]"):
        pty.answer("Name of player 2>", line)
    for line in ("/help", "pilot", "", "cy", "[/]"):
        pty.answer("):", line)
    for line in typed.splitlines():
        pty.wait_for(*PROMPTS)
        pty.child.sendline(line)
    pty.answer("[y/N]", "n")
    assert pty.finish() == 0
    for words in (
        "1 to 3 players",
        "Type a name",
        "same player",
        "people only",
        "not in the team",
        ending,
    ):
        assert words in pty.text
    assert pty.text.count("F O R T   B O Y A R D") == pty.text.count("An hour's row") == 1
    (record,) = logged()
    assert [player["name"] for player in record["players"]] == ["ana", "[/]"]
    assert record["team"] == {"professions": ["pilot", "adventurer"], "leader": 1}
    assert (bool(record["winners"]), saves()) == (wins, [])


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "encoding"), [(80, "utf-8"), (40, "utf-8"), (40, "ascii")])
def test_every_challenge_fits_the_terminal(paper, columns, encoding):
    terminal, shown = paper(columns, encoding)  # the stream refuses what it cannot encode
    rules, players = Rules(9), [Player("ana"), Player("Bartholomew the Bold")]
    for seed in range(4):
        _, typed = rehearse(Tourist(), seed, rules)
        screen = open_screen(stage_on(terminal, GAME, rules, players))
        screen.introduce()
        setup = {"team": {"professions": ["pilot", "cook"]}}
        match = Match(GAME.engine(rules, 2), partial(GAME.seeded_chance, rules, seed, 1, setup))
        for step in match.steps([WrittenMoves(typed.splitlines(), GAME, rules)] * 2):
            seen = match.engine.seen(step, screen.viewer)
            screen.show(seen)
            screen.offer(seen.after)
    assert all(
        each.title.replace("è", "e") in shown().replace("è", "e") for each in CHALLENGES.values()
    )
    assert max(map(cell_len, shown().splitlines())) <= columns


def picture(paper, deal, *answers):
    terminal, shown = paper()
    draw_board(deal.board(answers), terminal)
    return shown()


def test_the_pictures_show_how_things_stand(paper):
    assert picture(paper, Nim(), "2").count("┃") == 3 * 17
    grid = picture(paper, TicTacToe((5, 3, 1, 2, 4, 6, 7, 8, 9)), "1", "9", "7", "8")
    rows = [line.replace("│", "").split() for line in grid.splitlines() if "│" in line]
    assert rows == [["X", "2", "O"], ["O", "O", "6"], ["[X]", "[X]", "[X]"]]
    assert "O-m" not in picture(paper, Shells(3), "1")
    assert picture(paper, Shells(3), "1", "3").splitlines()[-3].split()[::2] == ["empty", "O-m"]
    dice = picture(paper, Dice(((2, 3), (6, 1)) * 3), "roll")
    assert (dice.count("●"), dice.count("SIX")) == (12, 1)
