"""Filling the templates. All text is escaped, and passes the `hide` that the caller gives."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from portwire.ports.errors import counted
from portwire.report.look import colour_code

Hide = Callable[[str], str]
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def render(template: str, hide: Hide = str, /, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(hide=hide, **values))


def printable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


@pass_context
def _shown(context: Context, value: object) -> object:
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(context.get("hide", str)(value))
    return value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("portwire.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(colour=colour_code, counted=counted)
    return environment
