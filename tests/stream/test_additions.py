"""What the agent and firmware add to perf's format."""
from made import (AGENT, CHAIN, CODE, END, FIRMWARE, HEXAGON, IDENTIFIER, IP, KERNEL, KERNEL_PART,
                  METRIC, NOTE, READ, REGION, TID, TIME, USER_PART, VDSO, Board, Event, StreamCase,
                  boards)
from support import main

FIELDS = IP | TID | TIME | IDENTIFIER | READ | CHAIN
COUNTERS = [Event(4, 0, 0, FIELDS, 12), Event(4, 1, 0, FIELDS, 12)]
NAMES = ["caller", "leaf", "pmudb_record_start"]


def from_agent(board: Board, *records: bytes) -> bytes:
    return board.pipe(board.extra(AGENT, 0, "mips/24K", "everything", "mips", "router", "4.14"),
                      *records)


def from_firmware(board: Board, *records: bytes, anchor: int = CODE + 512) -> bytes:
    return board.pipe(board.extra(FIRMWARE, anchor, "mips/24K", NAMES[2]), *records)


def tick(board: Board, number: int, pc: int, link: int = 0) -> bytes:
    return board.sample(pc, mode=KERNEL,
                        rest=(2, 100 * number, 1, 50 * number, 2, 3, USER_PART, pc, link))


class Agent(StreamCase):
    def test_kernel_names_the_vdso_and_notes(self) -> None:
        for board in boards(facts={}):
            vdso = board.program(["clock"], base=0, fixed=False)
            at = 0x7000 << (32 if board.wide else 16)
            messages = self.load(from_agent(
                board, board.extra(NOTE, "a remark"),
                board.extra(KERNEL_PART, 0x8000, 0x1000, "", ""),
                board.extra(KERNEL_PART, 0xC000, 0x1000, "wifi", ""),
                board.record(65, board.words(VDSO, len(vdso)) + vdso),
                board.mmap(7, "[vdso]", start=at), board.sample(at + 0x1000),
                board.ksymbol(0x8100, 16, "schedule"), board.sample(0x8104, mode=KERNEL),
                board.ksymbol(0xC100, 16, "receive"), board.sample(0xC104, mode=KERNEL),
                board.extra(KERNEL_PART, 0xC000, 0x1000, "other", ""),
                board.sample(0xC104, mode=KERNEL), board.extra(END)))
            report = self.report()
            self.assertCountEqual([(row["image"], row["symbol"]) for row in report["rows"]],
                                  [("[vdso]", "clock"), ("[kernel]", "schedule"),
                                   ("[wifi]", "receive"), ("[other]", "[unknown]")])
            self.assertEqual((report["cpu"], report["recordings"][0]["host"]),
                             ("mips/24K", "router"))
            self.assertIn("a remark", messages)
            self.assertNotIn("cut short", messages)

    def test_only_a_gap_in_the_mappings_costs_names(self) -> None:
        board = Board(facts={})
        self.write("root/bin/app", board.program())
        self.assertIn("cut short", self.load(from_agent(
            board, board.start(), board.lost(9), board.sample(CODE), board.lost(0),
            board.sample(CODE + 256))))
        self.assertEqual((self.named(), self.report()["lost"]), ({"first": 1}, 9))


class Firmware(StreamCase):
    def test_gains_regions_drops_and_metrics(self) -> None:
        for board in boards(events=COUNTERS, facts={}):
            self.load(from_firmware(board, *(tick(board, n, CODE + 256) for n in range(1, 31)),
                                    board.lost(4), 2 * board.extra(REGION, 3, 700, 11, "decode")),
                      "--elf", self.write("fw.elf", board.program(NAMES)))
            report = self.report()
            self.assertEqual({(row["event"], row["symbol"], row["weight"])
                              for row in report["rows"]},
                             {("CYCLES", "leaf", 3000), ("INSTRUCTIONS", "leaf", 1500)})
            self.assertEqual(report["lost"], 8)
            self.assertIn(("ipc",), self.query("SELECT name FROM metrics"))
            self.assertFalse(self.query("SELECT name FROM metrics WHERE name LIKE 'PAPI%'"))
            self.assertEqual(self.query("SELECT name, entries, count FROM regions"
                                        " ORDER BY batch DESC, event LIMIT 2"),
                             [("decode", 6, 1400), ("decode", 6, 22)])

    def test_the_inputs_of_a_formula_that_was_sent(self) -> None:
        board = Board(events=COUNTERS, facts={})
        self.load(from_firmware(board, board.name(1, "CPU_CLOCK"),
                                board.extra(METRIC, "rate", "", "CYCLES / #seconds / #width"),
                                *(tick(board, n, CODE + 256) for n in range(1, 31))),
                  "--elf", self.write("fw.elf", board.program(NAMES)), "--input", "width=1e6")
        self.assertRegex(self.tool("pmureport", "-d", self.store).stdout, r" 2,?000\b.*leaf")

    def test_the_file_must_have_its_functions_where_they_ran(self) -> None:
        board = Board(events=COUNTERS, facts={})
        moved = from_firmware(board, tick(board, 1, CODE + 0x10100), anchor=CODE + 0x10200)
        self.assertIn("not the file that ran", self.load(
            moved, "--elf", self.write("fw.elf", board.program(NAMES)), status=1))
        self.assertFalse(self.store.exists())
        self.load(moved, "--elf", self.write("fw.so", board.program(NAMES, base=0, fixed=False)))
        self.assertEqual(self.named(), {"leaf": 2})

    def assert_caller(self, board: Board, machine: int, code: bytes, link: int, kept: bool) -> None:
        self.load(from_firmware(board, tick(board, 1, CODE + 260, CODE + link)),
                  "--elf", self.write("fw.elf", board.program(NAMES, machine=machine, code=code)))
        self.assertEqual(list(self.stacks("-e", "CYCLES")),
                         ["firmware;[truncated];" + "caller;" * kept + "leaf"], code.hex())

    def test_a_mips_return_address_must_follow_a_call_of_the_function(self) -> None:
        jal, bal, jalr, leaf = 3 << 26, 0x04110000, 0x0320F809, CODE + 256 >> 2
        for order in "<>":
            board = Board(order, events=COUNTERS, facts={})
            for word, kept in [(jal | leaf, True), (jal | leaf + 64, False), (bal | 63, True),
                               (bal | 1, False), (jalr, True), (0x24020001, False)]:
                self.assert_caller(board, 8, board.pack("I", word), 8, kept)
            short = board.pack("HH", 0x1800 | (leaf >> 16 & 31) << 5 | leaf >> 21, leaf & 0xFFFF)
            self.assert_caller(board, 8, short, 7, True)
            self.assert_caller(board, 8, bytes(256) + board.pack("I", jalr), 264, False)

    def test_so_must_a_hexagon_one(self) -> None:
        board = Board(events=COUNTERS, facts={})
        for words, kept in [([0x5A00C080], True), ([0x5A004080, 0x7F00C000], True),
                            ([0x5A00C100], False), ([0x50A0C000], True),
                            ([0x5A00C080, 0x7F00C000], False)]:
            self.assert_caller(board, HEXAGON, board.pack(f"{len(words)}I", *words), 4 * len(words),
                               kept)


if __name__ == "__main__":
    main()
