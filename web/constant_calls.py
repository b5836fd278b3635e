from collections.abc import Iterator
from typing import Any

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream


class ConstantCalls(Extension):
    """Works out `_("Rules")` and the like once, when the template is compiled.

    Jinja does that for a filter but never for a call, so each becomes `("Rules"|_)`.
    """

    NAMES = ("_", "static")

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Any] = []
        for token in stream:
            tokens.append(token)
            match [each.type for each in tokens[-5:]]:
                case [before, "name", "lparen", "string", "rparen"] if before != "dot":
                    name, opening, text, closing = tokens[-4:]
                    if name.value in self.NAMES:
                        tokens[-4:] = opening, text, Token(name.lineno, "pipe", "|"), name, closing
        return iter(tokens)
