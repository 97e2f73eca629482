import os
from functools import cache

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from operator_cases.case import box, case
from operator_cases.comparing import as_good
from operator_cases.made_texts import full_posts, vectors
from operator_cases.text import lower_words

MODEL = "Xenova/all-MiniLM-L6-v2"


@cache
def encoder():
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    return tokenizer, InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def same_vectors(ours, theirs):
    assert abs(ours.blocks[0].matrix.toarray() - theirs).max() < 1e-4, "other vectors"


@case(full_posts.at(40), box("embed_documents", source="Hugging Face hub"), same=same_vectors)
def embed_documents(frame):
    """A text at a time, which on a CPU beats padded batches."""
    tokenizer, session = encoder()

    def vector(text):
        *start, end = tokenizer.encode(text, padding=None, truncation=None).ids
        ids = np.array([[*start[:255], end]])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return session.run(None, inputs)[0][0].mean(axis=0)

    return normalize([vector(text) for text in frame["text"]])


def neighbours_on_topic(points, table):
    topics = table.series("label").cat.codes.to_numpy()
    nearest = NearestNeighbors(n_neighbors=3).fit(np.nan_to_num(points)).kneighbors()[1]
    return (topics[nearest] == topics[:, None]).mean()


def of_vectors(ours, theirs):
    return [neighbours_on_topic(side, ours) for side in (ours.blocks[0].matrix.toarray(), theirs)]


@case(full_posts.at(1500), box("doc2vec", epochs=10), same=as_good(of_vectors, 0.15))
def doc2vec(frame):
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    texts = [TaggedDocument(lower_words(text), [row]) for row, text in enumerate(frame["text"])]
    model = Doc2Vec(texts, dm=0, min_count=2, epochs=10, workers=os.cpu_count())
    return normalize(model.dv.vectors)


def of_places(ours, theirs):
    return [neighbours_on_topic(side, ours) for side in (ours.frame[["x", "y"]], theirs)]


@case(vectors.at(600), box("map_documents"), same=as_good(of_places, 0.15), power=2)
def map_documents(words):
    reduced = normalize(TruncatedSVD(50, random_state=0).fit_transform(words.matrix))
    return TSNE(perplexity=min(30, len(reduced) // 4), random_state=0).fit_transform(reduced)
