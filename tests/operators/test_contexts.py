import random

import pytest
import regex
import Stemmer
from making import apply, cells, result, table
from texts import LOWER, SPLIT, miner

from portwire.engine.context import RunContext
from portwire.operators.text import text_columns
from portwire.operators.text.contexts import find_contexts, snippets
from portwire.ports.errors import PortwireError

mine = pytest.fixture(miner, name="mine")

STOP, STEM, GRAMS = ("filter_stopwords", {}), ("stem", {}), ("generate_n_grams", {})
TEXT = "İİ Cafe\u0301s: the Mice were CONNECTED to Networks, colour connections. Straße 東京に行く"


def found(process, word, **more):
    rows = result(process)
    contexts = find_contexts(rows, result(process, "Words:mod"), word, RunContext(), **more)
    return contexts, [match for _, match, _ in snippets(rows, contexts.occurrences)]


@pytest.mark.parametrize(
    ("steps", "word", "expected"),
    [
        ([LOWER, SPLIT], "cafés", ["Cafe\u0301s"]),
        ([LOWER, SPLIT, STOP, STEM], "connect", ["CONNECTED", "connections"]),
        ([LOWER, SPLIT, STOP, STEM, GRAMS], "connect_network", ["CONNECTED to Networks"]),
        ([SPLIT, LOWER, ("lemmatize", {})], "mouse", ["Mice"]),
        ([("transform_cases", {"transform_to": "upper case"}), SPLIT], "STRASSE", ["Straße"]),
        ([LOWER, ("tokenize", {"mode": "regular expression"})], "networks,", ["Networks,"]),
        ([("tokenize", {"mode": "linguistic sentences"}), LOWER, SPLIT], "mice", ["Mice"]),
        ([LOWER, ("tokenize", {"mode": "word breaks"})], "東京", ["東京"]),
        (
            [SPLIT, ("replace_tokens", {"replacements": [{"word": "colour", "by": "hue"}]})],
            "hue",
            ["colour"],
        ),
        (
            [LOWER, SPLIT, STOP, ("join_phrases", {"phrases": ["mice connected"]})],
            "mice_connected",
            ["Mice were CONNECTED"],
        ),
        (
            [LOWER, SPLIT, ("generate_n_grams", {"unit": "characters", "word_edges": True})],
            "és_",
            ["e\u0301s"],
        ),
        ([LOWER, SPLIT, STEM, ("generate_n_grams", {"unit": "characters"})], "nec", ["NEC", "nec"]),
        ([LOWER, SPLIT], "absent", []),
    ],
)
def test_a_token_leads_back_to_its_text(mine, steps, word, expected):
    contexts, matches = found(mine(["öther", None, TEXT, ""], steps), word)
    assert matches == expected and contexts.total == len(expected)
    assert {place.row for place in contexts.occurrences} <= {2}


@pytest.mark.parametrize("everywhere", ["", "runs "])
def test_places_equal_a_plain_search(mine, monkeypatch, everywhere):
    monkeypatch.setattr(text_columns, "SMALLEST_BATCH_BYTES", 300)
    monkeypatch.setenv("PORTWIRE_THREADS", "3")
    rng, stem = random.Random(0), Stemmer.Stemmer("english").stemWord
    pieces = ["Running", "runs", "the", "rune", "語", "😀", "İ", "e\u0301", "brunch", "ẞ"]
    columns = {
        name: [everywhere + " ".join(rng.choices(pieces, k=rng.randint(0, 7))) for _ in range(200)]
        for name in ("text", "title")
    }
    weights = [{"column": "text"}, {"column": "title", "weight": 3}]
    process = mine(
        columns["text"],
        [LOWER, SPLIT, STOP, STEM],
        {"title": columns["title"]},
        select_attributes_and_weights=True,
        specify_weights=weights,
    )
    expected = [
        (row, name, *match.span())
        for row in range(200)
        for name, texts in columns.items()
        for match in regex.finditer(r"\w+", texts[row])
        if stem(match[0].lower()) == "run"
    ]
    for most in (3, 10_000):
        contexts, _ = found(process, "run", most=most)
        assert contexts.occurrences == expected[:most] and contexts.total == len(expected)


def test_text_that_was_rewritten_before_the_split(mine):
    text = "<b>Big</b> <i>news</i> &amp; Öl, <br />more news"
    rewrite = {"replacements": [{"word": text, "by": "Big news & Öl, more news"}]}
    process = mine([text], [("replace_tokens", rewrite), LOWER, SPLIT])
    assert [place.start for place in found(process, "news")[0].occurrences] == [14, 44]
    assert found(process, "öl")[1] == ["Öl"]


def test_a_stem_is_found_by_its_shown_spelling(mine):
    process = mine(["Movies, movies", "a movie", "x"], [LOWER, SPLIT, STEM], spell_stems=True)
    assert found(process, "movies")[1] == ["Movies", "movies", "movie"]


def test_without_the_source_text_it_says_so(mine):
    with pytest.raises(PortwireError, match="Keep source text"):
        found(mine(["a"], keep_source_text=False), "a")


ANSWERS = table(
    {
        "who:nominal:id": ["a", "b", "c"],
        "text:text": ["It came LATE,\nlater than the late train", None, "Trains were 晚点了"],
    }
)


def test_concordance_finds_whole_words_and_phrases():
    lines = apply("concordance", {"words": ["late", "the late train"], "width": 5}, exa=ANSWERS)[
        "exa"
    ]
    assert lines.frame.to_numpy().tolist() == [
        ["a", "came ", "LATE", ", lat", "text"],
        ["a", "than ", "the late train", "", "text"],
        ["a", " the ", "late", " trai", "text"],
    ]
    assert cells(apply("concordance", {"words": ["晚点"]}, exa=ANSWERS)["exa"], "right") == ["了"]


def test_concordance_goes_through_a_models_steps(mine):
    model, context = (
        result(mine(["x"], [LOWER, SPLIT, STOP, STEM, GRAMS]), "Words:mod"),
        RunContext(),
    )
    settings = {"words": ["Training", "the", "came late"], "most": 2}
    lines = apply("concordance", settings, context, exa=ANSWERS, mod=model)["exa"]
    assert cells(lines, "match") == ["came LATE", "train"]
    assert [warning.message for warning in context.warnings] == [
        "The text steps leave nothing of 'the' to look for.",
        "These are the first 2 of 3 places.",
    ]
