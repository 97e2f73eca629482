from making import built, chain, wired

from contract_cases import TASKS
from portwire.process.model import ROOT, End, Process

SETTINGS = {
    "retrieve": {"file": str(TASKS)},
    "select_attributes": {"attributes": ["Title", "ID"]},
    "set_role": {"attribute_name": "ID", "target_role": "id"},
    "change_type": {"attributes": ["ID"]},
    "filter_examples": {"filters_list": [{"column": "ID", "comparator": "gt", "value": "3"}]},
    "chart": {"x": "ID"},
    "read_documents": {"folder": "documents"},
    "read_database": {"database": "in.sqlite", "query": "select * from tasks"},
    "write_table": {"file": "out.csv"},
    "write_database": {"database": "out.sqlite", "table_name": "tasks", "if_exists": "replace"},
    "store": {"file": "out.pwdata"},
    "generate_attributes": {"function_descriptions": [{"name": "next", "expression": "ID + 1"}]},
    "rename": {"rename_attributes": [{"column": "ID", "new_name": "Number"}]},
    "reorder": {"attribute_ordering": ["Title"]},
    "split": {"attributes": ["Title"], "split_pattern": " "},
    "extract_pattern": {"attribute": "Title", "regular_expression": r"(\w+) (\w+)"},
    "sort": {"sort_by": [{"column": "Title"}]},
    "sample": {"sample": "relative"},
    "replace": {"attributes": ["Title"], "replace_what": "a", "replace_by": "b"},
    "map": {"attributes": ["Title"], "value_mappings": [{"old_value": "a", "new_value": "b"}]},
    "discretize": {"attributes": ["ID"]},
    "nominal_to_numerical": {"attributes": ["Project"]},
    "join": {"key_attributes": [{"left": "ID", "right": "ID"}]},
    "aggregate": {"group_by_attributes": ["Project"], "aggregation_attributes": [{"column": "ID"}]},
    "pivot": {
        "group_by_attributes": ["Project"],
        "column_grouping_attribute": "Category",
        "aggregation_attributes": [{"column": "ID"}],
    },
    "convert_json": {"direction": "rows to JSON"},
    "generate_data": {"number_examples": 10},
    "date_to_numerical": {"attribute_name": "Day"},
    "order_values": {"attributes": ["Project"], "sort_alphabetically": True},
    "replace_dictionary": {
        "attributes": ["Title"],
        "from_attribute": "Project",
        "to_attribute": "Category",
    },
    "de_pivot": {"attributes": ["ID"]},
}


def _joined(read, subject):
    return wired(chain(Process(), ROOT, [read, subject]), "Read:out > Subject:rig")


def _with_dictionary(read, subject):
    return wired(chain(Process(), ROOT, [read, subject]), "Read:out > Subject:dic")


def _with_dates(read, subject):
    days = {"function_descriptions": [{"name": "Day", "expression": "date_parse(ID * 1e9)"}]}
    return chain(Process(), ROOT, [read, ("Days", "generate_attributes", days), subject])


def _after_scaling(read, subject):
    process = built(chain(Process(), ROOT, [read, ("Scale", "normalize", {})]), ROOT, [subject])
    return wired(process, "Scale:mod > Subject:mod")


def _with_learner(read, subject):
    gap = {"attributes": ["ID"], "value_mappings": [{"old_value": "2", "new_value": "?"}]}
    copy = {"function_descriptions": [{"name": "twice", "expression": "2 * ID"}]}
    steps = [read, ("Copy", "generate_attributes", copy), ("Gap", "map", gap), subject]
    return chain(chain(Process(), ROOT, steps), "Subject", [("Near", "k_nn", {})], End("", "tra"))


AROUND = {
    "join": _joined,
    "replace_dictionary": _with_dictionary,
    "date_to_numerical": _with_dates,
    "denormalize": _after_scaling,
    "impute_missing_values": _with_learner,
}
