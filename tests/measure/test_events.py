"""Choosing events: perf's ways to name them, drivers' demands, and chips with two kinds of core."""
import json
import unittest
from pathlib import Path

from counting import CPUS, PAGES, CountingCase, needs_two_cpus, pages_on
from profiling import needs_perf_events
from support import main, needs_root

MIPS = ["-c", "mips/24K", "--force-cpu"]


@needs_perf_events
class Specs(CountingCase):
    def setUp(self) -> None:
        super().setUp()
        self.device("cpu", {
            "type": 4, "format/event": "config:0-7,32-35", "format/umask": "config:8-15",
            "format/edge": "config:18", "format/ldlat": "config1:0-15",
            "events/mem-loads": "event=0xcd,umask=0x1,ldlat=3", "events/open": "event=1,umask=?",
            "events/heat": "event=2", "events/heat.scale": "2.5e-1", "events/heat.unit": "Joules"})

    def encoding(self, *args: object) -> str:
        self.fake(*args, "true", details=1)
        config, _, kind, config1, _ = self.opened[0].split()
        return f"{kind} {config} {config1}"

    def test_raw_codes_are_passed_on_as_they_are(self) -> None:
        # 8 is also the code of a generic event, and no 24K event has 0x7e.
        for code in 0xc0, 8, 0x1004f803c, 0x89, 0x7e:
            options = MIPS if code in (0x89, 0x7e) else []
            self.assertEqual(self.encoding(*options, "-e", f"r{code:03x}"), f"4 {code:#x} 0")
        self.assertIn("ICACHE_MISSES", self.fake(*MIPS, "-e", "r89", "true"))

    def test_terms_fill_the_bits_that_sysfs_names(self) -> None:
        for spec, expected in {"cpu/event=0x3c,umask=1/": "4 0x13c 0",
                               "cpu/event=0x1c2,edge/u": "4 0x1000400c2 0",
                               "cpu/mem-loads/": "4 0x1cd 0x3", "mem-loads": "4 0x1cd 0x3",
                               "cpu/mem-loads,ldlat=30/": "4 0x1cd 0x1e",
                               "cpu/open,umask=7/": "4 0x701 0", "cpu/r1a8/": "4 0x1a8 0",
                               "cpu/config=0x51,config1=010/": "4 0x51 0xa"}.items():
            self.assertEqual(self.encoding("-e", spec), expected, spec)

    def test_mistakes_are_named(self) -> None:
        for spec, words in {"cpu/umask=256/": "too large", "cpu/nope/": "no event or term 'nope'",
                            "gpu/a/": "no PMU 'gpu'", "cpu/event=1": "is not PMU/EVENT/",
                            "cpu/event=-1/": "takes a number", "cpu/open/": "a value for umask",
                            "cpu//": "is not PMU", "{cycles": "needs its '}'", "cycles}": "has no",
                            "{a,{b}}": "do not nest", "{cycles}x": "may follow", "{}": "no event",
                            "no:such": "no tracepoint 'no:such'",
                            "cycels:u": "did you mean CYCLES", "cycles:x": "is not NAME"}.items():
            self.assertIn(words, self.modelled("-e", spec, "true", status=1).stderr, spec)

    def test_the_kernels_scale_and_unit(self) -> None:
        row = self.fake_rows("-e", "cpu/heat,name=warmth/", *PAGES)["warmth"]
        self.assertEqual((row["count"], row["unit"]), (row["raw_count"] / 4, "Joules"))

    def test_a_unit_mask_in_ocounts_place_is_not_ignored(self) -> None:
        options = [*self.table("a", {}), "-c", "test/a", "--force-cpu", "-e"]
        self.write("events/test/a/cpu", "model counters:2 : Test\npmu kind:x86\n")
        self.write("events/test/a/events", "event:1 counters:0,1 um:side minimum:1 name:L1 : L1\n")
        self.write("events/test/a/unit_masks",
                   "name:side type:exclusive default:1\n\t0x1 Data\n\t0x2 Code\n")
        self.assertIn("L1:0:2", self.modelled(*options, "L1:2", "true", status=1).stderr)
        for spec in "L1:0:2", "L1:1", "L1:100000", "L1:2:1":
            self.modelled(*options, spec, "true")

    def test_a_tables_scale(self) -> None:
        options = self.table("a", {"WARPS": 1}, traits="event name:WARPS scale:2 perf:all.warps\n")
        row = self.fake_rows(*options, "-e", "all.warps", *PAGES)["WARPS"]
        self.assertGreater(row["raw_count"], 10000)
        self.assertEqual(row["count"], 2 * row["raw_count"])

    @needs_root
    def test_modifiers(self) -> None:
        rows = json.loads(self.fake("--json", "-e", "faults:u,faults:k,faults:uk,r1:k,cpu/edge/k,"
                                    "{cycles,L1-dcache-load-misses}:u,branches:0:u", *PAGES))
        self.assertEqual([row["mode"] for row in rows],
                         ["user", "kernel", "all", "kernel", "kernel", "user", "user", "user"])
        self.assertEqual(rows[0]["count"] + rows[1]["count"], rows[2]["count"])

    @needs_root
    def test_a_pmu_beyond_the_cores_is_opened_once(self) -> None:
        self.device("power", {"type": 20, "cpumask": CPUS[0], "events/pkg": "config=2"})
        self.fake("-s", "-e", "power/pkg/", "true", details=1)
        self.assertEqual(set(self.opened), {f"0x2 leader 20 0 {CPUS[0]}"})
        self.assertIn("add -s", self.modelled("-e", "power/pkg/", "true", status=1).stderr)

    @needs_root
    @unittest.skipUnless(Path("/sys/bus/event_source/devices/msr").exists(), "there is no msr PMU")
    def test_the_real_time_stamp_counter(self) -> None:
        ticks, clock = self.count("-e", "msr/tsc/,task-clock", *PAGES)
        self.assertTrue(0.5 < ticks["count"] / clock["count"] < 7)

    def test_the_listing_of_available_events_agrees_with_counting(self) -> None:
        def names(*args: str) -> list[str]:
            return [row["name"] for row in self.tool_json("pmudb", "list", *args)]

        rows = self.count("-c", "generic", "-e", ",".join(names("-c", "generic")), "true")
        counted = [row["name"] for row in rows if row.get("reason") in (None, "never scheduled")]
        self.assertIn("PAGE_FAULTS", counted)
        self.assertEqual(names("-c", "generic", "--available"), counted)
        self.assertEqual(names("-c", "hexagon/v73", "--available"), [])

    def test_braces_make_a_group(self) -> None:
        self.fake("-e", "branches,{cycles,faults,r5},{instructions,cycles}", "true")
        self.assertEqual(self.opened, ["0 leader", "0x5 member", "0x1 leader", "0 member",
                                       "0x4 leader"])
        done = self.modelled("-e", "{r1,r2,r3}", "true", group=2, status=1)
        self.assertIn("at once", done.stderr)

    def test_braces_bind_the_planner(self) -> None:
        options = self.table("a", {"A": 1, "B": 2, "C": 3, "D": 4})
        rows = self.fake_rows(*options, "-e", "A,B,{C,A},D", "true")
        self.assertEqual([rows[name]["run"] == rows["A"]["run"] for name in "BCD"],
                         [False, True, False])
        self.modelled(*options, "-e", "{A,B,C}", "true", status=1)

    def test_drivers_that_need_or_refuse_exclude_guest(self) -> None:
        for demand in "needed", "refused":
            rows = self.fake_rows("-e", "{cycles,instructions},r8", *PAGES, guest=demand)
            self.assertEqual([row["count"] > 10000 for row in rows.values()], [True] * 3)
            done = self.modelled("-d", self.store, *PAGES, name="pmud", guest=demand)
            self.assertNotIn("not available", done.stderr)


@needs_perf_events
@needs_two_cpus
class TwoKindsOfCore(CountingCase):
    def setUp(self) -> None:
        super().setUp()
        self.big, self.little = CPUS[:2]
        self.device("big", {"type": 8, "cpus": self.big})
        self.device("little", {"type": 9, "cpus": self.little})
        self.write("cpuinfo", f"processor\t: {self.big}\nCPU part\t: 0xd09\n\n"
                              f"processor\t: {self.little}\nCPU part\t: 0xd03\n\n")
        self.load = ["taskset", "-c", self.big, "sh", "-c",
                     f"{pages_on(self.big, 5000)}; {pages_on(self.little, 20000)}"]

    def assert_counts(self, expected: dict[str, int], *args: object, **driver: object) -> None:
        rows = self.fake_rows(*args, *self.load, hybrid=self.big, **driver)
        for name, count in expected.items():
            self.assertAlmostEqual(rows[name]["count"], count + 400, delta=400, msg=name)
            self.assertAlmostEqual(rows[name]["share"], int(str(driver.get("share", 100))) / 100,
                                   delta=0.01)

    def arm_tables(self) -> list[object]:
        self.table("big", {"BIG_ONLY": 0xc2, "BOTH": 8}, more="\ndetect CPU_part:0xd09")
        return self.table("little", {"SMALL_ONLY": 0xc2, "BOTH": 9}, more="\ndetect CPU_part:0xd03")

    def test_a_generic_event_counts_on_both_and_is_not_scaled(self) -> None:
        self.assert_counts({"INSTRUCTIONS": 25000}, "-e", "instructions")

    def test_real_turns_are_still_scaled(self) -> None:
        self.assert_counts({"INSTRUCTIONS": 25000}, "-e", "instructions", share=50)

    def test_an_event_that_one_kind_lacks(self) -> None:
        self.assert_counts({"BRANCH_MISSES": 5000, "CYCLES": 25000}, "-e", "branch-misses,cycles",
                           big_only=5)
        self.assertIn("only some kinds of core count BRANCH_MISSES", self.modelled(
            "-e", "branch-misses", "true", hybrid=self.big, big_only=5).stderr)

    def test_a_pmus_own_event(self) -> None:
        self.assert_counts({"little/r1/": 20000}, "-e", "little/r1/")

    def test_each_code_is_counted_on_its_own_kind(self) -> None:
        self.assert_counts({"BIG_ONLY@big": 5000, "SMALL_ONLY@little": 20000, "BOTH@big": 5000,
                            "BOTH@little": 20000}, *self.arm_tables(), "-e",
                           "BIG_ONLY,SMALL_ONLY,BOTH")
        self.assert_counts({"BOTH": 20000}, *self.arm_tables(), "-c", "little", "-e", "BOTH")

    def test_pmud_samples_both(self) -> None:
        self.modelled("-d", self.store, *self.arm_tables(), "-e", "BOTH:100,cycles:100", *self.load,
                      name="pmud", hybrid=self.big)
        for event, samples in ("BOTH@big", 50), ("BOTH@little", 200), ("CYCLES", 250):
            rows = self.report("-e", event)["rows"]
            self.assertAlmostEqual(sum(row["samples"] for row in rows), samples, delta=10)


if __name__ == "__main__":
    main()
