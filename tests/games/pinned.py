"""Digests of seeded games, which no later release may change.

Each game's folder has a pinned.json of commands and digests, taken from release 1.1.0.
"""

import hashlib
import json
import shutil
from pathlib import Path

from tests.harness import ROOT, home, run, timeless

# In the games that people play, each of these lines is a move or is refused at no cost.
TYPED = "r\n1\n1 2\np\nr\n2\ns\n3 4\n" * 40 + "q\n"


def pinned_games():
    """Each command with its digest."""
    pinned = {}
    for path in sorted(Path(__file__).parent.glob("*/pinned.json")):
        pinned.update(json.loads(path.read_text("utf-8")))
    return pinned


def digest_of(command):
    # Two presets have been mended since, so these are played as they then were.
    shutil.copytree(
        ROOT / "tests/games/tuple_out/pinned_presets", home() / "variants", dirs_exist_ok=True
    )
    records = run(f"{command} --seed 2026 --no-record --format jsonl", typed=TYPED).lines
    assert records
    text = json.dumps([timeless(record) for record in records])
    return hashlib.sha256(text.encode()).hexdigest()[:16]
