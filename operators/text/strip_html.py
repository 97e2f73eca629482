from __future__ import annotations

import html
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import Context
from portwire.operators.parameters import parameter
from portwire.operators.text.step import DocumentStep

if TYPE_CHECKING:
    from portwire.ports.documents import Documents


class StripHtml(DocumentStep):
    """Leaves of HTML the text that a reader sees. Put it before Tokenize.

    It reads markup as Extract HTML does, which can also set code apart.
    """

    key = "strip_html"
    title = "Strip HTML"
    example = "`<b>Fish</b> &amp; chips` becomes 'Fish & chips'."
    keywords = ("tags", "markup", "extract content", "unescape", "entities", "web")

    keep_tags: bool = parameter(False, "On: only entities are decoded.")

    def apply(self, documents: Documents, context: Context) -> Documents:
        from portwire.operators.tagging.html_columns import of_cells

        if self.keep_tags:
            return documents.map_words(lambda texts: map(html.unescape, texts))
        documents = documents.settled()
        return replace(documents, vocabulary=of_cells(documents.vocabulary, ())[0])
