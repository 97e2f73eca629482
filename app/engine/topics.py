"""What the topic browser shows of each topic."""

from portwire.engine.cells import cell_texts
from portwire.engine.views import Details, Passage, Topic
from portwire.ports.errors import counted
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table

LONGEST_TEXT = 400


def topics_of(summary: Table, words: Table, typical: Table) -> list[Topic]:
    """From three outputs of Extract Topics."""
    texts = [c.name for c in typical.schema.columns if c.type is ColumnType.TEXT][:3]
    topics = []
    for number, name, rows in zip(
        *(summary.frame[c].tolist() for c in ("number", "topic", "rows")), strict=True
    ):
        lead: Passage = []
        for word in words.frame["word"][words.frame["number"] == number].tolist():
            lead += [(f"\u00a0{word}\u00a0", "word"), (" ", "plain")]
        own = typical.frame[typical.frame["number"] == number]
        cells = (cell_texts(own[column], LONGEST_TEXT) for column in texts)
        lines: list[list[Passage]] = []
        for row, share, *parts in zip(own["row"], own["share"], *cells, strict=True):
            text = " ".join(" — ".join(filter(None, parts)).split())
            lines.append([[(text, "plain"), (f"  row\u00a0{row:,},\u00a0{share:.0%}", "muted")]])
        title = f"{counted(rows, 'row')}: their words, and the most typical"
        topics.append(Topic(number, name, rows, Details(title, lead, lines)))
    return topics
