"""Detect Language and Split Text."""

import pytest
from making import apply, cells, table

from portwire.ports.errors import PortwireError


def detected(texts, **settings):
    return apply("detect_language", settings, exa=table({"text:text": texts}))["exa"]


def test_languages_are_named_only_where_the_text_tells():
    texts = [
        "The delivery was late",
        "Die Lieferung kam zu spät",
        "ありがとう",
        "ok",
        "12 😀",
        "",
        None,
    ]
    found = detected(texts)
    assert cells(found, "language") == ["English", "German", "Japanese", None, None, None, None]
    confidences = cells(found, "language confidence")
    assert min(confidences[:3]) > 0.8 and confidences[3] < 0.1 and confidences[4:] == [None] * 3


def test_chosen_languages_help_single_words():
    found = detected(["gracias", "good", "ok"], languages=["english", "es"])
    assert cells(found, "language") == ["Spanish", "English", None]
    assert cells(detected(["Die Lieferung kam zu spät"]), "language") == ["German"]


@pytest.mark.parametrize(
    ("languages", "message"),
    [
        (["Germn", "en"], "Did you mean 'German'"),
        (["en"], "two or more"),
        (["Manx", "en"], "cannot detect"),
    ],
)
def test_wrong_languages(languages, message):
    with pytest.raises(PortwireError, match=message):
        detected(["a"], languages=languages)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["Dr. Who paid 3.50.", "It\r\nbroke!", "Title", "好。", "真的？"]),
        ({"into": "paragraphs"}, ["Dr. Who paid 3.50. It\r\nbroke!", "Title", "好。真的？"]),
        ({"into": "lines"}, ["Dr. Who paid 3.50. It", "broke!", "Title", "好。真的？"]),
        (
            {"into": "words", "words": 4},
            ["Dr. Who paid 3.50.", "It\r\nbroke!\r\n \r\nTitle\n\n好。真的？"],
        ),
    ],
)
def test_parts_keep_their_parents_columns(settings, expected):
    text = " Dr. Who paid 3.50. It\r\nbroke!\r\n \r\nTitle\n\n好。真的？"
    rows = table({"id:integer:id": [7, 9], "text:text": [text, None], "part:real": [0.5, 2]})
    parts = apply("split_text", settings, exa=rows)["exa"]
    assert cells(parts, "text") == [*expected, None]
    assert cells(parts, "id") == [7] * len(expected) + [9]
    assert cells(parts, "part") == [0.5] * len(expected) + [2]
    assert cells(parts, "part (2)") == [*range(1, len(expected) + 1), 1]


def test_without_an_id_parts_get_the_number_of_their_row():
    parts = apply("split_text", exa=table({"text:text": ["Yes. No.", "Maybe."]}))["exa"]
    assert cells(parts, "row") == [1, 1, 2]
