"""Steps on the tokens of a document."""

from typing import Any

from portwire.rapidminer.documents import token_step
from portwire.rapidminer.entry import Entry, Only, Rows, Rule, Take, Unused
from portwire.rapidminer.settings import encoding

MODES = (
    *("non letters", "specify characters", "regular expression"),
    *("linguistic sentences", "linguistic tokens"),
)
CONDITIONS = ("equals", "contains", "matches", "contains match")


def _step(name: str, operator: str, rules: dict[str, Rule] | None = None, **more: Any) -> Entry:
    return Entry(name, operator, rules or {}, build=token_step, **more)


def _stop_list(language: str, rules: dict[str, Rule] | None = None) -> Entry:
    return _step(
        f"text:filter_stopwords_{language.lower()}",
        "filter_stopwords",
        rules,
        fixed={"language": language},
        differs="The list of stop words is another one. A file can take its place.",
    )


def _stemmer(names: str, language: str) -> Entry:
    return _step(
        names,
        "stem",
        fixed={"algorithm": "Snowball", "language": language},
        differs=f"The stemmer is Snowball's for {language}.",
    )


ENTRIES = (
    _step(
        "text:transform_cases",
        "transform_cases",
        {"transform_to": Take("lower case", choices=("lower case", "upper case"))},
    ),
    _step(
        "text:tokenize",
        "tokenize",
        {
            "mode": Take("non letters", choices=MODES),
            "characters": Take(".:"),
            "expression": Take(when={"mode": "regular expression"}),
        },
        harmless=["language", "max_token_length"],
        remark="The linguistic modes have the same rules for all languages.",
    ),
    *map(_stop_list, ("English", "French", "Czech", "Arabic")),
    _stop_list("German", {"stop_word_list": Only("Standard", choices=("Standard", "Sentiment"))}),
    _step(
        "text:filter_stopwords_dictionary",
        "filter_stopwords",
        {
            "file": Take(),
            "case_sensitive": Take(False),
            "encoding": Take("SYSTEM", convert=encoding),
        },
        fixed={"source": "file"},
    ),
    _step(
        "text:filter_by_length",
        "filter_tokens",
        {"min_chars": Take(4), "max_chars": Take(25)},
        fixed={"condition": "length"},
    ),
    _step(
        "text:filter_tokens_by_content",
        "filter_tokens",
        {
            "condition": Take("contains", choices=CONDITIONS),
            "string": Take(),
            "regular_expression": Take(),
            "case_sensitive": Take(False),
            "invert_condition": Take(False, formerly=["invert condition"]),
        },
    ),
    _step(
        "text:replace_tokens",
        "replace_patterns",
        {"replace_dictionary": Rows(fields=("pattern", "by"), to="replacements")},
    ),
    _step("text:stem_porter", "stem", fixed={"algorithm": "Porter"}),
    _step(
        "text:stem_snowball",
        "stem",
        {"language": Take("English")},
        fixed={"algorithm": "Snowball"},
        remark="Snowball's release is newer, so a few stems differ.",
    ),
    _stemmer("text:stem_lovins", "English"),
    _stemmer("text:stem_german", "German"),
    _stemmer("text:stem_arabic text:stem_arabic_light", "Arabic"),
    _step(
        "text:stem_dictionary",
        "replace_patterns",
        {"file": Take()},
        fixed={"source": "stem dictionary"},
    ),
    _step(
        "text:generate_n_grams_terms",
        "generate_n_grams",
        {"max_length": Take(2)},
        fixed={"unit": "terms"},
    ),
    _step(
        "text:generate_n_grams_characters",
        "generate_n_grams",
        {"length": Take(3), "keep_terms": Take(False)},
        fixed={"unit": "characters"},
    ),
    _step(
        "web:extract_html_text_content",
        "strip_html",
        {
            "extract_content": Unused(True),
            "minimum_text_block_length": Unused(5),
            "ignore_non_html_tags": Unused(True),
            "neglegt_span_tags": Unused(True),  # sic
            **{f"neglect_{tag}_tags": Unused(True) for tag in ("p", "b", "i", "br")},
        },
        harmless=["override_content_type_information"],
        differs="All visible text stays, also blocks of a few words.",
    ),
    _step("web:unescape_html", "strip_html", fixed={"keep_tags": True}),
)
