"""Choices on the page that must not undo one another."""

import id3core
from id3core import HandSplit
from id3core.tables import to_csv
from id3core.work import Work

TENNIS = to_csv(id3core.sample("play_tennis").cells())


def test_spare_rows_join_the_table_once_typed_into(page):
    page.view(tab="data").edit({16: {"0": "Fog"}, 14: {"0": "Hail"}, 15: {"0": None}}, deleted=[20])
    assert list(page.session.work.table.frame["Outlook"][13:]) == ["Rain", "Hail", "Fog"]


def test_a_marker_is_left_out_only_while_it_marks(page):
    page.view(tab="evaluate").set("selectbox", "Test on", "column")
    assert "Until you choose" in page.text
    page.set("selectbox", "Column", "Outlook").set("selectbox", "Column", "Wind")
    kinds = page.session.work.table.kinds
    assert (kinds["Outlook"], kinds["Wind"]) == ("category", "ignored")


def test_resetting_the_options_keeps_hand_made_splits(page):
    page.session.set_options(splits=(HandSplit(feature="Wind"),), count_column="Outlook")
    assert list(page.run().click("Reset the options").tree.to_dict()) == ["Wind"]


def test_a_rename_reaches_the_second_file():
    work = Work(id3core.sample("play_tennis"), validation_file=TENNIS, test_file=TENNIS)
    work = work.with_options(pruning="reduced_error")
    renamed = work.renamed("Outlook", "Sky")
    assert list(renamed.model().tree.to_dict()) == ["Sky"]
    assert renamed.trial().run(renamed.effective_recipe).accuracy == 1


def test_reading_again_keeps_the_class_column(page):
    page.upload(TENNIS).set("selectbox", "Class column", "Wind")
    page.view(**{"reading.decimal": "comma"}).open("reading.report").click("Read it this way")
    assert (page.session.loads, page.session.work.target) == (2, "Wind")


def test_an_exercise_hides_the_gains_beside_the_table(page):
    assert "0.247" in page.view(tab="data").text
    assert "0.247" not in page.view(mode="quiz").text


def test_the_books_pruning_example_gives_its_accuracy(page):
    page.set("selectbox", "Sample", "watermelon_2.0").open("explore.book")
    page.click("Set up the pruning example of §4.3")
    assert "7 validation rows" in page.text and "71.4%" in page.text
