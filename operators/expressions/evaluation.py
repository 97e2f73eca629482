"""Evaluating an expression on a table, a column at a time."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from lark import Token, Tree

from portwire.operators.expressions.functions import IMPLEMENTATIONS, Function
from portwire.operators.expressions.operands import (
    FREE_TEXT,
    TOO_LONG,
    MacroText,
    Misfit,
    Operand,
    as_constant,
    column,
    constant,
    kind_of,
)
from portwire.operators.expressions.operators import infix, prefix
from portwire.operators.expressions.parsing import LONGEST, ExpressionError, parse
from portwire.operators.expressions.vocabulary import CONSTANTS, PLAIN_OPERANDS, SIGNATURES
from portwire.operators.macros import substituted
from portwire.operators.tables.conversion import convert, truths
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.pairs import Bound
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table, column_for

DEEPEST_EVAL = 3
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def as_column(
    name: str, text: str, table: Table, macros: Mapping[str, str], seed: tuple[int, ...] = (0,)
) -> tuple[Column, Series]:
    """Truth values become binominal. Text is nominal, unless it was made from a text column."""
    evaluation = _Evaluation(table, macros, np.random.default_rng(seed))
    value = evaluation.of(text)
    kind = kind_of(value) or "number"
    if kind == "truth value":
        return Column(name, ColumnType.NOMINAL, two_valued=True), truths(
            column(value, kind, len(table))
        )
    if kind == "text":
        made = Column(
            name, ColumnType.TEXT if evaluation.is_from_text(text) else ColumnType.NOMINAL
        )
        return made, convert(
            value if isinstance(value, pd.Series) else column(value, kind, len(table)), made
        )
    values = column(value, kind, len(table))
    return column_for(name, values), values


def as_mask(text: str, table: Table, macros: Mapping[str, str]) -> Array:
    """A row for which the condition is missing does not meet it."""
    try:
        met = column(_Evaluation(table, macros).of(text), "truth value", len(table))
    except Misfit as misfit:
        raise ExpressionError(f"A filter {misfit}. Compare it with something.", 0) from None
    return met.to_numpy() if met.dtype == bool else met.to_numpy(bool, na_value=False)


def bound_of(text: str, name: str, lower: bool, macros: Mapping[str, str]) -> Bound | None:
    """A bound that the condition puts on a column, in a term like `name >= 0.5` among its &&."""
    waiting: list[Any] = [parse(text)]
    tightest = None
    while waiting:
        match waiting.pop():
            case Tree("infix", [left, "&&", right]):
                waiting += [left, right]
            case Tree(
                "infix", [Tree("name" | "column", [found]), sign, Tree("number" | "macro", [limit])]
            ):
                if str(found).strip("[]") == name and str(sign)[0] == "<>"[lower]:
                    with suppress(ValueError):
                        value = float(substituted(str(limit), macros))
                        tightest = Bound(value, lower, strict=len(str(sign)) == 1).tightened(
                            tightest
                        )
    return tightest


def _without_locale(operands: list[Operand], count: int) -> list[Operand]:
    """Dates have no time zone, and the language matters only to the names of months and days."""
    plain, more = operands[:count], operands[count:]
    if not more or len(more) > 2 or not all(isinstance(text, str) for text in more):
        return operands
    has_names = isinstance(plain[-1], str) and re.search("MMM|E", plain[-1])
    if has_names and not more[0].lower().startswith(("en", "us")):
        raise Misfit("knows the names of months and days in English only")
    return plain


@dataclass
class _Evaluation:
    table: Table
    macros: Mapping[str, str]
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    depth: int = 0
    evaluated: list[int] = field(default_factory=list)
    """The lengths of the texts that eval has read, at any depth."""

    def of(self, text: str) -> Operand:
        """Without recursion, so that a long chain of terms is no deep stack."""
        waiting: list[tuple[Tree[Token], bool]] = [(parse(text), False)]
        values: list[Operand] = []
        while waiting:
            node, is_ready = waiting.pop()
            branches = [child for child in node.children if isinstance(child, Tree)]
            if branches and not is_ready:
                waiting += [(node, True), *((branch, False) for branch in reversed(branches))]
                continue
            token = next(child for child in node.children if isinstance(child, Token))
            operands = [values.pop() for _ in branches][::-1]
            try:
                with np.errstate(all="ignore"):
                    values.append(self._value(node.data, str(token), operands))
                if operands:
                    self._require_room(values[-1])
            except (
                Misfit,
                OverflowError,
                pd.errors.OutOfBoundsDatetime,
                pd.errors.OutOfBoundsTimedelta,
            ) as error:
                cause = str(error) if isinstance(error, Misfit) else "is out of range"
                raise ExpressionError(f"'{token}' {cause}.", token.start_pos or 0) from None
            except PortwireError as error:
                cause = error.cause if isinstance(error, ExpressionError) else str(error)
                raise ExpressionError(cause, token.start_pos or 0) from None
        return values[0]

    def is_from_text(self, text: str) -> bool:
        """Whether a text column's own words reach the result, not just a test on them."""
        waiting = [parse(text)]
        while waiting:
            node = waiting.pop()
            token = next(child for child in node.children if isinstance(child, Token))
            found = self.table.schema.find(
                self._column_name(token) if node.data == "column" else token
            )
            if node.data in ("name", "column") and found and found.type is ColumnType.TEXT:
                return True
            waiting += [child for child in node.children if isinstance(child, Tree)][
                token == "if" :
            ]
        return False

    def _require_room(self, value: Operand) -> None:
        if kind_of(value) == "text":
            size = len(value) if isinstance(value, str) else value.nbytes
            # A nominal column takes far less room than its values do as text.
            if size > FREE_TEXT and size > 8 * self.table.nbytes + 2000 * len(self.table):
                raise Misfit(TOO_LONG)

    def _column_name(self, token: str) -> str:
        return str(substituted(re.sub(r"\\(.)", r"\1", token[1:-1]), self.macros))

    def _value(self, rule: str, token: str, operands: list[Operand]) -> Operand:
        match rule:
            case "number":
                is_whole = token.isdigit() and len(token) < 20 and int(token) < 2**63
                return int(token) if is_whole else float(token)
            case "string":
                # An unknown escape stays, so that "\d" can be written in a pattern.
                text = re.sub(
                    r'\\([ntr"\\])', lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1]
                )
                return substituted(text, self.macros)
            case "name":
                return (
                    CONSTANTS[token]
                    if token in CONSTANTS and not self.table.schema.find(token)
                    else self.table.series(token)
                )
            case "column":
                return self.table.series(self._column_name(token))
            case "macro":
                return MacroText(substituted(token, self.macros))
            case "macro_column":
                return self.table.series(substituted("%" + token[1:], self.macros))
            case "prefix":
                return self._applied(lambda rows, x: prefix(token, x, rows), operands)
            case "infix":
                return self._applied(lambda rows, x, y: infix(token, x, y, rows), operands)
        return self._call(token, operands)

    def _call(self, name: str, operands: list[Operand]) -> Operand:
        if name not in SIGNATURES:
            raise PortwireError(f"There is no function '{name}'. {suggestion(name, SIGNATURES)}")
        if name in PLAIN_OPERANDS:
            operands = _without_locale(operands, PLAIN_OPERANDS[name])
        wanted = re.findall(r"\[?\w+|\.\.\.", SIGNATURES[name].partition("(")[2])
        if len(operands) < sum(word[0].isalpha() for word in wanted) or (
            len(operands) > len(wanted) and "..." not in wanted
        ):
            raise Misfit(f"is written as {SIGNATURES[name]}")
        match name:
            case "eval":
                if self.depth == DEEPEST_EVAL:
                    raise Misfit(f"may nest {DEEPEST_EVAL} deep")
                text = str(constant(operands[0], "text"))
                self.evaluated.append(len(text))
                if sum(self.evaluated) > LONGEST:
                    raise Misfit(f"may read {LONGEST:,} characters in all")
                return replace(self, depth=self.depth + 1).of(text)
            case "attribute":
                return self.table.series(constant(operands[0], "text"))
            case "macro":
                return MacroText(substituted(f"%{{{constant(operands[0], 'text')}}}", self.macros))
            case "rand":
                random = (
                    np.random.default_rng(abs(int(constant(operands[0], "number"))))
                    if operands
                    else self.random
                )
                return pd.Series(random.random(len(self.table)))
            case "row_number":
                return pd.Series(np.arange(1, len(self.table) + 1), dtype="Int64")
            case "date_now":
                return pd.Timestamp.now("UTC").tz_localize(None).as_unit("us")
        return self._applied(IMPLEMENTATIONS[name], operands)

    def _applied(self, function: Function, operands: list[Operand]) -> Operand:
        """Of constants it is computed once, and may then stand where a constant is needed."""
        if any(isinstance(operand, pd.Series) for operand in operands):
            return function(len(self.table), *operands)
        value = as_constant(function(1, *operands))
        if isinstance(value, pd.Series):
            return value.repeat(len(self.table)).reset_index(drop=True)
        return value
