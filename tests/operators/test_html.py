"""Extract HTML."""

import html
import random

import pytest
from making import apply, cells, table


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
