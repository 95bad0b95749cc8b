pmudb-gen(1)

# NAME

pmudb-gen - turn CPU event files into C

# SYNOPSIS

*pmudb-gen* [_OPTION_]... *-o* _FILE_ [_DIR_]...

# DESCRIPTION

*pmudb-gen* reads event files in oprofile's format and writes constant tables
for libpmudb, a header that needs no library, or PAPI's native name map.

Each _DIR_ is a tree of _ARCH_/_MODEL_ directories, one CPU's directory, or one
events file. A CPU in a later _DIR_ replaces one with the same id in an earlier.
*pkg-config --variable=eventsdir pmudb* prints where pmudb's own tree is. With
*--cpu*, an installed *pmudb-gen* needs no _DIR_ for those CPUs, nor for one that
*pmudb import --install* added.

The output depends only on the options and on what the files hold, and is right
for a target of any word size and byte order.

# OPTIONS

*-o*, *--output* _FILE_
	Write _FILE_ whole or not at all: after an error, the old file stays. *-* is
	standard output.

*-c*, *--cpu* _CPU_
	Only this CPU; may be repeated. The default is every CPU.

*--format* _FORMAT_
	*c*, the default: tables, and the function *pmudb_tables*() that returns
	them.

	*header*: macros for every event, which need no library.

	*papi-map*: PAPI's *native_name_map*, for one CPU.

*--set* _NAME_=_SPEC_,...
	Place these events on the one CPU, and write a header of their register
	values, counters, preloads and perf configs; or fail with the reason why they
	do not fit. May be repeated.

*-M*, *--metrics* _NAMES_
	Add the events of these metrics and groups to the set before this option, or
	else to the first, or else to a set called *metrics*.

*--simulator*
	Let a set have events that only a simulator counts.

*--prefix* _PREFIX_
	Start C names with _PREFIX_ instead of *pmudb*, so that one program can hold
	several tables. Declare *const struct pmudb \*PREFIX_tables(void)* yourself.

*--no-descriptions*
	Leave out descriptions, notes and the text of formulas, for small targets.

*--no-metrics*
	Leave out the metrics.

*--no-index*
	Leave out the indexes of names and codes. A look-up then reads every row.

*--depfile* _FILE_
	Write rules for Make, Ninja or CMake that name every file and directory that
	was read.

*--lint*
	Also report what *pmudb lint* would.

*--werror*
	The same, and fail on a warning.

*-h*, *--help*, *--version*
	Show the usage or the version.

# EXIT STATUS

0 on success; 1 for errors in the event files, an unknown name or a set that does
not fit; 2 for bad usage or failed I/O.

# EXAMPLES

Small tables for one core:

	pmudb-gen -c mips/74K --no-descriptions -o tables.c

What to program for two events and a metric:

	pmudb-gen -c power6 --set hot=PM_BRU_FIN,PM_BR_MPRED -M ipc -o hot.h

Constants for your own CPUs:

	pmudb-gen --format header --prefix acme -o acme_events.h my-events

# SEE ALSO

*pmudb*(1), and embedding.md in pmudb's manual.
