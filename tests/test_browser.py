"""The page in Chromium, as its users drive it."""

import io
import re

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import id3core
from id3core.messages import Message
from tests.awkward import TEXTS
from tests.browser import Visitor, free_port, serve, streamlit_command

expect.set_options(timeout=20_000)
LOCALES = {"en": "en-US", "zh": "zh-CN"}


def file(text, name="table.csv"):
    return {
        "name": name,
        "mimeType": "text/csv",
        "buffer": text if isinstance(text, bytes) else text.encode(),
    }


def words(language):
    return lambda key, **values: Message(key, **values).text(language)


def downloaded_table(visitor):
    visitor.tab("Data")
    visitor.click("Download")
    frame = pd.read_csv(io.BytesIO(visitor.download("CSV")), dtype=str)
    visitor.page.keyboard.press("Escape")
    return frame


def test_mushrooms_from_upload_to_answer(visit, shared):
    user = visit()
    user.upload(shared / "uci/mushroom.csv")
    expect(user.panel.locator("tbody tr").first).to_contain_text(re.compile(r"odor.*0\.906", re.S))
    user.node("odor is n:").click()
    expect(user.panel).to_contain_text("3,528 rows")
    expect(user.panel.locator("tbody tr").first).to_contain_text(
        re.compile(r"spore-print-color.*0\.145", re.S)
    )
    user.tab("Data")
    user.edit(0, 4, "minty")
    expect(user.node("odor is minty")).to_be_attached()
    user.tab("Classify")
    user.choose("odor", "f")
    expect(user.page.locator(".id3-answer")).to_contain_text(
        "Where odor is f, the training table has 2,160 rows"
    )
    expect(user.page.locator("g.node.id3-lit")).to_have_count(2)


def test_the_first_screen_fits_and_works_by_keyboard(visit):
    user = visit()
    for part in (user.page.locator(".id3-viewer"), user.panel):
        expect(part).to_be_in_viewport(ratio=1)
    user.node("Outlook (").focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight", "Enter"):
        user.page.keyboard.press(key)
    expect(user.panel.locator("nav")).to_contain_text("Outlook is Rain")
    before = user.node("Outlook (").bounding_box()
    user.page.keyboard.press("+")
    assert user.node("Outlook (").bounding_box()["width"] > 1.2 * before["width"]
    user.page.keyboard.press("0")
    user.page.mouse.move(400, 650)
    user.page.mouse.down()
    user.page.mouse.move(450, 650, steps=5)
    user.page.mouse.up()
    assert user.node("Outlook (").bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=2)


def test_a_panel_that_was_sent_ahead_is_the_one_that_the_server_sends(visit):
    user = visit()
    user.press("Also show gain ratio and Gini")
    click_and_read = """node => {
        node.dispatchEvent(new MouseEvent("click", {bubbles: true}));
        const panel = document.querySelector(".id3-panel");
        panel.parentElement.shown = null;  // so that the server's replaces it
        return panel.textContent;
    }"""
    for name in ("Outlook is Sunny", "Wind is Weak"):
        at_once = user.node(name).evaluate(click_and_read)
        user.settle()
        assert name in at_once
        assert at_once == user.panel.text_content()
    user.press("Check my answer")
    assert "0.247" not in user.node("?").evaluate(click_and_read)


def test_a_folded_box_opens(visit):
    user = visit()
    user.choose("Sample", "Churn")
    expect(user.main).to_contain_text("This tree memorises its rows")
    before = user.page.locator("g.node").count()
    assert user.node("support calls (").bounding_box()["height"] > 40
    user.node("more nodes").click()
    user.settle()
    assert before < user.page.locator("g.node").count() < 60


def test_quick_edits_survive_a_change_of_tab_and_a_reload(visit):
    user = visit()
    user.tab("Data")
    user.edit(0, 0, "Fog", wait=False)
    user.edit(2, 1, "Icy", wait=False)
    user.edit(4, 2, "Damp", wait=False)
    user.tab("Rules")
    user.press("CART")
    user.page.reload()
    expect(user.node("Fog")).to_be_attached()
    user.settle()
    table = downloaded_table(user)
    assert [table.iloc[0, 0], table.iloc[2, 1], table.iloc[4, 2]] == ["Fog", "Icy", "Damp"]


@pytest.mark.parametrize("confirm", [True, False])
@pytest.mark.parametrize("away", ["Rules", "CART", "中文"])
def test_an_edit_is_kept_when_the_next_click_comes_at_once(visit, away, confirm):
    user = visit()
    user.tab("Data")
    user.edit(0, 0, "Fog", confirm=confirm, wait=False)
    user.press(away)
    expect(user.node("Fog")).to_be_attached()


def test_rows_are_typed_as_in_a_spreadsheet(visit):
    user = visit()
    user.click("Empty table")
    user.page.locator(".dvn-scroller").click(position={"x": 150, "y": 49})
    for line in ("a b c no Enter", "d e f yes Enter", "g h i yes  Enter", "j k l no Enter"):
        *cells, end = line.split(" ")
        for number, cell in enumerate(cells, 1):
            user.page.wait_for_timeout(400)
            if cell:
                user.page.keyboard.press(cell[0])
                user.page.locator(".gdg-input").fill(cell)
            user.page.keyboard.press("Tab" if number < len(cells) else end)
    user.settle()
    rows = downloaded_table(user).agg(" ".join, axis=1)
    assert list(rows) == ["a b c no", "d e f yes", "g h i yes", "j k l no"]


def test_work_survives_a_new_server(visit):
    port = free_port()
    with serve(port=port) as (address, _):
        user = visit(address)
        user.upload(file("size,y\nbig,a\nsmall,b\nbig,a\n"))
        expect(user.node("size is small")).to_be_attached()
    connected = user.page.locator('[data-test-connection-state="CONNECTED"]')
    expect(connected).to_have_count(0)
    with serve(port=port):
        connected.wait_for(timeout=90_000)
        user.page.wait_for_timeout(3000)
        user.settle()
        user.tab("Rules")
        expect(user.main.locator("table")).to_contain_text("size is small")


@pytest.mark.parametrize("language", LOCALES)
def test_a_student_works_play_tennis(visit, language):
    user, say = visit(locale=LOCALES[language]), words(language)
    user.choose(say("side.sample"), say("sample_title.play_tennis"))
    user.press(say("mode.quiz"))
    expect(user.main).not_to_contain_text("0.247")
    user.type(say("check.answer"), "0.94")
    expect(user.main).to_contain_text(say("quiz.right", value=0.9403))
    user.choose(say("check.question"), say("question.gain"), exact=True)
    user.type(say("check.answer"), "0.694")
    expect(user.main).to_contain_text(say("slip.remainder"))
    user.choose(say("check.question"), say("question.split"))
    user.click(say("check.check"), exact=True)
    expect(user.panel).to_contain_text("0.247")
    user.node("Sunny: ?").click()
    user.settle()
    user.choose(say("check.feature"), "Humidity")
    user.click(say("check.check"), exact=True)
    expect(user.node("High: ?")).to_be_visible()
    expect(user.page.locator("g.node:visible")).to_have_count(6)


@pytest.mark.parametrize("language", LOCALES)
def test_a_lecturer_steps_through_the_watermelons(visit, language):
    user, say = visit(locale=LOCALES[language]), words(language)
    user.choose(say("side.sample"), say("sample_title.watermelon_2.0"), exact=True)
    user.press(say("mode.steps"))
    expect(user.page.locator("g.node:visible")).to_have_count(4)
    place = user.node("模糊").bounding_box()
    user.click(say("steps.next"))
    expect(user.page.locator("g.node:visible")).to_have_count(7)
    expect(user.panel).to_contain_text("0.458")
    assert user.node("模糊").bounding_box() == pytest.approx(place, abs=1)
    user.press(say("mode.free"))
    user.press(say("explore.by_hand"))
    user.choose(say("hand.feature"), "编号")
    user.click(say("hand.split"))
    expect(user.page.locator("g.node")).to_have_count(18)
    expect(user.panel.locator("tbody tr").first).to_contain_text(re.compile(r"编号.*0\.998", re.S))
    user.click(say("page.undo"))
    expect(user.page.locator("g.node")).to_have_count(14)
    user.node("清晰").click()
    user.click(say("panel.switch"))
    expect(user.node("清晰")).to_contain_text("脐部")
    overflowing = """nodes => nodes.filter(node => {
        const box = node.querySelector("path").getBoundingClientRect();
        const lines = [...node.querySelectorAll("text")];
        return lines.some(line => line.getBoundingClientRect().right > box.right);
    }).length"""
    assert user.page.locator("g.node").evaluate_all(overflowing) == 0


def test_an_analyst_pastes_evaluates_and_scores(visit):
    user, penguins = visit(), id3core.sample("penguins").cells()
    user.click("Paste")
    user.page.get_by_label("Cells copied").fill(penguins.to_csv(sep="\t", index=False))
    user.click("Use these cells")
    user.press("Auto")
    user.tab("Evaluate")
    user.main.locator('[data-pick="0,0"]').click()
    expect(user.main).to_contain_text("Rows of class Adelie that were answered Adelie")
    user.tab("Rules")
    user.main.locator("table button").first.click()
    expect(user.page.locator("g.node.id3-selected")).to_contain_text("Adelie")
    user.tab("Classify")
    user.press("A file of new rows")
    user.upload(file(penguins[:3].assign(note="=1+1").to_csv(index=False)), "stMain")
    scored = pd.read_excel(io.BytesIO(user.download("Excel")), engine="openpyxl")
    assert scored[["note", "prediction"]].to_numpy().tolist() == [["=1+1", "Adelie"]] * 3


def test_awkward_text_stays_text(visit):
    name = "**a** $x$ :material/home: <i>`"
    user = visit()
    frame = pd.DataFrame(
        {name: TEXTS[:18] * 2, "![i](http://127.0.0.1:9/y)": ["<img src=x>", ":red[b]"] * 18}
    )
    user.upload(file(frame.to_csv(index=False)))
    assert sorted(user.page.locator("g.edge text").all_text_contents()) == sorted(TEXTS[:18])
    expect(user.panel).to_contain_text(name)
    user.press("See the split")
    expect(user.main.get_by_test_id("stVegaLiteChart")).to_contain_text("<img src=x>")
    user.tab("Classify")
    assert user.main.locator("label").last.inner_text().replace("\u200b", "") == name
    user.tab("Rules")
    expect(user.main.locator("table")).to_contain_text(f"{name} is <b>x</b>")
    assert not user.main.locator("img").count()


def test_a_link_reopens_the_work_as_an_exercise(visit):
    teacher = visit()
    teacher.tab("Data")
    teacher.edit(0, 0, "Fog")
    teacher.tab("Explore")
    teacher.node("Outlook is Rain").click()
    teacher.tab("Export")
    teacher.press("Save and share")
    teacher.press("As an exercise, with the figures hidden")
    link = teacher.main.locator("pre").inner_text()
    project = teacher.download("Project file")
    student = visit(link)
    expect(student.panel.locator("nav")).to_contain_text("Outlook is Rain")
    expect(student.node("Outlook is Fog: ?")).to_be_visible()
    expect(student.panel).not_to_contain_text("0.971")
    student.page.goto(link[:-20])
    expect(student.main).to_contain_text("This link is cut short")
    other = visit()
    other.upload(file(project, "project.id3.json"))
    expect(other.node("Outlook is Fog")).to_be_attached()


def test_nothing_of_one_visitor_reaches_another(visit):
    rows = "secret,y\n{0} 1,a\n{0} 2,b\n{0} 1,a\n"
    visitors = {"alpha": visit(), "omega": visit()}
    for name, visitor in visitors.items():
        visitor.upload(file(rows.format(name)))
    for tab in ("Explore", "Classify", "Rules", "Export"):
        for visitor in visitors.values():
            visitor.tab(tab)
        for visitor, other in zip(visitors.values(), reversed(visitors), strict=True):
            assert other not in visitor.page.content()
    for name, visitor in visitors.items():
        assert set(re.findall("alpha|omega", visitor.download("tree.svg").decode())) == {name}
        assert downloaded_table(visitor)["secret"][0] == f"{name} 1"
    assert not re.search("alpha|omega", visit().page.content())


LOG_WRITES = """import os, sys
log = open(sys.argv.pop(), "w", buffering=1)
def watch(event, details):
    if event == "open" and isinstance(details[0], str) and details[2] & (os.O_WRONLY | os.O_RDWR):
        print(details[0], file=log)
sys.addaudithook(watch)
from streamlit.web.cli import main
main()"""


def test_an_upload_never_touches_the_servers_disk(visit, tmp_path):
    port, log = free_port(), tmp_path / "written.txt"
    python, _, _, *arguments = streamlit_command("app.py", port)
    with serve([python, "-B", "-c", LOG_WRITES, *arguments, log], port) as (address, _):
        user = visit(address)
        before = log.read_text()
        user.upload(file("size,y\n" + "very big,a\nsmall,b\n" * 100_000))
        expect(user.node("size is small")).to_be_attached()
        assert len(downloaded_table(user)) == 200_000
        assert log.read_text() == before


def test_closing_the_tab_stops_its_work(chromium):
    with serve() as (address, server):
        user, process = Visitor(chromium, address), psutil.Process(server.pid)
        user.choose("Sample", "Churn")
        user.press("Auto")
        user.tab("Evaluate")
        user.press("ID3, C4.5, CART and Auto side by side")
        expect(user.main.get_by_role("progressbar").first).to_be_visible()
        user.context.close()
        assert any(process.cpu_percent(interval=1) < 10 for _ in range(10))


def test_the_report_works_offline(visit, tmp_path):
    user = visit()
    user.tab("Export")
    user.press("Document")
    (tmp_path / "report.html").write_bytes(user.download("report.html"))
    user.context.set_offline(True)
    user.page.goto((tmp_path / "report.html").as_uri())
    user.node("Outlook is Sunny").click()
    expect(user.page.locator("[data-node]:visible")).to_contain_text(
        re.compile(r"Humidity.*0\.971", re.S)
    )
