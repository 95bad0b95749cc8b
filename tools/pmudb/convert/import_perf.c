/* pmudb import --from perf-json */
#include "arm_json.h"
#include "cli.h"
#include "convert.h"
#include "cpuid.h"
#include "cpuinfo.h"
#include "destination.h"
#include "linux_source.h"
#include "path.h"
#include "perf.h"
#include "perf_metrics.h"
#include "perf_tree.h"

/* Each core PMU of a hybrid model becomes a CPU. Events that name none go with the first. */
static const struct {
	const char *device;
	const char *suffix;
	const char *role; /* In Intel's own mapfile. */
} units[] = { { "cpu_core", "", "Core" },
	      { "cpu_atom", "-atom", "Atom" },
	      { "cpu_lowpower", "-lowpower", "LowPower_Atom" } };

struct perf_import {
	const struct import_settings *settings;
	const struct perf_models *models;
	const struct perf_model *model; /* One of them. */
	const struct cpuinfo *host;	/* With --host. */
	bool is_tree;			/* Each CPU gets a directory below the output. */
	struct map *standards;
	struct arm_core arm;
	size_t own_unit; /* For a file that has one PMU of a hybrid model; else LENGTH(units). */
	struct draft drafts[LENGTH(units)];
	struct map uncore; /* The names of other PMUs' events, in lower case. */
	size_t uncore_count;
	size_t causes[CAUSE_COUNT];
};

/* LENGTH(units) for any other PMU. */
static size_t find_unit(const char *name)
{
	size_t unit = 0;

	while (unit < LENGTH(units) && (!name || (strcmp(units[unit].device, name) != 0 &&
						  strcmp(units[unit].role, name) != 0)))
		unit++;
	return unit;
}

/* The draft for what has the Unit @pmu, or NULL for one outside the core. */
static struct draft *draft_for(struct perf_import *import, const char *pmu)
{
	bool is_plain = !pmu || strcasecmp(pmu, "cpu") == 0;
	size_t unit = is_plain ? import->own_unit : find_unit(pmu);

	if (unit < LENGTH(units)) {
		import->drafts[unit].identity.device = units[unit].device;
		return &import->drafts[unit];
	}
	if (!is_plain && strcmp(pmu, S390_UNIT) != 0)
		return NULL;
	if (!is_plain)
		import->drafts->identity.device = S390_DEVICE;
	return import->drafts;
}

/* Fill in @entry from what its ArchStdEvent names. Returns false, with a warning, if nothing. */
static bool take_standard(const struct perf_import *import, struct perf_entry *entry,
			  struct file_line place)
{
	const char *name = entry->values[KEY_STANDARD];

	entry->standard = perf_tree_standard(import->standards, import->model, name);
	if (entry->standard)
		perf_keys_take(entry, entry->standard);
	else
		input_warn(
			place,
			"this entry is left out: no JSON file in %s defines the ArchStdEvent '%.80s'",
			import->model->arch_directory, name);
	return entry->standard;
}

static void read_entry(json_object *object, struct file_line place, void *context)
{
	struct perf_import *import = context;
	struct perf_entry entry = { .object = object };

	perf_keys_take(&entry, object);
	if (entry.values[KEY_STANDARD] && !take_standard(import, &entry, place))
		return;

	const char *name = entry.values[KEY_NAME];
	bool is_metric = entry.values[KEY_FORMULA];
	struct draft *draft =
		entry.values[KEY_COMPAT] ? NULL : draft_for(import, entry.values[KEY_UNIT]);

	if (!draft) {
		import->causes[CAUSE_OTHER_PMU] += is_metric;
		import->uncore_count += name != NULL;
		if (name)
			map_add_text(&draft_memory, &import->uncore,
				     arena_lower(&draft_memory, name, strlen(name)));
		return;
	}
	if (is_metric)
		perf_metrics_add(draft, &entry);
	/* counter.json says how many counters there are, as the events do too. */
	if (name || (!is_metric && !json_text(object, "CountersNumGeneric")))
		perf_entry_add(draft, &entry, place);
}

static void read_file(struct perf_import *import, const char *path)
{
	json_object *rest = json_entries_read(path, read_entry, import);

	if (rest)
		import->arm = arm_json_read(rest, path, read_entry, import);
	json_object_put(rest);
}

/* The name of a tree's directory is its architecture's, even where we have no rules for it. */
static const char *choose_arch(const struct perf_import *import, const struct draft *draft,
			       const char **folder)
{
	const char *directory = import->model->arch_directory;
	const char *arch = import->settings->arch ? import->settings->arch : import->arm.arch;

	arch = perf_arch_name(arch ? arch : path_name(directory));
	if (!arch)
		arch = cpuid_arch(mapfile_read(directory));
	if (!arch && perf_tree_is_architecture(directory)) {
		*folder = path_name(directory);
		return "raw";
	}
	*folder = arch = arch ? arch : perf_arch_guess(draft);
	if (import->arm.arch && strcmp(arch, "raw") == 0)
		*folder = "arm";
	return arch;
}

static const char *detect_rules(const struct perf_import *import, const struct draft *draft)
{
	const char *folder;

	if (import->arm.detect)
		return arm_revision_rules(import->arm.detect, import->model->name, import->models);
	return cpuid_rules(mapfile_read(import->model->arch_directory), import->model->listed_as,
			   choose_arch(import, draft, &folder),
			   find_unit(draft->identity.device) < LENGTH(units));
}

/* Returns whether the unit gave a CPU. */
static bool write_unit(struct perf_import *import, size_t unit, FILE *report)
{
	const struct import_settings *settings = import->settings;
	struct draft *draft = &import->drafts[unit];
	bool has_siblings = import->drafts->events.count || import->own_unit < LENGTH(units);
	char *name =
		kept_format("%s%s", import->model->name, has_siblings ? units[unit].suffix : "");
	const char *folder;
	const char *arch = choose_arch(import, draft, &folder);
	const char *directory = import->is_tree
					? kept_format("%s/%s/%s", settings->output, folder, name)
					: settings->output;

	draft->identity.title = input_is_name(name) ? name : NULL;
	draft->identity.detect = detect_rules(import, draft);
	if (import->host && !cpuinfo_find(import->host, draft->identity.detect))
		return false;
	if (import_is_hidden(settings, kept_format("%s/%s", folder, name)))
		input_warn((struct file_line){ import->model->path, 0 },
			   "%s/%s is built in, so only --events-dir will find this one", folder,
			   name);
	perf_arch_finish(draft, arch,
			 settings->counters ? (unsigned)settings->counters : import->arm.counters);
	if (!draft->events.count)
		return false;

	size_t listed = draft->events.count;

	perf_metrics_finish(draft, &import->uncore, import->causes);
	draft_write(draft, directory);
	fprintf(report, "%s: %zu events, read as %s\n", directory, listed, arch);
	if (draft->metrics.count)
		fprintf(report, "  %zu metrics, and %zu more events that they spell out\n",
			draft->metrics.count, draft->events.count - listed);
	return true;
}

static void report_left_out(const struct perf_import *import, unsigned written, FILE *report)
{
	size_t metrics = 0;
	size_t faulty = 0;

	for (enum metric_cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
		metrics += import->causes[cause];
	fprintf(report, "  left out: %zu uncore events, %zu metrics", import->uncore_count,
		metrics);
	for (size_t unit = 0; unit < LENGTH(units); unit++) {
		faulty += import->drafts[unit].faulty_count;
		if (import->drafts[unit].events.count && !(written >> unit & 1))
			fprintf(report, ", %zu events that --unit %s imports",
				import->drafts[unit].events.count, units[unit].device);
	}
	if (faulty)
		fprintf(report, ", %zu events that the warnings name", faulty);
	fputc('\n', report);
	for (enum metric_cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
		if (import->causes[cause])
			fprintf(report, "    metrics that %s: %zu\n",
				perf_metrics_cause_text(cause), import->causes[cause]);
}

/* Returns whether the model gave a CPU. */
static bool import_model(struct perf_import *import, FILE *report)
{
	const struct perf_model *model = import->model;
	const char *wanted = import->settings->unit;
	unsigned written = 0; /* A bit for each unit. */

	/* A mapfile spares us reading the other machines' models. */
	if (import->host && mapfile_read(model->arch_directory)->rows.count &&
	    !cpuinfo_find(import->host, detect_rules(import, import->drafts)))
		return false;
	import->own_unit = find_unit(model->role);
	VECTOR_EACH(file, model->files.list)
		read_file(import, *file);
	for (size_t unit = 0; unit < LENGTH(units); unit++) {
		draft_drop_faulty(&import->drafts[unit]);
		if (import->drafts[unit].events.count &&
		    (wanted ? unit == find_unit(wanted) : import->is_tree || !written))
			written |= (unsigned)write_unit(import, unit, report) << unit;
	}
	if (!written && import->host)
		return false;
	if (!written)
		fprintf(report, "%s: no core events\n", model->path);
	report_left_out(import, written, report);
	return written;
}

void import_perf(const struct import_settings *settings, FILE *report)
{
	struct cpuinfo host = cpuinfo_read(KEPT, CPUINFO_PATH);
	struct map standards = { 0 }; /* For each architecture's directory, a map of its own. */
	size_t written = 0;

	if (settings->arch && !perf_arch_name(settings->arch))
		cli_fail(CLI_TROUBLE, "--arch is " PERF_ARCH_NAMES ", not '%s'", settings->arch);
	if (settings->unit && find_unit(settings->unit) == LENGTH(units))
		cli_fail(CLI_TROUBLE, "--unit is cpu_core, cpu_atom or cpu_lowpower, not '%s'",
			 settings->unit);

	struct perf_models models = perf_tree_find(linux_source_open(settings->source));
	bool is_tree = models.list.count > 1 || settings->install;

	if (is_tree)
		destination_forbid(settings->output, "events", NULL);
	VECTOR_EACH(model, models.list) {
		struct perf_import import = { .settings = settings,
					      .models = &models,
					      .model = model,
					      .host = settings->host ? &host : NULL,
					      .is_tree = is_tree };

		import.standards =
			map_obtain(KEPT, &standards, model->arch_directory,
				   strlen(model->arch_directory), sizeof(struct map), NULL);
		written += import_model(&import, report);
		arena_clear(&draft_memory);
	}
	linux_source_close();
	if (!written && settings->host)
		cli_fail(CLI_NO, "%s has no events for this machine's CPU; a later Linux may",
			 settings->source);
	if (!written)
		cli_fail(CLI_NO, "%s has no events of %s; uncore events are not imported",
			 settings->source, settings->unit ? settings->unit : "a core");
}
