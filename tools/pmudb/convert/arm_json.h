/* Arm's own JSON: its machine-readable event lists, and its telemetry specifications. */
#ifndef CONVERT_ARM_JSON_H
#define CONVERT_ARM_JSON_H

#include "json_entries.h"

/* What such a file says of its CPU. */
struct arm_core {
	const char *arch;   /* NULL where the file is none of Arm's. */
	const char *detect; /* Or NULL. */
	unsigned counters;  /* Or 0. */
};

/* Give @reader the events and metrics of @document, in perf's form. */
struct arm_core arm_json_read(json_object *document, const char *path, json_entry_reader *reader,
			      void *context);

#endif
