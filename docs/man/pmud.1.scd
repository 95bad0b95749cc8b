pmud(1)

# NAME

pmud - sample performance events into a store

# SYNOPSIS

*pmud* [_OPTION_]... [*-s* | *-p* _PID_,... | *--cgroup* _PATH_] [[*--*] _COMMAND_...]

*pmud* *--from* _FILE_ [*--sysroot* _DIR_] [*--elf* _FILE_]... [_OPTION_]...

# DESCRIPTION

*pmud* samples a command, running processes or whole CPUs, and ties each
sample to its thread, image and function. Each run adds a recording to an SQLite
store, which *pmureport*(1) can read at any time.

It stays in the foreground and commits once a second. SIGINT, SIGTERM and SIGHUP
are passed to a command, and end the run with a last commit.

With *--from*, it adds what *perf-record*(1), *pmud-agent*(1) or firmware
recorded, on this machine or another.

# OPTIONS

*-e*, *--events* _SPECS_
	_NAME_[:_COUNT_[:_UNITMASK_[:_KERNEL_[:_USER_]]]], separated by commas or
	spaces; may be repeated. A sample is taken every _COUNT_ events. Events
	that do not fit the counters take turns. Without this option, the default
	event of the CPU is used, or the CPU clock where there is no PMU.

*-M*, *--metrics* _NAMES_
	Sample the events of these metrics or groups, for *pmureport*(1) to work
	them out for each function.

*--input* _NAME_=_VALUE_
	The value of #_NAME_ in those metrics; may be repeated.

*-F*, *--frequency* _HZ_
	Samples a second, for the default event and for those without a count,
	which otherwise get 1000.

*-g*, *--callgraph*
	Record call stacks, unwound while recording. Programs need no rebuild.

*-d*, *--dir* _DIR_
	Keep the store in _DIR_. The default is _pmud_data_.

*--max-size* _SIZE_
	Drop the oldest windows when the store exceeds _SIZE_ bytes, at least 128K.
	K, M, G and T are powers of 1024. Without this, nothing is dropped.

*--window* _SECONDS_
	The longest time window. The default is 60.

*-q*, *--quiet*
	Leave out the closing summary, unless records were lost.

*-s*, *-p*, *--cgroup*, *--cpus*, *--duration*, *-c*, *--events-dir*, *--force-cpu*
	Choose the target, its end and the CPU's tables, as in *pmucount*(1).

*-h*, *--help*; *-V*, *--version*
	Show the options, or the version.

# OPTIONS FOR STREAMS

*--from* _FILE_
	Read perf's file or pipe format, or the folder of *perf record --threads*.
	*-* is standard input. A stream that is cut keeps what arrived. After a
	signal, a pipe is read for two more seconds.

*--sysroot* _DIR_
	The recorded machine's files, at their paths. No path or symbolic link
	leads outside _DIR_. A recording made on this machine needs none.

*--elf* _FILE_
	A program, library, vmlinux or firmware that ran, known by its build id or
	its name; may be repeated. A file that visibly differs from the one that
	ran gives no names.

*-c*, *--cpu* _CPU_
	Name raw events from this CPU's tables. The default is the stream's own.

*-M*, *--metrics* _NAMES_
	Add these metrics, whose events the stream must have.

*-d*, *-q*, *--input*, *--max-size*, *--window* and *--events-dir* apply too.

# EXIT STATUS

That of _COMMAND_: 128 plus the number of a signal that killed it, 127 if it was
not found, and 126 if it could not be run. Without a command, 0.

1 if an event is unknown or this machine cannot measure it. 2 for bad usage, a
target that is missing or forbidden, or a failure to write.

With *--from*: 0, for a cut stream too; 1 if a metric lacks an event or the
firmware's file is not the one that ran; 2 for a stream that is damaged or in
another format.

# FILES

_DIR_/samples.db
	The store, with mode 0600.

/tmp/perf-_PID_.map
	Names for generated code.

/etc/default/pmud
	Sets *PMUD_OPTIONS* for pmud.service, which records into /var/lib/pmud.

# EXAMPLES

```
pmud -g -- make -j8
pmud -e CYCLES:500000,PAGE_FAULTS:100 -p 1234 --duration 30
pmud --from perf.data
ssh board pmud-agent -g -s | pmud --from - --sysroot staging
```

# SEE ALSO

*pmureport*(1), *pmucount*(1), *pmudb*(1), *perf_event_open*(2)
