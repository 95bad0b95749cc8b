/* pmudb: its command line. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "heap.h"
#include "length.h"
#include "suggest.h"

enum option_id {
	CPU,
	EVENTS_DIR,
	JSON,
	CPUINFO,
	GROUPS,
	SCOPE,
	SAMPLE,
	RESERVE,
	AVOID,
	CHAIN,
	SIMULATOR,
	PERF,
	ALL,
	ALWAYS,
	FORMAT,
	FROM,
	ARCH,
	UNIT,
	COUNTERS,
	HEX,
	OUTPUT,
	WERROR,
	HELP,
	VERSION,
	OPTION_COUNT
};

static const struct {
	const char *name;
	char letter;
	int argument;
	const char *placeholder;
	const char *help;
} option_table[OPTION_COUNT] = {
	[CPU] = { "cpu", 'c', required_argument, " CPU",
		  "the CPU (default: this machine's, else linux/generic)" },
	[EVENTS_DIR] = { "events-dir", 0, required_argument, " DIR",
			 "read event files, not the built-in tables" },
	[JSON] = { "json", 0, no_argument, "", "print JSON" },
	[CPUINFO] = { "cpuinfo", 0, required_argument, " FILE",
		      "show only the CPU that this copy of /proc/cpuinfo describes" },
	[GROUPS] = { "groups", 0, no_argument, "", "list POWER6's _GRPn names instead" },
	[SCOPE] = { "scope", 0, required_argument, " task|cpu",
		    "what is measured (default: cpu, the stricter)" },
	[SAMPLE] = { "sample", 0, no_argument, "",
		     "judge every event as sampled, even without a count" },
	[RESERVE] = { "reserve", 0, required_argument, " N", "keep N counters free" },
	[AVOID] = { "avoid", 0, required_argument, " N,...", "keep these very counters free" },
	[CHAIN] = { "chain", 0, optional_argument, "[=EVENTS]",
		    "Hexagon: count these, or all, in 64 bits" },
	[SIMULATOR] = { "simulator", 0, no_argument, "",
			"accept events that only a simulator counts" },
	[PERF] = { "perf", 0, no_argument, "",
		   "print only the argument of 'perf stat -e' for each run" },
	[ALL] = { "all", 0, no_argument, "", "every event of the CPU" },
	[ALWAYS] = { "always", 0, required_argument, " SPEC", "put this event in every run" },
	[FORMAT] = { "format", 0, required_argument, " FORMAT", "the form of the output" },
	[FROM] = { "from", 0, required_argument, " FORMAT", "the form of the input" },
	[ARCH] = { "arch", 0, required_argument, " ARCH",
		   "perf-json: x86, arm64, powerpc, mips or raw" },
	[UNIT] = { "unit", 0, required_argument, " PMU",
		   "perf-json: one PMU of a hybrid model, such as cpu_atom" },
	[COUNTERS] = { "counters", 0, required_argument, " N",
		       "the CPU has N general-purpose counters" },
	[HEX] = { "hex", 0, no_argument, "", "table: numbers are hexadecimal even without 0x" },
	[OUTPUT] = { "output", 'o', required_argument, " DIR", "where to write" },
	[WERROR] = { "werror", 0, no_argument, "", "fail on a warning too" },
	[HELP] = { "help", 'h', no_argument, "", "show this help" },
	[VERSION] = { "version", 0, no_argument, "", "show the version" },
};

#define HAS(option) (1U << (option))
#define ONE_CPU	    (HAS(CPU) | HAS(EVENTS_DIR) | HAS(JSON))
#define JUDGING                                                                        \
	(ONE_CPU | HAS(SCOPE) | HAS(SAMPLE) | HAS(RESERVE) | HAS(AVOID) | HAS(CHAIN) | \
	 HAS(SIMULATOR) | HAS(PERF))
#define ANY_NUMBER SIZE_MAX

struct command {
	const char *name;
	int (*run)(const struct command_line *line);
	unsigned options;
	size_t fewest_operands;
	size_t most_operands;
	const char *operands;
	const char *summary;
};

static const struct command commands[] = {
	{ "cpus", command_cpus, ONE_CPU | HAS(CPUINFO), 0, 0, "", "list the CPUs" },
	{ "list", command_list, ONE_CPU | HAS(GROUPS), 0, 1, "[PATTERN]",
	  "list events; PATTERN searches names and descriptions" },
	{ "show", command_show, ONE_CPU, 1, ANY_NUMBER, "EVENT...",
	  "say all that is known of events" },
	{ "matrix", command_matrix, HAS(EVENTS_DIR) | HAS(JSON) | HAS(FORMAT), 1, ANY_NUMBER,
	  "CPU...", "show which events each CPU has, as text, markdown or json" },
	{ "check", command_check, JUDGING, 1, ANY_NUMBER, "SPEC...",
	  "say whether events can be counted at once, and how" },
	{ "plan", command_plan, JUDGING | HAS(ALL) | HAS(ALWAYS), 0, ANY_NUMBER, "SPEC|GLOB...",
	  "split events into the fewest runs" },
	{ "decode", command_decode, ONE_CPU, 1, ANY_NUMBER, "CODE|REGISTER=VALUE...",
	  "name the events behind codes or register values" },
	{ "lint", command_lint, ONE_CPU | HAS(WERROR), 0, ANY_NUMBER, "DIR...",
	  "find mistakes in event files" },
	{ "import", command_import,
	  HAS(FROM) | HAS(ARCH) | HAS(UNIT) | HAS(COUNTERS) | HAS(HEX) | HAS(OUTPUT), 1, 1,
	  "--from perf-json|table SOURCE -o DIR",
	  "make event files from perf's JSON or a vendor's table" },
	{ "export", command_export, HAS(CPU) | HAS(EVENTS_DIR) | HAS(FORMAT) | HAS(OUTPUT), 0, 0,
	  "--format oprofile|perf-json -o DIR",
	  "write every CPU, or the one named, for oprofile or perf" },
};

static void print_command_help(const struct command *command)
{
	printf("usage: pmudb %s [OPTION]... %s\n  %s\n\n", command->name, command->operands,
	       command->summary);
	for (size_t i = 0; i < OPTION_COUNT; i++) {
		char flags[64];

		if (!(command->options & HAS(i)))
			continue;
		snprintf(flags, sizeof(flags), "%c%c%c --%s%s", option_table[i].letter ? '-' : ' ',
			 option_table[i].letter ? option_table[i].letter : ' ',
			 option_table[i].letter ? ',' : ' ', option_table[i].name,
			 option_table[i].placeholder);
		printf("  %-23s %s\n", flags, option_table[i].help);
	}
}

static void print_help(FILE *stream)
{
	fputs("usage: pmudb COMMAND [OPTION]... [OPERAND]...\n\n", stream);
	for (size_t i = 0; i < LENGTH(commands); i++)
		fprintf(stream, "  %-7s %s\n", commands[i].name, commands[i].summary);
	fputs("\nA SPEC is NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]]. 'pmudb COMMAND --help' lists options.\n"
	      "The exit status is 0 for yes, 1 for no, and 2 for bad usage or failed I/O.\n",
	      stream);
}

static uint64_t parse_counters(char *list)
{
	uint64_t counters = 0;

	for (char *item; (item = strsep(&list, ","));)
		counters |= (uint64_t)1 << cli_number("--avoid", item, 0, PMUDB_MAX_COUNTERS - 1);
	return counters;
}

static bool parse_scope(const char *scope)
{
	if (strcmp(scope, "task") != 0 && strcmp(scope, "cpu") != 0)
		cli_fail(CLI_TROUBLE, "--scope is task or cpu, not '%s'", scope);
	return strcmp(scope, "task") == 0;
}

/* Flags are left to the caller. */
static void take_argument(struct command_line *line, enum option_id option, char *argument)
{
	switch (option) {
	case CPU:
		line->database.cpu = argument;
		break;
	case EVENTS_DIR:
		line->database.events_dir = argument;
		break;
	case CPUINFO:
		line->cpuinfo = argument;
		break;
	case SCOPE:
		line->options.per_task = parse_scope(argument);
		break;
	case RESERVE:
		line->options.reserve =
			(unsigned)cli_number("--reserve", argument, 0, PMUDB_MAX_COUNTERS);
		break;
	case AVOID:
		line->options.avoid |= parse_counters(argument);
		break;
	case ALWAYS:
		line->always[line->always_count++] = argument;
		break;
	case CHAIN:
		line->chains[line->chain_count++] = argument;
		break;
	case FORMAT:
		line->format = argument;
		break;
	case FROM:
		line->from = argument;
		break;
	case ARCH:
		line->arch = argument;
		break;
	case UNIT:
		line->unit = argument;
		break;
	case COUNTERS:
		line->counters =
			(unsigned)cli_number("--counters", argument, 1, PMUDB_MAX_COUNTERS);
		break;
	case OUTPUT:
		line->output = argument;
		break;
	default:
		break;
	}
}

/* Returns the set of options that were given. */
static unsigned parse_options(int argc, char **argv, struct command_line *line)
{
	struct option options[OPTION_COUNT + 1] = { 0 };
	unsigned given = 0;

	for (int i = 0; i < OPTION_COUNT; i++)
		options[i] = (struct option){ option_table[i].name, option_table[i].argument, NULL,
					      option_table[i].letter ? option_table[i].letter
								     : 256 + i };
	for (int value; (value = getopt_long(argc, argv, "c:o:h", options, NULL)) != -1;) {
		enum option_id option = 0;

		while (option < OPTION_COUNT && options[option].val != value)
			option++;
		if (option == OPTION_COUNT)
			cli_bad_usage();
		given |= HAS(option);
		take_argument(line, option, optarg ? optarg : (char *)"");
	}
	line->json = given & HAS(JSON);
	line->groups = given & HAS(GROUPS);
	line->all = given & HAS(ALL);
	line->perf = given & HAS(PERF);
	line->hex = given & HAS(HEX);
	line->werror = given & HAS(WERROR);
	line->options.sampling = given & HAS(SAMPLE);
	line->options.simulator = given & HAS(SIMULATOR);
	return given;
}

static const struct command *find_command(const char *name)
{
	struct suggestions near = { .typed = name };

	for (size_t i = 0; i < LENGTH(commands); i++) {
		if (strcmp(commands[i].name, name) == 0)
			return &commands[i];
		suggestions_offer(&near, commands[i].name, commands[i].name);
	}
	cli_message("there is no command '%s'%s", name, suggestions_text(&near));
	cli_bad_usage();
}

static int dispatch(int argc, char **argv, struct command_line *line)
{
	unsigned given = parse_options(argc, argv, line);

	if (given & HAS(VERSION)) {
		cli_print_version();
		return CLI_YES;
	}
	if (optind == argc) {
		print_help(given & HAS(HELP) ? stdout : stderr);
		return given & HAS(HELP) ? CLI_YES : CLI_TROUBLE;
	}

	const struct command *command = find_command(argv[optind]);

	line->operands = argv + optind + 1;
	line->operand_count = (size_t)(argc - optind - 1);
	if (given & HAS(HELP)) {
		print_command_help(command);
		return CLI_YES;
	}
	if (given & ~command->options)
		cli_fail(CLI_TROUBLE, "%s does not take --%s", command->name,
			 option_table[__builtin_ctz(given & ~command->options)].name);
	if (line->operand_count < command->fewest_operands ||
	    line->operand_count > command->most_operands)
		cli_fail(CLI_TROUBLE, "usage: pmudb %s [OPTION]... %s", command->name,
			 command->operands);
	return command->run(line);
}

int main(int argc, char **argv)
{
	struct command_line line = { .always = heap_zeroed((size_t)argc, sizeof(char *)),
				     .chains = heap_zeroed((size_t)argc, sizeof(char *)) };

	cli_buffer_output();

	int status = dispatch(argc, argv, &line);

	free(line.always);
	free(line.chains);
	return cli_finish(status);
}
