"""pmudb import --from perf-json, on small models."""
from pathlib import Path

from conversions import ConversionCase, Entry, contents
from support import main


def intel(name: str, code: str, umask: str, **keys: str) -> Entry:
    return {"EventName": name, "EventCode": code, "UMask": umask, "Counter": "0,1,2,3", **keys}


def fixed(name: str, counter: str, umask: str, **keys: str) -> Entry:
    return {"EventName": name, "Counter": counter, "UMask": umask, **keys}


def offcore(name: str, value: str, registers: str = "0x1a6,0x1a7") -> Entry:
    return intel(name, "0xB7, 0xBB", "0x1", MSRIndex=registers, MSRValue=value)


PLAIN = intel("PLAIN", "0x24", "0x41")


class ImportCase(ConversionCase):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.scratch / "out"

    def run_import(self, source: Path, *options: object, status: int = 0) -> str:
        return self.pmudb("import", "--from", "perf-json", source, "-o", self.out, *options,
                          status=status)

    def model(self, *entries: Entry, at: str = "x86/model") -> dict[str, Entry]:
        self.run_import(self.write_json(f"{at}/events.json", *entries).parent)
        return self.events(self.out)

    def check(self, *specs: str, fits: bool = True) -> Entry:
        verdict: Entry = self.tool_json("pmudb", "check", "--events-dir", self.out, *specs,
                                        status=0 if fits else 1)
        return verdict


class Encodings(ImportCase):
    def test_x86_fields(self) -> None:
        events = self.model(
            PLAIN, intel("STALLS", "0X0E", "0x1", CounterMask="16", Invert="1", EdgeDetect="1"),
            intel("BOTH", "0x3c", "0x0", AnyThread="1", Counter="1"),
            intel("PRECISE", "0xcd", "0x1", PEBS="2", MSRIndex="0x3F6", MSRValue="0x80"),
            {"EventName": "NUMBERS", "EventCode": 36, "UMask": 2, "Counter": "0-3"})
        self.assertEqual({name: event["perf_config"] for name, event in events.items()},
                         {"PLAIN": "0x4124", "STALLS": "0x1084010e", "BOTH": "0x20003c",
                          "PRECISE": "0x1cd", "NUMBERS": "0x224"})
        self.assertEqual(events["BOTH"]["counters"], [1])
        self.assertEqual(events["PRECISE"]["perf_config1"], "0x80")
        self.assertIn("PEBS", events["PRECISE"]["notes"][0])

    def test_fixed_counters_however_they_are_numbered(self) -> None:
        names = ["INST_RETIRED.ANY", "CPU_CLK_UNHALTED.THREAD", "CPU_CLK_UNHALTED.REF_TSC"]
        spellings = {
            "from 0": [fixed(n, f"Fixed counter {i}", hex(i + 1)) for i, n in enumerate(names)],
            "from 1": [fixed(n, f"Fixed counter {i + 1}", "0x0", EventCode="0xA")
                       for i, n in enumerate(names)],
            "from 32": [fixed(n, str(32 + i), hex(i + 1)) for i, n in enumerate(names)],
            "unnamed": [{"EventName": n, "UMask": hex(i + 1)} for i, n in enumerate(names)],
        }
        for spelling, entries in spellings.items():
            with self.subTest(spelling):
                self.model(PLAIN, *entries)
                self.assertEqual(
                    [(e["perf_config"], e["counters"]) for e in self.check(*names)["events"]],
                    [("0xc0", [4]), ("0x3c", [5]), ("0x300", [6])])

    def test_fixed_counters_by_unit_mask(self) -> None:
        events = self.model(PLAIN, fixed("INST_RETIRED.PREC_DIST", "Fixed counter 0", "0x1"),
                            fixed("NEW", "Fixed counter 4", "0x5"))
        self.assertEqual(events["INST_RETIRED.PREC_DIST"]["perf_config"], "0x100")
        self.assertEqual((events["NEW"]["perf_config"], events["NEW"]["counters"]), ("0x500", [8]))

    def test_intel_event_without_a_counter_has_counter_0(self) -> None:
        events = self.model(PLAIN, {"EventName": "FIRST", "EventCode": "0x60", "UMask": "0x8"})
        self.assertEqual(events["FIRST"]["counters"], [0])

    def test_extra_registers(self) -> None:
        events = self.model(offcore("A", "0x1"), offcore("B", "0x2"), offcore("C", "0x3"),
                            offcore("A2", "0x1"), offcore("FIRST", "0x4", "0x1a6"),
                            offcore("SECOND", "0x5", "0x1a7"),
                            intel("ATOM", "0xB7", "0x1", MSRIndex="0x1a7", MSRValue="0x6"))
        self.assertEqual([events[name]["perf_config"] for name in ("A", "SECOND", "ATOM")],
                         ["0x1b7", "0x1bb", "0x2b7"])
        for specs in ("A B A2", "A FIRST", "FIRST SECOND"):
            self.check(*specs.split())
        for specs in ("A B C", "A B SECOND", "SECOND ATOM"):
            self.assertEqual(self.check(*specs.split(), fits=False)["conflict"], specs.split())

    def test_taken_alone(self) -> None:
        self.model(PLAIN, intel("ALONE", "0xc6", "0x1", TakenAlone="1"),
                   fixed("INST_RETIRED.ANY", "Fixed counter 0", "0x1"))
        self.check("ALONE", "INST_RETIRED.ANY")
        self.check("ALONE", "PLAIN", fits=False)

    def test_amd(self) -> None:
        others = [f"other{n}" for n in range(5)]
        events = self.model({"EventName": "wide", "EventCode": "0x28f", "UMask": "0x03"},
                            {"EventName": "flops", "EventCode": "0x03", "UMask": "0xff"},
                            *({"EventName": name, "EventCode": "0x76"} for name in others))
        self.assertEqual(events["wide"]["perf_config"], "0x20000038f")
        self.check("wide", *others)
        self.assertEqual([e["counters"] for e in self.check(*others[:4], "flops")["events"]],
                         [[2], [3], [4], [5], [0, 1]])
        self.check("flops", *others, fits=False)
        plan = self.tool_json("pmudb", "plan", "--events-dir", self.out, "flops", *others)
        self.assertEqual(len(plan["runs"]), 2)

    def test_arm_standard_events(self) -> None:
        self.write_json("arm64/common.json",
                        {"EventName": "CPU_CYCLES", "EventCode": "0x11", "BriefDescription": "Old"},
                        {"EventName": "UNUSED", "EventCode": "0x12"})
        events = self.model({"ArchStdEvent": "cpu_cycles", "BriefDescription": "New\nwords"},
                            {"EventName": "OWN", "EventCode": "0x4005"}, at="arm64/vendor/core")
        self.assertEqual(
            [(e["name"], e["perf_config"], len(e["counters"]), e["description"])
             for e in events.values()],
            [("CPU_CYCLES", "0x11", 7, "New words"), ("OWN", "0x4005", 6, "")])

    def test_power_counters_follow_the_code(self) -> None:
        events = self.model(*({"EventName": f"PM_{code}", "EventCode": code}
                              for code in ("0x1E", "0x3003C", "0x600F4", "0xE00000001C040")),
                            at="powerpc/chip")
        self.assertEqual([event["counters"] for event in events.values()],
                         [[0, 1, 2, 3], [2], [5], [0]])
        self.assertEqual(events["PM_0xE00000001C040"]["perf_config"], "0xe00000001c040")

    def test_hybrid(self) -> None:
        source = self.write_json("x86/both/a.json", intel("E", "0x24", "0x1", Unit="cpu_core"),
                                 intel("E", "0x34", "0x2", Unit="cpu_atom")).parent
        self.assertIn("1 events that --unit cpu_atom imports", self.run_import(source))
        self.assertEqual(self.check("E")["perf"], "{cpu_core/config=0x124/}")
        self.run_import(source, "--unit", "cpu_atom")
        verdict = self.check("E")
        self.assertEqual(verdict["perf"], "{cpu_atom/config=0x234/}")
        self.assertIsNone(verdict["events"][0]["perf_type"])


class Trees(ImportCase):
    def rules(self, cpu: str) -> list[str]:
        lines = (self.out / cpu / "cpu").read_text().splitlines()
        return [line.removeprefix("detect ") for line in lines if line.startswith("detect ")]

    def test_detection(self) -> None:
        self.write("arch/x86/mapfile.csv", "Family-model,Version,Filename,EventType\r\n"
                   "GenuineIntel-6-55-[0-2],v1,early,core\r\n"
                   "GenuineIntel-6-(4E|5[5E]),v1,late,core\r\n")
        self.write("arch/arm64/mapfile.csv", "# MIDR\n0x00000000410fd0c0,v1,arm/n1,core\n")
        self.write("arch/powerpc/mapfile.csv", "004[bd][[:xdigit:]]{4},1,p8,core\n")
        for model in ("x86/early", "x86/late", "arm64/arm/n1", "powerpc/p8"):
            self.write_json(f"arch/{model}/a.json", {"EventName": "E", "EventCode": "0x1"})
        self.run_import(self.scratch / "arch")
        family = "vendor_id:GenuineIntel cpu_family:6"
        self.assertEqual(self.rules("x86/early"), [f"{family} model:85 stepping:0,1,2"])
        self.assertEqual(self.rules("x86/late"),
                         [f"{family} model:78,94",
                          f"{family} model:85 stepping:{','.join(map(str, range(3, 16)))}"])
        self.assertEqual(self.rules("arm64/n1"), ["CPU_implementer:0x41 CPU_part:0xd0c"])
        self.assertEqual(self.rules("powerpc/p8"), ["revision:*(pvr_004b", "revision:*(pvr_004d"])
        self.assertEqual(len(self.tool_json("pmudb", "cpus", "--events-dir", self.out)), 4)

    def test_what_is_left_out_is_counted(self) -> None:
        source = self.write_json("m/a.json", PLAIN, PLAIN, {"MetricName": "IPC", "MetricExpr": "1"},
                                 *[{"EventName": "U", "Unit": "CHA", "PerPkg": "1"}] * 2)
        self.assertRegex(self.run_import(source), r"1 events.*\n.*2 uncore events, 1 metrics")


class Mistakes(ImportCase):
    def test_each_is_named_with_its_place(self) -> None:
        for words, entry in {
            "'EvntCode'; did you mean EventCode": {"EventName": "E", "EvntCode": "0x1"},
            "'Filter'": intel("E", "0x1", "0x1", Filter="x=1"),
            "no EventCode": {"EventName": "E", "UMask": "0x1"},
            "no EventName": {"EventCode": "0x1"},
            "EventCode is '2E'": intel("E", "2E", "0x1"),
            "UMask is '0x100'": intel("E", "0x1", "0x100"),
            "CounterMask is '-1'": intel("E", "0x1", "0x1", CounterMask="-1"),
            "Counter is 'some'": intel("E", "0x1", "0x1", Counter="some"),
            "MSRIndex": intel("E", "0x1", "0x1", MSRValue="0x1"),
            "end at 0xfff": intel("E", "0x1000", "0x1"),
            "cannot name": intel("A B", "0x1", "0x1"),
            "ArchStdEvent 'NONE'": {"ArchStdEvent": "NONE"},
            "also at": intel("PLAIN", "0x25", "0x41"),
            "text or a whole number": {"EventName": "E", "EventCode": [1]},
        }.items():
            with self.subTest(words):
                source = self.write_json("x86/m/a.json", PLAIN, entry)
                self.assertRegex(self.run_import(source.parent, status=1), f"a.json:8: .*{words}")
                self.assertFalse(self.out.exists())

    def test_broken_files(self) -> None:
        for text, words in {"": "starts with", "{}": "starts with", '[\n{"a" 1}]': ":2: .*not JSON",
                            '[{"EventName": "E"': "ends in the middle", "[] x": "more text",
                            "[]": "no events", "[\0]\0": "UTF-16"}.items():
            with self.subTest(text):
                self.assertRegex(self.run_import(self.write("a.json", text), status=1), words)

    def test_x86_keys_elsewhere(self) -> None:
        source = self.write_json("arm64/m/a.json", PLAIN)
        self.assertIn("only x86", self.run_import(source, status=1))

    def test_a_late_failure_changes_nothing(self) -> None:
        self.write_json("x86/a/a.json", PLAIN)
        self.write_json("x86/c/a.json", PLAIN)
        self.run_import(self.scratch / "x86")
        before = contents(self.out)
        self.write_json("x86/a/a.json", intel("NEW", "0x1", "0x1"))
        self.write_json("x86/b/a.json", PLAIN)
        self.write("x86/c/a.json", "[")
        self.run_import(self.scratch / "x86", status=1)
        self.assertEqual(contents(self.out), before)

    def test_other_files_are_neither_replaced_nor_mixed_in(self) -> None:
        source = self.write_json("m/a.json", PLAIN)
        self.write("out/README", "mine")
        for name in ("events", "traits", "groups", "mips/24K/events"):
            with self.subTest(name):
                mine = self.write(f"out/{name}", "# mine\n")
                before = contents(self.out)
                self.assertIn(f"{name} is in the way", self.run_import(source, status=2))
                self.assertEqual(contents(self.out), before)
                mine.unlink()
        self.run_import(source)
        self.assertEqual((self.out / "README").read_text(), "mine")


if __name__ == "__main__":
    main()
