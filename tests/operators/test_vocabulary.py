"""Spelled stems, replaced tokens, lemmas, phrases and word breaks."""

import random
from collections import Counter
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
from making import apply, built, cells, chain, result, table
from scipy.stats import chi2_contingency
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES
from texts import LOWER, NON_LETTERS, SPLIT, miner, random_texts, tokens, vectors

from portwire import api
from portwire.operators.text import text_columns
from portwire.operators.text.languages import CODES
from portwire.operators.text.lemmatize import LemmaLanguage
from portwire.process import edits
from portwire.process.model import ROOT, End

mine = pytest.fixture(miner, name="mine")

STEM = ("stem", {})


@pytest.mark.parametrize("threads", ["1", "4"])
def test_stems_show_as_their_commonest_spelling(mine, monkeypatch, threads):
    monkeypatch.setattr(text_columns, "SMALLEST_BATCH_BYTES", 10)
    monkeypatch.setenv("PORTWIRE_THREADS", threads)
    texts = [
        "connected connected",
        "Connections",
        "connections rune",
        "connections",
        "running",
        "runs",
    ]
    process = mine(
        texts, [LOWER, SPLIT, STEM], spell_stems=True, vector_creation="Term Occurrences"
    )
    words, found = vectors(process)
    assert words == ["connections", "rune", "running"]
    assert found.sum(axis=0).tolist() == result(process, "Words:wor").totals.tolist() == [5, 1, 2]
    new = apply(
        "apply_model",
        mod=result(process, "Words:mod"),
        unl=table({"text:text": ["run connect run"]}),
    )
    assert new["lab"].blocks[0].matrix.toarray().tolist() == [[1, 0, 2]]


def test_runs_of_stems_are_spelled_and_names_stay_distinct(mine):
    process = mine(["movies ended"], [SPLIT, STEM, ("generate_n_grams", {})], spell_stems=True)
    assert vectors(process)[0] == ["ended", "movies", "movies_ended"]
    both = chain(process, "Words", [("Plain", *LOWER)], End("tokenize 0", "doc"))
    assert vectors(both)[0] == ["end", "ended", "movi", "movies", "movies_ended"]


def test_replacements_apply_from_the_top_down():
    pairs = [("Colour", "color"), ("color", "hue"), ("um", ""), ("", "x"), ("tint", "colour")]
    settings = {"replacements": [{"word": word, "by": by} for word, by in pairs]}
    assert tokens(["COLOUR um color tint Red"], SPLIT, ("replace_tokens", settings)) == [
        ["hue", "hue", "colour", "Red"]
    ]


def test_lemmas():
    assert tokens(["mice were running xqzt", None], SPLIT, ("lemmatize", {})) == [
        ["mouse", "be", "run", "xqzt"],
        [],
    ]
    assert tokens(["Häuser häuser"], SPLIT, ("lemmatize", {"language": "German"})) == [
        ["Haus", "haus"]
    ]
    assert {CODES[name] for name in get_args(LemmaLanguage)} ^ set(SUPPORTED_LANGUAGES) == {
        "no",
        "nb",
    }


@pytest.mark.parametrize("seed", range(3))
def test_joining_takes_the_first_and_longest_phrase(seed):
    rng = random.Random(seed)
    phrases = [rng.choices("abcdz", k=rng.randint(2, 4)) for _ in range(15)]
    texts = [rng.choices("abcd", k=rng.randint(0, 12)) for _ in range(200)]

    def join(words):
        size = max((len(own) for own in phrases if words[: len(own)] == own), default=1)
        return ["_".join(words[:size]), *join(words[size:])] if words else []

    step = ("join_phrases", {"phrases": list(map(" ".join, phrases))})
    assert tokens(list(map(" ".join, texts)), SPLIT, step) == list(map(join, texts))


def test_phrase_scores_equal_scipys(monkeypatch):
    monkeypatch.setattr(text_columns, "SMALLEST_BATCH_BYTES", 500)
    monkeypatch.setenv("PORTWIRE_THREADS", "3")
    texts = [text.replace(" b", ". B") for text in random_texts(3)]
    pairs = Counter(
        pair
        for text in texts
        for part in text.lower().split(".")
        for pair in pairwise(part.split())
    )
    expected = {}
    for (first, second), count in pairs.items():
        square = np.zeros((2, 2))
        for (left, right), times in pairs.items():
            square[int(left != first), int(right != second)] += times
        pmi = np.log(count * square.sum() / square[0].sum() / square[:, 0].sum())
        if count >= 3 and pmi > 0:
            ratio = chi2_contingency(square, False, "log-likelihood").statistic
            expected[f"{first} {second}"] = [count, ratio, pmi / np.log(square.sum() / count)]
    settings = {"min_log_likelihood": 0, "without_stop_words": False}
    found = apply("find_phrases", settings, exa=table({"text:text": texts}))["phr"].frame.set_index(
        "phrase"
    )
    assert len(found) == len(expected) > 10 and found["log-likelihood"].is_monotonic_decreasing
    np.testing.assert_allclose(
        found.to_numpy(float), [expected[own] for own in found.index], atol=1e-8
    )


def test_found_phrases_are_joined_through_the_steps_and_in_the_model(mine):
    texts = [
        f"Hash tables of the {word}, {word} keys"
        for word in ["red", "blue", "green", "old", "new", "big"]
    ]
    process = mine(texts, [LOWER, SPLIT, STEM], vector_creation="Term Occurrences")
    process = built(
        process, ROOT, [("Find", "find_phrases", {})], "Read:out > Find:exa", "Find:phr > Words:phr"
    )
    assert cells(result(process, "Find:phr"), "phrase") == ["hash tables"]
    assert cells(result(process), "hash_tabl") == [1] * 6 and "hash" not in vectors(process)[0]
    new = table({"text:text": ["a hashed table"]})
    assert cells(
        apply("apply_model", mod=result(process, "Words:mod"), unl=new)["lab"], "hash_tabl"
    ) == [1]


UNSPACED_TEXTS = ["我喜欢自然语言。", "ภาษาไทยง่าย", "東京に行く, OK?"]
THEIR_WORDS = "OK ง่าย ภาษา ไทย に 喜欢 我 東京 自然 行く 语言"


@pytest.mark.parametrize("mode", ["words", "letters and digits", "technical terms", "word breaks"])
def test_text_without_spaces_is_split_into_words(mine, mode):
    process = mine(UNSPACED_TEXTS, [("tokenize", {"mode": mode})])
    assert not api.run(process, cache=False).problems
    assert " ".join(vectors(process)[0]) == THEIR_WORDS


def test_other_scripts_keep_their_rules_beside_text_without_spaces():
    texts = ["语言 我喜欢node.js语言 and 语言.自然 c++", "", "コーヒーが好き-style"]
    assert tokens(texts, ("tokenize", {"mode": "technical terms"})) == [
        ["语言", "我", "喜欢", "node.js", "语言", "and", "语言", "自然", "c++"],
        [],
        ["コーヒー", "が", "好き", "style"],
    ]


def test_non_letters_offers_word_breaks_for_text_without_spaces(mine):
    process = mine(UNSPACED_TEXTS, [NON_LETTERS])
    [warning] = api.run(process, cache=False).problems
    fixed = edits.set_parameters(process, warning.operator, warning.fixes[0].parameters)
    assert not api.run(fixed, cache=False).problems
    assert " ".join(vectors(fixed)[0]) == THEIR_WORDS


def test_a_stray_quotation_gets_no_warning(mine):
    process = mine(["plain words " * 2000, "she wrote 我喜欢自然语言"], [NON_LETTERS])
    assert not api.run(process, cache=False).problems
