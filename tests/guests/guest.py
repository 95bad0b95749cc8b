"""Building programs for a QEMU guest, running a script in it, and fetching the results."""
import base64
import io
import re
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path

from packages import run, unpacked
from support import BUILD, SOURCE

HERE = Path(__file__).resolve().parent
PROFILER_PACKAGES = ["libjson-c-dev", "libsqlite3-dev", "libelf-dev", "zlib1g-dev", "libxxhash-dev",
                     "libdw-dev", "liblzma-dev", "libbz2-dev", "libzstd-dev"]
BOOT_SECONDS = 600

INIT = """#!/busybox sh
/busybox mkdir -p /bin /dev /out /proc /sys /tmp
/busybox --install -s /bin
export PATH=/bin:/
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
cd /out
sh -ex /script && tar -cz . | base64 > /tmp/out && echo RESULTS && cat /tmp/out && echo END
reboot -f
"""

CROSS_FILE = """[binaries]
c = '{triplet}-gcc'
ar = '{triplet}-ar'
strip = '{triplet}-strip'
pkgconfig = 'pkg-config'

[properties]
sys_root = '{root}'
pkg_config_libdir = '{root}/usr/lib/{triplet}/pkgconfig'

[built-in options]
prefer_static = true
c_args = ['-isystem', '{root}/usr/include']
c_link_args = ['-static', '-L{root}/usr/lib/{triplet}']

[host_machine]
system = 'linux'
cpu_family = '{cpu}'
cpu = '{cpu}'
endian = '{endian}'
"""


@dataclass
class Guest:
    architecture: str  # Debian's name.
    triplet: str
    qemu: str  # The command, with the machine's options.
    console: str
    endian: str = "little"
    kernel_options: str = ""

    @property
    def work(self) -> Path:
        folder = BUILD.resolve() / "guests" / self.architecture
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def debian_kernel(self, flavour: str) -> Path:
        return next(unpacked(self.architecture, [f"linux-image-{flavour}"]).glob("boot/vmlinu*"))

    def compile(self, source: Path, *options: str) -> Path:
        program = self.work / source.stem
        run(f"{self.triplet}-gcc", "-D_GNU_SOURCE", "-O1", "-g", "-static", *options, source,
            "-o", program)
        return program

    def cross_build(self, *names: str) -> list[Path]:
        """Our own programs, linked statically against the target's packages."""
        cross_file = self.work / "cross.ini"
        settings = CROSS_FILE.format(root=unpacked(self.architecture, PROFILER_PACKAGES),
                                     triplet=self.triplet, cpu=self.triplet.split("-")[0],
                                     endian=self.endian)
        build = self.work / "build"
        if not (build / "build.ninja").exists() or cross_file.read_text() != settings:
            shutil.rmtree(build, ignore_errors=True)
            cross_file.write_text(settings)
            run("meson", "setup", build, SOURCE, "--cross-file", cross_file, "-Dwerror=true",
                "-Dtests=disabled")
        targets = [f"tools/{name}/{name}" for name in names]
        run("ninja", "-C", build, *targets)
        return [build / target for target in targets]

    def pack(self, files: list[Path], script: str) -> Path:
        root = self.work / "root"
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir()
        (root / "script").write_text(script)
        (root / "init").write_text(INIT)
        (root / "init").chmod(0o755)
        run("cp", "-R", unpacked(self.architecture, ["busybox-static"]) / "bin" / "busybox",
            *files, root)
        run("sh", "-c", "find . | cpio -o -H newc -R 0:0 -O ../initrd", cwd=root)
        return self.work / "initrd"

    def boot(self, kernel: Path, files: list[Path], script: str) -> Path:
        """Run a shell script with the files in /. Returns a folder with what it left in /out."""
        console = run("timeout", "-k", 10, BOOT_SECONDS, *self.qemu.split(), "-nic", "none",
                      "-nodefaults", "-display", "none", "-serial", "stdio", "-no-reboot",
                      "-kernel", kernel, "-initrd", self.pack(files, script),
                      "-append",
                      f"console={self.console} loglevel=1 panic=-1 {self.kernel_options}")
        (self.work / "console.log").write_text(console)
        packed = re.search(r"^RESULTS$(.*)^END$", console, re.MULTILINE | re.DOTALL)
        if not packed:
            raise RuntimeError(f"the guest's script failed:\n{console[-4000:]}")
        out = self.work / "out"
        shutil.rmtree(out, ignore_errors=True)
        with tarfile.open(fileobj=io.BytesIO(base64.b64decode(packed[1]))) as archive:
            archive.extractall(out)
        return out


# By the host's clock, a busy QEMU delivers a timer only where the guest next reads the time. This
# clock counts instructions, of 16 ns each, and the kernel calibrates it against the RTC. QEMU 7.2
# can hang under it once the guest has slept in the "wait" instruction.
MIPS_74K = Guest("mipsel", "mipsel-linux-gnu",
                 "qemu-system-mipsel -M malta -cpu 74Kf -m 256 -icount shift=4,sleep=off "
                 "-rtc clock=vm", "ttyS0", kernel_options="nowait")
