"""perf's metrics, on the way in and out."""
import json
from pathlib import Path

from conversions import ConversionCase, Entry
from support import main


def event(name: str, code: str, **keys: str) -> Entry:
    return {"EventName": name, "EventCode": code, "Counter": "0,1,2,3", **keys}


def metric(name: str, formula: str, **keys: str) -> Entry:
    return {"MetricName": name, "MetricExpr": formula, **keys}


EVENTS = [
    event("A.X", "0x10", UMask="0x1"), event("B", "0x20"),
    {"EventName": "CPU_CLK_UNHALTED.THREAD", "UMask": "0x2", "Counter": "Fixed counter 1"},
    {"EventName": "TOPDOWN.SLOTS", "UMask": "0x4", "Counter": "Fixed counter 3"},
    {"EventName": "UNC_M", "EventCode": "0x1", "Unit": "iMC"},
]
METRICS = [
    metric("Share", "a.x / B", MetricGroup="Top level;Mem", ScaleUnit="100% of B",
           BriefDescription="A in\nB"),
    metric("Twice", "2 * share if #SMT_on else\n1e3"),
    metric("Edges", r"cpu@A.X\,cmask\=16\,edge@ + cpu@B@k + B:u"),
    metric("B", "B / cycles / duration_time"),
    metric("Busy", "cpu@B@ / msr@tsc@"),
    metric("Retiring", r"topdown\-retiring / 4"),
]
COUNTS = ("A.X=10 B=40 A.X.cmask_0x10.edge=1 B:::1:0=20 B:::0:1=300 CPU_CLK_UNHALTED.THREAD=5 "
          "topdown-retiring=12 TOPDOWN.SLOTS=99 #smt_on=1 #seconds=2 #tsc=80").split()


class Metrics(ConversionCase):
    def run_import(self, *entries: Entry) -> str:
        self.out = self.scratch / "x86/out"
        return self.pmudb("import", "--from", "perf-json", "-o", self.out,
                          self.write_json("in/x86/m/a.json", *EVENTS, *entries))

    def values(self, directory: Path, *counts: str) -> dict[str, float]:
        return {row["name"]: row["value"] for row in
                self.tool_json("pmudb", "eval", "--events-dir", directory, *counts)}

    def test_values_units_and_events(self) -> None:
        self.assertIn("6 metrics, and 2 more events", self.run_import(*METRICS))
        # As in perf, the metric B hides the event B from the others.
        self.assertEqual(self.values(self.out, *COUNTS), {
            "Share": 250, "Twice": 5, "Edges": 321, "B": 4, "Busy": 0.5, "Retiring": 3})
        share = self.tool_json("pmudb", "metrics", "--events-dir", self.out)[0]
        self.assertEqual([share[key] for key in ("groups", "unit", "description")],
                         [["Top_level", "Mem"], "% of B", "A in B"])
        events = self.events(self.out)
        self.assertEqual(events["A.X.cmask_0x10.edge"]["perf_config"], "0x10040110")
        self.assertEqual(events["topdown-retiring"]["perf_config"], "0x8000")
        self.assertEqual(self.pmudb("check", "--events-dir", self.out, "--perf", "topdown-retiring",
                                    "TOPDOWN.SLOTS").splitlines()[0], "{r400,r8000}")

    def test_the_rest_is_counted_by_cause(self) -> None:
        report = self.run_import(
            metric("Go od", "B"), metric("Go_od", "A.X"),
            metric("Memory", "UNC_M / B"), metric("Uses", "2 * Memory"),
            metric("Sleep", r"cstate_core@c6\-residency@"), metric("Box", "1", Unit="iMC"),
            metric("Hex", "0x10 * B"),
            metric("Typo", "C"), metric("Maybe", r"cycles\-t if has_event(cycles\-t) else 0"),
            metric("Term", r"cpu@B\,in_tx\=1@"), metric("Wide", r"cpu@B\,cmask\=256@"),
            metric("Open", "(B"), metric("Ping", "Pong"), metric("Pong", "Ping"),
            metric("Comment", "B # 2"), metric("", "B"), metric("Call", "f(B)"))
        for words in ("16 metrics", "another PMU: 4", "unknown event: 3", "pmudb lacks: 2",
                      "circular: 6", "repeat a name: 1"):
            self.assertIn(words, report)
        self.assertEqual(self.values(self.out, "B=3"), {"Go_od": 3})

    def test_old_metrics_do_not_stay(self) -> None:
        self.run_import(*METRICS)
        self.run_import()
        self.assertFalse((self.out / "metrics").exists())

    def test_they_come_back_from_both_exports(self) -> None:
        self.run_import(*METRICS[:3], *METRICS[4:])
        for form in ("oprofile", "perf-json"):
            self.pmudb("export", "--format", form, "--events-dir", self.out,
                       "-o", self.scratch / form)
        self.pmudb("import", "--from", "perf-json", self.scratch / "perf-json",
                   "-o", self.scratch / "back")
        for back in ("oprofile", "back"):
            self.assertEqual(self.values(self.scratch / back, *COUNTS),
                             self.values(self.out, *COUNTS))
        entries = json.loads((self.scratch / "perf-json/x86/out/pmudb.json").read_text())
        self.assertIn("A.X.cmask_0x10.edge + B:k + B:u", [e.get("MetricExpr") for e in entries])

    def test_built_in_metrics_are_exported(self) -> None:
        self.pmudb("export", "--format", "oprofile", "-o", self.scratch)
        for cpu in ("mips/74K", "hexagon/v66", "nvidia/sm30"):
            ours, back = ([[row[key] for key in ("name", "groups", "unit", "events", "accuracy")]
                           for row in self.tool_json("pmudb", "metrics", "-c", cpu, *source)]
                          for source in ((), ("--events-dir", self.scratch)))
            self.assertTrue(ours)
            self.assertEqual(back, ours)


if __name__ == "__main__":
    main()
