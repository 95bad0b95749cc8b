"""usage: fuzz_seeds.py SEEDS TREE. Writes the fuzzer's seeds, and the files that they map."""
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))


def write(seeds: Path, tree: Path) -> None:
    import made
    from made import CODE, KERNEL, Board, Event
    from test_additions import COUNTERS, NAMES, from_agent, from_firmware, tick

    (tree / "bin").mkdir(parents=True, exist_ok=True)
    (tree / "proc").mkdir(exist_ok=True)
    (tree / "bin" / "app").write_bytes(Board().program(NAMES, code=b"\x09\xf8\x20\x03"))
    (tree / "proc" / "kallsyms").write_text("8000 T _stext\n8100 t schedule\n9000 T _etext\n")
    for order in "<>":
        board = Board(order, events=[Event(4, 0x86), Event(fields=Event().fields | made.CHAIN)],
                      build_ids={"/bin/app": made.ID})
        data = b"".join([
            board.mmap(-1, "[kernel.kallsyms]_stext", 0, 0x8000, 0x1000, 0x8000),
            board.mmap(-1, "[wifi]", 0, 0xC000), board.start(), board.name(0, "r86:u"),
            board.fork(8, 7, 5), board.sample(CODE), board.round(), board.lost(3, 11),
            board.ksymbol(0xC100, 16, "receive"), board.sample(0x8104, 3 * 10**9, mode=KERNEL),
            board.sample(CODE, 12, 8, 1, rest=(3, made.USER_PART, CODE, CODE + 264))])
        bare = Board(order, events=COUNTERS, facts={})
        for name, stream in {
            "pipe": board.pipe(data), "file": board.file(data),
            "zstd": board.pipe(board.compressed(data, 200)),
            "agent": from_agent(board, board.extra(made.KERNEL_PART, 0xC000, 4096, "wifi", "ab"),
                                board.extra(made.VDSO, 16, 0x010101464C457F, 0),
                                board.mmap(7, "[vdso]"), board.sample(CODE), data,
                                board.extra(made.END)),
            "firmware": from_firmware(bare, bare.extra(made.METRIC, "m", "", "CYCLES"),
                                      tick(bare, 1, CODE + 260, CODE + 8),
                                      bare.extra(made.REGION, 1, 2, 3, "decode")),
        }.items():
            (seeds / f"{name}-{ord(order)}").write_bytes(stream)


if __name__ == "__main__":
    write(Path(sys.argv[1]), Path(sys.argv[2]))
