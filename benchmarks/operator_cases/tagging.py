import numpy as np
from processes import cosine
from selectolax.lexbor import LexborHTMLParser
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from operator_cases.case import box, case
from operator_cases.comparing import as_good, equal_cells, in_any_order
from operator_cases.learning import APPLY
from operator_cases.made_texts import pages, tag_lists, tagged_vectors, training_and_test


def same_words(ours, theirs):
    own, other = (side.dropna().str.split().str.join(" ") for side in (ours.series("text"), theirs))
    equal_cells("text", own, other)


@case(pages, box("extract_html", attribute="text", code="none"), same=same_words)
def extract_html(frame):
    return frame["text"].map(lambda text: LexborHTMLParser(text).text(), na_action="ignore")


def each_tag(frame):
    return frame["tags"].astype("large_string[pyarrow]").str.split(" ").explode()


@case(tag_lists, box("count_labels", attribute="tags"), same=in_any_order("label"))
def count_labels(frame):
    return each_tag(frame).value_counts().rename_axis("label").reset_index(name="rows")


@case(tag_lists, box("select_labels", attribute="tags", number_of_labels=10))
def select_labels(frame):
    kept = set(each_tag(frame).value_counts().index[:10])
    cells = [" ".join(tag for tag in cell.split() if tag in kept) for cell in frame["tags"]]
    return frame.assign(tags=cells)


@case(tag_lists, box("spread_labels", attribute="tags"))
def spread_labels(frame):
    tags = each_tag(frame)
    return frame.take(tags.index).assign(tags=tags.array)


@case(tag_lists.at(100_000), box("performance_tags"))
def performance_tags(frame):
    marks = MultiLabelBinarizer(sparse_output=True).fit_transform(
        cell.split() for name in frame for cell in frame[name]
    )
    true, predicted = marks[: len(frame)], marks[len(frame) :]
    averages = {"micro_f1": "micro", "example_f1": "samples"}
    return {name: f1_score(true, predicted, average=how) for name, how in averages.items()}


def marks_of(cells):
    names = [f"t{tag:02}" for tag in range(50)]
    return MultiLabelBinarizer(classes=names).fit_transform(c.split() for c in cells.fillna(""))


def micro_f1(ours, theirs):
    true, own = (marks_of(ours.series(name)) for name in ("tags", "prediction(tags)"))
    return [f1_score(true, predicted, average="micro") for predicted in (own, theirs)]


def tagger(rows, own, power=1):
    parts = training_and_test(tagged_vectors.at(rows))
    return case(parts, own, APPLY, same=as_good(micro_f1, 0.05), power=power)


def one_against_the_rest(learner, training, test):
    model = OneVsRestClassifier(learner).fit(training.matrix, marks_of(training.frame["tags"]))
    return model.predict(test.matrix)


@tagger(10_000, box("linear_tagger", stacking=False))
def linear_tagger(training, test):
    return one_against_the_rest(LinearSVC(C=0.8), training, test)


@tagger(3000, box("multi_label", inside=[box("logistic_regression")], threshold="fixed"))
def multi_label(training, test):
    return one_against_the_rest(LogisticRegression(C=10, max_iter=1000), training, test)


@tagger(3000, box("ml_knn", **cosine()[2], threshold="fixed"), power=2)
def ml_knn(training, test):
    marks = marks_of(training.frame["tags"])
    search = NearestNeighbors(n_neighbors=10, metric="cosine", n_jobs=-1).fit(training.matrix)
    seen, asked = (marks[search.kneighbors(rows)[1]].sum(axis=1) for rows in (None, test.matrix))
    tags, table = np.arange(marks.shape[1]), np.ones((2, marks.shape[1], 11))
    np.add.at(table, (marks, tags, seen), 1)
    priors = 1 + np.array([len(marks) - marks.sum(axis=0), marks.sum(axis=0)])
    no, yes = table / table.sum(axis=2, keepdims=True) * priors[:, :, None]
    return (yes > no)[tags, asked]
