"""URLs, as opposed to paths, and the passwords that people type into them."""

import os
import re

HIDDEN = "***"
PASSWORD_VARIABLE = "password_variable"
_PASSWORD_NAME = r"\w*password|passwd|pwd"
_NAMED_PASSWORD = re.compile(rf"([?&;](?:{_PASSWORD_NAME})=)[^&;]+", re.IGNORECASE)
# People type a password unescaped, even its / and @. Digits before a slash are a port.
_PASSWORD = re.compile(r"(://[^/:\s\[]*:)(?:(?!\d+/).*|[^/]*)(?=@)")


def is_url(text: str) -> bool:
    return re.match(r"\s*(jdbc:)?[A-Za-z][\w+]+://", text) is not None


def is_network_path(text: str) -> bool:
    """On Windows, a mere look at one logs in there."""
    return re.match(r"[/\\]{2}", text) is not None


def names_password(setting: str) -> bool:
    return re.fullmatch(_PASSWORD_NAME, setting, re.IGNORECASE) is not None


def without_password(text: str) -> str:
    if not is_url(text):
        return text
    return _PASSWORD.sub(rf"\1{HIDDEN}", _NAMED_PASSWORD.sub(rf"\1{HIDDEN}", text))


def query_settings(text: str) -> list[re.Match[str]]:
    """Each with its name and its value as groups."""
    return list(re.finditer(r"(?<=[?&;])([\w-]+)=([^&;#]+)", text)) if is_url(text) else []


def only_variable_name(text: str) -> str:
    """What is typed where a variable's name belongs may well be the password itself."""
    is_name = text in os.environ or re.fullmatch(r"([A-Z_][A-Z0-9_]*|%\{\w+\})?", text)
    return text if is_name else HIDDEN
