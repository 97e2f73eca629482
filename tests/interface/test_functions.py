"""Operators as functions."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from command import heavy_imports
from making import chain

import portwire as pw
from portwire import op
from portwire.interface.functions import function_of
from portwire.interface.signatures import identifier
from portwire.operators.catalogue import catalogue
from portwire.operators.contract import TABLE_IN, TABLE_OUT, Operator
from portwire.operators.parameters import parameter, specs
from portwire.process import file_format
from portwire.process.model import ROOT, Process

ROWS = pd.DataFrame({"n": range(10)})


def test_importing_and_exporting_load_no_heavy_library():
    assert heavy_imports("portwire, portwire.op, portwire.script") == set()


def test_every_operator_has_a_signature_and_help():
    for key, kind in catalogue().items():
        function = getattr(op, key)
        arguments = inspect.signature(function).parameters
        assert key in dir(op) and pickle.loads(pickle.dumps(function)) is function
        assert kind.help()[0][:20] in function.__doc__
        for name, spec in specs(kind).items():
            assert arguments[identifier(name)].default == spec.default


def test_names_that_python_or_the_interface_has_taken_get_an_underscore():
    class Odd(Operator):
        key, title, example = "odd-one", "Odd", ""
        inputs, outputs = (TABLE_IN,), (TABLE_OUT,)
        box: int = parameter(1)
        start: int = parameter(1, alias="from")

    assert list(inspect.signature(function_of(Odd)).parameters) == ["exa", "box_", "from_", "box"]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: op.sample(ROWS, sample_sise=3), TypeError, "Did you mean 'sample_size'"),
        (lambda: op.smaple, AttributeError, "Did you mean 'sample'"),
        (lambda: op.sample(ROWS, sample_size=-1), pw.PortwireError, "cannot be '-1'"),
        (lambda: op.sample("a.csv"), pw.PortwireError, "op.retrieve"),
        (lambda: op.sample(object()), pw.PortwireError, "cannot go into a port"),
        (lambda: op.sample(np.ones((2, 2, 2))), pw.PortwireError, "makes no table"),
        (lambda: op.sample().to_pandas(), pw.PortwireError, "without its input"),
        (lambda: op.write_table(file="a.csv"), TypeError, "inp"),
        (lambda: op.loop(ROWS), pw.PortwireError, "needs steps"),
        (lambda: op.loop(ROWS, steps=lambda t: t.head()), pw.PortwireError, "no value yet"),
        (lambda: op.loop(ROWS, steps=lambda t: {"per": t}), pw.PortwireError, "no port 'per'"),
        (lambda: op.shuffle(ROWS).to_sklearn(), pw.PortwireError, "takes a model"),
    ],
)
def test_mistakes_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_parameter_brings_its_switch_or_warns():
    texts = ["a b", "a c"]
    assert op.process_documents(texts, prune_below_absolute=2).wor["word"].tolist() == ["a"]
    with pytest.warns(pw.PortwireWarning, match="counts only if prune_method"):
        op.process_documents(texts, prune_below_absolute=2, prune_method="none")


def test_the_session_holds_the_seed_macros_and_remembered_values():
    with pw.session(seed=1, macros={"size": 2}):
        first = op.shuffle(ROWS)["n"].tolist()
        op.set_macro(macro="more", is_calculated=True, expression="%{size} + 1")
        op.remember(op.sample(ROWS, sample_size="%{more}"), name="few")
        assert len(op.loop(steps=lambda: op.recall(name="few"), number_of_iterations=2)) == 6
    assert op.shuffle(ROWS)["n"].tolist() != first
    with pytest.raises(pw.PortwireError, match="Nothing is kept"):
        op.recall(name="few")


def test_steps_may_unpack_outputs_and_use_values_from_outside():
    def steps(rows):
        small, large = op.split_data(rows, partitions=[0.2, 0.8])
        return op.append(small, ROWS), large

    more, fewer = op.loop(ROWS, steps=steps, number_of_iterations=3, results="collection")
    assert [len(item) for item in (*more, *fewer)] == [12] * 3 + [8] * 3


def test_a_value_of_any_type_goes_to_the_first_port():
    def steps(rows):
        few = op.filter_range(rows, last_example=2, box="Few")
        return op.set_macro(op.extract_performance(few, attribute="n"))

    assert (
        len(op.optimize_parameters(ROWS, steps=steps, parameters={"Few.last_example": [2, 3]}).tri)
        == 2
    )


def test_an_output_may_be_used_where_the_first_has_no_value():
    assert op.threshold(positive_class="yes", threshold=0.3).mod.kind == "model"


def test_a_validation_fits_all_its_steps_in_each_fold(titles):
    def spelled_out(tra, tes):
        words = op.process_documents(tra)
        model = op.group_models(words.mod, op.k_nn(words, k=3))
        return op.performance(tested := op.apply_model(tes, model)), tested

    table = pw.table(titles, label="category")
    short = op.cross_validation(
        table, steps=[op.process_documents, op.k_nn(k=3)], number_of_folds=3
    )
    long = op.cross_validation(table, steps=spelled_out, number_of_folds=3)
    assert short.criteria == long.criteria
    pd.testing.assert_frame_equal(short.tes.to_pandas(), long.tes.to_pandas())


def test_the_callers_script_runs_but_not_one_in_a_file_beside_it(tmp_path, capsys):
    foreign = "import pandas\ndef rm_main(): return pandas.DataFrame({'foreign': [1]})"
    process = chain(Process(), ROOT, [("Script", "execute_python", {"script": foreign})])
    file_format.save(process, tmp_path / "foreign.portwire")

    def steps(rows):
        op.execute_python(rows, script="def rm_main(rows):\n print('mine')\n return rows")
        return op.execute_process(file=tmp_path / "foreign.portwire")

    with pytest.raises(pw.PortwireError, match=r"foreign.portwire.*not trusted"):
        op.subprocess(ROWS, steps=steps)
    assert capsys.readouterr().out == "mine\n"
