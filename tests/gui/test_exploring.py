"""From words back to the text, topics, neighbours and tags, with the mouse."""

from pathlib import PurePath

from driver import RIGHT
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor

from portwire.gui.inspector.pane import BROWSER


def test_a_word_leads_to_its_contexts_and_can_be_removed_or_merged(user, folder):
    user.open(folder / "common-words.portwire")
    user.look_at("Process Documents:wor")
    user.fill(user.pane.search, "accent")
    user.settle()
    user.click(user.cell(0, 0))
    user.settle()
    contexts = user.pane.words.contexts
    assert contexts.title.text().startswith("'accents' in 3 rows")
    assert "names have accents" in contexts.text.toPlainText()
    user.click(user.cell(0, 0), button=RIGHT)
    user.pick("Add it to the stop list")
    user.settle()
    assert user.grid.sheet.rows == 0
    user.press("Ctrl+Z")
    user.fill(user.pane.search, "zone")
    user.settle()
    assert user.column(0, 2) == ["zone", "zones"]
    total = sum(map(int, user.column(2, 2)))
    user.click(user.cell(1, 0), button=RIGHT)
    user.answering(lambda: user.pick("Merge it with…"), PurePath("zone"))
    user.settle()
    assert user.grid.sheet.rows == 1 and user.column(2, 1) == [str(total)]
    user.click(user.cell(0, 0))
    user.settle()
    assert "time zones" in contexts.text.toPlainText()


def test_a_word_in_a_cloud_or_a_ranking_can_be_clicked(user, folder):
    user.open(folder / "common-words.portwire")
    for port in ("Word cloud:cha", "Top words:cha"):
        user.look_at(port)
        picture = user.pane.picture
        word, area = picture.words[0]
        user.click((picture, area.center().toPoint()))
        user.settle()
        assert user.pane.words.contexts.title.text().startswith(f"'{word}' in")


def test_topics_are_browsed_named_and_charted(user, folder):
    user.open(folder / "topics.portwire")
    user.run()
    user.click(user.tab(user.pane.tabs, BROWSER))
    user.settle()
    browser = user.pane.browser
    assert browser.list.count() == 5
    user.click(user.item(browser.list, browser.list.item(1).text()))
    user.fill(browser.name, "Second one")
    user.press("Return")
    user.settle()
    assert browser.list.item(1).text().startswith("Second one") and browser.list.currentRow() == 1
    text = browser.details.text
    first_word = text.cursorRect(QTextCursor(text.document())).center() + QPoint(12, 0)
    user.click((text.viewport(), first_word))
    user.settle()
    assert " row" in user.pane.words.contexts.title.text()
    user.click(browser.chart_by)
    user.press("Home", *["Down"] * browser.chart_by.findText("District"), "Return")
    user.settle()
    assert user.pane.chart.form.values["x"] == "District"
    assert not user.pane.chart.picture.pixmap.isNull()


def test_the_neighbours_of_an_item(user, folder):
    user.open(folder / "find-duplicates.portwire")
    user.run()
    user.click(user.tab(user.pane.tabs, BROWSER))
    user.settle()
    browser = user.pane.browser
    nearest = browser.nearest.grid
    first = user.column(0, 5, nearest)
    user.click(user.cell(2, 0, browser.items))
    user.settle()
    third, title = user.column(0, 5, nearest), user.column(0, 3, browser.items)[2]
    assert nearest.sheet.rows == 5 and third != first
    user.fill(browser.search, title[:25])
    user.settle()
    assert user.column(0, 5, nearest) == third
    user.click(user.cell(0, 0, nearest))
    user.settle()
    assert browser.nearest.details.title.text().startswith("Why these two match")


def test_tags_are_chips_and_a_row_tells_what_earned_them(user, folder):
    user.open(folder / "question-tagging.portwire")
    user.run()
    user.click(user.button("res 2"))
    user.settle()
    headings = {heading.name: heading for heading in user.grid.tiles.headings.values()}
    assert headings["Tags"].separator == " "
    user.double_click(user.cell(0, 0))
    user.settle()
    assert "deciding words" in user.pane.data.details.text.toPlainText()
