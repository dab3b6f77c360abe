import csv
import io
import json
import shlex
import signal

import pytest

from tests.harness import home, logged, run, run_process, saves, start_process, timeless, wait_until

AUTO = "play --players ana,bo --auto"


def test_the_record_of_a_game():
    played = run("play --players ana,hal=bot:greedy --target 10 --rolls 2,2,5,6", typed="r\ns\n")
    assert "ana wins with 10 points!" in played.out
    (record,) = logged()
    assert len(record["id"]) == 16
    assert timeless(record) == {
        "v": 1,
        "game": "tuple-out",
        "variant": "classic",
        "rules": {
            **{"dice": 3, "faces": [1, 2, 3, 4, 5, 6], "tuple_at": 3, "fix_at": 2, "reroll": "any"},
            **{"target": 10, "turns": None, "finish_round": False, "bonus": []},
        },
        "seed": None,
        "number": 1,
        "players": [
            {"name": "ana", "agent": "human", "score": 10, "result": "win"},
            {"name": "hal", "agent": "bot:greedy", "score": 0, "result": "loss"},
        ],
        "winners": ["ana"],
        "turns": [{"player": 0, "rolls": [[2, 2, 5], [2, 2, 6]], "rerolled": [[5]], "points": 10}],
    }


def test_a_typo_never_rolls_or_banks():
    typed = b"y\n\nr 9\n2\n\xff\x1b[A\n" + b"x" * 1000 + b"  s\n?\nS\r\n"
    played = run("play --players ana --turns 1 --rolls 2,2,5", typed=typed)
    for explanation in (
        "not a move",
        "Nothing was typed",
        "No die shows 9",
        "2s are fixed",
        "longer than",
    ):
        assert explanation in played.out
    assert "\x1b" not in played.out
    assert logged()[0]["turns"] == [
        {"player": 0, "rolls": [[2, 2, 5]], "rerolled": [], "points": 9}
    ]


def test_endless_nonsense_ends_with_the_game_saved():
    stopped = run("play --players ana --rolls 1,2,3", typed="y\n" * 5000)
    assert (stopped.code, len(saves())) == (1, 1)
    assert stopped.out.count("not a move") == 1000


def test_the_starter_moves_on_unless_told_not_to():
    def starters(flags):
        games = run(f"play --players a,b,c --auto --games 4 --format jsonl {flags}").lines
        return ["".join(player["name"] for player in game["players"]) for game in games]

    assert starters("") == ["abc", "bca", "cab", "abc"]
    assert starters("--first-game 3") == ["cab", "abc", "bca", "cab"]
    assert starters("--no-rotate") == ["abc"] * 4


def test_any_game_of_a_run_can_be_played_alone():
    seats = "play --players bot:random,bot:random --seed 0 --format jsonl"
    assert timeless(run(f"{seats} --games 9").lines[6]) == timeless(
        run(f"{seats} --first-game 7").lines[0]
    )


@pytest.mark.slow
def test_hash_seeds_and_terminal_settings_do_not_touch_the_data():
    command = "play --players José,bot:random --auto --seed 0 --games 3 --format json"
    first = run_process(
        command, env={"PYTHONHASHSEED": "1", "COLUMNS": "20", "FORCE_COLOR": "1"}
    ).json
    second = run_process(command, env={"PYTHONHASHSEED": "2", "PYTHONIOENCODING": "ascii"}).json
    assert [timeless(game) for game in first] == [timeless(game) for game in second]


def test_with_a_machine_format_people_play_on_standard_error():
    played = run(
        "play --players ana --turns 1 --games 2 --rolls 1,2,3,1,2,4 --format json", typed="s\ns\n"
    )
    assert [game["players"][0]["score"] for game in played.json] == [6, 7]
    assert "ana> " in played.err
    assert run("play --players ana --rolls 1,2,3 --format json", typed="q\n").json == []


def test_names_stay_text_in_a_spreadsheet():
    played = run("play --auto --turns 1 --format csv --players", '=1+1,+a,-b,@c,say "hi"')
    rows = list(csv.DictReader(io.StringIO(played.out)))
    assert [row["name"] for row in rows] == ["'=1+1", "'+a", "'-b", "'@c", 'say "hi"']
    assert {row["agent"] for row in rows} == {"bot:greedy"}


def test_a_batch_is_summed_up():
    summary = run(f"{AUTO} --games 200 --seed 1").out
    wins = sum(game["winners"] == ["ana"] for game in logged())
    assert len(logged()) == 200
    assert any(line.split()[:2] == ["ana", str(wins)] for line in summary.splitlines())
    assert "Seed 1" in summary


@pytest.mark.slow
def test_thirty_two_seats_and_the_largest_dice():
    players = ",".join(f"p{number}" for number in range(32))
    assert (
        run(
            f"play --players {players} --dice 10 --faces 100 --turns 1", typed="h\n" + "s\n" * 32
        ).code
        == 0
    )
    assert len(logged()[0]["turns"]) == 32


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Say who plays"),
        ("--players Sam,sam", "same player"),
        ("--players bot:gredy", 'Did you mean "bot:greedy"'),
        ("--players bot:threshold:x", "bot:threshold:12"),
        ("--players a --seed -1", "--seed must be"),
        (f"--players a --seed {2**53}", "--seed must be"),
        ("--players a --games 0", "--games must be 1 or more"),
        ("--players a --target 0", "--target must be a whole number from 1 to 10,000"),
        ("--players a --fix-at 4", "fix_at is 4"),
        ("--players a --variant clasic", 'Did you mean "classic"'),
        ("--players a --variant poker", "arcade poker"),
        ("--players a --rolls 1,2,7", "No die has a 7"),
        ("--players a --rolls one", "--rolls takes"),
        ("--players a --bonus straight,10", "has no key"),
        ("--players a --bonus strait,points=1", '"straight"'),
        ("--players a --bot-timeout nan", "--bot-timeout"),
        ("--players a --pace nan", "--pace"),
        ("--players bot:greedy --dice 10 --faces 100", "limit of 10,000"),
        ("--players a --coach --dice 10 --faces 100", "limit of 10,000"),
        ("--resume", "No game of Tuple Out is unfinished"),
        ("--resume-id 12", "stats --unfinished"),
        ("--players a --nonsense", "--nonsense"),
    ],
)
def test_a_bad_option_is_exit_2_with_its_cause(arguments, cause):
    refused = run(f"play {arguments}")
    assert (refused.code, refused.out) == (2, "")
    assert cause in refused.err
    assert saves() == logged() == []


def test_rolls_that_run_out_keep_the_games_already_finished():
    failed = run(f"{AUTO} --target 5 --games 3 --rolls 5,6,6,6,5,6,1 --format json")
    assert failed.code == 1
    assert "ran out" in failed.err
    assert len(json.loads(failed.out)) == len(logged()) == 2


def test_real_dice_are_asked_for_checked_and_saved():
    first = run(
        "play --players ana,bot:cautious --turns 1 --rolls ask", typed="1 2\n1 2 9\n225\nr\n6\nq\n"
    )
    assert first.code == 0
    assert "Give 3 values" in first.out
    assert "No die has a 9" in first.out
    assert run("play --resume", typed="s\n1,2,3\n").code == 0
    assert [turn["rolls"] for turn in logged()[0]["turns"]] == [[[2, 2, 5], [2, 2, 6]], [[1, 2, 3]]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", ["play", "play --games 50 --format jsonl", "simulate --games 10000000"]
)
def test_an_endless_game_is_stopped_with_its_cause_and_a_way_to_see_it(command):
    failed = run(
        f"{command} --players bot:threshold:100,bot:threshold:100 --seed 4 --jobs 1 --target 9"
    )
    assert (failed.code, failed.out) == (1, "")
    assert "200,000 moves" in failed.err
    again = shlex.split(failed.err.splitlines()[-1])
    assert again[1:] == [
        "play",
        "--players",
        "bot:threshold:100,bot:threshold:100",
        "--target",
        "9",
        "--seed",
        "4",
        "--first-game",
        "1",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("command", [f"{AUTO} --games 100000000 --format jsonl --jobs 1", "--help"])
def test_a_closed_pipe_ends_the_run_quietly(command):
    with start_process(command) as program:
        program.stdout.close()
        assert (program.stderr.read(), program.wait()) == (b"", 0)


@pytest.mark.slow
def test_ctrl_c_in_a_batch_reports_and_keeps_what_was_finished():
    with start_process(f"{AUTO} --games 100000000 --jobs 1") as program:
        log = home() / "records.jsonl"
        wait_until(lambda: log.exists() and log.stat().st_size)
        program.send_signal(signal.SIGINT)
        out, _ = program.communicate()
    assert program.returncode == 130
    assert out.startswith(f"{len(logged()):,} games".encode())


@pytest.mark.slow
def test_a_game_between_people_loads_neither_numpy_nor_pygame():
    played = run_process(
        "play --players a,b --turns 1", typed="s\ns\n", env={"PYTHONPROFILEIMPORTTIME": "1"}
    )
    imported = {line.rpartition("|")[2].strip() for line in played.err.splitlines()}
    assert "tuple_out_cli.table.hosted_game" in imported
    assert not imported & {"numpy", "pygame"}
    assert not [name for name in imported if ".contests" in name or name.endswith("_report")]


@pytest.mark.slow
def test_new_records_are_named_only_when_they_are_set():
    def finish(rolls, flags=""):
        return run(f"play --players ana,bo --turns 1 --rolls {rolls} {flags}", typed="s\ns\n").out

    assert "New record: bo sets the score to beat, 12" in finish("1,2,3,3,4,5")
    assert "Personal best for ana: 7 (it was 6)" in finish("1,2,4,1,2,3")
    assert "record" not in finish("1,2,3,3,4,5")
    assert "New record! ana scored 15, beating 12 by bo" in finish("4,5,6,1,2,3")
    assert "score to beat, 7" in finish("1,2,4,1,2,3", "--faces 8")
