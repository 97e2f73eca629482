"""URLs, as opposed to paths, and the passwords that people type into them."""

import re

HIDDEN = "***"
_PASSWORD = re.compile(r"(://[^/:@\s]*:)[^/]*(?=@)|([?&;](?:password|pwd)=)[^&;\s]+", re.IGNORECASE)


def is_url(text: str) -> bool:
    return re.match(r"[A-Za-z][\w+]+://", text) is not None


def without_password(text: str) -> str:
    return _PASSWORD.sub(rf"\1\2{HIDDEN}", text) if is_url(text) else text
