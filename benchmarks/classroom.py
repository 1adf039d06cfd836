"""Thirty browsers at once, with the public limits: errors, mix-ups, memory and slow clicks.

Each visitor has a table of its own, and clicks, edits or classifies every few seconds. In the last
class one more visitor brings the largest table allowed, and asks for Auto and a huge export.

Thirty browsers can use up a small machine. So a few have one to themselves, with the others at the
lowest priority, and their clicks are also reported apart.
"""

from __future__ import annotations

import asyncio
import os
import random
import re
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from playwright.async_api import Error, async_playwright

from benchmarks.common import numbers, show
from benchmarks.page import ROOT_NODE, mixed
from benchmarks.stopwatch import ARM, BARE, as_upload
from tests.browser import launch, serve

VISITORS, FAVOURED, PAUSE = 30, 4, (2, 6)  # seconds between one visitor's actions


@dataclass
class Outcome:
    clicks: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)
    megabytes: float = 0
    server_cores: float = 0
    busy_cores: float = 0  # of the machine, browsers included

    def slow_click(self, *kinds: str) -> float:
        times = [time for kind in kinds or self.clicks for time in self.clicks[kind]]
        return 1000 * float(np.percentile(times, 95))

    @property
    def waits(self) -> str:
        kinds = ", ".join(
            f"{len(times)} on a {kind} in {self.slow_click(kind):.0f} ms"
            for kind, times in self.clicks.items()
        )
        return f"95% of clicks in {self.slow_click():.0f} ms ({kinds})"

    def __str__(self) -> str:
        return (
            f"{self.waits}, {self.megabytes:.0f} MB, "
            f"server {self.server_cores:.2f} of {self.busy_cores:.2f} busy cores, "
            f"faults: {self.faults or 'none'}"
        )


async def timed(page: Any, selector: str, action: Awaitable[Any]) -> float:
    await page.evaluate(ARM, selector)
    await action
    return await page.evaluate("stopwatch")


async def bring(page: Any, frame: Any, selector: str) -> None:
    file = as_upload("table.csv", frame.to_csv(index=False).encode())
    await timed(page, selector, page.locator("input[type=file]").first.set_input_files(file))


def table_of(number: int) -> Any:
    frame = mixed(random.Random(number).randint(500, 5000), number)
    return frame.assign(y=f"visitor{number}-" + frame["y"].astype(str))


async def bare_visit(page: Any, number: int, pause: Any, outcome: Outcome) -> None:
    await bring(page, table_of(number), "#shown")
    while await pause():
        outcome.clicks["button"].append(
            await timed(page, "#clicks", page.get_by_role("button", name="Click").click())
        )


async def visit(page: Any, number: int, pause: Any, outcome: Outcome) -> None:
    async def tab(name: str, selector: str) -> bool:
        outcome.clicks["tab"].append(
            await timed(page, selector, page.get_by_role("tab", name=name).click())
        )
        return await pause()

    await bring(page, table_of(number), ROOT_NODE)
    row = 0
    while await pause():
        # Rounds differ in length, or all thirty would open the grid in the same few seconds.
        for box in ("n1", "n2", "n0") * (1 + (number + row) % 4):
            node = page.locator(f'g.node[data-box="{box}"]')
            outcome.clicks["node"].append(await timed(page, ".id3-panel nav", node.click()))
            if not await pause():
                return
        if not await tab("Data", ".st-key-root-panel"):
            return
        await page.locator(".dvn-scroller").click(position={"x": 60, "y": 49 + 28 * (row % 12)})
        await asyncio.sleep(1)
        for key in ["ArrowRight"] * 12 + ["Enter"]:
            await page.keyboard.press(key, delay=60)
        await page.locator(".gdg-input").fill(f"visitor{number}-new{(row := row + 1)}")
        await timed(page, ".st-key-root-panel", page.keyboard.press("Enter"))
        if not (await pause() and await tab("Classify", ".id3-answer")):
            return
        for value in ("-3", "3"):
            await page.get_by_label("x0", exact=True).fill(value)
            await page.keyboard.press("Enter")
            await pause()
        if set(re.findall(r"visitor(\d+)-", await page.content())) != {str(number)}:
            outcome.faults.append("mixed-up data")
        if await page.get_by_test_id("stException").count():
            outcome.faults.append("an exception")
        await tab("Explore", ".st-key-panel")


async def heavy_visit(page: Any, number: int, pause: Any, outcome: Outcome) -> None:
    await bring(page, numbers(50_000, 11, 5, blanks=0.1).round(4), ROOT_NODE)
    await pause()
    await page.get_by_role("tab", name="Export").click()
    for choice in ("Code", "SQL query"):
        await page.get_by_text(choice, exact=True).first.click()
    await page.get_by_role("button", name="predict.sql").wait_for()
    await page.get_by_text("Auto", exact=True).click()
    while await pause():
        pass


async def one_class(
    url: str, server: int, visits: list[Callable[..., Any]], seconds: float
) -> tuple[Outcome, Outcome]:
    outcome, seated = Outcome(), asyncio.Barrier(len(visits) + 1)
    favoured = Outcome(faults=outcome.faults)

    async def watch_memory() -> None:
        process = psutil.Process(server)
        while True:
            try:
                used = sum(p.memory_info().rss for p in (process, *process.children()))
                outcome.megabytes = max(outcome.megabytes, used / 1e6)
            except psutil.NoSuchProcess:  # a layout process has just been replaced
                continue
            await asyncio.sleep(0.2)

    async def load() -> None:
        process = psutil.Process(server)
        await asyncio.wait_for(seated.wait(), 600)
        process.cpu_percent(), psutil.cpu_percent(percpu=True)
        await asyncio.sleep(seconds)
        outcome.server_cores = process.cpu_percent() / 100
        outcome.busy_cores = sum(psutil.cpu_percent(percpu=True)) / 100

    async def attend(browser: Any, number: int) -> None:
        chance, end = random.Random(number), None

        async def pause() -> bool:
            nonlocal end
            if end is None:  # the lesson starts when everyone has a table
                await asyncio.wait_for(seated.wait(), 300)
                end = time.monotonic() + seconds
            await asyncio.sleep(chance.uniform(*PAUSE))
            return time.monotonic() < end

        await asyncio.sleep(number)
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(120_000)
        try:
            await page.goto(url)
            await page.locator("g.node, #clicks").first.wait_for()
            await visits[number](page, number, pause, favoured if number < FAVOURED else outcome)
        except (Error, TimeoutError) as error:
            outcome.faults.append(str(error)[:300])

    async with async_playwright() as playwright:
        others = set(psutil.Process().children(recursive=True))
        crowd = await launch(playwright)
        for process in set(psutil.Process().children(recursive=True)) - others:
            for thread in process.threads():
                with suppress(ProcessLookupError):
                    os.setpriority(os.PRIO_PROCESS, thread.id, 19)
        own, watcher = await launch(playwright), asyncio.create_task(watch_memory())
        browsers = [own] * FAVOURED + [crowd] * (len(visits) - FAVOURED)
        await asyncio.gather(load(), *map(attend, browsers, range(len(visits))))
        watcher.cancel()
    for kind, times in favoured.clicks.items():
        outcome.clicks[kind] += times
    return outcome, favoured


def run(seconds: float = 300, n_classes: int = 3) -> None:
    with serve(script=BARE) as (url, server):
        bare, bare_own = asyncio.run(one_class(url, server.pid, [bare_visit] * VISITORS, seconds))
    show("A class on the bare page", str(bare))
    show("  those with a browser of their own", bare_own.waits)
    classes = {f"Class {n + 1}": [visit] * VISITORS for n in range(n_classes)}
    classes["A class and the largest table"] = [*[visit] * VISITORS, heavy_visit]
    with serve(ID3_LIMITS="public") as (url, server):
        for name, visits in classes.items():
            ours, own = asyncio.run(one_class(url, server.pid, visits, seconds))
            ratio = ours.slow_click() / bare.slow_click()
            show(name, f"{ratio:.1f}x: {ours}", "3x, 690 MB, no faults")
            ratio = own.slow_click() / bare_own.slow_click()
            show("  those with a browser of their own", f"{ratio:.1f}x: {own.waits}")


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
