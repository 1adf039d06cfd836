"""Pictures and documents: users' text stays text in each."""

import html
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

import id3core
from id3core.export import pictures
from id3core.export.drawing import Drawing
from id3core.export.formats import Export
from id3core.export.reproduce import reproduce
from id3core.export.window import MOST, window
from id3core.recipe import Bands, HandSplit, Holdout
from id3core.saved import projects
from id3core.tables import Table
from id3core.work import Work
from tests.awkward import TEXTS, awkward_frame
from tests.conftest import need
from tests.test_pruning import numeric

SVG = "{http://www.w3.org/2000/svg}"


def texts_in(svg, kind):
    groups = [g for g in ElementTree.fromstring(svg).iter(f"{SVG}g") if g.get("class") == kind]
    return [[text.text for text in group.iter(f"{SVG}text")] for group in groups]


def export(work, **choices):
    return Export(work, work.model(), **choices)


def awkward_work():
    frame = awkward_frame()
    return Work(Table.from_cells(frame.to_dict("list"), dict.fromkeys(frame, "category")))


def tool(name):
    need(shutil.which(name), f"{name} is not installed")
    return lambda *words, **more: (
        subprocess.run([name, *words], check=True, capture_output=True, **more).stdout
    )


def test_awkward_text_is_drawn_as_typed():
    frame = awkward_frame()
    svg = id3core.fit(frame).to_svg()
    assert sorted(lines[0] for lines in texts_in(svg, "edge")) == sorted(TEXTS)
    assert {lines[0] for lines in texts_in(svg, "node")} == {frame.columns[0], *frame.iloc[:, 1]}
    as_classes = id3core.fit(frame.iloc[:, [0, 0]].set_axis(["x", "y"], axis=1)).to_svg()
    assert {lines[0] for lines in texts_in(as_classes, "node")} == {"x", *TEXTS}


def test_control_characters_and_long_text_do_not_break_a_drawing():
    frame = awkward_frame()[:4]
    frame.iloc[:, 0] = ["a\0b\x1b", "", "line\nbreak", "长" * 5000]
    lines = texts_in(id3core.fit(frame).to_svg(), "edge")
    assert ["line break"] in lines
    assert lines[-1][-1].endswith("…")


def test_empty_branches_are_dashed_and_monochrome_is_grey():
    tree = id3core.fit(id3core.sample("watermelon_2.0"), empty_branches=True)
    assert tree.to_dot().count("rounded,dashed") == 1
    assert ["是", "no rows"] in texts_in(tree.to_svg(), "node")
    for colour in set(re.findall(r"#([0-9a-f]{6})", tree.to_svg(monochrome=True))):
        assert np.ptp(list(bytes.fromhex(colour))) < 30


def test_a_large_tree_folds_into_a_window_that_opens():
    x, y = numeric(0, 12_000)
    tree = id3core.fit(x.assign(y=y))
    assert len(tree.nodes) > 5000
    opened = []
    for _ in range(60):
        drawing = Drawing(tree, window(tree.nodes, opened))
        assert len(drawing.visible) <= (MOST if opened else 20)
        assert len(drawing.visible) + sum(drawing.folded.values()) == len(tree.nodes)
        opened.append(max(drawing.folded, key=drawing.folded.get))
        assert set(tree.nodes.children(opened[-1])) <= window(tree.nodes, opened)
    assert "nodes</text>" in tree._repr_svg_()


def test_a_picture_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setenv("ID3_MAX_PICTURE_NODES", "3")
    with pytest.raises(id3core.InputError, match="at most 3 nodes"):
        id3core.fit(id3core.sample("fish")).to_svg()


def test_chinese_in_png_and_pdf(monkeypatch):
    pdftotext = tool("pdftotext")
    need(pictures.has_cjk_font(), "no Chinese font is installed")
    melons = export(Work.of_sample("watermelon_2.0"), language="zh")
    assert {"纹理", "清晰", "无样本"} <= set(
        pdftotext("-", "-", input=melons.make("pdf")).decode().split()
    )
    assert melons.make("png").startswith(b"\x89PNG")
    monkeypatch.setattr(pictures, "has_cjk_font", lambda: False)
    with pytest.raises(id3core.InputError, match="no font"):
        melons.make("png")


def test_the_report_is_whole_and_escapes_text():
    report = export(awkward_work()).make("html").decode()
    assert not re.search(r"(src|href)=\W*http|<b>x</b>|<no>", report)
    for text in (*TEXTS, "Evaluation", "Options", "Gain", "Lift"):
        assert text in html.unescape(report)


def test_the_solution_has_the_answers_and_the_question_sheet_has_none():
    work = Work.of_sample("play_tennis")
    for form in ("md", "tex"):
        solution = export(work, decimals=4).make(form).decode()
        assert "0.9403 - 0.6935 = 0.2467" in solution
        assert "Outlook has the highest information gain" in solution
        sheet = export(work, questions=True).make(form).decode()
        assert sheet.count("Overcast") == 4
        assert not re.search(r"0\.\d|Outlook is", sheet)


def test_markdown_keeps_text_as_typed():
    rows = export(awkward_work(), questions=True).make("md").decode().splitlines()
    cells = [row.split(" | ")[1] for row in rows if re.match(r"\| \d", row)]
    assert list(map(html.unescape, cells)) == TEXTS
    assert not re.search(r"[<*$\\`\[_]", "".join(cells))


def test_latex_compiles_and_keeps_text_as_typed(tmp_path):
    xelatex, pdftotext = tool("xelatex"), tool("pdftotext")
    melons = Work.of_sample("watermelon_2.0_alpha").with_options(algorithm="c45")
    cases = [
        (awkward_work(), "en", TEXTS),
        (melons, "zh", ["信息增益", "纹理"]),
        (Work.of_sample("golf"), "en", ["77.5"]),
    ]
    for work, language, expected in cases:
        (tmp_path / "a.tex").write_bytes(export(work, language=language).make("tex"))
        log = xelatex("-interaction=nonstopmode", "-halt-on-error", "a.tex", cwd=tmp_path)
        assert b"Missing character" not in log + (tmp_path / "a.log").read_bytes()
        printed = pdftotext("-layout", "a.pdf", "-", cwd=tmp_path).decode()
        assert [text for text in expected if text not in printed] == []


def test_the_python_lines_grow_the_tree_on_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    melons, iris = Work.of_sample("watermelon_2.0"), Work.of_sample("iris")
    second = id3core.tables.to_csv(melons.table.cells(slice(0, 17, 2)))
    works = [
        melons.with_options(
            pruning="pre", validation=Holdout(rows=(4, 5, 9)), class_weight=(("是", 2.0),)
        ),
        Work(melons.table.with_kind("编号", "category"), name=melons.name, is_sample=True),
        Work(
            melons.table,
            melons.with_options(pruning="reduced_error").recipe,
            validation_file=second,
        ),
        iris.with_target("sepal length").with_options(bands=Bands(2, "widths"), algorithm="auto"),
        iris.edited(iris.table.without_rows([0])).with_splits(
            (), [HandSplit((), "sepal width", 3.0)]
        ),
    ]
    for work in works:
        (tmp_path / "project.id3.json").write_bytes(projects.to_json(projects.Project(work)))
        (tmp_path / "validation.csv").write_bytes(second)
        namespace = {}
        exec(reproduce(work), namespace)
        assert namespace["tree"].to_text() == work.model().tree.to_text()
