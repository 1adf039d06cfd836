"""Auto against Weka's J48 and scikit-learn on the twenty reference tables, and what Auto costs.

Given a folder of tables, it compares Auto with C4.5 on those instead.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import id3core
from benchmarks.common import SHARED, has_shared, numbers, seconds, show


def reference_tables() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    for path in sorted((SHARED / "uci").glob("*.csv")):
        known = json.loads((SHARED / "reference" / f"{path.stem}.json").read_text("utf-8"))
        types = {name: float if kind == "number" else str for name, kind in known["kinds"].items()}
        yield path.stem, pd.read_csv(path, dtype=types, keep_default_na=False, na_values=""), known


def measure(frame: pd.DataFrame, algorithm: str, kinds: Any) -> tuple[float, int]:
    """Accuracy pooled over ten fixed folds, and the leaves of the tree of the whole table."""
    fold = np.argsort(np.random.RandomState(0).permutation(len(frame))) % 10
    right = 0
    for number in range(10):
        tree = id3core.fit(frame[fold != number], algorithm=algorithm, kinds=kinds)
        test = frame[fold == number]
        right += (tree.predict(test) == test.iloc[:, -1]).sum()
    return right / len(frame), id3core.fit(frame, algorithm=algorithm, kinds=kinds).n_leaves


def summarise(rows: dict[str, dict[str, float]], peer: str) -> None:
    table = pd.DataFrame(rows).T
    print(table.to_string(float_format="{:.4g}".format))
    means = [f"{name} {100 * table[name].mean():.2f}%" for name in table if "leaves" not in name]
    show("Mean accuracy", ", ".join(means))
    ratio = np.exp(np.log(table["Auto leaves"] / table[f"{peer} leaves"]).mean())
    show(f"Auto's leaves to {peer}'s, geometric mean", f"{ratio:.3f}")


def run_folder(folder: Path) -> None:
    rows = {}
    for path in sorted(folder.iterdir()):
        table = id3core.read_table(path)
        frame = table.frame.dropna(subset=table.names[-1])
        kinds = {**table.kinds, table.names[-1]: "category"}
        auto, c45 = (measure(frame, algorithm, kinds) for algorithm in ("auto", "c45"))
        rows[path.stem] = {
            "Auto": auto[0],
            "C4.5": c45[0],
            "Auto leaves": auto[1],
            "C4.5 leaves": c45[1],
        }
    summarise(rows, "C4.5")


def run() -> None:
    timed = {"1,000,000 x 20 numbers": numbers(1_000_000)}
    if has_shared("accuracy"):
        rows = {}
        for name, frame, known in reference_tables():
            accuracy, leaves = measure(frame, "auto", known["kinds"])
            rows[name] = {
                "Auto": accuracy,
                "J48": known["j48"]["cv_accuracy"],
                "scikit-learn": known["sklearn"]["cv_accuracy"],
                "Auto leaves": leaves,
                "J48 leaves": known["j48"]["leaves"] - known["j48"]["empty_leaves"],
            }
            timed |= {name: frame} if name == "adult" else {}
        summarise(rows, "J48")
    for name, frame in timed.items():
        auto, cart = (seconds(partial(id3core.fit, frame, algorithm=a)) for a in ("auto", "cart"))
        show(f"Auto on {name}", f"{auto / cart:.1f}x one CART fit ({auto:.2f} s)", "at most 12x")


if __name__ == "__main__":
    run_folder(Path(sys.argv[1])) if sys.argv[1:] else run()
