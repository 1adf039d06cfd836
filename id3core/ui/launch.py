"""Starting the page, and the server that shows it."""

from __future__ import annotations

from pathlib import Path

from id3core.export.layout import warm_up


def show_page() -> None:
    warm_up()  # before the slow imports, so that Graphviz loads beside them
    from id3core.ui.page import show

    show()


def launch(flags: list[str]) -> None:
    from streamlit.web.cli import main

    script = Path(__file__).with_name("launcher") / "explorer.py"
    main(["run", str(script), *flags], prog_name="streamlit")
