"""Browse the topics behind a port, name them, and chart them by another column."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QWidget

from portwire.engine.views import Topic, View
from portwire.gui import OBJECT
from portwire.gui.inspector.details_pane import DetailsPane
from portwire.gui.session import Session
from portwire.gui.widgets import column, frame, row, split, styled
from portwire.ports.schema import ColumnType
from portwire.process import edits
from portwire.process.lineage import nearest
from portwire.process.model import Outlet

GROUPING = (ColumnType.NOMINAL, ColumnType.DATE_TIME, ColumnType.INTEGER)


class TopicBrowser(QWidget):
    title = "Topics"
    chart_asked = Signal(OBJECT, OBJECT)
    """With the port, and the chart's parameters."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.box = session, ""
        self.topics: list[Topic] = []
        self.list = styled(QListWidget(accessibleName="Topics"), "topics")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.name = QLineEdit(accessibleName="Topic name", placeholderText="Name this topic")
        self.chart_by = QComboBox(
            accessibleName="Chart by", placeholderText="Chart by…", minimumWidth=104
        )
        self.details = DetailsPane(can_close=False)
        self.list.currentRowChanged.connect(self._show_topic)
        self.list.itemActivated.connect(lambda _: self.name.setFocus(Qt.FocusReason.TabFocusReason))
        self.name.editingFinished.connect(self._rename)
        self.chart_by.activated.connect(self._chart)
        left = frame(column(self.list, row(self.name, self.chart_by, margins=6), gap=0), "panel")
        self.setLayout(row(split(True, (left, 280, 0), (self.details, 720, 1))))

    def show_view(self, view: View, outlet: Outlet) -> None:
        self.box = nearest(self.session.document.process, outlet, "extract_topics") or ""
        self._ask()

    def _ask(self) -> None:
        self.session.evaluate(
            "topics", self.box, on_answer=self._show, on_end=self.session.tell_failure
        )

    def _show(self, topics: list[Topic]) -> None:
        self.topics, place = topics, self.list.currentRow()
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([f"{topic.name}  ({topic.rows:,})" for topic in topics])
        self.list.setCurrentRow(min(max(place, 0), len(topics) - 1))
        forecast = self.session.forecast(Outlet(self.box, "exa"))
        columns = forecast.schema.columns if forecast else ()
        self.chart_by.clear()
        self.chart_by.addItems(
            [c.name for c in columns if c.type in GROUPING and c.role not in ("cluster", "id")]
        )
        self.chart_by.setVisible(bool(self.chart_by.count()))

    def _show_topic(self, place: int) -> None:
        if place >= 0:
            self.details.show_details(self.topics[place].details)
            self.name.setText(self._names().get(self.topics[place].number, ""))

    def _names(self) -> dict[int, str]:
        node = self.session.document.process.nodes.get(self.box)
        rows = node.parameters.get("names") if node else None
        return {row["number"]: row["name"] for row in rows} if isinstance(rows, list) else {}

    def _rename(self) -> None:
        document, place = self.session.document, self.list.currentRow()
        if self.name.isModified() and place >= 0 and self.box in document.process.nodes:
            self.name.setModified(False)
            names = self._names() | {self.topics[place].number: self.name.text().strip()}
            rows = [{"number": number, "name": name} for number, name in names.items() if name]
            document.edit(
                "Name a topic", edits.set_parameters(document.process, self.box, {"names": rows})
            )
            self._ask()

    def _chart(self) -> None:
        outlet, name = Outlet(self.box, "exa"), self.chart_by.currentText()
        self.chart_by.setCurrentIndex(-1)
        if (forecast := self.session.forecast(outlet)) and (
            topic := forecast.schema.with_role("cluster")
        ):
            is_date = forecast.schema.require(name).type is ColumnType.DATE_TIME
            self.chart_asked.emit(
                outlet,
                {"chart_type": "line" if is_date else "bar", "x": name, "series": topic.name},
            )
