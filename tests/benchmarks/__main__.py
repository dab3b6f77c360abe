"""Run the benchmarks: `python -m tests.benchmarks [NAME...]`, where bench_NAME.py has `main`."""

import compileall
import sys
from importlib import import_module

from tests.benchmarks.measure import HERE, fresh_home, misses

# An installed copy has its bytecode, so a checkout must not be timed compiling.
compileall.compile_dir(HERE.parents[1] / "tuple_out_cli", quiet=1)
names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
for name in names:
    print(f"\n{name}")
    with fresh_home():
        import_module(f"tests.benchmarks.bench_{name}").main()
sys.exit(bool(misses))
