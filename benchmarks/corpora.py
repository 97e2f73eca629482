"""The benchmark inputs, made from the public data sets and kept in a scratch folder."""

import html
import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import regex
from icu4py.breakers import WordBreaker

from portwire.operators.unspaced import UNSPACED
from portwire.ports.documents import compose

DATA = Path(os.environ.get("PORTWIRE_DATA", Path(__file__).parents[2] / "shared" / "data"))
SCRATCH = TemporaryDirectory(prefix="portwire-benchmark-")
LATIN = "abcdefghijklmnopqrstuvwxyz"
CYRILLIC = "абцдефгхийклмнопярстувшжыз"


def saved(frame, name):
    path = Path(SCRATCH.name) / f"{name}.parquet"
    frame.to_parquet(path, index=False)
    return path


def spaced_texts(path):
    """For a peer, and before it is timed: with spaces between Chinese, Japanese and Thai words."""
    stretch = regex.compile(rf"{UNSPACED}(?:{UNSPACED}|\p{{M}})*")

    def spaced(found):
        return f" {' '.join(WordBreaker(found[0], 'und'))} "

    return [stretch.sub(spaced, compose(text)) for text in pd.read_parquet(path)["text"]]


def raw_questions():
    return pd.read_parquet(DATA / "stackexchange_questions" / "questions.parquet")


def reviews():
    return DATA / "corpus_imdb" / "reviews.parquet"


@cache
def questions():
    """Title and body without HTML."""
    raw = raw_questions()
    bodies = [html.unescape(re.sub(r"<[^>]+>", " ", body)) for body in raw["Body"]]
    return saved(pd.DataFrame({"text": raw["Title"] + " " + bodies}), "questions")


@cache
def cyrillic_questions():
    """The questions with each Latin letter swapped for a Cyrillic one: no word is ASCII."""
    swap = str.maketrans(LATIN + LATIN.upper(), CYRILLIC + CYRILLIC.upper())
    texts = [text.translate(swap) for text in pd.read_parquet(questions())["text"]]
    return saved(pd.DataFrame({"text": texts}), "cyrillic")


@cache
def nominal_questions():
    """30,000 questions with seven nominal columns, and the site as their id."""
    raw = raw_questions().sample(30_000, random_state=0)
    tags, words = raw["Tags"].str.split(), raw["Title"].str.lower().str.split()
    columns = {
        "first tag": tags.str[0],
        "last tag": tags.str[-1],
        "tags": tags.str.len(),
        "first word": words.str[0],
        "last word": words.str[-1],
        "title words": words.str.len(),
        "paragraphs": raw["Body"].str.count("<p>"),
    }
    return saved(pd.DataFrame({"id": raw["Site"], **columns}).astype("str"), "nominal")
