"""Counts for a CPU's metrics, and what `pmudb eval` makes of them."""
import random

import guards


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
