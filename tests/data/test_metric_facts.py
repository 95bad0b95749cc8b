"""The built-in metrics, and Linux's generic names, against the reference tables."""
import math
import re

import guards
from evaluation import our_values, random_counts
from formulas import evaluate, parse
from support import Case, facts, main, needs_shared

# Where we depart from a source's formula, as docs/metrics.md explains. None: left out.
DEPARTURES = {
    ("ppc64/power6", "PAPI_L3_DCM"): "PM_DATA_FROM_L3MISS",
    ("ppc64/power6", "PAPI_L3_LDM"): "PM_DATA_FROM_L3MISS",
    ("ppc64/power6", "PAPI_STL_ICY"): "PM_RUN_CYC - PM_1PLUS_PPC_DISP",
    ("ppc64/power6", "PAPI_BR_PRC"): "PM_BR_PRED - PM_BR_MPRED",
    ("mips/20K", "PAPI_L1_ICA"): None,
    ("mips/5K", "PAPI_MEM_SCY"): None,
    ("mips/vr5432", "PAPI_TOT_INS"): "2 * INSTRUCTIONS_EXECUTED",
    ("nvidia/sm30", "warp_execution_efficiency"): None,
}
TRUER_THAN_LINUX = {"L1_DCACHE_LOADS": "DCACHE_LOAD_ACCESSES", "ITLB_LOAD_MISSES": "IUTLB",
                    "L1_DCACHE_LOAD_MISSES": "LOAD_MISS_INSNS",
                    "L1_DCACHE_STORE_MISSES": "STORE_MISS_INSNS"}
CORES: dict[str, list[str]] = {
    "loongson3-type1": ["loongson3a1000"], "loongson3-type2": ["loongson3a2000"],
    "loongson3-type3": ["loongson3a4000"], "octeon": ["octeon", "octeon2", "octeon3"],
    "loongson1": [], "XLP": []}


def formulas() -> list[guards.Row]:
    rows = [row | {"metric": row["preset"], "status": row["remark"], "unit": ""}
            for row in facts("papi-presets.tsv") if row["cpu"] != "*"]
    rows += [row | {"metric": row["metric"].replace("_wrap", "_warp"), "status": row["remark"]}
             for row in facts("nvidia-metrics.tsv")]
    return rows + facts("power6-metrics.tsv") + facts("hexagon-metrics.tsv")


@needs_shared
class MetricFacts(Case):
    def test_every_formula_equals_an_independent_evaluation(self) -> None:
        ours = {(row["cpu"], row["name"]): row for row in guards.read("metrics")}
        compared = 0
        for row in formulas():
            key = row["cpu"], row["metric"]
            formula = DEPARTURES.get(key, row.get("corrected", "-"))
            if formula is None:
                self.assertNotIn(key, ours)
                continue
            if formula == "-":
                self.assertNotRegex(row["status"], "^(probably )?wrong", key)
                formula = row["formula"]
            scale = 100 if (row["unit"], ours[key]["unit"]) == ("ratio", "%") else 1
            for seed in range(5):
                counts = random_counts(row["cpu"], seed)
                # The table supposes six threads where we take all eight.
                counts.update({name: 0 for name in counts if re.match("CYCLES_[78]_THREAD", name)})
                value = our_values(row["cpu"], counts)[row["metric"]]
                expected = scale * evaluate(parse(formula), counts.__getitem__)
                self.assertTrue(math.isclose(value, expected), (key, value, expected))
            compared += 1
        self.assertEqual(compared, 339)

    def test_doubts_are_marked(self) -> None:
        ours = {(row["cpu"], row["name"]): row["accuracy"] for row in guards.read("metrics")}
        for row in formulas():
            on_power6 = "|wrong|assumed" if row["cpu"] == "ppc64/power6" else ""
            if re.match("loose|probably wrong" + on_power6, row["status"]):
                self.assertNotEqual(ours[row["cpu"], row["metric"]], "exact", row)

    def test_presets_are_papis(self) -> None:
        known = {row["preset"] for row in facts("papi-presets.tsv")}
        for row in guards.read("metrics"):
            self.assertEqual(row["name"] in known, row["groups"] == "papi", row)

    def test_generic_names_are_linuxs_where_those_are_true(self) -> None:
        for row in facts("linux-generic.tsv"):
            for model in CORES.get(row["cpu"], [row["cpu"]]):
                cpu = model if "/" in model else f"mips/{model}"
                found = [event for event in guards.of_cpu("events", cpu)
                         if row["generic"] in guards.names_of(event)]
                # POWER6's CYCLES is oprofile's name for a place in group 1.
                if row["remark"] == "-" and (cpu, row["generic"]) != ("ppc64/power6", "CYCLES"):
                    self.assertTrue(found or row["generic"] == "BUS_CYCLES", row)
                for event in found:
                    if event["name"] == TRUER_THAN_LINUX.get(row["generic"]):
                        continue
                    self.assertTrue(event["name"] == row["event"]
                                    or event["perf_config"] == row["perf_raw"], row)
                    # Only conditional branches look up the predictor.
                    if row["generic"] != "BRANCH_LOADS":
                        self.assertNotRegex(row["remark"], "wrong|share the event| only", row)


if __name__ == "__main__":
    main()
