"""A CSV file in the shape of the tagging study's: Id, Title, Body, Tags. All its text is made up.

Bodies are HTML with line breaks, quotes and code, and rows end in CRLF. A title's first word
goes with its first tag, so there is something to learn.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ROWS_AT_ONCE = 50_000
WORDS, TAGS, PARAGRAPHS = 200_000, 42_000, 200_000
SYLLABLES = [first + second for first in "bcdfghklmnprstvwz" for second in "aeiou"]


def _words(count):
    names = []
    for number in range(len(SYLLABLES), len(SYLLABLES) + count):
        name = ""
        while number:
            number, digit = divmod(number, len(SYLLABLES))
            name += SYLLABLES[digit]
        names.append(name + "é" * (len(names) % 997 == 996))
    return pa.array(names)


def _ranks(random, count, size):
    """By Zipf's law."""
    return ((count + 1) ** random.random(size)).astype(int) - 1


def _phrases(random, words, count, fewest, most, between=" "):
    edges = np.append(0, np.cumsum(random.integers(fewest, most + 1, count)))
    drawn = words.take(_ranks(random, len(words), edges[-1]))
    return pc.binary_join(pa.ListArray.from_arrays(edges.astype(np.int32), drawn), between)


def _joined(*parts):
    return pc.binary_join_element_wise(*parts, "")


def write_questions(path, size, seed=0):
    """Whole rows, up to `size` bytes."""
    random, words = np.random.default_rng(0), _words(WORDS)
    prose = _joined("<p>", _phrases(random, words, PARAGRAPHS, 15, 62), "</p>\n\n")
    code = _phrases(random, words, PARAGRAPHS, 2, 20, '(""x"", y);\n')
    link = _phrases(random, words, PARAGRAPHS, 1, 2, "/")
    code = _joined(
        '<p><a href=""', link, '"">&lt;', link, "&gt;</a></p>\n<pre><code>", code, "</code></pre>\n"
    )
    random, tags, first = np.random.default_rng(seed + 1), _words(TAGS), 1
    with path.open("wb") as file:
        file.write(b'"Id","Title","Body","Tags"\r\n')
        while True:
            ids = pa.array(np.arange(first, first := first + ROWS_AT_ONCE)).cast(pa.string())
            topic = tags.take(_ranks(random, TAGS, ROWS_AT_ONCE))
            title = _joined(topic, " ", _phrases(random, words, ROWS_AT_ONCE, 4, 12))
            pools = (prose, prose, code, prose)
            body = (pool.take(random.integers(PARAGRAPHS, size=ROWS_AT_ONCE)) for pool in pools)
            labels = pc.utf8_rtrim(
                _joined(topic, " ", _phrases(random, tags, ROWS_AT_ONCE, 0, 4)), " "
            )
            rows = _joined('"', ids, '","', title, '","', *body, '","', labels, '"\r\n')
            ends = np.frombuffer(rows.buffers()[1], np.int32)[: ROWS_AT_ONCE + 1]
            fitting = ends.searchsorted(min(size - file.tell(), ends[-1]), "right") - 1
            file.write(rows.buffers()[2][: ends[fitting]])
            if fitting < ROWS_AT_ONCE:
                return
