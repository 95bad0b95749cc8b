pmudb(1)

# NAME

pmudb - look up CPU performance events, and say what can be counted together

# SYNOPSIS

*pmudb* _COMMAND_ [_OPTION_]... [_OPERAND_]...

# COMMANDS

*cpus* [*--cpuinfo* _FILE_]
	List the CPUs, or those that a copy of /proc/cpuinfo describes.

*list* [*--available*] [*--groups*] [_PATTERN_]
	List events.

*show* _EVENT_...
	Say all that is known of events.

*metrics* [_PATTERN_]
	List metrics.

*matrix* [*--format* text|markdown|json] _CPU_...
	Show which events each CPU has.

*check* _SPEC_...
	Say whether the events can be counted at once. Print their counters,
	registers and perf configs, or a smallest set that conflicts, and why.

*plan* [*--all*] [*--always* _SPEC_]... [_SPEC_]...
	Split the events into the fewest runs.

*eval* [*-M* _NAMES_] _FILE_... | _EVENT_=_COUNT_... | #_INPUT_=_VALUE_...
	Work out metrics from counts.

*decode* _CODE_... | _REGISTER_=_VALUE_...
	Name the events behind codes or register values.

*lint* [*--werror*] _DIR_...
	Find mistakes in event files.

*import* *--from* perf-json|table _SOURCE_ *-o* _DIR_
	Turn Linux's JSON or a vendor's table into event files. With *--install*
	in place of *-o*, every program then finds them.

*export* *--format* oprofile|perf-json *-o* _DIR_
	Write events for stock oprofile or for perf.

A _SPEC_ is NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]].

# OPTIONS

*-c*, *--cpu* _CPU_
	The CPU. The default is this machine's, or else linux/generic.

*--events-dir* _DIR_
	Read event files instead of the built-in tables. The default is
	$OPROFILE_EVENTS_DIR.

*--json*
	Print JSON.

*pmudb* _COMMAND_ *--help* lists each command's further options.

# FILES

/var/lib/pmudb/events, or $PMUDB_SYSTEM_EVENTS; $XDG_DATA_HOME/pmudb/events
	CPUs that *import --install* added.

_PREFIX_/share/doc/pmudb
	The manual. Start with one of its guides.

# EXIT STATUS

0 for yes, 1 for no, and 2 for bad usage or failed I/O.

# SEE ALSO

*pmudb-gen*(1), *pmud*(1), *pmucount*(1), *pmureport*(1)

In pmudb's manual, commands.md explains specs, options and output;
diagnostics.md covers *lint*, and import-export.md *import* and *export*.
