"""Whatever a class hands in, nobody vanishes and nobody pays for another's fault."""

import csv
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.classroom.test_hand_ins import lay_out, zipped
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.contests.entrants import open_field

NAMES = ["amy", "Bo Li", "cas.v2", "Müller", "李", "o'neil,x", "_dora", ".eve", "bot", "hw_1_2_x"]
PLACES = ["", "", "src/", "my work/old/", ".cache/", "venv/"]
CODE_FILES = ["bot.py", "bot.py", "mine.py", "bot (1).py", "BOT.PY", "bot.py.txt"]
JUNK = ["README.md", ".git/HEAD", ".DS_Store", "pyvenv.cfg", "out_2026_1015_x.csv", "_util.py"]
FILES = st.lists(
    st.tuples(st.sampled_from(PLACES), st.sampled_from(CODE_FILES + JUNK)),
    min_size=1,
    max_size=3,
    unique=True,
)
SHAPES = st.sampled_from(["file", "folder", "zip", "zip in a folder"])
STUDENTS = st.lists(
    st.tuples(st.sampled_from(NAMES), SHAPES, FILES),
    min_size=2,
    max_size=4,
    unique_by=lambda s: s[0],
)
SITES = st.sampled_from([None, "moodle", "canvas"])
WRAPPERS = st.sampled_from(["", "hand-ins/", "2026/all/"])


def code_of(number, copy):
    """Give a bot that plays as no other student's does, and says whose it is."""
    move = f"view['free'][:1] * (view['points'] < {8 + 2 * number})"
    return f"def choose(view):  # {number} {copy}\n    return {move}\n"


def hand_in(number, student, site):
    """Give one student's files as a site delivers them, and the names of those with `choose`."""
    name, shape, chosen = student
    if shape == "file":
        chosen = [("", f"{name}.py" if site is None else "mine.py")]
    files = {
        place + file: "" if file in JUNK else code_of(number, copy)
        for copy, (place, file) in enumerate(chosen)
    }
    bots = {code: Path(path).name for path, code in files.items() if code}
    if shape.startswith("zip") or (site == "canvas" and shape == "folder"):
        files = {"work.zip": zipped(files)}
    if site == "moodle":
        return {f"{name}_{number}_assignsubmission_file_/{p}": c for p, c in files.items()}, bots
    if site == "canvas":
        return {f"{name}_{number}_9{number}_{path}": code for path, code in files.items()}, bots
    if shape in ("file", "zip"):
        ((path, content),) = files.items()
        return {name + Path(path).suffix: content}, bots
    return {f"{name}/{path}": content for path, content in files.items()}, bots


def made_up(students, site, wrapper):
    files = {}
    bots = {}
    for number, student in enumerate(students):
        own_files, own_bots = hand_in(number, student, site)
        files |= {wrapper + path: content for path, content in own_files.items()}
        bots |= own_bots
    return files, bots


def read(path):
    """Give the code that is entered for each student, and the notes on their hand-in."""
    with open_field([path, "bot:easy", "bot:easy"], None) as field:
        code = {player.name: file.read_text() for player, file in field.files.items()}
        return {name: (code.get(name), *each.notes) for name, each in field.hand_ins.items()}


@given(STUDENTS, SITES, WRAPPERS)
def test_a_zip_gives_what_its_folder_gives_and_every_bot_is_entered_or_named(
    students, site, wrapper
):
    files, bots = made_up(students, site, wrapper)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        lay_out({f"class/{path}": content for path, content in files.items()})
        lay_out({"class.zip": zipped(files)})
        found = read("class")
        assert read("class.zip") == found
    entered = [code for code, *_ in found.values()]
    named = " ".join(f"{name} {notes}" for name, (_, *notes) in found.items())
    for code, file in bots.items():
        assert code in entered or file in named


SPOILS = [b"", b"def choose(:", b"def choose(view): 1 / 0", b"PK\x03\x04 torn"]


def marks_of(files):
    lay_out({"class.zip": zipped(files)})
    api.tournament("class.zip", against="bot:easy", games=4, seed=1, target=12, feedback="out")
    rows = csv.DictReader(Path("out/marks.csv").read_text("utf-8-sig").splitlines())
    # Whom a bot plays like is the one cell that speaks of other hand-ins.
    return {row["name"]: row | {"plays_like": ""} for row in rows}


@pytest.mark.slow
@given(STUDENTS, SITES, WRAPPERS, st.sampled_from(SPOILS))
@settings(max_examples=10)
def test_spoiling_one_hand_in_changes_no_other_students_row(students, site, wrapper, spoil):
    honest = [("yan", "file", []), ("zoe", "file", [])]
    files, _ = made_up([("kit", *students[0][1:]), *students[1:], *honest], site, wrapper)
    kits = {path: spoil for path in files if path.startswith(f"{wrapper}kit")}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        before = marks_of(files)
        after = marks_of(files | kits)
    assert after.pop("kit")["note"]
    del before["kit"]
    assert after == before
