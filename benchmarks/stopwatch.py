"""Timing in the browser, from the user's last input to the change on the page."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from benchmarks.common import ROOT

BARE = ROOT / "benchmarks" / "bare_page.py"

ARM = """selector => {
    const seen = () => [...document.querySelectorAll(selector)].map(e => e.textContent).join();
    const before = seen();
    let start;
    const mark = event => { start = event.timeStamp; };
    const events = ["pointerup", "keydown", "change"];
    events.forEach(name => document.addEventListener(name, mark, true));
    globalThis.stopwatch = new Promise((resolve, reject) => {
        const watcher = new MutationObserver(() => {
            if (start === undefined || !seen() || seen() === before) return;
            watcher.disconnect();
            events.forEach(name => document.removeEventListener(name, mark, true));
            resolve((performance.now() - start) / 1000);
        });
        watcher.observe(document.body, {subtree: true, childList: true, characterData: true});
        setTimeout(() => reject(new Error(`nothing changed in ${selector}`)), 120000);
    });
}"""


def until_changed(page: Any, selector: str, action: Callable[[], Any]) -> float:
    """Seconds until the text under `selector` is different."""
    page.evaluate(ARM, selector)
    action()
    return page.evaluate("stopwatch")


def bare_click(page: Any) -> float:
    return until_changed(page, "#clicks", page.get_by_role("button", name="Click").click)


def as_upload(name: str, data: bytes) -> dict[str, Any]:
    return {"name": name, "mimeType": "text/csv", "buffer": data}
