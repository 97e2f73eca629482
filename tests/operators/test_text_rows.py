import pytest
from making import apply, cells, result, table, text_process

from portwire.ports.errors import PortwireError

POSTS = table(
    {
        "who:nominal": ["b", None, "b"],
        "title:text": ["Ä", None, ""],
        "body:text": ["#x #y", None, "#z"],
    }
)


def test_texts_are_combined_by_row_and_by_value():
    assert cells(apply("combine_texts", exa=POSTS)["exa"], "text") == ["Ä #x #y", "", "#z"]
    grouping = {"one_for": "each value", "group_column": "who", "separator": "line break"}
    found = apply("combine_texts", grouping, exa=POSTS)["exa"]
    assert (cells(found, "who"), cells(found, "text")) == (["b", None], ["Ä\n#x #y\n#z", ""])


def test_each_match_gets_a_row():
    found = apply("cut_text", {"attribute": "body", "regular_expression": r"#(\w)"}, exa=POSTS)[
        "exa"
    ]
    assert (cells(found, "body"), cells(found, "title")) == (["x", "y", "z"], ["Ä", "Ä", ""])


def test_a_model_holds_its_stem_dictionary(tmp_path):
    (tmp_path / "a.csv").write_text("n,note\n1,<b>Monday</b> rest\n")
    (stems := tmp_path / "stems.txt").write_text("weekday: .*day")
    steps = [
        ("strip_html", {}),
        ("tokenize", {}),
        ("replace_patterns", {"source": "stem dictionary", "file": str(stems)}),
    ]
    chosen = {"select_attributes_and_weights": True, "specify_weights": [{"column": "note"}]}
    process = text_process(tmp_path / "a.csv", steps, vector_creation="Term Occurrences", **chosen)
    model = result(process, "Words:mod")
    stems.write_text("no colon")
    typed = apply("create_document", {"text": "Friday, <i>Sunday</i>", "column": "note"})["out"]
    assert cells(apply("apply_model", unl=typed, mod=model)["lab"], "weekday") == [2]
    with pytest.raises(PortwireError, match="Line 1 has no colon"):
        apply("replace_patterns", steps[2][1], doc=None)
