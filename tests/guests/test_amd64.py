"""pmud on a Linux 6.1 that has two faults, and with CPUs and cgroups that change."""
import platform
import re
import shutil
import unittest
from collections import Counter
from pathlib import Path

from guest import Guest
from packages import cached, download, run
from support import SOURCE, Case, main, program

# The archive drops old kernels in time. The present one serves for all but one test.
KERNELS = "linux-image-6.1.0-47-cloud-amd64", "linux-image-cloud-amd64"
MODULES = ["virtio", "virtio_ring", "virtio_pci_legacy_dev", "virtio_pci_modern_dev", "virtio_pci",
           "virtio_blk", "overlay"]

# On a busy host, the guest's timer misses most of its periods.
SOME = 10

SCRIPT = f"""
cp -R /host/* /
for module in {" ".join(MODULES)}; do insmod /modules/$module.ko; done
mkdir /disk /merged /upper /work
mount -t ext4 /dev/vda /disk
mount -t cgroup2 none /sys/fs/cgroup
uname -r > release
record() {{ store=$1; shift; pmud -e CPU_CLOCK:2000000 -d $store "$@"; }}
started() {{ until rm /go; do kill -0 $!; sleep 1; done; }}
start() {{
  store=$1; shift
  pmud -e CPU_CLOCK:2000000 -d $store "$@" -- sh -c 'touch /go; until rm /stop; do sleep 1; done' &
  started
}}
stop() {{ touch /stop; wait $!; }}

mount -t overlay -o lowerdir=/disk,upperdir=/upper,workdir=/work,xino=on none /merged
record lower /merged/workload spin 1000
chmod 700 /merged/workload
record copied -g /merged/workload spin 1000
/merged/workload spin 600000 &
record attached -p $! --duration 2
kill $!

victim() {{
  perf record --no-bpf-event -e cpu-clock -F 500 -o /tmp/data /disk/workload spin 1000 &&
    perf report -i /tmp/data --stdio --sort symbol
}}
start beside -s
victim > beside.txt 2>&1 || echo FAILED >> beside.txt
stop
perf record -a --no-bpf-event --buildid-mmap -e dummy -o /tmp/other -- \\
  sh -c 'touch /go; until rm /stop; do sleep 1; done' &
started
victim > control.txt 2>&1 || echo FAILED >> control.txt
record victim /disk/workload spin 1000
stop

online() {{ echo $1 > /sys/devices/system/cpu/cpu1/online; }}
online 0
start system -s
online 1; sleep 1; taskset 2 /disk/workload spin 1000
online 0; online 1; sleep 1; taskset 2 /disk/workload split 2000
stop
online 0
record command sh -c 'echo 1 > /sys/devices/system/cpu/cpu1/online; sleep 1
  taskset 2 /disk/workload spin 1000'

# It maps its code on another CPU, outside the cgroup.
echo +pids > /sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/box
start moved --cgroup /sys/fs/cgroup/box --cpus 1
mkfifo /gate
taskset 1 /disk/workload wait 1000 < /gate > /ready & worker=$!
exec 3> /gate
until grep ready /ready; do sleep 1; done
echo $worker > /sys/fs/cgroup/box/cgroup.procs
taskset -p 2 $worker
echo >&3
wait $worker
touch /stop; wait
"""


def fetch_kernel(root: Path, scratch: Path) -> None:
    try:
        package, = download("amd64", [KERNELS[0]], scratch / "old")
    except RuntimeError:
        package, = download("amd64", [KERNELS[1]], scratch / "new")
    run("dpkg-deb", "-x", package, scratch / "files")
    shutil.copy(next(scratch.glob("files/boot/vmlinuz*")), root / "vmlinuz")
    (root / "modules").mkdir()
    for name in MODULES:
        shutil.copy(next(scratch.glob(f"files/lib/modules/**/{name}.ko")), root / "modules")


def copy_with_libraries(root: Path, *programs: str) -> None:
    for library in set(re.findall(r"(/\S+) \(0x", run("ldd", *programs))):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    for path in programs:
        shutil.copy(path, root)


@unittest.skipUnless(platform.machine() == "x86_64" and shutil.which("perf"),
                     "it needs an x86-64 host with perf")
class Linux61(Case):
    out: Path

    @classmethod
    def setUpClass(cls) -> None:
        guest = Guest("amd64", "x86_64-linux-gnu", "", "ttyS0")
        kernel = cached("amd64", (KERNELS, MODULES), fetch_kernel)
        for name in "host", "files":
            shutil.rmtree(guest.work / name, ignore_errors=True)
            (guest.work / name).mkdir()
        copy_with_libraries(guest.work / "host", program("pmud"), str(shutil.which("perf")))
        shutil.copy(guest.compile(SOURCE / "tests" / "profiler" / "workload.c"),
                    guest.work / "files")
        run("mke2fs", "-F", "-t", "ext4", "-d", guest.work / "files", guest.work / "disk", "16M")
        guest.qemu = ("qemu-system-x86_64 -smp 2 -m 768 "
                      f"-drive file={guest.work}/disk,if=virtio,format=raw")
        cls.out = guest.boot(kernel / "vmlinuz", [guest.work / "host", kernel / "modules"], SCRIPT)

    def samples(self, store: str, *options: str) -> Counter[str]:
        rows = self.tool_json("pmureport", "-d", self.out / store, *options)["rows"]
        return Counter({row["symbol"]: row["samples"] for row in rows})

    def test_files_on_overlayfs_have_names(self) -> None:
        for store in "lower", "copied", "attached":
            self.assertGreater(self.samples(store)["spin"], SOME, store)

    def test_perf_works_beside_us(self) -> None:
        text = (self.out / "beside.txt").read_text()
        self.assertNotIn("FAILED", text)
        self.assertRegex(text, r"\d% +\[\.\] spin")
        self.assertGreater(self.samples("beside")["spin"], SOME)

    def test_we_work_beside_a_profiler_that_breaks_perf(self) -> None:
        if "-47-" not in (self.out / "release").read_text():
            self.skipTest("the archive no longer has the kernel with this fault")
        self.assertIn("stack smashing", (self.out / "control.txt").read_text())
        self.assertGreater(self.samples("victim")["spin"], SOME)

    def test_cpus_that_come_online_are_sampled(self) -> None:
        self.assertGreater(self.samples("command")["spin"], SOME)
        system = self.samples("system")
        self.assertGreater(min(system["spin"], system["half"]), SOME)

    def test_a_process_that_moves_into_the_target_has_names_and_its_cgroup(self) -> None:
        self.assertGreater(self.samples("moved")["spin"], SOME)
        rows = self.tool_json("pmureport", "-d", self.out / "moved", "--by", "cgroup")["rows"]
        self.assertEqual(rows[0]["cgroup"], "/box")


if __name__ == "__main__":
    main()
