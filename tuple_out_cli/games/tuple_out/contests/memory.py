"""This reads a bot, without running it, to see whether it could remember earlier games.

Only a bot that cannot may be copied into workers. A doubt counts as memory, which costs only time.
"""

import ast

from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import Player

# `random` is among these because it is seeded afresh for each game.
_FORGETFUL_MODULES = {
    "__future__",
    "collections",
    "itertools",
    "math",
    "random",
    "typing",
    "tuple_out_cli",
    "tuple_out_cli.api",
}
_WAYS_TO_KEEP = {"eval", "exec", "getattr", "globals", "open", "setattr", "vars", "__import__"}
_UNCHANGING = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.unaryop, ast.Load)


def may_remember(player: Player) -> bool:
    kind, _, file = player.agent.partition(":")
    if kind != "py":
        return player.runs_code
    try:
        module = ast.parse(user_path(file).read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    return not all(map(_holds_nothing, module.body)) or any(map(_may_keep, ast.walk(module)))


def _holds_nothing(statement: ast.stmt) -> bool:
    """Say whether a statement at the top of the file makes nothing that could change later."""
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Assign(targets=[ast.Name("LOOKS_AT")]):
            return True
        case ast.FunctionDef(args=arguments, decorator_list=[]):
            defaults = [*arguments.defaults, *arguments.kw_defaults]
            return all(_is_unchanging(default) for default in defaults if default)
        case ast.Assign(value=value) | ast.Expr(value=value):
            return _is_unchanging(value)
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) == "__name__ == '__main__'"
    return False


def _is_unchanging(value: ast.expr) -> bool:
    return all(isinstance(node, _UNCHANGING) for node in ast.walk(value))


def _may_keep(node: ast.AST) -> bool:
    """Say whether this could put something where it outlasts the call."""
    match node:
        case ast.Global() | ast.Attribute(ctx=ast.Store()):
            return True
        case ast.Attribute(attr=name):
            return name.startswith("_")
        case ast.Name(id=name):
            return name in _WAYS_TO_KEEP
        case ast.Import(names=modules):
            return any(module.name not in _FORGETFUL_MODULES for module in modules)
        case ast.ImportFrom(module=module):
            return module not in _FORGETFUL_MODULES
    return False
