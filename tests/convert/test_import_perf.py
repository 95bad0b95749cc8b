"""pmudb import --from perf-json, on small models."""
import json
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

    def test_wide_unit_masks_and_off_module_registers(self) -> None:
        def module(name: str, value: str, registers: str = "0x3E0,0x3E1,0x3E2,0x3E3") -> Entry:
            return intel(name, "0xD6", "0x01,0x02,0x04,0x08", MSRIndex=registers, MSRValue=value,
                         Counter="0-7")

        events = self.model(intel("WIDE", "0xc4", "0x111"),
                            intel("SPLIT", "0xc4", "0x11", UMaskExt="0x80"),
                            module("THIRD", "0x9", "0x3e2"),
                            *(module(f"M{n}", hex(n + 1)) for n in range(5)))
        self.assertEqual([events[name]["perf_config"] for name in ("WIDE", "SPLIT", "M0", "THIRD")],
                         ["0x100000011c4", "0x8000000011c4", "0x1d6", "0x4d6"])
        self.check("M0", "M1", "M2", "THIRD")
        self.check("M0", "M1", "M2", "M3", "M4", fits=False)

    def test_riscv(self) -> None:
        self.write_json("riscv/sbi.json", {"EventName": "FW", "ConfigCode": "0x8000000000000005"})
        events = self.model({"ArchStdEvent": "FW"}, {"EventName": "E", "EventCode": "0x11"},
                            at="riscv/maker/core")
        self.assertEqual(events["E"]["counters"], [0, 1])
        self.assertEqual(events["FW"]["perf_config"], "0x8000000000000005")
        self.check("E", "E", "FW", "FW")

    def test_s390_counts_all_at_once_and_never_samples(self) -> None:
        names = [f"E{n}" for n in range(40)]
        self.model(*({"EventName": name, "EventCode": name[1:], "Unit": "CPU-M-CF"}
                     for name in names), at="s390/cf")
        self.assertEqual(self.check("E33")["perf"], "{cpum_cf/config=0x21/}")
        self.check(*names)
        self.check("E1:100000", fits=False)

    def test_an_unknown_architecture_gets_no_other_s_rules(self) -> None:
        self.write_json("arch/novel/common.json", {"EventName": "PM_E", "EventCode": "0x11"})
        self.write("arch/novel/mapfile.csv", "004e[[:xdigit:]]{4},v1,m,core\n")
        source = self.write_json("arch/novel/m/a.json", {"ArchStdEvent": "PM_E"}, PLAIN)
        self.assertIn("1 events, read as raw", self.run_import(source.parent))
        self.assertNotIn("fixed", (self.out / "cpu").read_text())
        self.assertNotIn("detect", (self.out / "cpu").read_text())

    def test_generic_names_need_linux_s_own_config(self) -> None:
        events = self.model(fixed("INST_RETIRED.ANY", "Fixed counter 0", "0x1"),
                            intel("BR_INST_RETIRED.ALL_BRANCHES", "0xc4", "0x0"),
                            intel("BR_MISP_RETIRED.ALL_BRANCHES", "0xc5", "0x4"),
                            intel("LONGEST_LAT_CACHE.MISS", "0x2e", "0x41"),
                            intel("CACHE_MISSES", "0x24", "0x1"))
        self.assertEqual({name: event["aliases"] for name, event in events.items()
                          if "aliases" in event},
                         {"INST_RETIRED.ANY": ["instructions"],
                          "BR_INST_RETIRED.ALL_BRANCHES": ["branch-instructions", "branches"]})
        self.assertEqual(self.check("INSTRUCTIONS", "BRANCHES")["perf"], "{rc0,rc4}")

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

    def test_counters_that_are_given_make_a_cpu_that_loads(self) -> None:
        entry = {"EventName": "E", "EventCode": "0x1"}
        self.run_import(self.write_json("powerpc/chip/a.json", entry).parent, "--counters", 2)
        self.assertEqual(self.events(self.out)["E"]["counters"], [0, 1])
        octeon = self.write_json("mips/octeon/a.json", entry).parent
        self.assertIn("at most 4 counters", self.run_import(octeon, "--counters", 5, status=1))
        self.assertEqual(self.events(self.out)["E"]["counters"], [0, 1])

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

    def detected(self, cpuinfo: str) -> list[str]:
        return [cpu["cpu"] for cpu in self.tool_json(
            "pmudb", "cpus", "--events-dir", self.out, "--cpuinfo", self.write("cpuinfo", cpuinfo))]

    def test_every_kind_of_core_is_detected(self) -> None:
        self.write("arch/arm64/mapfile.csv", "0x00000000410fd030,v1,arm/little,core\n"
                                             "0x00000000410fd090,v1,arm/large,core\n")
        self.write("arch/riscv/mapfile.csv",
                   "(0x5b7-0x0-0x0|0x67e-0x80[89]0-0x[[:xdigit:]]+),v1,maker/hart,core\n")
        self.write("arch/s390/mapfile.csv", "^IBM.856[12].*3\\.6.[[:xdigit:]]+$,3,z,core\n")
        self.write("arch/x86/mapfile.csv", "GenuineIntel-6-97,v1,both,core\nbad row\n")
        for model in ("arm64/arm/little", "arm64/arm/large", "riscv/maker/hart", "s390/z"):
            self.write_json(f"arch/{model}/a.json", {"EventName": "E", "EventCode": "0x1"})
        self.write_json("arch/x86/both/a.json",
                        *({**PLAIN, "Unit": unit} for unit in ("cpu_core", "cpu_atom")))
        self.run_import(self.scratch / "arch")
        arm = "".join(f"processor\t: {n}\nCPU implementer\t: 0x41\nCPU part\t: {part}\n\n"
                      for n, part in enumerate(["0xd03"] * 200 + ["0xd09"] * 2))
        self.assertEqual(self.detected(arm), ["arm64/little", "arm64/large"])
        self.assertEqual(self.detected("mvendorid\t: 0x67e\nmarchid\t: 0x8090\nmimpid\t: 0x12\n"),
                         ["riscv/hart"])
        self.assertEqual(self.detected("vendor_id : IBM/S390\nprocessor 0: version = FF,  "
                                       "identification = 0133E8,  machine = 8562\n"), ["s390/z"])
        self.assertEqual(self.detected("vendor_id : GenuineIntel\ncpu family : 6\nmodel : 151\n"),
                         ["x86/both", "x86/both-atom"])

    def test_intel_s_own_files(self) -> None:
        self.write("perfmon/mapfile.csv", "".join(
            f"GenuineIntel-6-BD,V1,/L/events/lake_{name}.json,{kind},0x0,0x0,{role}\n"
            for name, kind, role in (("a_core", "hybridcore", "Atom"), ("uncore", "uncore", ""),
                                     ("b_core", "hybridcore", "Core"))))
        for name, code in (("a_core", "0x1"), ("b_core", "0x2"), ("uncore", "0x3")):
            self.write(f"perfmon/L/events/lake_{name}.json", json.dumps(
                {"Header": {"Version": "1"}, "Events":
                 [intel("E:request=A:response=B", code, "0x0", Equal="0")]}))
        self.run_import(self.scratch / "perfmon", "--werror")
        self.assertEqual(self.detected("vendor_id : GenuineIntel\ncpu family : 6\nmodel : 189\n"),
                         ["x86/lake", "x86/lake-atom"])
        self.assertEqual(self.check("-c", "lake-atom", "E.A.B")["perf"],
                         "{cpu_atom/config=0x1/}")

    def test_arm_s_own_files(self) -> None:
        self.write("arm/listed.json", json.dumps({
            "implementer": "A", "cpuid": "0x41d0c", "pmu_architecture": "pmuv3", "counters": 4,
            "events": [{"code": 17, "name": "CPU_CYCLES"}, {"code": 194}, {"name": "TRACE_ONLY"}]}))
        self.write("arm/specified.json", json.dumps({
            "product_configuration": {"implementer": "0x41", "part_num": "0xd49",
                                      "pmu_architecture": "pmu_v3"},
            "events": {"A": {"code": "0x0008", "title": "Words"}},
            "metrics": {"half": {"formula": "A / 2", "units": "per cycle"}},
            "groups": {"metrics": {"General": {"metrics": ["half"]}}}}))
        self.write("arm/schema.json", '{"events": 1}')
        self.run_import(self.scratch / "arm", "--werror")
        self.assertEqual([(e["name"], e["code"], len(e["counters"])) for e in
                          self.listing("--events-dir", self.out, "-c", "listed")],
                         [("CPU_CYCLES", "0x11", 5), ("EVENT_0xc2", "0xc2", 4)])
        self.assertEqual(self.detected("CPU implementer : 0x41\nCPU part : 0xd49\n"),
                         ["arm64/specified"])
        [row] = self.tool_json("pmudb", "eval", "--events-dir", self.out, "-c", "specified",
                               "-M", "General", "A=8")
        self.assertEqual((row["value"], row["unit"]), (4, "per cycle"))

    def test_each_revision_of_an_arm_core_gets_its_own_file(self) -> None:
        for name in ("core", "core-r0p1", "core-r0p3", "core-r1p1"):
            self.write(f"arm/{name}.json", json.dumps({
                "product_configuration": {"implementer": "0x41", "part_num": "0xd49",
                                          "pmu_architecture": "pmu_v3"},
                "events": {"A": {"code": "0x0008", "title": "Words"}}}))
        self.run_import(self.scratch / "arm", "--werror")
        for major, minor, name in ((0, 0, "r0p1"), (0, 2, "r0p1"), (0, 3, "r0p3"), (0, 11, "r0p3"),
                                   (1, 0, "r0p3"), (1, 1, "r1p1"), (2, 0, "r1p1")):
            self.assertEqual(self.detected(f"CPU implementer : 0x41\nCPU variant : {major:#x}\n"
                                           f"CPU part : 0xd49\nCPU revision : {minor}\n"),
                             [f"arm64/core-{name}"])

    def test_what_is_left_out_is_counted(self) -> None:
        source = self.write_json("m/a.json", PLAIN, PLAIN, {"MetricName": "IPC", "MetricExpr": "1"},
                                 *[{"EventName": "U", "Unit": "CHA", "PerPkg": "1"}] * 2)
        self.assertRegex(self.run_import(source), r"1 events.*\n  1 metrics.*\n.*2 uncore events")


class Mistakes(ImportCase):
    def test_each_costs_only_its_entry(self) -> None:
        for words, entry in {
            "'EvntCode'.*; did you mean EventCode": {"EventName": "E", "EvntCode": "0x1"},
            "'Filter'": intel("E", "0x1", "0x1", Filter="x=1"),
            "no EventCode": {"EventName": "E", "UMask": "0x1"},
            "no EventName": {"EventCode": "0x1"},
            "EventCode is '2E'": intel("E", "2E", "0x1"),
            "UMask is '0x10000'": intel("E", "0x1", "0x10000"),
            "'NewBits'": intel("E", "0x1", "0x1", NewBits="0x4"),
            "Equal": intel("E", "0x1", "0x1", Equal="1"),
            "no register": intel("E", "0x1", "0x1", MSRIndex="0x1a6,0x3f6", MSRValue="0x1"),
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
                self.assertRegex(self.run_import(source.parent), f"a.json:8: warning: .*{words}")
                self.assertEqual([event["perf_config"] for event in self.events(self.out).values()],
                                 ["0x4124"])
                self.run_import(source.parent, "--werror", status=1)

    def test_a_harmless_unknown_key_is_skipped(self) -> None:
        for key, value in {"BriefDescript6ion": "2 words", "SampleAftrValue": "100003",
                           "NewBits": "0x00", "Topic": "Level 2 cache"}.items():
            source = self.write_json("x86/m/a.json", {**PLAIN, key: value})
            self.assertRegex(self.run_import(source), f"warning: .*'{key}' is skipped")
            self.assertEqual(list(self.events(self.out)), ["PLAIN"])

    def test_broken_syntax_costs_only_its_entry(self) -> None:
        def entry(name: str) -> str:
            return json.dumps({**PLAIN, "EventName": name}, indent=2)

        bad = entry("BAD")
        for broken in (bad.replace(",", "", 1), bad.replace('"BAD"', '"BAD'), bad[:-1],
                       bad.replace('"BAD"', "BAD")):
            for entries in ([entry("A"), broken, entry("B")], [entry("A"), entry("B"), broken]):
                source = self.write("x86/m/a.json", "[\n" + ",\n".join(entries) + "\n]\n")
                self.assertRegex(self.run_import(source), r"a.json:\d+: warning: .*not JSON")
                self.assertEqual(list(self.events(self.out)), ["A", "B"])
        source = self.write("x86/m/a.json", f"[{entry('A')}\n{entry('B')}]")
        self.assertIn("',' is missing", self.run_import(source))
        self.assertEqual(list(self.events(self.out)), ["A", "B"])

    def test_broken_files(self) -> None:
        for text, words in {"": "starts with", "{}": "no events", '[\n{"a" 1}]': ":2: .*not JSON",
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
