"""Extract HTML."""

import html
import random

import pytest
from making import apply, cells, table

from portwire.operators.tagging.html_columns import of_cells, parsed_cell
from portwire.operators.tagging.tidy_html import tidy_texts
from portwire.ports.documents import strings


def extracted(texts, **parameters):
    rows = apply(
        "extract_html", {"attribute": "body", **parameters}, exa=table({"body:text": texts})
    )["exa"]
    return [cells(rows, name) for name in rows.schema.names]


@pytest.mark.parametrize(
    ("markup", "prose", "code"),
    [
        ("<p>Use <code>ls -l</code> here</p>", "Use here", "ls -l"),
        ("<p>one</p><p>two<br>three</p>", "one\ntwo\nthree", ""),
        ("<pre><code>if a &lt; b:\n  go()</code></pre>", "", "if a < b:\n  go()"),
        ("<p>caf&eacute; &amp; <b>te<i>a</b>", "café & tea", ""),
        ("<script>x()</script><!-- no --><div>yes", "yes", ""),
        ("a < b and List<String> &copy=1 &gt;", "a < b and List<String> &copy=1 >", ""),
        ("", "", ""),
        (None, None, None),
    ],
)
def test_prose_and_code(markup, prose, code):
    assert extracted([markup]) == [[prose], [code]]


def test_code_inside_a_sentence_can_stay():
    markup = "<p>Use <code>ls</code></p><pre>ls -l</pre>"
    assert extracted([markup], code="blocks") == [["Use ls"], ["ls -l"]]
    assert extracted([markup], code="none") == [["Use ls\nls -l"]]


def test_escaped_text_comes_back_and_cut_markup_never_fails():
    draw = random.Random(1)
    texts = ["".join(draw.choices("ab<>&;\"'/é語", k=20)) for _ in range(200)]
    wrapped = [f"<div><p><b>{html.escape(text)}</b></p></div>" for text in texts]
    assert extracted(wrapped)[0] == texts
    assert (
        len(extracted([text[draw.randrange(20) : -draw.randrange(1, 30)] for text in wrapped])[0])
        == 200
    )


def test_deep_nesting():
    assert extracted(["<span>" * 5000 + "deep"])[0] == ["deep"]


TEXTS = [
    *"ab é語😀>=\"'/;\n\t\r\x0b\x0c\x1c\x01\x85\xa0\u2003\u2019\u2028\u3000\ufeff",
    *["\r\n", "& ", "&amp;", "&lt;", "&nbsp;", "&#39;", "&#xA;", "&Tab;", "&Afr;", "&ensp;"],
]
TAGS = "p div br hr li ul dd dt h1 h2 blockquote a b i em span font img strike"
ODD = [
    *"<&\0\u2029",
    *["&copy", "&#0;", "&#13;", "&#150;", "&nosuch;", "&notit;", "<!--", "-->", "</", "<P>", "<p"],
    *["<table>", "<td>", "<script>", "<textarea>", "<svg>", "<pre>", "</pre>", "<code>", "</code>"],
]
ATTRIBUTES = [*[""] * 9, "/", " /", " x", ' x="<p>"', " x='>\"'", ' ="', " x=y", ' "', '\nx=""y']


def drawn_markup(draw):
    def text():
        return "".join(draw.choices(TEXTS, k=draw.randrange(5)))

    def tag():
        return f"<{draw.choice(['', '/'])}{draw.choice(TAGS.split())}{draw.choice(ATTRIBUTES)}>"

    def code():
        forms = ["<pre>{}</pre>", "<code>{}</code>", '<pre x="y">{}<code>{}</code>{}</pre>']
        return draw.choice(forms).format(text(), text(), text())

    makers = draw.choices([text, tag, code, lambda: draw.choice(ODD)], [8, 8, 3, 1], k=12)
    return "".join(make() for make in makers[: draw.randrange(13)])


@pytest.mark.parametrize("code_tags", [("pre", "code"), ("pre",), ()])
def test_tidy_markup_reads_as_by_the_parser(code_tags):
    draw = random.Random(len(code_tags))
    texts = [drawn_markup(draw) for _ in range(5000)]
    assert 0.2 < tidy_texts(strings(texts), code_tags)[2].mean() < 0.8
    prose, code = (side.to_pylist() for side in of_cells(strings(texts), code_tags))
    for text, *found in zip(texts, prose, code, strict=True):
        assert tuple(found) == parsed_cell(text, code_tags), text
