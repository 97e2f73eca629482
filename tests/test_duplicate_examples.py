import pandas as pd
import pytest
from making import cells

from portwire import api
from portwire.examples import FOLDER

PLAIN, BY_MEANING = "find-duplicates.portwire", "find-duplicates-by-meaning.portwire"


def run(file, **macros):
    outcome = api.run(api.load(FOLDER / file, macros=macros), cache=False)
    assert not outcome.problems
    return outcome.results["res 1"], outcome.results["res 2"]


def pairs(table):
    return list(zip(cells(table, "FIRST_ID"), cells(table, "SECOND_ID"), strict=True))


@pytest.mark.parametrize("file", [PLAIN, BY_MEANING])
def test_finds_the_made_up_duplicates(file):
    nearest, groups = run(file)
    assert len(pairs(nearest)) == 24 * 5 and all(one != other for one, other in pairs(nearest))
    found = groups.frame.groupby("group")["id"].agg(tuple)
    assert [ids for ids in found if len(ids) > 1] == [(101, 109), (102, 115), (106, 121)]
    assert {(103, 113), (104, 116), (107, 118)} <= set(pairs(nearest)[::5])


def test_embeddings_find_a_duplicate_that_shares_no_word():
    assert dict(pairs(run(BY_MEANING, text="title", k=1)[0]))[110] in (102, 115)


@pytest.mark.parametrize("file", [PLAIN, BY_MEANING])
@pytest.mark.parametrize("ids", [[5, 4, 3, 2, 1], ["007", "7", "b-1", "é", "x y"]])
def test_takes_short_titles_empty_texts_and_any_ids(file, ids, tmp_path):
    names = ["Acme Trading", "The Who", None, "Acme Tradng", "the who"]
    rows = pd.DataFrame({"Row key": ids, "Firm [name]": names, "size": [1, 900, 3, 900, 1]})
    rows.to_csv(tmp_path / "a.csv", index=False)
    found = pairs(run(file, data=tmp_path / "a.csv", id="Row key", text="Firm [name]", k=1)[0])
    assert {(ids[a], ids[b]) for a, b in ((0, 3), (3, 0), (1, 4), (4, 1))} <= set(found)


def test_two_equal_rows_are_fully_alike(tmp_path):
    (tmp_path / "a.csv").write_text("id,title,description\n1,red fox,runs\n2,red fox,runs\n")
    assert cells(run(PLAIN, data=tmp_path / "a.csv")[0], "SIMILARITY") == [1, 1]


def test_a_misspelt_column_is_an_error():
    process = api.load(FOLDER / PLAIN, macros={"text": "title|descripton"})
    outcome = api.run(process, cache=False)
    assert outcome.failed and any("'description'" in p.message for p in outcome.problems)


def test_beats_plain_tf_idf_on_real_reports(shared):
    folder = shared / "data" / "duplicates_bugs"
    data = folder / "seamonkey_bugs.csv.gz"
    found = set(pairs(run(PLAIN, data=data, id="Issue id", text="Summary|Description", k=10)[0]))
    known = pd.read_csv(folder / "seamonkey_pairs.csv").to_numpy().tolist()
    assert len(found) == 10_760
    assert sum(((a, b) in found) + ((b, a) in found) for a, b in known) / (2 * len(known)) > 0.8
