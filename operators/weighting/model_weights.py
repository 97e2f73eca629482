from portwire.operators.contract import MODEL, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.weighting.weight_columns import WEIGHTS, spread_out
from portwire.ports.errors import PortwireError
from portwire.ports.table_forms import WEIGHTS_SCHEMA


class ModelWeights(Operator):
    """Gives each column and word the weight that it has in a linear model, or in trees.

    In trees that is its share of the splits' gain. In a linear model it is the size of its
    coefficient, the largest of all classes; the sizes of a nominal column's values are added.
    """

    key = "model_weights"
    title = "Weight by Model"
    example = "With a Random Forest's weights, Select by Weights keeps the words that it uses most."
    keywords = ("feature selection", "tree importance", "weight by svm", "coefficients")
    inputs = (MODEL,)
    outputs = (WEIGHTS,)

    normalize_weights: bool = parameter(False, "So that they range from 0 to 1.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"wei": WEIGHTS_SCHEMA}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.learning.features import by_column
        from portwire.operators.matrices import dense
        from portwire.ports.weights import Weights

        fitted = inputs["mod"].steps[-1].fitted if inputs["mod"].steps else {}
        if "importances" in fitted:
            sizes = fitted["importances"]
        elif "weights" in fitted and "intercepts" in fitted:
            # The Linear Tagger's weights are sparse, and apply to scaled rows.
            sizes = dense(abs(fitted["weights"]).max(axis=1)).astype(float) * fitted.get("scale", 1)
        else:
            raise PortwireError("That model has no weights. Wire one of trees, or a linear one.")
        found = by_column(sizes, fitted["encoding"])
        weights = found.to_numpy()
        return {
            "wei": Weights(found.index, spread_out(weights) if self.normalize_weights else weights)
        }
