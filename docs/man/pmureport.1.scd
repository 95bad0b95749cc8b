pmureport(1)

# NAME

pmureport - report where the samples that pmud recorded fell

# SYNOPSIS

*pmureport* [_OPTION_]... [_STORE_]...

# DESCRIPTION

With no options, *pmureport* lists the busiest functions of the newest recording in _./pmud_data_.
reports.md in pmudb's manual explains each view and format, and how debug files are found.

# WHAT TO READ

*-d*, *--dir* _STORE_
	A store's directory or file; _STORE_@_N_ is its recording _N_. Several stores are merged.

*-r*, *--recording* _N_
	A number, a list such as 2,3, or *all*. The default is each store's newest, or all that
	lie in a range of clock time.

*--since* _TIME_, *--until* _TIME_
	A date such as '2030-01-31 14:05', which is local unless Z or +0200 follows; +30s into each
	recording; -5m before now; or @ and a Unix time. The units are ms, s, m, h and d.

*-e*, *--event* _NAME_
	Only this event, in any letter case, with or without its unit mask. This and the next three can
	be repeated.

*-p*, *--process* _NAME_
	Only this process: a name, a shell pattern or a process id.

*--cgroup* _PATH_
	Only this cgroup and those below it. It may be a shell pattern, such as '\*3f9a\*' for a
	container.

*-i*, *--image* _NAME_
	Only samples whose innermost frame is in this image: a name, a path, a shell pattern or a
	build id.

# WHAT TO SHOW

*-b*, *--by* _KEY_[,_KEY_]...
	*symbol* (the default), *image*, *process*, *pid*, *thread*, *cgroup*, *cpu*, *line*,
	*address* or *region*.

*-t*, *--total*
	Also the share of each row with all that it calls. This and the next two need *pmud -g*.

*--callers* _SYMBOL_, *--callees* _SYMBOL_
	Who calls this function, and what it calls, with self and total shares.

*--tree*, *--threshold* _PERCENT_
	A call tree, without the branches under _PERCENT_, by default 0.5.

*-a*, *--annotate* _SYMBOL_
	This function's source, with the samples of each line.

*--assembly*
	With *--annotate*: its instructions, from *objdump*(1) or *--objdump* _PROGRAM_.

*--live*[=_SECONDS_]
	The last 10 seconds of a running store, again every 2 or _SECONDS_.

*--diff* _BASELINE_
	Changes since a recording _N_, a _STORE_ or _STORE_@_N_.

*-n*, *--limit* _N_
	The first _N_ rows.

*-l*, *--list*
	The recordings in the stores.

# OUTPUT

*-f*, *--format* _FORMAT_
	*text* (the default), *json*, *folded* stacks, gzipped *pprof*, or *html*: one page with a
	flame graph, which needs no network.

*--json*
	The same as *--format json*.

*-o*, *--output* _FILE_
	Write to _FILE_, which is replaced whole or not at all, and never if it is an input.

*--copy* _FILE_
	Copy the whole store to a new file or into a directory, even while *pmud* writes to it.

*--compact*
	Keep a pprof file within the limits of Pyroscope.

*--inline*
	Give inlined calls rows and frames of their own.

*--no-demangle*
	Leave C++ and Rust names as the linker has them.

*-h*, *--help*, *-V*, *--version*
	Print a summary of the options, or the version.

# WHERE ELSE TO LOOK

Each of these can be repeated.

*--debug-dir* _DIR_
	For debug files, under any name and at any depth.

*--sysroot* _DIR_
	For the target's files, at their own paths and under _usr/lib/debug_.

*--source-dir* _DIR_
	For source files, by the end of their path.

# EXIT STATUS

0 after a report, even one whose reader closed the pipe. 1 if a recording, event or function that
was named is not there. 2 for bad usage, a store that cannot be read, or failed output.

# EXAMPLES

The source lines of a board's profile, on a workstation:

	pmureport -d board_data --by line --debug-dir build

A flame graph of one process over the last five minutes:

	pmureport -d /var/lib/pmud --since -5m -p nginx -f html -o flame.html

# SEE ALSO

*pmud*(1), *pmucount*(1), *addr2line*(1)
