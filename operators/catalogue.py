"""Every operator, gathered from the `OPERATORS` list of each palette group."""

from functools import cache
from importlib import import_module

from portwire.operators.contract import Operator

GROUPS = {
    "access": "Data access",
    "tables": "Tables",
    "text": "Text",
    "exploring": "Explore text",
    "similarity": "Similarity",
    "embedding": "Embeddings",
    "columns": "Columns",
    "rows": "Rows",
    "cleaning": "Cleaning",
    "combining": "Combine and reshape",
    "learning": "Models",
    "tagging": "Tags",
    "multilabel": "Tag models",
    "clustering": "Clusters and components",
    "weighting": "Column weights",
    "mining": "Rules and outliers",
    "validation": "Validation",
    "evaluation": "Evaluation",
    "control": "Control",
}


@cache
def catalogue() -> dict[str, type[Operator]]:
    """Operators by key, in palette order."""
    packages = (import_module(f"portwire.operators.{group}") for group in GROUPS)
    return {operator.key: operator for package in packages for operator in package.OPERATORS}
