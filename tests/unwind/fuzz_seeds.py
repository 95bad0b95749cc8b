"""Write inputs for fuzz_unwind.c that hold real code and tables. Usage: fuzz_seeds.py FOLDER"""
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent / "calls.c"
# The compiler, and the input's first two bytes: the machine, and its width and byte order.
TARGETS = [("gcc", 0, 1), ("aarch64-linux-gnu-gcc", 1, 1), ("powerpc64le-linux-gnu-gcc", 2, 1),
           ("powerpc-linux-gnu-gcc", 2, 2), ("mips-linux-gnu-gcc", 3, 2),
           ("mips-linux-gnu-gcc -mips16", 3, 2), ("mips64el-linux-gnuabi64-gcc", 3, 1)]
NUMBERS = 37 + 8 + 64


def section(program: Path, name: str) -> bytes:
    """The object's own bytes: its tables describe code that starts at 0."""
    listing = subprocess.check_output(["readelf", "-SW", program], text=True).split()
    offset, size = (int(word, 16) for word in listing[listing.index(name) + 3:][:2])
    return program.read_bytes()[offset:offset + size]


def main() -> None:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        for index, (compiler, machine, options) in enumerate(TARGETS):
            if not shutil.which(compiler.split()[0]):
                continue
            program = Path(scratch, "calls.o")
            subprocess.check_call([*compiler.split(), "-Os", "-g", "-fno-unwind-tables", "-c",
                                   "-fno-asynchronous-unwind-tables", PROGRAM, "-o", program])
            code = section(program, ".text")
            table = bytearray(section(program, ".debug_frame")[:255])
            cover_code(table, 8 if options & 1 else 4, options & 2 != 0)
            for number in range(40):
                head = bytes([machine, options | (8 if number % 8 == 1 else 0),
                              len(table) * (number % 2), number % 3 * 32])
                Path(sys.argv[1], f"{index}-{number}").write_bytes(
                    head + chance.randbytes(2 * NUMBERS) + table * (number % 2) + code)


def cover_code(table: bytearray, word: int, big: bool) -> None:
    """Give each whole entry the next 128 bytes of the fuzzer's code."""
    at, start = 0, 0x10200
    while at + 8 + 2 * word <= len(table):
        if table[at + 4] != 0xff:
            table[at + 8:at + 8 + 2 * word] = b"".join(
                number.to_bytes(word, "big" if big else "little") for number in (start, 128))
            start += 128
        at += 4 + int.from_bytes(table[at:at + 4], "big" if big else "little")


if __name__ == "__main__":
    main()
