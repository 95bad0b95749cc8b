pmud-agent(1)

# NAME

pmud-agent - sample performance events into a stream

# SYNOPSIS

*pmud-agent* [_OPTION_]... [*-s* | *-p* _PID_,... | *--cgroup* _PATH_] [[*--*] _COMMAND_...]

# DESCRIPTION

*pmud-agent* takes samples as *pmud*(1) does, and writes them in perf's pipe
format, for *pmud --from* to unwind, name and store on another machine. agent.md
in pmudb's manual describes the stream, slow links and old kernels.

The stream goes to standard output. SIGINT, SIGTERM and SIGHUP are passed to a
command, and end the run; a reader that then takes nothing for two seconds is
given up.

# OPTIONS

*-o*, *--output* _FILE_
	Write to _FILE_. If it exists, it must be yours and not write-protected.

*-g*, *--callgraph*
	Send the registers and a copy of the stack with each sample.

*-q*, *--quiet*
	Leave out the closing summary, unless samples were lost.

*-e*, *--events*; *-M*, *--metrics*; *--input*; *-F*, *--frequency*
	Choose the events and their rate, as in *pmud*(1).

*-s*, *--system-wide*; *-p*, *--pid*; *--cgroup*; *--cpus*; *--duration*
	Choose the target and its end, as in *pmucount*(1).

*-c*, *--cpu*; *--events-dir*; *--force-cpu*
	Choose the CPU's tables, as in *pmucount*(1).

*-h*, *--help*; *-V*, *--version*
	Show the options, or the version.

# EXIT STATUS

As for *pmud*(1). A reader that goes away is no failure.

# EXAMPLES

```
ssh board pmud-agent -g -s --duration 10 | pmud --from - --sysroot staging
pmud-agent -o /tmp/run.data -e CYCLES:500000 -p 1234
```

# SEE ALSO

*pmud*(1), *pmucount*(1), *pmureport*(1), *perf-report*(1)
