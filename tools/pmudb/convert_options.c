#include "command.h"

const struct cli_option import_options[] = {
	CLI_TEXT("from", 0, "FORMAT", "the form of the input", &command_line.from),
	CLI_TEXT("arch", 0, "ARCH", "perf-json: x86, arm64, powerpc, mips or raw",
		 &command_line.arch),
	CLI_TEXT("unit", 0, "PMU", "perf-json: one PMU of a hybrid model, such as cpu_atom",
		 &command_line.unit),
	CLI_NUMBER("counters", 0, "N", "the CPU has N general-purpose counters",
		   &command_line.counters, 1, PMUDB_MAX_COUNTERS),
	CLI_FLAG("hex", 0, "table: numbers are hexadecimal even without 0x", &command_line.hex),
	CLI_TEXT("output", 'o', "DIR", "where to write", &command_line.output),
	{ 0 },
};

const struct cli_option export_options[] = {
	CLI_TEXT("format", 0, "FORMAT", "the form of the output", &command_line.format),
	CLI_TEXT("output", 'o', "DIR", "where to write", &command_line.output),
	{ 0 },
};
