"""The records and their statistics, where the best score need not win."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import ROOT, home, logged, new_home, run, saves
from tuple_out_cli import api

NAMES = ["ana", "bo", "cy"]
ONES_WIN = [{"when": "contains", "dice": [1, 1], "wins": True}]
RULES = st.fixed_dictionaries(
    {
        "ending": st.sampled_from(
            [
                {"target": 14},
                {"turns": 2},
                {"target": 14, "turns": 2},
                {"target": 14, "last_turn": True},
                {"target": 14, "finish_round": True},
            ]
        ),
        "lowest_wins": st.booleans(),
        "tie_break": st.booleans(),
        "bonus": st.sampled_from([[], ONES_WIN]),
    }
)
TABLES = st.lists(st.sampled_from(NAMES), min_size=1, unique=True)


def is_low(game):
    return game["rules"].get("lowest_wins", False)


def is_outright(game):
    return bool(game["rules"]["bonus"]) and game["turns"][-1]["rolls"][-1].count(1) == 2


def has_ranked_scores(game):
    is_solo_race = len(game["players"]) == 1 and not game["rules"]["turns"]
    return not (is_solo_race or (is_low(game) and is_outright(game)))


def turns_of(seat, turns):
    return [turn for turn in turns if turn["player"] == seat]


def assert_player_is_counted(standing, games):
    name = standing["name"]
    own = []
    for game in games:
        for seat, entry in enumerate(game["players"]):
            if entry["name"] == name:
                own.append((game, entry, turns_of(seat, game["turns"] + game.get("play_off", []))))
    lowest_wins = all(is_low(game) for game, _, _ in own)
    best_of = min if lowest_wins else max
    alike = [each for each in own if is_low(each[0]) == lowest_wins]
    ranked = [entry["score"] for game, entry, _ in alike if has_ranked_scores(game)]
    expected = {
        "games": len(own),
        "wins": sum(entry["result"] == "win" for _, entry, _ in own),
        "best": best_of(ranked, default=None),
        "average": sum(entry["score"] for _, entry, _ in alike) / len(alike),
        "lowest_wins": lowest_wins,
        "games_left_out": len(own) - len(alike),
    }
    profile = api.stats(player=name)
    for figures in (standing, profile):
        assert {key: figures[key] for key in expected} == expected
    assert [variant["average"] for variant in profile["variants"]] == [expected["average"]]
    assert profile["turns"] == sum(len(turns) for _, _, turns in own)
    points = [turn["points"] for _, _, turns in alike for turn in turns]
    assert profile["best_turn"] == best_of(points, default=None)


def assert_feats_are_counted(board, rules, games):
    scores = []
    wins = []
    for game in games:
        for seat, entry in enumerate(game["players"]):
            if has_ranked_scores(game):
                scores.append(entry["score"])
            if is_low(game) or not rules["target"] or entry["result"] not in ("win", "solo"):
                continue
            if entry["score"] >= rules["target"] or is_outright(game):
                wins.append(len(turns_of(seat, game["turns"])))
    scores.sort(reverse=not is_low(games[0]))
    assert [each["score"] for each in board["high_scores"] if each["rules"] == rules] == scores[:5]
    quickest = [each["turns"] for each in board["quickest_wins"] if each["rules"] == rules]
    assert quickest == sorted(wins)[:5]


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 2)
@given(st.lists(st.tuples(RULES, TABLES), min_size=1, max_size=4), st.integers(0, 99))
def test_a_mixed_log_agrees_with_a_plain_count(sittings, seed):
    games = []
    for keys, names in sittings:
        rules = keys | keys["ending"]
        del rules["ending"]
        seats = [f"{name}=bot:random" for name in names]
        games += api.play(seats, games=4, seed=seed, faces=4, **rules)
    with new_home() as folder:
        (folder / "other.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
        assert run("records import", folder / "other.jsonl").err == ""
        board = api.stats()
        assert (board["games"], board["skipped_lines"]) == (len(games), 0)
        for standing in board["players"]:
            assert_player_is_counted(standing, games)
        for game in games:
            assert game.get("outright", False) == is_outright(game)
            alike = [other for other in games if other["rules"] == game["rules"]]
            assert_feats_are_counted(board, game["rules"], alike)
        for flags in ("", "--all", "--player " + board["players"][0]["name"] + " --all"):
            assert run(f"stats {flags}").code == 0


def play(players, flags, rolls):
    played = run(f"play --players {players} {flags} --rolls {rolls}", typed="s\n" * 9)
    assert played.code == 0, played.err
    return " ".join(played.out.split())


def test_the_screens_say_which_games_a_score_is_of():
    play("ana,bo", "--turns 1", "4,5,6,1,2,4")
    play("ana,cy", "--turns 1 --lowest-wins", "1,2,3,2,3,4")
    for flags in ("", "--all", "--player ana --player cy", "--player ana --player cy --all"):
        shown = run(f"stats {flags}").out
        assert "*9" in shown
        assert "leave out games where the lowest score wins" in shown
    assert "Best score: 15." in run("stats --player ana").out
    assert "leave out" not in run("stats --player cy --all").out
    assert "Recent scores 15 Bests" in " ".join(run("stats --player ana --all --plain").out.split())


@pytest.mark.parametrize("flags", ["", "--player ana", "--game all --player ana"])
def test_a_csv_says_what_kind_its_scores_are(flags):
    play("ana,bo", "--turns 1", "4,5,6,1,2,4")
    header = run(f"stats --format csv {flags}").out.splitlines()[0]
    assert {"lowest_wins", "games_left_out"} <= set(header.split(","))


def test_a_new_best_is_lower_in_golf_and_never_comes_of_a_game_cut_short():
    flags = "--turns 1 --lowest-wins --bonus tuple_out,wins"
    assert "ana sets the score to beat, 9" in play("ana,bo", flags, "2,3,4,4,5,6")
    assert "bo scored 6, beating 9" in play("ana,bo", flags, "4,5,6,1,2,3")
    assert "New record" not in play("ana,bo", flags, "1,1,1")
    assert [seat["score"] for seat in logged()[-1]["players"]] == [18, 0]
    assert [player["best"] for player in api.stats()["players"]] == [9, 6]


def test_a_play_off_is_exported_and_changes_no_score():
    play("ana,bo", "--turns 1 --tie-break", "1,2,3,1,1,4,1,2,4,1,3,3,1,2,4,1,2,5")
    for kind in ("turn", "move"):
        rows = list(csv.DictReader(io.StringIO(run(f"records export --by {kind}").out)))
        assert [row["play_off"] for row in rows] == ["", "", "1", "1", "2", "2"]
        assert [row["score_before"] for row in rows] == ["0", "0", "6", "6", "6", "6"]
    rows = run("records export --format json").json
    assert [(row["score"], row["result"]) for row in rows] == [(6, "loss"), (6, "win")]


def test_import_notices_a_play_off_that_ended_otherwise():
    play("ana,bo", "--turns 1 --tie-break", "1,2,3,1,2,3,1,2,4,1,2,5")
    play("ana,bo", "--turns 1 --tie-break", "1,2,3,1,2,3,1,2,5,1,2,4")
    here, there = logged()
    other = home() / "other.jsonl"
    other.write_text(json.dumps(there | {"id": here["id"]}))
    assert "was finished twice" in run("records import", other).err


@pytest.mark.slow
def test_a_program_steps_through_a_play_off():
    rules = {"turns": 1, "faces": 2, "tie_break": True}
    play_offs = 0
    for seed in range(12):
        game = api.new_game(["ana", "bo"], seed=seed, **rules)
        while not game.is_over:
            view = game.view
            scores = view["scores"]
            if view["play_off"]:
                scores = [*view["play_off"]["points"], 0, 0][:2]
            advice = api.advise(view["dice"], scores=scores, seat=view["seat"] + 1, **rules)
            best = advice["moves"][0]["reroll"]
            game.push(best)
            game.pop()
            assert game.view == view
            game.push(best)
        assert game.view["play_off"] is None
        record = game.record()
        play_offs += "play_off" in record
        assert len(record["winners"]) == 1
        assert [player["errors"] for player in api.review(record)["players"]] == [0, 0]
    assert play_offs


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        {"turns": 1, "tie_break": True, "bonus": ONES_WIN},
        {"target": 8, "last_turn": True, "tie_break": True},
        {"turns": 2, "lowest_wins": True, "bonus": ONES_WIN},
    ],
)
def test_a_luck_free_score_is_the_share_of_wins(rules):
    bots = ["bot:random", "bot:greedy"]
    counted = api.simulate(bots, games=200_000, seed=1, faces=3, **rules)["players"][0]
    share = (counted["wins"] + counted["ties"] / 2) / counted["games"]
    (pair,) = api.tournament(bots, games=3000, seed=2, faces=3, **rules)["pairs"]
    assert (pair["luck_free"], pair["stalled"]) == (True, 0)
    assert pair["score"] == pytest.approx(share, abs=0.012)


@pytest.mark.parametrize("name", ["golf", "last-turn"])
def test_a_users_own_preset_goes_before_a_newer_built_in_one(name):
    (home() / "variants").mkdir(parents=True)
    (home() / "variants" / f"{name}.toml").write_text("target = 7\n")
    assert run(f"play --players ana,bo --auto --variant {name}").code == 0
    (record,) = logged()
    assert (record["v"], record["rules"]["target"]) == (1, 7)
    assert api.stats(variant=name)["games"] == 1


@pytest.mark.parametrize(
    ("flags", "version"),
    [
        ("", 1),
        ("--no-lowest-wins --no-last-turn --no-tie-break", 1),
        ("--opening 5", 2),
        ("--lowest-wins", 3),
        ("--last-turn", 3),
        ("--finish-round --tie-break", 3),
        ("--bonus tuple_out,wins", 3),
    ],
)
def test_only_an_ending_makes_a_save_and_its_record_version_3(flags, version):
    run(f"play --players ana,bo --seed 1 {flags}", typed="s\n")
    assert json.loads(saves()[0].read_bytes())["v"] == version
    assert run("play --resume", typed="s\n" * 40).code == 0
    assert logged()[0]["v"] == version


def test_the_sample_saved_in_a_play_off_finishes_it():
    sample = (ROOT / "tests" / "samples" / "v3" / "tuple-out-play-off-save.json").read_bytes()
    (home() / "saves").mkdir(parents=True)
    (home() / "saves" / f"{json.loads(sample)['id']}.json").write_bytes(sample)
    (record,) = run("play --resume --format jsonl", typed="s\n").lines
    ana, bo = record["play_off"]
    assert record["winners"] == ["ana" if ana["points"] > bo["points"] else "bo"]
