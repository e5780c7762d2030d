"""The source of a game's rules, without the rest of its file, and without need of Melbot."""

import ast
import copy
import importlib.util
import inspect
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

# What the learner would need of `Rules` is this one method.
PLAIN_RULES = '''class Rules:
    def allows(self, query, earlier_query, response):
        """Whether `query` may be asked once `earlier_query` has had `response`."""
        return True'''
OURS = re.compile(r"melbot\b")
# A name that is reached through the package, such as melbot.Rules or melbot.rules.Wordle.
QUALIFIED = re.compile(r"\b(melbot(?:\.[a-z_]+)*)\.([A-Z]\w*)")


def excerpt(path: Path, name: str, *, stands_alone: bool) -> str:
    """The statements of that file which `name` needs.

    If it `stands_alone`, what they import from Melbot is written out in the import's place.
    """

    def parts(path: Path, name: str) -> Iterator[str]:
        source = importlib.util.decode_source(path.read_bytes())
        imports = map("from {0[1]} import {0[2]}\n".format, QUALIFIED.finditer(source))
        source = "".join(imports) + QUALIFIED.sub(r"\2", source)
        for statement in _needed(list(_statements(source)), {name}):
            match statement:
                case ast.ImportFrom(str(module), [alias]) if stands_alone and OURS.match(module):
                    yield from written_out(importlib.import_module(module), alias.name)
                    if alias.asname:
                        yield f"{alias.asname} = {alias.name}"
                case ast.ImportFrom() | ast.Import():
                    yield ast.unparse(statement)
                case _:
                    first = (getattr(statement, "decorator_list", None) or [statement])[0]
                    yield "\n".join(source.split("\n")[first.lineno - 1 : statement.end_lineno])

    def written_out(module: ModuleType, name: str) -> Iterable[str]:
        home = inspect.getmodule(getattr(module, name)) or module
        return [PLAIN_RULES] if name == "Rules" else parts(Path(inspect.getfile(home)), name)

    return "\n\n".join(dict.fromkeys(parts(path, name)))


def _statements(source: str) -> Iterator[ast.stmt]:
    """Each name that is imported gets a statement of its own."""
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def _needed(statements: list[ast.stmt], names: set[str]) -> list[ast.stmt]:
    """Those that define these names, the names that they use, and so on."""
    giving = [statement for statement in statements if _defines(statement) & names]
    used = _names_in(*giving)
    return giving if used <= names else _needed(statements, names | used)


def _defines(node: ast.AST) -> set[str]:
    """The names that it binds, or whose values it may change, as `TABLE.update(more)` does."""
    match node:
        case ast.alias(name, asname):
            return {asname or name.partition(".")[0]}
        case (
            ast.FunctionDef(name)
            | ast.ClassDef(name)
            | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
        ):
            return {name}
        case ast.expr(ctx=ast.Store() | ast.Del()):  # type: ignore[misc]
            return _names_in(node)
        case ast.expr() | ast.withitem() | ast.If(ast.Compare(ast.Name("__name__"))):
            return set()
    return set().union(*map(_defines, ast.iter_child_nodes(node)))


def _names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}
