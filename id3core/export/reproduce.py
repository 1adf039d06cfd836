"""The Python that repeats what is on the page."""

from __future__ import annotations

import pprint
from dataclasses import fields
from typing import Any

from id3core import samples
from id3core.messages import InputError
from id3core.recipe import Bands, HandSplit, Holdout, Recipe
from id3core.saved.projects import FILE_NAME
from id3core.tree import Tree
from id3core.work import Work

VALIDATION_FILE = "validation.csv"


def option_source(value: Any) -> str:
    if isinstance(value, Holdout):
        marked = value.column if value.value is None else (value.column, value.value)
        return repr(list(value.rows) or marked or value.share)
    if isinstance(value, HandSplit | Bands):
        given = [f for f in fields(value) if getattr(value, f.name) != f.default]
        arguments = ", ".join(f"{f.name}={getattr(value, f.name)!r}" for f in given)
        return f"id3core.{type(value).__name__}({arguments})"
    if isinstance(value, tuple) and isinstance(value[0], HandSplit):
        return "[\n" + "".join(f"        {option_source(split)},\n" for split in value) + "    ]"
    return repr(dict(value) if isinstance(value, tuple) else value)


def reproduce(work: Work) -> str:
    """Lines that grow the same tree. Unless the table is a sample, they read the project file."""
    recipe, table = work.effective_recipe, work.table
    options = {
        f.name: option_source(v)
        for f in fields(Recipe)
        if (v := getattr(recipe, f.name)) != f.default
    }
    if work.is_sample:
        lines = [f"table = id3core.sample({work.name!r})"]
        guessed = samples.sample(work.name).kinds
        if kinds := {name: kind for name, kind in table.kinds.items() if kind != guessed[name]}:
            options["kinds"] = repr(kinds)
    else:
        lines = [f"table = id3core.load_table({FILE_NAME!r})"]
    if work.validation_file and recipe.validates:
        lines.append(
            f"like = id3core.fit(table, target={recipe.target!r}, max_depth=0{_question(options)})"
        )
        options["validation"] = f"id3core.read_table({VALIDATION_FILE!r}, like=like)"
    arguments = "".join(f"    {name}={value},\n" for name, value in options.items())
    return "\n".join(
        [
            "import id3core",
            "",
            *lines,
            f"tree = id3core.fit(\n    table,\n{arguments})",
            "print(tree.to_text())",
            "",
        ]
    )


def _question(options: dict[str, str]) -> str:
    return "".join(f", {name}={options[name]}" for name in ("kinds", "bands") if name in options)


def nested_dict(tree: Tree) -> str:
    """The tree as Machine Learning in Action prints it."""
    if tree.depth > 90:  # Python reads no more than 200 nested brackets
        raise InputError("export.too_deep", most=90)
    nested = tree.to_dict()
    return (
        pprint.pformat(nested, width=100, sort_dicts=False)
        if len(tree.nodes) < 2000
        else repr(nested)
    ) + "\n"
