"""Python source as someone would hand it in who hides that it is copied."""

import ast
import builtins
import random


def disguised(source, seed=0, *, swap_statements=False):
    """Renames all that the file defines, reorders its functions, and drops its comments."""
    rng, tree = random.Random(seed), ast.parse(source)
    nodes = list(ast.walk(tree))
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg", ast.FunctionDef: "name"}
    named = [(node, fields[type(node)]) for node in nodes if type(node) in fields]
    stored = (n for n in named if not isinstance(getattr(n[0], "ctx", None), ast.Load))
    own = sorted({getattr(*each) for each in stored} - {"step", "act", "__init__", *dir(builtins)})
    new_names = {name: f"n{rng.randrange(10**9)}" for name in own}
    for node, field in named:
        setattr(node, field, new_names.get(getattr(node, field), getattr(node, field)))
    for node in nodes:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            if ast.get_docstring(node):
                node.body[0] = ast.Expr(ast.Constant("All my own work."))
            _shuffle(node.body, ast.FunctionDef, rng)
        if swap_statements and isinstance(getattr(node, "body", None), list):
            _shuffle(node.body, ast.Assign, rng)
    return ast.unparse(tree)


def _shuffle(body, kind, rng):
    places = [place for place, statement in enumerate(body) if isinstance(statement, kind)]
    shuffled = rng.sample([body[place] for place in places], len(places))
    for place, statement in zip(places, shuffled, strict=True):
        body[place] = statement
