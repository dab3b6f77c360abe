"""Hand-ins as course sites deliver them, marks that repeat, and feedback."""

import csv
import errno
import io
import os
import shlex
import shutil
import tempfile
import unicodedata
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

from tests.harness import run, run_process
from tuple_out_cli import api
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.tuple_out import own_bots
from tuple_out_cli.games.tuple_out.classroom import unpacking
from tuple_out_cli.games.tuple_out.contests import referee
from tuple_out_cli.games.tuple_out.contests.entrants import open_field
from tuple_out_cli.games.tuple_out.contests.memory import may_remember

BOT = "def choose(view):\n    return [die for die in view['free'] if die <= 2]\n"
COUNTS = "n = 0\ndef choose(view):\n    global n\n    n += 1\n    return view['free'][: n % 7 % 2]"


def zipped(files):
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def lay_out(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def found(*entrants):
    """Give each student's bot's file name, or the reason why they have none."""
    with open_field([*entrants, "bot:easy", "bot:easy"], None) as field:
        bots = {player.name: file.name for player, file in field.files.items()}
        return bots | {each.name: each.why for each in field.passed_over}


@pytest.fixture(autouse=True)
def _nothing_is_left_unpacked(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("unpacked")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.iterdir()) == []


MOODLE = {
    "Amy Lee_11_assignsubmission_file_/bot.py": BOT,
    "Amy Lee_11_assignsubmission_onlinetext_/onlinetext.html": "",
    "Amy Lee_12_assignsubmission_file/work.zip": zipped(
        {"w\\mine.py": BOT, "__MACOSX/w/bot.py": "", "w/env/lib/site-packages/bot.py": ""}
    ),
    "Bo_13_assignsubmission_file_/a.py": BOT,
    "Bo_13_assignsubmission_file_/b.py": BOT,
}
OF_MOODLE = {
    "Amy Lee": "bot.py",
    "Amy Lee#2": "mine.py",
    "Bo": 'it is unclear which is the bot, of "a.py" and "b.py"',
}
CANVAS = {
    "leeamy_LATE_101_9001_bot-1.py": "from helper import choose",
    "leeamy_LATE_101_9002_helper.py": BOT,
    "ngbo_102_9003_bot.ipynb": "",
    "oxcy_103_9004_bot-6b1f0c2e-3a4d-4e5f-8a9b-0c1d2e3f4a5b.py": BOT,
    "oxcy_103_9005_table-2.json": "",
}
OF_CANVAS = {
    "leeamy": "bot.py",
    "oxcy": "bot.py",
    "ngbo": 'it has no bot.py, and no .py file that defines choose, only "bot.ipynb"',
}
CLASSROOM = {
    "dice-submissions/dice-amy-l/src/play.py": BOT,
    "dice-submissions/dice-amy-l/test_play.py": "from play import choose",
    "dice-submissions/dice-amy-l/myenv/pyvenv.cfg": "",
    "dice-submissions/dice-amy-l/myenv/bin/tool.py": BOT,
    "dice-submissions/dice-bo/.git/bot.py": BOT,
}
OF_CLASSROOM = {"amy-l": "play.py", "bo": "it has no file to read"}
PLAIN = {"all/amy.py": BOT, "all/bo.zip": zipped({"x/bot.py": BOT, "x/old/bot.py": BOT})}
OF_PLAIN = {"amy": "amy.py", "bo": "bot.py"}


@pytest.mark.parametrize(
    ("files", "students"),
    [(MOODLE, OF_MOODLE), (CANVAS, OF_CANVAS), (CLASSROOM, OF_CLASSROOM), (PLAIN, OF_PLAIN)],
)
def test_a_class_is_read_alike_as_a_folder_a_zip_or_a_zip_in_a_folder(files, students):
    lay_out({f"class/{name}": content for name, content in files.items()})
    lay_out({"downloads/class.zip": zipped(files)})
    assert found("class") == found("downloads/class.zip") == found("downloads") == students


def test_a_starter_beside_the_students_folders_hides_none_of_them():
    lay_out({"class.zip": zipped({"bot.py": BOT, "amy/bot.py": BOT, "bo/mine.py": BOT})})
    assert found("class.zip") == {"class": "bot.py", "amy": "bot.py", "bo": "mine.py"}


def test_a_file_that_canvas_may_have_numbered_is_there_under_both_names():
    lay_out({"class.zip": zipped(CANVAS)})
    with open_field(["class.zip"], None) as field:
        folder = field.files[field.players[1]].parent
        assert {file.name for file in folder.iterdir()} == {"bot.py", "table.json", "table-2.json"}


def notes(*entrants):
    with open_field([*entrants, "bot:easy", "bot:easy"], None) as field:
        return {name: "; ".join(hand_in.notes) for name, hand_in in field.hand_ins.items()}


NO_BOT = "it has no bot.py, and no .py file that defines choose, only "
OTHERS = {"yan.py": BOT, "zoe.py": BOT}
OF_OTHERS = {"yan": "yan.py", "zoe": "zoe.py"}
LAYOUTS = {
    "a starter beside the students' files": (
        {".git/HEAD": "", "bot.py": BOT, "amy.py": BOT, "ben.py": BOT, "cas.py": BOT},
        {"class": "bot.py", "amy": "amy.py", "ben": "ben.py", "cas": "cas.py"},
    ),
    "downloads of one name": (
        {"bot.py": BOT, "bot(1).py": BOT, "bot(2).py": BOT},
        {"class": "bot.py", "bot(1)": "bot(1).py", "bot(2)": "bot(2).py"},
    ),
    "one bot among three": (
        {"amy/bot.py": BOT, "ben/notes.txt": "", "cas/bot.txt": BOT},
        {"amy": "bot.py", "ben": NO_BOT + '"notes.txt"', "cas": NO_BOT + '"bot.txt"'},
    ),
    "no label inside a hand-in": (
        {"amy/play.py": BOT, "amy/helper.py": "", "amy/results_20261001_101500_final.csv": ""}
        | OTHERS,
        {"amy": "play.py"} | OF_OTHERS,
    ),
    "a few names that look like labels": (
        {"inst126_001_2026_amy.py": BOT, "inst126_001_2027_bo.py": BOT} | OTHERS,
        {"inst126_001_2026_amy": "inst126_001_2026_amy.py"}
        | {"inst126_001_2027_bo": "inst126_001_2027_bo.py"}
        | OF_OTHERS,
    ),
    "only names that look like labels": (
        {"hw_1_2026_amy.py": BOT, "hw_1_2026_bo.py": BOT},
        {"hw_1_2026_amy": "hw_1_2026_amy.py", "hw_1_2026_bo": "hw_1_2026_bo.py"},
    ),
    "a project that is its own environment": (
        {"cas/src/bot.py": BOT, "cas/pyvenv.cfg": "", "cas/lib/bot.py": BOT} | OTHERS,
        {"cas": "bot.py"} | OF_OTHERS,
    ),
    "a label that starts with a dot": (
        {". Amy_7_assignsubmission_file_/bot.py": BOT, "Bo_8_assignsubmission_file_/b.py": BOT},
        {". Amy": "bot.py", "Bo": "b.py"},
    ),
    "a name that is no zip": (
        {"b.zipper/bot.zip.zip": zipped({"bot.py": BOT})} | OTHERS,
        {"b.zipper": "bot.py"} | OF_OTHERS,
    ),
    "anonymous files, and a small id": (
        {"anon_Ab3xZ_81234567_bot.py": BOT, "anon_Ab3xZ_81234568_helper.py": ""}
        | {"ngbo_7_11_bot.py": BOT, "ngbo_7_12_helper.py": ""},
        {"anon": "bot.py", "ngbo": "bot.py"},
    ),
    "shared files": (
        {"_helper.py": "", "_amy.py": BOT, "venv/pyvenv.cfg": "", "._yan.py": ""} | OTHERS,
        {"_amy.py": 'choose is in "_amy.py", but no hand-in has such a name'} | OF_OTHERS,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_rule_reads_every_layout(layout):
    files, students = LAYOUTS[layout]
    lay_out({f"class/{name}": content for name, content in files.items()})
    lay_out({"class.zip": zipped(files)})
    assert found("class") == found("class.zip") == students


def test_a_bot_py_is_named_after_what_holds_it():
    lay_out({"amy.zip": zipped({"bot.py": BOT}), "bo/.git/HEAD": "", "bo/bot.py": BOT})
    assert found("amy.zip", "bo") == {"amy": "bot.py", "bo": "bot.py"}


@pytest.mark.parametrize("other", ["bot (1).py", "old/bot.py", ".bot.py", "work.ipynb"])
def test_the_work_beside_a_starter_is_named(other):
    code = '["def choose(view):\\n"]' if other.endswith("ipynb") else BOT
    lay_out({"class.zip": zipped({"amy/bot.py": BOT, f"amy/{other}": code} | OTHERS)})
    assert notes("class.zip")["amy"] == f'choose is also in "{other}", but the bot is "bot.py"'


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Q: answers.txt", "could lead out"),
        ("../../../out.py", "could lead out"),
        ("骰" * 90 + ".txt", "name is too long"),
        ("a/" * 21 + "notes.txt", "20 deep"),
        ("bot.py/inner.txt", "another of that name"),
        ("data.zip", "damaged"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_unpacked_is_left_out_with_a_note(name, why):
    lay_out({"class.zip": zipped({"amy/bot.py": BOT, f"amy/{name}": "x"} | OTHERS)})
    assert found("class.zip") == {"amy": "bot.py"} | OF_OTHERS
    assert why in notes("class.zip")["amy"]


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"../bot.py": BOT}, "could lead out"),
        ({"C:\\bot.py": BOT}, "could lead out"),
        ({"bot.py": BOT, "table": "#" * 2001}, "MB unpacked"),
        ({f"{number}.py": "" for number in range(31)}, "30 files"),
        ({"a/" * 20 + "bot.py": BOT}, "20 deep"),
        ({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"bot.py": ""})})})}, "3 deep"),
    ],
    ids=range(6),
)
def test_a_bad_hand_in_is_passed_over_and_costs_nobody_else(files, why, monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 2000)
    monkeypatch.setattr(unpacking, "MOST_FILES", 30)
    lay_out({"class/amy.zip": zipped(files), "class/bo.zip": zipped({"bot.py": BOT})})
    in_one_zip = {f"amy/{name}": content for name, content in files.items()}
    lay_out({"class.zip": zipped(in_one_zip | {"bo/bot.py": BOT})})
    for students in (found("class"), found("class.zip")):
        assert (why in students["amy"], students["bo"]) == (True, "bot.py")


def test_a_list_of_files_too_long_to_hold_is_not_read(monkeypatch):
    monkeypatch.setattr(unpacking, "_MOST_BYTES_OF_NAMES", 70_000)
    lay_out({"amy.zip": zipped({f".git/{number}": "" for number in range(2000)})})
    assert found("amy.zip") == {"amy": "it is a zip of far too many files"}


def test_a_class_past_its_limit_and_a_full_disk_blame_nobody(monkeypatch):
    lay_out({"class.zip": zipped({f"{number}.py": BOT for number in range(21)})})
    monkeypatch.setattr(unpacking, "MOST_FILES", 1)
    ran = run("tournament class.zip")
    assert (ran.code, "The class cannot be read" in ran.err) == (2, True)

    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfileobj", fill_up)
    ran = run("tournament class.zip")
    assert (ran.code, "space" in ran.err, "assed over" in ran.err) == (1, True, False)


def test_a_zip_keeps_execute_bits_and_makes_a_link_a_plain_file():
    link = ZipInfo("amy.py")
    link.external_attr = 0o120777 << 16
    program = ZipInfo("bo")
    program.external_attr = 0o100755 << 16
    lay_out({"class.zip": zipped({link: "../other.py", program: "#!/bin/sh"})})
    with open_field(["class.zip"], None) as field:
        amy, bo = field.players
        assert field.files[amy].read_text() == "../other.py"
        assert bo.agent.startswith("exec:")


@pytest.mark.parametrize(
    ("code", "remembers"),
    [
        (f"'Mine.'\nimport random\nLOW = (1, -2)\n{BOT}if __name__ == '__main__': print(1)", False),
        (COUNTS, True),
        (f"seen = []\n{BOT}", True),
        (f"import helper\n{BOT}", True),
        ("def choose(view, seen=[]): pass", True),
        ("def choose(view): choose.seen = 1", True),
        ("def choose(view): choose.__dict__.clear()", True),
        ("def choose(view): open('notes')", True),
        ("@cache\ndef choose(view): pass", True),
    ],
)
def test_only_a_bot_with_nowhere_to_keep_anything_counts_as_forgetful(code, remembers):
    lay_out({"amy.py": code})
    assert may_remember(Player("amy", "py:amy.py")) == remembers


@pytest.mark.slow
def test_a_bot_that_remembers_gets_the_same_marks_whatever_the_workers_or_the_clock(monkeypatch):
    lay_out({"class.zip": zipped({"amy.py": COUNTS, "bo.py": BOT})})
    command = "tournament class.zip bot:optimal --games 60 --seed 1 --target 20"
    command += " --until-decided --format json --jobs"
    monkeypatch.setattr(referee, "_PIECE_SECONDS", 0)
    assert run(f"{command} 1").json == run_process(f"{command} 2").json


@pytest.mark.slow
def test_each_student_gets_a_page_of_their_own_whose_command_repeats_their_mark():
    files = {
        "amy/mine.py": BOT,
        "boris/bot.py": "import helper",
        "boris/helper.py": "open('table.txt')",
        "boris/table.txt": "",
        "@cas/essay.pdf": "",
        "dora.py": "__import__('e' + 've')\n" + BOT,
        "eve.py": "1 / 0",
    }
    lay_out({"class.zip": zipped(files), "mine.py": BOT})
    keys = {"against": "bot:easy", "games": 10, "seed": 1, "target": 20}
    report = api.tournament("class.zip", feedback="out", **keys)
    assert [each["name"] for each in report["passed_over"]] == ["@cas"]
    rows = list(csv.DictReader(Path("out/marks.csv").read_text("utf-8-sig").splitlines()))
    pages = {row["name"]: Path("out", row["page"]).read_text() for row in rows}
    assert list(pages) == ["'@cas", "amy", "boris", "dora", "eve"]
    for name, page in pages.items():
        named = [word for word in ("@cas", "amy", "boris", "dora", "eve", ".zip") if word in page]
        assert named == [name.lstrip("'")]
    assert "has no function choose" in pages["boris"]  # It found the table beside it.
    assert "For example, holding" in pages["amy"]
    assert Path(rows[1]["bot"]) == Path("class.zip/amy/mine.py")
    again = run("", *shlex.split(pages["amy"].splitlines()[-1])[1:])
    assert f"{float(rows[1]['score']):.1%}" in again.out
    refused = run("tournament class.zip --feedback mine.py")
    assert (refused.code, "Cannot write feedback" in refused.err) == (2, True)
    assert (
        "Passed over: @cas: it has no bot.py"
        in run("tournament class.zip --games 2 --target 9").err
    )


def marked(files, **keys):
    """Mark a class against a built-in bot, and give the report, the marks and the pages."""
    lay_out({"class.zip": zipped(files)})
    keys = {"against": "bot:greedy", "games": 10, "seed": 1, "target": 20} | keys
    report = api.tournament("class.zip", feedback="out", **keys)
    rows = csv.DictReader(Path("out/marks.csv").read_text("utf-8-sig").splitlines())
    marks = {row["name"]: row for row in rows}
    pages = {name: Path("out", row["page"]).read_text() for name, row in marks.items()}
    players = {player["name"]: player for player in report["players"]}
    return players, marks, {name: " ".join(page.split()) for name, page in pages.items()}


@pytest.mark.slow
def test_the_marks_tell_namesakes_apart_and_keep_accents():
    apart = unicodedata.normalize("NFD", "Müller")
    files = {"kimdavid_301_1_a.txt": "", "kimdavid_302_2_bot.py": BOT, f"{apart}_9_3_b.py": BOT}
    _, marks, _ = marked(files | {"Participant_101_assignsubmission_file_/bot.py": BOT})
    ids = {name: row["id"] for name, row in marks.items()}
    assert ids == {"kimdavid": "301", "kimdavid#2": "302", "Müller": "9", "Participant": "101"}
    assert marks["Müller"]["page"] == "Müller-feedback.txt"


@pytest.mark.slow
@pytest.mark.parametrize("against", [None, "bot:greedy"])
def test_bots_that_made_every_move_alike_are_listed_but_on_no_page(against):
    renamed = BOT.replace("die", "face")
    bolder = BOT.replace("<= 2", "<= 3")
    files = {"amy.py": BOT, "ben.py": renamed, "dora.py": "from amy import choose"}
    players, marks, pages = marked(files | {"eli.py": bolder, "fay.py": COUNTS}, against=against)
    alike = {name: players[name]["plays_like"] for name in marks}
    assert alike == {
        "amy": ["ben", "dora"],
        "ben": ["amy", "dora"],
        "dora": ["amy", "ben"],
        "eli": [],
        "fay": [],
    }
    assert marks["amy"]["plays_like"] == "ben, dora"
    assert "ben" not in pages["amy"]


@pytest.mark.slow
@pytest.mark.parametrize("against", [None, "bot:greedy"])
def test_a_slow_bot_is_marked_on_its_games_and_changes_no_other_mark(against, monkeypatch):
    files = {"amy.py": BOT, "ben.py": BOT.replace("<= 2", "<= 1"), "cas.py": BOT.replace("2", "3")}
    before, _, _ = marked(files, games=200, against=against)
    monkeypatch.setattr(referee, "SECONDS_TO_THINK", 0.5)
    slow = "import time\ndef choose(view):\n    time.sleep(0.1)\n    return []"
    players, marks, pages = marked(files | {"bea.py": slow}, games=200, against=against)
    bea = players.pop("bea")
    assert players == before
    assert (bea["out_of_time"], bea["withdrawn"], 0 < bea["games"] < 20) == (True, None, True)
    assert float(marks["bea"]["score"]) == pytest.approx(bea["score"], abs=1e-4)
    assert marks["bea"]["note"] == f"out of time: marked on {bea['games']} games"
    assert "thinking time" in pages["bea"]


MISTAKES = {
    "def choose(view):\n    return input()": ("line 2", "take out input()"),
    "\ndef choose(view):\n    print([])": ("line 2", "must end in `return []`"),
    "def helper(): pass\ndef Choose(view): pass": ("line 2: def Choose", "in small letters"),
    "def choose():\n    return []": ("choose()", "write: def choose(view):"),
    "def choose(view):\n    return view.free": ("line 2", 'write: view["free"]'),
    "def choose(view):\n    return view['point']": ("line 2", 'Did you mean "points"?'),
    "def choose(view):\n    while True: pass": ("line 2: while True", "never ends"),
    "def choose(view): pass\nchoose()": ("line 2", "take your own call out"),
    "def choose(view):\nreturn []": ("line 2", "Indent"),
}


@pytest.mark.slow
def test_a_page_says_what_a_beginner_did_where_and_what_to_write():
    files = {f"s{number}.py": code for number, code in enumerate(MISTAKES)}
    files |= {"nell.ipynb": "", "tex/bot.py.txt": BOT, "amy.py": BOT}
    _, _, pages = marked(files, bot_timeout=0.4)
    for number, (where, advice) in enumerate(MISTAKES.values()):
        assert where in pages[f"s{number}"]
        assert advice in pages[f"s{number}"]
    assert "A notebook cannot be played" in pages["nell"]
    assert "turn on file name extensions" in pages["tex"]


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_path_that_is_not_utf_8_is_marked_like_any_other(jobs):
    odd = os.fsdecode(b"M\xfcller")
    lay_out({f"class/{odd}/bot.py": BOT, f"class/cas/{odd}.py": "def choose(v): 1 / 0"})
    lay_out({"class/amy.py": BOT})
    ran = run_process(f"tournament class --games 4 --jobs {jobs} --feedback out --format json")
    sound = [player["name"] for player in ran.json["players"] if not player["failure"]]
    assert (sorted(sound), len(list(Path("out").iterdir()))) == (["M\\udcfcller", "amy"], 4)


@pytest.mark.slow
def test_an_earlier_runs_pages_are_no_hand_in():
    lay_out({"class/download.zip": zipped(OTHERS)})
    command = "tournament class --games 2 --seed 1 --feedback class/pages --format json"
    first, second = (run(command).json for _ in range(2))
    assert (second, len(second["players"])) == (first, 2)


@pytest.mark.slow
def test_a_slow_bot_in_a_game_without_end_is_stopped_and_its_only_rival_is_told(monkeypatch):
    monkeypatch.setattr(referee, "SECONDS_TO_THINK", 0.1)
    monkeypatch.setattr(own_bots, "_SECONDS_TO_FINISH", 0.1)
    greedy = "def choose(view):\n    return view['free']"
    slow = "import time\ndef choose(view):\n    time.sleep(0.1)\n    return view['free']"
    lay_out({"class/amy.py": greedy, "class/ben.py": slow})
    ran = run("tournament class --feedback out")
    assert (ran.code, "ben ran out of thinking time" in ran.out) == (1, True)
    assert "amy,,,,0,no mark: none of its games count" in Path("out/marks.csv").read_text()


@pytest.mark.slow
def test_the_marks_name_a_gathered_bot_as_it_was_handed_in():
    _, marks, _ = marked(CANVAS)
    assert marks["leeamy"]["bot"] == "class.zip/leeamy_LATE_101_9001_bot-1.py"
