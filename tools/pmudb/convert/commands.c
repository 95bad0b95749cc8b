/* pmudb import and pmudb export */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "convert.h"
#include "destination.h"
#include "phrase.h"
#include "printable.h"

/* Whether @format, the argument of @option, is perf-json rather than @other. */
static bool is_perf_json(const struct command_line *line, const char *option, const char *format,
			 const char *other)
{
	if (!format || (strcmp(format, "perf-json") != 0 && strcmp(format, other) != 0))
		cli_fail(CLI_TROUBLE, "give %s perf-json or %s %s", option, option, other);
	if (!line->output || !*line->output)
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
	bool perf = is_perf_json(line, "--from", line->from, "table");
	struct phrase report;

	if (perf ? line->hex : line->arch || line->unit)
		cli_fail(CLI_TROUBLE,
			 "--hex is for tables, and --arch and --unit are for perf-json");
	phrase_start(&report, 0, "");
	(perf ? import_perf : import_table)(&(struct import_options){ line->operands[0], line->from, line->output, line->arch, line->unit, NULL, line->counters, line->hex }, report.stream);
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
	bool perf = is_perf_json(line, "--format", line->format, "oprofile");
	const struct pmudb *db =
		line->database.cpu ? NULL : database_open_all(line->database.events_dir);
	const struct pmudb_cpu *cpus =
		db ? pmudb_cpu_at(db, 0) : database_open_cpu(&line->database);
	size_t count = db ? db->cpu_count : 1;
	struct phrase report;

	for (size_t i = 0; i < count; i++)
		require_two_parts(&cpus[i]);
	phrase_start(&report, 0, "");
	return finish(&report, (perf ? export_perf : export_oprofile)(cpus, count, line->output,
								      report.stream));
}
