/* The executable mappings of one address space. */
#ifndef TASKS_MAPPINGS_H
#define TASKS_MAPPINGS_H

#include "names/files.h"

struct code_mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset;
	uint64_t time;		  /* Of its record. */
	struct mapped_file *file; /* NULL for anonymous memory. */
	bool pending;		  /* The file is a stand-in, and has not been looked for. */
};

/* Start it zeroed. */
struct mappings {
	VECTOR(struct code_mapping); /* In order of address, without overlaps. */
};

/* Add @mapping, in place of whatever it overlaps. */
void mappings_add(struct mappings *mappings, const struct code_mapping *mapping);

/* The mapping that holds @address, or NULL. */
struct code_mapping *mappings_find(const struct mappings *mappings, uint64_t address);

/* Give @mapping the file that was found for it. */
void mapping_settle(struct code_mapping *mapping, struct mapped_file *file);

/* Fill the empty @copy. */
void mappings_copy(struct mappings *copy, const struct mappings *original);

void mappings_free(struct mappings *mappings);

#endif
