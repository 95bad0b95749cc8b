"""pmud and pmucount on Linux's Arm PMU driver. With -icount, a cycle is one instruction."""
import json
import shutil
import unittest
from dataclasses import replace
from pathlib import Path
from typing import Any

from guest import HERE, Guest
from packages import run
from support import Case, main

QEMU = "qemu-system-aarch64 -M virt -cpu cortex-a57 -smp 2 -icount shift=0,sleep=off -m 512"
GUEST = Guest("arm64", "aarch64-linux-gnu", QEMU, "ttyAMA0")
INSTRUCTIONS = 20_000_000
PERIOD = 100_000
SAMPLES = INSTRUCTIONS // PERIOD

# Each run starts with the second CPU offline. It comes, runs the loop, goes, and does so again.
SCRIPT = f"""
online=/sys/devices/system/cpu/cpu1/online
echo 0 > $online
interrupts() {{ awk '/arm-pmu/ {{ print $2 }}' /proc/interrupts; }}
before=$(interrupts)
pmud --events-dir /events -e CORE_CYCLES:{PERIOD}:0:0:1 -g -d store -- /loop
echo $(($(interrupts) - before)) > interrupts
pmucount --events-dir /events -e INST_RETIRED:::0:1 --json -o counts.json -- /loop
pmucount -M ipc -e cycles:u,r08:u,armv8_pmuv3/inst_retired/u --json -o metric.json -- /loop
pmucount --json -- /loop 2> usual.json
mount -t tracefs tracefs /sys/kernel/tracing
pmucount -e sched:sched_process_fork --json -o forks.json -- sh -c '/loop; /loop; /loop; :'

load="for n in 1 2; do echo 1 > $online; sleep 0.3; taskset 2 /loop; echo 0 > $online; done"
for target in command system; do
    options=$([ $target = command ] || echo -s)
    pmucount $options -A -e instructions:u --json -o $target.json -- sh -c "$load"
    pmud $options -e cycles:{PERIOD}:u -d $target -- sh -c "$load"
done
"""

TWO_PMUS_SCRIPT = """
ls /sys/bus/event_source/devices > devices
pmucount -M ipc -e armv8_cortex_a53/inst_retired/ --json -o counts.json -- \\
    taskset 1 sh -c '/loop; taskset 2 /loop; taskset 2 /loop'
"""


def read_rows(path: Path) -> dict[str, Any]:
    return {row.get("name") or row["metric"]: row for row in json.loads(path.read_text())}


class Arm64(Case):
    out: Path

    @classmethod
    def setUpClass(cls) -> None:
        files = [*GUEST.cross_build("pmud", "pmucount"), GUEST.compile(HERE / "loop.S"),
                 HERE / "events"]
        cls.out = GUEST.boot(GUEST.debian_kernel("cloud-arm64"), files, SCRIPT)

    def test_every_sample_is_in_the_loop(self) -> None:
        report = self.tool_json("pmureport", "-d", self.out / "store")
        rows = [(row["event"], row["image"], row["symbol"], row["samples"])
                for row in report["rows"]]
        print(f"arm64: {rows}")
        self.assertEqual(rows, [("CORE_CYCLES", "/loop", "measured_loop", SAMPLES)])
        self.assertEqual([report[total] for total in ("lost", "unattributed", "throttled")],
                         [0, 0, 0])
        self.assertEqual(report["cpu"], "arm/cortex-a57")

    def test_the_samples_came_from_overflow_interrupts(self) -> None:
        self.assertGreaterEqual(int((self.out / "interrupts").read_text()), SAMPLES)

    def test_call_chains_lead_to_main(self) -> None:
        folded = self.tool("pmureport", "-d", self.out / "store", "--format", "folded").stdout
        self.assertRegex(folded, rf"\A\S*;main;measured_loop {SAMPLES}\n\Z")

    def test_instructions_are_counted(self) -> None:
        [event] = json.loads((self.out / "counts.json").read_text())
        # The C library's start and exit add some thousands.
        self.assertTrue(INSTRUCTIONS < event["count"] < INSTRUCTIONS + PERIOD, event)

    def test_instructions_per_cycle(self) -> None:
        rows = read_rows(self.out / "metric.json")
        print(f"arm64: ipc {rows['ipc']['value']}")
        self.assertAlmostEqual(rows["ipc"]["value"], 1, delta=0.001)
        for name in "r8", "armv8_pmuv3/inst_retired/":
            self.assertTrue(INSTRUCTIONS < rows[name]["count"] < INSTRUCTIONS + PERIOD, rows[name])
        self.assertTrue(INSTRUCTIONS < rows["INSTRUCTIONS"]["count"] < 1.1 * INSTRUCTIONS, rows)

    def test_the_usual_counts_have_the_summary(self) -> None:
        rows = read_rows(self.out / "usual.json")
        self.assertAlmostEqual(rows["ipc"]["value"], 1, delta=0.001)
        self.assertAlmostEqual(rows["clock_rate"]["value"], 1, delta=0.01)

    def test_a_tracepoint(self) -> None:
        self.assertEqual(read_rows(self.out / "forks.json")["sched:sched_process_fork"]["count"], 3)

    def test_a_cpu_that_comes_goes_and_returns_is_counted(self) -> None:
        for target in "command", "system":
            _, second = json.loads((self.out / f"{target}.json").read_text())
            print(f"arm64: {target}: {second['count']} instructions on CPU {second['cpu']}")
            self.assertAlmostEqual(second["count"], 2 * INSTRUCTIONS, delta=INSTRUCTIONS / 20)

    def test_a_cpu_that_comes_goes_and_returns_is_sampled(self) -> None:
        for target in "command", "system":
            top = self.tool_json("pmureport", "-d", self.out / target)["rows"][0]
            print(f"arm64: {target}: {top['samples']} samples in {top['symbol']}")
            self.assertEqual(top["symbol"], "measured_loop")
            # QEMU's cycles include what the other CPU runs meanwhile.
            self.assertTrue(1.98 < top["samples"] / SAMPLES < 2.4, top)


@unittest.skipUnless(shutil.which("fdtput"), "device-tree-compiler is absent")
class TwoPmus(Case):
    """The device tree gives each CPU a PMU of its own, as big.LITTLE gives each kind of core."""

    def make_device_tree(self) -> Path:
        tree = self.scratch / "virt.dtb"
        run(*QEMU.split(), "-nic", "none", "-display", "none", "-M", f"dumpdtb={tree}")
        run("fdtput", "-r", tree, "/pmu")
        for cpu, core in enumerate(["a57", "a53"]):
            node = f"/pmu-{core}"
            handle = run("fdtget", tree, f"/cpus/cpu@{cpu}", "phandle").strip()
            run("fdtput", "-p", "-ts", tree, node, "compatible", f"arm,cortex-{core}-pmu")
            # Nothing raises these interrupts, but no counter wraps in so short a run.
            run("fdtput", tree, node, "interrupts", 0, 200 + cpu, 4)
            run("fdtput", tree, node, "interrupt-affinity", handle)
        return tree

    def test_a_generic_event_counts_on_both_and_is_not_scaled(self) -> None:
        guest = replace(GUEST, qemu=f"{QEMU} -dtb {self.make_device_tree()}")
        files = [*guest.cross_build("pmucount"), guest.compile(HERE / "loop.S")]
        out = guest.boot(guest.debian_kernel("cloud-arm64"), files, TWO_PMUS_SCRIPT)
        self.assertIn("armv8_cortex_a57", (out / "devices").read_text())
        rows = read_rows(out / "counts.json")
        for name, loops in ("INSTRUCTIONS", 3), ("armv8_cortex_a53/inst_retired/", 2):
            print(f"arm64, two PMUs: {rows[name]}")
            self.assertTrue(loops < rows[name]["count"] / INSTRUCTIONS < loops + 0.5, rows[name])
            self.assertEqual(rows[name]["share"], 1)
        self.assertAlmostEqual(rows["ipc"]["value"], 1, delta=0.001)


if __name__ == "__main__":
    main()
