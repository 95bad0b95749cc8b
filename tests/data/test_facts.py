"""The guards, and a few whole answers, against the reference tables."""
import re
from typing import Any

import guards
from support import SHARED, SOURCE, Case, facts, main, needs_shared


def numbers(text: str, first: int = 0) -> list[int]:
    return [int(number, 0) - first for number in text.split(",") if number not in ("none", "-")]


def codes(text: str) -> set[int]:
    return {int(code, 16) for code in text.split(",") if code != "-"}


def traits(event: guards.Row) -> guards.Row:
    return guards.pairs(event["traits"])


def essentials(event: guards.Row) -> tuple[str, int, list[int]]:
    return event["name"], int(event["code"], 16), numbers(event["counters"])


@needs_shared
class Facts(Case):
    def verdict(self, cpu: str, *args: str, fits: bool = True) -> Any:
        return self.tool_json("pmudb", "check", "-c", cpu, *args, status=int(not fits))

    def test_mips_events_and_perf_configs(self) -> None:
        rows = facts("mips-events.tsv")
        for cpu in facts("mips-cpus.tsv"):
            ours, = guards.of_cpu("cpus", cpu["cpu"])
            self.assertEqual(
                (ours["name"], ours["counters"], ours["default"],
                 guards.pairs(ours["tags"])["event_bits"]),
                (cpu["pretty_name"], cpu["counters"], cpu["default_spec"], cpu["event_bits"]))
            theirs = [row for row in rows if row["cpu"] == cpu["cpu"]]
            for event, row in zip(guards.of_cpu("events", cpu["cpu"]), theirs, strict=True):
                code = int(row["hw_event" if "M3" in row["errata"] else "oprofile_code"], 0)
                self.assertEqual(essentials(event),
                                 (row["name"], code, numbers(row["usable_counters"])))
                self.assertEqual(event["minimum"], row["minimum"])
                self.assertEqual(codes(event["perf_config"]), codes(row["perf_raw"]))
                self.assertEqual(traits(event).get("scope", "-").lower(),
                                 row["mt_scope"].replace("thread", "-"))
        self.assertEqual((len(rows), sum(row["perf_raw"] != "-" for row in rows)), (727, 426))

    def test_mips_event_fields(self) -> None:
        rows = facts("mips-events.tsv")
        for cpu in facts("mips-cpus.tsv"):
            shifts = numbers(cpu["event_shift"])
            expected = {(row["name"], int(row["hw_event"])) for row in rows
                        if row["cpu"] == cpu["cpu"]}
            for run in self.tool_json("pmudb", "plan", "--all", "-c", cpu["cpu"])["runs"]:
                self.assertEqual("assumed" in str(run.get("notes")),
                                 cpu["field_evidence"] == "assumed")
                for event in run["events"]:
                    counter = event["counters"][0]
                    shared = len(shifts) > 1
                    word = int(run["registers"][f"PerfCtl{0 if shared else counter}"], 16)
                    field = word >> shifts[counter if shared else 0]
                    self.assertIn((event["name"], field % 2 ** int(cpu["event_bits"])), expected)

    def test_octeon_and_loongson_3_events(self) -> None:
        tables = {cpu: [row for row in facts("mips-octeon-events.tsv")
                        if cpu in row["cpu"].split(",")]
                  for cpu in ("octeon", "octeon2", "octeon3")}
        for cpu, rows in (tables | {"loongson3a1000": facts("mips-loongson3-events.tsv")}).items():
            self.assertEqual([(event["name"], event["perf_config"], event["counters"])
                              for event in guards.of_cpu("events", f"mips/{cpu}")],
                             [(row["name"], row["code"], row["counters"]) for row in rows
                              if row["status"].startswith("confirmed")])

    def test_power6_events(self) -> None:
        rows = facts("power6-events.tsv")
        for event, row in zip(guards.of_cpu("events", "ppc64/power6"), rows, strict=True):
            self.assertEqual(essentials(event),
                             (row["name"], int(row["perf_raw"], 16), numbers(row["pmcs"], 1)))
            self.assertEqual(codes(event["perf_config"]), codes(row["perf_raw"]))
            self.assertEqual(traits(event).get("marked", "no"), row["marked"])
            self.assertEqual(codes(traits(event).get("alternatives", "-")),
                             codes(row["linux_alternatives"]))
            # IBM's own groups give this code to PM_DPU_WT_IC_MISS.
            self.assertEqual(codes(traits(event).get("other_codes", "-")),
                             codes(row["other_ibm_codes"]) - {0x20000c})

    def test_power6_groups(self) -> None:
        for group, row in zip(guards.read("power6-groups"), facts("power6-groups.tsv"),
                              strict=True):
            number = int(row["group"])
            self.assertEqual((group["group"], group["name"]), (row["group"], row["name"]))
            for name in ("mmcr0", "mmcr1", "mmcra"):
                self.assertEqual(int(group[name.upper()], 16), int(row[name], 16))
            self.assertEqual(numbers(group["code"])[-4:], [16 * number + n for n in range(4)])
            for ours, theirs in (("native", "event"), ("minimum", "minimum"),
                                 ("perf_config", "raw")):
                self.assertEqual(group[ours].split(",")[-4:],
                                 [row[f"pmc{n}_{theirs}"] for n in range(1, 5)])

    def test_power6_oracle(self) -> None:
        rows = facts("power6-schedule-oracle.tsv")
        self.assertEqual(len(rows), 400)
        for row in rows:
            for scope in ("cpu", "task"):
                for mode in ("count", "sample"):
                    flags = ["--sample"] if mode == "sample" else []
                    fits = row[f"feasible_{scope}_{mode}"] == "yes"
                    run = self.verdict("power6", "--scope", scope, *flags, row["raw_codes"],
                                       fits=fits)
                    if fits and row["pmcs"] != "-" and not (
                            flags and re.search("[56]", row["pmcs"])):
                        self.assertEqual([event["counters"][0] for event in run["events"]],
                                         numbers(row["pmcs"], 1))
                        for name in ("mmcr1", "mmcra"):
                            self.assertEqual(int(run["registers"][name.upper()], 16),
                                             int(row[name], 16))
                    if not fits and not flags and row["as_is_conflicts"] == "byte3":
                        self.assertEqual(run["rule"], "byte3")

    def test_hexagon_events(self) -> None:
        for version in ("v66", "v73", "v79"):
            rows = facts(f"hexagon-{version}-events.tsv")
            for event, row in zip(guards.of_cpu("events", f"hexagon/{version}"), rows, strict=True):
                self.assertEqual(essentials(event)[:2], (row["name"], int(row["code"])))
                if version == "v66":
                    self.assertEqual(numbers(event["counters"]), numbers(row["counters"]))
                    self.assertEqual("simulator_only" in traits(event),
                                     row["availability"] != "silicon")

    def test_nvidia_parts(self) -> None:
        rows = [row | {"cpu": "nvidia/" + row["sm"].rstrip("+").lower()}
                for row in facts("nvidia-sm-events.tsv") if row["in_mesa"] == "yes"]
        events = {(row["cpu"], row["name"]): row for row in guards.read("events")
                  if row["cpu"].startswith("nvidia/")}
        self.assertEqual(set(events), {(row["cpu"], row["event"]) for row in rows})
        columns = ("sig_sel", "src_sel", "src_mask", "func", "unit", "mode_value")
        rows.sort(key=lambda row: (row["cpu"], row["event"], int(row["part"])))
        parts = sorted(guards.read("nvidia-parts"), key=lambda row: (row["cpu"], row["name"]))
        for part, row in zip(parts, rows, strict=True):
            event = events[row["cpu"], row["event"]]
            self.assertEqual((part["cpu"], part["name"]), (row["cpu"], row["event"]))
            self.assertEqual(event["counters"], row["allowed_counters"])
            self.assertEqual(traits(event).get("scale", "1"), row["norm_num"])
            self.assertEqual(
                [numbers(part[tag]) for tag in guards.SELECTS],
                [numbers(row[column].replace("by-counter", "-")) for column in columns])

    def test_oprofile_types(self) -> None:
        types = {row["records"].split()[0]: row for row in guards.read("oprofile-types")}
        for row in facts("oprofile-cpus.tsv"):
            ours = types[f"id:{row['cpu_type']}"]
            words = ours["records"].split()
            self.assertIn(f"number:{row['cpu_number']}", words)
            if "model" in words:
                self.assertEqual(ours["name"], row["pretty_name"])
                self.assertIn(f"default:{row['default_event'].split(':')[0]}:", ours["records"])

    def test_nvidia_matrix_agrees_with_the_sample(self) -> None:
        cpus = ["nvidia/sm11", "nvidia/sm20", "nvidia/sm21", "nvidia/sm30"]
        expected = {}
        for line in (SHARED / "samples/nouveau-mp-counters.diff").read_text().splitlines():
            cells = [cell.strip() for cell in line[1:].split("|")]
            if line.startswith("+") and len(cells) == 6 and re.fullmatch(r"\\?\w+", cells[0]):
                has = [cpu for cpu, cell in zip(cpus, cells[1:]) if cell != "N/A"]
                if has:
                    expected[cells[0].lstrip("\\")] = has
        matrix = self.tool_json("pmudb", "matrix", *cpus)
        self.assertEqual({row["name"]: row["cpus"] for row in matrix}, expected)

    def test_recorded_machines_are_detected(self) -> None:
        expected = {"24Kf": "mips/24K", "34Kf": "mips/34K", "74Kf": "mips/74K",
                    "P5600": "mips/P5600"}
        recordings = sorted((SHARED / "facts/cpuinfo").iterdir())
        self.assertGreater(len(recordings), 10)
        for path in recordings:
            found = self.tool_json("pmudb", "cpus", "--cpuinfo", path)[0]["cpu"]
            self.assertEqual(found, expected.get(path.stem.split("-")[-1], "linux/generic"), path)

    def test_descriptions_are_our_own(self) -> None:
        self.call(SHARED / "tools/own-words", SOURCE / "events")


if __name__ == "__main__":
    main()
