"""The literals that a file of JavaScript, TypeScript or Python declares, as JSON would give them.

No parser of the standard library reads all three, and nothing here may run. But they agree on
strings, brackets and commas, which is all that a list of words needs. The rest is mere `Code`.
"""

import ast
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from melbot.core.errors import MelbotError
from melbot.words.entries import Entries

# `WORDS: string[] = new Set(`, `export default [`, or the ` + [` that goes on with a list.
_DECLARATION = r"""
    (?: (?<![\w$]) (?P<name> [^\W\d][\w$]* | \$[\w$]* ) [^\S\n]* (?: :[^=\n;"'(){}]{1,80} )? \+?=
      | \bexport \s+ (?P<default> default )
      | \+ | \.concat )
    \s* (?: (?: new\s+ )? (?P<callee> [\w.<>]+ ) (?= \( ) )? (?P<declared> [\[({] )
"""
_TOKEN = re.compile(
    rf"""
      (?P<string> "{{3}} (?s:.*?) (?: "{{3}} | \Z ) | '{{3}} (?s:.*?) (?: '{{3}} | \Z )
        | "(?:[^"\\\n]|\\.)*"? | '(?:[^'\\\n]|\\.)*'? | `[^`]*`? )
    | (?P<comma> , )
    | (?P<comment> //.* | /\* (?s:.*?) (?: \*/ | \Z ) | (?<![\w.]) \#.* )
    | (?<=[=(,:]) \ ? /(?!\*) (?:[^/\\\n]|\\.)+/  # A regular expression may hold a lone quote.
    | {_DECLARATION}
    | (?P<opener> [\[({{] ) | (?P<closer> [\])}}] )
    | (?P<number> \d{{1,40}} (?: \.\d+ )? (?: [eE]-?\d+ )? (?![\w$]) )
    | [\w$]+ | \S
    """,
    re.VERBOSE,
)
_ANY_DECLARATION = re.compile(_DECLARATION, re.VERBOSE)
_FOLLOWS_VALUE = re.compile(r"(?<=[\w$)\]])")
_KNOWN_ESCAPES = re.compile(r"""(?:[^\\\n]|\\(?:['"\\nrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}))*""")


@dataclass(frozen=True, slots=True)
class Code:
    """Anything but a literal: a name, a sign, or an expression made of them."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(slots=True)
class _Brackets:
    """What stands between a pair of brackets: items, each the parts between two commas."""

    opener: str
    start: int
    name: str | None
    follows_value: bool  # Then it is a call or a subscript.
    items: list[list[Any]] = field(default_factory=lambda: [[]])

    def value(self) -> Any:
        values = [_joined(parts) for parts in self.items if parts]
        if self.opener == "(" and len(self.items) == 1:  # Without a comma it is no tuple.
            return next(filter(_is_container, values), Code("…"))  # As in `new Set([…])`.
        if self.follows_value and self.opener != "{":
            return Code("…")
        if self.opener == "{" and (pairs := [p for p in self.items if p[1:2] == [Code(":")]]):
            return {str(key): _joined(parts) for key, _, *parts in pairs}
        return values


def declarations(text: str, entries: Entries) -> dict[str, Any]:
    """Each array, set, tuple and object that `text` gives a name.

    >>> code = "const few = ['fig'], /* more */ all: string[] = [...few, `plum`];"
    >>> declarations(code, Entries("words.ts", None, []))
    {'few': ['fig'], 'all': [Code(text='...few'), 'plum']}
    """
    if ("=" not in text and "default" not in text) or not _ANY_DECLARATION.search(text):
        return {}
    found: dict[str, Any] = {}
    uses: Counter[str] = Counter()
    stack = [_Brackets("", 0, None, False)]
    name = None
    for size, token in enumerate(_TOKEN.finditer(text)):
        entries.check_size(size // 2, "entries")
        kind, at = token.lastgroup, token.end() - 1
        if kind == "declared":
            name = token["name"] or token["default"] or name
            is_call = bool(token["callee"]) or token[0].startswith(".")
            stack.append(_Brackets(text[at], at, name, is_call))
        elif kind == "opener":
            stack.append(_Brackets(text[at], at, None, bool(_FOLLOWS_VALUE.match(text, at))))
        elif kind == "closer" and len(stack) > 1:
            closed = stack.pop()
            stack[-1].items[-1].append(value := closed.value())
            if closed.name and _is_container(value):
                uses[closed.name] += 1  # A name that is given twice must not lose its first list.
                number = f"-{uses[closed.name]}" if closed.name in found else ""
                found[closed.name + number] = value
        elif kind == "comma":
            stack[-1].items.append([])
        elif kind != "comment":
            stack[-1].items[-1].append(_literal(kind, token[0]))
    _check_closed(stack, text, entries.file)
    return found


def _check_closed(stack: list[_Brackets], text: str, file: str) -> None:
    for brackets in stack[1:]:
        if len(brackets.items) > 1 and any(isinstance(part, str) for part in brackets.items[0]):
            line = text.count("\n", 0, brackets.start) + 1
            raise MelbotError(
                f"{file}, line {line}: this {brackets.opener} is never closed; "
                "the file is cut short, or a quote is missing"
            )


def _literal(kind: str | None, text: str) -> Any:
    if kind == "number":
        return int(text) if text.isdecimal() else float(text)
    if kind != "string" or len(text) < 2 or text[0] != text[-1]:
        return Code(text)
    if "\\" in text and text[0] != "`" and _KNOWN_ESCAPES.fullmatch(text):
        try:
            return ast.literal_eval(text)
        except SyntaxError:
            return Code(text)
    return text[1:-1]


def _joined(parts: list[Any]) -> Any:
    """The value of an item. An array stays one with `as const` or the like around it."""
    containers = list(filter(_is_container, parts))
    if len(parts) == 1 or len(containers) == 1:
        return (containers or parts)[0]
    spelt = (repr(p) if isinstance(p, str) else "…" if _is_container(p) else str(p) for p in parts)
    return Code("".join(spelt))


def _is_container(value: object) -> bool:
    return bool(value) and isinstance(value, list | dict)
