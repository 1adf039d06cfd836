"""Saved trees, projects and links. The files in `saved/` must open in every later release."""

import base64
import json
import os
import zlib
from contextlib import suppress

import numpy as np
import pytest

import id3core
from id3core import InputError
from id3core.export.formats import Export
from id3core.recipe import HandSplit, Holdout
from id3core.saved import projects, trees
from id3core.saved.projects import LINK_LENGTH, Project, pack, unpack
from id3core.work import Work
from tests.awkward import code_cases
from tests.conftest import ROOT

SAVED = ROOT / "tests" / "saved"


def test_a_tree_comes_back_whole():
    for name, tree, rows in code_cases(24):
        loaded = trees.from_json(trees.to_json(tree))
        assert (loaded.schema, loaded.to_text()) == (tree.schema, tree.to_text()), name
        assert loaded.predict_proba(rows).equals(tree.predict_proba(rows))
        assert list(loaded.predict(rows)) == list(tree.predict(rows))


def test_version_1_tree():
    tree = id3core.load(SAVED / "tree-1.json")
    assert tree.to_text() == (SAVED / "tree-1.txt").read_text(encoding="utf-8")
    rows = id3core.read_table("色泽;密度;日期\n乌黑;0,7;02/03/2024\n".encode(), like=tree)
    assert rows.frame.iloc[0].astype(str).tolist() == ["乌黑", "0.7", "2024-03-02 00:00:00"]


def test_version_1_project_and_links():
    links = (SAVED / "links-1.txt").read_text().split()
    expected = (SAVED / "tree-1.txt").read_text(encoding="utf-8")
    for project in (
        projects.from_json((SAVED / "project-1.json").read_bytes()),
        unpack(links[0], LINK_LENGTH),
    ):
        assert project.work.model().tree.to_text() == expected
        assert project.selected == (("色泽", "乌黑"),)
        assert project.work.table.cells().iloc[0].tolist() == [
            "1",
            " 青绿",
            "0,697",
            "13/01/2024",
            "是",
        ]
        assert project.work.test == Holdout(rows=(1, 2))
    exercise = unpack(links[1], LINK_LENGTH)
    assert (exercise.exercise, exercise.work.name) == (True, "watermelon_2.0")
    assert list(exercise.work.model().tree.to_dict()) == ["编号"]


def damaged(data, seed):
    """The JSON with one value, anywhere in it, replaced or removed."""
    random, whole = np.random.default_rng(seed), json.loads(data)
    inside = whole
    while True:
        key = (
            list(inside)[random.integers(len(inside))]
            if isinstance(inside, dict)
            else random.integers(len(inside))
        )
        if not (isinstance(inside[key], dict | list) and inside[key]) or random.random() < 0.1:
            break
        inside = inside[key]
    others = [
        None,
        -1,
        -2,
        0,
        1,
        2,
        7,
        10**30,
        1e300,
        0.5,
        "",
        "x",
        "色泽",
        "number",
        "date",
        [],
        {},
        True,
    ]
    inside[key] = others[random.integers(len(others))]
    if random.random() < 0.2:
        del inside[key]
    return json.dumps(whole).encode()


def test_a_damaged_tree_is_refused_or_works():
    data, refused = (SAVED / "tree-1.json").read_bytes(), 0
    for seed in range(1500):
        try:
            tree = trees.from_json(damaged(data, seed))
        except InputError:
            refused += 1
            continue
        row = {feature.name: None for feature in tree.schema.features}
        assert tree.predict_proba(row).to_numpy().sum() == pytest.approx(1)
        assert tree.to_text() and tree.to_dot() and tree.to_python()
    assert refused > 1000


def test_a_damaged_project_is_refused_or_works():
    data, opened = (SAVED / "project-1.json").read_bytes(), 0
    for seed in range(1200):
        with suppress(InputError):
            project = projects.from_json(damaged(data, seed))
            model = project.work.model()
            assert model.node_at(model.tree, project.selected) < len(model.tree.nodes)
            opened += bool(Export(project.work, model).make("txt"))
    assert 50 < opened < 600


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"\x80\x04pickle", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": "id3-tree", "version": 2}', "newer ID3 Explorer"),
        (b'{"format": "id3-project", "version": 1}', "not a saved tree"),
    ],
)
def test_other_files_get_a_clear_message(data, says):
    with pytest.raises(InputError, match=says):
        trees.from_json(data)


def test_a_link_is_bounded():
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 20_000_000, 9)).decode()
    whole = pack(Project(Work.of_sample("churn")), LINK_LENGTH)
    assert len(bomb) < LINK_LENGTH and len(whole) < 1000
    for text in (bomb, whole[:-9], "", "链接"):
        with pytest.raises(InputError, match="cut short, damaged or too large"):
            unpack(text, LINK_LENGTH)
    assert pack(Project(Work(id3core.sample("churn"))), LINK_LENGTH) is None


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "tree.json"
    path.write_text("old")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        id3core.fit(id3core.sample("fish")).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_options_follow_renamed_columns_and_deleted_rows():
    work = Work.of_sample("play_tennis").with_options(
        validation=Holdout(rows=(2, 5, 9)), splits=(HandSplit((("Outlook", "Sunny"),), "Wind"),)
    )
    changed = work.renamed("Outlook", "Sky").renamed("Wind", "Air").without_rows([0, 4])
    assert changed.recipe.splits == (HandSplit((("Sky", "Sunny"),), "Air"),)
    assert changed.recipe.validation.rows == (1, 7)
    assert changed.without_column("PlayTennis").target == "Air"
