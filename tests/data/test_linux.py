"""The MIPS guards, against Linux's own mapping functions, compiled from its source.

guards/mips-raw.tsv keeps the driver's answers. When they differ, the failure shows the new table.
"""
import itertools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

import guards
from support import Case, main

TARBALL = Path("/usr/src/linux-source-6.1.tar.xz")
DRIVER = "arch/mips/kernel/perf_event_mipsxx.c"
PROBE = "arch/mips/kernel/cpu-probe.c"
HEADER = "arch/mips/include/asm/cpu.h"

# Linux's type for each of our cores. Only Loongson's processor id matters to the driver.
CORES = {name: (f"CPU_{name.upper()}", 0) for name in (
    "1004K", "1074K", "24K", "34K", "74K", "BMIPS5000", "I6400", "I6500", "P5600", "P6600",
    "interAptiv", "proAptiv")} | {
    "loongson3a1000": ("CPU_LOONGSON64", 0x6305), "loongson3a2000": ("CPU_LOONGSON64", 0x146308),
    "loongson3a4000": ("CPU_LOONGSON64", 0x14c001), "octeon": ("CPU_CAVIUM_OCTEON", 0),
    "octeon2": ("CPU_CAVIUM_OCTEON2", 0), "octeon3": ("CPU_CAVIUM_OCTEON3", 0)}
UNDRIVEN = {"CPU_5KC": "5K", "CPU_20KC": "20K", "CPU_25KF": "25K", "CPU_LOONGSON2EF": "loongson2",
            "CPU_R10000": "r10000", "CPU_R12000": "r12000", "CPU_R14000": "r12000",
            "CPU_R16000": "r12000", "CPU_RM7000": "rm7000", "CPU_R5500": "vr5500",
            "CPU_SB1": "sb1", "CPU_SB1A": "sb1"}


class Mapping(NamedTuple):
    number: int
    counters: str
    scope: str


def between(text: str, start: str, end: str) -> str:
    first = text.index(start)
    return text[first:text.index(end, first)]


def cut_mapping_code(driver: str) -> str:
    choice = between(driver, "mipspmu.map_raw_event = mipsxx", "mipspmu.num_counters = counters")
    return "\n".join([
        between(driver, "struct mips_perf_event {", "#define M_PERFCTL_EVENT"),
        between(driver, "#define LOONGSON_PMU_TYPE0", "static unsigned int mipsxx_pmu_swizzle"),
        between(driver, "static const struct mips_perf_event mipsxxcore_event_map",
                "static int __hw_perf_event_init"),
        between(driver, "#define IS_BOTH_COUNTERS_24K_EVENT", "static int __init"),
        "static int choose_maps(void) { int counters, pmu_type;", choice, "return 0; }"])


class Linux(Case):
    tree: Path
    program: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        if "LINUX_SOURCE" in os.environ:
            cls.tree = Path(os.environ["LINUX_SOURCE"])
        elif TARBALL.exists() and shutil.which("xz"):
            cls.tree = folder / "linux-source-6.1"
            subprocess.run(["tar", "-xf", TARBALL, "-C", folder, "--occurrence",
                            *(f"{cls.tree.name}/{name}" for name in (DRIVER, PROBE, HEADER))],
                           check=True)
        else:
            raise unittest.SkipTest("install linux-source-6.1, or set $LINUX_SOURCE")
        (folder / "driver.inc").write_text(cut_mapping_code((cls.tree / DRIVER).read_text()))
        (folder / "cpu.h").write_text(re.sub("#include.*", "", (cls.tree / HEADER).read_text()))
        cls.program = folder / "driver"
        subprocess.run(["cc", "-I", folder, "-o", cls.program, "-x", "c",
                        Path(__file__).with_name("mips_driver.c.in")], check=True)

    def mappings(self, core: str, wanted: str) -> dict[int, Mapping]:
        header = (self.tree / HEADER).read_text()
        types = re.findall(r"CPU_\w+", between(header, "CPU_UNKNOWN", "}"))
        output = self.call(self.program, types.index(CORES[core][0]), CORES[core][1]).stdout
        return {int(config): Mapping(int(number), ("", "even", "odd", "any")[int(counters)],
                                     ("-", "VPE", "core")[int(scope)])
                for kind, config, number, counters, scope in map(str.split, output.splitlines())
                if kind == wanted}

    def test_raw_configs(self) -> None:
        lines = ["cpu\tfirst\tlast\tfirst_number\tcounters"]
        for core in sorted(CORES):
            raw = self.mappings(core, "raw")
            # Above the bits that it reads, the driver repeats itself.
            size = next(size for size in (0x80, 0x100, 0x200, 0x400) if all(
                raw.get(config) == raw.get(config % size) for config in range(0x800)))
            runs = itertools.groupby(range(size), lambda config: config in raw and (
                config - raw[config].number, raw[config].counters))
            for first, *rest in (configs for taken, configs in runs if taken):
                lines.append(f"mips/{core}\t{first:#x}\t{max([first, *rest]):#x}"
                             f"\t{raw[first].number:#x}\t{raw[first].counters}")
        self.assertEqual(lines, (guards.GUARDS / "mips-raw.tsv").read_text().splitlines(),
                         "\n" + "\n".join(lines))

    def test_scopes(self) -> None:
        for core in ("34K", "1004K", "interAptiv"):
            raw = self.mappings(core, "raw")
            for event in guards.of_cpu("events", f"mips/{core}"):
                self.assertEqual(guards.pairs(event["traits"]).get("scope", "-"),
                                 raw[int(event["perf_config"], 16)].scope, event)

    def test_partial_lists_hold_only_the_drivers_numbers(self) -> None:
        names = {int(event["code"], 16): event["name"]
                 for event in guards.of_cpu("events", "linux/generic")}
        partial = [core for core in CORES if "partial" in (
            guards.EVENTS / "mips" / core / "cpu").read_text()]
        self.assertEqual(len(partial), 10)
        for core in partial:
            raw = self.mappings(core, "raw")
            generic = {names.get(config): mapping[:2]
                       for config, mapping in self.mappings(core, "generic").items()}
            for event in guards.of_cpu("events", f"mips/{core}"):
                ours = raw[int(event["perf_config"], 16)][:2]
                self.assertIn(ours, generic.values(), event)
                for name in set(guards.names_of(event)) & set(names.values()):
                    self.assertEqual(ours, generic[name], event)

    def test_each_model_string_gets_its_core_or_none(self) -> None:
        cores = {kind: core for core, (kind, _) in CORES.items()} | UNDRIVEN | {
            "CPU_CAVIUM_OCTEON_PLUS": "octeon", "CPU_LOONGSON64": "loongson3a4000"}
        guarded = {row["cpuinfo"]: row["cpu"] for row in guards.read("detection")}
        kind = ""
        models = set()
        for field, value in re.findall(r"(cputype|__cpu_name\[cpu\]) = ([^;]+);",
                                       (self.tree / PROBE).read_text()):
            if field == "cputype":
                kind = value
            for model in re.findall('"([^"]+)"', value):
                # The 2K shares Loongson 3's type, but the driver has no table for it.
                core = None if model == "Loongson-2K" else cores.get(kind)
                self.assertEqual(guarded[f"cpu model : {model} V0.1"],
                                 f"mips/{core}" if core else "linux/generic", model)
                models.add(model)
        self.assertGreater(len(models), 70)

    def test_each_loongson_3_revision(self) -> None:
        guarded = {row["cpuinfo"]: row["cpu"] for row in guards.read("detection")}
        revisions = re.findall(r"PRID_REV_LOONGSON3([AB]_R\d)\w*\s+(\w+)",
                               (self.tree / HEADER).read_text())
        self.assertEqual(len(revisions), 7)
        for name, value in revisions:
            self.assertEqual(guarded[f"cpu model : ICT Loongson-3 V0.{int(value, 16)}"],
                             "mips/loongson3a" + ("2000" if name in ("A_R2", "A_R3") else "1000"))


if __name__ == "__main__":
    main()
