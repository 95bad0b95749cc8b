#!/bin/sh
# Run the formatters and linters over every source file. Needs a finished build in build/.
set -eu
cd "$(dirname "$0")/.."

tests/setup.sh lint

sources() {
	git ls-files --cached --others --exclude-standard "$@"
}

sources '*.c' '*.h' | xargs clang-format --dry-run --Werror
sources '*.py' | xargs flake8
# One folder at a time, as each imports its own helpers by their bare names.
sources '*.py' | xargs dirname | sort -u | while read -r folder; do
	MYPYPATH=tests:tests/guests:tests/bench:tests/unwind mypy --strict --cache-dir=build/mypy "$folder"/*.py
done
sources '*.sh' '*.bash' .ci/run | xargs shellcheck

# Files that the build does not compile, such as examples and rigs, get the flags of a neighbour.
sources '*.c' | xargs -P "$(nproc)" -n 4 clang-tidy -p build --quiet \
	--extra-arg=-I"$PWD/lib/include" 2>&1 | awk '!/warnings? generated/ { print; bad = 1 } END { exit bad }'
echo "The linters found nothing."
