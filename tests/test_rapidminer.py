import json
from xml.sax.saxutils import quoteattr

import pytest
from command import portwire as command
from making import cells, result

import portwire
from portwire.engine.check import check
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.rapidminer.operators import CLASSES

DATA = (
    "id,kind,size,note\n1,a.b,1.5,The ponies were running\n2,c,2,A pony runs home\n3,c,,Nothing\n"
)
IN, OUT = "example set input", "example set output"


def operator(kind, name="It", inner="", /, active=True, **values):
    def pairs(items):
        return "".join(f"<parameter key={quoteattr(k)} value={quoteattr(v)}/>" for k, v in items)

    lists = "".join(
        f'<list key="{k}">{pairs(v)}</list>' for k, v in values.items() if isinstance(v, list)
    )
    plain = pairs((k, v) for k, v in values.items() if isinstance(v, str))
    attributes = f'class="{kind}" name="{name}" activated="{active}"'
    return f"<operator {attributes}>{plain}{lists}{inner}</operator>"


def connect(source, target):
    ends = [(side, *end.rpartition(":")[::2]) for side, end in (("from", source), ("to", target))]
    return (
        "<connect "
        + " ".join(
            f'{side}_op="{op}" ' * bool(op) + f'{side}_port="{port}"' for side, op, port in ends
        )
        + "/>"
    )


@pytest.fixture
def load(tmp_path):
    def load(*parts):
        (tmp_path / "d.csv").write_text(DATA)
        (tmp_path / "stop.txt").write_text("home\n")
        macros = "<context><macros><macro><key>m.x</key><value>2</value></macro></macros></context>"
        body = operator("retrieve", "Read", repository_entry="//Local Repository/data/d") + "".join(
            parts
        )
        (tmp_path / "p.rmp").write_text(
            f"<process>{macros}{operator('process', 'P', f'<process>{body}</process>')}</process>"
        )
        return portwire.load(tmp_path / "p.rmp", bind={"d": tmp_path / "d.csv"})

    return load


def columns(table):
    return " ".join(
        f"{c.name}:{c.type}:{c.role}".removesuffix(":regular") for c in table.schema.columns
    )


TABLE_CASES = [
    (
        "select_attributes",
        {"attribute_filter_type": "2", "attributes": "|size|id"},
        "id:integer size:real",
    ),
    (
        "select_attributes",
        {
            "attribute_filter_type": "value_type",
            "value_type": "numeric",
            "invert_selection": "TRUE",
        },
        "kind:nominal note:nominal",
    ),
    (
        "select_attributes",
        {
            "attribute_filter_type": "regular_expression",
            "regular_expression": ".*e",
            "except_regular_expression": "note",
        },
        "size:real note:nominal",
    ),
    (
        "blending:select_attributes",
        {
            "type": "exclude attributes",
            "attribute_filter_type": "a subset",
            "select_subset": "\u241eid\u241enote",
        },
        "kind:nominal size:real",
    ),
    ("set_role", {"name": "id", "role": "id"}, "kind:nominal size:real note:nominal id:integer:id"),
    (
        "blending:set_role",
        {"set_roles": [("kind", "label")]},
        "id:integer size:real note:nominal kind:nominal:label",
    ),
    ("nominal_to_text", {}, "id:integer kind:text size:real note:text"),
    ("text_to_nominal", {}, "id:integer kind:nominal size:real note:nominal"),
    (
        "numerical_to_polynominal",
        {"attribute_filter_type": "single", "attribute": "id"},
        "id:nominal kind:nominal size:real note:nominal",
    ),
    ("numerical_to_real", {}, "id:real kind:nominal size:real note:nominal"),
]
TEXT_CASES = [
    ("text:transform_cases", {"transform_to": "upper case"}, "A PONY RUNS HOME"),
    ("text:tokenize", {"mode": "specify characters", "characters": "o"}, "A p ny runs h me"),
    ("text:filter_stopwords_english", {}, "pony runs home"),
    (
        "text:filter_stopwords_dictionary",
        {"file": "stop.txt", "encoding": "x-MacRomania"},
        "A pony runs",
    ),
    ("text:filter_by_length", {"min_chars": "1", "max_chars": "3"}, "A"),
    (
        "text:filter_tokens_by_content",
        {"condition": "contains", "string": "O", "invert condition": "true"},
        "A runs",
    ),
    ("text:stem_porter", {}, "a poni run home"),
    ("text:stem_snowball", {"language": "English"}, "A poni run home"),
    (
        "text:generate_n_grams_terms",
        {"max_length": "2"},
        "A A_pony pony pony_runs runs runs_home home",
    ),
    ("text:generate_n_grams_characters", {"length": "3"}, "A pon ony run uns hom ome"),
]


def test_every_class_is_tested():
    elsewhere = {
        "retrieve",
        "filter_examples",
        "data_to_similarity_data",
        "performance_classification",
    }
    elsewhere |= {"set_macro", "subprocess", "text:process_document_from_data"}
    assert {case[0] for case in TABLE_CASES + TEXT_CASES} | elsewhere >= set(CLASSES)


@pytest.mark.parametrize(("kind", "values", "expected"), TABLE_CASES)
def test_table_operators(load, kind, values, expected):
    process = load(
        operator(kind, **values),
        connect("Read:output", f"It:{IN}"),
        connect(f"It:{OUT}", "result 1"),
    )
    assert columns(result(process)) == expected


@pytest.mark.parametrize(("kind", "values", "expected"), TEXT_CASES)
def test_text_operators(load, kind, values, expected):
    steps = [
        operator("text:tokenize", "Split"),
        operator(kind, **values),
        connect("document", "Split:document"),
    ]
    steps += [connect("Split:document", "It:document"), connect("It:document", "document 1")]
    settings = {
        "keep_text": "true",
        "select_attributes_and_weights": "true",
        "specify_weights": [("note", "1.0")],
    }
    holder = operator(
        "text:process_document_from_data",
        "Words",
        f"<process>{''.join(steps)}</process>",
        **settings,
    )
    table = result(
        load(
            holder,
            connect("Read:output", "Words:example set"),
            connect("Words:example set", "result 1"),
        )
    )
    assert cells(table, "text")[1] == expected and "note" not in table.schema.names


@pytest.mark.parametrize(
    ("values", "ids"),
    [
        ({"filters_list": [("k", r"kind.equals.a\.b")]}, [1]),
        (
            {
                "filters_list": [("k", "size.is_missing."), ("k", "id.lt.%{m.x}")],
                "filters_logic_and": "false",
            },
            [1, 3],
        ),
        (
            {
                "condition_class": "attribute_value_filter",
                "parameter_string": "kind=c",
                "invert_filter": "true",
            },
            [1],
        ),
        (
            {
                "condition_class": "expression",
                "parameter_expression": 'id >= eval(%{m.x}) && !missing([size]) || kind == "a.b"',
            },
            [1, 2],
        ),
    ],
)
def test_filters(load, values, ids):
    process = load(
        operator("filter_examples", **values),
        connect("Read:output", f"It:{IN}"),
        connect(f"It:{OUT}", "result 1"),
    )
    assert cells(result(process), "id") == ids


def test_multiply_subprocess_and_macros(load):
    inner = (
        operator("set_macro", "Set", macro="n", value="3")
        + connect("in 1", "Set:through 1")
        + connect("Set:through 1", "out 1")
    )
    process = load(
        operator("multiply", "Fan"),
        operator("subprocess", "Sub", f"<process>{inner}</process>"),
        operator("filter_examples", filters_list=[("k", "id.eq.%{n}")]),
        *(
            connect(*wire)
            for wire in [
                ("Read:output", "Fan:input"),
                ("Fan:output 1", "Sub:in 1"),
                ("Fan:output 2", "result 2"),
            ]
        ),
        *(
            connect(*wire)
            for wire in [
                ("Sub:out 1", f"It:{IN}"),
                (f"It:{OUT}", "result 1"),
                ("Nobody:x", "result 3"),
            ]
        ),
    )
    assert [len(table) for table in portwire.run(process).results.values()] == [1, 3]


def test_what_is_not_honoured_is_a_placeholder_and_the_rest_runs(load, tmp_path):
    process = load(
        operator("select_attributes", attribute_filter_type="block_type"),
        operator("naive_bayes", "Learn"),
        operator("k_nn", "Off", active=False),
        *(
            connect(*wire)
            for wire in [
                ("Read:output", f"It:{IN}"),
                (f"It:{OUT}", "result 1"),
                ("Read:output", "result 2"),
            ]
        ),
    )
    outcome = portwire.run(process)
    assert list(outcome.results) == ["res 2"] and {p.operator for p in outcome.problems} == {
        "It",
        "Learn",
    }
    assert json.loads(command("check", tmp_path / "p.rmp", "--json").stdout)["unsupported"] == [
        "naive_bayes",
        "select_attributes",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<process><operator", "XML is broken"),
        ("<html/>", "not a RapidMiner process"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><process>&b;</process>', "entities"),
        (
            "<process>"
            + '<operator class="process"><process>' * 3000
            + "</process></operator>" * 3000
            + "</process>",
            "nest more than",
        ),
    ],
)
def test_bad_xml_is_refused(tmp_path, text, message):
    (tmp_path / "p.xml").write_text(text)
    with pytest.raises(PortwireError, match=message):
        portwire.load(tmp_path / "p.xml")


def test_public_processes_open_check_and_convert(shared, tmp_path):
    paths = [
        p for p in (shared / "rapidminer" / "processes").rglob("*") if p.suffix in (".rmp", ".xml")
    ]
    assert len(paths) == 200
    for path in paths:
        process = portwire.load(path)
        assert not [p for p in check(process).problems if "unexpectedly" in p.message], path
        saved = file_format.save(process, tmp_path / "p.portwire")
        assert portwire.load(tmp_path / "p.portwire") == saved, path
