"""The selected node's panel. The other nodes in view send theirs ahead of a click."""

from __future__ import annotations

import time
from collections.abc import Callable, Set

import streamlit as st

from id3core.export.panel import node_panel
from id3core.gains import NodeGains, gains_if_mixed
from id3core.messages import Message
from id3core.ui.components import html, mount, token_of
from id3core.ui.focus import Focus
from id3core.ui.widgets import remembered

# What is worked out ahead is bounded, since it may never be asked for.
_MOST_NODES, _MOST_LINES, _MOST_CELLS = 30, 1000, 4_000_000


def _escaped(
    focus: Focus,
    node: int,
    gains: NodeGains | None,
    hidden: bool = False,
    lead: Message | None = None,
) -> str:
    return node_panel(
        focus.model,
        focus.tree,
        node,
        gains,
        focus.session.language,
        every_figure=focus.session.view.get("every_figure", False),
        hidden=hidden,
        switchable=True,
        lead=lead,
    )


def show(focus: Focus, hidden: bool, select: Callable[[int], object], lead: Message | None) -> None:
    def pick(box: str) -> None:
        if box.startswith("n"):
            select(int(box[1:]))
        else:
            focus.switch_tie(int(box[1:]))

    escaped = _escaped(focus, focus.node, focus.gains, hidden, lead)
    # The browser may be showing another panel, so the same one counts as news too.
    html("panel", escaped, (focus.tree, focus.node), pick, sent=str(time.monotonic_ns()))
    if focus.gains and not hidden:
        remembered(st.toggle, "explore.every_figure", False, key="every_figure")


def send_ahead(focus: Focus, shown: Set[int]) -> None:
    session, model, tree = focus.session, focus.model, focus.tree
    key = tree, session.language, session.view.get("every_figure", False)
    known: dict[int, str] = session.jobs.memo("panels", key, dict)
    panels, cells, width = {}, 0.0, len(tree.schema.features)
    for node in sorted(shown)[: min(_MOST_NODES, _MOST_LINES // width)]:
        if (cells := cells + tree.nodes.weight[node] * width) > _MOST_CELLS:
            break
        if node not in known:
            known[node] = _escaped(focus, node, gains_if_mixed(model, tree, node))
        panels[str(node)] = known[node]
    with st.container(key="ahead"):
        mount("ahead", "ahead-component", {"tree": token_of(tree), "panels": panels})
