"""The one-click fixes that several operators offer."""

from collections.abc import Sequence

from portwire.ports.errors import Fix, quoted

ADD_PROCESS_DOCUMENTS = Fix(
    "Add Process Documents",
    insert="process_documents",
    fill=("transform_cases", "tokenize", "filter_stopwords"),
)


def leaving_out(names: Sequence[str]) -> Fix:
    dropped = {"attributes": list(names), "invert_selection": True}
    return Fix(f"Leave out {quoted(names, 3)}", dropped, insert="select_attributes")
