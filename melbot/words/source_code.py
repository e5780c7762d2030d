"""The arrays and objects that source code declares, as JSON would give them. Nothing is run.

Pygments tells strings from comments and code, in any language. Languages agree on brackets and
commas, which is all else that a list of words needs.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from melbot.words.counts import Literal
from melbot.words.list_file import ListFile

# An ending is not enough to show code: `words.pl` may be Polish rather than Perl.
_DECLARATION = r"(?:=|<-|\bdefault\b|\breturn\b)[^=\"']{0,200}?[\[({]|\w ?\{\s*\w?\"|[\"']\.split\("
# For a file whose ending says nothing, such as standard input.
_NOT_PYTHON = r"//|/\*|`|;|\b(?:const|let|var|export)\b"
# The end of what stands before an `=`: a name, and perhaps its type.
_NAME = r"(\w*)[][\d\s+]*(?::(?!:)[^=;{}\n]*)?\Z"
# What may stand before a list: a sign, or a call such as `c(`, `List.of(` or `vec![`. After any
# other name or value, brackets hold arguments or an index.
_BEFORE_LIST = r"(?i)c|of|.*(list|array|set|seq|vec)(of|!)?|.*[^\w…]|default|return"
# C++ needs no `=`, as in `words{"fig"}`.
_INITIALISER = re.compile(r'(?:(?<=\w)|(?<=\w ))\{\s*\w?"[^"]*"\s*,')
_ESCAPE = r"\\[xu]((?<=x)[0-9a-fA-F]{2}|[0-9a-fA-F]{4})"
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_CODE = Literal("…")


def declarations(text: str, file: ListFile) -> dict[str, Any]:
    """Each array, set, tuple and object that `text` gives a name, if it is code."""
    if file.ending in (".csv", ".tsv", ".dic") or not re.search(_DECLARATION, text):
        return {}
    found: dict[str, Any] = {}
    parts = _parts(text, file.ending)

    def items_until(closer: str) -> list[list[Any]]:
        """The parts between each two commas, with inner brackets replaced by their values."""
        items: list[list[Any]] = [[]]
        name = ""
        for at, part in parts:
            sign = part if type(part) is Literal else "?"
            if sign == closer:
                return items
            if sign in _CLOSERS:
                name = name or ("default" if _INITIALISER.match(text, at) else "")
                part = _value(sign, items_until(_CLOSERS[sign]), items[-1])
                if name and part and part is not _CODE:
                    # A name that is given twice must not lose its first list.
                    found[f"{name}-{len(found) + 1}" if name in found else name], part = part, _CODE
            elif sign in ("=", "+=", ":=", "<-", "default", "return"):
                name = re.findall(_NAME, text[max(at - 80, 0) : at])[0] or "default"
            elif sign in (";", "if", "for", "while", "def", "class", "function"):
                name = ""
            if sign == ",":
                items.append([])
            else:
                items[-1].append(part)
        if closer and items[1:]:
            raise file.error(f" ends before its last {closer}: it is cut short, or lacks a quote")
        return items

    items_until("")
    return found


def _parts(text: str, ending: str) -> Iterator[tuple[int, str]]:
    """Each string as its text, and each other piece of code as a `Literal`, with its place."""
    from pygments.lexers import PythonLexer, TypeScriptLexer, find_lexer_class_for_filename
    from pygments.token import Comment, String

    lexer = ending not in (".txt", ".md") and find_lexer_class_for_filename("_" + ending, text)
    lexer = lexer or (TypeScriptLexer if re.search(_NOT_PYTHON, text) else PythonLexer)
    tokens = lexer().get_tokens_unprocessed(text + "\n")
    for is_string, run in groupby(tokens, lambda token: token[1] in String):
        if is_string:
            yield 0, _string("".join(code for _, _, code in run))
            continue
        for at, kind, code in run:
            for piece in re.findall(r"[][(){},;]|[^][(){},;\s]+", code) * (kind not in Comment):
                yield at, Literal(piece)


def _string(code: str) -> str:
    found = re.fullmatch(r"""(?s)[\w@]*("{3}|'{3}|["'`])(.*)\1""", code)
    return re.sub(_ESCAPE, lambda escape: chr(int(escape[1], 16)), found[2]) if found else _CODE


def _value(opener: str, items: list[list[Any]], before: list[Any]) -> Any:
    """What brackets with these `items` stand for, after the parts `before` them."""
    if before[2:] and before[-1] == "split":
        return re.findall(r"[^\s,;]+", str(before[-3]))
    if pairs := {str(p[0]): _joined(p[2:]) for p in items if p[1:2] in ([":"], ["=>"])}:
        return pairs
    values = list(map(_joined, filter(None, items)))
    is_list = opener == "{" or re.fullmatch(_BEFORE_LIST, str(before[-1]) if before else "=")
    if is_list and (opener != "(" or items[1:]):
        return values
    return _joined([*values, _CODE, _CODE])  # Such as the array in `new Set([…])`.


def _joined(parts: list[Any]) -> Any:
    """The value of an item. An array stays one with `as const` or the like around it."""
    whole = [part for part in parts if part and not isinstance(part, str)] or parts
    return whole[0] if len(whole) == 1 else _CODE
