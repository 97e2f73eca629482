from dataclasses import replace

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.ports.schema import REGULAR, ROLES, Schema


class Assignment(Parameters):
    column: ColumnName = parameter("")
    role: str = parameter(REGULAR, suggestions=ROLES, min_length=1)


class SetRole(Operator):
    """Marks a column as the id, the label, the prediction or another special role.

    Measures look at regular columns only. The column that held the role before becomes regular.
    """

    key = "set_role"
    title = "Set Role"
    example = "Give Number the role id, and a pair table names each row by its number."
    keywords = ("label", "id", "target", "class", "prediction", "weight")
    in_model = "replayed"
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    attribute_name: ColumnName = parameter("", "The column that gets the role.", label="Column")
    target_role: str = parameter(
        "label", "Any word may be a role.", label="Role", suggestions=ROLES, min_length=1
    )
    set_additional_roles: list[Assignment] = parameter(
        [], "Applied in order, after the first.", label="More roles"
    )

    swap_with: ColumnName = parameter(
        "", "In place of the role above, the two columns get each other's.", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"exa": self._assigned(inputs["exa"]), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"].lifted(name for name, _, _ in self._assignments())
        return {"exa": table.with_schema(self._assigned(table.schema)), "ori": inputs["exa"]}

    def _assignments(self) -> list[tuple[str, str, str]]:
        more = [(a.column, a.role, "set_additional_roles") for a in self.set_additional_roles]
        if more and not self.attribute_name:
            return more
        return [(self.attribute_name, self.target_role, "attribute_name"), *more]

    def _assigned(self, schema: Schema) -> Schema:
        assignments = self._assignments()
        if self.swap_with:
            own = Schema(schema.columns).require(self.attribute_name, "attribute_name")
            other = Schema(schema.columns).require(self.swap_with, "swap_with")
            assignments[:1] = (own.name, other.role, ""), (other.name, own.role, "")
        for name, role, parameter_name in assignments:
            schema = schema.lifted([name], parameter_name).assigning(name, role)
            moved_last = sorted(schema.columns, key=lambda column: column.name == name)
            schema = replace(schema, columns=tuple(moved_last))
        return schema
