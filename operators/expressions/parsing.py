"""From the text of an expression to its tree."""

from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput

from portwire.ports.errors import PortwireError

LONGEST = 100_000
DEEPEST = 200
GRAMMAR = r"""
?either: both | either OR both -> infix
?both: equality | both AND equality -> infix
?equality: order | equality EQUALITY order -> infix
?order: sum | order ORDER sum -> infix
?sum: product | sum SIGN product -> infix
?product: signed | product FACTOR signed -> infix
?signed: power | (SIGN | NOT) signed -> prefix
?power: atom | atom POWER signed -> infix
?atom: NUMBER -> number | STRING -> string | NAME -> name | COLUMN -> column
    | MACRO -> macro | MACRO_COLUMN -> macro_column
    | NAME "(" (either ("," either)*)? ")" -> call
    | "(" either ")"

OR: "||"
AND: "&&"
EQUALITY.2: "==" | "!="
ORDER: "<=" | ">=" | "<" | ">"
SIGN: "+" | "-"
FACTOR: "*" | "/" | /%(?!\{)/
NOT: "!"
POWER: "^"
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
STRING: /"([^"\\]|\\.)*"/s
NAME: /[^\W\d]\w*/
COLUMN: /\[([^\[\]\\]|\\.)+\]/s
MACRO: /%\{[^{}]+\}/
MACRO_COLUMN: /#\{[^{}]+\}/
%ignore /\s+/
"""
HINTS = {
    "=": "Compare with ==.",
    "'": "Put text in double quotes.",
    '"': "Close the text with a double quote.",
    "[": "Close the column's name with ].",
    "&": "Write 'and' as &&.",
    "|": "Write 'or' as ||.",
}


class ExpressionError(PortwireError):
    def __init__(self, message: str, position: int) -> None:
        super().__init__(f"{message} (At character {position + 1:,}.)")
        self.cause = message
        self.position = position


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="either", parser="lalr")


@lru_cache(maxsize=256)
def parse(text: str) -> Tree[Token]:
    if len(text) > LONGEST:
        raise ExpressionError(f"An expression may have {LONGEST:,} characters. Split it.", LONGEST)
    if not text.strip():
        raise ExpressionError("The expression is empty. Write one.", 0)
    try:
        reader, depth = _parser().parse_interactive(text), 0
        for token in reader.iter_parse():
            depth += {"LPAR": 1, "RPAR": -1}.get(token.type, 0)
            # Signs and powers nest without brackets, which only the parser's stack shows.
            if depth > DEEPEST or len(reader.parser_state.value_stack) > 10 * DEEPEST:
                raise ExpressionError(
                    f"An expression may nest {DEEPEST} deep. Split it.", token.start_pos or 0
                )
        tree: Tree[Token] = reader.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        if (
            not isinstance(error, UnexpectedCharacters)
            and getattr(error, "token", Token("$END", "")).type == "$END"
        ):
            raise ExpressionError(
                "The expression ends too early: a value or a ) is missing.", len(text.rstrip()) - 1
            ) from None
        position = error.pos_in_stream or 0
        hint = HINTS.get(
            text[position],
            "Put a column name with spaces in [ ], and an operator between two values.",
        )
        raise ExpressionError(
            f"'{text[position : position + 12]}' is not expected here. {hint}", position
        ) from None
    return tree
