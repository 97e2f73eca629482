"""Generates the operator reference and the schema of process files from the code."""

import json
from pathlib import Path

from portwire.interface.stub import stub_text
from portwire.operators.catalogue import GROUPS, built_in
from portwire.operators.parameters import Kind, specs
from portwire.process.records import json_schema
from portwire.rapidminer.manual import with_tables

ROOT = Path(__file__).parents[1]


def code(value):
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`".replace(
        "|", "\\|"
    )


def parameter_row(spec):
    notes = [f"{spec.label}.", spec.help.replace("|", "\\|")]
    if spec.kind is Kind.CHOICE:
        notes.append(f"One of {', '.join(map(code, spec.choices))}.")
    for field in spec.fields:
        options = f" ({', '.join(map(code, field.choices))})" * (field.kind is Kind.CHOICE)
        notes.append(
            ("Each row has " if field is spec.fields[0] else "")
            + code(field.name)
            + options
            + ",."[field is spec.fields[-1]]
        )
    for name, values in spec.conditions.items():
        notes.append(f"Only if `{name}` is {' or '.join(map(code, values))}.")
    return f"| `{spec.name}` | {code(spec.default)} | {' '.join(filter(None, notes))} |"


def section(kind):
    lines = [
        f"### {kind.title}",
        "",
        *(f"{paragraph}\n" for paragraph in kind.help()),
        f"Example: {kind.example}",
        "",
    ]
    lines.append(f"- Key: `{kind.key}`")
    for side, ports in (("Inputs", kind.inputs), ("Outputs", kind.outputs)):
        if ports:
            lines.append(
                f"- {side}: " + ", ".join(f"`{p.name}{' N' * p.many}` ({p.title})" for p in ports)
            )
    if kind.presets:
        lines.append(f"- Also found as: {', '.join(kind.presets)}")
    if specs(kind):
        lines += [
            "",
            "| Parameter | Default | Meaning |",
            "|---|---|---|",
            *map(parameter_row, specs(kind).values()),
        ]
    return "\n".join(lines) + "\n"


def generated():
    parts = ["# Operators\n", "Generated from the operators by `python docs/make_reference.py`.\n"]
    for group, title in GROUPS.items():
        parts += [
            f"## {title}\n",
            *(section(kind) for kind in built_in().values() if kind.group() == group),
        ]
    schema = json.dumps(json_schema(), indent=2) + "\n"
    imports = ROOT / "docs" / "rapidminer.md"
    return {
        imports: with_tables(imports.read_text("utf-8")),
        ROOT / "docs" / "operators.md": "\n".join(parts),
        ROOT / "resources" / "process.schema.json": schema,
        ROOT / "app" / "op.pyi": stub_text(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")
