/* Finding the models in perf's pmu-events tree, or in any part of it. */
#ifndef CONVERT_PERF_TREE_H
#define CONVERT_PERF_TREE_H

#include <json.h>

#include "input.h"
#include "map.h"

struct perf_model {
	const char *path;      /* Its directory, or a vendor's one file. */
	const char *listed_as; /* The last part of that, for the mapfile. */
	const char *name;
	const char *role;	    /* For one kind of core of a hybrid model; or NULL. */
	const char *arch_directory; /* The nearest with a mapfile.csv, or else the parent. */
	struct strings files;
};

struct perf_models {
	VECTOR(struct perf_model) list;
};

/* @source is one JSON file, or a directory at any level. Fails if it has no model. */
struct perf_models perf_tree_find(const char *source);

/* Whether @directory is marked as an architecture's, by a mapfile or by its place. */
bool perf_tree_is_architecture(const char *directory);

/* The entry that the ArchStdEvent @name stands for, or NULL. Start @standards zeroed. */
json_object *perf_tree_standard(struct map *standards, const struct perf_model *model,
				const char *name);

#endif
