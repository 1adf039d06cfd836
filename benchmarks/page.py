"""The page against a bare Streamlit page, in Chromium. Each figure is a median."""

from __future__ import annotations

import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.common import ROOT, categories, numbers, show
from benchmarks.stopwatch import BARE, bare_click, until_changed
from tests.browser import Visitor, launch, serve

ROOT_NODE = '[data-box="n0"]'


def mixed(n_rows: int, seed: int) -> pd.DataFrame:
    """Six columns of text, five of numbers, and a noisy class."""
    frame = numbers(n_rows, 5, 3, seed=seed).round(2)
    text = categories(n_rows, 6, seed=seed).drop(columns="y").add_prefix("c")
    return pd.concat([text, frame], axis=1)


def slower(work: str, ours: list[float], bare: list[float], goal: str) -> None:
    ours_ms, bare_ms = 1000 * median(ours), 1000 * median(bare)
    show(
        work,
        f"{ours_ms / bare_ms:.1f}x a bare page ({ours_ms:.0f} ms against {bare_ms:.0f} ms)",
        goal,
    )


def first_paint(browser: Any, script: Path, selector: str) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with serve(script=script) as (url, _):
        page.goto(url)
        page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
        took = time.perf_counter() - start
        page.close()
    return took


def upload(page: Any, file: Path, selector: str) -> float:
    box = page.get_by_test_id("stSidebar").locator("input[type=file]")
    return until_changed(page, selector, partial(box.set_input_files, file))


def clicks(user: Visitor) -> dict[str, list[float]]:
    page = user.page

    def timed(selector: str, action: Any) -> float:
        took = until_changed(page, selector, action)
        user.settle()
        return took

    def tab(name: str, selector: str) -> float:
        return timed(selector, page.get_by_role("tab", name=name).click)

    boxes = page.locator('g.node[data-box^="n"]')
    found = {"Click a node": [timed(".id3-panel", boxes.nth(n % 7).click) for n in range(1, 15)]}
    tabs = [("Rules", ".st-key-rules"), ("Classify", ".id3-answer"), ("Explore", ".id3-panel")]
    found["Change tab"] = [tab(*each) for each in tabs * 4]
    user.tab("Classify")
    found["Classify"] = []
    for value in ("-3", "3") * 5:
        page.get_by_label("x0", exact=True).fill(value)
        found["Classify"].append(timed(".id3-answer", partial(page.keyboard.press, "Enter")))
    return found


def edits(user: Visitor) -> list[float]:
    user.tab("Data")
    times = []
    for row in range(5):
        edit = partial(user.edit, row, 11, str(7 + row), wait=False)
        times.append(until_changed(user.page, ROOT_NODE, edit))
        user.settle()
    return times


def run() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = launch(playwright)
        pairs = [
            (first_paint(browser, ROOT / "app.py", "g.node"), first_paint(browser, BARE, "#clicks"))
            for _ in range(5)
        ]
        slower("From the command to the first tree", *map(list, zip(*pairs, strict=True)), "1.5x")
        files = [Path(folder, f"{seed}.csv") for seed in range(6)]
        for seed, file in enumerate(files):
            mixed(1_000_000 if seed == 5 else 50_000, seed).to_csv(file, index=False)
        with serve(script=BARE) as (url, _):
            bare = Visitor(browser, url, ready="#clicks")
            bare_clicks, bare_uploads = [], []
            for _ in range(15):
                bare_clicks.append(bare_click(bare.page))
                bare.settle()
            for file in files[:5]:
                bare_uploads.append(upload(bare.page, file, "#shown"))
                bare.settle()
            bare.context.close()
        with serve() as (url, _):
            user = Visitor(browser, url)
            uploads = []
            for file in files[:5]:
                uploads.append(upload(user.page, file, ROOT_NODE))
                user.settle()
            slower("Upload to the tree, 50,000 rows", uploads, bare_uploads, "3x")
            for work, times in clicks(user).items():
                slower(f"{work}, 50,000 rows", times, bare_clicks, "2x")
            slower("Cell edit to the tree, 50,000 rows", edits(user), bare_uploads, "3x")
            user.tab("Explore")
            show(
                "Upload to the tree, 1,000,000 rows",
                f"{upload(user.page, files[5], ROOT_NODE):.1f} s",
            )
            user.settle()
            for work, times in clicks(user).items():
                slower(f"{work}, 1,000,000 rows", times, bare_clicks, "5x")


if __name__ == "__main__":
    run()
