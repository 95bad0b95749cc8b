#!/bin/sh
# Install the Debian 12 packages that are missing, for each named job.
# usage: tests/setup.sh build|test|lint|rigs|guest-NAME|peers|bench...
set -eu

packages_for() {
	case $1 in
	build)
		# Without dpkg-dev, Meson installs libraries in lib64, where Debian does not look.
		echo gcc libc6-dev dpkg-dev meson ninja-build pkg-config flex bison scdoc libjson-c-dev \
			libsqlite3-dev libelf-dev libdw-dev libiberty-dev libprotobuf-c-dev \
			protobuf-c-compiler zlib1g-dev liblzma-dev libzstd-dev libxxhash-dev
		;;
	test)
		echo libcmocka-dev python3 binutils g++ make cmake git lld
		;;
	lint)
		echo clang clang-format clang-tidy libclang-rt-14-dev flake8 mypy shellcheck
		;;
	rigs)
		echo clang lld qemu-user gcc-mips-linux-gnu libc6-dev-mips-cross \
			gcc-powerpc64-linux-gnu libc6-dev-ppc64-cross \
			gcc-mips64el-linux-gnuabi64 libc6-dev-mips64el-cross \
			gcc-powerpc-linux-gnu libc6-dev-powerpc-cross gcc-i686-linux-gnu libc6-dev-i386-cross
		;;
	peers)
		# What further tests compare with; without these they are skipped.
		echo chromium golang-go prometheus dwz llvm clang gcc-mips-linux-gnu linux-perf sqlite3 \
			libpfm4-dev linux-source-6.1 linux-source-6.12 xz-utils
		;;
	guest-arm64)
		echo python3 cpio qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
			device-tree-compiler
		;;
	guest-amd64)
		echo python3 cpio qemu-system-x86 linux-perf e2fsprogs
		;;
	guest-power6)
		echo python3 cpio qemu-system-ppc gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross
		;;
	guest-big-endian)
		echo python3 cpio qemu-system-misc gcc-s390x-linux-gnu libc6-dev-s390x-cross
		;;
	guest-mips)
		echo python3 cpio qemu-system-mips gcc-mipsel-linux-gnu libc6-dev-mipsel-cross \
			make bc xz-utils
		;;
	bench)
		echo libpfm4-dev hyperfine time linux-perf linux-source-6.1 xz-utils
		;;
	*)
		echo "$0: there is no job '$1'" >&2
		return 2
		;;
	esac
}

missing=
for job in "$@"; do
	packages=$(packages_for "$job")
	for package in $packages; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
			missing="$missing $package"
	done
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing:$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # The list is split on purpose.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
