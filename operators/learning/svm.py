from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import (
    Context,
)
from portwire.operators.learning.learner import Learner, Standardises
from portwire.operators.parameters import (
    parameter,
)

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table


class KernelSVM(Standardises, Learner):
    """Parts the classes by the widest margin, in the space that a kernel makes. Also for numbers.

    The radial kernel is exp(−γ‖x−x′‖²). The exponential one is exp(−0.5 (‖x−x′‖/σ)^p): with p = 2
    it is the radial one, and a lower p gives far rows more say. For many rows of text, Linear SVM
    is far faster.
    """

    key = "svm"
    title = "SVM"
    example = "With the radial kernel, it can tell the inside of a ring of points from the outside."
    keywords = ("support vector machine", "kernel", "rbf", "libsvm", "svc", "svr")

    kernel_type: Literal["radial", "exponential", "polynomial", "sigmoid", "dot"] = parameter(
        "radial", label="Kernel"
    )
    C: float = parameter(1.0, "The cost of a training error. Lower is smoother.", label="C", gt=0)
    gamma: float = parameter(
        0.0,
        "With 0, it follows the spread of the values.",
        label="Gamma (γ)",
        when={"kernel_type": ("radial", "polynomial", "sigmoid")},
        ge=0,
    )
    sigma: float = parameter(1.0, label="Width (σ)", when={"kernel_type": "exponential"}, gt=0)
    power: float = parameter(
        2.0, label="Power (p)", when={"kernel_type": "exponential"}, gt=0, le=2
    )
    degree: int = parameter(
        3, "(γ x·x′ + offset) to this power.", when={"kernel_type": "polynomial"}, ge=1, le=50
    )
    offset: float = parameter(0.0, when={"kernel_type": ("polynomial", "sigmoid")})
    epsilon: float = parameter(
        0.1,
        "For numbers: smaller errors cost nothing. If it standardises, in the label's deviations.",
        rare=True,
        ge=0,
    )

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.svm_fitting import fit

        return fit(self, training, context)

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.svm_fitting import scores

        return scores(table, fitted, context)

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        from portwire.operators.learning.svm_fitting import contributions

        return contributions(table, fitted, chosen, context)
