"""`pmudb check` against Linux's POWER6 driver, which is made to claim QEMU's POWER9."""
import random
import re
import unittest
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from guest import Guest
from support import main
from trials import ALL_MODES, KERNEL_MODE, PERIOD, USER_MODE, Event, Trial, hold, listing

GUEST = Guest("ppc64el", "powerpc64le-linux-gnu",
              "qemu-system-ppc64 -M pseries,x-vof=on -cpu power9 -m 1G", "hvc0")
CPU = "ppc64/power6"
RANDOM_SETS = 1500
RULES = ["pmc", "count", "bus", "nest", "byte3", "modes", "sampling", "filter"]
# Of MMCR0, the modes and the interrupt enables. Its other bits change as the counters run.
COMPARED_BITS = {"MMCR0": 0x6000c001, "MMCR1": ~0, "MMCRA": ~0}

# mfpvr r9; srwi r9,r9,16; cmpwi r9,0x3e: the driver's test for a POWER6. A POWER9 has 0x4e.
VERSION_CHECK = bytes.fromhex("a6423f7d 3e842955 3e00092c")
POWER9_CHECK = bytes.fromhex("a6423f7d 3e842955 4e00092c")


def patched_kernel() -> Path:
    image = GUEST.debian_kernel("powerpc64le").read_bytes()
    if image.count(VERSION_CHECK) != 1:
        raise RuntimeError("this kernel's POWER6 driver checks the version in another way")
    kernel = GUEST.work / "vmlinux"
    kernel.write_bytes(image.replace(VERSION_CHECK, POWER9_CHECK))
    return kernel


def pools_of(rows: list[Any]) -> list[list[Any]]:
    """Events that are likely to meet each rule. Uniform picks would seldom meet some."""
    def having(mask: int, *values: int) -> list[Any]:
        return [row for row in rows if int(row["code"], 16) & mask in values]

    return [rows, having(0x700000, 0), having(0xf0000, 0x50000), having(0x3000, 0x3000),
            having(0xffffff, 0x2, 0x1e, 0x10000a, 0x10000e, 0x4000f4, 0x500009),
            [row for row in rows if "alternatives" in row]]


def random_trial(rng: random.Random, pools: list[list[Any]]) -> Trial:
    chosen = rng.choices(pools, k=2)
    periods = rng.choice([[0], [0], [PERIOD], [0, PERIOD]])
    modes = rng.choice([[ALL_MODES]] * 4 + [[USER_MODE], [KERNEL_MODE], [ALL_MODES, USER_MODE],
                                            [ALL_MODES, USER_MODE, KERNEL_MODE]])
    rows = [rng.choice(rng.choice(chosen)) for _ in range(rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 7]))]
    return Trial(rng.choice(["task", "cpu"]), [
        Event(row["name"], row["perf_config"], rng.choice(periods), rng.choice(modes))
        for row in rows])


def group_trials() -> list[Trial]:
    members = [row for row in listing(CPU, "--groups") if "_GRP" in row["name"]]
    return [Trial("cpu", [Event(row["name"], row["perf_config"]) for row in group])
            for _, group in groupby(members, itemgetter("group"))]


def difference(trial: Trial, register: str) -> int:
    """The bits in which the kernel's value differs from ours."""
    return (int(re.findall(rf"{register}: (\w+)", trial.as_placed)[0], 16)
            ^ int(trial.verdict["registers"][register], 16))


class Power6(unittest.TestCase):
    start: str
    trials: list[Trial]
    fitting: list[Trial]
    groups: list[Trial]
    twins: list[Trial]

    @classmethod
    def setUpClass(cls) -> None:
        rows = listing(CPU)
        rng = random.Random(6)
        pools = pools_of(rows)
        cls.trials = [random_trial(rng, pools) for _ in range(RANDOM_SETS)]
        cls.trials += [Trial("cpu", [Event(row["name"], row["perf_config"])]) for row in rows]
        # The modes must not come from an event on PMC5, which ignores them.
        cls.trials += [Trial("task", [Event("PM_RUN_INST_CMPL", "0x500009"),
                                      Event("PM_FLUSH", "0x100010", modes=modes)])
                       for modes in (USER_MODE, KERNEL_MODE)]
        configs = {row["name"]: row["perf_config"] for row in rows}
        cls.twins = [Trial("cpu", [Event(name, configs[name]) for name in names])
                     for names in (("PM_THRD_PRIO_0_CYC", "PM_THRD_PRIO_DIFF_1or2_CYC"),
                                   ("PM_THRD_PRIO_DIFF_0_CYC", "PM_THRD_PRIO_1_CYC"))]
        cls.trials += cls.twins
        cls.groups = group_trials()
        cls.start = hold(cls.trials + cls.groups, CPU, GUEST, patched_kernel(), sysrq="p")
        cls.fitting = [trial for trial in cls.trials if trial.verdict["fits"]]

    def test_the_driver_is_that_of_power6(self) -> None:
        self.assertIn("POWER6 performance monitor hardware support registered", self.start)

    def test_the_sets_meet_every_rule(self) -> None:
        rules = Counter(trial.verdict.get("rule", "fits") for trial in self.trials)
        print(f"power6: {len(self.trials)} sets: {dict(rules)}")
        self.assertEqual([rule for rule in RULES if rules[rule] < 5], [])

    def test_the_kernel_refuses_what_we_refuse(self) -> None:
        self.assertEqual([trial for trial in self.trials if not trial.verdict["fits"]
                          and trial.verdict["rule"] != "ambiguous"
                          and trial.as_listed != "refused EINVAL"], [])

    def test_our_one_departure_is_an_mmcr1_that_two_sets_get(self) -> None:
        self.assertEqual([trial.verdict["rule"] for trial in self.twins], ["ambiguous"] * 2)
        self.assertEqual([trial.as_listed.split()[0] for trial in self.twins], ["accepted"] * 2)

    def test_the_kernel_accepts_what_we_accept(self) -> None:
        self.assertEqual([trial for trial in self.fitting
                          if not trial.as_placed.startswith("accepted")], [])
        self.assertEqual([trial for trial in self.fitting
                          if not trial.as_listed.startswith("accepted")], [])

    def test_the_kernel_programs_our_registers(self) -> None:
        for name, bits in COMPARED_BITS.items():
            self.assertEqual([(trial, trial.as_placed) for trial in self.fitting
                              if difference(trial, name) & bits], [], name)

    def test_ibms_groups_open_and_differences_are_announced(self) -> None:
        self.assertEqual([trial for trial in self.groups
                          if not trial.as_placed.startswith("accepted")], [])
        differing = [trial for trial in self.groups if difference(trial, "MMCR1")]
        print(f"power6: {len(differing)} of {len(self.groups)} groups differ from Linux in MMCR1")
        self.assertEqual(differing, [trial for trial in self.groups
                                     if "program MMCR1 differently" in str(trial.verdict)])


if __name__ == "__main__":
    main()
