import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)  # As in the program, looking for cycles so often only costs time.
# A run started in the background ignores these, and so would every program that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

_STEADY = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **_STEADY)
settings.register_profile("thorough", max_examples=2000, **_STEADY)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """Every test starts with no records, in an empty folder, on default terminal settings."""
    monkeypatch.setenv("TUPLE_OUT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TUPLE_OUT_DEBUG", "1")
    for name in ("COLUMNS", "LINES", "FORCE_COLOR", "NO_COLOR", "PYTHONIOENCODING"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def results_believed(monkeypatch):
    """Let a test make results up, without the turns that would lead to them."""
    monkeypatch.setattr("tuple_out_cli.records.index.why_unsound", lambda game: None)
