"""The learners whose model is one tree of questions, or many."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Context, Facets
from portwire.operators.learning.learner import Learner
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table

DEPTH = "The most questions on the way to a leaf. With 0, there is no limit."
LEAF = "The fewest rows in a leaf."


class Trees(Learner):
    version = 3

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.tree_model import scores

        return scores(table, fitted, context)

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        from portwire.operators.learning.tree_model import contributions

        return contributions(table, fitted, chosen, context)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        from portwire.operators.learning.features import MEANS
        from portwire.operators.learning.heaviest import important
        from portwire.operators.learning.label_means import means_table

        means = fitted["encoding"].get(MEANS, {})
        tables: Facets = {f"By {name}": partial(means_table, own) for name, own in means.items()}
        return important(fitted, fitted["importances"]) | tables


class PlainTrees(Trees):
    """Their leaves hold the shares of the classes, or a mean."""

    gives_shares = True

    criterion: Literal["gini index", "information gain"] = parameter(
        "gini index", "What makes a question good. Numbers use squared errors.", rare=True
    )


class DecisionTree(PlainTrees):
    """Learns a tree of yes-or-no questions, which people can read. Also for numbers.

    Random Forest and Gradient Boosted Trees are more accurate, and harder to read.
    """

    key = "decision_tree"
    title = "Decision Tree"
    example = "It may find: if the text has 'crash' and the priority is high, it is a bug."
    keywords = ("cart", "rules", "classifier", "regression tree", "explain")

    maximal_depth: int = parameter(0, DEPTH, ge=0, le=100_000)
    minimal_leaf_size: int = parameter(2, LEAF, ge=1, le=10**9)
    pruning: Literal["automatic", "by minimal gain"] = parameter(
        "automatic", "Automatic leaves out questions that gain about what chance would."
    )
    minimal_gain: float = parameter(
        0.01,
        "The share of the whole table's impurity that a question must remove.",
        when={"pruning": "by minimal gain"},
        ge=0,
        le=1,
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.tree_fitting import one_tree

        return one_tree(self, training)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        from portwire.operators.learning.tree_views import drawn, rules

        own: Facets = {"Tree": partial(drawn, fitted), "Rules": partial(rules, fitted)}
        return own | super().views(fitted)


class RandomForest(Seeded, PlainTrees):
    """Averages many trees, each grown on a random draw of the rows and columns. Also for numbers.

    It does well on most tables without any tuning.
    """

    key = "random_forest"
    title = "Random Forest"
    example = "If 80 of its 100 trees say that a customer will leave, the confidence is 0.8."
    keywords = ("ensemble", "bagging", "trees", "classifier", "importance")

    number_of_trees: int = parameter(100, ge=1, le=100_000)
    maximal_depth: int = parameter(0, DEPTH, ge=0, le=100_000)
    minimal_leaf_size: int = parameter(1, LEAF, ge=1, le=10**9)
    subset_ratio: float = parameter(
        0.0,
        "The share of the columns that each question picks from. With 0, the root of their "
        "number, or for a numeric label a third of the plain columns if that is more.",
        rare=True,
        ge=0,
        le=1,
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.tree_fitting import forest

        return forest(self, training, context)


class GradientBoostedTrees(Seeded, Trees):
    """Adds small trees one by one, each mending the errors of those before it. Also for numbers.

    It is often the most accurate learner on tables. On text, linear learners are faster and
    usually better.
    """

    key = "gradient_boosted_trees"
    title = "Gradient Boosted Trees"
    example = "The first tree guesses a flat's rent roughly, and 99 more refine that guess."
    keywords = ("boosting", "gbm", "xgboost", "lightgbm", "ensemble", "importance")

    number_of_trees: int = parameter(
        100, "With more than two classes, so many for each.", ge=1, le=100_000
    )
    maximal_depth: int = parameter(5, "The most questions on the way to a leaf.", ge=1, le=100)
    learning_rate: float = parameter(0.1, "How much each tree counts.", gt=0, le=1)
    min_rows: int = parameter(
        10, f"{LEAF} At most a tenth of the table.", label="Minimal leaf size", rare=True, ge=1
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.tree_fitting import boosted

        return boosted(self, training, context)
