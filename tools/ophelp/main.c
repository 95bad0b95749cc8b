/* ophelp: oprofile's command line, over our tables or any tree of event files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "cli_options.h"
#include "database.h"
#include "heap.h"
#include "ophelp.h"
#include "printable.h"

/* Where several are asked for, the last of these is done. */
enum job { LIST, CHECK, EXTRA_MASK, UNIT_MASK, DEFAULT_EVENT, CPU_NAME, VERSION };

static struct {
	struct database_choice database;
	struct spec_settings specs;
	bool asked[VERSION + 1];
	bool xml;
} settings;

static void take_depth(const struct cli_option *option, const char *text)
{
	char *end;

	*(bool *)option->target = strtol(text, &end, 0);
	if (*end)
		cli_fail(CLI_NO, "--callgraph takes a number, not '%s'", text);
}

static const struct cli_option options[] = {
	CLI_TEXT("cpu-type", 'c', "CPU", "a CPU's name, or oprofile's number for it",
		 &settings.database.cpu),
	CLI_FLAG("check-events", 'e', "print the counter that each SPEC would get",
		 &settings.asked[CHECK]),
	CLI_FLAG("unit-mask", 'u', "print the unit mask of one SPEC", &settings.asked[UNIT_MASK]),
	CLI_FLAG("extra-mask", 'E', "print the extra bits of one SPEC's named mask",
		 &settings.asked[EXTRA_MASK]),
	CLI_FLAG("get-cpu-type", 'r', "print the CPU's full name", &settings.asked[CPU_NAME]),
	CLI_FLAG("get-default-event", 'd', "print its default spec",
		 &settings.asked[DEFAULT_EVENT]),
	CLI_FLAG("ignore-count", 'i', "specs have no COUNT field", &settings.specs.ignore_count),
	CLI_OPTION("callgraph", 0, "DEPTH", "unless 0, minimum counts are 15 times as high",
		   take_depth, &settings.specs.callgraph),
	CLI_FLAG("xml", 'X', "list as XML", &settings.xml),
	CLI_TEXT("events-dir", 0, "DIR",
		 "read event files from DIR (default: $OPROFILE_EVENTS_DIR)",
		 &settings.database.events_dir),
	CLI_FLAG("version", 'v', NULL, &settings.asked[VERSION]),
	{ 0 },
};

static const struct cli_syntax syntax = {
	.usage =
		"usage: ophelp [OPTION]... [EVENT | SPEC...]\n"
		"List a CPU's events, or print one event's code. A SPEC is NAME:COUNT[:MASK[:KERNEL[:USER]]].\n",
	.tables = { options },
	.epilogue = "As in oprofile, -v shows the version, and -? and --usage this help.\n",
};

/* Only a whole number is one: oprofile takes "5K" for type 5. */
static const char *name_of_type(const char *type, char id[LOAD_MAX_TYPE_ID])
{
	bool is_number = type && *type && !type[strspn(type, "0123456789")];

	return is_number && load_type_id(strtoull(type, NULL, 10), id) ? id : type;
}

/* This type has no files and no events. */
static void answer_for_timer(enum job job, size_t operands)
{
	if (job == CPU_NAME)
		puts("CPU with timer interrupt");
	else if (job == LIST && !settings.xml && !operands)
		puts("The CPU type 'timer' has no events. To sample by the clock, use CPU_CLOCK of linux/generic.");
	else
		cli_fail(CLI_NO, "the CPU type 'timer' has no events");
}

static void answer(enum job job, char **operands, size_t count)
{
	const struct load_options options = { .no_mappings = job != LIST || !count,
					      .no_descriptions = job != LIST || count,
					      .no_metrics = true,
					      .no_name_index = true,
					      .oprofile_blanks = true };
	const struct pmudb_cpu *cpu = database_open_cpu_with(&settings.database, &options);

	if (job == CPU_NAME)
		printable_print(stdout, "%s\n", pmudb_text(cpu, cpu->title));
	else if (job == DEFAULT_EVENT)
		printable_print(stdout, "%s\n", pmudb_text(cpu, cpu->default_spec));
	else if (job == LIST && !count)
		(settings.xml ? print_xml : print_listing)(cpu);
	else if (job == CHECK && count)
		print_counters(cpu, operands, count, settings.specs);
	else if (count != 1)
		cli_fail(CLI_NO, count ? "name only one event" : "name an event");
	else if (job == UNIT_MASK)
		print_unit_mask(cpu, operands[0], settings.specs);
	else if (job == EXTRA_MASK)
		print_extra_mask(cpu, operands[0], settings.specs);
	else
		print_code(cpu, operands[0]);
}

int main(int argc, char **argv)
{
	enum job job = VERSION;
	char id[LOAD_MAX_TYPE_ID];

	cli_use_one_failure_status();
	cli_buffer_output();
	heap_tune_for_speed();
	/* getopt cannot tell -? from a mistake. */
	for (char **word = argv; *word; word++)
		if (strcmp(*word, "-?") == 0 || strcmp(*word, "--usage") == 0)
			*word = (char *)"--help";

	char **operands = cli_parse(&syntax, argc, argv);
	size_t count = (size_t)(argv + argc - operands);

	while (job != LIST && !settings.asked[job])
		job--;
	settings.database.cpu = name_of_type(settings.database.cpu, id);
	if (job == VERSION)
		cli_print_version();
	else if (settings.database.cpu && strcmp(settings.database.cpu, "timer") == 0)
		answer_for_timer(job, count);
	else
		answer(job, operands, count);
	return cli_finish(CLI_YES);
}
