"""Sampling an imported event of a hybrid chip's small cores.

In a private mount namespace, cpu_atom is the kernel's software PMU on one CPU, so that the imported
event 0 is the CPU clock.
"""
import os
import sys
import unittest

from conversions import ConversionCase
from support import main, program, succeeds

CORES = sorted(os.sched_getaffinity(0))
SPIN = "import time\nwhile time.process_time() < 0.2: pass"
CAN_MOUNT = os.geteuid() == 0 and succeeds(
    "unshare", "-m", "mount", "-t", "tmpfs", "none", "/sys/bus/event_source/devices")


@unittest.skipUnless(CAN_MOUNT and len(CORES) > 1, "needs a mount namespace and two CPUs")
class Hybrid(ConversionCase):
    def samples_on(self, core: int) -> int:
        store = self.scratch / f"store{core}"
        self.call("unshare", "-m", "sh", "-c",
                  'mount --bind "$0" /sys/bus/event_source/devices && exec "$@"',
                  self.scratch / "devices", program("pmud"), "--events-dir", self.scratch / "atom",
                  "-e", "CLOCK:1000000", "-d", store,
                  "--", "taskset", "-c", core, sys.executable, "-c", SPIN)
        return int(self.tool_json("pmureport", "-d", store)["samples"])

    def test_only_its_own_cores_are_sampled(self) -> None:
        source = self.write_json("x86/chip/a.json",
                                 {"EventName": "CLOCK", "EventCode": "0x0", "Unit": "cpu_atom"})
        self.pmudb("import", "--from", "perf-json", source, "-o", self.scratch / "atom")
        self.write("devices/cpu_atom/type", "1\n")
        self.write("devices/cpu_atom/cpus", f"{CORES[0]}\n")
        self.assertGreater(self.samples_on(CORES[0]), 3 * self.samples_on(CORES[1]) + 20)


if __name__ == "__main__":
    main()
