"""Rewriting delimited text with a pattern for a separator, or other quotes, as plain CSV."""

import regex

from portwire.operators.patterns import compiled
from portwire.ports.errors import PortwireError


def as_plain_csv(text: str, separator_pattern: str, quote: str) -> str:
    """Line by line, so that line numbers hold. Without a `quote`, none is special."""
    separator = compiled(separator_pattern, "separator_pattern")
    if separator.search(""):
        raise PortwireError(
            f"'{separator_pattern}' also matches nothing, so it would cut everywhere. Correct it.",
            "separator_pattern",
        )
    mark = regex.escape(quote)
    quoted = regex.compile(
        rf" *{mark}((?:\\{mark}|{mark}{mark}|[^{mark}])*+){mark}" if quote else "(?!)"
    )
    lines = []
    for line in regex.split(r"\r\n|\r|\n", text):
        line, position, fields = line.strip(" "), 0, []
        while position <= len(line):
            inside = quoted.match(line, position)
            found = separator.search(line, start := inside.end() if inside else position)
            field = line[start : found.start() if found else len(line)]
            if inside:
                field = regex.sub(rf"[\\{mark}]({mark})", r"\1", inside[1]) + field
            fields.append('"' + field.replace('"', '""') + '"' if field else "")
            position = max(found.end(), position + 1) if found else len(line) + 1
        lines.append(",".join(fields))
    return "\n".join(lines)
