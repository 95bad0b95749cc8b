"""The database and its answers, against the tables in guards/. Needs nothing from outside."""
import difflib
import itertools
import re

import guards
from guards import pmudb
from support import Case, main


def nvidia_words(cpu: str, counter: int, part: dict[str, int]) -> dict[str, int]:
    """What Mesa writes for one part of an event."""
    if cpu == "nvidia/sm11":
        function = (0xaaaa, 0xcccc, 0xf0f0, 0xff00)[counter]
        return {f"CONTROL{counter}":
                part["signal"] << 24 | function << 8 | part["unit"] << 4 | part["mode"]}
    operation = part["function"] << 4 | part["mode"]
    if cpu < "nvidia/sm30":
        return {f"SIGSEL{counter}": part["signal"], f"OP{counter}": operation,
                f"SRCSEL{counter}": part["source"] | counter * 0x01010101 & part["source_mask"]}
    return {f"{'AB'[counter // 4]}_SIGSEL{counter % 4}": part["signal"],
            f"SRCSEL{counter}": part["source"] + 0x02108421 * (counter % 4),
            f"FUNC{counter}": operation}


class Guards(Case):
    def test_all_tables_are_as_recorded(self) -> None:
        for table in guards.TABLES:
            recorded = (guards.GUARDS / f"{table}.tsv").read_text().splitlines()
            observed = guards.observe(table).splitlines()
            if observed != recorded:
                changes = difflib.unified_diff(recorded, observed, f"guards/{table}.tsv", "events/",
                                               n=0, lineterm="")
                self.fail("\n".join([*itertools.islice(changes, 40), "", str(guards.__doc__)]))

    def test_files_pass_lint(self) -> None:
        # The loader mends some mistakes, such as a MIPS code on the wrong counters.
        self.assertEqual(self.tool_json("pmudb", "lint", guards.EVENTS), [])

    def test_simulator_events_list_every_counter(self) -> None:
        # No program prints these, since no real counter takes the events.
        listed = re.findall(r"counters:(\S+) .*?name:(\S+)",
                            (guards.EVENTS / "hexagon/v66/events").read_text())
        simulated = {row["name"] for row in guards.of_cpu("events", "hexagon/v66")
                     if "simulator_only" in row["traits"]}
        self.assertEqual({counters for counters, name in listed if name in simulated},
                         {"0,1,2,3,4,5,6,7"})

    def test_detection(self) -> None:
        for number, row in enumerate(guards.read("detection")):
            path = self.write(str(number), row["cpuinfo"].replace(" | ", "\n") + "\n")
            self.assertEqual(pmudb("cpus", "--cpuinfo", str(path))[0]["cpu"], row["cpu"], row)

    def test_nvidia_parts_reach_their_registers(self) -> None:
        for (cpu, name), rows in itertools.groupby(guards.read("nvidia-parts"),
                                                   lambda row: (row["cpu"], row["name"])):
            run = pmudb("check", "-c", cpu, name, "--avoid", "0" if cpu < "nvidia/sm30" else "0,4")
            expected = {}
            for counter, row in zip(run["events"][0]["counters"], rows, strict=True):
                part = {tag: int(row[tag], 0) for tag in guards.SELECTS if row[tag] != "-"}
                expected.update(nvidia_words(cpu, counter, part))
            self.assertEqual({key: int(word, 16) for key, word in run["registers"].items()},
                             expected, (cpu, name))

    def test_power6_further_codes_decode(self) -> None:
        rows = [row for row in guards.read("events") if "other_codes" in row["traits"]]
        self.assertTrue(rows)
        for row in rows:
            for code in guards.pairs(row["traits"])["other_codes"].split(","):
                self.assertIn(f"'{row['name']}'", str(pmudb("decode", "-c", row["cpu"], code)))

    def test_power6_says_nothing_of_power7s_speculative_counts(self) -> None:
        found = pmudb("list", "-c", "power6", "PM_PMC")
        saved = [event for event in found if event["name"].endswith(("_SAVED", "_REWIND"))]
        self.assertEqual(len(saved), 4)
        self.assertNotIn("speculative", str(saved))

    def test_hexagon_stall_causes_are_found_as_stalls(self) -> None:
        for cpu in ("v66", "v73", "v79"):
            codes = {int(event["code"], 16) for event in pmudb("list", "-c", cpu, "stall")}
            self.assertLessEqual(set(range(0xe5, 0xf0)), codes, cpu)


if __name__ == "__main__":
    main()
