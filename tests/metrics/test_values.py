"""Every metric's value against a second reading of its formula, natively and on each target."""
import functools
import math
import random
import re
import shutil
import struct
from pathlib import Path

from formulas import NoValue, Tree, evaluate, parse, random_formula
from support import BUILD, SHARED, SOURCE, Case, facts, main, needs

HERE = SOURCE / "tests/metrics"
EVENTS = SOURCE / "events"
HEXAGON = ["clang", "--target=hexagon-unknown-linux-musl", "-mv66", "-ffreestanding",
           "-nostdlibinc", "-nostdlib", "-fuse-ld=lld", HERE / "hexagon_arithmetic.c",
           SOURCE / "tests/embed/portable/hexagon_runtime.c"]
DEFINITION = re.compile(r"(?:metric|define) name:(\S+)(.*?) = (.*?)(?: : .*)?$")


def lines_of(path: Path) -> list[str]:
    return path.read_text().splitlines() if path.exists() else []


def confirmed_facts() -> list[tuple[str, str]]:
    """Each CPU and formula. One names an event that its chip lacks."""
    rows = [row for name in ("power6", "hexagon", "nvidia") for row in facts(f"{name}-metrics.tsv")
            if "confirmed" in row["status"] and "thread_inst_e" not in row.get("remark", "")]
    rows += [row for row in facts("papi-presets.tsv") if row["remark"].startswith("confirmed")]
    return [(row["cpu"], row["formula"]) for row in rows]


class Values(Case):
    def setUp(self) -> None:
        """A tree with our CPUs, one with random formulas, and the facts' if they are here."""
        super().setUp()
        self.tree = Path(shutil.copytree(EVENTS, self.scratch / "events"))
        chance = random.Random(13)
        names = ["A", "B", "C\\-1", "A:::0:1", "#cycles", "#smt_on"]
        lines = []
        for number in range(600):
            used = names + [f"m{chance.randrange(number)}" for _ in range(number and 2)]
            formula = random_formula(chance, used if number < 60 else names + used[-1:], 3)
            lines.append(f"metric name:m{number} scale:{chance.choice([1, 100])} = {formula}\n")
        self.write("events/made/up/events", "".join(
            f"event:{code} name:{name}\n" for code, name in enumerate(["A", "B", "C-1"])))
        self.write("events/made/up/metrics", "".join(lines))
        self.fact_count = 0
        for cpu, formula in confirmed_facts() if SHARED.is_dir() else []:
            self.fact_count += 1
            with open(self.tree / cpu / "metrics", "a") as metrics:
                metrics.write(f"metric name:fact{self.fact_count} = {formula}\n")

    def directories(self, cpu: str, file: str) -> list[str]:
        included = [line.split(":")[1].strip() for line in lines_of(self.tree / cpu / file)
                    if line.startswith("include:")]
        return [deeper for other in included for deeper in self.directories(other, file)] + [cpu]

    @functools.cache
    def read(self, cpu: str) -> tuple[dict[str, tuple[Tree, float]], dict[str, str]]:
        """The CPU's formulas with their scales, and its aliases."""
        formulas = {}
        aliases = {}
        for directory in self.directories(cpu, "events"):
            for line in lines_of(self.tree / directory / "traits"):
                if alias := re.match(r"alias name:(\S+) of:(\S+)", line):
                    aliases[alias[1].upper()] = alias[2].upper()
            for source in self.directories(directory, "metrics"):
                for found in filter(None, map(DEFINITION.match,
                                              lines_of(self.tree / source / "metrics"))):
                    scale = re.search(r" scale:(\S+)", found[2])
                    formulas[found[1]] = parse(found[3]), float(scale[1]) if scale else 1
        return formulas, aliases

    def expected(self, cpu: str, metric: str, counts: dict[str, float]) -> float:
        formulas, aliases = self.read(cpu)

        def value_in(user: str, name: str) -> float:
            if name in formulas and name != user:
                return evaluate(formulas[name][0], functools.partial(value_in, name))
            count = counts[name.upper() if name.upper() in counts else aliases[name.upper()]]
            if math.isnan(count):
                raise NoValue("a count is missing")
            return count

        return value_in("", metric) * formulas[metric][1]

    def check(self, compiler: list[object], *emulator: str) -> None:
        def number(bits: str) -> float:
            return float(struct.unpack(">d", bytes.fromhex(bits))[0])

        self.tool("pmudb-gen", "--no-descriptions", "-o", self.scratch / "tables.c", self.tree)
        self.call(*compiler, "-O2", "-static", f"-I{SOURCE}/lib/include", HERE / "values.c",
                  self.scratch / "tables.c", *SOURCE.glob("lib/*.c"),
                  SOURCE / "lib/metric/evaluate.c", "-o", self.scratch / "values")
        valued = set()
        reasons = set()
        for line in self.call(*emulator, self.scratch / "values").stdout.splitlines():
            cpu, metric, *operands, reason, value, _ = line.split("\t")
            counts = {name.upper(): number(bits)
                      for name, bits in zip(operands[::2], operands[1::2])}
            reasons.add(reason)
            try:
                self.assertEqual((number(value), reason), (self.expected(cpu, metric, counts), ""),
                                 line)
                valued.add((cpu, metric))
            except NoValue as refusal:
                self.assertEqual((math.isnan(number(value)), reason), (True, str(refusal)), line)
        self.assertEqual(len(reasons), 4)
        self.assertIn(("mips/74K", "ipc"), valued)
        self.assertEqual(len({name for _, name in valued if name.startswith("fact")}),
                         self.fact_count)
        print(f"{compiler[0]}: {len(valued)} metrics agree, {self.fact_count} from the facts")


class Native(Values):
    @needs("cc")
    def test_values(self) -> None:
        self.check(["cc"])

    def test_the_text_of_each_formula_compiles_to_the_same(self) -> None:
        self.call(BUILD / "tests/metrics/compile_again", self.tree)


class Targets(Values):
    @needs("mips-linux-gnu-gcc", "qemu-mips")
    def test_big_endian_mips(self) -> None:
        self.check(["mips-linux-gnu-gcc", "-march=74kc"], "qemu-mips", "-cpu", "74Kf")

    @needs("powerpc64-linux-gnu-gcc", "qemu-ppc64")
    def test_big_endian_ppc64(self) -> None:
        self.check(["powerpc64-linux-gnu-gcc", "-mcpu=power6"], "qemu-ppc64", "-cpu", "power7")

    @needs("clang", "ld.lld", "qemu-hexagon")
    def test_freestanding_hexagon(self) -> None:
        self.check(HEXAGON, "qemu-hexagon")


if __name__ == "__main__":
    main()
