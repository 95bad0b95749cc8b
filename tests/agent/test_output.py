"""Where pmud-agent's stream may go, and how a run ends."""
import os
import pty
import select
import signal
import socket
import stat
import struct
import subprocess
from pathlib import Path
from typing import Any

from profiling import (MILLISECOND_CLOCK, NOBODY, WORKLOAD, ProfilerCase, is_running,
                       needs_perf_events)
from support import main, needs_root, program

AGENT = [program("pmud-agent"), "-e", MILLISECOND_CLOCK]
OPENING = struct.pack("=QQ", int.from_bytes(b"PERFILE2", "little"), 16)
ENDING = struct.pack("=IHHQ", 65, 0, 16, 0x706d7508)


@needs_perf_events
class Output(ProfilerCase):
    def agent(self, *args: object, status: int = 0, **options: Any) -> tuple[bytes, str]:
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run([*AGENT, *map(str, args)], timeout=60, **pipes | options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout, (done.stderr or b"").decode()

    def assert_whole(self, stream: bytes) -> None:
        self.assertEqual((stream[:16], stream[-16:]), (OPENING, ENDING))
        at = len(OPENING)
        while at < len(stream):
            size = struct.unpack_from("=H", stream, at + 6)[0]
            self.assertTrue(size and size % 8 == 0)
            at += size
        self.assertEqual(at, len(stream))

    def test_a_command_prints_on_standard_error_and_gives_its_status(self) -> None:
        stream, messages = self.agent("sh", "-c", "echo $((6 * 7))nd; exit 3", status=3,
                                      cwd=self.scratch)
        self.assert_whole(stream)
        self.assertIn("42nd\n", messages)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_with_a_file_the_command_keeps_its_output(self) -> None:
        file = self.scratch / "stream"
        self.assertEqual(self.agent("-o", file, "echo", "hello")[0], b"hello\n")
        self.assert_whole(file.read_bytes())

    def test_files_are_private(self) -> None:
        old, redirected = self.write("old", "x" * 100_000), self.write("redirected", "")
        old.chmod(0o666)
        redirected.chmod(0o644)
        self.agent("-o", self.scratch / "new", "true", umask=0)
        self.agent("-o", old, "true")
        with redirected.open("wb") as output:
            self.agent("true", stdout=output)
        for file in self.scratch.iterdir():
            self.assertEqual(stat.S_IMODE(file.stat().st_mode), 0o600, file)
            self.assert_whole(file.read_bytes())

    def test_a_run_that_fails_leaves_files_alone(self) -> None:
        old = self.write("old", "kept")
        for file in old, self.scratch / "new":
            self.agent("-o", file, "/nonexistent", status=127)
        self.assertEqual(self.agent("/nonexistent", status=127)[0], b"")
        old.chmod(0o400)
        self.agent("-o", old, "true", status=2)
        self.assertEqual({file: file.read_text() for file in self.scratch.iterdir()}, {old: "kept"})

    @needs_root
    def test_another_users_file_is_refused(self) -> None:
        theirs = self.write("theirs", "kept")
        os.chown(theirs, NOBODY, NOBODY)
        self.assertIn("another user's", self.agent("-o", theirs, "true", status=2)[1])
        self.assertEqual(theirs.read_text(), "kept")

    def test_standard_output_by_name_is_appended_to(self) -> None:
        log = self.write("log", "kept")
        with log.open("ab") as output:
            self.agent("-o", "/dev/stdout", "echo", "hello", stdout=output)
        self.assertEqual(log.read_bytes()[:4], b"kept")
        self.assert_whole(log.read_bytes()[4:])

    def test_a_terminal_is_refused(self) -> None:
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        self.assertIn("terminal", self.agent("true", stdout=ends[1], status=2)[1])
        self.assertIn("terminal", self.agent("-o", os.ttyname(ends[1]), "true", status=2)[1])
        self.assertEqual(select.select([ends[0]], [], [], 0)[0], [])

    def test_messages_may_not_share_the_stream(self) -> None:
        self.assertIn(b"standard error", self.agent("true", stderr=subprocess.STDOUT, status=2)[0])
        self.agent("true", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def test_a_socket_takes_it(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, ours.makefile("rb") as reader:
            with theirs:
                agent = subprocess.Popen([*AGENT, "-qg", str(WORKLOAD), "spin", "100"],
                                         stdout=theirs.fileno())
            self.assert_whole(reader.read())
        self.assertEqual(agent.wait(), 0)

    def test_a_full_disk_is_reported(self) -> None:
        self.assertIn("No space", self.agent("-o", "/dev/full", "sleep", 600, status=2)[1])

    def start_endless(self, *args: object) -> tuple[subprocess.Popen[str], int]:
        """The agent, and its command's pid."""
        script = 'echo pid $$; exec "$0" deep 600000'
        agent = self.start(*AGENT, *args, "sh", "-c", script, WORKLOAD)
        assert agent.stderr
        pid = next(line.split()[1] for line in agent.stderr if line.startswith("pid "))
        return agent, int(pid)

    def test_a_closed_pipe_ends_it_and_its_command(self) -> None:
        agent, pid = self.start_endless()
        assert agent.stdout and agent.stderr
        agent.stdout.close()
        self.assertEqual(agent.wait(60), 0)
        self.wait_for(lambda: not is_running(pid))
        self.assertEqual(agent.stderr.read(), "")

    def test_a_signal_ends_it_while_the_link_stands_still(self) -> None:
        agent, pid = self.start_endless("-g")
        # 300 ms of deep stacks are more than a pipe holds.
        ticks = 0.3 * os.sysconf("SC_CLK_TCK")
        self.wait_for(lambda: int(Path(f"/proc/{pid}/stat").read_text().split()[13]) > ticks)
        agent.send_signal(signal.SIGTERM)
        self.assertEqual(agent.wait(60), 2)
        self.wait_for(lambda: not is_running(pid))


if __name__ == "__main__":
    main()
