import csv
import io
import json
from collections import Counter

import pytest

from tests.harness import home, logged, run

SHORT_AND_WHOLE = ["", "--all", "--player ana", "--player ana --all"]


def game(number, *players, **keys):
    """A record from (name, score, result) triples."""
    return {
        **{"v": 1, "id": f"{number:016x}", "time": f"2026-03-{number:02}T12:00:00Z"},
        **{
            "game": "tuple-out",
            "variant": "classic",
            "rules": {"target": 50},
            "seed": 1,
            "number": 1,
        },
        "players": [
            {
                "name": name,
                "agent": name if name.startswith("bot:") else "human",
                "score": score,
                "result": result,
            }
            for name, score, result in players
        ],
        "winners": [name for name, _, result in players if result in ("win", "tie")],
        "turns": [],
        **keys,
    }


def write(*games):
    home().mkdir(exist_ok=True)
    (home() / "records.jsonl").write_text("".join(json.dumps(each) + "\n" for each in games))


@pytest.fixture
def family(results_believed):
    write(
        game(4, ("JOSÉ", 60, "solo")),
        game(5, ("bot:greedy", 70, "win"), ("José", 10, "loss"), ("bo", 20, "loss")),
        game(1, ("José", 52, "win"), ("bo", 40, "loss")),
        game(2, ("Jose\u0301", 55, "win"), ("bo", 30, "loss")),
        game(3, ("José", 200, "tie"), ("bo", 200, "tie"), variant="long", rules={"target": 200}),
    )


def test_the_leaderboard(family):
    board = run("stats --format json").json
    assert (board["games"], board["skipped_lines"]) == (5, 0)
    assert [player["name"] for player in board["players"]] == ["José", "bo", "bot:greedy"]
    assert board["players"][0] == {
        "as_person": {"games": 5, "wins": 2, "ties": 1, "losses": 1, "win_rate": 0.5},
        "as_bot": {"games": 0, "wins": 0, "ties": 0, "losses": 0, "win_rate": None},
        **{"name": "José", "games": 5, "wins": 2, "ties": 1, "losses": 1},
        **{"win_rate": 0.5, "best": 200, "average": 75.4, "person": True},
        **{"lowest_wins": False, "games_left_out": 0},
    }
    by_target = [(high["rules"]["target"], high["score"]) for high in board["high_scores"]]
    assert by_target == [(50, 70), (50, 55), (50, 52), (50, 40), (50, 30), (200, 200), (200, 200)]
    assert [row["wins"] for row in csv.DictReader(io.StringIO(run("stats --format csv").out))] == [
        "2",
        "0",
        "1",
    ]


def test_one_player_follows_time_and_not_the_order_of_lines(family):
    player = run("stats --player josé --format json").json
    assert [each["result"] for each in player["recent"]] == ["win", "win", "tie", "solo", "loss"]
    assert (player["longest_win_streak"], player["current_streak"]) == (
        2,
        {"result": "loss", "length": 1},
    )
    assert player["interval"] == pytest.approx([0.0919, 0.9081], abs=1e-4)  # Wilson, for 2 of 4
    versus = {
        rival["name"]: (rival["wins"], rival["ties"], rival["losses"])
        for rival in player["head_to_head"]
    }
    assert versus == {"bo": (2, 1, 0), "bot:greedy": (0, 0, 1)}
    assert {each["variant"]: each["games"] for each in player["variants"]} == {
        "classic": 4,
        "long": 1,
    }


def test_filters(family):
    def games(flags):
        return run(f"stats --format json {flags}").json["games"]

    assert [games("--variant Long"), games("--since 2026-03-04T00:00Z"), games("--game rps")] == [
        1,
        2,
        0,
    ]
    humans = run("stats --humans --format json").json
    assert "bot:greedy" not in {each["name"] for each in humans["players"] + humans["high_scores"]}
    assert [
        int(each["id"], 16) for each in run("stats --last 3 --player bo --format json").json
    ] == [5, 3, 2]
    assert "Try other filters" in run("stats --player bo --since 2030-01-01").out
    assert "--game tuple-out" in run("stats --game rps").out


def test_an_unknown_player_gets_the_nearest_names(family):
    refused = run("stats --player Jose")
    assert refused.code == 2
    assert "Did you mean" in refused.err
    assert '"José"' in refused.err


@pytest.mark.parametrize("flags", ["", "--player ana", "--last 5", "--unfinished"])
def test_no_records_yet_is_friendly(flags):
    assert run(f"stats {flags}").code == 0
    assert run(f"stats {flags}").out.startswith("No game")
    assert not home().exists()
    json.loads(run(f"stats {flags} --format json").out)


@pytest.mark.parametrize(
    ("results", "rate"), [(["win"], 1), (["tie"] * 3, 0), (["win"] * 20, 1), (["solo"], None)]
)
def test_extreme_histories_give_sensible_figures(results_believed, results, rate):
    write(*(game(day, ("ana", 0, result)) for day, result in enumerate(results, 1)))
    player = json.loads(run("stats --player ana --format json").out, parse_constant=pytest.fail)
    assert player["win_rate"] == rate
    assert rate is None or 0 <= player["interval"][0] <= rate <= player["interval"][1] <= 1
    assert "nan" not in "".join(run(f"stats {flags}").out for flags in SHORT_AND_WHOLE).lower()


def test_turn_figures_match_a_count_of_the_log():
    run("play --players ana=bot:random,bo --auto --games 60 --seed 2 --faces 1,1,2,3,4")
    turns = [
        turn
        for each in logged()
        for turn in each["turns"]
        if each["players"][turn["player"]]["name"] == "ana"
    ]
    faces = Counter()
    for turn in turns:
        faces.update(turn["rolls"][0])
        for before, move, after in zip(
            turn["rolls"], turn["rerolled"], turn["rolls"][1:], strict=False
        ):
            faces += Counter(after) - (Counter(before) - Counter(move))
    player = run("stats --player ana --format json").json
    assert player["best_turn"] == max(turn["points"] for turn in turns)
    assert player["tuple_out_rate"] == sum(
        len(set(turn["rolls"][-1])) == 1 for turn in turns
    ) / len(turns)
    assert {face["face"]: face["rolled"] for face in player["faces"]} == faces
    assert player["faces"][0]["expected"] == pytest.approx(faces.total() * 2 / 5)


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--all",
        "--game all",
        "--last 3",
        "--player bo",
        "--player bo --all",
        "--player x",
        "--format json",
        "--format csv",
    ],
)
def test_escape_codes_in_a_record_never_reach_the_terminal(results_believed, flags):
    nasty = "\x1b]0;x\x07\x9b2J\u202e"
    write(game(1, (nasty, 50, "win"), ("bo", 1, "loss"), variant=nasty, id=nasty))
    shown = run(f"stats {flags}")
    assert "bo" in shown.out + shown.err
    assert not set("\x1b\x07\x9b\u202e") & set(shown.out + shown.err)


def test_replay_finds_a_game_by_the_start_of_its_id():
    run("play --players ana,bo --auto --games 40 --seed 1")
    first, last = logged()[0], logged()[-1]
    assert run("replay --format json").json == last
    assert run("replay --format jsonl", first["id"][:12].upper()).lines == [first]
    crowded = Counter(each["id"][0] for each in logged()).most_common(1)[0][0]
    assert "Several ids" in run("replay", crowded).err
    assert run("replay zz").code == 2
