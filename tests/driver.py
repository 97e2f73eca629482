"""Drives the editor as a person does: mouse and key events enter through the native window."""

import time

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QMenu

from portwire.process import file_format
from portwire.process.model import End

LEFT, RIGHT, MIDDLE = Qt.LeftButton, Qt.RightButton, Qt.MiddleButton


def pause(seconds=0.01):
    """Lets the client's threads run too, which QTest.qWait would not."""
    end = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, 52)  # deleteLater
        if time.monotonic() >= end:
            return
        time.sleep(0.002)


def wait_until(condition, seconds=90):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "timed out"
        pause()
    return result


def native(window):
    """Not `windowHandle`, whose wrapper PySide frees with the widget's."""
    return next(
        w for w in QApplication.topLevelWindows() if w.isVisible() and w.winId() == window.winId()
    )


def texts(widget):
    """All that is written on the visible labels and buttons inside a widget."""
    found = [*widget.findChildren(QLabel), *widget.findChildren(QAbstractButton)]
    return "\n".join(part.text().replace("\u200b", "") for part in found if part.isVisible())


class Driver:
    def __init__(self, window, size=(1366, 768)):
        self.window = window
        window.setGeometry(0, 0, *size)
        window.show()
        assert QTest.qWaitForWindowExposed(window)
        self.activate()

    bench = property(lambda self: self.window.bench)
    canvas = property(lambda self: self.bench.canvas)
    process = property(lambda self: self.bench.document.process)
    graph = property(lambda self: self.bench.editor.graph)
    pane = property(lambda self: self.bench.inspector.pane)
    grid = property(lambda self: self.pane.data.grid)
    form = property(lambda self: self.bench.sidebar.form)

    def activate(self, window=None):
        window = window or self.window
        window.raise_()
        window.activateWindow()
        wait_until(window.isActiveWindow, 5)

    def settle(self):
        """Until the worker has answered everything, and nothing waits to be asked."""

        def is_quiet():
            timers = self.bench.inspector.findChildren(QTimer)
            return self.bench.session.is_settled and not any(t.isActive() for t in timers)

        wait_until(lambda: is_quiet() and (pause(0.02) or is_quiet()))

    # Places. Each is a widget and a point in it.

    def on_canvas(self, x, y):
        return self.canvas.viewport(), self.canvas.view_point(QPointF(x, y))

    def in_view(self, across, down):
        """By shares of the canvas's width and height."""
        return self.canvas.viewport(), QPoint(
            int(self.canvas.width() * across), int(self.canvas.height() * down)
        )

    def box(self, name):
        box = self.canvas.mirror.boxes[name]
        return self.on_canvas(*box.mapToScene(box.body.center()).toTuple())

    def output(self, address):
        return self.on_canvas(
            *self.canvas.mirror.socket(End.parse(address), False).anchor().toTuple()
        )

    def input(self, address):
        return self.on_canvas(
            *self.canvas.mirror.socket(End.parse(address), True).anchor().toTuple()
        )

    def wire_into(self, address):
        item = next(
            i for w, i in self.canvas.mirror.wires.items() if w.target == End.parse(address)
        )
        return self.on_canvas(*item.path().pointAtPercent(0.5).toTuple())

    def item(self, view, text):
        item = view.findItems(text, Qt.MatchExactly | Qt.MatchCaseSensitive)[0]
        view.scrollToItem(item)
        return view.viewport(), view.visualItemRect(item).center()

    def cell(self, row, column, grid=None):
        grid = grid or self.grid
        return grid.viewport(), grid.cell_area(row, column).center()

    def tab(self, tabs, place):
        return tabs, tabs.tabRect(place).center()

    def button(self, text, inside=None):
        buttons = (inside or self.window).findChildren(QAbstractButton)
        return next(b for b in buttons if b.isVisible() and text in (b.text(), b.accessibleName()))

    # The mouse.

    def _resolve(self, place):
        if not isinstance(place, tuple):
            self._scroll_to(place)
            place = place, QPoint(min(place.width() // 2, 9), place.height() // 2)
        widget, point = place
        return native(widget.window()), widget.mapTo(widget.window(), point)

    def _scroll_to(self, widget):
        pause()
        parent = widget.parentWidget()
        while parent and not hasattr(parent, "ensureWidgetVisible"):
            parent = parent.parentWidget()
        if parent:
            parent.ensureWidgetVisible(widget)

    def click(self, place, keys=Qt.NoModifier, button=LEFT):
        handle, point = self._resolve(place)
        QTest.mouseMove(handle, point)
        QTest.mouseClick(handle, button, keys, point)
        pause()

    def double_click(self, place):
        handle, point = self._resolve(place)
        QTest.mouseDClick(handle, LEFT, Qt.NoModifier, point)
        pause()

    def hover(self, place):
        handle, point = self._resolve(place)
        QTest.mouseMove(handle, point + QPoint(1, 0))
        QTest.mouseMove(handle, point)

    def drag(self, start, end, while_held=None, button=LEFT, steps=6):
        (handle, first), (_, last) = self._resolve(start), self._resolve(end)
        QTest.mouseMove(handle, first)
        QTest.mousePress(handle, button, Qt.NoModifier, first)
        for step in range(1, steps + 1):
            QTest.mouseMove(handle, first + (last - first) * step / steps)
            pause(0)
        if while_held:
            while_held()
        QTest.mouseRelease(handle, button, Qt.NoModifier, last)
        pause()

    def scroll(self, place, angle, pixels=(0, 0), keys=Qt.NoModifier):
        handle, point = self._resolve(place)
        QTest.wheelEvent(handle, QPointF(point), QPoint(*angle), QPoint(*pixels), keys)
        pause()

    def drop_files(self, paths, place):
        """As the window system delivers a drag from a file manager."""
        handle, point = self._resolve(place)
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(
                handle, kind(QPointF(point), Qt.CopyAction, data, LEFT, Qt.NoModifier)
            )
        pause()

    # The keyboard.

    def _keyboard(self):
        popup = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        return native(popup or self.window)

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            combination = QKeySequence(shortcut)[0]
            QTest.keyClick(self._keyboard(), combination.key(), combination.keyboardModifiers())
            pause()

    def type(self, text):
        for character in text:
            if character.isascii():
                QTest.keyClick(self._keyboard(), character)
            else:  # QTest knows no key for it
                key, plain = Qt.Key.Key_unknown, Qt.KeyboardModifier.NoModifier
                QTest.sendKeyEvent(QTest.KeyAction.Click, self._keyboard(), key, character, plain)
        pause()

    def fill(self, widget, text):
        """Replace the text in a field."""
        self.click(widget)
        self.press("Ctrl+A")
        self.type(text) if text else self.press("Backspace")
        if QApplication.activePopupWidget():  # the list of completions
            self.press("Escape")

    # Forms, menus and dialogs.

    def field(self, name, form=None):
        return (form or self.form).entries[name].field

    def choose(self, field, text):
        """From a drop-down list."""
        combo = field.findChild(QComboBox)
        self._scroll_to(combo)
        self.click((combo, QPoint(combo.width() - 8, combo.height() // 2)))
        view, place = combo.view(), combo.findText(text)
        assert place >= 0, [combo.itemText(i) for i in range(combo.count())]
        wait_until(view.isVisible, 5)
        self.press("Home", *["Down"] * place, "Return")
        assert combo.currentText() == text

    def pick(self, text):
        """From the menu that is open."""
        menu = wait_until(QApplication.activePopupWidget, 5)
        assert isinstance(menu, QMenu)
        action = next(action for action in menu.actions() if action.text() == text)
        self.click((menu, menu.actionGeometry(action).center()))

    def answering(self, act, *answers):
        """Do something that opens dialogs. Each answer is a button's text, or a file to name.

        Returns what the dialogs said.
        """
        waiting, said, seen = list(answers), [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen:
                return
            seen.append(dialog)
            said.append(texts(dialog))
            if not waiting:
                dialog.reject()
                return
            self.activate(dialog)
            reply = waiting.pop(0)
            if isinstance(reply, str):
                self.click(self.button(reply, dialog))
            else:
                self.press("Ctrl+A")
                self.type(str(reply))
                if QApplication.activePopupWidget():
                    self.press("Escape")
                self.press("Return")

        timer = QTimer(interval=30)
        timer.timeout.connect(lambda: QTimer.singleShot(0, answer))
        timer.start()
        act()
        timer.stop()
        assert len(said) == len(answers), said
        if self.window.isVisible():
            self.activate()
        return said

    # Common steps.

    def add(self, title, place):
        """Drag an operator from the palette."""
        self.drag(self.item(self.bench.operators.list, title), place)

    def open(self, path, process=None):
        """From the start page. A process is saved there first."""
        if process:
            file_format.save(process, path)
        self.drop_files([path], self.window.start)
        self.settle()

    def enter(self, *names):
        for name in names:
            self.double_click(self.box(name))
            self.settle()

    def choose_facet(self, title):
        bar = self.pane.facets
        if bar.tabs.isVisible():
            self.click(self.tab(bar.tabs, bar.titles.index(title)))
        else:
            self.choose(bar, title)
        self.settle()

    def connect(self, source, target):
        self.drag(self.output(source), self.input(target))

    def look_at(self, address):
        self.click(self.output(address))
        self.settle()

    def run(self):
        self.click(self.window.run_button)
        self.settle()

    def column(self, place, rows, grid=None):
        tiles = (grid or self.grid).tiles
        return [tiles.cell(row, place)[0] for row in range(rows)]

    def screenshot(self, path):
        pause(0.05)
        assert self.window.grab().save(str(path))
