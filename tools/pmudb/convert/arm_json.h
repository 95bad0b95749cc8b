/* Arm's own JSON: its machine-readable event lists, and its telemetry specifications. */
#ifndef CONVERT_ARM_JSON_H
#define CONVERT_ARM_JSON_H

#include "json_entries.h"
#include "perf_tree.h"

/* What such a file says of its CPU. */
struct arm_core {
	const char *arch;   /* NULL where the file is none of Arm's. */
	const char *detect; /* Or NULL. */
	unsigned counters;  /* Or 0. */
};

/* Give @reader the events and metrics of @document, in perf's form. */
struct arm_core arm_json_read(json_object *document, const char *path, json_entry_reader *reader,
			      void *context);

/*
 * Narrow the rule @detect to the revisions that the file @name is for: a core may have a file
 * CORE-rXpY among @models for each revision that changed its events.
 */
const char *arm_revision_rules(const char *detect, const char *name,
			       const struct perf_models *models);

#endif
