"""Users' text, made fit to stand in a line."""


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def visible(text: str) -> str:
    """With spaces for what cannot be seen, which could command a terminal or end a comment."""
    return "".join(character if character.isprintable() else " " for character in text)
