"""The metrics file: what it means, how people save it, and its mistakes."""
import re
from typing import Any

from support import Case, main

EVENTS = """\
event:0x1 counters:0,1 name:CYCLES
event:0x2 counters:0,1 name:INSNS
event:0x3 counters:0,1 um:kinds name:LOADS
event:0x4 counters:0,1 name:odd-name.x
"""
MASKS = "name:kinds type:exclusive default:0x1\n\t0x1 extra: near x\n\t0x2 extra: far x\n"
METRICS = """\
# Rates.
metric name:ipc groups:summary,core unit:"per cycle" = INSTRUCTIONS / CYCLES : Work: how much

define name:all accuracy:assumed = LOADS + LOADS::far # Both kinds.
metric name:far groups:summary unit:% scale:100 = LOADS::far / all : Distant loads
"""


class File(Case):
    def make(self, metrics: str | bytes) -> None:
        for name, content in {"events": EVENTS, "unit_masks": MASKS, "metrics": metrics,
                              "traits": "alias name:INSTRUCTIONS of:INSNS\n"}.items():
            assert isinstance(content, str | bytes)
            self.write(f"soc/cpu/{name}", content)

    def ask(self, *args: str, cpu: str = "soc/cpu") -> Any:
        return self.tool_json("pmudb", *args, "--events-dir", self.scratch, "-c", cpu)

    def value(self, metric: str, *counts: str, cpu: str = "soc/cpu") -> Any:
        return self.ask("eval", "-M", metric, *counts, cpu=cpu)[0]["value"]

    def findings(self, metrics: str) -> list[tuple[str, int, int]]:
        self.make(metrics)
        return [(finding["id"], finding["line"], finding["column"])
                for finding in self.tool_json("pmudb", "lint", self.scratch, status=1)]

    def test_what_a_line_says(self) -> None:
        self.make(METRICS)
        ipc, far = self.ask("metrics")
        keys = "groups", "unit", "formula", "events", "description"
        self.assertEqual([ipc[key] for key in keys],
                         [["summary", "core"], "per cycle", "INSTRUCTIONS / CYCLES",
                          ["INSNS", "CYCLES"], "Work: how much"])
        self.assertEqual((ipc["accuracy"], far["accuracy"]), ("exact", "assumed"))
        self.assertEqual(self.value("far", "LOADS=3", "LOADS::far=1"), 25)

    def test_ways_of_saving_change_nothing(self) -> None:
        def listing(text: str) -> Any:
            self.make(text)
            return [metric | {"formula": "".join(metric["formula"].split())}
                    for metric in self.ask("metrics")]

        clean = listing(METRICS)
        for old, new in [("\n", "\r\n"), ("\n", "\r"), (r"\A", "\ufeff"), (r"\n\Z", ""),
                         (r"\Z", "\x1a"), ("\n", " \t\n"), ("(?m)^", "  "), (" ", "\u00a0"),
                         (" / ", "/"), (" = ", " ="), (" = ", "= "), (" = ", "="), (" : ", ": "),
                         (" : ", " :"), (" = ", "\t=\t"), ("name:", "NAME: "),
                         ("summary,", "summary, "), ("metric ", "Metric ")]:
            self.assertEqual(listing(re.sub(old, new, METRICS)), clean, (old, new))

    def test_names(self) -> None:
        self.make("metric name:INSNS scale:10 = INSNS + 1\n"
                  "metric name:twice = 2 * INSNS\n"
                  "metric name:event = insns + TWICE\n"
                  "metric name:odd = odd\\-name.x - r1\n"
                  "metric name:one = LOADS + LOADS::near + LOADS:0:1 + LOADS:::1:0\n")
        self.assertEqual([self.value(name, "INSNS=4") for name in ("INSNS", "twice", "event")],
                         [50, 10, 14])
        self.assertEqual(self.value("odd", "odd-name.x=9", "CYCLES=2"), 7)
        self.assertEqual(len(self.ask("metrics", "one")[0]["events"]), 2)

    def test_what_perf_settles_or_supplies(self) -> None:
        self.make("input name:Threads\n"
                  "metric name:a = NONE / 2 if has_event(NONE) else "
                  "CYCLES if has_event(CYCLES) else X\n"
                  "metric name:b = CYCLES / duration_time / #THREADS / source_count(CYCLES)\n"
                  "metric name:c = INSNS if strcmp_cpuid_str(0x410fd493) else CYCLES\n")
        self.assertEqual(self.value("a", "CYCLES=8"), 8)
        self.assertEqual(self.value("b", "CYCLES=8", "#seconds=2", "#threads=2"), 2)
        self.assertEqual(self.value("c", "CYCLES=8", "#cpuid_0x410fd493=0"), 8)

    def test_sharing(self) -> None:
        self.make("define name:width = 2\nmetric name:slots = width * CYCLES\ninclude:soc/common\n")
        self.write("soc/common/metrics", "metric name:busy = INSNS / slots\n")
        self.write("soc/wide/events", "include:soc/cpu\n")
        self.write("soc/wide/unit_masks", "include:soc/cpu\n")
        self.write("soc/wide/metrics", "define name:width = 4\n")
        self.assertEqual([self.value("busy", "INSNS=8", "CYCLES=2", cpu=cpu)
                          for cpu in ("soc/cpu", "soc/wide")], [2, 1])

    def test_mistakes(self) -> None:
        for formula, name, column in [
            ("CYCLES +", "syntax", 25), ("(CYCLES", "syntax", 24), ("CYCLES INSNS", "syntax", 24),
            ("CYCLES <= 1", "syntax", 25), ("CYCLES \u00d7 2", "syntax", 24),
            ("1,000", "syntax", 18),
            ("1 if CYCLES", "syntax", 28), ("sqrt(2)", "syntax", 17), ("min(1)", "syntax", 17),
            ("has_event(1 + A)", "syntax", 17), ("1e999", "bad-number", 17),
            ("#cylces", "unknown-name", 17), ("LOADS::nowhere", "unknown-name", 17),
            ("CYCLES:1000", "unknown-name", 17), ("1 if CYCLES else NONE", "unknown-name", 34),
            ("m + 1", "metric-cycle", 17),
        ]:
            self.assertEqual(self.findings(f"metric name:m = {formula}\nmetric name:n = 1\n"),
                             [(name, 1, column)], formula)
        for line, name in [("metric name:m : x", "syntax"), ("metric unit:% = 1", "missing-tag"),
                           ("metric name:m scale:-1 = 1", "bad-number"),
                           ("metric name:m accuracy:fair = 1", "bad-value"),
                           ("metric name:m groups:a,,b = 1", "bad-value"),
                           ("define name:m unit:% = 1", "unknown-tag"),
                           ("input name:x = 1", "syntax"), ("ipc = 1", "syntax"),
                           ("metric name:m = 1\ndefine name:m = 2", "redefined"),
                           ("include:soc/cpu", "include-cycle")]:
            self.assertEqual([finding[0] for finding in self.findings(line)], [name], line)

    def test_one_run_shows_every_unknown_name(self) -> None:
        self.assertEqual(self.findings("define name:m = X + Y\nmetric name:n = m * Z\n"),
                         [("unknown-name", *place) for place in ((1, 17), (1, 21), (2, 21))])

    def test_limits(self) -> None:
        def chain(count: int, formula: str) -> str:
            return "".join(f"metric name:m{n} = {formula.format(f'm{n + 1}')}\n"
                           for n in range(count)) + f"metric name:m{count} = CYCLES\n"

        for text in (chain(100, "{}"), chain(30, "{0} + {0}"), "metric name:m = " + "(" * 20000,
                     "metric name:m = CYCLES" + "+1" * 3000,
                     "metric name:m = " + "".join(f"CYCLES * {n} + (" for n in range(300))
                     + "1" + ")" * 300):
            self.assertEqual({finding[0] for finding in self.findings(text)}, {"limit"}, text[:60])
        self.make(chain(16, "{0} + {0}"))
        self.assertEqual(self.value("m0", "CYCLES=1"), 65536)


if __name__ == "__main__":
    main()
