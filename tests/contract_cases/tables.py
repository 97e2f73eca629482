from making import chain, wired

from contract_cases import TASKS
from portwire.process.model import ROOT, Process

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
    "de_pivot": {"attributes": ["ID"]},
}


def _joined(read, subject):
    return wired(chain(Process(), ROOT, [read, subject]), "Read:out > Subject:rig")


AROUND = {"join": _joined}
