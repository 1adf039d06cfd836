"""The command line against a script that does the same with pandas and scikit-learn."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import ROOT, faster, numbers, seconds, show

PEER = """import sys, pandas, sklearn.tree as tree
frame = pandas.read_csv(sys.argv[1])
tree.DecisionTreeClassifier(criterion="entropy").fit(frame.iloc[:, :-1], frame["y"])"""


def timed(*words: object) -> float:
    command = [sys.executable, *map(str, words)]
    return seconds(partial(subprocess.run, command, cwd=ROOT, check=True, capture_output=True), 2)


def run() -> None:
    ours = partial(timed, "-m", "id3core")
    show("id3core --help", f"{ours('--help'):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        table, tree, scored = (Path(folder, name) for name in ("table.csv", "tree.json", "out.csv"))
        for n_rows in (150, 200_000):
            numbers(n_rows, seed=6).round(4).to_csv(table, index=False)
            peer = timed("-c", PEER, table)
            faster(
                f"id3core fit, {n_rows:,} x 20", ours("fit", table, "-o", tree), "the script", peer
            )
            show(f"id3core gains, {n_rows:,} x 20", f"{ours('gains', table):.2f} s")
            show(
                f"id3core predict, {n_rows:,} x 20",
                f"{ours('predict', tree, table, '-o', scored):.2f} s",
            )


if __name__ == "__main__":
    run()
