/* Joining the packer's arrays into one block. */
#include <stdlib.h>

#include "heap.h"
#include "length.h"
#include "pack.h"

#define SECTION(vector, offset)                                                  \
	{                                                                        \
		(vector).items, (vector).count * sizeof(*(vector).items), offset \
	}

/* The block is in @arena, or from malloc() for none. */
static bool join(const struct packer *packer, struct arena *arena, struct load_result *result)
{
	struct pmudb header = { .version = PMUDB_TABLE_VERSION,
				.cpu_count = (uint32_t)packer->cpus.count };
	uint32_t cpus_offset;
	/* By falling alignment, so that nothing needs padding. */
	const struct {
		const void *items;
		size_t size;
		uint32_t *offset;
	} sections[] = {
		SECTION(packer->cpus, &cpus_offset),
		SECTION(packer->events, &header.events),
		SECTION(packer->traits, &header.traits),
		SECTION(packer->groups, &header.groups),
		SECTION(packer->words, &header.words),
		SECTION(packer->metrics, &header.metrics),
		SECTION(packer->masks, &header.masks),
		SECTION(packer->mask_entries, &header.mask_entries),
		SECTION(packer->slots, &header.slots),
		SECTION(packer->steps, &header.steps),
		SECTION(packer->strings, &header.strings),
	};
	uint64_t size = sizeof(header);

	for (size_t i = 0; i < LENGTH(sections); i++) {
		*sections[i].offset = (uint32_t)size;
		size += sections[i].size;
	}

	char *block = size > INT32_MAX ? NULL
		      : arena	       ? arena_resize(arena, NULL, 1, (size_t)size)
				       : malloc((size_t)size);

	if (!block)
		return false;
	heap_ask_for_huge_pages(block, (size_t)size);
	memcpy(block, &header, sizeof(header));
	for (size_t i = 0; i < LENGTH(sections); i++)
		if (sections[i].size)
			memcpy(block + *sections[i].offset, sections[i].items, sections[i].size);
	result->db = (struct pmudb *)(void *)block;
	result->size = (size_t)size;
	return true;
}

bool packer_finish(const struct packer *packer, struct load_result *result)
{
	return join(packer, NULL, result);
}

const struct pmudb_cpu *pack_preview(struct loader *loader, struct model *model)
{
	struct packer packer;
	struct load_result preview;
	const struct load_options options = { .no_descriptions = true };

	packer_start(&packer, &loader->arena, &options);
	packer_add(&packer, model);
	VECTOR_EACH(mask, model->masks)
		mask->packed = NO_ROW;
	if (!join(&packer, &loader->arena, &preview))
		longjmp(loader->out_of_memory, 1);
	return pmudb_cpu_at(preview.db, 0);
}
