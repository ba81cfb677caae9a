"""Colours for Pygments, which draws the code in exported notebooks."""

from __future__ import annotations

from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, String, Text, _TokenType

from ._native import highlight

_TOKENS = {"comment": Comment, "text": String, "number": Number, "keyword": Keyword, "player": Name.Constant}


class CoupletLexer(Lexer):
    name = "Couplet"
    aliases = ["couplet"]
    filenames = ["*.cpl"]
    mimetypes = ["text/x-couplet"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        start = 0
        for piece, colour in highlight(text):
            yield start, _TOKENS.get(colour, Text), piece
            start += len(piece)
