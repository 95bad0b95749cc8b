"""Plans of metrics, of braces, and of events that share extra registers."""
import random
from functools import cache
from itertools import combinations
from typing import Any, Callable

from support import Case, main


def fewest_runs(count: int, fits: Callable[[tuple[int, ...]], bool]) -> int:
    """By brute force, where @fits judges some of the items 0 to count - 1."""
    @cache
    def best(left: tuple[int, ...]) -> int:
        return min((1 + best(tuple(item for item in left[1:] if item not in others))
                    for size in range(len(left)) for others in combinations(left[1:], size)
                    if fits((left[0], *others))), default=0)
    return best(tuple(range(count)))


class Plans(Case):
    def plan(self, cpu: str, *args: object, status: int = 0) -> Any:
        return self.tool_json("pmudb", "plan", "-c", cpu, *args, status=status)

    def runs(self, cpu: str, *args: object) -> list[set[str]]:
        return [{event["spec"] for event in run["events"]} for run in self.plan(cpu, *args)["runs"]]

    def test_every_metric_is_in_one_run_or_is_said_not_to_be(self) -> None:
        for cpu in (row["cpu"] for row in self.tool_json("pmudb", "cpus")):
            metrics = self.tool_json("pmudb", "metrics", "-c", cpu)
            if not metrics:
                continue
            plan = self.plan(cpu, "-M", "*", "--simulator")
            runs = [{event["spec"] for event in run["events"]} for run in plan["runs"]]
            for metric, place in zip(metrics, plan["metrics"], strict=True):
                self.assertEqual((place["run"] is not None, place["runs"]),
                                 (metric["runs"] == 1, metric["runs"]))
                held = set().union(*runs) if place["run"] is None else runs[place["run"]]
                self.assertLessEqual(set(metric["events"]), held, (cpu, metric["name"]))

    def test_eight_metrics_equal_brute_force(self) -> None:
        rng = random.Random(13)
        for cpu in "74K", "34K", "power6", "v79", "sm30", "r12000":
            whole = [metric for metric in self.tool_json("pmudb", "metrics", "-c", cpu)
                     if metric["runs"] == 1]
            chosen = rng.sample(whole, 8)

            @cache
            def fits(some: tuple[int, ...]) -> bool:
                if len(some) > 2 and not all(map(fits, combinations(some, len(some) - 1))):
                    return False
                specs = sorted({event for i in some for event in chosen[i]["events"]})
                return len(self.runs(cpu, "--simulator", *specs)) == 1

            plan = self.plan(cpu, "--simulator", "-M", ",".join(row["name"] for row in chosen))
            self.assertEqual((len(plan["runs"]), plan["proven_shortest"]),
                             (fewest_runs(8, fits), True), cpu)

    def test_braces_share_a_run_and_their_events(self) -> None:
        self.assertEqual(self.runs("34K", "{CYCLES,DTLB_MISSES}", "{CYCLES", "ITLB_MISSES},r0"),
                         [{"CYCLES", "DTLB_MISSES"}, {"CYCLES", "ITLB_MISSES"}])
        self.assertEqual(len(self.runs("74K", "{CYCLES,DCACHE_MISSES},{CYCLES,INSTRUCTIONS}")), 1)
        self.assertEqual(self.plan("34K", "CYCLES", "{?TLB_MISSES}", status=1)["conflict"],
                         ["ITLB_MISSES", "DTLB_MISSES"])
        self.tool("pmudb", "check", "-c", "34K", "{CYCLES,DTLB_MISSES}", "{CYCLES}")
        for bad in "{CYCLES", "CYCLES}", "{}", "{{CYCLES}}":
            for command in "check", "plan":
                self.assertIn("braces",
                              self.tool("pmudb", command, "-c", "34K", bad, status=2).stderr)

    def test_a_metric_that_needs_several_runs_says_so(self) -> None:
        self.assertIn("PAPI_TLB_TL needs 2 runs",
                      self.tool("pmudb", "plan", "-c", "24K", "-M", "PAPI_TLB_TL").stdout)
        self.assertIn("PAPI_TLB_TL alone needs 2 runs",
                      self.tool("pmudb", "check", "-c", "24K", "-MPAPI_TLB_TL", status=1).stdout)
        self.assertIn("did you mean summary",
                      self.tool("pmudb", "plan", "-c", "24K", "-M", "sumary", status=1).stderr)

    def write_x86(self, events: list[tuple[str, int, bool]]) -> None:
        """Each has its counters, a value for one of two registers or 0, and whether it is alone."""
        self.write("x86/c/cpu", "model counters:4 : C\npmu kind:x86\n")
        self.write("x86/c/events", "".join(f"event:{i + 1:#x} counters:{counters} name:E{i} : e\n"
                                           for i, (counters, _, _) in enumerate(events)))
        self.write("x86/c/traits", "".join(
            f"event name:E{i} alone:{'yes' if alone else 'no'}"
            + (f" msr:0x1a6,0x1a7 config1:{value:#x}\n" if value else "\n")
            for i, (_, value, alone) in enumerate(events)))

    def test_names_with_one_config1_are_paired(self) -> None:
        events = [("0,1,2,3", 1 + i // 2, False) for i in range(1000)]
        random.Random(1).shuffle(events)
        self.write_x86(events + [("0,1,2,3", 0, True)] * 5)
        plan = self.plan("x86/c", "--events-dir", self.scratch, "--all")
        self.assertEqual((len(plan["runs"]), plan["lower_bound"]), (255, 255))

    def test_bounds_by_registers_are_true(self) -> None:
        rng = random.Random(2)
        for _ in range(60):
            events = [(rng.choice(["0,1,2,3", "0,1,2,3", "0,1"]), rng.randrange(6),
                       not rng.randrange(7)) for _ in range(8)]

            def fits(some: tuple[int, ...]) -> bool:
                counters, values, alone = zip(*(events[i] for i in some))
                return len(some) == 1 or (len(some) <= 4 and counters.count("0,1") <= 2
                                          and len(set(values) - {0}) <= 2 and not any(alone))

            self.write_x86(events)
            plan = self.plan("x86/c", "--events-dir", self.scratch, "--all")
            self.assertEqual((len(plan["runs"]), plan["lower_bound"]), (fewest_runs(8, fits),) * 2)


if __name__ == "__main__":
    main()
