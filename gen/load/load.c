/* Choosing the CPUs to load, and taking each through the steps. */
#include "load.h"

#include <stdlib.h>
#include <unistd.h>

#include "formula_text.h"
#include "pack.h"
#include "tree.h"

struct job {
	const char *formula; /* To load instead of the places. */
	struct load_result *result;
	struct load_result identities;
};

static void start_cpu(struct loader *loader, const struct cpu_location *location)
{
	arena_clear(&loader->arena);
	memset(&loader->sources, 0, sizeof(loader->sources));
	memset(&loader->findings, 0, sizeof(loader->findings));
	loader->model = (struct model){ .id = location->id, .at = location };
	loader->byte_count = 0;
	loader->include_count = 0;
	loader->step_count = 0;
	loader->error_count = 0;
	loader->over_limit = false;
}

/* A default that plainly names one row needs no others, which spares a packing of them all. */
static void keep_default_event(struct model *model)
{
	struct text name = model->identity.default_spec;
	const char *colon = memchr(name.start, ':', name.length);
	uint32_t row = model_find_event(
		model,
		(struct text){ name.start, colon ? (size_t)(colon - name.start) : name.length });

	if (row == NO_ROW || model->events.items[row].next != NO_ROW)
		return;
	model->events.items += row;
	model->events.count = model->native_count = 1;
	model->aliases.count = 0;
}

/* Only the library knows what a spec means, so it gets a look at the events. */
static void resolve_specs(struct loader *loader)
{
	const struct model *model = &loader->model;

	if (!model->identity.has_own_default && !model->metrics.declared.values.count)
		return;

	struct model needed = *model;

	if (!model->metrics.declared.values.count)
		keep_default_event(&needed);

	const struct pmudb_cpu *cpu = pack_preview(loader, &needed);

	if (model->identity.has_own_default)
		check_default_spec(loader, cpu);
	resolve_metrics(loader, cpu);
}

static void read_cpu(struct loader *loader)
{
	read_masks(loader);
	read_events(loader);
	resolve_order(loader);
	resolve_names(loader);
	resolve_masks(loader);
	read_mappings(loader);
	infer_identity(loader);
	read_traits(loader);
	read_groups(loader);
	read_metrics(loader);
	if (loader->error_count)
		return;

	resolve_counters(loader);
	resolve_specs(loader);
	if (loader->options->lint) {
		check_masks(loader);
		check_events(loader);
	}
}

static enum load_status load_cpus(struct loader *loader, const struct cpu_locations *locations,
				  struct load_result *result)
{
	const struct load_options *options = loader->options;
	struct packer packer;
	bool valid = true;

	packer_start(&packer, &loader->lasting, options);
	VECTOR_EACH(location, locations->list) {
		start_cpu(loader, location);
		read_identity(loader);
		if (loader->model.identity.is_fragment && !location->is_lone &&
		    !loader->error_count)
			continue;
		if (!options->identities_only) {
			read_cpu(loader);
			diagnostics_deliver(loader);
			valid &= !loader->error_count;
		}
		if (valid)
			packer_add(&packer, &loader->model);
	}
	arena_clear(&loader->arena);
	if (!valid)
		return loader->unreadable ? LOAD_UNREADABLE : LOAD_INVALID;
	return packer_finish(&packer, result) ? LOAD_OK : LOAD_NO_MEMORY;
}

/* Names are matched by the library, against a database that has only the CPUs' identities. */
static enum load_status choose_cpus(struct loader *loader, struct job *job,
				    struct cpu_locations *all)
{
	const struct load_options *options = loader->options;
	const struct load_options quiet = { .identities_only = true };
	bool *chosen = arena_zeroed(&loader->lasting, all->list.count);
	size_t kept = 0;

	loader->options = &quiet;

	enum load_status status = load_cpus(loader, all, &job->identities);

	loader->options = options;
	loader->unreadable = false;
	for (size_t i = 0; status == LOAD_OK && i < options->cpu_count; i++) {
		const struct pmudb_cpu *cpu = pmudb_find_cpu(job->identities.db, options->cpus[i]);

		for (size_t j = 0; cpu && j < all->list.count; j++)
			chosen[j] |= strcmp(all->list.items[j].id, pmudb_cpu_id(cpu)) == 0;
		if (cpu)
			continue;
		/* One CPU's own files are those of whichever CPU the user says. */
		if (all->list.count == 1 && all->list.items->is_lone && options->cpu_count == 1) {
			all->list.items->id = identity_full_id(loader, options->cpus[0]);
			return LOAD_OK;
		}
		job->result->unknown_cpu = options->cpus[i];
		status = LOAD_UNKNOWN_CPU;
	}
	for (size_t i = 0; i < all->list.count; i++)
		if (chosen[i])
			all->list.items[kept++] = all->list.items[i];
	all->list.count = kept;
	return status;
}

static enum load_status load_places(struct loader *loader, struct job *job)
{
	const struct load_options *options = loader->options;
	struct cpu_locations locations = { 0 };

	/* The usual case needs no look at the other CPUs. */
	if (loader->place_count == 1 && options->cpu_count == 1 &&
	    tree_pick(loader, loader->places[0], options->cpus[0], &locations)) {
		locations.list.items->is_lone = true;
		return load_cpus(loader, &locations, job->result);
	}

	for (size_t i = 0; i < loader->place_count; i++)
		tree_scan(loader, loader->places[i], &locations);
	if (loader->unreadable)
		return LOAD_UNREADABLE;

	enum load_status status =
		options->cpu_count ? choose_cpus(loader, job, &locations) : LOAD_OK;

	return status == LOAD_OK ? load_cpus(loader, &locations, job->result) : status;
}

static enum load_status load_lone_formula(struct loader *loader, struct job *job)
{
	static const struct cpu_location nowhere = { .id = "" };
	struct packer packer;

	start_cpu(loader, &nowhere);
	read_formula(loader, job->formula);
	if (!loader->error_count)
		resolve_specs(loader);
	if (loader->error_count)
		return LOAD_INVALID;
	packer_start(&packer, &loader->lasting, loader->options);
	packer_add(&packer, &loader->model);
	return packer_finish(&packer, job->result) ? LOAD_OK : LOAD_NO_MEMORY;
}

/* Apart from its caller, whose variables a jump would otherwise leave undefined. */
static enum load_status load_guarded(struct loader *loader, struct job *job)
{
	if (setjmp(loader->out_of_memory))
		return LOAD_NO_MEMORY;
	return job->formula ? load_lone_formula(loader, job) : load_places(loader, job);
}

static enum load_status load(const char *const *places, size_t count,
			     const struct load_options *options, struct job job)
{
	struct loader loader = {
		.options = options, .places = places, .place_count = count, .open_fd = -1
	};

	*job.result = (struct load_result){ 0 };
	loader.lasting.out_of_memory = &loader.out_of_memory;
	loader.arena.out_of_memory = &loader.out_of_memory;

	enum load_status status = load_guarded(&loader, &job);

	if (loader.open_fd >= 0)
		close(loader.open_fd);
	if (loader.open_directory)
		closedir(loader.open_directory);
	arena_clear(&loader.arena);
	arena_clear(&loader.lasting);
	free(job.identities.db);
	return status;
}

enum load_status load_database(const char *const *places, size_t count,
			       const struct load_options *options, struct load_result *result)
{
	return load(places, count, options, (struct job){ .result = result });
}

enum load_status load_formula(const char *text, struct load_result *result)
{
	/* A second line could include files. */
	bool is_one_line = !strpbrk(text, "\r\n") && strlen(text) <= LOAD_MAX_CPU_BYTES;

	return load(NULL, 0, &(struct load_options){ 0 },
		    (struct job){ .formula = is_one_line ? text : "", .result = result });
}
