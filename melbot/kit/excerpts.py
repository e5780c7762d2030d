"""The source of a game's rules, without the rest of its file, and without need of Melbot."""

import ast
import importlib.util
import inspect
import re
from collections.abc import Iterator
from pathlib import Path

# What the learner would need of `Rules` is this one method.
PLAIN_RULES = '''class Rules:
    def allows(self, query, earlier_query, response):
        """Whether `query` may be asked once `earlier_query` has had `response`."""
        return True'''
# A name that is reached through the package, such as melbot.Rules or melbot.rules.Wordle.
QUALIFIED = re.compile(r"\b(melbot(?:\.[a-z_]+)*)\.([A-Z]\w*)")


def excerpt(path: Path, name: str, *, stands_alone: bool) -> str:
    """The statements of that file which `name` needs.

    If it `stands_alone`, what they import from Melbot is written out in the import's place.
    """
    return "\n\n".join(dict.fromkeys(_parts(path, {name}, stands_alone)))


def _parts(path: Path, names: set[str], stands_alone: bool) -> Iterator[str]:
    source = _read(path)
    statements = ast.parse(source).body
    needed = _needed(statements, names)
    for statement in statements:
        if not (used := _defines(statement) & needed):
            continue
        match statement:
            case ast.ImportFrom(module=str(module)) if stands_alone and _is_ours(module):
                for alias in statement.names:
                    if _bound(alias) in used:
                        yield from _written_out(module, alias)
            case ast.ImportFrom() | ast.Import():
                statement.names = [alias for alias in statement.names if _bound(alias) in used]
                yield ast.unparse(statement)
            case _:
                above = [each.lineno for each in getattr(statement, "decorator_list", [])]
                first = min([statement.lineno, *above])
                yield "\n".join(source.split("\n")[first - 1 : statement.end_lineno])


def _read(path: Path) -> str:
    """The source, with each qualified name made a plain import."""
    source = importlib.util.decode_source(path.read_bytes())
    imports = (f"from {module} import {name}\n" for module, name in QUALIFIED.findall(source))
    return "".join(imports) + QUALIFIED.sub(r"\2", source)


def _written_out(module_name: str, alias: ast.alias) -> Iterator[str]:
    module = importlib.import_module(module_name)
    if alias.name == "Rules":
        yield PLAIN_RULES
    else:
        home = inspect.getmodule(getattr(module, alias.name)) or module
        yield from _parts(Path(inspect.getfile(home)), {alias.name}, stands_alone=True)
    if alias.asname:
        yield f"{alias.asname} = {alias.name}"


def _needed(statements: list[ast.stmt], names: set[str]) -> set[str]:
    """These names, those that their statements use, and so on."""
    giving = (statement for statement in statements if _defines(statement) & names)
    used = {node.id for each in giving for node in ast.walk(each) if isinstance(node, ast.Name)}
    return names if used <= names else _needed(statements, names | used)


def _defines(statement: ast.stmt) -> set[str]:
    """The names that it binds, or whose values it may change, as `TABLE.update(more)` does."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return set(map(_bound, aliases))
        case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
            return set()
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
            return {name}
        case ast.Assign(targets=targets) | ast.Delete(targets=targets):
            return {n.id for each in targets for n in ast.walk(each) if isinstance(n, ast.Name)}
    inner = (child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.stmt))
    target = getattr(statement, "target", None)
    return set().union(*map(_defines, inner), [target.id] if isinstance(target, ast.Name) else [])


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "melbot"
