/* From models to the one block that lib/ reads. */
#ifndef LOAD_PACK_H
#define LOAD_PACK_H

#include "loader.h"
#include "vector.h"

struct packer {
	struct arena *arena;
	const struct load_options *options;
	VECTOR(struct pmudb_cpu) cpus;
	VECTOR(struct pmudb_event) events;
	VECTOR(struct pmudb_traits) traits;
	VECTOR(struct pmudb_group) groups;
	VECTOR(uint64_t) words;
	VECTOR(struct pmudb_mask) masks;
	VECTOR(struct pmudb_mask_entry) mask_entries;
	VECTOR(uint32_t) slots;
	VECTOR(struct pmudb_metric) metrics;
	VECTOR(uint32_t) steps;
	VECTOR(char) strings;
	struct index string_index;
	struct map traits_rows;
};

void packer_start(struct packer *packer, struct arena *arena, const struct load_options *options);
void packer_add(struct packer *packer, struct model *model);

/* Append the index of codes to the name slots of @cpu, whose rows and groups are packed. */
void pack_codes(struct packer *packer, const struct pmudb_cpu *cpu);

/* Returns false if the block cannot be allocated, or is too large for its offsets. */
bool packer_finish(const struct packer *packer, struct load_result *result);

/* @model as the library will see it, without prose and metrics. */
const struct pmudb_cpu *pack_preview(struct loader *loader, struct model *model);

#endif
