"""pmucount -M, where every hardware event counts page faults."""
import csv
import json
import os
import shutil

from counting import HERE, PAGES, CountingCase
from profiling import AS_NOBODY, needs_other_user, needs_perf_events
from support import main, needs_root

METRICS = """\
input name:lanes
metric name:ab groups:summary unit:percent scale:100 = A / (A + 3 * B) : Test
metric name:ac groups:summary accuracy:approximate = A / C : Test
metric name:wide = (A + B + C) / A : Test
metric name:none = A / (A - B) : Test
metric name:rate = A / #seconds / #lanes : Test
metric name:cyclic = A / #cycles : Test
"""


@needs_perf_events
class Metrics(CountingCase):
    def setUp(self) -> None:
        super().setUp()
        self.cpu = self.table("a", {"A": 1, "B": 2, "C": 3, "CYCLES": 4}, metrics=METRICS)

    def test_a_metrics_events_share_a_group(self) -> None:
        rows = self.fake_rows(*self.cpu, "-M", "summary", *PAGES)
        self.assertEqual(list(rows)[:5], ["A", "B", "C", "ab", "ac"])
        self.assertEqual((rows["ab"]["value"], rows["ac"]["value"]), (25, 1))
        codes = [line.split()[0] for line in self.opened]
        self.assertEqual([line.split()[1] for line in self.opened], ["leader", "member"] * 2)
        self.assertCountEqual([sorted(codes[:2]), sorted(codes[2:])],
                              [["0x1", "0x2"], ["0x1", "0x3"]])

    def test_each_metric_uses_the_counts_of_its_own_run(self) -> None:
        state = self.write("pages", "2000")
        script = f"n=$(cat {state}); echo 20000 > {state}; exec {PAGES[0]} pages $n"
        rows = self.fake_rows(*self.cpu, "-M", "ab,ac", "--repeat-runs", "sh", "-c", script)
        self.assertEqual((rows["ab"]["value"], rows["ac"]["value"]), (25, 1))

    def test_a_metric_that_needs_two_runs_says_so(self) -> None:
        done = self.modelled(*self.cpu, "-M", "wide", *PAGES)
        self.assertIn("the events of wide do not fit", done.stderr)
        self.assertRegex(done.stderr, r" 3  wide")

    def test_no_value_has_a_reason(self) -> None:
        rows = self.fake_rows(*self.cpu, "-M", "none,ac,rate", "true", lacks=3)
        for name, words in ("none", "zero"), ("ac", "C"), ("rate", "lanes"):
            self.assertIsNone(rows[name]["value"])
            self.assertIn(words, rows[name]["reason"])
        done = self.modelled(*self.cpu, "-M", "rat", "true", status=1)
        self.assertIn("did you mean", done.stderr)

    def test_inputs(self) -> None:
        rows = self.fake_rows(*self.cpu, "-M", "rate,cyclic", "--input", "lanes=4", *PAGES)
        self.assertAlmostEqual(rows["rate"]["value"],
                               rows["A"]["count"] / rows["duration_time"]["count"] * 1e9 / 4, 2)
        self.assertEqual(rows["cyclic"]["value"], 1)

    def test_the_summary_is_shown_where_it_can_be_counted(self) -> None:
        rows = self.fake_rows(*self.cpu, "true", lacks=3)
        self.assertEqual([name in rows for name in ("ab", "ac", "C")], [True, False, False])

    @needs_root
    def test_idle_time_is_not_taken_for_use(self) -> None:
        self.assertIsNone(self.fake_rows("-s", "-e", "FAULTS", "-M", "cpus_used",
                                         "true")["cpus_used"]["value"])
        rows = self.fake_rows("-s", "true")
        self.assertEqual([name in rows for name in ("ipc", "clock_rate")], [True, False])

    @needs_other_user
    def test_user_modes_cycles_are_not_divided_by_the_whole_time(self) -> None:
        self.open_to_nobody("pmucount")
        done = self.call(self.copy(HERE / "pmucount", "modelled"), "-M", "clock_rate,ipc", "true",
                         env=os.environ | {"FAKE_PMU_LOG": str(self.scratch / "log")}, **AS_NOBODY)
        self.assertRegex(done.stderr, r"(?s)clock_rate cannot use .* -  clock_rate .* 1  ipc")

    def test_generic_metrics_make_small_groups(self) -> None:
        self.fake("-M", "ipc,cpi,branch_miss_rate", "true")
        self.assertEqual(self.opened, ["0x1 leader", "0 member", "0x5 leader", "0x4 member"])

    def test_formats(self) -> None:
        args = [*self.cpu, "-M", "summary", *PAGES]
        self.assertRegex(self.fake(*args), r" 25  ab  \(percent\)\n +1  ac  \(approximate\)\n")
        rows = csv.DictReader(self.fake("--csv", *args).splitlines())
        self.assertEqual([(row["name"], row["value"]) for row in rows if row["kind"] == "metric"],
                         [("ab", "25"), ("ac", "1")])
        text = self.fake("--format", "prometheus", *args)
        self.assertIn('pmu_metric{metric="ab",unit="percent"} 25\n', text)
        if shutil.which("promtool"):
            self.call("promtool", "check", "metrics", input=text)

    def test_pmudb_eval_reads_the_json(self) -> None:
        path = self.write("counts.json", self.fake("--json", *self.cpu, "-M", "ab", *PAGES))
        row, = self.tool_json("pmudb", "eval", *self.cpu, "-M", "ab", path)
        self.assertEqual(row["value"], 25)

    def test_intervals(self) -> None:
        rows = json.loads(self.fake("--json", *self.cpu, "-M", "ab", "-I", 10, "sleep", 0.5))
        # A and B are read a moment apart, so they may differ while the command starts.
        for a, b, ab in zip(rows[::3], rows[1::3], rows[2::3], strict=True):
            whole = a["count"] + 3 * b["count"]
            self.assertAlmostEqual(ab["value"], 100 * a["count"] / whole if whole else None, 5)
        self.assertEqual({row["value"] is None for row in rows[2::3]}, {True, False})


if __name__ == "__main__":
    main()
