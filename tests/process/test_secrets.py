import runpy
from dataclasses import replace

import pytest
from making import built, chain

import portwire
from portwire import api, script
from portwire.engine.check import check
from portwire.operators.scripting.trust import trust
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.model import ROOT, Process

SECRETS = {
    "api_key": "Zq1",
    "secret": "Zq2",
    "access_token": "Zq3",
    "DB_PASSWORD": "Zq4",
    "clientSecret": "Zq5",
    "AWS_SECRET_KEY": "Zq6",
    "token": "Zq7f8a7c6e5d4b3a2f1e0d9c8b",
    "HF_TOKEN": "hf_ZqWeRTyuioPASdfghjKLzxcvbnm",
}
ORDINARY = {
    "key": "customer_id",
    "pad_token": "[PAD]",
    "first_token": "Donaudampfschifffahrtsgesellschaft",
    "max_tokens": "1500",
    "pass": "2",
    "secretary": "Ann",
    "password_column": "pw",
    "secret_share": "0.5",
}


def test_secrets_are_neither_saved_nor_exported_and_other_values_are(tmp_path):
    url = "https://example.org/a.csv?token=house&api_key=Zq8&access_token=%{t}"
    boxes = [
        ("Web", "retrieve", {"file": url}),
        ("Set", "set_macro", {"macro": "auth_token", "value": "Zq9"}),
        ("Relay", "set_macro", {"macro": "my_secret", "value": "%{secret}"}),
        ("Other", "execute_process", {"set_macros": [{"name": "apikey", "value": "Zq10"}]}),
    ]
    process = built(Process(macros=SECRETS | ORDINARY | {"t": "Zq11"}), ROOT, boxes)
    kept = file_format.save(process, path := tmp_path / "a.portwire")
    assert kept.macros == process.macros
    assert "Zq" not in path.read_text() + script.as_python(process, tmp_path / "a.py")
    opened = api.load(path)
    assert opened.macros == ORDINARY | dict.fromkeys([*SECRETS, "t"], "***")
    assert opened.nodes["Web"].parameters["file"] == url.replace("Zq8", "***")
    said = {problem.operator: problem.message for problem in check(opened).problems}
    assert "lacks its api_key" in said["Web"]
    assert "Type it here again" in said["Set"]
    assert "--macro secret=VALUE" in said["Relay"]


@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("set_macro", {"value": "%{api_key}"}),
        (
            "generate_attributes",
            {"function_descriptions": [{"name": "b", "expression": '"%{api_key}"'}]},
        ),
        (
            "execute_python",
            {
                "script": "def rm_main(data, macros):\n    return data.assign(b=macros['api_key'])",
                "use_macros": True,
            },
        ),
    ],
)
def test_a_run_asks_for_what_was_not_saved(key, parameters, tmp_path):
    (data := tmp_path / "a.csv").write_text("a\n1\n")
    trust(parameters.get("script", ""))
    boxes = [("Read", "retrieve", {"file": str(data)}), ("Use", key, parameters)]
    process = chain(Process(macros={"api_key": "Zq"}), ROOT, boxes)
    file_format.save(process, path := tmp_path / "a.portwire")
    (problem,) = api.run(api.load(path)).problems
    assert "--macro api_key=VALUE" in problem.message
    assert not api.run(api.load(path, macros={"api_key": "Zq"})).failed
    script.save(process, exported := tmp_path / "exported.py")
    with pytest.raises(PortwireError, match="holds a secret"), portwire.session():
        runpy.run_path(str(exported))


@pytest.mark.parametrize("is_set_in_the_run", [True, False])
def test_a_script_refuses_the_network_path_that_its_process_does(is_set_in_the_run, tmp_path):
    (data := tmp_path / "a.csv").write_text("a\n1\n")
    boxes = [("Set", "set_macro", {"macro": "slash", "value": "/"})] * is_set_in_the_run
    boxes += [("Read", "retrieve", {"file": "%{slash}" * 2 + data.as_posix().lstrip("/")})]
    process = built(Process(macros={"slash": "/"}), ROOT, boxes, "Read:out > res 1")
    process = process.with_node(replace(process.nodes["Read"], imported_as="read_csv"))
    assert "network path" in api.run(process).problems[0].message
    script.save(process, exported := tmp_path / "exported.py")
    with pytest.raises(PortwireError, match="network path"), portwire.session():
        runpy.run_path(str(exported))
