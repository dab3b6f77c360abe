"""Short answers fit 24 rows, lead with the right words, and `--game all` ranks by results."""

import csv
import io
import json
from collections import Counter
from unittest import mock

import pytest

from tests.cli.test_stats import game, write
from tests.games.short_game import ShortGame
from tests.harness import Pty, home, logged, run
from tuple_out_cli import api
from tuple_out_cli.core.listings import game_names

# The command takes one row of a screen, and the next prompt another.
ROWS = 24 - 2
RANDOM_GAME = "play --players ana=bot:random,bo --auto --seed 3"


def as_people():
    """Rewrite the log as if people had made the bots' moves."""
    records = logged()
    for record in records:
        for player in record["players"]:
            player["agent"] = "human"
    write(*records)


def crowd(games):
    """Add copies of the log's games, under many long names, until there are so many."""
    records = logged()
    copies = []
    for number in range(games - len(records)):
        text = json.dumps(records[number % len(records)] | {"id": f"{number:016x}"})
        copies.append(json.loads(text.replace('"bo"', f'"Great-aunt Wilhelmina {number % 41}"')))
    write(*copies, *records)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("games", "columns", "flags"), [(1, 80, ""), (500, 80, "--plain"), (500, 40, "")]
)
def test_each_answer_fits_a_real_screen(games, columns, flags):
    commands = ["stats", "stats --player ana", "replay --review"]
    if games > 1:
        for name in game_names():
            ShortGame(name, 1).play()
        for number in range(30):
            run(f"variants new mine{number} --dice 4")
        commands += ["stats --game all", "stats --game all --player ana", "variants"]
    run(RANDOM_GAME)
    as_people()
    crowd(games)
    for command in commands:
        terminal = Pty(f"{command} {flags}", columns=columns)
        assert terminal.finish() == 0
        assert "Add --all for" in terminal.text
        assert terminal.screen.cursor.y <= ROWS, terminal.text


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_every_game_tells_a_player_how_they_are_doing(name):
    ShortGame(name, 1).play()
    short = run(f"stats --game {name} --player ana").out
    assert short.splitlines()[1].startswith("ana has ")
    assert len(short.splitlines()) < 10
    assert len(run(f"stats --game {name} --player ana --all").out) > len(short)


@pytest.mark.parametrize(
    ("winners", "lead"),
    [
        (["ana", "ana", "bo"], "ana is ahead, with 2 wins."),
        (["ana", "bo"], "ana and bo are level, with 1 win each."),
        (["bo", "bot:greedy", "bot:greedy"], "Bots aside, bo is ahead, with 1 win."),
    ],
)
def test_the_leaderboard_leads_with_who_is_ahead(results_believed, winners, lead):
    def seats(winner):
        names = ["ana", "bo", "bot:greedy"]
        return [(name, 50, "win") if name == winner else (name, 9, "loss") for name in names]

    write(*(game(day, *seats(winner)) for day, winner in enumerate(winners, 1)))
    assert run("stats").out.splitlines()[1] == lead


def test_the_players_who_do_not_fit_are_counted(results_believed):
    write(*(game(day, (f"w{day}", 50, "win"), (f"l{day}", 9, "loss")) for day in range(1, 21)))
    lines = run("stats").out.splitlines()
    shown = sum(line.startswith(("  w", "  l")) for line in lines)
    assert len(lines) == ROWS
    assert lines[-1] == f"Add --all for {40 - shown} more players and every figure."
    assert len(run("stats --format json").json["players"]) == 40


@pytest.mark.slow
def test_skill_is_neither_told_nor_judged_before_five_games():
    run(f"{RANDOM_GAME} --games 4")
    as_people()
    with mock.patch("tuple_out_cli.games.tuple_out.coaching.skill._reviews_of") as judged:
        assert "best move" not in run("stats --player ana").out
    assert not judged.called
    run(RANDOM_GAME)
    as_people()
    rate = run("stats --player ana --format json").json["skill"]["best_move_rate"]
    assert f"Finds the best move {rate:.0%} of the time." in run("stats --player ana").out


@pytest.mark.slow
def test_a_review_tells_the_costliest_move_of_each_kind():
    run(RANDOM_GAME)
    mistakes = run("replay --review --format json").json["mistakes"]
    costs = [round(100 * each["cost"]) for each in mistakes]
    assert sorted(costs)[-4:] == [7, 8, 10, 18]  # The two dearest were both stops.
    lines = run("replay --review").out.splitlines()
    assert lines[1].startswith("bo won with ")
    assert [line for line in lines if "(round" in line] == [
        "Stopping too soon (round 2)",
        "Rolling on when it is time to stop (round 3)",
        "Re-rolling the wrong dice (round 3)",
    ]
    assert "ana had 1 4 5 and chose to stop. Better: re-roll the 1." in lines
    assert "Chance to win: 66% fell to 47%." in lines


@pytest.mark.slow
def test_a_review_passes_over_a_bots_mistakes_when_a_person_played():
    run("play --players ana=bot:random,bo=bot:optimal --seed 3")
    (record,) = logged()
    record["players"][1]["agent"] = "human"
    write(record)
    assert "bo made no move that cost much." in run("replay --review").out


def test_own_variants_come_before_those_that_are_left_out():
    run("variants new zebra --from poker")
    lines = run("variants").out.splitlines()
    assert lines[2].startswith("  zebra (yours, for poker)")
    for preset in run("variants --format json").json:
        assert f"  {preset['name']} " in run("variants --all list").out


@pytest.fixture
def evenings(results_believed):
    """ana has far more points than bo, and bo has more wins."""
    write(
        game(1, ("ana", 9000, "solo"), game="poker", variant="poker", rules={}, hands=[]),
        game(2, ("ana", 40, "loss"), ("bo", 50, "win")),
        game(3, ("ana", 2, "win"), ("bo", 1, "win"), game="fort-boyard", variant="f", rules={}),
        game(4, ("bo", 1, "loss"), game="rps", variant="rps", rules={}),
    )


def test_a_loss_at_poker_makes_no_champion(results_believed):
    record = game(1, ("ana", 5, "solo"), game="poker", variant="poker", rules={}, hands=[])
    home().mkdir(exist_ok=True)
    (home() / "records.jsonl").write_text(json.dumps(record))
    assert "Video Poker nobody yet" in " ".join(run("stats --game all").out.split())


def test_the_family_is_ranked_by_results_and_not_by_scores(evenings):
    board = run("stats --game all --format json").json
    assert list(board) == list(run("stats --format json").json)
    assert board == api.stats(game="all")
    figures = ("name", "games", "wins", "losses", "best", "average")
    assert [[player[key] for key in figures] for player in board["players"]] == [
        ["bo", 3, 2, 1, None, None],
        ["ana", 3, 1, 1, None, None],
    ]
    assert Counter(each["game"] for each in board["high_scores"])["poker"] == 1
    rows = list(csv.DictReader(io.StringIO(run("stats --game all --format csv").out)))
    assert [row["best"] for row in rows] == ["", ""]
    shown = " ".join(run("stats --game all").out.split())
    assert "bo is ahead, with 2 wins." in shown
    assert "Video Poker ana (score 9,000)" in shown
    assert "Fort Boyard ana and bo (1 win)" in shown
    assert run("stats --game all --all").out.count("leaderboard") == 5


def test_equal_results_are_not_split_by_unlike_scores(results_believed):
    write(
        game(1, ("bo", 60, "solo")),
        game(2, ("ana", 9000, "solo"), game="poker", variant="poker", rules={}),
    )
    players = run("stats --game all --format json").json["players"]
    assert [each["name"] for each in players] == ["bo", "ana"]


def test_one_player_over_every_game(evenings):
    ana = run("stats --game all --player ana --format json").json
    assert (ana["games"], ana["wins"], ana["best"], ana["average"]) == (3, 1, None, None)
    assert {each["game"]: each["average"] for each in ana["variants"]} == {
        "poker": 9000,
        "tuple-out": 40,
        "fort-boyard": 2,
    }
    shown = run("stats --game all --player ana").out
    assert "ana has won 1 of 2 games and played 1 more alone." in shown
    assert "bo leads ana by 1 win to 0." in shown  # A win as a team is over nobody.


@pytest.mark.parametrize(
    "flags",
    [
        "--player ana --all",
        "--player ana --player bo",
        "--player ana --player bo --all",
        "--last 9",
    ],
)
def test_the_other_questions_work_over_every_game(evenings, flags):
    shown = run(f"stats --game all {flags}")
    assert (shown.code, shown.err) == (0, "")
    assert "bo" in shown.out


def test_the_filters_work_over_every_game(evenings):
    assert run("stats --game all --since 2026-03-03T00:00Z --format json").json["games"] == 2
    assert run("stats --game all --variant rps --format json").json["games"] == 1
    assert run("stats --game all --since 2030-01-01").out.startswith("No games match.")
    (home() / "records.jsonl").unlink()
    assert run("stats --game all").out.startswith("No games are on record yet.")


@pytest.mark.parametrize(
    "command", ["stats --skill", "records export", "stats --player bo --plot x.svg"]
)
def test_a_question_about_one_game_asks_for_one(evenings, command):
    refused = run(f"{command} --game all")
    assert (refused.code, refused.out) == (2, "")
    assert "Name one with --game." in refused.err
