"""How well Portwire finds what is alike, beside scikit-learn's sublinear TF-IDF with cosine.

    python benchmarks/alike.py [galaxy] [hadoop] [seamonkey] [records] [ratings]

These are figures of quality, so they do not depend on the machine. The first run downloads
all-MiniLM-L6-v2; its vectors then stay in the cache. All sides are scored by the same code here.
"""

import numpy as np
import pandas as pd
from corpora import DATA, saved
from processes import chain
from reporting import main
from sklearn.feature_extraction.text import TfidfVectorizer

# isort: split
# `processes` has put the tests' folder on the path.
from making import apply, result, table

import portwire
from portwire.examples import FOLDER
from portwire.operators.similarity.choice import COSINE, SET_JACCARD
from portwire.process.model import ROOT, End, Process

WEIGHTING = {
    "vector_creation": "custom",
    "term_frequency": "logarithm",
    "inverse_document_frequency": "BM25",
}
LOWER = ("transform_cases", {})
WORDS = [
    LOWER,
    ("tokenize", {"mode": "letters and digits"}),
    ("filter_stopwords", {}),
    ("stem", {}),
]
GRAMS = {"unit": "characters", "length": 3, "up_to_length": 5, "word_edges": True}
PIECES = [LOWER, ("tokenize", {"mode": "technical terms"}), ("generate_n_grams", GRAMS)]
HUB = {"source": "Hugging Face hub"}


def show(work, figure, least=None):
    aim = f"  (at least {least}){'  MISSED' * bool(figure < least)}" if least else ""
    print(f"{work:<74} {figure:.3f}{aim}", flush=True)


def texts(values):
    return table({"text:text": list(values)})


def in_words(rows, steps=WORDS, weighed_on=None):
    """Word vectors of a list of texts, with the weights of those or of other texts."""
    file = saved(pd.DataFrame({"text": list(rows if weighed_on is None else weighed_on)}), "texts")
    read = {"file": str(file), "columns": [{"column": "text", "type": "text"}]}
    boxes = [("Read", "retrieve", read), ("Words", "process_documents", WEIGHTING)]
    inner = [(key, key, values) for key, values in steps]
    process = chain(chain(Process(), ROOT, boxes), "Words", inner, End("", "doc"))
    return apply("apply_model", unl=texts(rows), mod=result(process, "Words:mod"))["lab"]


def in_meaning(rows):
    return apply("embed_documents", HUB, exa=texts(rows))["exa"]


def in_doc2vec(rows, learned_on):
    model = apply("doc2vec", exa=texts(learned_on))["mod"]
    return apply("apply_model", unl=texts(rows), mod=model)["lab"]


def compared(rows, measure=COSINE):
    return apply("data_to_similarity_data", measure, exa=rows)["sim"]


def combined(tables, **settings):
    inputs = {f"sim {number}": source for number, source in enumerate(tables, 1)}
    return apply("combine_similarities", {"self_pairs": True, **settings}, **inputs)


def weighed(*weights):
    return {"method": "fixed weights", "sources": [{"weight": weight} for weight in weights]}


def matrix(pairs):
    """The scores of a pair table without ids. A pair that it lacks has the lowest."""
    frame = pairs.whole().frame
    first, second = (frame[name].to_numpy(int) - 1 for name in ("FIRST_ID", "SECOND_ID"))
    scores = np.full((first.max() + 1, second.max() + 1), -np.inf)
    scores[first, second] = frame["SIMILARITY"].fillna(0)
    return scores


def peer(first, second=None, weighed_on=None):
    second = first if second is None else second
    fitted = TfidfVectorizer(sublinear_tf=True).fit(second if weighed_on is None else weighed_on)
    return (fitted.transform(first) @ fitted.transform(second).T).toarray()


def nearest(scores, k, left_out):
    return np.argsort(np.where(left_out, np.inf, -scores), axis=1, kind="stable")[:, :k]


def galaxy():
    tools = apply("read_galaxy_tools", {"folder": str(DATA / "galaxy_tools" / "wrappers.tar.gz")})
    tools = tools["out"].with_schema(tools["out"].schema.assigning("id", "metadata"))
    frame = tools.frame
    about = (frame["name"] + "\n" + frame.description + "\n" + frame.help).tolist()
    marks = frame.categories.str.get_dummies("|").to_numpy()
    is_right, has_category = marks @ marks.T > 0, marks.any(axis=1)
    suite = frame.shed_dir.cat.codes.to_numpy()

    def judge(work, scores, least=None):
        among_categorised, among_all = (
            np.take_along_axis(is_right, nearest(scores, 5, left_out), 1)[has_category].mean()
            for left_out in ((suite[:, None] == suite) | ~has_category, suite[:, None] == suite)
        )
        show(f"  {work:<50} (among all: {among_all:.3f})", among_categorised, least)

    print("Galaxy: of the 5 nearest categorised tools of other suites, those that share a category")
    judge("scikit-learn", peer(about))
    formats = apply("select_attributes", {"attributes": "input_formats|output_formats"}, exa=tools)
    sources = {
        "words": compared(in_words(about)),
        "embeddings": compared(in_meaning(about)),
        "formats": compared(formats["exa"], SET_JACCARD),
    }
    for name, pairs in sources.items():
        judge(name, matrix(pairs))
    judge("doc2vec", matrix(compared(in_doc2vec(about, about))))
    fixed = combined(sources.values(), **weighed(3, 3, 1))
    judge("words 3, embeddings 3, formats 1", matrix(fixed["sim"]), 0.56)
    known = {"matches": "shared categories", "category_column": "categories"}
    learned = combined(sources.values(), method="learned", group_column="shed_dir", **known)
    judge("the three, with weights learned from other rows", matrix(learned["sim"]))


def _tracker(name):
    folder = DATA / "duplicates_bugs"
    file = folder / f"{name.lower()}_bugs.csv.gz"
    bugs = pd.read_csv(file, keep_default_na=False)
    known = pd.read_csv(folder / f"{name.lower()}_pairs.csv").to_numpy().tolist()
    wanted = {(a, b) for one, other in known for a, b in ((one, other), (other, one))}

    def share(first, second):
        return len(wanted & set(zip(first, second, strict=True))) / len(wanted)

    print(f"{name}: {len(known)} known pairs, each from both sides: the other among the 10 nearest")
    ids = bugs["Issue id"].to_numpy()
    best = nearest(peer(bugs.Summary + "\n" + bugs.Description), 10, np.eye(len(ids), dtype=bool))
    show("  scikit-learn", share(ids.repeat(10), ids[best.ravel()]))
    macros = {"data": file, "id": "Issue id", "text": "Summary|Description", "k": 10}
    for example, least in (("find-duplicates", None), ("find-duplicates-by-meaning", 0.86)):
        found = result(portwire.load(FOLDER / f"{example}.portwire", macros=macros)).whole().frame
        show(f"  {example}.portwire", share(found.FIRST_ID, found.SECOND_ID), least)


def hadoop():
    _tracker("Hadoop")


def seamonkey():
    _tracker("SeaMonkey")


def _linking_f1(scores, matches):
    """Each row is linked to its best, if that passes the threshold that suits the other half."""
    best, score = scores.argmax(axis=1), scores.max(axis=1)
    is_right = np.array([(row, other) in matches for row, other in enumerate(best)])
    half = np.random.default_rng(0).permutation(len(best)) % 2
    linked = np.zeros(len(best), bool)
    for side in (0, 1):
        rows = half != side
        due = sum(rows[row] for row, _ in matches)
        limits = np.unique(score[rows])
        passes = score[rows] >= limits[:, None]
        f1 = 2 * (passes & is_right[rows]).sum(axis=1) / (passes.sum(axis=1) + due)
        linked[~rows] = score[~rows] >= limits[f1.argmax()]
    return 2 * (linked & is_right).sum() / (linked.sum() + len(matches))


def records():
    folder = DATA / "duplicates_dblp_acm"
    dblp, acm = (pd.read_csv(folder / f"{name}.csv.gz", dtype=str) for name in ("dblp", "acm"))
    known = pd.read_csv(folder / "matches.csv", dtype=str)
    places = (
        pd.Index(acm.id).get_indexer(known.acm_id),
        pd.Index(dblp.id).get_indexer(known.dblp_id),
    )
    matches = set(zip(*places, strict=True))
    print("DBLP and ACM: F1 of linking each ACM record to its best, the threshold from other rows")
    show("  scikit-learn, title", _linking_f1(peer(acm.title, dblp.title), matches))
    joined = (side.title + " " + side.year for side in (acm, dblp))
    show("  scikit-learn, title and year", _linking_f1(peer(*joined), matches))

    def crossed(measure, requests, references):
        return apply("cross_distances", measure, req=requests, ref=references)["sim"]

    titles = crossed(COSINE, *(in_words(side.title, PIECES, dblp.title) for side in (acm, dblp)))
    years = crossed(SET_JACCARD, *(table({"year:nominal": side.year}) for side in (acm, dblp)))
    show("  pieces of the title", _linking_f1(matrix(titles), matches))
    both = combined([titles, years], **weighed(3, 1), only_top_k=True, k=1)["sim"]
    show("  pieces of the title 3, same year 1", _linking_f1(matrix(both), matches))


def ratings():
    folder = DATA / "lee_similarity"
    rated, background = (
        (folder / name).read_text("latin-1").strip().split("\n")
        for name in ("lee.cor", "lee_background.cor")
    )
    human, pairs = np.loadtxt(folder / "similarities0-1.txt"), np.triu_indices(len(rated), 1)
    corpus = rated + background
    words, meaning = compared(in_words(rated, WORDS, corpus)), compared(in_meaning(rated))
    print("Lee: Pearson correlation with the raters on 1,225 pairs; weights from all 350 texts")
    for work, scores in {
        "scikit-learn": peer(rated, weighed_on=corpus),
        "words": matrix(words),
        "doc2vec": matrix(compared(in_doc2vec(rated, corpus))),
        "embeddings": matrix(meaning),
        "words and embeddings, averaged": matrix(combined([words, meaning])["sim"]),
    }.items():
        show(f"  {work}", np.corrcoef(scores[pairs], human[pairs])[0, 1])


if __name__ == "__main__":
    main(galaxy, hadoop, seamonkey, records, ratings)
