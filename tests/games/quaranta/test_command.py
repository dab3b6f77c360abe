"""`tuple-out arcade quaranta`: flags, presets, batches, saves and records."""

import copy
import json
import random
from pathlib import Path

import pytest

from tests.harness import home, logged, run, run_process, saves, timeless

GAME = "arcade quaranta"
BOTS = f"{GAME} --players a=bot:steady,b=bot:steady,c=bot:random --seed 1"
ANA = f"{GAME} --players ana,bot:steady,bot:steady --seed 5 --hands 1"
ODD_VALUES = (None, True, -1, 0, 9, 10**30, 1.5, "", "*", "Zz", "undo", "\x1b[2J", [], [[]], {})


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--players ana", "2 to 5 players, not 1"),
        ("--players a,b,c,d,e,f", "2 to 5 players, not 6"),
        ("--players ana,bot:greedy", "bot:easy or bot:random"),
        ("--players ana,py:mine.py", "bot:easy or bot:random"),
        ("--players a,b --hands 9", "--hands must be a whole number from 1 to 8"),
        ("--players a,b --hands 31 --variant quaranta-race", "from 1 to 30"),
        ("--players a,b --buy-penalty 6", "--buy-penalty must be a whole number from 0 to 5"),
        ("--players a,b --first-hand 9", "--first-hand must be a whole number from 1 to 8"),
        ("--players a,b --variant classic", "not of Quaranta"),
        ("", "--players ana,bo"),
    ],
)
def test_bad_options_are_refused_before_anything_is_saved(flags, cause):
    refused = run(f"{GAME} {flags}")
    assert refused.code == 2
    assert cause in refused.err
    assert saves() == []


def test_flags_override_a_preset_of_ones_own():
    Path("mine.toml").write_text('game = "Quaranta"\nRace = "yes"\nbuy-penalty = 2.0\n')
    (record,) = run(f"{BOTS} --variant mine.toml --hands 2 --format jsonl").lines
    assert record["rules"] == {"hands": 2, "buy_penalty": 2, "race": True}
    assert len(record["hands"]) == 2


@pytest.mark.parametrize("key", ["hands", "buy_penalty", "race", "rounds"])
def test_any_preset_value_is_read_or_refused_by_its_key(key):
    for value in ("1", "true", "-1", "99", "1.5", "inf", '"x"', "[1]", "{a = 1}", "2026-01-01"):
        Path("mine.toml").write_text(f'game = "quaranta"\n{key} = {value}\n')
        shown = run("variants show mine.toml")
        is_good = (key, value) in {("hands", "1"), ("buy_penalty", "1"), ("race", "true")}
        assert (shown.code, f'"{key}"' in shown.err) == ((0, False) if is_good else (2, True))


@pytest.mark.parametrize(
    ("flags", "more"),
    [
        ("--first-hand 1 --no-play-on-opening --no-jokers-in-openings", {}),
        ("--first-hand 3", {"first_hand": 3}),
        ("--play-on-opening", {"play_on_opening": True}),
        ("--jokers-in-openings", {"jokers_in_openings": True}),
    ],
)
@pytest.mark.slow
def test_only_a_house_rule_makes_a_record_or_a_save_version_2(flags, more):
    (record,) = run(f"{BOTS} --hands 1 {flags} --format jsonl").lines
    run(f"{ANA} {flags}", typed="draw\n")
    for kept in (record, json.loads(saves()[0].read_text())):
        assert kept["rules"] == {"hands": 1, "buy_penalty": 0, "race": False} | more
        assert kept["v"] == (2 if more else 1)
    assert run("replay").code == run(f"{GAME} --resume", typed="q\n").code == 0


@pytest.mark.slow
def test_a_late_start_ends_at_all_down_and_a_flag_turns_a_key_off():
    Path("mine.toml").write_text('game = "quaranta"\nfirst_hand = 7\nplay_on_opening = true\n')
    (record,) = run(f"{BOTS} --variant mine.toml --no-play-on-opening --format jsonl").lines
    assert record["rules"] == {"hands": 2, "buy_penalty": 0, "race": False, "first_hand": 7}
    assert [hand["contracts"] for hand in record["hands"]] == [[7] * 3, [8] * 3]
    assert "two hands: Straight Flush and All Down" in run("variants show mine.toml").out


@pytest.mark.slow
def test_a_batch_rotates_the_starter_and_any_game_can_be_played_alone():
    records = run(f"{BOTS} --hands 1 --games 3 --format jsonl").lines
    assert [record["players"][0]["name"] for record in records] == ["a", "b", "c"]
    (alone,) = run(f"{BOTS} --hands 1 --first-game 3 --format jsonl").lines
    assert timeless(alone) == timeless(records[2])
    assert "3 games of Quaranta" in run(f"{BOTS} --hands 1 --games 3").out


@pytest.mark.slow
def test_workers_and_hash_seeds_do_not_change_the_games():
    command = f"{BOTS} --games 2 --no-record --format jsonl"
    shared = run_process(f"{command} --jobs 2", env={"PYTHONHASHSEED": "1"})
    assert list(map(timeless, shared.lines)) == list(map(timeless, run(command).lines))


@pytest.mark.slow
def test_a_race_ends_when_someone_goes_all_down():
    shown = run(f"{BOTS} --variant quaranta-race")
    (record,) = logged()
    last = record["hands"][-1]
    winner = record["players"][last["out"]]["name"]
    assert (last["contracts"][last["out"]], record["winners"]) == (8, [winner])
    assert f"{winner} goes All Down and wins the race!" in shown.out


def test_a_short_race_names_the_furthest_contract():
    assert "on Three of a Kind with" in run(f"{BOTS} --variant quaranta-race --hands 2").out


def test_a_play_can_be_undone_after_a_resume():
    run(ANA, typed="draw\nlay Qc Qs\n")
    resumed = run(f"{GAME} --resume", typed="undo\nq\n")
    assert resumed.code == 0
    assert "Hand: 2d 3h 4d 5c 5c 8c 9d 9h Td Jc Qc Qs Ks *" in resumed.out
    assert json.loads(saves()[0].read_text())["moves"] == ["draw", "lay Qc Qs", "undo"]


@pytest.mark.slow
def test_a_record_leaves_out_what_was_undone():
    run(f"{GAME} --players a=bot:steady,b=bot:steady --seed 5 --hands 1")
    moves = logged()[0]["hands"][0]["moves"]
    wavering = [
        line
        for move in moves
        for line in ([move, "undo", move] if move.startswith(("lay", "add")) else [move])
    ]
    assert len(wavering) > len(moves)
    assert run(f"{GAME} --players a,b --seed 5 --hands 1", typed="\n".join(wavering)).code == 0
    assert logged()[1]["hands"] == logged()[0]["hands"]


@pytest.mark.slow
def test_statistics_rank_low_scores_first_and_count_each_contract():
    run(f"{BOTS} --hands 2 --games 3")
    board = run("stats --game quaranta --format json").json
    scores = [entry["score"] for entry in board["high_scores"]]
    assert scores == sorted(scores)
    mine = [
        (hand, [player["name"] for player in record["players"]].index("a"))
        for record in logged()
        for hand in record["hands"]
    ]
    figures = run("stats --game quaranta --player a --format json").json
    assert figures["hands"] == 6
    assert figures["out_rate"] == sum(hand["points"][seat] == 0 for hand, seat in mine) / 6
    assert figures["points_a_hand"] == sum(hand["points"][seat] for hand, seat in mine) / 6
    assert [(each["name"], each["hands"]) for each in figures["contracts"]] == [
        ("High Pair", 3),
        ("Two Pair", 3),
    ]


def places_in(value):
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 4)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def damaged(whole, key, rng):
    whole = copy.deepcopy(whole)
    holder, place = rng.choice([(whole, key), *places_in(whole[key])])
    if rng.random() < 0.3:
        del holder[place]
    else:
        holder[place] = rng.choice(ODD_VALUES)
    return json.dumps(whole)


@pytest.mark.slow
def test_a_damaged_history_gives_a_result_or_a_message():
    run(f"{BOTS} --hands 1")
    (record,), rng, codes = logged(), random.Random(1), set()
    for _ in range(70):
        (home() / "records.jsonl").write_text(damaged(record, "hands", rng))
        replayed = run("replay")
        codes.add(replayed.code)
        assert replayed.code == 0 or "damaged" in replayed.err
        assert "\x1b" not in replayed.out + replayed.err
        counted = run("stats --game quaranta --player a --format json")
        assert counted.json["games"] == (0 if "Skipped 1 damaged line" in counted.err else 1)
    assert codes == {1}  # every key of a hand is checked against playing it again


@pytest.mark.slow
def test_a_stacked_deal_or_reshuffle_does_not_replay():
    run(f"{GAME} --players bot:random,bot:random,bot:random --seed 4 --hands 7")
    (record,) = logged()
    for change, cause in [
        (lambda hand: hand["deal"]["stock"].append("*"), "not the 108 cards"),
        (lambda hand: hand["reshuffles"][0].append("*"), "not made of the discards"),
    ]:
        stacked = copy.deepcopy(record)
        change(next(hand for hand in stacked["hands"] if hand["reshuffles"]))
        (home() / "records.jsonl").write_text(json.dumps(stacked))
        assert cause in run("replay").err


def is_still_a_game(spoiled, save, key):
    """A key of the rules may be left out for its default, and ana need not have opened."""
    value = spoiled.get(key)
    if key == "moves":
        return value == [move for move in save["moves"] if move != "lay Qc Qs"]
    return isinstance(value, dict) and value.items() <= save[key].items()


@pytest.mark.parametrize("key", ["moves", "rules", "setup"])
@pytest.mark.slow
def test_a_damaged_save_gives_a_game_or_a_message(key):
    run(ANA, typed="draw\nlay Qc Qs\nd 8c\n")
    (path,), rng = saves(), random.Random(2)
    save = json.loads(path.read_text())
    refusals = 0
    for _ in range(15):
        spoiled = damaged(save, key, rng)
        path.write_text(spoiled)
        resumed = run(f"{GAME} --resume", typed="q\n")
        if is_still_a_game(json.loads(spoiled), save, key):
            assert (resumed.code, "ana> q" in resumed.out) == (0, True)
        else:
            assert (resumed.code, "is damaged" in resumed.err) == (1, True)
            refusals += 1
    assert refusals > 0


@pytest.mark.slow
def test_a_game_that_everybody_has_left_can_be_resumed():
    run(ANA, typed="d\nq\n")
    (path,) = saves()
    # This is what Ctrl-C keeps while the bots play on for the last person.
    save = json.loads(path.read_text())
    save["players"][0]["agent"] = "bot:steady"
    save["away"] = [0]
    path.write_text(json.dumps(save))
    assert run(f"{GAME} --resume").code == 0
    run(f"{GAME} --players ana=bot:steady,bot:steady,bot:steady --seed 5 --hands 1")
    resumed, unbroken = logged()
    assert resumed["hands"][0]["deal"] == unbroken["hands"][0]["deal"]
    assert resumed["players"][0]["agent"] == "bot:steady"
