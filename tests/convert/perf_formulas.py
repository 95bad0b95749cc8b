"""perf's metrics, worked out by perf's rules straight from its JSON."""
import random
from typing import Callable

from conversions import Entry
from formulas import evaluate, names_in, parse

Counted = tuple[int, int, str]  # config, config1, and "k", "u" or "".
Value = Callable[[], float]

FIELDS = {"umask": (8, 0xff), "edge": (18, 1), "any": (21, 1), "inv": (23, 1), "cmask": (24, 0xff)}
TOPDOWN = "retiring bad-spec fe-bound be-bound heavy-ops br-mispredict fetch-lat mem-bound".split()


class NotCore(Exception):
    """The formula needs another PMU."""


class Unknown(Exception):
    """It names what the JSON does not define."""


def random_value(seed: int, key: object) -> float:
    """The same for one thing under any name."""
    chance = random.Random(f"{seed} {key}")
    return chance.randrange(2) if key in ("#smt_on", "#core_wide") else chance.randrange(1, 10**9)


class Model:
    """The metrics of one PMU. configs has perf's encoding of each event, by lower-case name."""

    def __init__(self, metrics: list[Entry], configs: dict[str, tuple[int, int]],
                 uncore: set[str], pmu: str) -> None:
        self.metrics = {entry["MetricName"].lower(): entry for entry in reversed(metrics)}
        self.metrics |= {entry["MetricName"]: entry for entry in reversed(metrics)}
        self.configs = {f"topdown-{name}": (0x8000 + 0x100 * n, 0)
                        for n, name in enumerate(TOPDOWN)}
        self.configs |= {"cycles": (0x3c, 0)} | configs
        self.uncore, self.pmu = uncore, pmu
        self.seed = 0
        self.needs_tsc = False

    def counted(self, text: str) -> Counted:
        pmu, inside, modes = text.split("@") if "@" in text else ("cpu", *f"{text}:".split(":")[:2])
        name, *terms = inside.lower().split(",")
        if pmu not in ("cpu", self.pmu) or name in self.uncore:
            raise NotCore(text)
        if name not in self.configs:
            raise Unknown(text)
        config, config1 = self.configs[name]
        for term in terms:
            key, _, value = term.partition("=")
            shift, mask = FIELDS[key]
            # Here alone we depart from perf, which ORs a term into the event's own field.
            config = config & ~(mask << shift) | int(value or "1", 0) << shift
        return config, config1, modes

    def operand(self, name: str, user: Entry) -> Value:
        used = self.metrics.get(name) or self.metrics.get(name.lower())
        if used and used is not user:
            return self.compile(used)
        self.needs_tsc |= name == "msr@tsc@"
        key: object = {"duration_time": "#seconds", "msr@tsc@": "#tsc"}.get(name, name.lower())
        if not str(key).startswith("#"):
            key = self.counted(name)
        return lambda: random_value(self.seed, key)

    def compile(self, metric: Entry) -> Value:
        tree = parse(metric["MetricExpr"])
        operands = {name: self.operand(name, metric) for name in names_in(tree)}
        return lambda: evaluate(tree, lambda name: operands[name]())
