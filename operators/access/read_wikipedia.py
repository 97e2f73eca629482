from __future__ import annotations

import re
import unicodedata
from functools import partial
from threading import Lock
from typing import Any, Literal

from portwire.operators.addresses import without_password
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import ColumnName, Lines, parameter
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, Column, ColumnType, Schema

COLUMNS = (
    Column("title", ColumnType.NOMINAL, "id"),
    Column("text", ColumnType.TEXT),
    Column("page", ColumnType.NOMINAL, METADATA),
    Column("status", ColumnType.NOMINAL, METADATA),
    Column("url", ColumnType.NOMINAL, METADATA),
    Column("revision", ColumnType.NOMINAL, METADATA),
)
REMARKS = {
    "missing": "No such page: {}. Check the spelling, the capitals and the language.",
    "ambiguous": "Several meanings: {}. Open the url in its row, and give a fuller title.",
    "invalid": "Not the title of an article: {}. Correct it.",
    "no text": "The wiki gave no text for {}. It needs the extension TextExtracts.",
}
LONGEST_TITLE = 500
"""In bytes: twice what MediaWiki allows, as a namespace or a section may be named too."""
_asking = Lock()  # the rounds of a loop run in parallel, and must still ask in turn


class ReadWikipedia(Operator):
    """Fetches Wikipedia articles by their titles, as plain text.

    Each title gives a row, in order. Redirects are followed: `page` holds the article that was
    reached, and `revision` the version of it. A title that is missing, ambiguous or invalid keeps
    its row without a text, says so in `status`, and is named in a warning.

    It uses the network only when it runs, and fetches anew on each run. Requests are sent one at
    a time, and it waits when the server asks it to.
    """

    key = "read_wikipedia"
    title = "Read Wikipedia"
    example = "The titles 'Hash table' and 'Linked list' give two rows with the articles' text."
    keywords = ("wiki", "mediawiki", "article", "web", "download", "encyclopedia")
    inputs = (Port("exa", PortType.TABLE, "titles", optional=True),)
    outputs = (Port("out", PortType.TABLE, "output"),)

    titles_from: Literal["list", "column"] = parameter("list", "A column is one of the input's.")
    titles: Lines = parameter("", "One a line, or with | between.", when={"titles_from": "list"})
    title_column: ColumnName = parameter("", label="Column", when={"titles_from": "column"})
    language: str = parameter(
        "en",
        "The code at the start of that Wikipedia's address.",
        suggestions=("en", "de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "simple", "zh"),
    )
    only_introduction: bool = parameter(False, "The text above the first heading. Much faster.")
    contact: str = parameter(
        "", "Your e-mail address or web page. Wikimedia asks for it, and may limit those without."
    )
    api_address: str = parameter(
        "", "The api.php of another MediaWiki site, in place of the language.", rare=True
    )

    @property
    def is_volatile(self) -> bool:
        return True

    @property
    def address(self) -> str:
        if address := self.api_address.strip():
            if not re.fullmatch(r"https?://[^\s?#@]+", address):
                raise PortwireError(
                    f"'{without_password(address)}' is no address of an API. Give one such as "
                    "https://example.org/w/api.php, without a password.",
                    "api_address",
                )
            return address
        language = self.language.strip().lower()
        if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}", language):
            raise PortwireError(
                f"'{self.language}' is no language code. Give one such as en or de.", "language"
            )
        return f"https://{language}.wikipedia.org/w/api.php"

    @property
    def user_agent(self) -> str:
        from importlib.metadata import version
        from urllib.parse import quote

        contact = quote(self.contact.strip(), " @:/+,;=?&")
        about = "; ".join(filter(None, ("a desktop editor for text mining", contact)))
        return f"Portwire/{version('portwire')} ({about}) Python-urllib"

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        notes.guessed("api_address", self.address)
        if self.titles_from == "column":
            if "exa" not in inputs:
                raise PortwireError("exa is not wired. Wire the table of titles to that input.")
            Schema(inputs["exa"].columns).require(self.title_column, "title_column")
        elif "exa" in inputs:
            raise PortwireError(
                "A table is wired, but the titles come from the list. Choose its column.",
                "titles_from",
                [Fix("Take the titles from a column", {"titles_from": "column"})],
            )
        elif not self._titles({}):
            raise PortwireError("No title is given. Type one a line.", "titles")
        return {"out": Schema(COLUMNS)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.access.mediawiki import Wiki, batches
        from portwire.operators.access.string_rows import table_of_strings

        titles = self._titles(inputs)
        asked = list(dict.fromkeys(filter(None, map(_as_asked, titles))))
        pages: dict[str, dict[str, Any]] = {}
        for batch in batches(asked):
            heed_stop = partial(context.progress, len(pages) / len(asked))
            with _asking:
                wiki = Wiki(self.address, self.user_agent, heed_stop)
                pages |= wiki.pages(batch, self.only_introduction)
        rows = [_row(title, pages.get(_as_asked(title), {"invalid": ""})) for title in titles]
        for status, remark in REMARKS.items():
            if named := dict.fromkeys(
                row["title"] or "" for row in rows if row["status"] == status
            ):
                context.warn(remark.format(quoted(named, 12)))
        return {"out": table_of_strings(COLUMNS, rows)}

    def _titles(self, inputs: Values) -> list[str | None]:
        if self.titles_from == "list":
            return [title for part in re.split(r"[|\n\r]", self.titles) if (title := part.strip())]
        from portwire.operators.tables.conversion import as_strings

        return list(as_strings(inputs["exa"].frame[self.title_column]).to_pylist())


def _as_asked(title: str | None) -> str:
    """As the API would read it. Empty for what no title can be, such as two with | between."""
    name = " ".join(unicodedata.normalize("NFC", title or "").split())
    is_possible = not re.search(r"[|\x00-\x1f]", name) and len(name.encode()) <= LONGEST_TITLE
    return name if is_possible else ""


def _row(title: str | None, page: dict[str, Any]) -> dict[str, str | None]:
    if "invalid" in page or "special" in page:
        status = "invalid"
    elif "missing" in page:
        status = "missing"
    elif "disambiguation" in page.get("pageprops", ()):
        status = "ambiguous"
    else:
        status = "found" if "extract" in page else "no text"
    exists = status not in ("invalid", "missing")
    return {
        "title": title,
        "text": page["extract"] if status == "found" else None,
        "page": page["title"] if exists else None,
        "status": status,
        "url": page.get("fullurl") if exists else None,
        "revision": str(page["lastrevid"]) if "lastrevid" in page else None,
    }
