"""A second reading of formulas, by perf's rules, that shares nothing with the product."""
import math
import operator
import random
import re
from collections.abc import Callable
from typing import Any

Tree = Any  # A name, a number, or an operation with its arguments.

TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?(?![\w.])|#?(?:[\w.:@?]|\\.)+|\S")
LEVELS = ["|", "^", "&", "<>", "+-", "*/%"]


class NoValue(Exception):
    """Its argument is the reason."""


def on_integers(function: Callable[[int, int], int]) -> Callable[[float, float], float]:
    def apply(a: float, b: float) -> float:
        if max(abs(a), abs(b)) >= 2**63:
            raise NoValue("a number is too large")
        return float(function(int(a), int(b)))
    return apply


OPERATIONS: dict[str, Callable[..., float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "<": operator.lt, ">": operator.gt, "min": min, "max": max, "negate": operator.neg,
    "d_ratio": lambda a, b: float(a / b if b else 0), "source_count": lambda _: 1,
    "&": on_integers(operator.and_), "|": on_integers(operator.or_), "^": on_integers(operator.xor),
    "%": on_integers(lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1)),
}


def parse(text: str) -> Tree:
    tokens = ["$", *reversed(TOKEN.findall(text))]

    def conditional() -> Tree:
        value = binary(0)
        if tokens[-1] != "if":
            return value
        tokens.pop()
        condition = binary(0)
        assert tokens.pop() == "else"
        return "if", value, condition, conditional()

    def binary(level: int) -> Tree:
        if level == len(LEVELS):
            return primary()
        value = binary(level + 1)
        while tokens[-1] in LEVELS[level]:
            value = tokens.pop(), value, binary(level + 1)
        return value

    def primary() -> Tree:
        token = tokens.pop()
        if token == "-":
            return "negate", primary()
        if token == "(":
            value = conditional()
        elif token == "source_count" and tokens.pop() == "(":
            value = token, conditional()
        elif token in OPERATIONS and tokens.pop() == "(":
            first = conditional()
            assert tokens.pop() == ","
            value = token, first, conditional()
        else:
            is_number = re.fullmatch(r"[\d.]+(e-?\d+)?", token)
            return float(token) if is_number else token.replace("\\", "")
        assert tokens.pop() == ")"
        return value

    tree = conditional()
    assert tokens == ["$"], text
    return tree


def names_in(tree: Tree) -> list[str]:
    if isinstance(tree, tuple):
        return [name for part in tree[1:] for name in names_in(part)]
    return [tree] if isinstance(tree, str) else []


def evaluate(tree: Tree, value_of: Callable[[str], float]) -> float:
    if isinstance(tree, float):
        return tree
    if isinstance(tree, str):
        return value_of(tree)
    if tree[0] == "if":
        return evaluate(tree[1] if evaluate(tree[2], value_of) else tree[3], value_of)
    try:
        result = float(OPERATIONS[tree[0]](*(evaluate(part, value_of) for part in tree[1:])))
    except ZeroDivisionError:
        raise NoValue("division by zero") from None
    if not math.isfinite(result):
        raise NoValue("a number is too large")
    return result


def random_formula(chance: random.Random, names: list[str], depth: int) -> str:
    """With few brackets, so that the binding of operators decides its value."""
    def part() -> str:
        return random_formula(chance, names, depth - 1)

    if not depth or chance.random() < 0.15:
        return chance.choice([*names, "2", ".5", "1e3", "1e-3", "7.", "0"])
    form = chance.randrange(12)
    if form == 0:
        return f"({part()} if {part()} else {part()} if {part()} else {part()})"
    if form == 1:
        return f"{chance.choice(['min', 'max', 'd_ratio'])}({part()}, {part()})"
    if form == 2:
        return f"-{part()}"
    return f"({part()})" if form == 3 else f"{part()} {chance.choice('+-*/+-*/%<>&|^')} {part()}"
