from typing import Literal

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.similarity.matches import KNOWN, KnowsMatches
from portwire.operators.similarity.pair_columns import PAIRS_IN, require_pairs
from portwire.ports.port import Port, PortType
from portwire.ports.table_forms import PERFORMANCE_SCHEMA


class RankingPerformance(KnowsMatches):
    """Judges a pair table against known pairs, or against the categories that rows share.

    Each first row that has a right partner is a query, and its k best pairs are its answers.
    Precision, recall, the hit rate (a right answer among them), MRR, MAP and nDCG are means over
    the queries. A row is never its own answer, and known pairs count in either order.

    It also takes every score as a threshold, and gives precision, recall and F1 of the pairs that
    reach it. A right pair that the table lacks counts as missed.
    """

    key = "performance_ranking"
    title = "Performance (Ranking)"
    example = (
        "A row has 2 known duplicates, and one is the third of its 10 nearest: precision 0.1, "
        "recall 0.5, a hit, and MRR 0.333."
    )
    keywords = ("precision at k", "recall", "mrr", "map", "ndcg", "threshold", "evaluate", "f1")
    inputs = (PAIRS_IN, KNOWN)
    outputs = (Port("per", PortType.PERFORMANCE, "performance"),)

    k: int = parameter(
        0,
        "How many of each row's best pairs count. 0: 10, or as many as the nearest that were kept.",
        label="Answers",
        ge=0,
    )
    main_criterion: Literal[
        "precision_at_k", "recall_at_k", "hit_rate", "mrr", "map", "ndcg", "best_f1"
    ] = parameter("precision_at_k", "It is listed first.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_matches(inputs)
        return {"per": PERFORMANCE_SCHEMA}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.similarity.ranking import ranking_performance

        table = require_pairs(inputs["sim"], "sim")
        truth = self.truth(table.comparison, inputs, context)
        return {"per": ranking_performance(table, truth, self.k, self.main_criterion, context)}
