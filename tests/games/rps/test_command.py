import json
import random
import subprocess
import sys
from collections import Counter

import pytest

from tests.games.rps.players import WORDS, result_of
from tests.games.spoiling import (
    REMOVED,
    fate_in_replay,
    is_counted,
    on_record,
    resumes,
    sample_file,
    spoiled_copies,
)
from tests.harness import logged, run, saves, timeless
from tuple_out_cli.games.rps import Predictor

RECORD = sample_file("rps-record.jsonl")
SAVE = sample_file("rps-save.json")


def lines(throws):
    return "".join(f"{throw}\n" for throw in throws)


def test_the_record_of_a_game():
    (record,) = run(
        "arcade rps --players ana,bo --rounds 2 --seed 7 --format jsonl", typed=lines("rpsr")
    ).lines
    assert (record["variant"], record["rules"]) == ("rps", {"rounds": 2, "opponent": "random"})
    assert [(each["player"], each["throw"][0]) for each in record["rounds"]] == [
        *zip([0, 0, 1, 1], "rpsr", strict=True)
    ]
    for each in record["rounds"]:
        assert list(each) == ["player", "throw", "computer", "result"]
        assert each["result"] == result_of(each["throw"], each["computer"])
    assert [(entry["name"], entry["agent"]) for entry in record["players"]] == [
        ("ana", "human"),
        ("bo", "human"),
    ]


@pytest.mark.slow
def test_one_player_wins_or_loses_and_is_told_why():
    endings = set()
    for seed in range(12):
        shown = run("arcade rps --players ana --seed", seed, typed=lines("rrr")).out
        record = logged()[-1]
        score = [each["computer"] for each in record["rounds"]].count("scissors")
        won = score >= 2
        assert record["players"][0]["result"] == ("win" if won else "loss")
        assert record["winners"] == ["ana"] * won
        assert f"ana {'wins' if won else 'loses'}, taking {score} of 3 rounds" in shown
        assert score or "record" not in shown
        assert shown.isascii()
        endings.add(won)
    assert endings == {True, False}


@pytest.mark.slow
def test_the_python_predictor_is_the_one_in_the_game():
    throws = random.Random(0).choices(WORDS, [3, 1, 1], k=40)
    run(
        "arcade rps --players ana,bo --rounds 20 --opponent predictor --seed 9", typed=lines(throws)
    )
    predictors = [Predictor(9), Predictor(9, seat=1)]
    for each in logged()[0]["rounds"]:
        assert predictors[each["player"]].throw() == each["computer"]
        predictors[each["player"]].observe(each["throw"])


@pytest.mark.slow
def test_the_habit_covers_a_resumed_game_and_is_told_again_in_its_replay():
    assert run("arcade rps --players ana --variant mind-reader", typed=lines("r" * 20)).code == 1
    resumed = run("arcade rps --resume --rounds 5", typed=lines("r" * 10))
    assert "keeps its own rules" in resumed.err
    (told,) = (line for line in resumed.out.splitlines() if "habit:" in line)
    results = Counter(each["result"] for each in logged()[0]["rounds"])
    assert "caught a habit: ana threw rock 30 times out of 30" in told
    assert f"won {results['loss']} and lost {results['win']}." in told
    assert told in run("replay").out


def test_a_hint_costs_nothing_and_counts_the_throws_so_far():
    command = "arcade rps --players ana --opponent predictor --seed 1"
    shown = run(command, typed=lines("rphs")).out
    assert "Your throws so far: rock 1, paper 1, scissors 0." in shown
    assert "try --rounds 30" in shown
    run(command, typed=lines("rps"))
    assert timeless(logged()[0]) == timeless(logged()[1])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--players ana --rounds 0", "--rounds must be a whole number from 1 to 5,000"),
        ("--players ana --rounds 5001", "--rounds must be"),
        ("--players ana --rounds three", "--rounds must be"),
        ("--players ana --opponent hal", '--opponent must be "random" or "predictor"'),
        ("--players ana,bot:random", "people only"),
        ("--players ana --variant classic", "is a variant of Tuple Out"),
        ("", "Say who plays"),
    ],
)
def test_bad_options_are_refused_before_anything_is_saved(flags, message):
    refused = run(f"arcade rps {flags}", typed=lines("rrr"))
    assert (refused.code, saves(), logged()) == (2, [], [])
    assert message in refused.err


def test_a_preset_of_ones_own(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('Game = "RPS"\nRounds = "2"\nopponent = "Predictor"\n', "utf-16")
    assert run("arcade rps --players ana --variant", path, typed=lines("rr")).code == 0
    assert logged()[0]["rules"] == {"rounds": 2, "opponent": "predictor"}
    path.write_text('game = "rps"\nturns = 5\n')
    assert 'Did you mean "rounds"?' in run("arcade rps --players ana --variant", path).err


def test_statistics_count_one_players_throws():
    run("arcade rps --players bo,ana --rounds 4 --seed 1", typed=lines("ssssrrrp"))
    run("arcade rps --players ana --rounds 2 --seed 2", typed=lines("rp"))
    rounds = logged()[0]["rounds"][4:] + logged()[1]["rounds"]
    seen = Counter((each["throw"], each["result"]) for each in rounds)
    figures = run("stats --game rps --player ana --format json").json
    won = seen["rock", "win"] + seen["paper", "win"]
    assert (figures["rounds"], figures["rounds_won"]) == (6, won)
    assert figures["round_win_rate"] == won / 6
    assert [list(row.values()) for row in figures["throws"]] == [
        [throw, thrown, seen[throw, "win"], seen[throw, "draw"], seen[throw, "loss"]]
        for throw, thrown in zip(WORDS, (4, 2, 0), strict=True)
    ]
    assert "67%" in run("stats --game rps --player ana --all").out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rounds: rounds[0].update(player=1), "out of turn"),
        (lambda rounds: rounds[0].update(throw="rock", computer="rock", result="loss"), "follow"),
        (lambda rounds: rounds[0].update(computer="lizard"), "lizard"),
        (lambda rounds: rounds.pop(), "stops before"),
        (lambda rounds: rounds.append(rounds[-1] | {"player": 2}), "does not lead"),
    ],
)
def test_a_doctored_record_does_not_replay(tmp_path, change, cause):
    record = sample_file("rps-record.jsonl")
    change(record["rounds"])
    (tmp_path / "log").write_text(json.dumps(record))
    refused = run("replay --records log")
    assert refused.code == 1
    assert cause in refused.err


@pytest.mark.slow
def test_any_change_to_a_round_stops_the_replay_and_junk_is_not_counted():
    for path, junk, record in spoiled_copies(RECORD, "rounds", 60, ["rock", "win"]):
        assert fate_in_replay(record) == "refused", (path, junk)
        assert not is_counted(record), (path, junk)


def takes_the_usual_opponent(path, junk):
    return path == ("rules", "opponent") and junk in (None, REMOVED)


@pytest.mark.slow
def test_spoiled_rules_replay_only_if_the_rounds_still_fit_them():
    for path, junk, record in spoiled_copies(RECORD, "rules", 45):
        fate = fate_in_replay(record)
        assert (fate == "replayed") == takes_the_usual_opponent(path, junk), (path, junk)
        assert is_counted(record) == (fate == "replayed"), (path, junk)


@pytest.mark.slow
def test_spoiled_players_replay_only_if_no_more_than_an_agents_name_changed():
    for path, junk, record in spoiled_copies(RECORD, "players", 60):
        is_harmless = path[-1] == "agent" and isinstance(junk, str) and junk != REMOVED
        fate = fate_in_replay(record)
        assert (fate == "replayed") == is_harmless, (path, junk)
        figures = on_record("stats --game rps --format json", record)
        assert figures.code == 0
        assert ("Skipped 1 damaged line" in figures.err) == (fate != "replayed"), (path, junk)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["moves", "rules", "setup", "rolls"])
def test_a_spoiled_save_resumes_only_if_it_is_still_a_game(key):
    for path, junk, save in spoiled_copies(SAVE, key, 30):
        has_fewer_moves = key == "moves" and len(path) == 2 and junk == REMOVED
        is_harmless = (path, junk) in [(("moves",), []), (("setup",), {"a": 1})]
        expected = has_fewer_moves or is_harmless or takes_the_usual_opponent(path, junk)
        assert resumes(save) == expected, (path, junk)


@pytest.mark.slow
def test_a_game_against_random_throws_never_loads_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "tuple_out_cli", "arcade", "rps"]
    done = subprocess.run(
        [*command, "--players", "ana"], input=lines("rps"), capture_output=True, text=True
    )
    assert (done.returncode, "rps.habits" in done.stderr) == (0, True)
    assert "numpy" not in done.stderr


def test_a_first_game_that_is_lost_sets_no_record():
    opening = Predictor(1).throw()
    beats_it = {"rock": "p", "paper": "s", "scissors": "r"}[opening]
    shown = run("arcade rps --players a --opponent predictor --seed 1", typed=lines(beats_it * 3))
    assert logged()[0]["players"][0] == {
        "name": "a",
        "agent": "human",
        "score": 1,
        "result": "loss",
    }
    assert "record" not in shown.out


def test_neither_a_tie_on_nothing_nor_a_loss_is_celebrated():
    def played(result_steps, players, rounds):
        """Throw so many steps after each throw of the computer, where one step wins."""
        command = f"arcade rps --players {players} --rounds {rounds} --seed 1"
        (game,) = run(f"{command} --no-record --format jsonl", typed="r\n" * 6).lines
        theirs = ["rps".index(each["computer"][0]) for each in game["rounds"]]
        ours = [
            "rps"[(throw + steps) % 3] for throw, steps in zip(theirs, result_steps, strict=True)
        ]
        return run(command, typed="\n".join(ours) + "\n").out

    tie = played([0, 2], "ana,bo", 1)
    assert "Nobody took a round" in tie
    assert "tie with" not in tie
    assert "tie with 1 point!" in played([1, 1], "ana,bo", 1)
    played([1, 0, 0, 0, 0], "ana", 5)
    assert "record" not in played([1, 1, 0, 0, 0], "ana", 5)
    assert "New record" in played([1, 1, 1, 0, 0], "ana", 5)
