from __future__ import annotations

from dataclasses import replace

from portwire.operators.contract import Context, Forecasts, Holder, Round, Schemas, Values
from portwire.operators.control.ports import INPUTS, OUTPUTS
from portwire.operators.parameters import parameter
from portwire.ports.errors import PortwireError

OPTIONS = replace(OUTPUTS, name="opt", title="option")


class SelectSubprocess(Holder):
    """Runs one of several alternatives, chosen by its number.

    Inside, wire the result of the first alternative to opt 1, that of the second to opt 2, and so
    on. Only the boxes that lead to the chosen one run. Optimize Parameters can vary the number,
    and so compare learners.
    """

    key = "select_subprocess"
    title = "Select Subprocess"
    example = "With three learners inside, the number 2 gives the second one's model."
    keywords = ("switch", "case", "choose", "alternative", "compare learners")
    inputs = inner_sources = (INPUTS,)
    outputs = (OUTPUTS,)
    inner_sinks = (OPTIONS,)

    select_which: int = parameter(1, label="Alternative", ge=1)
    results_each: int = parameter(
        1,
        "With 2, opt 1 and opt 2 are the first alternative's.",
        label="Results of each",
        ge=1,
        le=100,
        rare=True,
    )

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        """Partial, since an alternative need not suit the rows for which it is not chosen."""
        return {port: replace(schema, partial=True) for port, schema in inputs.items()}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {out: sinks[option] for option, out in self._chosen.items() if option in sinks}

    def run(self, inputs: Values, context: Context) -> Values:
        [results] = context.inner.results([Round(only=tuple(self._chosen))])
        if not results and context.wants("out"):
            first = next(iter(self._chosen))
            raise PortwireError(
                f"Nothing reaches {first} inside. Choose another alternative.", "select_which"
            )
        return {self._chosen[option]: value for option, value in results.items()}

    @property
    def _chosen(self) -> dict[str, str]:
        before = (self.select_which - 1) * self.results_each
        return {f"opt {before + n}": f"out {n}" for n in range(1, self.results_each + 1)}
