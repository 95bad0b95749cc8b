"""pmud as a service: signals, other users of its store, and the disk."""
import configparser
import os
import shlex
import signal
import sqlite3
from contextlib import closing

from profiling import NOBODY, WORKLOAD, ProfilerCase, needs_namespaces, needs_perf_events
from support import BUILD, main, needs, needs_root, program

UNIT = BUILD / "tools" / "pmud" / "pmud.service"


@needs_perf_events
class Daemon(ProfilerCase):
    def test_signals_drain_and_commit(self) -> None:
        for number in signal.SIGINT, signal.SIGTERM:
            workload = self.start(WORKLOAD, "wait", 200, WORKLOAD, "wait", 0)
            assert workload.stdin
            self.ready(workload)
            daemon = self.start_recording("-p", workload.pid)
            print(file=workload.stdin, flush=True)
            self.ready(workload)
            daemon.send_signal(number)
            self.finish(daemon)
            self.assertTrue(self.report()["recordings"][0]["finished"])
            self.assertGreater(self.samples()["spin"], 150)
        self.assertEqual(self.rows_in("recordings"), 2)

    def test_a_signal_reaches_the_command(self) -> None:
        daemon = self.start_recording("sleep", 600)
        daemon.terminate()
        self.finish(daemon, status=128 + signal.SIGTERM)

    def test_a_live_store_is_private_readable_and_has_one_writer(self) -> None:
        daemon = self.start_recording(WORKLOAD, "spin", 60000, umask=0)
        self.addCleanup(daemon.terminate)
        self.wait_for(lambda: self.rows_in("batches"))
        self.assert_mostly("spin")
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.store.iterdir()}, {0o600})

        ran = self.scratch / "ran"
        self.assertIn("another pmud", self.record("touch", ran, status=2).stderr)
        self.assertFalse(ran.exists())

        with closing(sqlite3.connect(self.store / "samples.db")) as reader:
            reader.execute("BEGIN")
            seen, = reader.execute("SELECT count(*) FROM batches").fetchone()
            self.wait_for(lambda: self.rows_in("batches") > seen)
        daemon.terminate()
        self.finish(daemon, status=128 + signal.SIGTERM)

    def test_after_kill_the_store_opens_and_takes_another_recording(self) -> None:
        workload = self.start(WORKLOAD, "spin", 60000)
        daemon = self.start_recording("-p", workload.pid)
        self.wait_for(lambda: self.rows_in("batches"))
        daemon.kill()
        daemon.wait()
        self.assertFalse(self.report()["recordings"][0]["finished"])
        self.assert_mostly("spin")
        self.record("true")
        self.assertEqual(self.rows_in("recordings"), 2)

    def test_windows_are_dropped_only_under_a_cap(self) -> None:
        self.record("--window", 1, "--duration", 2.5, WORKLOAD, "spin", 60000)
        self.assertGreater(self.rows_in("windows"), 1)
        self.assert_mostly("spin")
        with closing(sqlite3.connect(self.store / "samples.db")) as db, db:
            db.execute("UPDATE threads SET name = hex(zeroblob(500000)) WHERE window_id = 1")
        self.record("true")
        self.assertEqual(self.query("SELECT min(id) FROM windows"), [(1,)])
        self.record("--max-size", "0.5MiB", "true")
        self.assertEqual(self.query("SELECT dropped_windows FROM recordings"), [(1,), (0,), (0,)])
        self.assertLess((self.store / "samples.db").stat().st_size, 1 << 19)
        self.assertEqual(self.report("-r", 1)["rows"][0]["symbol"], "spin")

    @needs_namespaces
    def test_a_full_disk_ends_the_run_and_keeps_what_was_committed(self) -> None:
        self.store.mkdir()
        report = shlex.join([program("pmureport"), "-d", "store", "--json"])
        script = f"""
            mount -t tmpfs -o size=1m tmpfs store || exit
            {shlex.join(self.pmud(WORKLOAD, "spin", 60000))} &
            until {report} 2>/dev/null | grep -q '"spin"'; do sleep 0.1; done
            cat /dev/zero > store/filler 2>/dev/null
            wait $!
            echo "status $?"
            {report}"""
        done = self.call("unshare", "-m", "sh", "-c", script, cwd=self.scratch, timeout=50)
        self.assertIn("disk is full", done.stderr)
        self.assertIn("status 2", done.stdout)
        self.assertIn('"spin"', done.stdout)

    def test_a_file_size_limit_is_named(self) -> None:
        done = self.call("sh", "-c", 'ulimit -f 40; exec "$@"', "sh", *self.pmud("true"), status=2)
        self.assertIn("File too large", done.stderr)

    def test_files_that_are_not_ours_are_left_alone(self) -> None:
        path = self.write("store/samples.db", "precious")
        self.record("true", status=2)
        self.assertEqual(path.read_text(), "precious")
        path.unlink()
        path.symlink_to(self.scratch / "elsewhere")
        self.record("true", status=2)
        self.assertFalse((self.scratch / "elsewhere").exists())

    @needs_root
    def test_another_users_store_gets_none_of_roots_samples(self) -> None:
        os.chown(self.write("store/samples.db", ""), NOBODY, NOBODY)
        self.assertIn("another user", self.record("true", status=2).stderr)

    @needs_root
    def test_the_units_command_line_runs_with_a_cap(self) -> None:
        unit = configparser.ConfigParser()
        unit.read(UNIT)
        options = unit["Service"]["Environment"].strip('"').removeprefix("PMUD_OPTIONS=")
        words = unit["Service"]["ExecStart"].replace("$PMUD_OPTIONS", options).split()
        self.assertIn("--max-size", words)
        self.tool("pmud", *words[1:], "-d", self.store, "--duration", 0.1)
        self.assertEqual(self.query("SELECT target, finished FROM recordings"), [("system", 1)])

    @needs("systemd-analyze")
    def test_systemd_accepts_the_unit(self) -> None:
        installed = UNIT.read_text().split("ExecStart=")[1].split()[0]
        unit = self.write("pmud.service", UNIT.read_text().replace(installed, program("pmud")))
        self.assertNotIn("pmud", self.call("systemd-analyze", "verify", "--man=no", unit).stderr)


if __name__ == "__main__":
    main()
