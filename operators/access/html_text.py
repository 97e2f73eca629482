"""The prose and the code of an HTML text."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

BLOCKS = (
    "p", "div", "br", "hr", "li", "ul", "ol", "dl", "table", "tr", "td", "th", "dt", "dd", "h1",
    "h2", "h3", "h4", "h5", "h6", "title", "pre", "blockquote", "section", "article", "header",
    "footer", "nav", "aside", "main", "address", "caption", "option", "figure", "figcaption",
    "details", "summary", "center", "form", "fieldset", "legend",
)  # fmt: skip
HIDDEN = ["script", "style", "template", "noscript"]
_BREAK = "\u2029"
_BLOCK_EDGE = re.compile(rf"<(?=/?(?:{'|'.join(BLOCKS)})[\s/>])", re.IGNORECASE)


def html_text(markup: str, code_tags: Sequence[str] = ()) -> tuple[str, str]:
    """The prose, with a line for each paragraph, and what stands inside `code_tags`."""
    # Marking the paragraphs first leaves the walk through the tree to the parser's own code.
    tree, lowered = LexborHTMLParser(_BLOCK_EDGE.sub(_BREAK + "<", markup)), markup.lower()
    if hidden := [tag for tag in HIDDEN if f"<{tag}" in lowered]:
        tree.strip_tags(hidden, recursive=True)
    snippets = []
    if present := [tag for tag in code_tags if f"<{tag}" in lowered]:
        for node in [n for n in tree.css(",".join(present)) if not _is_inside(n, present)]:
            snippets.append(node.text().replace(_BREAK, "\n").strip(" \t\n"))
            node.replace_with(_BREAK if node.tag in BLOCKS else " ")
    paragraphs = (tree.root.text() if tree.root else "").split(_BREAK)
    prose = (" ".join(paragraph.split()) for paragraph in paragraphs)
    return "\n".join(filter(None, prose)), "\n".join(filter(None, snippets))


def _is_inside(node: LexborNode, tags: Sequence[str]) -> bool:
    parent = node.parent
    while parent and parent.tag not in tags:
        parent = parent.parent
    return parent is not None
