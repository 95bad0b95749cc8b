"""Every model in Linux 6.1 and 6.12, against perf's own reading of it and against libpfm4."""
import importlib.util
import json
import math
import multiprocessing
import re
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from typing import Any

import libpfm
import perf_formulas
from conversions import ConversionCase, Entry, is_core_event, pmu_events
from libpfm import Encoding
from formulas import NoValue
from support import main

SHIFTS = {"umask": 8, "edge": 18, "any": 21, "inv": 23, "cmask": 24}


# Where libpfm4 differs: names, and the bits of config and config1. docs/import-export.md says why.
DIFFERENCES = {
    "skylake": {
        r"UOPS_RETIRED\.STALL_CYCLES": (0x300, 0),
        r"UOPS_RETIRED\.TOTAL_CYCLES": (0x1a000300, 0),
        r"OFFCORE_RESPONSE\..*\.ANY_SNOOP": (0, 0x40000000),
        r"OFFCORE_RESPONSE\..*\.SPL_HIT": (0, 0x3f80000000),
        r"OFFCORE_RESPONSE\..*\.L3_MISS\..*": (0, 0x38400000),
    },
    "amdzen3": {
        "bp_l1_tlb_fetch_hit|ls_pref_instr_disp": (0xf800, 0),
        r"bp_l1_tlb_miss_l2_tlb_miss|fp_ret_sse_avx_ops\.all": (0xf000, 0),
        "l1_data_cache_fills_all": (0xa000, 0),
        r"l2_request_g1\.all_no_prefetch": (0x100, 0),
    },
}


def encoding(event: Entry) -> Encoding:
    return int(event["perf_config"], 0), int(event.get("perf_config1", "0"), 0)


def perf_encoding(terms: str, is_x86: bool) -> Encoding:
    """What perf makes of a string such as event=0x24,umask=0x41."""
    config = config1 = 0
    for key, text in (term.split("=") for term in terms.split(",")):
        value = 0 if text == "None" else int(text, 0)
        if key == "event":
            config |= value & 0xff | value >> 8 << 32 if is_x86 else value
        elif key == "config":
            config = value
        elif key in SHIFTS:
            config |= (value & 0xff) << SHIFTS[key] | value >> 8 << 40
        elif key != "period":
            config1 = value
    return config, config1


def expected_encoding(jevents: Any, entry: Entry, is_x86: bool) -> Encoding:
    """perf's, but for the cases that docs/import-export.md lists."""
    theirs = jevents.JsonEvent(entry)
    config, config1 = perf_encoding(theirs.event, is_x86)
    if entry.get("MSRIndex") == "0x1a7":
        # perf asks for the first register, which lacks these bits.
        config += 0x100
    elif theirs.name == "inst_retired.any_p":
        # perf drops the unit mask that Nehalem's and Westmere's files give.
        config |= int(entry.get("UMask", "0"), 0) << 8
    elif theirs.name == "cpu_clk_unhalted.ref" and "Fixed" not in entry["Counter"]:
        # perf goes by the name, which on later Atoms is a programmable event's.
        config = 0x13c
    return config, config1


def entries_of(model: Path) -> list[Entry]:
    return [entry for path in sorted(model.glob("*.json")) if path.name != "metricgroups.json"
            for entry in json.loads(path.read_text())]


def detect_lines(model: Path) -> list[str]:
    return re.findall("^detect .*", (model / "cpu").read_text(), re.MULTILINE)


class LinuxCase(ConversionCase):
    version: str
    source: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        source = pmu_events(Path(folder.name), cls.version)
        if not source:
            raise unittest.SkipTest(f"linux-source-{cls.version} is not installed")
        cls.source = source

    def run_import(self, source: Path, name: str, *options: str) -> Path:
        self.pmudb("import", "--from", "perf-json", source, "-o", self.scratch / name, *options)
        return self.scratch / name

    def listed_events(self, cpu: Path) -> dict[str, Entry]:
        """Without those that only the metrics spell out."""
        return {name: event for name, event in self.events(cpu).items()
                if not re.match("For metrics|The slots of one", event["description"])}

    def jevents(self, arch: str) -> Any:
        spec = importlib.util.spec_from_file_location("jevents", self.source / "jevents.py")
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        sys.path.insert(0, str(self.source))
        spec.loader.exec_module(module)
        module.preprocess_arch_std_files(self.source / "arch" / arch)
        return module

    def compare_with_perf(self, jevents: Any, model: Path, unit: str, ours: Path) -> int:
        entries = [entry for entry in entries_of(model) if is_core_event(entry)
                   and (entry.get("Unit") == "cpu_atom") == (unit == "cpu_atom")
                   and jevents.JsonEvent(entry).name]
        events = {name.lower(): event for name, event in self.listed_events(ours).items()}
        self.assertEqual(len(events), len(entries), ours)
        for entry in entries:
            self.assertEqual(encoding(events[jevents.JsonEvent(entry).name]),
                             expected_encoding(jevents, entry, "x86" in model.parts), (ours, entry))
        return len(entries)

    def assert_encodings(self, **model_counts: int) -> None:
        for arch, models in model_counts.items():
            jevents = self.jevents(arch)
            root = self.source / "arch" / arch
            tree = self.run_import(root, "tree") / arch
            rows = [row.split(",") for row in (root / "mapfile.csv").read_text().splitlines()]
            found = {root / row[2] for row in rows if row[-1] == "core"}
            self.assertEqual(len(found), models)
            count = 0
            for model in found:
                self.assertTrue(detect_lines(tree / model.name), model)
                count += self.compare_with_perf(jevents, model, "cpu_core", tree / model.name)
                if (tree / f"{model.name}-atom").exists():
                    count += self.compare_with_perf(jevents, model, "cpu_atom",
                                                    tree / f"{model.name}-atom")
            print(f"{arch}: {models} models, {count} events")

    def assert_plans_and_comes_back(self, *models_option: str) -> None:
        tree = self.run_import(self.source / "arch", "tree")
        self.tool("pmudb-gen", "-o", self.scratch / "tables.c", tree)
        for form in ("oprofile", "perf-json"):
            self.pmudb("export", "--format", form, "--events-dir", tree, "-o", self.scratch / form)
        back = self.run_import(self.scratch / "perf-json", "back")
        for model in sorted(tree.glob("*/*")):
            cpu = model.relative_to(tree)
            with self.subTest(cpu):
                self.pmudb("plan", "--all", "--events-dir", model)
                if not model.name.endswith("-atom"):
                    self.assertEqual(detect_lines(back / cpu), detect_lines(model))
                events = self.events(model)
                self.assertEqual(self.events(self.scratch / "oprofile" / cpu), events)
                self.assertEqual(
                    *({name: (encoding(e), e["counters"], e["description"])
                       for name, e in side.items()}
                      for side in (self.events(back / cpu), events)))
        # perf's own generator takes the export.
        self.call(sys.executable, self.source / "jevents.py", "all", *models_option,
                  self.scratch / "perf-json", self.scratch / "pmu-events.c")
        self.assertIn("offcore_rsp=0x", (self.scratch / "pmu-events.c").read_text())


class Linux612(LinuxCase):
    version = "6.12"

    def test_every_model_encodes_as_in_perf(self) -> None:
        self.assert_encodings(x86=42, arm64=24, powerpc=3, riscv=4, s390=7)

    def test_every_model_plans_and_comes_back(self) -> None:
        self.assert_plans_and_comes_back("all")


class Linux61(LinuxCase):
    version = "6.1"

    def test_every_model_encodes_as_in_perf(self) -> None:
        self.assert_encodings(x86=33, arm64=21, powerpc=3, s390=7)

    def test_every_model_plans_and_comes_back(self) -> None:
        self.assert_plans_and_comes_back()

    def our_values(self, cpu: Path, seed: int) -> dict[str, float | None]:
        """Each event's count follows from its encoding alone."""
        events = self.events(cpu)
        counts: dict[str, float] = {}
        for metric in self.tool_json("pmudb", "metrics", "--events-dir", cpu):
            counts |= {name: perf_formulas.random_value(seed, name) for name in metric["inputs"]}
            for spec in metric["events"]:
                name, _, modes = spec.partition(":::")
                key = (*encoding(events[name]), {"1:0": "k", "0:1": "u"}.get(modes, ""))
                counts[spec] = perf_formulas.random_value(seed, key)
        return {row["name"]: row["value"] for row in self.tool_json(
            "pmudb", "eval", "--events-dir", cpu, *(f"{k}={v}" for k, v in counts.items()))}

    def compare_metrics(self, model: Path, unit: str, cpu: Path, tally: Counter[str]) -> None:
        jevents = self.jevents("x86")
        entries = [entry for entry in entries_of(model)
                   if not is_core_event(entry) or entry.get("Unit", "cpu_core") == unit]
        events = {e["EventName"].lower(): e for e in entries if "EventName" in e}
        metrics = [e for e in entries if "MetricExpr" in e and e.get("Unit", "cpu_core") == unit]
        if not metrics:
            return
        configs = {name: expected_encoding(jevents, entry, True)
                   for name, entry in events.items() if is_core_event(entry)}
        theirs = perf_formulas.Model(metrics, configs, set(events) - set(configs), unit)
        ours = [self.our_values(cpu, seed) for seed in range(4)]
        for metric in metrics:
            name = metric["MetricName"]
            theirs.needs_tsc = False
            try:
                value = theirs.compile(metric)
            except (perf_formulas.NotCore, perf_formulas.Unknown) as cause:
                self.assertNotIn(name, ours[0])
                tally[type(cause).__name__] += 1
                continue
            tally["with the TSC" if theirs.needs_tsc else "equal"] += 1
            scale = re.match(r"[\d.]+(e-?\d+)?", metric.get("ScaleUnit", "1"))
            assert scale
            for theirs.seed, values in enumerate(ours):
                try:
                    wanted = value() * float(scale[0])
                except NoValue:
                    self.assertIsNone(values[name])
                    continue
                found = values[name]
                self.assertTrue(found is not None and math.isclose(found, wanted, rel_tol=1e-9),
                                (cpu.name, name, found, wanted))

    def test_metrics_equal_perf_s(self) -> None:
        tree = self.run_import(self.source / "arch/x86", "tree")
        tally: Counter[str] = Counter()
        for cpu in sorted(tree.glob("x86/*")):
            model, _, atom = cpu.name.partition("-")
            self.compare_metrics(self.source / "arch/x86" / model, f"cpu_{atom or 'core'}",
                                 cpu, tally)
        print(f"x86 metrics: {dict(tally)}")
        self.assertGreater(tally["equal"], 0.95 * (tally["equal"] + tally["Unknown"]))

    @unittest.skipUnless(libpfm.PRESENT, "libpfm4 is absent")
    def test_against_libpfm4(self) -> None:
        for model, ask in (("skylake", libpfm.skylake), ("amdzen3", libpfm.zen3)):
            events = self.listed_events(self.run_import(self.source / "arch/x86" / model, model))
            ours = {name: encoding(event) for name, event in events.items()}
            # The library chooses its PMU once in a process.
            with multiprocessing.Pool(1) as pool:
                theirs = pool.apply(ask, (ours,))
            different = {name for name in theirs if ours[name] != theirs[name]}
            print(f"{model}: libpfm4 has {len(theirs)} of {len(ours)}; {len(different)} differ")
            self.assertGreater(len(theirs), len(ours) * 2 // 3)
            for name, (config, config1) in theirs.items():
                for pattern, bits in DIFFERENCES[model].items():
                    if re.fullmatch(pattern, name):
                        config, config1 = config ^ bits[0], config1 ^ bits[1]
                self.assertEqual(ours[name], (config, config1), name)


if __name__ == "__main__":
    main()
