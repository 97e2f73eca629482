import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from making import apply, cells, numbers, table
from needs import link
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize

from portwire.engine.context import RunContext
from portwire.engine.status import Stopped
from portwire.operators.embedding import model_files, sentence_vectors, vector_cache
from portwire.operators.embedding.embed_documents import EmbedDocuments
from portwire.operators.own_folders import cache_root
from portwire.ports.errors import PortwireError

HUB = {"source": "Hugging Face hub"}
TEXTS = ["The app crashes at launch", "Program dies on start", "A recipe for plum jam", "Größe 語"]


def texts(values):
    return table({"text:text": values})


def vectors(result):
    return result.blocks[-1].matrix.toarray()


def embed(values, context=None, **settings):
    return vectors(apply("embed_documents", HUB | settings, context, exa=texts(values))["exa"])


def replayed(model, rows):
    return apply("apply_model", unl=rows, mod=model)["lab"]


@pytest.fixture(scope="module")
def files():
    return model_files.from_hub(EmbedDocuments().hub_model)


@pytest.fixture
def folder(files, tmp_path):
    link((tmp_path / "model.onnx"), files.network)
    shutil.copy(files.tokenizer, tmp_path)
    return tmp_path


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the model."""
    seen, real = [], sentence_vectors.encoded
    monkeypatch.setattr(
        sentence_vectors, "encoded", lambda chunk, how: seen.extend(chunk) or real(chunk, how)
    )
    return seen


@pytest.fixture
def no_hub(monkeypatch):
    monkeypatch.setattr(model_files, "from_hub", lambda name: pytest.fail("it asked the hub"))


def test_equals_the_usual_recipe_with_padding_and_a_masked_mean(files):
    batch = [*TEXTS, "a long text " * 100]
    found = embed(batch)  # first, as it turns the runtime's telemetry off
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(str(files.tokenizer)).compile()
    rows = [tokenizer.encode(text, padding=None, truncation=Truncation(256)).ids for text in batch]
    ids = np.array([np.pad(row, (0, 256 - len(row))) for row in rows], np.int64)
    given = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": ids * 0}
    states = InferenceSession(files.network).run(None, given)[0]
    assert found == pytest.approx(normalize((states * (ids > 0)[..., None]).sum(axis=1)), abs=1e-5)
    assert found[0] @ found[1] > 0.4 > found[0] @ found[2]


def test_a_vector_is_the_same_alone_or_in_a_batch(monkeypatch, tmp_path):
    batch = [*TEXTS, "The car stops at night", "word " * 300]
    together = embed(batch)
    monkeypatch.setenv("PORTWIRE_CACHE_DIR", str(tmp_path))
    assert np.vstack([embed([text]) for text in batch]) == pytest.approx(together, abs=1e-6)


def test_rows_without_text_get_zeros():
    assert np.linalg.norm(embed([None, "", " \n", "\0", "a"]), axis=1) == pytest.approx(
        [0] * 4 + [1]
    )
    assert embed([]).shape == (0, 384)


def test_reads_as_many_pieces_of_a_long_text_as_it_is_told():
    one, two = "red green blue black white pink", "dog cat horse cow pig sheep"
    first, second, both = embed([one, two, f"{one} {two}"], piece_tokens=8)
    assert both == pytest.approx(first, abs=1e-6)
    whole = embed([f"{one} {two} {'more ' * 100_000}"], piece_tokens=8, pieces=2)[0]
    shares, rest, *_ = np.linalg.lstsq(np.column_stack([first, second]), whole)
    assert rest < 1e-10 and shares.min() > 0.4


def test_joins_columns_and_keeps_them_out_of_measures():
    rows = table({"b:text": ["jam", None], "a:nominal": ["plum", "pear"], "n:real": [1, 2]})
    found = apply("embed_documents", HUB | {"columns": ["a", "b"]}, exa=rows)["exa"]
    assert [column.name for column in found.schema.regular] == ["n"]
    assert found.schema.blocks == ("embedding",)
    assert vectors(found) == pytest.approx(embed(["plum jam", "pear"]), abs=1e-6)


def test_only_new_texts_reach_the_model(encoded):
    first = embed(TEXTS * 2)
    assert sorted(filter(None, encoded)) == sorted(TEXTS)
    encoded.clear()
    assert (embed(["new", *TEXTS])[1:] == first[:4]).all() and encoded == ["new"]
    embed(["new"], pieces=2)
    assert encoded.count("new") == 2


def test_what_was_done_before_stop_is_kept(encoded, monkeypatch):
    monkeypatch.setattr(sentence_vectors, "CHUNK_TOKENS", 1)
    context = RunContext(threads=1)
    context.on_progress = lambda share: share == 0.5 and context.stop.set()
    with pytest.raises(Stopped):
        embed(TEXTS, context)
    encoded.clear()
    embed(TEXTS)
    assert len(encoded) == 2


def test_the_cache_is_bounded_and_drops_the_oldest(monkeypatch):
    monkeypatch.setattr(vector_cache, "MOST_BYTES", 100_000)
    cache = vector_cache.VectorCache()
    for start in range(0, 300, 10):
        cache.keep({b"%d" % key: bytes(1500) for key in range(start, start + 10)})
    assert cache.path.stat().st_size < 150_000 and not cache.fault
    assert list(cache.find([b"0", b"299"])) == [b"299"]


def test_a_run_without_the_cache_keeps_no_vector():
    assert embed(["a"], RunContext(caches=False)).any()
    assert not (cache_root() / "vectors.sqlite").exists()


def test_a_damaged_cache_costs_only_time():
    (cache_root() / "vectors.sqlite").write_bytes(b"not a database" * 100)
    context = RunContext()
    assert embed(["a"], context).any() and "cannot be kept" in context.warnings[0].message


def test_nothing_is_downloaded_unless_asked_for_and_run(no_hub):
    schemas = {"exa": texts(TEXTS).schema}
    with pytest.raises(PortwireError, match="No model is chosen") as error:
        EmbedDocuments().predict(schemas, RunContext())
    asked = EmbedDocuments(**error.value.fixes[0].parameters)
    assert asked.predict(schemas, RunContext())["exa"].blocks == ("embedding",)
    model = asked.as_model({"columns": ["text"], "digest": "", "dimensions": 384})
    assert vectors(replayed(model, texts([]))).shape == (0, 384)


def test_the_runtime_is_told_not_to_report():
    embed(["a"])
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_model_replays_and_notices_other_files(folder, no_hub):
    made = apply("embed_documents", {"folder": str(folder)}, exa=texts(TEXTS))
    assert (vectors(replayed(made["mod"], texts(TEXTS[:1]))) == vectors(made["exa"])[:1]).all()
    with pytest.raises(PortwireError, match="the model needs 'text'"):
        replayed(made["mod"], table({"other:text": ["a"]}))
    with (folder / "tokenizer.json").open("a") as stream:
        stream.write(" ")
    with pytest.raises(PortwireError, match="has changed"):
        replayed(made["mod"], texts(TEXTS))


def test_a_model_that_cannot_run_gets_a_message(folder, capfd):
    with pytest.raises(PortwireError, match="cannot be run"):
        embed(["word " * 600], piece_tokens=600)
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").write_text("no model")
    with pytest.raises(PortwireError, match="cannot be run"):
        embed(["a"], source="folder", folder=str(folder))
    with pytest.raises(PortwireError, match="not the name of a model"):
        embed(["a"], hub_model="../up")
    assert not capfd.readouterr().err


def themed(rows, length=30):
    """Row r draws its words from theme r % 3."""
    drawn = np.random.default_rng(0).integers(60, size=(rows, length))
    return [" ".join(f"w{row % 3}x{word}" for word in drawn[row]) for row in range(rows)]


def nearest_shares_theme(points):
    distances = cdist(points, points) + np.diag(np.full(len(points), np.inf))
    return np.mean(distances.argmin(axis=1) % 3 == np.arange(len(points)) % 3)


def test_doc2vec_learns_themes_and_replays_each_row_by_itself():
    rows = [*themed(90), None, "unheard"]
    made = apply("doc2vec", {"dimensions": 16}, exa=texts(rows))
    found = vectors(made["exa"])
    assert nearest_shares_theme(found[:90]) == 1
    assert np.linalg.norm(found, axis=1) == pytest.approx([1] * 90 + [0, 0], abs=1e-6)
    assert (vectors(replayed(made["mod"], texts(rows[7:8]))) == found[7]).all()
    assert vectors(replayed(made["mod"], texts([]))).shape == (0, 16)


def test_doc2vec_finds_the_same_texts_alike_as_gensim():
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(400, 0.05), 6)
    mixes = random.dirichlet(np.full(6, 0.3), 150) @ topics
    words = [[f"w{word}" for word in random.choice(400, 60, p=mix)] for mix in mixes]
    tagged = [TaggedDocument(own, [row]) for row, own in enumerate(words)]
    peer = Doc2Vec(tagged, dm=0, min_count=2, epochs=40, workers=1)
    inferred = normalize(list(map(peer.infer_vector, words)))
    theirs = normalize(inferred - normalize(peer.dv.vectors).mean(axis=0))
    ours = vectors(apply("doc2vec", exa=texts(list(map(" ".join, words))))["exa"])
    pairs = np.triu_indices(len(words), 1)
    assert np.corrcoef((ours @ ours.T)[pairs], (theirs @ theirs.T)[pairs])[0, 1] > 0.97


def test_doc2vec_depends_on_the_seed_alone(tmp_path):
    def learned(seed):
        return vectors(apply("doc2vec", {}, RunContext(seed=seed), exa=texts(["a b a b c"]))["exa"])

    script = (
        "from making import *; import sys; rows = table({'text:text': ['a b a b c']});"
        "found = apply('doc2vec', {}, RunContext(seed=1), exa=rows)['exa'];"
        "np.save(sys.argv[1], found.blocks[0].matrix.toarray())"
    )
    salted = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.npy"], env=salted, check=True)
    assert (np.load(tmp_path / "a.npy") == learned(1)).all() and (learned(1) != learned(2)).any()


def test_doc2vec_says_when_there_is_nothing_to_learn():
    with pytest.raises(PortwireError, match="Nothing to learn"):
        apply("doc2vec", exa=texts(["each word once", None]))


def themed_words(rows):
    marks = np.random.default_rng(0).random((rows, 90)) < 0.3
    words = marks * (np.arange(90) % 3 == np.arange(rows)[:, None] % 3)
    return table({"theme:nominal:label": [f"t{row % 3}" for row in range(rows)]}, words)


def spots(result):
    return result.frame[result.schema.names[-2:]].to_numpy()


@pytest.mark.parametrize("sample", [2000, 45])
def test_the_map_keeps_themes_together(sample):
    rows = themed_words(150)
    made = apply("map_documents", {"most_rows": sample, "perplexity": 10}, exa=rows)
    found = spots(made["exa"])
    assert nearest_shares_theme(found) == 1
    assert len(made["mod"].steps[0].fitted["spots"]) == min(sample, 150)
    assert [trace.name for trace in made["cha"].panels[0].traces] == ["t0", "t1", "t2"]
    assert spots(replayed(made["mod"], rows.take(slice(5, 6)))) == pytest.approx(found[5:6])
    assert replayed(made["mod"], rows.take(slice(0))).schema == made["exa"].schema


@pytest.mark.parametrize("distinct", [1, 2, 3, 4, 6])
def test_on_the_map_equal_rows_coincide_and_empty_ones_have_no_place(distinct):
    words = np.vstack([np.eye(distinct), np.eye(distinct)[:1] * 3, np.zeros((1, distinct))])
    made = apply("map_documents", exa=table({"x:integer:id": range(len(words))}, words))["exa"]
    found = spots(made)
    assert made.schema.names == ["x", "x (2)", "y"] and cells(made, "y")[-1] is None
    assert found[-2] == pytest.approx(found[0])
    assert len(np.unique(found[:-1].round(6), axis=0)) == distinct


def test_the_map_takes_numeric_columns_too():
    points = np.random.default_rng(0).normal(size=(45, 4)) + 20 * (np.arange(45)[:, None] % 3)
    assert nearest_shares_theme(spots(apply("map_documents", exa=numbers(points))["exa"])) == 1
    with pytest.raises(PortwireError, match="Nothing to compare"):
        apply("map_documents", exa=texts(TEXTS))
