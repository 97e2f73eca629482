"""Documents."""

import re
from collections.abc import Callable
from typing import Any

from portwire.process.model import End
from portwire.rapidminer import documents
from portwire.rapidminer.canvas import Point
from portwire.rapidminer.documents import TEXT, added, appended, gathered
from portwire.rapidminer.entry import Entry, Only, Read, Rows, Rule, Step, Take, Unused
from portwire.rapidminer.files import LOOPED_FILE
from portwire.rapidminer.formulas import formulas, literal
from portwire.rapidminer.our_settings import AS_LABEL, renaming
from portwire.rapidminer.parameter_groups import SEED
from portwire.rapidminer.settings import Settings, encoding, first_fields, has_macro
from portwire.rapidminer.site import Site, Unsupported

VECTORS = ("TF-IDF", "Term Frequency", "Term Occurrences", "Binary Term Occurrences")
PRUNING = ("none", "percentual", "absolute", "by ranking")
WORD_VECTORS: dict[str, Rule] = {
    "create_word_vector": Take(True),
    "vector_creation": Take("TF-IDF", choices=VECTORS),
    "add_meta_information": Take(True),
    "keep_text": Take(False),
    "prune_method": Take("none", choices=PRUNING),
    "prune_below_percent": Take(3, formerly=["prunde_below_percent"]),  # sic
    "prune_above_percent": Take(30),
    "prune_below_absolute": Take(when={"prune_method": "absolute"}),
    "prune_above_absolute": Take(when={"prune_method": "absolute"}),
    "prune_below_rank": Take(0.05, when={"prune_method": "by ranking"}),
    "prune_above_rank": Take(0.95, when={"prune_method": "by ranking"}),
}
FILE_TYPES: dict[str, Rule] = {
    "extract_text_only": Only(True),
    "use_file_extension_as_type": Read(True),
    "content_type": Unused("txt", when={"use_file_extension_as_type": False}),
}
QUERY_LISTS = {
    "String Matching": "string_machting_queries",  # sic
    "Regular Expression": "regular_expression_queries",
    "Regular Region": "regular_region_queries",
    "Indexed": "index_queries",
}
QUERIES_UNUSED = ["*_queries", "namespaces", "ignore_CDATA", "assume_html"]
AS_ROWS = "A document is a row, with the column text."
BY_FILE = "A file's name and content tell its type. There are no columns for its path and date."


def _vectors(site: Site, rows: Point, parameters: dict[str, Any]) -> None:
    tokenizers = documents.tokenizers_before(site)
    if is_outside := documents.works_on_rows(site.original):
        tokenizers += documents.tokenizers_inside(site.original)
        rows = documents.through_inside(site, rows)
    fed = {"exa": rows, "wor": site.input("word list")}
    canvas = site.inside(box := site.add("process_documents", parameters, fed, is_main=True))
    start = documents.resplit(site, canvas, tokenizers)
    sinks = {"doc 1": start} if is_outside else canvas.lay(site.original.level(0), lambda _: start)
    canvas.drain({site.edge(port).port: point for port, point in sinks.items()})
    site.give("example set", End(box, "exa"))
    site.give("word list", End(box, "wor"))


def _from_data(site: Site) -> None:
    if not documents.works_on_rows(site.original):
        site.standard()
        return
    parameters = site.parameters() | {"select_attributes_and_weights": False, "specify_weights": []}
    rows = added(site, site.input("example set"), "combine_texts", _columns(site.settings))
    _vectors(site, rows, parameters)


def _from_documents(site: Site) -> None:
    _vectors(site, gathered(site), site.parameters())


def _from_files(site: Site) -> None:
    settings, parts = site.settings, []
    _file_types(settings)
    reading = {
        "file_pattern": settings.text("file_pattern", "*"),
        "encoding": encoding(settings.text("encoding", "SYSTEM")),
    }
    for label, folder in settings.pairs("text_directories"):
        read = End(site.add("read_documents", {"folder": folder, **reading}, {}), "out")
        parts.append(
            added(site, read, "generate_attributes", formulas([("label", literal(label))]))
        )
    rows = added(site, appended(site, parts), "rename", renaming({"file": "metadata_file"}))
    rows = added(
        site,
        rows,
        "change_type",
        {"attributes": ["label"], "target_type": "nominal", "include_special_attributes": True},
    )
    roles = {**AS_LABEL, "set_additional_roles": [{"column": "metadata_file", "role": "metadata"}]}
    _vectors(site, added(site, rows, "set_role", roles), site.parameters())


def _file_types(settings: Settings) -> dict[str, Any]:
    settings.switch("use_file_extension_as_type")
    return {}


def _columns(settings: Settings) -> dict[str, Any]:
    chosen = settings.pairs("specify_weights") * settings.switch("select_attributes_and_weights")
    if any(weight not in ("1", "1.0") for _, weight in chosen):
        settings.refuse("specify_weights")
    return {"columns": [name for name, _ in chosen]}


def _label(settings: Settings) -> dict[str, Any]:
    is_added, value = settings.switch("add label"), settings.text("label_value")
    if (
        settings.text("label_type") not in ("", "nominal", "text", "binominal", "polynominal")
        and is_added
    ):
        settings.refuse("label_type")
    return {"label": value * is_added}


def _read_document(site: Site) -> None:
    parameters, owner = site.parameters(), site.canvas.owner
    if "file" in site.inputs:
        if feeder := site.feeder("file"):
            path = feeder[0].values.get("filename", "") * (feeder[0].class_name == "open_file")
        else:
            path = LOOPED_FILE * bool(owner and owner.original.class_name.endswith("loop_files"))
        if path:
            site.input("file")
            parameters["file"] = path
    site.give("output", End(site.add("create_document", parameters, {}, is_main=True), "out"))


def _to_data(site: Site) -> None:
    settings, rows = site.settings, gathered(site)
    if not settings.switch("add_meta_information", True):
        kept = {
            "attribute_filter_type": "regular_expression",
            "regular_expression": "text|label",
            "include_special_attributes": True,
        }
        rows = added(site, rows, "select_attributes", kept)
    names = renaming({TEXT: settings.text("text_attribute", TEXT)})
    if label := settings.text("label_attribute"):
        names |= {"replace_what": "^label$", "replace_by": label}
    site.give("example set", End(site.add("rename", names, {"exa": rows}, is_main=True), "exa"))


def _combined(site: Site) -> None:
    if any(
        own.original.class_name in (*documents.PROCESSING, "text:cut_document")
        for own in documents.owners(site)
    ):
        raise Unsupported("Documents can be combined only outside Process Documents.")
    box = site.add("combine_texts", {"one_for": "the table"}, {"exa": gathered(site)}, is_main=True)
    site.give("document", End(box, "exa"))


def _queries(settings: Settings) -> dict[str, str]:
    """By name, a regular expression whose first group is what the query finds."""
    kind = settings.choice("query_type", tuple(QUERY_LISTS))
    found = {}
    for name, query in settings.pairs(QUERY_LISTS[kind]):
        start, end = first_fields(query, 2)
        if kind == "Regular Expression":
            found[name] = query if re.search(r"(?<!\\)\((?!\?)", query) else f"({query})"
        elif kind == "Regular Region":
            found[name] = f"(?s)((?:{start}).*?(?:{end}))"
        elif kind == "Indexed":
            found[name] = f"(?s)^.{{{start}}}(.{{1,{end}}})"
        elif has_macro(query):
            settings.refuse(QUERY_LISTS[kind])
        else:
            found[name] = f"(?s){re.escape(start)}(.*?){re.escape(end)}"
    if settings.obstacles:
        raise Unsupported(" ".join(settings.obstacles))
    return found


def _cut(site: Site) -> None:
    parts = []
    for name, pattern in _queries(site.settings).items():
        cut = added(
            site,
            site.input("document"),
            "cut_text",
            {"attribute": TEXT, "regular_expression": pattern},
        )
        key = formulas([("query_key", literal(name))])
        parts.append(added(site, cut, "generate_attributes", key))
    rows = parts[0] if len(parts) == 1 else appended(site, parts)
    site.give("documents", documents.through_inside(site, rows))


def _extract(site: Site) -> None:
    rows, queries = site.input("document"), _queries(site.settings)
    for name, pattern in queries.items():
        rows = added(
            site, rows, "extract_pattern", {"attribute": TEXT, "regular_expression": pattern}
        )
        rows = added(site, rows, "rename", renaming({"text_1": name}))
    if site.settings.choice("attribute_type", ("Nominal", "Numerical")) == "Numerical":
        rows = added(
            site, rows, "change_type", {"attributes": list(queries), "target_type": "real"}
        )
    site.give("document", rows)


def _figure(default_name: str, of_text: str, of_tokens: str) -> Callable[[Site], None]:
    def build(site: Site) -> None:
        expression = of_tokens if documents.tokenizers_before(site) else of_text
        site.chain(formulas([(site.settings.text("metadata_key", default_name), expression)]))

    return build


def _topics(site: Site) -> None:
    counts = {"vector_creation": "Term Occurrences"}
    rows = appended(site, [site.input("col")])
    canvas = site.inside(words := site.add("process_documents", counts, {"exa": rows}))
    tokens = documents.resplit(site, canvas, documents.tokenizers_before(site))
    canvas.drain(
        {"doc 1": End(canvas.add("Split into Words", "tokenize", {}, {"doc": tokens}), "doc")}
    )
    box = site.add("extract_topics", site.parameters(), {"exa": End(words, "exa")}, is_main=True)
    for port in ("exa", "top", "mod", "per"):
        site.give(port, End(box, port))


DOCUMENT = {"document": "exa"}
NOT_STORED = {"keep_source_text": False}
BY_PATTERN = "XPath and JsonPath queries are not supported. A regular region includes its bounds."

ENTRIES = (
    Entry(
        "text:process_document_from_data",
        "process_documents",
        {
            **WORD_VECTORS,
            "select_attributes_and_weights": Take(False),
            "specify_weights": Rows(fields=("column", "weight")),
        },
        fixed=NOT_STORED,
        build=_from_data,
    ),
    Entry(
        "text:process_documents",
        "process_documents",
        WORD_VECTORS,
        fixed=NOT_STORED,
        build=_from_documents,
    ),
    Entry(
        "text:process_document_from_file",
        "process_documents",
        WORD_VECTORS | FILE_TYPES,
        fixed=NOT_STORED,
        remark=f"Sub-folders are read too. {BY_FILE}",
        build=_from_files,
    ),
    Entry(
        "text:create_document", "create_document", {"text": Take()}, adjust=[_label], remark=AS_ROWS
    ),
    Entry(
        "text:read_document",
        "create_document",
        {"file": Take(), "encoding": Take("SYSTEM", convert=encoding), **FILE_TYPES},
        fixed={"source": "file"},
        adjust=[_file_types],
        remark=f"{AS_ROWS} {BY_FILE}",
        build=_read_document,
    ),
    Entry(
        "text:data_to_documents",
        "combine_texts",
        adjust=[_columns],
        outputs={"documents": "exa"},
        remark=f"{AS_ROWS} They are one table, so a Loop Collection may hold only token steps.",
    ),
    Entry(
        "text:documents_to_data",
        "rename",
        harmless=["use_processed_text"],
        remark="The text is what the steps before it have left.",
        build=_to_data,
    ),
    Entry(
        "text:combine_documents", "combine_texts", remark="Only the text is kept.", build=_combined
    ),
    Entry(
        "text:cut_document",
        "cut_text",
        harmless=[*QUERIES_UNUSED, "attribute_type"],
        remark=BY_PATTERN,
        build=_cut,
    ),
    Entry(
        "text:extract_information",
        "extract_pattern",
        harmless=QUERIES_UNUSED,
        remark=BY_PATTERN,
        build=_extract,
    ),
    Entry(
        "text:extract_length",
        "generate_attributes",
        inputs=DOCUMENT,
        outputs=DOCUMENT,
        remark="After token steps, it is the length of what they have left.",
        build=_figure("document_length", "length(text)", "length(text)"),
    ),
    Entry(
        "text:extract_token_number",
        "generate_attributes",
        {"condition": Only("all"), "invert_condition": Only(False)},
        harmless=["case_sensitive", "string", "regular_expression"],
        inputs=DOCUMENT,
        outputs=DOCUMENT,
        build=_figure("token_number", "1", 'length(replaceAll(text, "[^ ]+ ?", "x"))'),
    ),
    Entry(
        "text:wordlist_to_data",
        "select_attributes",
        fixed={"attribute_filter_type": "all"},
        inputs={"word list": "exa"},
        passes={"word list": "word list"},
    ),
    Entry(
        "operator_toolbox:lda",
        "extract_topics",
        {
            "number_of_topics": Take(10),
            "top_words_per_topic": Take(5, to="top_words"),
            "iterations": Unused(1000),
            "use_alpha_heuristics": Unused(True),
            "alpha_sum": Unused(0.1, when={"use_alpha_heuristics": False}),
            "use_beta_heuristics": Unused(True),
            "beta": Unused(0.01, when={"use_beta_heuristics": False}),
            "optimize_hyperparameters": Unused(True),
            "optimize_interval_for_hyperparameters": Unused(10),
            "include_meta_data": Unused(True),
            **SEED,
        },
        harmless=["reproducible", "enable_logging"],
        fixed={"method": "LDA", "keep_word_vectors": False},
        differs="The topics are not found by Gibbs sampling, the columns have other names, and the "
        "performance is their coherence. The model needs word vectors.",
        build=_topics,
    ),
    Entry(
        "operator_toolbox:extract_sentiment",
        "sentiment",
        {
            "model": Only("vader"),
            "text_attribute": Take(to="attribute"),
            "show_advanced_output": Unused(False),
            "use_default_tokenization_regex": Unused(True),
            "tokenization_regex": Unused(),
        },
        after=lambda _: [Step("rename", renaming({"sentiment score": "Score"}))],
        differs="Score follows all of VADER's rules, such as negation, and lies between −1 and 1.",
    ),
)
