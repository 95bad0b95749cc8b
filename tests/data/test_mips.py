"""MIPS events and raw codes, against what guards/mips-raw.tsv keeps of Linux's driver."""
import guards
from guards import pmudb
from support import Case, main

COUNTERS = {row["cpu"]: int(row["counters"]) for row in guards.read("cpus")}

# By config: the event number, and the counters that Linux lets count it.
Rules = dict[int, tuple[int, list[int]]]


def linux_rules() -> dict[str, Rules]:
    rules: dict[str, Rules] = {}
    for row in guards.read("mips-raw"):
        first, last, number = (int(row[key], 16) for key in ("first", "last", "first_number"))
        start, step = {"any": (0, 1), "even": (0, 2), "odd": (1, 2)}[row["counters"]]
        counters = list(range(start, COUNTERS[row["cpu"]], step))
        rules.setdefault(row["cpu"], {}).update(
            {config: (number + config - first, counters) for config in range(first, last + 1)})
    return rules


def control_word(cpu: str, number: int) -> int:
    """For all modes without an interrupt. A BMIPS5000 counts for the threads that it is given."""
    return number << 5 | 0xf | (1 << 30 | 1 << 12 if cpu == "mips/BMIPS5000" else 0)


class Mips(Case):
    def test_listed_events_follow_the_driver(self) -> None:
        for cpu, rules in linux_rules().items():
            for event in pmudb("list", "-c", cpu):
                self.assertEqual(rules[int(event["perf_config"], 16)],
                                 (int(event["code"], 16) & 0x3ff, event["counters"]), event)

    def test_every_raw_config_that_the_driver_takes(self) -> None:
        for cpu, rules in linux_rules().items():
            seen = set()
            for run in pmudb("plan", "-c", cpu, *(f"r{config:x}" for config in rules))["runs"]:
                for event in run["events"]:
                    number, counters = rules[int(event["perf_config"], 16)]
                    counter, = event["counters"]
                    self.assertIn(counter, counters, event)
                    self.assertEqual(int(run["registers"][f"PerfCtl{counter}"], 16),
                                     control_word(cpu, number), event)
                    seen.add((number, *counters))
            self.assertEqual(seen, {(number, *counters) for number, counters in rules.values()})

    def test_raw_configs_reach_each_of_their_counters(self) -> None:
        for cpu, rules in linux_rules().items():
            for config in {min(rules), max(rules), max(rules) // 2, 0x8b} & set(rules):
                for avoided in (0, 1):
                    avoid = ",".join(map(str, range(avoided, COUNTERS[cpu], 2)))
                    run = pmudb("check", "-c", cpu, f"r{config:x}", "--avoid", avoid)
                    self.assertEqual(run["fits"], 1 - avoided in rules[config][1], (cpu, config))

    def test_other_configs_are_refused_rather_than_cut_short(self) -> None:
        for cpu, rules in linux_rules().items():
            neighbours = {config + step for config in rules for step in (-1, 1)} | {0x800}
            for config in neighbours - set(rules) - {-1}:
                self.assertFalse(pmudb("check", "-c", cpu, f"r{config:x}")["fits"], (cpu, config))

    def test_registers_decode_to_their_events(self) -> None:
        for row in guards.read("registers"):
            if row["cpu"] in linux_rules():
                found = pmudb("decode", "-c", row["cpu"], *row["registers"].split())
                self.assertIn(f"'{row['spec'].split(':')[0]}'", str(found), row)


if __name__ == "__main__":
    main()
