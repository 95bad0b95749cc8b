/* pmudb import and pmudb export */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "convert.h"
#include "destination.h"
#include "phrase.h"
#include "printable.h"

static struct import_settings settings;

const struct cli_option import_options[] = {
	CLI_TEXT("from", 0, "FORMAT", "the form of the input", &settings.from),
	CLI_TEXT("output", 'o', "DIR", "where to write", &settings.output),
	CLI_NUMBER("counters", 0, "N", "the CPU has N general-purpose counters", &settings.counters,
		   1, PMUDB_MAX_COUNTERS),
	CLI_TEXT("arch", 0, "ARCH", "perf-json: x86, arm64, powerpc, mips or raw", &settings.arch),
	CLI_TEXT("unit", 0, "PMU", "perf-json: one PMU of a hybrid model, such as cpu_atom",
		 &settings.unit),
	CLI_TEXT("columns", 0, "LIST",
		 "table: what each column holds, as in code,name,-,description", &settings.columns),
	CLI_FLAG("hex", 0, "table: numbers are hexadecimal even without 0x", &settings.hex),
	{ 0 },
};

const struct cli_option export_options[] = {
	CLI_TEXT("format", 0, "FORMAT", "the form of the output", &command_line.format),
	CLI_TEXT("output", 'o', "DIR", "where to write", &settings.output),
	{ 0 },
};

/* Whether @format, the argument of @option, is perf-json rather than @other. */
static bool is_perf_json(const char *option, const char *format, const char *other)
{
	if (!format || (strcmp(format, "perf-json") != 0 && strcmp(format, other) != 0))
		cli_fail(CLI_TROUBLE, "give %s perf-json or %s %s", option, option, other);
	if (!settings.output || !*settings.output)
		cli_fail(CLI_TROUBLE, "give -o DIR, the directory to write");
	return strcmp(format, other) != 0;
}

/* The account is held back until it is true. */
static int finish(struct phrase *report, bool succeeded)
{
	if (succeeded)
		destination_commit();

	char *text = phrase_finish(report);

	for (char *rest = text; rest && *rest;)
		printable_print(succeeded ? stdout : stderr, "%s\n", strsep(&rest, "\n"));
	free(text);
	return succeeded ? CLI_YES : CLI_NO;
}

int command_import(const struct command_line *line)
{
	bool perf = is_perf_json("--from", settings.from, "table");
	struct phrase report;

	if (perf ? settings.hex || settings.columns : settings.arch || settings.unit)
		cli_fail(
			CLI_TROUBLE,
			"--columns and --hex are for tables, and --arch and --unit are for perf-json");
	settings.source = line->operands[0];
	phrase_start(&report, 0, "");
	(perf ? import_perf : import_table)(&settings, report.stream);
	return finish(&report, true);
}

/* Both formats have ARCH/MODEL directories, and --cpu can give a lone directory any id. */
static void require_two_parts(const struct pmudb_cpu *cpu)
{
	const char *id = pmudb_text(cpu, cpu->id);
	const char *slash = strchr(id, '/');

	if (!slash || slash == id || !slash[1] || strchr(slash + 1, '/') || *id == '.' ||
	    slash[1] == '.')
		cli_fail(CLI_TROUBLE, "to be exported, '%s' needs an id: give --cpu ARCH/MODEL",
			 id);
}

int command_export(const struct command_line *line)
{
	bool perf = is_perf_json("--format", line->format, "oprofile");
	const struct pmudb_cpu *named =
		line->database.cpu ? database_open_cpu(&line->database) : NULL;
	struct cpu_choice chosen = named ? (struct cpu_choice){ { &named, 1, 1 } }
					 : database_every_cpu(line->database.events_dir);
	struct phrase report;

	VECTOR_EACH(cpu, chosen.cpus)
		require_two_parts(*cpu);
	phrase_start(&report, 0, "");
	return finish(&report,
		      (perf ? export_perf : export_oprofile)(chosen.cpus.items, chosen.cpus.count,
							     settings.output, report.stream));
}
