"""Fitting and predicting against scikit-learn, YDF and Weka; memory; and how both scale.

A fit goes from a DataFrame to a full-depth tree, encoding included.
"""

from __future__ import annotations

import re
import tempfile
import tracemalloc
from functools import partial
from typing import Any

import pandas as pd
import ydf
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import id3core
from benchmarks.accuracy import reference_tables
from benchmarks.common import categories, faster, has_shared, numbers, seconds, show
from tests.weka import WEKA, j48

MB = 1e6


def scikit_learn(frame: pd.DataFrame) -> Any:
    x = frame.drop(columns="y")
    encoder = [OrdinalEncoder()] if x.select_dtypes("str").size else []
    return make_pipeline(*encoder, DecisionTreeClassifier(criterion="entropy")).fit(x, frame["y"])


def cart_learner(frame: pd.DataFrame) -> Any:
    settings = {"max_depth": -1, "min_examples": 1, "validation_ratio": 0.0, "num_threads": 2}
    return ydf.CartLearner(label="y", **settings).train(frame, verbose=0)


def peak_bytes(frame: pd.DataFrame) -> int:
    """What Python and NumPy hold at the height of a fit, beyond the frame itself."""
    tracemalloc.start()
    id3core.fit(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def race(name: str, frame: pd.DataFrame, goals: tuple[str, str] = ("", "")) -> None:
    ours = seconds(partial(id3core.fit, frame), 3)
    faster(f"Fit {name}", ours, "scikit-learn", seconds(partial(scikit_learn, frame)), goals[0])
    faster("", ours, "YDF", seconds(partial(cart_learner, frame)), goals[1])


def against_peers() -> None:
    for n_classes in (2, 5):
        race(
            f"200,000 x 20 numbers, {n_classes} classes",
            numbers(200_000, 20, n_classes),
            ("8x", "3x"),
        )
    for n_classes in (2, 5):
        text = categories(1_000_000, 20, n_classes)
        race(f"1,000,000 x 20 categories, {n_classes} classes", text, ("8x", "8x"))
    new = categories(1_000_000, seed=0).drop(columns="y").sample(frac=1, random_state=1)
    ours, theirs = (
        seconds(partial(grow(text).predict, new), 2) for grow in (id3core.fit, scikit_learn)
    )
    faster("Predict 1,000,000 rows of text", ours, "scikit-learn", theirs, "2x")


def other_shapes() -> None:
    race("5,000 x 1,000 numbers", numbers(5_000, 1_000, 3, seed=1))
    race("100,000 x 20 numbers, 26 classes", numbers(100_000, 20, 26, seed=2))
    race("20,000 x 10 of 1,000 values", categories(20_000, 10, 3, 1_000, seed=3))
    race("3,000 rows, 2,999 levels deep", pd.DataFrame({"x": range(3000), "y": [0, 1] * 1500}))
    race("150 x 5 numbers", numbers(150, 5, 3, seed=4))
    holed = numbers(200_000, blanks=0.1)
    took = seconds(partial(id3core.fit, holed))
    show(
        "Fit 200,000 x 20 numbers, a tenth blank",
        f"{took:.1f} s, {peak_bytes(holed) / MB:.0f} MB",
        "under 2 GB",
    )


def against_weka() -> None:
    if not has_shared("C4.5") or not WEKA.exists():
        return
    for name, frame, known in reference_tables():
        if name in ("adult", "connect-4", "letter"):
            with tempfile.TemporaryDirectory() as folder:
                printed = "".join(j48(frame, folder) for _ in range(2))
            theirs = min(map(float, re.findall(r"build model: ([\d.]+)", printed)))
            ours = seconds(partial(id3core.fit, frame, algorithm="c45", kinds=known["kinds"]), 3)
            faster(f"C4.5 on {name}", ours, "J48", theirs, "2x")


def scaling() -> None:
    for make, n_rows in ((numbers, 200_000), (categories, 1_000_000)):
        base = n_rows // 10
        frames = {"base": make(base), "rows": make(n_rows), "columns": make(base, 200)}
        times = {name: seconds(partial(id3core.fit, frame), 3) for name, frame in frames.items()}
        peaks = {name: peak_bytes(frame) for name, frame in frames.items()}
        ratio = peaks["rows"] / frames["rows"].memory_usage(deep=True).sum()
        show(
            f"Peak memory, {n_rows:,} x 20 {make.__name__}",
            f"{ratio:.1f}x the DataFrame",
            "at most 3x",
        )
        for more in ("rows", "columns"):
            time, memory = (figures[more] / figures["base"] for figures in (times, peaks))
            growth = f"{time:.1f}x the time, {memory:.1f}x the memory"
            show(f"Ten times the {more} of {base:,} x 20 {make.__name__}", growth, "15x, 11x")


def run() -> None:
    for part in (against_peers, against_weka, scaling, other_shapes):
        part()


if __name__ == "__main__":
    run()
