ophelp(1)

# NAME

ophelp - list CPU performance events, as oprofile's program does

# SYNOPSIS

*ophelp* [_OPTION_]... [_EVENT_ | _SPEC_...]

# DESCRIPTION

With no operand, list the CPU's events. With one _EVENT_, print its code in
decimal, and its POWER registers. A _SPEC_ is
NAME:COUNT[:UNITMASK[:KERNEL[:USER]]].

# OPTIONS

*-c*, *--cpu-type* _CPU_
	A CPU's name, or oprofile's number for it. The default is this machine's.

*-e*, *--check-events*
	Print the counter that each _SPEC_ would get.

*-u*, *--unit-mask*
	Print the unit mask of one _SPEC_.

*-E*, *--extra-mask*
	Print the extra bits of its named mask.

*-r*, *--get-cpu-type*
	Print the CPU's full name.

*-d*, *--get-default-event*
	Print its default spec.

*-i*, *--ignore-count*
	Specs have no COUNT field.

*--callgraph* _DEPTH_
	Unless _DEPTH_ is 0, minimum counts are 15 times as high.

*-X*, *--xml*
	List as XML.

*--events-dir* _DIR_
	Read event files instead of the built-in tables. The default is
	$OPROFILE_EVENTS_DIR.

# EXIT STATUS

0, or 1 after any failure.

# SEE ALSO

*pmudb*(1); ophelp.md in pmudb's manual, for the differences from oprofile.
