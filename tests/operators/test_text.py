import random
import unicodedata
from typing import get_args

import bm25s
import numpy as np
import pandas as pd
import pytest
import regex
import Stemmer
from making import apply, cells, chain, result, table, wired
from nltk.stem.porter import PorterStemmer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize
from texts import LOWER, NON_LETTERS, SPLIT, custom, miner, random_texts, tokens, vectors

from portwire import api
from portwire.operators.text import ProcessDocuments, text_columns
from portwire.operators.text.filter_stopwords import StopLanguage
from portwire.operators.text.stem import SnowballLanguage
from portwire.ports.documents import Documents, normalised, strings
from portwire.process import edits
from portwire.process.model import ROOT, End

mine = pytest.fixture(miner, name="mine")
FRUIT = ["red apple red pear", "green apple", "green plum, apple", None, "Red"]
AT_MOST_TWO = {"prune_below_absolute": 1, "prune_above_absolute": 2}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's 5 o'clock_now", ["it", "s", "o", "clock", "now"]),
        ("हिन्दी भाषा, किताबें।", ["हिन्दी", "भाषा", "किताबें"]),
        ("CAFÉ cafe\u0301", ["café", "café"]),
        ("ΟΔΟΣ Москва 東京 𐐀b", ["οδος", "москва", "東京", "𐐨b"]),
        ("x² ½ ❤️ a—b", ["x", "a", "b"]),
        ("", []),
    ],
)
def test_letters_of_every_script(text, expected):
    assert tokens([text], LOWER, SPLIT) == tokens([text], SPLIT, LOWER) == [expected]


@pytest.mark.parametrize("seed", range(6))
def test_the_scanner_equals_a_regular_expression(seed):
    rng = random.Random(seed)
    alphabet = "abAB" * 6 + "éßяदि\u0301𐐀語 ,1_@[`{\0\n😀"
    texts = ["".join(rng.choices(alphabet, k=rng.randint(0, 400))) for _ in range(1500)]
    texts += ["a" * length + ending for length in range(40) for ending in ("", "b", "c")]
    pattern = regex.compile(r"\p{L}[\p{L}\p{M}]*")
    expected = [pattern.findall(unicodedata.normalize("NFC", text)) for text in texts]
    assert tokens(texts, NON_LETTERS) == expected


WORD = r"[\p{L}\p{Nd}][\p{L}\p{Nd}\p{M}]*"
TERM = (
    rf"(?:(?<![^ \t\r\n(\[/,`])\.)?{WORD}(?:(?:[._-]|\+\+){WORD})*(?:\+\+|#(?![\p{{L}}\p{{Nd}}]))?"
)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("mode", "pattern"), [("letters and digits", WORD), ("technical terms", TERM)]
)
def test_digits_and_terms_equal_a_regular_expression(seed, mode, pattern):
    rng = random.Random(seed)
    alphabet = "abZ09" * 2 + "...+++##--_  éяदि\u0301𐐀한٣५²(),/:`\n😀"
    texts = ["".join(rng.choices(alphabet, k=rng.randint(0, 60))) for _ in range(3000)]
    expected = [regex.findall(pattern, unicodedata.normalize("NFC", text)) for text in texts]
    assert tokens(texts, ("tokenize", {"mode": mode})) == expected


def test_technical_terms_stay_whole_and_sentences_split():
    text = "C#, C++ or .NET? Use UTF-8 (node.js 3.2.1). Wait...no--a+b, issue#12."
    assert tokens([text], LOWER, ("tokenize", {"mode": "technical terms"})) == [
        [
            "c#",
            "c++",
            "or",
            ".net",
            "use",
            "utf-8",
            "node.js",
            "3.2.1",
            "wait",
            "no",
            "a",
            "b",
            "issue",
            "12",
        ]
    ]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (
            [("tokenize", {"mode": "specify characters", "characters": ".]"})],
            ["Go to New York", " Now, 2 go"],
        ),
        (
            [("tokenize", {"mode": "regular expression", "expression": r"(\s|,)+"})],
            ["Go", "to", "New", "York.", "Now", "2", "go"],
        ),
        ([("tokenize", {"mode": "linguistic sentences"})], ["Go to New York.", "Now, 2 go"]),
        (
            [("tokenize", {"mode": "linguistic tokens"})],
            ["Go", "to", "New", "York", ".", "Now", ",", "2", "go"],
        ),
        (
            [("tokenize", {"mode": "linguistic sentences"}), SPLIT],
            ["Go", "to", "New", "York", "Now", "go"],
        ),
        ([("transform_cases", {"transform_to": "upper case"})], ["GO TO NEW YORK. NOW, 2 GO"]),
        ([SPLIT, ("filter_tokens", {"min_chars": 3, "max_chars": 3})], ["New", "Now"]),
        ([SPLIT, ("filter_tokens", {"condition": "equals", "string": "GO"})], ["Go", "go"]),
        (
            [
                SPLIT,
                (
                    "filter_tokens",
                    {"condition": "contains", "string": "o", "invert_condition": True},
                ),
            ],
            ["New"],
        ),
        (
            [
                SPLIT,
                (
                    "filter_tokens",
                    {
                        "condition": "matches",
                        "regular_expression": "[A-Z].",
                        "case_sensitive": True,
                    },
                ),
            ],
            ["Go"],
        ),
        (
            [SPLIT, ("filter_tokens", {"condition": "contains match", "regular_expression": "w$"})],
            ["New", "Now"],
        ),
        (
            [SPLIT, ("filter_stopwords", {"additional_words": ["GO"], "exceptions": ["to"]})],
            ["to", "New", "York", "Now"],
        ),
        (
            [SPLIT, ("filter_tokens", {"min_chars": 3}), ("generate_n_grams", {})],
            ["New", "New_York", "York", "York_Now", "Now"],
        ),
        (
            [
                SPLIT,
                ("filter_tokens", {}),
                ("generate_n_grams", {"unit": "characters", "keep_terms": True}),
            ],
            ["Yor", "ork", "York"],
        ),
        ([SPLIT, ("filter_tokens", {}), SPLIT], ["York"]),
    ],
)
def test_steps(steps, expected):
    assert tokens(["Go to New York. Now, 2 go", None], *steps) == [expected, []]


def test_a_stop_list_from_a_file_can_be_seen(tmp_path):
    (tmp_path / "stop.txt").write_bytes("\ufeffNa\u0303o\r\n\r\n de \r\n".encode())
    settings = {"source": "file", "file": str(tmp_path / "stop.txt")}
    assert tokens(["NÃO sei de nada"], SPLIT, ("filter_stopwords", settings)) == [["sei", "nada"]]
    assert cells(
        apply("filter_stopwords", settings, doc=Documents.of([], [], 0))["lis"], "stop word"
    ) == ["de", "não"]


def test_every_packaged_language_has_a_stop_list():
    for language in get_args(StopLanguage):
        assert (
            len(
                apply("filter_stopwords", {"language": language}, doc=Documents.of([], [], 0))[
                    "lis"
                ]
            )
            > 20
        )
    assert tokens(["I don't like the computer"], SPLIT, ("filter_stopwords", {})) == [
        ["like", "computer"]
    ]


def test_stemmers_equal_their_libraries():
    words = [
        "generously",
        "dying",
        "as",
        "possibly",
        "archaeology",
        "correções",
        "книгами",
        "häuser",
    ]
    assert (
        sorted(name.lower().replace(" ", "_") for name in get_args(SnowballLanguage))
        == Stemmer.algorithms()
    )
    for language in get_args(SnowballLanguage):
        expected = Stemmer.Stemmer(language.lower().replace(" ", "_")).stemWords(words)
        assert tokens([" ".join(words)], SPLIT, ("stem", {"language": language})) == [expected]
    porter = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS)
    assert tokens([" ".join(words)], SPLIT, ("stem", {"algorithm": "Porter"})) == [
        list(map(porter.stem, words))
    ]


@pytest.mark.parametrize(
    "kind", ["TF-IDF", "Term Frequency", "Term Occurrences", "Binary Term Occurrences"]
)
@pytest.mark.parametrize("longest", [1, 3])
def test_vectors_equal_scikit_learns(mine, monkeypatch, kind, longest):
    monkeypatch.setattr(text_columns, "SMALLEST_BATCH_BYTES", 500)
    monkeypatch.setenv("PORTWIRE_THREADS", "5")
    rng = random.Random(longest)
    vocabulary = ["".join(rng.choices("abcdé", k=rng.randint(1, 6))) for _ in range(400)]
    texts = [" ".join(["all", *rng.choices(vocabulary, k=rng.randint(0, 40))]) for _ in range(150)]
    counter = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, longest))
    counts = counter.fit_transform(texts).toarray()
    expected = {
        "TF-IDF": normalize(counts * np.log(len(texts) / (counts > 0).sum(axis=0))),
        "Term Frequency": normalize(counts),
        "Term Occurrences": counts,
        "Binary Term Occurrences": counts > 0,
    }[kind]
    names = [name.replace(" ", "_") for name in counter.get_feature_names_out()]
    words, found = vectors(
        mine(
            texts,
            [LOWER, SPLIT, ("generate_n_grams", {"max_length": longest})],
            vector_creation=kind,
        )
    )
    assert words == sorted(names)
    np.testing.assert_allclose(found, expected[:, np.argsort(names)], atol=1e-14)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (custom("count", "smoothed", "length 1"), {}),
        (custom("logarithm", "smoothed", "sum 1"), {"sublinear_tf": True, "norm": "l1"}),
        (custom("binary", "smoothed"), {"binary": True, "norm": None}),
        (custom("share of the document", "none"), {"use_idf": False, "norm": "l1"}),
    ],
)
def test_custom_weights_equal_scikit_learns(mine, ours, theirs):
    texts = random_texts(0)
    expected = TfidfVectorizer(token_pattern=r"\w+", **theirs).fit_transform(texts)
    np.testing.assert_allclose(vectors(mine(texts, **ours))[1], expected.toarray(), atol=1e-14)


@pytest.mark.parametrize("pruning", ["none", "absolute"])
def test_bm25_equals_bm25s_and_lengths_come_before_pruning(mine, pruning):
    texts = random_texts(1)
    peer = bm25s.BM25(k1=1.2, b=0.6, method="lucene", dtype="float64")
    peer.index([text.split() for text in texts], show_progress=False)
    settings = custom("BM25", "BM25", k1=1.2, b=0.6, prune_method=pruning, prune_below_absolute=14)
    words, found = vectors(mine(texts, **settings))
    np.testing.assert_allclose(found.T, [peer.get_scores([word]) for word in words], rtol=1e-6)


@pytest.mark.parametrize(("shortest", "longest"), [(1, 1), (2, 4), (5, 9)])
def test_character_grams_equal_scikit_learns(mine, shortest, longest):
    texts = [*random_texts(2), "語 𐐨b語語語語語語語語"]
    counter = CountVectorizer(analyzer="char_wb", ngram_range=(shortest, longest))
    expected = counter.fit_transform(texts).toarray()
    names = [name.replace(" ", "_") for name in counter.get_feature_names_out()]
    settings = {"unit": "characters", "length": shortest, "up_to_length": longest}
    steps = [NON_LETTERS, ("generate_n_grams", {**settings, "word_edges": True})]
    words, found = vectors(mine(texts, steps, vector_creation="Term Occurrences"))
    assert words == sorted(names)
    np.testing.assert_array_equal(found, expected[:, np.argsort(names)])


@pytest.mark.parametrize("alphabet", ["ab", "aB1_é"])
def test_runs_of_terms_whatever_their_characters(mine, alphabet):
    rng = random.Random(0)
    words = ["".join(rng.choices(alphabet, k=rng.randint(1, 3))) for _ in range(40)]
    texts = [rng.choices(words, k=rng.randint(0, 9)) for _ in range(200)]
    expected = [
        [
            "_".join(own[i:j])
            for i in range(len(own))
            for j in range(i + 1, min(i + 4, len(own)) + 1)
        ]
        for own in texts
    ]
    steps = [("tokenize", {"mode": "regular expression"}), ("generate_n_grams", {"max_length": 4})]
    texts = list(map(" ".join, texts))
    assert tokens(texts, *steps) == expected
    assert vectors(mine(texts, steps))[0] == sorted({run for own in expected for run in own})


def test_a_kept_term_counts_once():
    settings = {"unit": "characters", "word_edges": True, "keep_terms": True}
    assert tokens(["é abc"], SPLIT, ("generate_n_grams", settings)) == [
        ["_é_", "é", "_ab", "abc", "bc_"]
    ]


def test_a_power_of_the_idf_keeps_its_sign(mine):
    settings = custom("share of the document", "log10(D/(1+df))", idf_power=2)
    found = vectors(mine(["a b b b", "a", "a", "a"], **settings))[1]
    np.testing.assert_allclose(found[0], [-(np.log10(0.8) ** 2) / 4, np.log10(2) ** 2 * 3 / 4])


def test_a_model_weighs_new_text_by_the_stored_figures(mine):
    model = result(mine(FRUIT, **custom("BM25", "BM25")), "Words:mod")
    new = apply("apply_model", mod=model, unl=table({"text:text": ["pear kiwi pear"]}))["lab"]
    idf, mean_length = np.log(1 + 4.5 / 1.5), 10 / 5
    assert cells(new, "pear") == pytest.approx(
        [idf * 2 / (2 + 1.5 * (0.25 + 0.75 * 3 / mean_length))]
    )


@pytest.mark.parametrize(
    ("parameters", "is_fitted"),
    [
        (custom("logarithm", "none", "length 1"), False),
        (custom("BM25", "none", b=0), False),
        (custom("BM25", "none"), True),
        (custom("count", "smoothed"), True),
    ],
)
def test_weights_that_depend_on_other_rows_are_fitted(parameters, is_fitted):
    assert ProcessDocuments(**parameters).is_fitted == is_fitted


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"prune_method": "absolute"}, "apple green red"),
        (
            {"prune_method": "absolute", "prune_below_absolute": 1, "prune_above_absolute": 1},
            "pear plum",
        ),
        (
            {"prune_method": "percentual", "prune_below_percent": 40, "prune_above_percent": 59},
            "green red",
        ),
        (
            {"prune_method": "by ranking", "prune_below_rank": 0.5, "prune_above_rank": 0.75},
            "green red",
        ),
        ({"most_words": 2}, "apple green"),
        ({"most_words": 3, "prune_method": "absolute", **AT_MOST_TWO}, "green pear red"),
    ],
)
def test_pruning_comes_before_scaling(mine, parameters, expected):
    words, found = vectors(mine(FRUIT, **parameters))
    assert words == expected.split()
    assert set(np.linalg.norm(found, axis=1).round(12)) == {0, 1}


def test_column_weights_multiply_counts_and_runs_stay_in_their_column(mine):
    weights = [{"column": "text", "weight": 1}, {"column": "title", "weight": 2.5}]
    settings = {
        "select_attributes_and_weights": True,
        "specify_weights": weights,
        "vector_creation": "Term Occurrences",
    }
    words, found = vectors(
        mine(["a b"], [SPLIT, ("generate_n_grams", {})], {"title": ["a"]}, **settings)
    )
    assert dict(zip(words, found[0], strict=True)) == {"a": 3.5, "a_b": 1, "b": 1}


def test_a_word_list_gives_new_text_the_same_vectors(mine, tmp_path):
    process = edits.rename(mine(FRUIT), "Words", "Fit")
    pd.DataFrame({"text": ["kiwi green apple and some", "never seen before at all"]}).to_parquet(
        tmp_path / "new.pq"
    )
    process = chain(
        process,
        ROOT,
        [
            ("New", "retrieve", {"file": str(tmp_path / "new.pq")}),
            ("Apply", "process_documents", {}),
        ],
    )
    process = wired(
        chain(process, "Apply", [("Split", *SPLIT)], End("", "doc")), "Fit:wor > Apply:wor"
    )
    block = result(process, "Apply:exa").blocks[0]
    words, fitted = vectors(process)
    assert block.columns.tolist() == words
    assert block.matrix.toarray().tolist() == [fitted[1].tolist(), [0] * len(words)]


def test_the_word_list_counts_by_class(mine):
    process = mine(FRUIT, columns={"kind": list("xyyxx")})
    settings = [{"column": "text", "type": "text"}, {"column": "kind", "role": "label"}]
    words = result(
        edits.set_parameters(process, "Read", {"columns": settings}), "Words:wor"
    ).as_table()
    assert words.frame.set_index("word").loc["red"].to_dict() == {
        "in documents": 2,
        "total": 3,
        "in class (x)": 3,
        "in class (y)": 0,
    }


def test_other_columns_are_carried_and_a_clashing_word_is_kept(mine):
    table = result(
        mine(
            ["id text", "x"],
            columns={"id": [7, 8]},
            keep_text=True,
            vector_creation="Term Occurrences",
        )
    )
    assert [(c.name, c.role) for c in table.schema.columns] == [
        ("text", "metadata"),
        ("id", "regular"),
        ("text (2)", "text"),
    ]
    assert cells(table, "id") == [7, 8] and cells(table, "id (word)") == [1, 0]
    assert cells(table, "text (2)") == ["id text", "x"]


def test_two_branches_inside_add_up(mine):
    process = mine(["ab cd"], [SPLIT], vector_creation="Term Occurrences")
    process = chain(
        process,
        "Words",
        [("Pieces", "generate_n_grams", {"unit": "characters", "length": 1})],
        End("tokenize 0", "doc"),
    )
    assert vectors(process)[0] == ["a", "ab", "b", "c", "cd", "d"]


def test_without_a_text_column_it_says_so(mine):
    outcome = api.run(
        edits.set_parameters(mine(FRUIT), "Read", {"columns": [], "guess_text": False})
    )
    assert [(p.operator, p.severity) for p in outcome.problems] == [("Words", "warning")]
    assert "no text is mined" in outcome.problems[0].message and not outcome.results["res 1"].blocks


@pytest.mark.parametrize("case", ["lower", "upper", None])
def test_cases_and_accents_equal_pythons(case):
    rng, alphabet = random.Random(0), list(map(chr, range(0x900)))
    words = [*alphabet, *(f"α{own}" for own in alphabet), *(f"e{own}Σ" for own in alphabet)]
    words += ["".join(rng.choices(alphabet, k=3)) for _ in range(20_000)]
    expected = [unicodedata.normalize("NFC", getattr(w, case)() if case else w) for w in words]
    assert normalised(strings([None, *words]), case).to_pylist() == [None, *expected]
