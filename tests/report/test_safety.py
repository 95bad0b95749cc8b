"""A store outlives its readers, odd file systems and full disks, and its damage is noticed."""
import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from binaries import NESTED, BinaryCase
from stores import Frame, Image, Sample, Thread, stack
from support import main, program

CLOCK = "CPU_CLOCK:1000000:0:0:1"


class SafetyCase(BinaryCase):
    def contents(self) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in (self.scratch / "pmud_data").iterdir()}

    def disk(self, name: str) -> dict[str, str]:
        self.need("cc")
        shim = self.scratch / "odd_disk.so"
        self.call("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", NESTED.with_name("odd_disk.c"),
                  "-o", shim)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return os.environ | {"LD_PRELOAD": str(shim), "ODD_DISK": name, "ASAN_OPTIONS": options}

    def need_sampling(self) -> None:
        if subprocess.run([program("pmud"), "-qe", CLOCK, "-d", self.scratch / "trial", "true"],
                          capture_output=True).returncode:
            self.skipTest("this user may not sample")


class Live(SafetyCase):
    def start(self, env: dict[str, str] | None = None) -> subprocess.Popen[bytes]:
        self.need_sampling()
        daemon = subprocess.Popen(
            [program("pmud"), "-qe", CLOCK, "sh", "-c", "while kill -0 $PPID; do :; done 2>&-"],
            cwd=self.scratch, env=env)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.kill)
        return daemon

    def wait_for_more_than(self, samples: int, env: dict[str, str] | None = None) -> int:
        for _ in range(600):
            done = subprocess.run([program("pmureport"), "--json"], cwd=self.scratch, env=env,
                                  capture_output=True)
            if not done.returncode and json.loads(done.stdout)["samples"] > samples:
                return int(json.loads(done.stdout)["samples"])
            time.sleep(0.1)
        self.fail("no new samples came")

    def test_a_reader_without_locks_changes_nothing(self) -> None:
        nfs = self.disk("nfs")
        daemon = self.start()
        seen = self.wait_for_more_than(self.wait_for_more_than(0, nfs), nfs)
        daemon.kill()
        daemon.wait()
        before = self.contents()
        self.assertIn("samples.db-wal", before)
        self.assertGreaterEqual(self.wait_for_more_than(0, nfs), seen)
        self.assertEqual(self.contents(), before)

    def test_jffs2(self) -> None:
        jffs2 = self.disk("jffs2")
        daemon = self.start(jffs2)
        seen = self.wait_for_more_than(0, jffs2)
        self.assertNotIn("samples.db-shm", self.contents())
        daemon.kill()
        daemon.wait()
        self.tool("pmud", "-qe", CLOCK, "true", cwd=self.scratch, env=jffs2)
        self.assertGreaterEqual(self.report("-r1")["samples"], seen)

    def test_an_idle_store_gets_no_side_files(self) -> None:
        self.need_sampling()
        self.tool("pmud", "-qe", CLOCK, "true", cwd=self.scratch)
        (self.scratch / "pmud_data" / "samples.db").chmod(0o400)
        before = self.contents()
        self.text()
        self.assertEqual((list(before), self.contents()), (["samples.db"], before))


class Outputs(SafetyCase):
    def test_inputs_are_not_replaced(self) -> None:
        source = self.write("app.c", NESTED.read_text())
        binary = self.build("app", source=source)
        self.record_nameless(self.image(binary), self.addresses(binary, "outer"))
        (self.scratch / "link").symlink_to("pmud_data/samples.db")
        for name in "pmud_data/samples.db", "pmud_data/samples.db-wal", "link", "app", "app.c":
            self.assertIn("input", self.errors("-a", "outer", "-o", name, status=2), name)
        self.assertIn("exists already", self.errors("--copy", "pmud_data", status=2))
        self.assertIn("standard output", self.errors("--copy", "-", status=2))
        self.assertEqual(self.report()["rows"][0]["symbol"], "outer")

    def test_copies_are_whole_beside_a_writer_that_waits_for_nobody(self) -> None:
        store = self.new_store()
        store.record([Sample(stack("f"))])
        store.db.executescript("PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 40")
        for number in range(20):
            with subprocess.Popen([program("pmureport"), "--copy", f"copy{number}/"],
                                  cwd=self.scratch) as copier:
                while copier.poll() is None:
                    store.record([Sample(stack(f"f{len(store.ids)}"))])
                    time.sleep(0.001)
            self.assertEqual(copier.returncode, 0)
            copy, = (self.scratch / f"copy{number}").iterdir()
            self.assertEqual(copy.stat().st_mode & 0o777, 0o600)
            report = self.report(copy, "-r", "all")
            self.assertEqual(report["samples"], len(report["recordings"]))
            with closing(sqlite3.connect(copy)) as db:
                self.assertEqual(db.execute("PRAGMA integrity_check").fetchall(), [("ok",)])


class Damage(SafetyCase):
    def test_each_zeroed_sector_is_harmless_or_reported(self) -> None:
        store = self.new_store()
        for recording in range(3):
            store.record(*[[Sample([Frame(Image(f"/lib/{n % 9}"), f"f{n % 70}", n * 999)], n + 1,
                                   thread=Thread(n % 30, n % 30)) for n in range(second * 55)]
                           for second in range(12)], target=f"./app {recording}")
        whole = (store.path / "samples.db").read_bytes()
        for view in (), ("-r", "all"):
            command = [program("pmureport"), str(store.path), "--json", "--by=pid,address", *view]
            (store.path / "samples.db").write_bytes(whole)
            right = self.call(*command).stdout
            for start in range(0, len(whole), 512):
                if not any(whole[start:start + 512]) or (view and start % 4096 not in (0, 3584)):
                    continue
                (store.path / "samples.db").write_bytes(
                    whole[:start] + bytes(512) + whole[start + 512:])
                done = subprocess.run(command, capture_output=True, text=True)
                with self.subTest(start=start, view=view):
                    self.assertTrue(done.stdout == right if done.returncode == 0
                                    else done.returncode == 2 and "damaged" in done.stderr,
                                    done.stderr)


class FullDisk(SafetyCase):
    SCRIPT = """
        mount -t tmpfs -o size=3m none disk || exit 77
        cp -r pmud_data disk
        fallocate -l "$RESERVED" disk/pmud_data/samples.db
        cat /dev/zero > disk/filler
        "$@" -d disk/pmud_data true && cp -r disk/pmud_data shrunk"""

    def test_the_cap_shrinks_a_store(self) -> None:
        self.check(recordings=20, reserved="1")

    def test_room_for_a_commit_that_failed_is_given_back(self) -> None:
        self.check(recordings=3, reserved="2M")

    def check(self, recordings: int, reserved: str) -> None:
        self.need_sampling()
        self.need("unshare", "fallocate")
        self.tool("pmud", "-qe", CLOCK, "true", cwd=self.scratch)
        made = self.new_store("made")
        made.db.close()
        shutil.move(self.scratch / "pmud_data" / "samples.db", made.path / "samples.db")
        made.db = sqlite3.connect(made.path / "samples.db")
        for number in range(20 - recordings, 20):
            made.record([Sample(stack("f"), thread=Thread(name=100_000 * "x"))], target=str(number))
        made.db.close()
        shutil.move(made.path / "samples.db", self.scratch / "pmud_data" / "samples.db")
        (self.scratch / "disk").mkdir()
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", self.SCRIPT, "-", program("pmud"), "-qe", CLOCK,
             "--max-size", "1MiB"], cwd=self.scratch, capture_output=True, text=True,
            env=os.environ | {"RESERVED": reserved})
        if done.returncode == 77 or done.stderr.startswith("unshare"):
            self.skipTest("this user may not mount a small disk")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLess(Path(self.scratch, "shrunk", "samples.db").stat().st_size, 1 << 20)
        self.assertEqual([row["target"] for row in self.report("shrunk", "--list")][-4:],
                         ["17", "18", "19", "true"])


class WithoutBuildId(SafetyCase):
    def test_lines_come_only_from_the_code_that_ran(self) -> None:
        self.need_sampling()
        text = "#include <time.h>\nint main(void) {\nwhile (clock() < 100000) " \
               "for (volatile int i = 0; i < %d; i++);\n}\n"
        binary = self.build("app", "-Wl,--build-id=none", source=self.write("a.c", text % 99999))
        self.tool("pmud", "-qe", CLOCK, binary, cwd=self.scratch)
        self.assertEqual(self.rows("line", "--by", "line")[0], (3,))
        self.build("app", "-Wl,--build-id=none", source=self.write("a.c", text % 99998))
        self.assertEqual(self.rows("line", "--by", "line")[0], (0,))


if __name__ == "__main__":
    main()
