"""Samples reach the function of the file that was really mapped, whatever happens to its path."""
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Callable

from profiling import (AS_NOBODY, HERE, NOBODY, WORKLOAD, ProfilerCase, needs_namespaces,
                       needs_other_user, needs_perf_events)
from support import main, needs_root

# Each pair has and lacks build ids, and calls its function spin, then other_spin.
PAIRS = (("fixed", "other"), ("bare", "other_bare"))


@needs_perf_events
class Layouts(ProfilerCase):
    def test_each_layout(self) -> None:
        for name in "workload", "fixed", "bare", "lld":
            with self.subTest(name):
                if not (HERE / name).exists():
                    self.skipTest("lld is absent")
                self.record(HERE / name, "spin", 100)
                self.assert_mostly("spin")

    def test_a_stripped_program_resolves_from_its_debug_file(self) -> None:
        stripped = self.copy(WORKLOAD, "stripped")
        (self.scratch / "debug").mkdir()
        self.call("objcopy", "--only-keep-debug", stripped, self.scratch / "debug" / "symbols")
        self.call("strip", stripped)
        self.record(stripped, "spin", 100)
        self.assertNotIn("spin", self.samples())
        rows = self.report("--debug-dir", self.scratch / "debug")["rows"]
        self.assertEqual(rows[0]["symbol"], "spin")

    def test_vdso(self) -> None:
        self.record(WORKLOAD, "vdso", 200)
        self.assertGreater(self.samples("image")["[vdso]"], 10)
        self.assertEqual(self.query("SELECT kind FROM images WHERE path = '[vdso]'"), [(1,)])

    @needs_root
    def test_kernel_functions_match_kallsyms(self) -> None:
        self.record("-g", WORKLOAD, "pages", 20000, event="CPU_CLOCK:100000")
        listed = {(name, int(address, 16)) for address, _, name, *_
                  in map(str.split, Path("/proc/kallsyms").read_text().splitlines())}
        base = dict(listed)["_stext"]
        stored = self.query("SELECT name, start FROM symbols JOIN images ON image = images.id"
                            " WHERE kind = 3")
        self.assertIn("handle_mm_fault", dict(stored))
        self.assertLessEqual({(name, base + start) for name, start in stored}, listed)


@needs_perf_events
class ChangingFiles(ProfilerCase):
    def assert_both_programs(self) -> None:
        totals = self.samples()
        self.assertGreater(min(totals["spin"], totals["other_spin"]), 100, totals)
        shutil.rmtree(self.store)

    def test_replaced_while_it_runs(self) -> None:
        for old, new in PAIRS:
            path = self.copy(HERE / old, "program")
            daemon = self.start_recording(path, "wait", 200, path, "spin", 200)
            self.ready(daemon)
            self.copy(HERE / new, "new").replace(path)
            self.finish_after_a_batch(daemon)
            self.assert_both_programs()

    def test_overwritten_between_runs_and_deleted_before_the_report(self) -> None:
        script = 'read x; for p; do cp "$p" program; ./program spin 200; done; rm program'
        for old, new in PAIRS:
            self.finish(self.start_recording("sh", "-c", script, "sh", HERE / old, HERE / new,
                                             cwd=self.scratch))
            self.assert_both_programs()

    def test_replaced_before_attaching(self) -> None:
        for old, new in PAIRS:
            path = self.copy(HERE / old, "program")
            workload = self.start(path, "spin", 60000)
            self.copy(HERE / new, "new").replace(path)
            self.record("--duration", 0.5, "-p", workload.pid)
            workload.kill()
            self.assert_mostly("spin")

    @needs_other_user
    def test_an_ordinary_user_gets_the_build_id_of_a_deleted_library(self) -> None:
        # Run by the loader, a program is like a library: /proc/PID/exe does not lead to it.
        maps = Path("/proc/self/maps").read_text().split()
        loader = next(word for word in maps if re.search(r"/ld(-linux.*|64|)\.so", word))
        self.copy(WORKLOAD, "program")
        self.copy(WORKLOAD, "debug/kept")
        script = 'exec 3< program; rm -f program; exec "$0" /proc/self/fd/3 spin 1000'
        self.call(self.open_to_nobody("pmud"), *self.pmud("sh", "-c", script, loader)[1:],
                  cwd=self.scratch, **AS_NOBODY)
        self.assertNotIn("spin", self.samples())
        rows = self.report("--debug-dir", self.scratch / "debug", "--image", "program")["rows"]
        self.assertEqual(rows[0]["symbol"], "spin")

    def run_unseen(self, name: str, spoil: Callable[[Path], object]) -> None:
        """Run a program while pmud is stopped, and spoil its file before pmud can look."""
        path = self.copy(HERE / name, "program")
        script = 'echo ready; read x; "$0" spin 100; echo ready; read x'
        daemon = self.start_recording("sh", "-c", script, path)
        self.step_while_stopped(daemon)
        spoil(path)
        daemon.send_signal(signal.SIGCONT)
        self.finish(daemon)
        path.unlink()
        self.assert_mostly(str(path), "image")
        self.assertFalse({"spin", "other_spin"} & set(self.samples()))

    def test_a_file_spoiled_before_it_is_read_gives_offsets(self) -> None:
        def make_fifo(path: Path) -> None:
            path.unlink()
            os.mkfifo(path)

        for old, new in PAIRS:
            self.run_unseen(old, make_fifo)
            self.run_unseen(old, lambda path: os.truncate(path, 1000))
            self.run_unseen(old, lambda path: shutil.copy(HERE / new, path))

    @needs_namespaces
    def test_a_path_that_means_another_file_in_a_mount_namespace(self) -> None:
        script = 'mount --bind "$0" "$1" && "$1" wait 300'
        for inside, outside in PAIRS:
            path = self.copy(HERE / outside, "program")
            daemon = self.start_recording("unshare", "-m", "sh", "-c", script, HERE / inside, path)
            self.ready(daemon)
            self.finish_after_a_batch(daemon)
            self.assert_mostly("spin")
            self.assertNotIn("other_spin", self.samples())

    def test_files_from_the_future(self) -> None:
        # A file's change time cannot be set, so pmud's clock goes back instead.
        workload = self.start(self.copy(WORKLOAD, "program"), "spin", 60000)
        for target in ("--duration", 0.5, "-p", workload.pid), (WORKLOAD, "spin", 200):
            self.call(HERE / "pmud_in_1970", *self.pmud(*target)[1:])
            self.assertLess(self.report()["recordings"][0]["started"], 10**9)
            self.assert_mostly("spin")

    @needs_root
    def test_a_path_that_means_another_file_in_a_chroot(self) -> None:
        path = self.copy(HERE / "other", "program")
        self.copy(HERE / "static", f"jail{path}")
        daemon = self.start_recording("chroot", self.scratch / "jail", path, "wait", 300)
        self.ready(daemon)
        self.finish_after_a_batch(daemon)
        self.assert_mostly("spin")
        self.assertNotIn("other_spin", self.samples())


@needs_perf_events
class LostMappings(ProfilerCase):
    def test_nothing_is_named_wrongly_and_names_come_back(self) -> None:
        # The records of the exec find no room, and no later one brings the kernel's word of that.
        daemon = self.start_recording(HERE / "fixed", "wait", 0, HERE / "fixed", "flood", 20000,
                                      HERE / "other", "again", 300)
        self.step_while_stopped(daemon)
        batches = self.rows_in("batches")
        daemon.send_signal(signal.SIGCONT)
        self.wait_for(lambda: self.rows_in("batches") > batches + 1)
        self.finish(daemon)
        totals = self.samples()
        self.assertEqual(totals["spin"], 0)
        self.assertGreater(totals["other_spin"], 200)
        self.assertGreater(self.report()["unattributed"], 200)


@needs_perf_events
class PerfMaps(ProfilerCase):
    def pause_jit(self) -> tuple[subprocess.Popen[str], Path, int]:
        daemon = self.start_recording(WORKLOAD, "jit", 300)
        pid, address = self.ready(daemon)
        path = Path(f"/tmp/perf-{pid}.map")
        self.addCleanup(path.unlink, missing_ok=True)
        return daemon, path, int(address, 16)

    def test_an_empty_entry_leaves_samples_to_the_enclosing_one(self) -> None:
        daemon, path, code = self.pause_jit()
        path.write_text(f"{code:x} 1000 LazyCompile: outer\n" +
                        "".join(f"{code + offset:x} 0 empty\n" for offset in range(64)))
        self.finish(daemon)
        self.assert_mostly("LazyCompile: outer")

    def assert_ignored(self, make: Callable[[Path, Path], object]) -> None:
        daemon, path, code = self.pause_jit()
        make(self.write("map", f"{code:x} 1000 planted\n"), path)
        self.finish(daemon)
        self.assert_mostly("[anon]", "image")
        self.assertNotIn("planted", self.samples())

    def test_a_fifo_a_link_and_an_earlier_processs_map_are_ignored(self) -> None:
        def make_old(text: Path, path: Path) -> None:
            os.utime(text, (0, 0))
            shutil.copy2(text, path)

        self.assert_ignored(lambda _, path: os.mkfifo(path))
        self.assert_ignored(os.symlink)
        self.assert_ignored(make_old)

    @needs_root
    def test_another_users_map_is_ignored(self) -> None:
        self.assert_ignored(lambda text, path: os.chown(shutil.copy(text, path), NOBODY, NOBODY))


if __name__ == "__main__":
    main()
