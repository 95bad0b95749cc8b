pmudb(1)

# NAME

pmudb - look up CPU performance events, and say what can be counted together

# SYNOPSIS

*pmudb* _COMMAND_ [_OPTION_]... [_OPERAND_]...

# COMMANDS

*cpus* [*--cpuinfo* _FILE_]
	List the CPUs, or those that a copy of /proc/cpuinfo describes.

*list* [*--available*] [*--groups*] [_PATTERN_]
	List events. _PATTERN_ searches names and descriptions. *--groups* lists
	POWER6's \_GRPn names instead. *--available* lists only the events that
	the running kernel accepts.

*show* _EVENT_...
	Say all that is known of events.

*metrics* [_PATTERN_]
	List metrics. _PATTERN_ searches names, groups and descriptions.

*matrix* [*--format* text|markdown|json] _CPU_...
	Show which events each CPU has.

*check* _SPEC_...
	Say whether the events can be counted at once. Print their counters,
	registers and perf configs, or a smallest set that conflicts, and why.

*plan* [*--all*] [*--always* _SPEC_]... [_SPEC_]...
	Split the events into the fewest runs. A name may be a glob. Specs in
	braces, as in {A,B}, stay in one run.

*eval* [*-M* _NAMES_] _FILE_... | _EVENT_=_COUNT_... | #_INPUT_=_VALUE_...
	Work out metrics. A _FILE_ comes from *pmucount --json*, *perf stat*,
	hexagon-sim's statistics or llama.cpp's profile log.

*decode* _CODE_... | _REGISTER_=_VALUE_...
	Name the events behind codes or register values.

*lint* [*--werror*] _DIR_...
	Find mistakes in event files.

*import* *--from* perf-json|table _SOURCE_ *-o* _DIR_
	Turn Linux's JSON or a vendor's table into event files. With *--install*
	in place of *-o*, every program then finds them.

*export* *--format* oprofile|perf-json *-o* _DIR_
	Write events for stock oprofile or for perf.

A _SPEC_ is NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]]. With a count the event is
sampled, and without one it is counted.

# OPTIONS

*-c*, *--cpu* _CPU_
	The CPU. The default is this machine's, or else linux/generic.

*--events-dir* _DIR_
	Read event files instead of the built-in tables. The default is
	$OPROFILE_EVENTS_DIR.

*--json*
	Print JSON.

*check* and *plan* also take these:

*-M*, *--metrics* _NAMES_
	The events of these metrics, or groups of them. Each stays in one run if it
	can.

*--scope* task|cpu
	What is measured. The default, cpu, is the stricter.

*--sample*
	Judge every event as sampled.

*--reserve* _N_
	Keep _N_ counters free.

*--avoid* _N_,...
	Keep these very counters free.

*--chain*[=_EVENTS_]
	On Hexagon, count these events, or all, in 64 bits.

*--simulator*
	Accept events that only a simulator counts.

*--perf*
	Print only the argument of *perf stat -e* for each run.

# FILES

/var/lib/pmudb/events, or $PMUDB_SYSTEM_EVENTS; $XDG_DATA_HOME/pmudb/events
	CPUs that *import --install* added. A built-in CPU of the same name wins,
	and *--events-dir* replaces them all.

# EXIT STATUS

0 for yes, 1 for no, and 2 for bad usage or failed I/O.

# SEE ALSO

*pmudb-gen*(1), *pmud*(1), *pmucount*(1), *pmureport*(1)
