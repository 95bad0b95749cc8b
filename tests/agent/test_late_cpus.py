"""CPUs that come online while the agent runs, in a guest."""
import shutil
import unittest

from guest import Guest
from streams import StreamCase, needs_perf
from support import SOURCE, main

GUEST = Guest("arm64", "aarch64-linux-gnu",
              "qemu-system-aarch64 -M virt -cpu cortex-a57 -smp 2 -m 512", "ttyAMA0")
TOOLS = ["aarch64-linux-gnu-gcc", "qemu-system-aarch64", "apt-get", "cpio"]
SCRIPT = """
online=/sys/devices/system/cpu/cpu1/online
late="echo 1 > $online; sleep 1; taskset 2 /workload spin 1000"
echo 0 > $online
pmud-agent -e CPU_CLOCK:4000000 -o command -- sh -c "$late"
echo 0 > $online
pmud-agent -e CPU_CLOCK:4000000 -o system -s -- sh -c "$late"
"""


@unittest.skipUnless(all(map(shutil.which, TOOLS)), "it needs a cross compiler and QEMU for arm64")
class LateCpus(StreamCase):
    @needs_perf
    def test_their_samples_arrive_with_names(self) -> None:
        workload = GUEST.compile(SOURCE / "tests/profiler/workload.c")
        out = GUEST.boot(GUEST.debian_kernel("cloud-arm64"),
                         [*GUEST.cross_build("pmud-agent"), workload], SCRIPT)
        for name in "command", "system":
            self.load(out / name, "--sysroot", workload.parent)
            self.assertGreater(self.samples()["spin"], 100, name)
            self.assert_perf_agrees(out / name, ["spin"], "--symfs", workload.parent)


if __name__ == "__main__":
    main()
