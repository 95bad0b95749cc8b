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

It stays in the foreground. SIGINT, SIGTERM and SIGHUP are passed to a command,
and end the run with a last commit.

With *--from*, it adds what *perf-record*(1), *pmud-agent*(1) or firmware
recorded, on this machine or another.

In pmudb's manual, see profiling.md, and other-machines.md for *--from*.

# OPTIONS

*-e*, *--events* _SPECS_
	As in *pmucount*(1). A sample is taken every _COUNT_ events.

*-M*, *--metrics* _NAMES_
	Sample the events of these metrics or groups, for *pmureport*(1) to work
	them out for each function.

*--input* _NAME_=_VALUE_
	The value of #_NAME_ in those metrics; may be repeated.

*-F*, *--frequency* _HZ_
	Samples a second, for the default event and for those without a count,
	which otherwise get 1000.

*-g*, *--callgraph*
	Record call stacks.

*-d*, *--dir* _DIR_
	Keep the store in _DIR_. The default is _pmud_data_.

*--max-size* _SIZE_
	Drop the oldest windows when the store exceeds _SIZE_ bytes, at least 128K.
	K, M, G and T are powers of 1024.

*--window* _SECONDS_
	The most time in one window, which is the part of a recording that
	*--max-size* drops at once. The default is 60.

*-q*, *--quiet*
	Leave out the closing summary, unless records were lost.

*-s*, *-p*, *--cgroup*, *--cpus*, *--duration*, *-c*, *--events-dir*, *--force-cpu*
	Choose the target, its end and the CPU's tables, as in *pmucount*(1).

*-h*, *--help*; *-V*, *--version*
	Show the options, or the version.

# OPTIONS FOR STREAMS

*--from* _FILE_
	Read perf's file or pipe format, or the folder of *perf record --threads*.
	*-* is standard input. After a signal, a pipe is read for two more seconds.

*--sysroot* _DIR_
	The recorded machine's files, at their paths. A recording made on this
	machine needs none.

*--elf* _FILE_
	A program, library, vmlinux or firmware that ran; may be repeated.

*-c*, *--cpu* _CPU_
	Name raw events from this CPU's tables. The default is the stream's own.

*-M*, *--metrics* _NAMES_
	Add these metrics, whose events the stream must have.

*-d*, *-q*, *--input*, *--max-size*, *--window* and *--events-dir* apply too.

# EXIT STATUS

As for *pmucount*(1), but 1 if this machine refuses even one of the events.

With *--from*: 0, for a cut stream too; 1 if a metric lacks an event or the
firmware's file is not the one that ran; 2 for a stream that is damaged or in
another format.

# FILES

_DIR_/samples.db
	The store.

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
