"""`python -m benchmarks` prints every figure. Name some parts to run only those."""

import sys
from importlib import import_module

PARTS = ("engine", "reading", "command_line", "accuracy", "page", "classroom")

for part in sys.argv[1:] or PARTS:
    print(f"\n== {part}", flush=True)
    import_module(f"benchmarks.{part}").run()
