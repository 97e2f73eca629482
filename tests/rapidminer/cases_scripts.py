from rapidminer.case import Case, Refusal
from rapidminer.steps import ROWS
from rapidminer.writing import op

PYTHON = "python_scripting:execute_python"
SCRIPT = """import pandas

def rm_main(first, second, macros):
    low = first[first["id"] <= %{limit}]
    return low, pandas.DataFrame({"rows": [len(second)], "who": [macros["who"]]})
"""
SETTINGS = {"script": SCRIPT, "use_macros": True, "use_default_python": True}
both = op(PYTHON, SETTINGS, {"input 1": ROWS, "input 2": ROWS})

CASES = [
    Case(
        PYTHON,
        [both["output 1"], both["output 2"]],
        [{"id": [1, 2]}, {"rows": [4], "who": ["me"]}],
        macros={"limit": "2", "who": "me"},
    ),
    Case(
        PYTHON,
        op(PYTHON, {"script_file": "last.py"}, {"input 1": ROWS})["output 1"],
        {"id": [4]},
        files={"last.py": "def rm_main(data):\r\n    return data.tail(1)\r\n"},
    ),
    Refusal(op(PYTHON, {}, {"script file": ROWS})["output 1"], "'script file'"),
]
