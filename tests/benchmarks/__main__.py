"""Run the benchmarks: `python -m tests.benchmarks [NAME...]`, where bench_NAME.py has `main`."""

import sys
from importlib import import_module

from tests.benchmarks.measure import HERE, fresh_home, misses

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
for name in names:
    print(f"\n{name}")
    with fresh_home():
        import_module(f"tests.benchmarks.bench_{name}").main()
sys.exit(bool(misses))
