/* pmudb import --from perf-json */
#include <string.h>

#include "cli.h"
#include "convert.h"
#include "cpuid.h"
#include "destination.h"
#include "json_entries.h"
#include "perf.h"
#include "perf_tree.h"

#define DEFAULT_PERIOD 1000000

/* Each core PMU of a hybrid model becomes a CPU. Events that name none go with the first. */
static const struct {
	const char *device;
	const char *suffix;
} units[] = { { "cpu_core", "" }, { "cpu_atom", "-atom" }, { "cpu_lowpower", "-lowpower" } };

struct perf_import {
	const struct import_settings *options;
	struct perf_model *model;
	bool is_tree; /* There are several models, so each gets a directory below the output. */
	struct map standards;
	struct draft drafts[LENGTH(units)];
	size_t uncore_count;
	size_t metric_count;
};

/* LENGTH(units) for any other PMU. */
static size_t find_unit(const char *name)
{
	size_t unit = 0;

	while (unit < LENGTH(units) && strcmp(units[unit].device, name) != 0)
		unit++;
	return unit;
}

static const char *value_of(json_object *entry, json_object *standard, const char *key)
{
	json_object *value = json_object_object_get(entry, key);

	return json_object_get_string(value ? value : json_object_object_get(standard, key));
}

static json_object *standard_of(struct perf_import *import, json_object *entry,
				struct file_line place)
{
	const char *name = value_of(entry, NULL, "ArchStdEvent");

	if (!name)
		return NULL;

	json_object *standard = perf_tree_standard(&import->standards, import->model, name);

	if (!standard)
		input_fail(place, "no JSON file in %s defines the ArchStdEvent '%.80s'",
			   import->model->arch_directory, name);
	return standard;
}

static void read_entry(json_object *entry, struct file_line place, void *context)
{
	struct perf_import *import = context;
	json_object *standard = standard_of(import, entry, place);
	const char *pmu = value_of(entry, standard, "Unit");
	bool is_named = value_of(entry, standard, "EventName");
	bool is_metric = value_of(entry, standard, "MetricExpr");
	bool is_plain = !pmu || !*pmu || strcasecmp(pmu, "cpu") == 0;
	size_t unit = is_plain ? 0 : find_unit(pmu);

	import->metric_count += is_metric;
	if (is_metric && !is_named)
		return;
	if (unit == LENGTH(units) || value_of(entry, standard, "Compat")) {
		import->uncore_count += is_named;
		return;
	}
	if (!is_plain)
		import->drafts[unit].identity.device = units[unit].device;
	perf_entry_add(&import->drafts[unit], entry, standard, place);
}

/* Cycles: the model's own event, or else the name that pmud finds among Linux's generic ones. */
static char *default_spec(const struct draft *draft)
{
	static const char *const names[] = { "CPU_CLK_UNHALTED.THREAD",
					     "CPU_CLK_UNHALTED.CORE",
					     "ls_not_halted_cyc",
					     "CPU_CYCLES",
					     "PM_RUN_CYC",
					     "PM_CYC",
					     "CYCLES" };

	for (size_t i = 0; i < LENGTH(names); i++) {
		VECTOR_EACH(event, draft->events)
			if (strcasecmp(event->name, names[i]) == 0)
				return kept_format("%s:%u:%u:1:1", event->name,
						   event->period ? event->period : DEFAULT_PERIOD,
						   event->unit_mask);
	}
	return kept_format("CYCLES:%u:0:1:1", DEFAULT_PERIOD);
}

static const char *choose_arch(const struct perf_import *import, const struct draft *draft)
{
	const char *named =
		perf_arch_name(import->options->arch ? import->options->arch
						     : basename(import->model->arch_directory));

	if (named)
		return named;

	const char *guess = perf_arch_guess(draft);

	return import->standards.values.count && strcmp(guess, "raw") == 0 ? "arm64" : guess;
}

/* Only the first PMU of a hybrid chip is detected, since both have the same /proc/cpuinfo. */
static void write_unit(struct perf_import *import, size_t unit, struct mapfile *mapfile,
		       FILE *report)
{
	const struct import_settings *options = import->options;
	struct draft *draft = &import->drafts[unit];
	const char *model = basename(import->model->directory);
	char *name = kept_format("%s%s", model,
				 import->drafts[0].events.count ? units[unit].suffix : "");
	char *detect = cpuid_rules(mapfile, model, draft->identity.device);

	draft->identity.detect = unit ? "" : detect;

	const char *arch = choose_arch(import, draft);
	const char *folder = mapfile->rows.count && !options->arch
				     ? basename(import->model->arch_directory)
				     : arch;
	char *directory = import->is_tree ? kept_format("%s/%s/%s", options->output, folder, name)
					  : kept_copy(options->output);

	perf_arch_finish(draft, arch, (unsigned)options->counters);
	draft->identity.default_spec = default_spec(draft);
	draft->identity.title = input_is_name(name) ? name : NULL;
	fprintf(report, "%s: %zu events, read as %s\n", directory, draft_write(draft, directory),
		arch);
}

/* Returns whether the model gave a CPU. */
static bool import_model(struct perf_import *import, struct mapfile *mapfile, FILE *report)
{
	struct perf_model *model = import->model;
	const char *wanted = import->options->unit;
	unsigned written = 0; /* A bit for each unit. */

	VECTOR_EACH(file, model->files.list)
		json_entries_read(*file, read_entry, import);
	for (size_t unit = 0; unit < LENGTH(units); unit++) {
		if (import->drafts[unit].events.count &&
		    (wanted ? unit == find_unit(wanted) : import->is_tree || !written)) {
			write_unit(import, unit, mapfile, report);
			written |= 1U << unit;
		}
	}
	if (!written)
		fprintf(report, "%s: no core events\n", model->directory);
	fprintf(report, "  left out: %zu uncore events, %zu metrics", import->uncore_count,
		import->metric_count);
	for (size_t unit = 0; unit < LENGTH(units); unit++) {
		if (import->drafts[unit].events.count && !(written >> unit & 1))
			fprintf(report, ", %zu events that --unit %s imports",
				import->drafts[unit].events.count, units[unit].device);
	}
	fputc('\n', report);
	return written;
}

void import_perf(const struct import_settings *options, FILE *report)
{
	size_t written = 0;

	if (options->arch && !perf_arch_name(options->arch))
		cli_fail(CLI_TROUBLE, "--arch is x86, arm64, powerpc, mips or raw, not '%s'",
			 options->arch);
	if (options->unit && find_unit(options->unit) == LENGTH(units))
		cli_fail(CLI_TROUBLE, "--unit is cpu_core, cpu_atom or cpu_lowpower, not '%s'",
			 options->unit);

	struct perf_models models = perf_tree_find(options->source);

	if (models.list.count > 1)
		destination_forbid(options->output, "events", NULL);
	VECTOR_EACH(model, models.list) {
		struct perf_import import = { .options = options,
					      .model = model,
					      .is_tree = models.list.count > 1 };

		written += import_model(&import, mapfile_read(model->arch_directory), report);
	}
	if (!written)
		cli_fail(CLI_NO,
			 "%s has no events of %s; uncore events and metrics are not imported",
			 options->source, options->unit ? options->unit : "a core");
}
