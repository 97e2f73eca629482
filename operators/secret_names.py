"""Telling a password, a key or a token by its name."""

import re

_SECRET = (
    r"pass(w(or)?d|phrase)|secret(?!ar)|credentials?|\b(pwd?|authorization)$"
    r"|(api|access|private|account|licen[cs]e|secret) ?key"
    r"|(api|access|auth|bearer|refresh|secret|session) ?token$"
)
# In text mining, most keys and tokens are words.
_DOUBTFUL = r"\b(pass|auth)$|token$|^key$"
_DRAWN_AT_RANDOM = re.compile(r"(?=.*(\d\D+\d|[a-z][A-Z].*[A-Z][A-Z]))[\w.~+/=:-]{20,}", re.ASCII)


def may_name_secret(name: str) -> bool:
    """For what is only shown, where hiding too much loses nothing."""
    return re.search(f"{_SECRET}|{_DOUBTFUL}", words_of(name)) is not None


def is_secret(name: str, value: str) -> bool:
    """Surely, so that the value may be dropped. A `password_file` only tells where one is."""
    if re.search(f"({_SECRET})$", words := words_of(name)):
        return True
    return bool(re.search(_DOUBTFUL, words) and _DRAWN_AT_RANDOM.fullmatch(value[:500]))


def words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_\d]+", " ", name).lower().strip()
