/* pmudb import and pmudb export */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "convert.h"
#include "destination.h"
#include "input.h"
#include "loading.h"
#include "phrase.h"
#include "printable.h"

static struct import_settings settings;

const struct cli_option import_options[] = {
	CLI_TEXT("from", 0, "FORMAT", "the form of the input", &settings.from),
	CLI_TEXT("output", 'o', "DIR", "where to write", &settings.output),
	CLI_FLAG("install", 0, "instead, add the CPUs to the built-in ones for every program",
		 &settings.install),
	CLI_FLAG("user", 0, "with --install: for this user alone", &settings.user),
	CLI_FLAG("host", 0, "perf-json: take only this machine's CPU", &settings.host),
	CLI_FLAG("werror", 0, "fail on a warning too", &settings.werror),
	CLI_NUMBER("counters", 0, "N", "the CPU has N general-purpose counters", &settings.counters,
		   1, PMUDB_MAX_COUNTERS),
	CLI_TEXT("arch", 0, "ARCH", "perf-json: " PERF_ARCH_NAMES, &settings.arch),
	CLI_TEXT("unit", 0, "PMU", "perf-json: one PMU of a hybrid model, such as cpu_atom",
		 &settings.unit),
	CLI_TEXT("columns", 0, "LIST",
		 "table: what each column holds, as in code,name,-,description", &settings.columns),
	CLI_TEXT("cpu", 'c', "ARCH/MODEL", "table: the id to install it under", &settings.cpu),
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

/* Trees have ARCH/MODEL directories, and --cpu can give a lone directory any id. */
static bool has_two_parts(const char *id)
{
	const char *slash = strchr(id, '/');

	return slash && slash != id && slash[1] && !strchr(slash + 1, '/') && *id != '.' &&
	       slash[1] != '.';
}

bool import_is_hidden(const struct import_settings *given, const char *id)
{
	return given->install && pmudb_find_cpu(pmudb_tables(), id);
}

static void choose_installation(void)
{
	bool is_table = strcmp(settings.from, "table") == 0;
	const char *directory = loading_added_directory(settings.user);

	if (settings.output)
		cli_fail(CLI_TROUBLE, "give -o or --install, not both");
	if (!directory)
		cli_fail(CLI_TROUBLE, "--user needs $HOME or $XDG_DATA_HOME");
	if (is_table && !(settings.cpu && has_two_parts(settings.cpu)))
		cli_fail(CLI_TROUBLE,
			 "to be installed, a table needs an id: give --cpu ARCH/MODEL");
	if (is_table && import_is_hidden(&settings, settings.cpu))
		cli_fail(CLI_TROUBLE, "%s is built in; give --cpu another id", settings.cpu);
	if (!settings.user && geteuid() && access(directory, W_OK) != 0)
		cli_fail(CLI_TROUBLE, "only root can install in %s; --user installs for you alone",
			 directory);
	/* Everyone may read the system's CPUs, and root trusts only what others cannot write. */
	umask(S_IWGRP | S_IWOTH | (settings.user ? umask(0) : 0));
	settings.output = is_table ? kept_format("%s/%s", directory, settings.cpu) : directory;
}

int command_import(const struct command_line *line)
{
	struct phrase report;

	settings.source = line->operands[0];
	if (!settings.from && (settings.host || settings.install))
		settings.from = "perf-json";
	if (settings.install)
		choose_installation();
	else if (settings.user || settings.cpu)
		cli_fail(CLI_TROUBLE, "--user and --cpu go with --install");

	bool perf = is_perf_json("--from", settings.from, "table");

	if (perf ? settings.hex || settings.columns || settings.cpu
		 : settings.arch || settings.unit || settings.host)
		cli_fail(
			CLI_TROUBLE,
			"--columns, --hex and --cpu are for tables, and --arch, --unit and --host for perf-json");
	phrase_start(&report, 0, "");
	(perf ? import_perf : import_table)(&settings, report.stream);
	if (settings.werror && input_warning_count)
		cli_fail(CLI_NO, "nothing is written, because of the warnings and --werror");
	return finish(&report, true);
}

int command_export(const struct command_line *line)
{
	bool perf = is_perf_json("--format", line->format, "oprofile");
	struct cpu_choice chosen = chosen_cpus(line);
	struct phrase report;

	VECTOR_EACH(cpu, chosen.cpus)
		if (!has_two_parts(pmudb_cpu_id(*cpu)))
			cli_fail(CLI_TROUBLE,
				 "to be exported, '%s' needs an id: give --cpu ARCH/MODEL",
				 pmudb_cpu_id(*cpu));
	phrase_start(&report, 0, "");
	return finish(&report,
		      (perf ? export_perf : export_oprofile)(chosen.cpus.items, chosen.cpus.count,
							     settings.output, report.stream));
}
