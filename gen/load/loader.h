/* The state of one load, and the steps that a CPU goes through. */
#ifndef LOAD_LOADER_H
#define LOAD_LOADER_H

#include <dirent.h>

#include "diagnostics.h"
#include "load.h"
#include "model.h"
#include "source.h"
#include "vector.h"

struct loader {
	const struct load_options *options;
	const char *const *places;
	size_t place_count;
	jmp_buf out_of_memory;
	struct arena lasting; /* For the whole load. */
	struct map seen;      /* The findings that were delivered. */
	bool unreadable;
	int open_fd; /* To close if memory runs out; or -1. */
	DIR *open_directory;

	/* For the CPU in hand. */
	struct arena arena;
	struct model model;
	VECTOR(struct source *) sources;
	VECTOR(struct finding) findings;
	const struct source *including; /* The file being parsed. */
	size_t byte_count;
	size_t include_count;
	size_t step_count;
	size_t error_count;
	bool over_limit;
};

static inline bool loader_gave_up(const struct loader *loader)
{
	return loader->error_count > LOAD_MAX_ERRORS || loader->over_limit;
}

/* Each reads one file of the CPU in hand, where it has that file. */
void read_identity(struct loader *loader);
void read_masks(struct loader *loader);
void read_events(struct loader *loader);
void read_traits(struct loader *loader);
void read_groups(struct loader *loader);
void read_mappings(struct loader *loader);
void read_metrics(struct loader *loader);

/* Read @formula as the only metric of a CPU with no events. */
void read_formula(struct loader *loader, const char *formula);

/* The id of the one oprofile type that a user may mean by @name; else @name. */
const char *identity_full_id(struct loader *loader, const char *name);

/* Work out what the cpu file leaves unsaid. */
void infer_identity(struct loader *loader);

/* Sort the events, link those of one name, and give each its unit masks and usable counters. */
void resolve_order(struct loader *loader);
void resolve_names(struct loader *loader);
void resolve_masks(struct loader *loader);
void resolve_counters(struct loader *loader);

/* The first two find errors. The others are lint. */
void check_counters(struct loader *loader);
void check_default_spec(struct loader *loader, const struct pmudb_cpu *cpu);
void check_events(struct loader *loader);
void check_masks(struct loader *loader);

#endif
