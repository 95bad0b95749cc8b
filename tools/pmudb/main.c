/* pmudb: its command line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "heap.h"
#include "length.h"
#include "suggest.h"

struct command_line command_line;

static void take_scope(const struct cli_option *option, const char *scope)
{
	if (strcmp(scope, "task") != 0 && strcmp(scope, "cpu") != 0)
		cli_fail(CLI_TROUBLE, "--scope is task or cpu, not '%s'", scope);
	*(bool *)option->target = strcmp(scope, "task") == 0;
}

static void take_reserve(const struct cli_option *option, const char *number)
{
	*(unsigned *)option->target =
		(unsigned)cli_number("--reserve", number, 0, PMUDB_MAX_COUNTERS);
}

static void take_avoid(const struct cli_option *option, const char *list)
{
	char *copy = heap_copy(list);

	for (char *rest = copy, *item; (item = strsep(&rest, ","));)
		*(uint64_t *)option->target |=
			(uint64_t)1 << cli_number("--avoid", item, 0, PMUDB_MAX_COUNTERS - 1);
	free(copy);
}

/* A table of these rows. */
#define OPTIONS(...)                \
	(const struct cli_option[]) \
	{                           \
		__VA_ARGS__,        \
		{                   \
			0           \
		}                   \
	}
#define JSON CLI_FLAG("json", 0, "print JSON", &command_line.json)
#define METRICS                                                                \
	CLI_TEXTS("metrics", 'M', "NAMES", "these metrics, or groups of them", \
		  &command_line.metrics)
#define EVENTS_DIR                                                                    \
	CLI_TEXT("events-dir", 0, "DIR", "read event files, not the built-in tables", \
		 &command_line.database.events_dir)

static const struct cli_option cpu_options[] = {
	CLI_TEXT("cpu", 'c', "CPU", "the CPU (default: this machine's, else linux/generic)",
		 &command_line.database.cpu),
	EVENTS_DIR,
	{ 0 },
};

static const struct cli_option every_cpu_options[] = {
	CLI_TEXT("cpu", 'c', "CPU", "only this CPU", &command_line.database.cpu),
	EVENTS_DIR,
	{ 0 },
};

static const struct cli_option judging_options[] = {
	JSON,
	METRICS,
	CLI_OPTION("scope", 0, "task|cpu", "what is measured (default: cpu, the stricter)",
		   take_scope, &command_line.options.per_task),
	CLI_FLAG("sample", 0, "judge every event as sampled, even without a count",
		 &command_line.options.sampling),
	CLI_OPTION("reserve", 0, "N", "keep N counters free", take_reserve,
		   &command_line.options.reserve),
	CLI_OPTION("avoid", 0, "N,...", "keep these very counters free", take_avoid,
		   &command_line.options.avoid),
	CLI_TEXTS("chain", 0, "[=EVENTS]", "Hexagon: count these, or all, in 64 bits",
		  &command_line.chains),
	CLI_FLAG("simulator", 0, "accept events that only a simulator counts",
		 &command_line.options.simulator),
	CLI_FLAG("perf", 0, "print only the argument of 'perf stat -e' for each run",
		 &command_line.perf),
	{ 0 },
};

#define ANY_NUMBER SIZE_MAX
#define MAX_TABLES 3

static const struct subcommand {
	const char *name;
	int (*run)(const struct command_line *line);
	size_t fewest_operands;
	size_t most_operands;
	const char *operands;
	const char *summary;
	const struct cli_option *options[MAX_TABLES];
} commands[] = {
	/* clang-format off */
	{ "cpus", command_cpus, 0, 0, "", "list the CPUs",
	  { every_cpu_options, OPTIONS(JSON,
		CLI_TEXT("cpuinfo", 0, "FILE", "show only the CPU that this copy of /proc/cpuinfo describes",
			 &command_line.cpuinfo)) } },
	{ "list", command_list, 0, 1, "[PATTERN]",
	  "list events; PATTERN searches names and descriptions",
	  { cpu_options, OPTIONS(JSON,
		CLI_FLAG("available", 0, "only those that this machine can really count",
			 &command_line.available),
		CLI_FLAG("groups", 0, "list POWER6's _GRPn names instead", &command_line.groups)) } },
	{ "show", command_show, 1, ANY_NUMBER, "EVENT...", "say all that is known of events",
	  { cpu_options, OPTIONS(JSON) } },
	{ "metrics", command_metrics, 0, 1, "[PATTERN]",
	  "list metrics; PATTERN searches names, groups and descriptions",
	  { cpu_options, OPTIONS(JSON) } },
	{ "matrix", command_matrix, 1, ANY_NUMBER, "CPU...", "show which events each CPU has",
	  { OPTIONS(EVENTS_DIR, JSON,
		CLI_TEXT("format", 0, "FORMAT", "text, markdown or json", &command_line.format)) } },
	{ "check", command_check, 0, ANY_NUMBER, "SPEC...",
	  "say whether events can be counted at once, and how", { cpu_options, judging_options } },
	{ "plan", command_plan, 0, ANY_NUMBER, "SPEC|GLOB...", "split events into the fewest runs",
	  { cpu_options, judging_options, OPTIONS(
		CLI_FLAG("all", 0, "every event of the CPU", &command_line.all),
		CLI_TEXTS("always", 0, "SPEC", "put this event in every run", &command_line.always)) } },
	{ "eval", command_eval, 1, ANY_NUMBER, "FILE|EVENT=COUNT|#INPUT=VALUE...",
	  "work out metrics from counts", { cpu_options, OPTIONS(JSON, METRICS) } },
	{ "decode", command_decode, 1, ANY_NUMBER, "CODE|REGISTER=VALUE...",
	  "name the events behind codes or register values", { cpu_options, OPTIONS(JSON) } },
	{ "lint", command_lint, 0, ANY_NUMBER, "DIR...", "find mistakes in event files",
	  { every_cpu_options, OPTIONS(JSON,
		CLI_FLAG("werror", 0, "fail on a warning too", &command_line.werror)) } },
	{ "import", command_import, 1, 1, "--from perf-json|table SOURCE -o DIR|--install",
	  "make event files from perf's JSON or a vendor's table", { import_options } },
	{ "export", command_export, 0, 0, "--format oprofile|perf-json -o DIR",
	  "write every CPU, or the one named, for oprofile or perf",
	  { every_cpu_options, export_options } },
	/* clang-format on */
};

/* Whether @word is an option of some command that takes the next word as its argument. */
static bool takes_argument(const char *word)
{
	for (const struct subcommand *command = commands; command < commands + LENGTH(commands);
	     command++)
		for (size_t i = 0; i < MAX_TABLES; i++)
			for (const struct cli_option *option = command->options[i];
			     option && option->name; option++)
				if (word[1] == '-'
					    ? strcmp(word + 2, option->name) == 0
					    : word[1] && word[1] == option->letter && !word[2])
					return option->argument && *option->argument != '[';
	return false;
}

/* Options may come before the command. Returns NULL where there are only options. */
static const struct subcommand *find_command(char **words)
{
	while (*words && **words == '-')
		words += 1 + (words[1] && takes_argument(*words));
	if (!*words)
		return NULL;

	struct suggestions near = { .typed = *words };

	for (size_t i = 0; i < LENGTH(commands); i++) {
		if (strcmp(commands[i].name, *words) == 0)
			return &commands[i];
		suggestions_offer(&near, commands[i].name, commands[i].name);
	}
	cli_message("there is no command '%s'%s", *words, suggestions_text(&near));
	cli_bad_usage();
}

static int run_without_command(int argc, char **argv)
{
	struct arena arena = { 0 };
	struct cli_syntax syntax = {
		.usage = "usage: pmudb COMMAND [OPTION]... [OPERAND]...\n\n",
		.epilogue =
			"A SPEC is NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], and {SPEC,SPEC} share a run.\n'pmudb COMMAND --help' lists options.\n"
			"The exit status is 0 for yes, 1 for no, and 2 for bad usage or failed I/O.\n",
	};

	for (size_t i = 0; i < LENGTH(commands); i++)
		syntax.usage = arena_format(&arena, "%s  %-7s %s\n", syntax.usage, commands[i].name,
					    commands[i].summary);
	cli_parse(&syntax, argc, argv);
	fprintf(stderr, "%s\n%s", syntax.usage, syntax.epilogue);
	arena_clear(&arena);
	return CLI_TROUBLE;
}

static int run(const struct subcommand *command, int argc, char **argv)
{
	char *usage = heap_format("usage: pmudb %s [OPTION]... %s\n  %s\n", command->name,
				  command->operands, command->summary);
	struct cli_syntax syntax = { .usage = usage };

	memcpy(syntax.tables, command->options, sizeof(command->options));
	/* The first operand is the command, unless an option that was cut short has taken it. */
	command_line.operands = cli_parse(&syntax, argc, argv);
	free(usage);
	if (!*command_line.operands++)
		cli_bad_usage();
	while (command_line.operands[command_line.operand_count])
		command_line.operand_count++;
	if (command_line.operand_count < command->fewest_operands ||
	    command_line.operand_count > command->most_operands)
		cli_fail(CLI_TROUBLE, "usage: pmudb %s [OPTION]... %s", command->name,
			 command->operands);
	return command->run(&command_line);
}

int main(int argc, char **argv)
{
	cli_buffer_output();
	heap_tune_for_speed();

	const struct subcommand *command = find_command(argv + 1);

	return cli_finish(command ? run(command, argc, argv) : run_without_command(argc, argv));
}
