import math
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, chain, result, table

from portwire.engine.check import check
from portwire.engine.preparing import prepare
from portwire.operators.expressions.evaluation import as_column
from portwire.operators.expressions.parsing import DEEPEST, ExpressionError, parse
from portwire.operators.expressions.vocabulary import CONSTANTS, SIGNATURES, column_reference
from portwire.ports.errors import PortwireError
from portwire.ports.table import Table
from portwire.process import edits
from portwire.process.model import ROOT, Process

ROWS = table(
    {
        "n:integer": [7, -7, None],
        "x:real": [2.5, -0.5, None],
        "c:nominal": ["ab", "Éb c", None],
        "t:text": [" a.b ", "b", None],
        "d:date_time": ["2024-01-31 13:05:09.250", "1969-12-31", None],
        "yes:binominal": ["true", "false", None],
        "Course Rating:integer": [4, 0, 5],
    },
    np.array([[0.5], [0], [0]]),
)
MACROS = {"k": "2", "col": "x", "quote": '" + c + "', "formula": "n + 1", "huge": "9" * 30}
T, F, DATE = "true", "false", pd.Timestamp


def values(expression, rows=ROWS):
    return cells(Table.of(dict([as_column("new", expression, rows, MACROS)])), "new")


CONSTANT = {
    "1 + 2 * 3": 7,
    "(1 + 2) * 3": 9,
    "10 - 4 - 3": 3,
    "7 / 2": 3.5,
    "2 ^ 3 ^ 2": 512,
    "-2 ^ 2": -4,
    "2 ^ -1": 0.5,
    "-7 % 3": -1,
    "7 % 0": None,
    "1 / 0": math.inf,
    "0 / 0": None,
    ".5e1 + 1.": 6,
    "9007199254740993 + 0": 9007199254740993,
    "true || false && false": T,
    "1 < 2 == 2 < 3": T,
    "!(1 > 2)": T,
    '"a" + 1': "a1",
    '"a\\"b\\\\\\n"': 'a"b\\\n',
    "%{k} * 3": 6,
    "%{k} * %{k}": 4,
    "%{k} + 1": 3,
    '"<%{quote}>"': '<" + c + ">',
    'macro("col")': "x",
    "MISSING_NUMERIC + 1": None,
    "missing(MISSING_NOMINAL)": T,
    "sqrt(-1)": None,
    "ln(e)": 1,
    "log(1000)": 3,
    "ld(8)": 3,
    "pow(2, 10)": 1024,
    "binom(5, 2)": 10,
    "bit_and(6, 12)": 4,
    "bit_or(6, 12)": 14,
    "bit_xor(6, 12)": 10,
    "bit_not(6)": -7,
    "round(2.675 * 2, 1)": 5.4,
    "round(1234, -2)": 1200,
    "round(123456, -5) == 100000": "true",
    "round(0.49999999999999994)": 0,
    "round(1.5, 400)": 1.5,
    "round(1e300, 0)": 1e300,
    "cot(0.5)": 1 / math.tan(0.5),
    "sec(0.5)": 1 / math.cos(0.5),
    "cosec(0.5)": 1 / math.sin(0.5),
    "atan2(1, -1)": 0.75 * math.pi,
    "asinh(2)": math.asinh(2),
    "atanh(0.5)": math.atanh(0.5),
    "acosh(2)": math.acosh(2),
    **{
        f"{name}(0.5)": getattr(math, name)(0.5)
        for name in ("exp", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
    },
    'parse(" 1e3 ")': 1000,
    'parse("many")': None,
    "str(true)": "true",
    'escape_html("<a&b>")': "&lt;a&amp;b&gt;",
    'suffix("abc", 9)': "abc",
    'cut("abcdef", %{k}, 3)': "cde",
    'eval("1+" + 2)': 3,
    'eval(concat("1", "+2"))': 3,
    'replace("a.b", lower("A"), "$1")': "$1.b",
    'date_parse("2024-02-29 10:00")': DATE("2024-02-29 10:00"),
    "date_parse(86400000)": DATE("1970-01-02"),
    "date_parse_custom(\"3.4.21 at 17h\", \"d.M.yy 'at' HH'h'\")": DATE("2021-04-03 17:00"),
    'date_parse_custom("no", "yyyy")': None,
    'date_now() > date_parse("2024-01-01")': T,
}
BY_ROW = {
    "n + x": [9.5, -7.5, None],
    "-n * 2": [-14, 14, None],
    "n % 4": [3, -3, None],
    "n % [Course Rating]": [3, None, None],
    "9 % n": [2, 2, None],
    "mod(x, 2)": [0.5, -0.5, None],
    "w0 * 2": [1, 0, 0],
    "#{col}": [2.5, -0.5, None],
    "[%{col}]": [2.5, -0.5, None],
    'attribute("n")': [7, -7, None],
    "eval(%{formula})": [8, -6, None],
    "n > 0": [T, F, None],
    "x <= %{k}": [F, T, None],
    "n == 7": [T, F, F],
    "n != 7": [F, T, T],
    "x == x": [T, T, T],
    "x == MISSING_NUMERIC": [F, F, T],
    'c == "ab"': [T, F, F],
    '"ab" != c': [F, T, T],
    "c == t": [F, F, T],
    'c < "b"': [T, F, None],
    "n > 0 || true": [T, T, T],
    "n > 0 && false": [F, F, F],
    "!yes": [F, T, None],
    "yes == true": [T, F, F],
    "missing(d)": [F, F, T],
    'if([Course Rating] >= 4, "good", "poor")': ["good", "poor", "good"],
    "if(n > 0, n, x)": [7, -0.5, None],
    "if(missing(n), 0, n)": [7, -7, 0],
    "if(yes, c, MISSING_NOMINAL)": ["ab", None, None],
    'if(yes, 1, "no")': ["1", "no", None],
    "if(yes, d, date_parse(0))": [DATE("2024-01-31 13:05:09.250"), DATE("1970"), None],
    "abs(n)": [7, 7, None],
    "sgn(x)": [1, -1, None],
    "round(x)": [3, 0, None],
    "rint(x)": [2, 0, None],
    "floor(x)": [2, -1, None],
    "ceil(x)": [3, 0, None],
    "min(n, x, 1)": [1, -7, None],
    "max(n, 0)": [7, 0, None],
    "sum(n, x, 1)": [10.5, -6.5, None],
    "avg(n, x)": [4.75, -3.75, None],
    "str(x)": ["2.5", "-0.5", None],
    'c + "!" + n': ["ab!7", "Éb c!-7", None],
    'concat(c, "-", n)': ["ab-7", "Éb c--7", "-"],
    "length(c)": [2, 4, None],
    "lower(c)": ["ab", "éb c", None],
    "upper(c)": ["AB", "ÉB C", None],
    "trim(t)": ["a.b", "b", None],
    "cut(c, 1, 2)": ["b", "b ", None],
    "char(c, 0)": ["a", "É", None],
    "prefix(c, x)": ["ab", "", None],
    "suffix(c, 3)": ["ab", "b c", None],
    'index(c, "b")': [1, 1, None],
    "index(c, t)": [-1, 1, None],
    'contains(t, ".")': [T, F, None],
    "contains(c, t)": [F, T, None],
    'starts(c, "É")': [F, T, None],
    'ends(c, "b")': [T, F, None],
    'equals(c, "ab")': [T, F, None],
    'compare(t, "b")': [-1, 0, None],
    'matches(c, "\\w+")': [T, F, None],
    'finds(c, "\\s")': [F, T, None],
    'replace(t, ".", "")': [" ab ", "b", None],
    'replaceAll(c, "(\\w)(b)", "$2$1")': ["ba", "bÉ c", None],
    "date_str(d)": ["2024-01-31 13:05:09", "1969-12-31 00:00:00", None],
    'date_str_custom(d, "EEE MMM hh_mm a")': ["Wed Jan 01_05 PM", "Wed Dec 12_00 AM", None],
    'date_str_custom(d, "d.M.yyyy H:mm")': ["31.1.2024 13:05", "31.12.1969 0:00", None],
    "date_millis(d)": [1706706309250, -86400000, None],
    "date_diff(d, date_add(d, 2, DATE_UNIT_HOUR))": [7200000, 7200000, None],
    "date_before(d, date_parse(0))": [F, T, None],
    "date_after(d, date_parse(0))": [T, F, None],
    "date_add(d, 1, DATE_UNIT_MONTH)": [DATE("2024-02-29 13:05:09.250"), DATE("1970-01-31"), None],
    "date_add(d, n, DATE_UNIT_DAY)": [DATE("2024-02-07 13:05:09.250"), DATE("1969-12-24"), None],
    "date_diff(d, date_add(d, x, DATE_UNIT_WEEK))": [1512000000, -302400000, None],
    "row_number()": [1, 2, 3],
    "date_set(d, 1, DATE_UNIT_MONTH)": [DATE("2024-02-29 13:05:09.250"), DATE("1969-02-28"), None],
    "date_set(d, 2, DATE_UNIT_HOUR)": [
        DATE("2024-01-31 02:05:09.250"),
        DATE("1969-12-31 02:00"),
        None,
    ],
    'date_get(d, DATE_UNIT_HOUR, "de", "Europe/Berlin")': [13, 0, None],
    "date_get(d, DATE_UNIT_MONTH)": [0, 11, None],
    "date_get(d, DATE_UNIT_WEEK)": [5, 1, None],
    "date_get(d, DATE_UNIT_MILLISECOND)": [250, 0, None],
}
EXPECTED = {text: [value] * 3 for text, value in CONSTANT.items()} | BY_ROW


@pytest.mark.parametrize("expression", EXPECTED)
def test_values(expression):
    expected = EXPECTED[expression]
    is_real = any(isinstance(value, float) for value in expected) or "log" in expression
    assert values(expression) == (pytest.approx(expected) if is_real else expected)
    # The check foretells the column from a table without rows.
    foretold = as_column("new", expression, Table.outline(ROWS.schema), MACROS)[0]
    assert foretold == as_column("new", expression, ROWS, MACROS)[0]


def test_every_function_is_tested():
    called = {call.children[0] for text in EXPECTED for call in parse(text).find_data("call")}
    assert set(SIGNATURES) - called == {"rand"}


def test_rand_follows_its_seed():
    drawn = values("rand(5)")
    assert drawn == values("rand(5)") != values("rand(6)")
    assert len(set(drawn)) == 3 and all(0 <= number < 1 for number in drawn)
    assert 0 not in values("rand() - rand()")


@pytest.mark.parametrize("name", ["a b", "a[0]", "back\\slash", "1st", "pi", "größe", "if"])
def test_any_name_can_be_written(name):
    assert values(column_reference(name) + " + 1", table({f"{name}:integer": [1]})) == [2]


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("¦ ", "empty"),
        ("n ¦+ ", "ends too early"),
        ("abs(¦n", "ends too early"),
        ("n ¦= 1", "=="),
        ("c == ¦'a'", "double quotes"),
        ('c + ¦"a', "Close the text"),
        ("1 + ¦[Course", "Close the column"),
        ("Course ¦Rating", "with spaces"),
        ("(n)¦)", "not expected"),
        ("1 +\n¦[Course rating]", "Did you mean 'Course Rating'"),
        ("1 + ¦sqr(x)", "Did you mean 'sqrt'"),
        ("1 + ¦cut(c, 1)", r"cut\(text, start, length\)"),
        ("1 + c ¦* 2", "needs a number, but gets a text"),
        ("d ¦> 3", "cannot compare"),
        ("n ¦* 9000000000000000000", "too large"),
        ("¦floor(x * 1e300)", "too large"),
        ("1 + ¦%{nobody}", "has no value"),
        ('!¦matches(c, "(")', "not a regular expression"),
        ('1 + ¦eval("1 +")', r"too early[^()]*\) is missing\. \(At character 5\.\)$"),
    ],
)
def test_an_error_points_at_its_place(marked, message):
    with pytest.raises(ExpressionError, match=message) as caught:
        values(marked.replace("¦", ""))
    assert caught.value.position == marked.index("¦")


def generating(keep_all=True, **formulas):
    listed = [{"name": name, "expression": text} for name, text in formulas.items()]
    return {"function_descriptions": listed, "keep_all": keep_all}


def test_generate_attributes():
    rows = table({"n:integer:label": [1, 2], "t:text": ["A", "B"]}, np.eye(2))
    formulas = generating(
        n="n * 2", half="n / 4", big="n > 2", low="lower(t)", kind='if(t == "A", "a", "z")'
    )
    made = apply("generate_attributes", formulas, exa=rows)["exa"]
    assert {c.name: (str(c.type), c.role, *cells(made, c.name)) for c in made.schema.columns} == {
        "n": ("integer", "label", 2, 4),
        "t": ("text", "regular", "A", "B"),
        "half": ("real", "regular", 0.5, 1),
        "big": ("nominal", "regular", F, T),
        "low": ("text", "regular", "a", "b"),
        "kind": ("nominal", "regular", "a", "z"),
    }
    assert made.blocks == rows.blocks
    alone = apply("generate_attributes", generating(False, one="1"), exa=rows)["exa"]
    assert set(alone.schema.names) == {"n", "one"}


def filtering(expression):
    return {"condition_class": "expression", "parameter_expression": expression}


def test_a_row_whose_condition_is_missing_is_unmatched():
    parts = apply("filter_examples", filtering("x > 0"), exa=ROWS)
    assert (cells(parts["exa"], "n"), cells(parts["unm"], "n")) == ([7], [-7, None])


def process(*steps, text="x,y\n1,0\n1,1\n0,1\n2,0.1"):
    named = [(key, key, parameters) for key, parameters in steps]
    return chain(Process(), ROOT, [("Make", "create_table", {"text": text}), *named])


@pytest.mark.parametrize(
    ("key", "parameters", "name", "message"),
    [
        ("filter_examples", filtering("x + 1"), "parameter_expression", "Compare it"),
        ("generate_attributes", generating(z="xx"), "function_descriptions", "In 'z'"),
    ],
)
def test_the_check_finds_a_fault_before_any_run(key, parameters, name, message):
    (problem,) = check(process((key, parameters))).problems
    assert problem.parameter == name and message in problem.message


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("SIMILARITY >= %{least} && FIRST_ID < 3", lambda s, first: s >= 0.7 and first < 3),
        ("SIMILARITY > 0.9 || FIRST_ID == 3", lambda s, first: s > 0.9 or first == 3),
        ("!(SIMILARITY > 0.7)", lambda s, first: s <= 0.7),
    ],
)
def test_filtering_pairs_on_demand(expression, wanted):
    def rows(*steps):
        measure = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
        pairs = process(("data_to_similarity_data", measure), *steps)
        found = result(replace(pairs, macros={"least": "0.7"}))
        return list(zip(cells(found, "SIMILARITY"), cells(found, "FIRST_ID"), strict=True))

    expected = [row for row in rows() if wanted(*row)]
    assert expected and rows(("filter_examples", filtering(expression))) == expected


def test_every_public_expression_parses(shared):
    wanted = ('list[@key="function_descriptions"]/*', 'parameter[@key="parameter_expression"]')
    wanted += ('operator[@class="branch"]/parameter[@key="expression"]',)
    texts = [
        element.get("value")
        for path in (shared / "rapidminer" / "processes").rglob("*")
        if path.suffix in (".rmp", ".xml")
        for root in [ElementTree.parse(path)]
        for place in wanted
        for element in root.iterfind(f".//{place}")
    ]
    assert len(texts) == 278
    called = {c.children[0] for text in texts if text for c in parse(text).find_data("call")}
    assert called <= set(SIGNATURES)


ATOMS = [*"nxctd", "yes", "w0", *CONSTANTS, *(f"%{{{name}}}" for name in MACROS)]
ATOMS += ["0", "1", "2.5", "-3", "1e308", "999999999999999999", "date_now()", "(n > 0)"]
ATOMS += ['""', '"a"', '"("', '"$1"', '"yyyy"', '"dd dd"', '"2024-01-01"', '"n"', '"\\"', '"ü\0"']
SIGNS = ["+", "-", "*", "/", "%", "^", "<", ">=", "==", "!=", "&&", "||"]


def random_expression(draw, depth):
    if not depth or draw.random() < 0.15:
        return draw.choice(ATOMS[:7] if draw.random() < 0.3 else ATOMS)
    parts = [random_expression(draw, draw.randrange(depth)) for _ in range(3)]
    if draw.random() < 0.3:
        return f"{draw.choice(['', '', '-', '!'])}({parts[0]} {draw.choice(SIGNS)} {parts[1]})"
    name = draw.choice(list(SIGNATURES))
    count = SIGNATURES[name].count(",") + 1 - (draw.random() < 0.1)
    return f"{name}({', '.join(parts[:count])})"


def test_any_text_gives_a_column_or_a_message():
    draw, answered = random.Random(1), 0
    for _ in range(1500):
        text = random_expression(draw, 3)
        if draw.random() < 0.1:
            place = draw.randrange(len(text))
            text = text[:place] + draw.choice('()[]{}",%#\\ é') + text[place + 1 :]
        rows = draw.choice([ROWS, ROWS, ROWS.page(0, 0), ROWS.page(2, 3)])
        try:
            assert len(values(text, rows)) == len(rows), text
            answered += 1
        except PortwireError as error:
            assert 0 <= error.position < len(text), text
    assert answered > 200


def test_what_is_within_the_limits_needs_no_deep_stack():
    assert values("(" * DEEPEST + "n" + ")" * DEEPEST) == [7, -7, None]
    assert values("+".join("1" * 5000)) == [5000] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_what_is_past_the_limits_is_refused_under_a_memory_cap():
    code = """
import resource, psutil, pytest
from test_expressions import *
values('replaceAll(c, "a", "b")')
cap = psutil.Process().memory_info().data + (1 << 30)
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
MACROS.update(a="0" + "+eval(%{b})" * 5000, b="0" + "+eval(%{k})" * 5000, me="eval(%{me})")
for text, message in [
    ("1+" * 10_000_000 + "1", "100,000 characters"),
    ("(" * 40_000 + "1" + ")" * 40_000, "nest 200"),
    ("abs(" * 201 + "1" + ")" * 201, "nest 200"),
    ("-" * 90_000 + "n", "nest 200"),
    ("(x+1)^" * 10_000 + "1", "nest 200"),
    ("eval(%{me})", "nest 3"),
    ("eval(%{a})", "in all"),
    ("replace(" * 99 + "c" + ', "a", "aaaa")' * 99, "too long"),
    ("replace(" * 9 + "c" + f', "a", "{"a" * 9000}")' * 9, "too long"),
    ("replaceAll(" * 9 + "c" + f', ".+", "{"$0" * 4000}")' * 9, "too long"),
]:
    with pytest.raises(ExpressionError, match=message):
        values(text)
"""
    here = Path(__file__).parent
    start = f"import sys; sys.path += {[str(here), str(here.parent)]}"
    ran = subprocess.run([sys.executable, "-P", "-c", start + code], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-2000:]


def test_a_far_date_has_milliseconds():
    rows = table({"day:date_time": np.array(["9999-12-31"], "M8[us]")})
    found = apply("generate_attributes", generating(z="date_millis(day)"), exa=rows)["exa"]
    assert cells(found, "z") == [np.datetime64("9999-12-31", "ms").astype(np.int64)]


@pytest.mark.parametrize(
    ("key", "more"), [("set_macro", {"macro": "m", "is_calculated": True}), ("branch", {})]
)
def test_the_time_in_an_evaluated_macro_is_not_cached(key, more, tmp_path):
    node = edits.new_node(key, key, {"expression": "eval(%{when})", **more})
    assert prepare(node, {"when": "date_millis(date_now()) > 0"}, tmp_path).is_volatile
    assert not prepare(node, {"when": "1 > 0"}, tmp_path).is_volatile
