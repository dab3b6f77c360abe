"""Hand-ins as course sites deliver them, marks that repeat, and feedback."""

import csv
import io
import shlex
import tempfile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

from tests.harness import run, run_process
from tuple_out_cli import api
from tuple_out_cli.core.players import Player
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
OF_CLASSROOM = {"amy-l": "play.py", "bo": "it is empty"}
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


def test_one_students_zip_or_repository_is_one_entrant():
    lay_out({"amy.zip": zipped({"mine.py": BOT, "helper.py": ""})})
    lay_out({"bo/.git/HEAD": "", "bo/README.md": "", "bo/bot.py": BOT})
    assert found("amy.zip", "bo") == {"amy": "mine.py", "bo": "bot.py"}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"no zip", "damaged"),
        (zipped({"../bot.py": BOT}), "leads out"),
        (zipped({"C:\\bot.py": BOT}), "leads out"),
        (zipped({"bot.py": "#" * 2001}), "MB unpacked"),
        (zipped({f"{number}.py": "" for number in range(11)}), "10 files"),
        (zipped({"a/" * 20 + "bot.py": BOT}), "20 deep"),
        (zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"bot.py": ""})})})}), "3 deep"),
    ],
    ids=range(7),
)
def test_a_bad_zip_is_passed_over_and_costs_nobody_else(content, why, monkeypatch):
    monkeypatch.setattr(unpacking, "MOST_BYTES", 2000)
    monkeypatch.setattr(unpacking, "MOST_FILES", 10)
    lay_out({"class/amy.zip": content, "class/bo.zip": zipped({"bot.py": BOT})})
    students = found("class")
    assert (why in students["amy"], students["bo"]) == (True, "bot.py")


def test_a_link_in_a_zip_becomes_a_plain_file():
    link = ZipInfo("bot.py")
    link.external_attr = 0o120777 << 16
    lay_out({"amy.zip": zipped({link: "../other.py"})})
    with unpacking.Unpacker() as unpacker:
        assert (unpacker.opened(Path("amy.zip")) / "bot.py").read_text() == "../other.py"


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
    assert "open(Path(__file__).parent / 'table.txt')" in pages["boris"]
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
