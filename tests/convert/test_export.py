"""pmudb export, and the way back."""
import json
import os
import re
import unittest
from pathlib import Path

from conversions import ConversionCase, Entry, contents
from support import SHARED, main, needs_shared

STOCK = Path(os.environ.get("OPROFILE_PREFIX", "/nonexistent"), "bin/ophelp")
needs_stock = unittest.skipUnless(STOCK.exists(), "$OPROFILE_PREFIX names no stock oprofile")

X86: list[Entry] = [
    {"EventName": "INST_RETIRED.ANY", "UMask": "0x1", "Counter": "Fixed counter 0"},
    {"EventName": "A.B", "EventCode": "0xe", "UMask": "0x1", "Counter": "0,1", "CounterMask": "16",
     "Invert": "1", "EdgeDetect": "1", "AnyThread": "1", "PEBS": "2", "TakenAlone": "1"},
    {"EventName": "OCR", "EventCode": "0xb7", "UMask": "0x1", "Counter": "0,1,2,3",
     "MSRIndex": "0x1a6,0x1a7", "MSRValue": "0x10001", "BriefDescription": 'A "b" \\ é'},
]


def only(events: list[Entry], *keys: str) -> list[list[object]]:
    return [[event.get(key) for key in keys] for event in events]


class ExportCase(ConversionCase):
    def export(self, form: str, *options: object, status: int = 0) -> str:
        self.out = self.scratch / form
        return self.pmudb("export", "--format", form, "-o", self.out, *options, status=status)

    def cpus(self, *options: object) -> list[str]:
        return [cpu["cpu"] for cpu in self.tool_json("pmudb", "cpus", *options)]

    def imported_x86(self) -> Path:
        directory = self.scratch / "x86/chip"
        source = self.write_json("a.json", *X86)
        self.pmudb("import", "--from", "perf-json", source, "-o", directory)
        return directory


class Oprofile(ExportCase):
    def assert_same_tree(self, *source: object) -> None:
        self.export("oprofile", *source)
        self.assertEqual(self.cpus("--events-dir", self.out), self.cpus(*source))
        for cpu in set(self.cpus(*source)) - {"ppc64/power6"}:
            with self.subTest(cpu):
                events = self.listing(*source, "-c", cpu)
                for event in events:
                    # The export lists the right ones.
                    if "lists the wrong counters" in event.get("notes", [""])[0]:
                        del event["notes"]
                self.assertEqual(self.listing("--events-dir", self.out, "-c", cpu), events)

    def test_every_cpu_comes_back(self) -> None:
        self.assert_same_tree()
        for cpu in ("mips/74K", "hexagon/v66", "nvidia/sm11", "nvidia/sm30"):
            plan = ("plan", "--all", "-c", cpu)
            self.assertEqual(self.pmudb(*plan, "--events-dir", self.out), self.pmudb(*plan))

    def test_an_import_comes_back(self) -> None:
        self.assert_same_tree("--events-dir", self.imported_x86())

    @needs_shared
    def test_stock_files_come_back(self) -> None:
        self.assert_same_tree("--events-dir", SHARED / "corpus/oprofile")

    def test_power6_has_its_group_names(self) -> None:
        self.export("oprofile", "-c", "power6")
        keys = ("name", "code", "counters", "minimum", "description", "registers")
        events = self.listing("--events-dir", self.out)
        self.assertEqual(len(events), 793)
        self.assertEqual(only(events, *keys), only(self.listing("-c", "power6", "--groups"), *keys))

    def test_a_stock_type_gets_only_what_stock_oprofile_counts(self) -> None:
        report = self.export("oprofile", "--events-dir", self.imported_x86(), "-c", "i386/skylake")
        self.assertIn("left out: 1", report)
        self.assertEqual(list(self.events(self.out)), ["INST_RETIRED_ANY", "A_B"])
        self.pmudb("show", "--events-dir", self.out, "A.B")

    def stock(self, *args: str) -> str:
        return self.call(STOCK, *args, env={"OPROFILE_EVENTS_DIR": str(self.out)}).stdout

    @needs_stock
    def test_stock_ophelp_reads_it(self) -> None:
        self.export("oprofile")
        for cpu in (cpu for cpu in self.cpus() if cpu.startswith(("mips/", "ppc64/"))):
            with self.subTest(cpu):
                heads = [re.findall(r"^\S+: \(counter.*", listing, re.MULTILINE) for listing in
                         (self.stock("-c", cpu), self.tool("ophelp", "-c", cpu).stdout)]
                self.assertGreater(len(heads[0]), 10)
                self.assertEqual(heads[0], heads[1])
        lookup = ("-c", "ppc64/power6", "PM_BR_PRED_GRP3")
        self.assertEqual(self.stock(*lookup), self.tool("ophelp", *lookup).stdout)
        self.export("oprofile", "--events-dir", self.imported_x86(), "-c", "i386/skylake")
        self.assertIn("A_B: (counter: 0, 1)", self.stock("-c", "i386/skylake"))

    def test_a_tree_of_someone_else_is_left_alone(self) -> None:
        self.write("oprofile/ppc64/power6/events", "# mine\n")
        before = contents(self.scratch)
        self.assertIn("in the way", self.export("oprofile", status=2))
        self.assertEqual(contents(self.scratch), before)


class PerfJson(ExportCase):
    def come_back(self, *source: object) -> list[Entry]:
        self.export("perf-json", *source)
        self.pmudb("import", "--from", "perf-json", self.out, "-o", self.scratch / "back")
        return self.listing("--events-dir", self.scratch / "back")

    def test_every_cpu_with_a_driver_comes_back(self) -> None:
        keys = ("name", "code", "perf_config", "counters", "description")
        back = self.scratch / "back"
        self.assertIn("hexagon/v66: left out", self.export("perf-json"))
        self.pmudb("import", "--from", "perf-json", self.out, "-o", back)
        models = {cpu.split("/")[1] for cpu in self.cpus() if cpu != "linux/generic"
                  and any(event.get("perf_config") for event in self.listing("-c", cpu))}
        self.assertLessEqual({"34K", "power6"}, models)
        self.assertEqual({cpu.split("/")[1] for cpu in self.cpus("--events-dir", back)}, models)
        for model in models:
            with self.subTest(model):
                self.assertEqual(only(self.listing("--events-dir", back, "-c", model), *keys),
                                 only(self.listing("-c", model), *keys))

    def test_mips_has_perf_configs(self) -> None:
        self.export("perf-json", "-c", "34K")
        entries = json.loads((self.out / "mips/34K/pmudb.json").read_text())
        self.assertIn(["DTLB_MISSES", "0x86"], only(entries, "EventName", "EventCode"))

    def test_x86_comes_back(self) -> None:
        source = ("--events-dir", self.imported_x86())
        self.assertEqual(self.come_back(*source), self.listing(*source))

    def test_each_unit_mask_becomes_an_event(self) -> None:
        self.write("i386/old/unit_masks", "name:m type:exclusive default:0x2\n"
                   "\t0x2 Plain\n\t0x4 extra:cmask=1,inv idle Idle\n")
        events = self.write("i386/old/events", "event:0x24 counters:0,1 um:m name:E : Text\n")
        self.assertEqual(only(self.come_back("--events-dir", events), "name", "perf_config"),
                         [["E", "0x224"], ["E.mask_02", "0x224"], ["E.idle", "0x1800424"]])

    def test_exports_add_up(self) -> None:
        for cpu in ("24K", "74K", "24K"):
            self.export("perf-json", "-c", cpu)
        rows = (self.out / "mips/mapfile.csv").read_text().splitlines()[1:]
        self.assertEqual(sorted(rows), ["24K,v1,24K,core", "74K,v1,74K,core"])

    def test_refusals(self) -> None:
        self.assertIn("raw perf encoding", self.export("perf-json", "-c", "v66", status=1))
        self.assertFalse(self.out.exists())
        self.write("perf-json/mips/24K/cache.json", "[]")
        self.assertIn("cache.json is in the way", self.export("perf-json", "-c", "24K", status=2))
        self.assertIn("--format oprofile", self.export("xml", status=2))


if __name__ == "__main__":
    main()
