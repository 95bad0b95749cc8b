"""The built-in metrics: their values, and what portable names promise."""
import math

import guards
from evaluation import our_values, random_counts
from formulas import evaluate, parse
from guards import pmudb
from support import SOURCE, Case, main

PORTABLE = {"ipc": ("instructions/cycle", "summary"), "cpi": ("cycles/instruction", "summary"),
            "branch_miss_rate": ("%", "branch"), "l1d_miss_rate": ("%", "cache"),
            "l1i_miss_rate": ("%", "cache"), "l2_miss_rate": ("%", "cache"),
            "dtlb_miss_rate": ("%", "tlb"), "itlb_miss_rate": ("%", "tlb")}
CPUS = [row["cpu"] for row in guards.read("cpus")]


def guarded_value(cpu: str, name: str, counts: dict[str, int]) -> float:
    # A define comes from the CPU's own directory, or else from the only one that has it.
    defines = sorted(guards.read("defines"), key=lambda row: row["directory"] != cpu)
    for row in guards.of_cpu("metrics", cpu) + defines:
        if row["name"] == name:
            tree = parse(row["formula"])
            return evaluate(tree, lambda part: guarded_value(cpu, part, counts))
    return counts[name]


class Metrics(Case):
    def test_values_equal_an_independent_evaluation(self) -> None:
        for cpu in CPUS:
            for seed in range(3):
                counts = random_counts(cpu, seed)
                ours = our_values(cpu, counts)
                self.assertEqual(list(ours), [row["name"] for row in guards.of_cpu("metrics", cpu)])
                for name, value in ours.items():
                    expected = guarded_value(cpu, name, counts)
                    self.assertTrue(math.isclose(value, expected), (cpu, name, value, expected))

    def test_a_name_has_one_unit_everywhere(self) -> None:
        units = {name: unit for name, (unit, _) in PORTABLE.items()}
        for row in guards.read("metrics"):
            self.assertEqual(units.setdefault(row["name"], row["unit"]), row["unit"], row)
            if row["name"] in PORTABLE:
                self.assertIn(PORTABLE[row["name"]][1], row["groups"].split(","), row)
            if row["name"].endswith("_miss_rate"):
                self.assertEqual(row["unit"], "%", row)
                self.assertTrue(row["formula"].startswith("100 * "), row)

    def test_cpi_is_the_inverse_of_ipc(self) -> None:
        # Only the oldest NVIDIA chips count no cycles.
        for cpu in set(CPUS) - {"nvidia/sm11"}:
            values = our_values(cpu, random_counts(cpu, 0))
            self.assertAlmostEqual(values["ipc"] * values["cpi"], 1, msg=cpu)

    def test_every_cpu_can_count_its_summary_and_all_else(self) -> None:
        for cpu in CPUS:
            every = ",".join(row["name"] for row in guards.of_cpu("metrics", cpu))
            for names in ("summary", every):
                self.assertTrue(pmudb("plan", "-c", cpu, "-M", names)["runs"], cpu)

    def test_the_manual_says_which_cpus_have_what(self) -> None:
        page = (SOURCE / "docs/metrics.md").read_text()
        table = page.split("## Which CPUs have what")[1].split("Further groups")[0]
        stated = {}
        for line in table.splitlines():
            cells = [cell.strip() for cell in line.split("|")[1:-1]]
            if cells and cells[0].startswith("`"):
                stated.update({model.strip("` "): cells[1:] for model in cells[0].split(",")})
        marks = {"exact": "yes", "approximate": "near", "assumed": "assumed"}
        actual = {}
        for cpu in CPUS:
            rows = guards.of_cpu("metrics", cpu)
            has = {row["name"]: marks[row["accuracy"]] for row in rows}
            sizes = [sum(group in row["groups"].split(",") for row in rows)
                     for group in ("stalls", "papi")]
            cells = [has.get(name, "") for name in PORTABLE if name != "cpi"]
            actual[cpu.split("/")[1]] = cells + [str(size or "") for size in sizes]
        self.assertEqual(stated, actual)


if __name__ == "__main__":
    main()
