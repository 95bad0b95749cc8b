"""The formats, their order, and streams that are cut or damaged."""
import gzip
import os
import signal
import subprocess
from pathlib import Path

from made import CODE, IDENTIFIER, IP, READ, TID, TIME, Board, Event, StreamCase, boards
from support import main, program

SECOND = 10**9


def three_to_one(board: Board) -> bytes:
    return board.start() + 3 * board.sample(CODE) + board.sample(CODE + 256)


def has_signal(pid: int, label: str, number: int) -> bool:
    """Whether a set of signals in the process's status has this one."""
    status = Path(f"/proc/{pid}/status").read_text()
    return bool(int(status.split(f"{label}:")[1].split()[0], 16) & 1 << (number - 1))


class Formats(StreamCase):
    def setUp(self) -> None:
        super().setUp()
        self.board = Board()
        self.write("root/bin/app", self.board.program())

    def test_each_byte_order_word_size_and_form(self) -> None:
        for board in boards(events=[Event(4, 0x86, user_only=True)]):
            self.write("root/bin/app", board.program())
            data = three_to_one(board)
            for form, stream in {"pipe": board.pipe(data), "file": board.file(data),
                                 "zstd": board.file(board.compressed(data)),
                                 "newer": board.pipe(board.compressed(data, 50, True))}.items():
                with self.subTest(order=board.order, wide=board.wide, form=form):
                    self.load(stream)
                    report = self.report()
                    event = report["events"][0]
                    self.assertEqual(self.named(), {"first": 3, "second": 1})
                    self.assertEqual((report["cpu"], report["recordings"][0]["host"]),
                                     ("mips/34K", "board"))
                    self.assertEqual((event["name"], event["weight"], event["kernel"]),
                                     ("DTLB_MISSES", 4000, False))

    def test_both_formats_through_a_pipe(self) -> None:
        for make in (self.board.pipe, self.board.file):
            subprocess.run([program("pmud"), "-qd", self.store, "--sysroot", self.scratch / "root",
                            "--from", "-"], input=make(three_to_one(self.board)), check=True)
            self.assertEqual(self.named(), {"first": 3, "second": 1})

    def test_a_banner_is_skipped(self) -> None:
        self.assertIn("7 bytes before", self.load(
            b"Boot!\r\n" + self.board.pipe(three_to_one(self.board))))
        self.assertEqual(self.named(), {"first": 3, "second": 1})

    def test_the_cpu_can_be_named(self) -> None:
        board = Board(events=[Event(4, 0x86)], facts={3: "board", 6: "mips"})
        self.assertIn("r86 has no name", self.load(board.file(three_to_one(board))))
        self.assertEqual(self.report()["events"][0]["name"], "r86")
        self.load(board.file(three_to_one(board)), "-c", "mips/34K")
        self.assertEqual(self.report()["events"][0]["name"], "DTLB_MISSES")

    def test_power6_is_found_by_its_version(self) -> None:
        board = Board(">", True, facts={3: "b", 6: "ppc64", 8: "POWER6 (architected)", 9: "62,769"})
        self.load(board.file(three_to_one(board)))
        self.assertEqual(self.report()["cpu"], "ppc64/power6")

    def test_records_are_ordered_across_a_round(self) -> None:
        board = self.board
        self.write("root/bin/next", board.program(["later"]))
        self.load(board.file(board.start(), board.sample(CODE, 10), board.sample(CODE, 30),
                             board.round(), board.comm(7, "next", 20),
                             board.mmap(7, "/bin/next", 21), board.sample(CODE, 15),
                             board.round()))
        self.assertEqual(self.named(), {"first": 2, "later": 1})

    def test_a_group_is_charged_its_gains_and_gives_metrics(self) -> None:
        fields = IP | TID | TIME | IDENTIFIER | READ
        for board in boards(events=[Event(0, 0, 1000, fields, 12), Event(0, 1, 0, fields, 12)]):
            self.write("root/bin/app", board.program())
            stream = board.file(board.start(), *(
                board.sample(CODE, rest=(2, 1000 * n, 1, 250 * n, 2)) for n in range(1, 31)))
            self.load(stream, "-M", "ipc")
            report = self.report()
            self.assertEqual({event["name"]: event["weight"] for event in report["events"]},
                             {"CYCLES": 30000, "INSTRUCTIONS": 7500})
            self.assertRegex(self.tool("pmureport", "-d", self.store).stdout, r"0\.25.*first")
        self.assertIn("was not recorded", self.load(self.board.pipe(), "-M", "ipc", status=1))

    def test_a_lost_exec_does_not_leave_the_parents_names(self) -> None:
        board = self.board
        self.load(board.file(board.start(), board.fork(8, 7, 2 * SECOND),
                             board.lost(5, 2 * SECOND + 1), board.sample(CODE, 3 * SECOND, 8),
                             board.sample(CODE + 256, 3 * SECOND)))
        self.assertEqual((self.named(), self.report()["lost"]), ({"second": 1}, 5))

    def test_a_cut_stream_keeps_what_arrived(self) -> None:
        for make in (self.board.pipe, self.board.file):
            stream = make(three_to_one(self.board))
            last = stream.index(self.board.sample(CODE + 256))
            for kept in (1, 8, 39):
                self.assertIn("cut short", self.load(stream[:last + kept]))
                self.assertEqual(self.named(), {"first": 3})

    def test_a_file_whose_perf_was_killed(self) -> None:
        data = three_to_one(self.board)
        stream = self.board.file(data)
        self.assertIn("cut short", self.load(
            stream[:48] + bytes(8) + stream[56:stream.index(data) + len(data)]))
        self.assertEqual(self.named(), {"first": 3, "second": 1})

    def test_damage_is_told_with_its_offset(self) -> None:
        board = self.board
        good = board.pipe(three_to_one(board))
        for damage, cause in [(bytes(16), "no record"), (board.record(9, bytes(8)), "do not fit"),
                              (good, "second stream"), (board.record(81, b"nonsense"), "unpacked"),
                              (board.record(64, board.attr(Event())), "event is added")]:
            self.assertRegex(self.load(good + damage + board.sample(CODE), status=2),
                             f"damaged at offset {len(good)}: .*{cause}.*before is kept")
            self.assertEqual(self.named(), {"first": 3, "second": 1})
            self.assertFalse(self.report()["recordings"][0]["finished"])

    def test_what_is_no_stream_makes_no_store(self) -> None:
        file = self.board.file(three_to_one(self.board))
        for stream, cause in [(b"", "is empty"), (b"Welcome to the board\r\n", "not in perf's"),
                              (gzip.compress(file), "zcat"), (file[:12], "inside its header"),
                              (file[:60], "offset 0"), (self.board.magic(16), "names an event"),
                              (self.board.pipe().replace(b"\x60", b"\x08"), "offset 16")]:
            self.assertIn(cause, self.load(stream, status=2))
        self.assertFalse(self.store.exists())

    def test_unpacking_is_limited(self) -> None:
        board = self.board
        rounds = board.round() * 12
        frame = b"\x28\xb5\x2f\xfd\x00\x38" + (len(rounds) << 3).to_bytes(3, "little") + rounds
        # A block with no literals, and one match of 65,544 bytes at a distance of 8.
        again = bytes([0, 1, 0x54, 0, 3, 52, 5, 0, 11])
        frame += ((len(again) << 3 | 4).to_bytes(3, "little") + again) * 1000
        self.assertIn("unpacks to far more", self.load(
            board.pipe(three_to_one(board), board.record(81, frame)), status=2))

    def test_a_live_pipe_commits_as_it_goes_and_ends_at_a_signal(self) -> None:
        reader = subprocess.Popen([program("pmud"), "-qd", self.store, "--from", "-", "--sysroot",
                                   self.scratch / "root"], stdin=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL)
        self.enterContext(reader)
        self.addCleanup(reader.kill)
        assert reader.stdin
        reader.stdin.write(self.board.pipe(three_to_one(self.board), 2 * self.board.round()))
        reader.stdin.flush()
        self.wait_for(lambda: self.rows_in("batches"))
        self.assertEqual(self.named(), {"first": 3, "second": 1})
        reader.send_signal(signal.SIGINT)
        self.assertEqual(reader.wait(60), 0)
        self.assertTrue(self.report()["recordings"][0]["finished"])

    def start_reader(self, path: str, *before: str) -> "subprocess.Popen[bytes]":
        """pmud --from, once it handles signals itself."""
        reader = subprocess.Popen([*before, program("pmud"), "-qd", self.store, "--from", path,
                                   "--sysroot", self.scratch / "root"], stdin=subprocess.PIPE,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.enterContext(reader)
        self.addCleanup(reader.kill)
        self.wait_for(lambda: has_signal(reader.pid, "SigCgt", signal.SIGTERM))
        return reader

    def test_a_signal_ends_the_wait_for_a_named_pipe(self) -> None:
        os.mkfifo(self.scratch / "pipe")
        reader = self.start_reader(str(self.scratch / "pipe"))
        reader.terminate()
        self.assertEqual(reader.wait(60), 2)

    def test_a_named_pipe_waits_for_its_writer(self) -> None:
        os.mkfifo(self.scratch / "pipe")
        reader = self.start_reader(str(self.scratch / "pipe"))
        (self.scratch / "pipe").write_bytes(self.board.pipe(three_to_one(self.board)))
        self.assertEqual(reader.wait(60), 0)
        self.assertEqual(self.named(), {"first": 3, "second": 1})

    def test_a_signal_ends_the_wait_for_the_rest_of_a_file(self) -> None:
        reader = self.start_reader("-")
        assert reader.stdin
        reader.stdin.write(b"PERFILE2" + (104).to_bytes(8, "little"))
        reader.stdin.flush()
        reader.terminate()
        self.assertEqual(reader.wait(60), 2)

    def test_nohup_keeps_a_hangup_ignored(self) -> None:
        reader = self.start_reader("-", "nohup")
        assert reader.stdin
        reader.stdin.write(self.board.pipe(three_to_one(self.board), 2 * self.board.round()))
        reader.stdin.flush()
        self.wait_for(lambda: self.rows_in("batches"))
        self.assertTrue(has_signal(reader.pid, "SigIgn", signal.SIGHUP))

    def test_options_for_live_sampling_are_refused(self) -> None:
        for wrong in ("-g", "-eCYCLES", "-F9", "-s", "-p1", "--cgroup=/", "--cpus=0",
                      "--duration=1", "--force-cpu", "ls"):
            self.assertIn("--from", self.load(self.board.pipe(), wrong, status=2))
        self.assertIn("--from", self.tool("pmud", "--sysroot", "/", "true", status=2).stderr)


if __name__ == "__main__":
    main()
