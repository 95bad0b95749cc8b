"""`pmudb check` against Linux's MIPS driver. QEMU has no counters, so it gets pretend ones."""
import os
import random
import re
import shutil
import unittest
from collections import Counter
from dataclasses import replace
from pathlib import Path

from guest import Guest
from packages import cached, download, run
from support import main
from trials import ALL_MODES, KERNEL_MODE, PERIOD, USER_MODE, Event, Trial, hold, listing

GUEST = Guest("mipsel", "mipsel-linux-gnu", "qemu-system-mipsel -M malta -m 256", "ttyS0")
RANDOM_SETS = 400
# The event and the modes. Linux also sets the interrupt enable, and a bit for all threads.
COMPARED_BITS = 0x7fef

OPTIONS = """PRINTK TTY BINFMT_ELF BINFMT_SCRIPT BLK_DEV_INITRD DEVTMPFS PROC_FS SYSFS MULTIUSER
    FUTEX POSIX_TIMERS COMPAT_32BIT_TIME PERF_EVENTS HW_PERF_EVENTS MIPS_MALTA CPU_MIPS32_R2 32BIT
    CPU_LITTLE_ENDIAN MIPS_FP_SUPPORT SERIAL_8250 SERIAL_8250_CONSOLE PCI POWER_RESET
    POWER_RESET_SYSCON""".split()
# What three functions of the driver do instead: the control registers are an array, with a log.
BODIES = {
    "__n_counters": "return current_cpu_type() == CPU_74K ? 4 : 2;",
    "mipsxx_pmu_read_control": "return pretend[idx];",
    "mipsxx_pmu_write_control":
        'if (val & 15) pr_info("PerfCtl%u=%#x\\n", idx, val); pretend[idx] = val; return;',
}


def build_kernel(folder: Path, scratch: Path) -> None:
    [package] = download(GUEST.architecture, ["linux-source-6.1"], scratch)
    run("dpkg-deb", "-x", package, scratch)
    run("tar", "-xf", "usr/src/linux-source-6.1.tar.xz", cwd=scratch)
    tree = scratch / "linux-source-6.1"
    driver = tree / "arch/mips/kernel/perf_event_mipsxx.c"
    text = driver.read_text()
    for function, body in BODIES.items():
        [start] = re.findall(rf" {function}\(.*\)\n\{{", text)
        text = text.replace(start, start + body)
    driver.write_text("static unsigned int pretend[4];\n" + text)

    (tree / "wanted").write_text("".join(f"CONFIG_{option}=y\n" for option in OPTIONS))
    make = ["make", "-s", "-C", tree, "ARCH=mips", f"CROSS_COMPILE={GUEST.triplet}-"]
    run(*make, "KCONFIG_ALLCONFIG=wanted", "allnoconfig")
    run(*make, f"-j{os.cpu_count()}", "vmlinux")
    shutil.copy(tree / "vmlinux", folder)


def trials_for(cpu: str, counters: int) -> list[Trial]:
    rows = listing(cpu)
    # Events for every counter are few, and they are what makes the order of opening matter.
    pools = [rows, rows, [row for row in rows if len(row["counters"]) == counters]]
    rng = random.Random(cpu)

    def event() -> Event:
        row = rng.choice(rng.choice(pools))
        return Event(row["name"], row["perf_config"], rng.choice([0, PERIOD]),
                     rng.choice([ALL_MODES, USER_MODE, KERNEL_MODE]))

    return [Trial(rng.choice(["task", "cpu"]),
                  [event() for _ in range(rng.randint(2, counters + 1))])
            for _ in range(RANDOM_SETS)] + [
        Trial("cpu", [Event(row["name"], row["perf_config"])]) for row in rows]


def programmed_alike(trial: Trial, anywhere: set[str]) -> bool:
    """Linux fills the counters from the other end, so only odd and even can be compared."""
    theirs = [(int(number) % 2, int(value, 16) & COMPARED_BITS) for number, value
              in dict(re.findall(r"PerfCtl(\d)=(\w+)", trial.as_placed)).items()]
    ours = [(event["name"], counter % 2,
             int(trial.verdict["registers"][f"PerfCtl{counter}"], 16) & COMPARED_BITS)
            for event in trial.verdict["events"] for counter in event["counters"]]
    tied = Counter((parity, value) for name, parity, value in ours if name not in anywhere)
    return (sorted(value for _, value in theirs) == sorted(value for _, _, value in ours)
            and tied <= Counter(theirs))


class Mips(unittest.TestCase):
    maxDiff = None

    def compare(self, model: str, counters: int) -> None:
        cpu = f"mips/{model}"
        trials = trials_for(cpu, counters)
        kernel = cached("mips-kernel", (OPTIONS, BODIES), build_kernel) / "vmlinux"
        start = hold(trials, cpu, replace(GUEST, qemu=f"{GUEST.qemu} -cpu {model}f"), kernel)
        self.assertIn(f"{cpu} PMU enabled, {counters} 32-bit counters", start)

        fitting = [trial for trial in trials if trial.verdict["fits"]]
        reordered = [trial for trial in fitting if trial.as_listed.startswith("refused")]
        anywhere = {row["name"] for row in listing(cpu) if len(row["counters"]) == counters}
        print(f"{cpu}: {len(trials)} sets, {len(fitting)} fit, {len(reordered)} only in our order")
        self.assertTrue(reordered and len(fitting) < len(trials))
        self.assertEqual([trial for trial in trials if not trial.verdict["fits"]
                          and trial.as_listed != "refused EINVAL"], [])
        self.assertEqual([(trial, trial.as_placed) for trial in fitting
                          if not programmed_alike(trial, anywhere)], [])

    def test_24k(self) -> None:
        self.compare("24K", 2)

    def test_34k(self) -> None:
        self.compare("34K", 2)

    def test_74k(self) -> None:
        self.compare("74K", 4)


if __name__ == "__main__":
    main()
