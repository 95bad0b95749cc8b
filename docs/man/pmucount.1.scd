pmucount(1)

# NAME

pmucount - count performance events

# SYNOPSIS

*pmucount* [_OPTION_]... [*-s* | *-p* _PID_,... | *--cgroup* _PATH_] [[*--*] _COMMAND_...]

# DESCRIPTION

*pmucount* counts events in a command, in running processes or on whole CPUs,
and works out metrics. With a command it prints on standard error, otherwise on
standard output. counting.md in pmudb's manual explains targets, events, formats
and permissions.

# OPTIONS

*-e*, *--events* _SPECS_
	_NAME_[:_COUNT_[:_UNITMASK_[:_KERNEL_[:_USER_]]]] or one of perf's forms,
	separated by commas or spaces; may be repeated. _COUNT_ is not used.

*-M*, *--metrics* _NAMES_
	Metrics or groups of them, as *pmudb metrics* lists them; may be repeated.

*--input* _NAME_=_VALUE_
	The value of #_NAME_ in metrics.

*-I*, *--interval* _MS_
	Print the counts of each interval of 10 milliseconds or more. In the
	prometheus format, write the totals so far after each.

*-A*, *--per-cpu*
	Print the counts of each CPU.

*-r*, *--repeat* _N_
	Run _COMMAND_ _N_ times, and print each mean with its standard error in
	percent. The exit status is the first that is not 0.

*--repeat-runs*
	Run _COMMAND_ once for each planned run, so that no event takes turns.

*--format* text|json|csv|prometheus; *--json*; *--csv*
	Choose the format.

*-o*, *--output* _FILE_
	Write to _FILE_, which is replaced whole at the end, or in the prometheus
	format after each interval. *-* is standard output.

*-s*, *--system-wide*
	Measure every CPU, until _COMMAND_ ends or SIGINT or SIGTERM comes.

*-p*, *--pid* _PID_,...
	Measure running processes with their threads and descendants, until they end.

*--cgroup* _PATH_
	Measure the tasks of a cgroup.

*--cpus* _LIST_
	Measure only these CPUs, such as 0-3,8.

*--duration* _SECONDS_
	Stop after this long.

*-c*, *--cpu* _CPU_
	Take event names from this CPU, not the detected one.

*--events-dir* _DIR_
	Read event files instead of the built-in tables. The default is
	*$OPROFILE_EVENTS_DIR*, if that is set.

*--force-cpu*
	Use the codes of _CPU_ even if this machine seems to be another.

*-h*, *--help*; *-V*, *--version*
	Show the options, or the version.

# EXIT STATUS

That of _COMMAND_: 128 plus the number of a signal that killed it, 127 if it was
not found, and 126 if it could not be run. Without a command, 0.

1 if an event or metric is unknown, or this machine can count none of the events.
2 for bad usage, a target that is missing or forbidden, or a failure to write.

# EXAMPLES

```
pmucount -r 5 -- ./app
pmucount -M ipc,cache -- make
pmucount -s -e CYCLES -I 15000 --format prometheus -o pmu.prom
```

# SEE ALSO

*pmud*(1), *pmudb*(1), *perf_event_open*(2)
