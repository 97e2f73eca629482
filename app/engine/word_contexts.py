"""A word's places in the source text, for the inspector."""

from portwire.engine.views import Details, Passage
from portwire.operators.contract import Context
from portwire.operators.text.contexts import find_contexts, snippets
from portwire.ports.errors import counted
from portwire.ports.model import Model
from portwire.ports.table import Table

MOST = 200
WIDTH = 70


def contexts_of(word: str, texts: Table, model: Model, context: Context) -> Details:
    places = find_contexts(texts, model, word, context, MOST).occurrences
    lines: list[list[Passage]] = [
        [[(f"{place.row + 1:,}", "muted")], [(left, "plain"), (match, "marked"), (right, "plain")]]
        for place, (left, match, right) in zip(places, snippets(texts, places, WIDTH), strict=True)
    ]
    words = model.steps[0].fitted["words"]
    rows = words.in_documents[words.words == word].sum()
    if not places:
        return Details(f"'{word}' is not in the text")
    title = f"'{word}' in {counted(int(rows), 'row')}" if rows else f"'{word}'"
    return Details(
        title + f": the first {MOST} places" * (len(places) == MOST), [], lines, (10, 90)
    )
