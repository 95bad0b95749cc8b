#!/bin/sh
# Usage: embed.sh HTML CSS JS...
# Prints the page, with its style and scripts in place, as the bytes of a C initialiser.
set -eu
html=$1 css=$2
shift 2
{
	sed -e "/^@STYLE@\$/{r $css" -e 'd;}' -e '/^@SCRIPT@$/,$d' "$html"
	cat "$@"
	sed '1,/^@SCRIPT@$/d' "$html"
} | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
