"""The database and its answers, against the reference tables."""
import re
import unittest
from typing import Any

from support import SHARED, SOURCE, Case, facts, needs_shared


def numbers(text: str, first: int = 0) -> list[int]:
    return [int(number) - first for number in text.split(",") if number != "none"]


def essentials(event: dict[str, Any]) -> tuple[str, int, list[int], int]:
    return event["name"], int(event["code"], 16), event["counters"], event["minimum"]


@needs_shared
class Facts(Case):
    def listing(self, cpu: str, *args: str) -> Any:
        return self.tool_json("pmudb", "list", "-c", cpu, *args)

    def verdict(self, cpu: str, *args: str, fits: bool = True) -> Any:
        return self.tool_json("pmudb", "check", "-c", cpu, *args, status=int(not fits))

    def test_mips_events_and_perf_configs(self) -> None:
        rows = facts("mips-events.tsv")
        cpus = {cpu["cpu"]: cpu for cpu in self.tool_json("pmudb", "cpus")}
        configs = 0
        for cpu in facts("mips-cpus.tsv"):
            ours = cpus[cpu["cpu"]]
            self.assertEqual(
                (ours["name"], ours["counters"], ours["events"], ours["default"]),
                (cpu["pretty_name"], int(cpu["counters"]), int(cpu["events"]), cpu["default_spec"]))
            theirs = [row for row in rows if row["cpu"] == cpu["cpu"]]
            for event, row in zip(self.listing(cpu["cpu"]), theirs, strict=True):
                code = int(row["hw_event" if "M3" in row["errata"] else "oprofile_code"], 0)
                self.assertEqual(essentials(event), (
                    row["name"], code, numbers(row["usable_counters"]), int(row["minimum"])))
                self.assertEqual(event["perf_config"] and int(event["perf_config"], 16),
                                 None if row["perf_raw"] == "-" else int(row["perf_raw"], 16))
                configs += row["perf_raw"] != "-"
        self.assertEqual((len(rows), configs), (727, 426))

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

    def test_power6_events(self) -> None:
        for event, row in zip(self.listing("power6"), facts("power6-events.tsv"), strict=True):
            self.assertEqual(essentials(event)[:3],
                             (row["name"], int(row["perf_raw"], 16), numbers(row["pmcs"], 1)))
            self.assertEqual(event.get("marked", False), row["marked"] == "yes")

    def test_power6_groups(self) -> None:
        members = self.listing("power6", "--groups")
        self.assertEqual(len(members), 793)
        self.assertEqual(essentials(members[0]), ("CYCLES", 1, [3], 10000))
        for index, row in enumerate(facts("power6-groups.tsv")):
            number = int(row["group"])
            names = [f"{row[f'pmc{n}_event']}_GRP{number}" for n in range(1, 5)]
            for counter, name in enumerate(names):
                self.assertEqual(essentials(members[1 + 4 * index + counter]), (
                    name, 16 * number + counter, [counter], int(row[f"pmc{counter + 1}_minimum"])))
            run = self.verdict("power6", *names)
            self.assertEqual({name: int(value, 16) for name, value in run["registers"].items()},
                             {name.upper(): int(row[name], 16)
                              for name in ("mmcr0", "mmcr1", "mmcra")})
            self.assertEqual([event["perf_config"] for event in run["events"]],
                             [row[f"pmc{n}_raw"] for n in range(1, 5)])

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
            for event, row in zip(self.listing(version), rows, strict=True):
                self.assertEqual(essentials(event)[:2], (row["name"], int(row["code"])))
                if version == "v66":
                    self.assertEqual(event["counters"], numbers(row["counters"]))
                    self.assertEqual(event.get("simulator_only", False),
                                     row["availability"] != "silicon")

    def test_nvidia_parts(self) -> None:
        parts: dict[tuple[str, str], list[dict[str, str]]] = {}
        for row in facts("nvidia-sm-events.tsv"):
            if row["in_mesa"] == "yes":
                parts.setdefault((row["sm"].rstrip("+"), row["event"]), []).append(row)
        for (cpu, name), rows in parts.items():
            run = self.verdict(cpu, name)
            counters = numbers(rows[0]["allowed_counters"])[:len(rows)]
            self.assertEqual(run["events"][0]["counters"], counters)
            self.assertEqual(run["events"][0].get("scale", 1), int(rows[0]["norm_num"]))
            for counter, row in zip(counters, rows):
                number = counter % 4 if cpu >= "SM30" else counter
                signals = [int(value, 16) >> (24 if cpu == "SM11" else 0)
                           for key, value in run["registers"].items()
                           if re.search(f"(SIGSEL|CONTROL){number}", key)]
                self.assertEqual(signals, [int(row["sig_sel"], 16)])
        matrix = self.tool_json("pmudb", "matrix", "nvidia")
        self.assertEqual(sum(len(row["cpus"]) for row in matrix), len(parts))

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
                    "compat": "ppc64/power6"}
        recordings = sorted((SHARED / "facts/cpuinfo").iterdir())
        self.assertGreater(len(recordings), 10)
        for path in recordings:
            found = self.tool_json("pmudb", "cpus", "--cpuinfo", path)[0]["cpu"]
            self.assertEqual(found, expected.get(path.stem.split("-")[-1], "linux/generic"), path)

    def test_descriptions_are_our_own(self) -> None:
        self.call(SHARED / "tools/own-words", SOURCE / "events")


if __name__ == "__main__":
    unittest.main()
