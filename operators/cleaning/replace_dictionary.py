from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from portwire.operators.contract import (
    MODEL,
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import SecondColumnName, parameter
from portwire.operators.patterns import compiled, replaced
from portwire.operators.tables.selection import ChoosesFittingColumns
from portwire.ports.port import Port, PortType

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Series, Table


class ReplaceDictionary(ChoosesFittingColumns):
    """Replaces parts of values by a second table, which lists what to find and what to put.

    Its rows are applied from the top down, also inside words. A value that becomes empty is
    missing. The model at mod holds the list.
    """

    key = "replace_dictionary"
    title = "Replace (Dictionary)"
    example = "A table with the rows 'btw, by the way' and 'pls, please' spells out short forms."
    keywords = ("lookup", "substitute", "slang", "abbreviations", "find and replace")
    inputs = (WHOLE_TABLE_IN, Port("dic", PortType.TABLE, "dictionary"))
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"

    from_attribute: SecondColumnName = parameter("", label="Find")
    to_attribute: SecondColumnName = parameter("", label="Put")
    use_regular_expressions: bool = parameter(
        False, "$1 then stands for the first group.", label="Find holds patterns"
    )
    convert_to_lowercase: bool = parameter(
        False, "Of the values, and of what is found.", label="Lower case first", rare=True
    )
    first_match_only: bool = parameter(
        False, "A value that one row has changed is left alone by the rows below.", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.ports.table import Table

        self.fitting(Table.outline(inputs["exa"]), "nominal")
        for name in ("from_attribute", "to_attribute"):
            inputs["dic"].require(getattr(self, name), name)
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.tables.conversion import as_text

        olds, news = (
            as_text(inputs["dic"].series(name)).fillna("").tolist()
            for name in (self.from_attribute, self.to_attribute)
        )
        model = self.as_model({"find": olds, "put": news})
        table = self.replay(inputs["exa"], model.steps[0], context)
        return {"exa": table, "ori": inputs["exa"], "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        from portwire.operators.tables.conversion import mapped_labels, mapped_strings

        change = partial(self._changed, step.fitted["find"], step.fitted["put"], context)
        changed = {}
        for column in self.fitting(value, "nominal"):
            mapped = (
                partial(mapped_labels, column) if column.type == "label_set" else mapped_strings
            )
            changed[column] = mapped(value.frame[column.name], change)
        return value.with_changed(changed)

    def _changed(
        self, olds: Sequence[str], news: Sequence[str], context: Context, texts: Series
    ) -> Series:
        from portwire.operators.tables.conversion import without_empty

        start = texts = texts.str.lower() if self.convert_to_lowercase else texts
        for place, (old, new) in enumerate(zip(olds, news, strict=True)):
            context.progress(place / len(olds))
            if not old:
                continue
            if self.use_regular_expressions:
                compiled(old, "from_attribute")
                changed = replaced(
                    texts, "(?i)" * self.convert_to_lowercase + old, new, "to_attribute"
                )
            else:
                changed = texts.str.replace(old.lower() if self.convert_to_lowercase else old, new)
            texts = changed.where(texts == start, texts) if self.first_match_only else changed
        return without_empty(texts)
