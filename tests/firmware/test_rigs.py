"""Bare MIPS and Hexagon programs under QEMU, whose streams pmud and perf read."""
import re
import shutil
import struct
import subprocess
from pathlib import Path
from typing import Any

from support import SOURCE, Case, main, needs, program

RIG = SOURCE / "tests/firmware/rig"
EXAMPLES = SOURCE / "docs/examples"
RECORDER = [SOURCE / "lib/record.c", SOURCE / "lib/record_drain.c"]
BOARD = [EXAMPLES / "mips/start.S", EXAMPLES / "mips/board.c"]
COMMON = ["-Os", "-ffreestanding", "-nostdlib", "-static", "-Wall", "-Wextra", "-Werror",
          f"-I{SOURCE}/lib/include"]
MIPS = ["-march=mips32r2", "-fno-pic", "-mno-abicalls", "-G0", "-T", EXAMPLES / "mips/malta.ld",
        "-Wl,--build-id=none", *COMMON]
HEXAGON = ["clang", "--target=hexagon-unknown-linux-musl", "-mv66", "-G0", "-fuse-ld=lld",
           *COMMON, RIG / "hexagon.c"]

SHARES = {"fifty": 50, "thirty": 30, "twenty": 20}
ROUNDS = 2
CYCLES, NANOSECONDS = 8, 9  # The clocks' numbers, after the counters'.
CLOCKS = {"#cycles": CYCLES, "CPU_CLOCK": NANOSECONDS}


def rate(function: str, counter: int) -> int:
    """What a step of the function adds. Counter 0 and the clocks run evenly, and all wrap."""
    if counter in (0, CYCLES, NANOSECONDS):
        return 900 + counter
    return 700 + 10 * counter + {"fifty": -200, "thirty": 200, "twenty": 600}[function]


class Rig(Case):
    """Builds a program around one set, runs it and loads its stream."""

    steps = 0  # In a hundredth of a round.

    def build(self, *sources: object) -> Path:
        raise NotImplementedError

    def execute(self, elf: Path) -> Path:
        raise NotImplementedError

    def generate(self, cpu: str, specs: str, name: str = "rig", file: str = "set.h") -> str:
        self.tool("pmudb-gen", "-c", cpu, "--set", f"{name}={specs}", "-o", self.scratch / file,
                  SOURCE / "events")
        return (self.scratch / file).read_text()

    def record(self, cpu: str, specs: str, *sources: object, clocks: bool = False,
               ticks: int = 100000) -> None:
        header = self.generate(cpu, specs)
        names, counters = (re.findall(r'[^{}", ]+', re.findall(f"RIG_{part} (.*)", header)[0])
                           for part in ("NAMES", "COUNTERS"))
        self.cpu = cpu
        self.counters = {name: int(counter[:-1], 16) for name, counter in zip(names, counters)}
        self.counters |= CLOCKS if clocks else {}
        rates = ",".join("{%s}" % ",".join(str(rate(function, n)) for n in range(10))
                         for function in SHARES)
        self.program = self.build(RIG / "split.c", *sources, f"-DRATES={{{rates}}}",
                                  f"-DSTEPS={self.steps}", f"-DTICKS={ticks}",
                                  f"-DCLOCKS={int(clocks)}")
        self.load()

    def load(self) -> None:
        self.stream = self.execute(self.program)
        self.store = self.scratch / "store"
        shutil.rmtree(self.store, ignore_errors=True)
        self.tool("pmud", "--from", self.stream, "--elf", self.program, "-d", self.store)

    def report(self, *options: object) -> Any:
        return self.tool_json("pmureport", self.store, *options)

    def truth(self, *functions: str) -> dict[str, int]:
        return {event: sum(ROUNDS * self.steps * SHARES[name] * rate(name, counter)
                           for name in functions) for event, counter in self.counters.items()}

    def assert_metrics(self, row: Any, counts: dict[str, int], tolerance: float) -> None:
        """The row's metrics are those of the model's true counts."""
        words = [f"#seconds={count / 1e9}" if event == "CPU_CLOCK" else f"{event}={count}"
                 for event, count in counts.items()]
        for metric in self.tool_json("pmudb", "eval", "-c", self.cpu, "-M",
                                     ",".join(row["metrics"]), *words):
            self.assertAlmostEqual(row["metrics"][metric["name"]], metric["value"],
                                   delta=tolerance * abs(metric["value"]), msg=row)

    def assert_profile(self, metrics: list[str]) -> None:
        report = self.report()
        self.assertEqual((report["cpu"], report["lost"]), (self.cpu, 0))
        self.assertCountEqual([metric["name"] for metric in report["metrics"]], metrics)
        whole = self.truth(*SHARES)
        rows = {(row["symbol"], row["event"]): row for row in report["rows"]}
        for function in SHARES:
            for event, count in self.truth(function).items():
                self.assertGreater(whole[event], 2**32)
                self.assertAlmostEqual(rows[function, event]["percent"],
                                       100 * count / whole[event], delta=2)
            if metrics:
                self.assert_metrics(rows[function, event], self.truth(function), 0.03)
        self.assert_regions(bool(metrics))

    def assert_regions(self, has_metrics: bool) -> None:
        rows = self.report("--by", "region")["rows"]
        for region, functions in ("first", ["fifty"]), ("rest", ["thirty", "twenty"]):
            own = [row for row in rows if row["region"] == region]
            self.assertEqual({row["event"]: row["count"] for row in own}, self.truth(*functions))
            self.assertEqual(own[0]["entries"], ROUNDS)
            if has_metrics:
                self.assert_metrics(own[0], self.truth(*functions), 1e-6)

    def assert_callers(self) -> None:
        """While twenty() works, its return address is stale."""
        folded = self.tool("pmureport", self.store, "--format", "folded").stdout
        stacks = [line.rsplit(" ", 1)[0].split(";") for line in folded.splitlines()]
        pairs = {(stack[-2], stack[-1]) for stack in stacks if stack[-1] in SHARES}
        self.assertEqual({pair for pair in pairs if pair[0] in (*SHARES, "main")}
                         - {("main", "twenty")}, {("main", "fifty"), ("twenty", "thirty")})

    def assert_perf_agrees(self) -> None:
        if not shutil.which("perf"):
            self.skipTest("not installed: perf")
        with open(self.stream, "rb") as stream:
            text = self.call("perf", "report", "-i", "-", "-k", self.program, "--stdio", "-g",
                             "none", "--no-children", "-F", "period,sym", stdin=stream).stdout
        theirs = {(symbol, part.split("'")[0]): int(period)
                  for part in text.split(" of event '")[1:]
                  for period, symbol in re.findall(r"(\d+) +\[k\] (\w+)", part) if symbol in SHARES}
        self.assertEqual(len(theirs), len(SHARES) * len(self.counters))
        self.assertEqual(theirs, {(row["symbol"], row["event"]): row["weight"]
                                  for row in self.report()["rows"] if row["symbol"] in SHARES})

    def assert_every_cpu(self, family: str, *sources: object, clocks: bool = False) -> None:
        """With its first metric that fits, or else its first event."""
        cpus = [cpu["cpu"] for cpu in self.tool_json("pmudb", "cpus") if family in cpu["cpu"]]
        self.assertTrue(cpus)
        for cpu in cpus:
            with self.subTest(cpu):
                known = self.tool_json("pmudb", "metrics", "-c", cpu)
                metrics = [metric["name"] for metric in known if metric["runs"] == 1][:1]
                event = self.tool_json("pmudb", "list", "-c", cpu)[0]["name"]
                self.record(cpu, metrics[0] if metrics else event, *sources, clocks=clocks)
                self.assert_profile(metrics)


@needs("mips-linux-gnu-gcc", "qemu-system-mips")
class Mips(Rig):
    steps = 50000
    order = "mips"

    def build(self, *sources: object) -> Path:
        self.call(f"{self.order}-linux-gnu-gcc", *MIPS, f"-I{self.scratch}", *BOARD, *RECORDER,
                  *sources, "-o", self.scratch / "firmware.elf")
        return self.scratch / "firmware.elf"

    def execute(self, elf: Path) -> Path:
        self.call(f"qemu-system-{self.order}", "-M", "malta", "-cpu", "74Kf", "-nodefaults",
                  "-display", "none", "-no-reboot", "-icount", "shift=0", "-kernel", elf,
                  "-serial", f"file:{self.scratch}/stream", timeout=120)
        return self.scratch / "stream"

    def assert_split(self) -> None:
        self.record("mips/74K", "CYCLES,DCACHE_MISSES,ipc", RIG / "malta.c")
        self.assert_profile(["ipc"])
        rows = {row["symbol"]: row for row in self.report("--event", "CYCLES")["rows"]}
        for function, share in SHARES.items():
            self.assertAlmostEqual(rows[function]["percent"], share, delta=2)
            print(f"{self.order}: {function} {rows[function]['percent']:.2f}%")
        self.assert_callers()
        self.assert_perf_agrees()

    def test_big_endian(self) -> None:
        self.assert_split()

    @needs("mipsel-linux-gnu-gcc", "qemu-system-mipsel")
    def test_little_endian(self) -> None:
        self.order = "mipsel"
        self.assert_split()

    def test_every_core(self) -> None:
        self.assert_every_cpu("mips/", RIG / "malta.c")

    def test_events_without_metrics_get_those_that_they_allow(self) -> None:
        self.record("mips/24K", "CYCLES,INSTRUCTIONS", RIG / "malta.c")
        self.assert_profile(["ipc", "cpi"])

    def test_a_small_buffer_drops_ticks_but_no_regions(self) -> None:
        self.record("mips/74K", "ipc", RIG / "malta.c", ticks=10)
        report = self.report()
        self.assertGreater(report["lost"], 500)
        self.assertLess(sum(row["weight"] for row in report["rows"] if row["event"] == "CYCLES"),
                        self.truth(*SHARES)["CYCLES"] / 10)
        self.assert_regions(True)

    def test_size_and_cost(self) -> None:
        self.generate("mips/74K", "DCACHE_MISSES,DCACHE_ACCESSES,ipc")
        before, between, after = struct.unpack(
            ">3I", self.execute(self.build(RIG / "cost.c")).read_bytes())
        # Each turn of the second loop is 1,000 instructions and the loop's own 3.
        instructions = 1003 * (between - before) / (after - between)
        self.call("mips-linux-gnu-gcc", *MIPS[:4], *COMMON, "-r", *RECORDER, "-o",
                  self.scratch / "recorder.o")
        sections = self.call("size", "-A", self.scratch / "recorder.o").stdout
        size = sum(map(int, re.findall(r"^\.(?:text|rodata)\S* +(\d+)", sections, re.M)))
        print(f"Recorder: {size} bytes; a tick of 4 counters: {instructions:.0f} instructions")
        self.assertLess(size, 4096)
        self.assertLess(instructions, 200)

    @needs("make")
    def test_the_example(self) -> None:
        folder = Path(shutil.copytree(EXAMPLES / "mips", self.scratch / "example"))
        rules = self.write("share/pmudb.mk", (SOURCE / "tools/packaging/pmudb.mk.in").read_text())
        for name in "lib", "events":
            (rules.parent / name).symlink_to(SOURCE / name)
        self.write("pmudb.pc", f"makefile={rules}\nName: pmudb\nDescription:\nVersion: 0\n")
        self.call("env", f"PKG_CONFIG_PATH={self.scratch}", "make", "-C", folder,
                  f"PMUDB_GEN={program('pmudb-gen')}")
        self.program = folder / "firmware.elf"
        self.load()
        self.assertEqual(max((row["samples"], row["symbol"]) for row in self.report()["rows"])[1],
                         "draw_frame")
        self.assertEqual({(row["region"], row["entries"])
                          for row in self.report("--by", "region")["rows"]}, {("frame", 10)})


@needs("clang", "ld.lld", "qemu-hexagon")
class Hexagon(Rig):
    steps = 400000

    def build(self, *sources: object) -> Path:
        self.call(*HEXAGON, f"-I{self.scratch}", *RECORDER, *sources, "-o",
                  self.scratch / "firmware.elf")
        return self.scratch / "firmware.elf"

    def execute(self, elf: Path) -> Path:
        with open(self.scratch / "stream", "wb") as stream:
            subprocess.run(["qemu-hexagon", elf], stdout=stream, check=True, timeout=120)
        return self.scratch / "stream"

    def test_split(self) -> None:
        self.record("hexagon/v66", "COMMITTED_PKT_T0,cycles_per_packet,ipc,mpps", clocks=True)
        self.assert_profile(["cycles_per_packet", "ipc", "mpps"])
        self.assertEqual(self.report()["events"][-1]["unit"], "nanoseconds")
        self.assertRegex(self.tool("pmureport", self.store).stdout, "CPU +hexagon/v66\n")
        rows = {row["symbol"]: row for row in self.report("--event", "#cycles")["rows"]}
        for function, share in SHARES.items():
            self.assertAlmostEqual(rows[function]["percent"], share, delta=2)
            print(f"hexagon: {function} {rows[function]['percent']:.2f}%")
        self.assert_callers()
        self.assert_perf_agrees()

    def test_every_version(self) -> None:
        self.assert_every_cpu("hexagon/", clocks=True)

    def test_the_qurt_example(self) -> None:
        self.generate("hexagon/v66", "cycles_per_packet,ipc", "dsp", "dsp.h")
        self.program = self.build(RIG / "qurt.c", EXAMPLES / "qurt/profile.c",
                                  f"-I{SOURCE}/tests/embed/qurt")
        self.load()
        row, = (row for row in self.report("--by", "region")["rows"]
                if row["event"] == "COMMITTED_PKT_ANY")
        self.assertEqual((row["region"], row["entries"], row["count"]), ("filter", 10, 10**10))
        self.assertEqual(row["metrics"]["cycles_per_packet"], 3)


if __name__ == "__main__":
    main()
