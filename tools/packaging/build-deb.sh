#!/bin/sh
# Build pmudb_VERSION_ARCH.deb, with every program, and print its path. Needs dpkg-dev, but neither
# root nor a network. Further arguments go to "meson setup".
# usage: tools/packaging/build-deb.sh [OUTPUT_DIR [MESON_OPTION]...]
set -eu
umask 022

here=$(dirname "$(realpath "$0")")
source=$here/../..
mkdir -p "${1:-.}"
output=$(realpath "${1:-.}")
[ $# = 0 ] || shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
# dpkg-shlibdeps looks for the package's own libraries here.
root=$work/debian/pmudb
arch=$(dpkg --print-architecture)
flags=$(dpkg-buildflags --export=sh)
eval "$flags"

{
	meson setup "$work/build" "$source" --prefix=/usr --buildtype=plain \
		--auto-features=enabled -Dtests=disabled -Dophelp=disabled "$@"
	meson install -C "$work/build" --quiet --strip --destdir "$root"
} >&2

cd "$root"
strip usr/bin/pmudb-ophelp
gzip -9n usr/share/man/man1/*
install -m 644 "$source/LICENSE" usr/share/doc/pmudb/copyright
version=$(sed -n 's/^Version: //p' usr/lib/*/pkgconfig/pmudb.pc)
size=$(du -sk --apparent-size . | cut -f1)

mkdir DEBIAN
install "$here/deb/postinst" "$here/deb/prerm" DEBIAN
find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums
soname=$(basename usr/lib/*/libpmudb.so.?)
echo "libpmudb ${soname##*.} pmudb (>= $version)" >DEBIAN/shlibs
echo "activate-noawait ldconfig" >DEBIAN/triggers
: >../control
# The store's SQL needs a later SQLite than its function calls show.
sed -n "s/.*'sqlite3', version: '\(.*\)',.*/libsqlite3 0 libsqlite3-0 (\1)/p" \
	"$source/tools/meson.build" >../shlibs.local
depends=$(cd "$work" && dpkg-shlibdeps -O "$root"/usr/bin/* "$root"/usr/lib/*/libpmudb.so)

cat >DEBIAN/control <<END
Package: pmudb
Version: $version
Architecture: $arch
Maintainer: ${DEBFULLNAME:-The pmudb authors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Suggests: binutils, xz-utils
Section: devel
Priority: optional
Description: database of CPU performance events, with a generator and a profiler
 pmudb says what a CPU can count, which events can be counted together and what
 goes into the registers. It reads oprofile's event files and turns them into C.
 This package has the programs, the library and its headers.
END

package=$output/pmudb_${version}_$arch.deb
dpkg-deb --root-owner-group --build "$root" "$work/pmudb.deb" >/dev/null
mv "$work/pmudb.deb" "$package"
echo "$package"
