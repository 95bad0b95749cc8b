"""Works out formulas with Python's arithmetic, for comparison with `pmudb eval`."""
import random
import re
from collections.abc import Callable

import guards

NAME = re.compile(r"#?\b[A-Za-z_]\w*")


def evaluate(formula: str, value_of: Callable[[str], float]) -> float:
    """Enough for numbers, names, + - * / and parentheses, which bind as in perf."""
    return float(eval(NAME.sub(lambda name: f"({value_of(name[0])!r})", formula), {}))


def random_counts(cpu: str, seed: int) -> dict[str, int]:
    rng = random.Random(f"{cpu} {seed}")
    names = [event["name"] for event in guards.of_cpu("events", cpu)]
    return {name: rng.randrange(1, 10 ** rng.randrange(6, 13))
            for name in [*names, "#cycles", "#seconds"]}


def our_values(cpu: str, counts: dict[str, int]) -> dict[str, float]:
    """All the CPU's metrics, as the program works them out."""
    operands = [f"{name}={count}" for name, count in counts.items()]
    results = guards.pmudb("eval", "-c", cpu, *operands)
    return {result["name"]: result["value"] for result in results}
