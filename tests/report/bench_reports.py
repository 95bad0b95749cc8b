"""Listing and merging recordings, against their number."""
import tempfile
from functools import partial
from pathlib import Path

from bench.rounds import interleave, plain, row, run
from stores import START, Sample, Store, stack
from support import program


def make_store(folder: Path, recordings: int) -> Path:
    store = Store(folder / str(recordings))
    store.db.execute("PRAGMA journal_mode = OFF")
    for number in range(recordings):
        store.record([Sample(stack(f"main f{number % 50}"))], start=START + number)
    store.db.close()
    return store.path


def cpu_time(*args: object) -> float:
    return run(program("pmureport"), *args).cpu


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        stores = [make_store(Path(folder), count) for count in (2_000, 20_000)]
        for view in "--list", "--recording=all":
            few, many = interleave(9, *(partial(cpu_time, store, view) for store in stores))
            row(f"pmureport {view}, 2,000 recordings", few)
            row(f"pmureport {view}, 20,000 recordings", many)
            row("  the second over the first", [b / a for a, b in zip(few, many)], show=plain)


if __name__ == "__main__":
    main()
