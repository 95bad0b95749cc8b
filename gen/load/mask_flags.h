/* The bits of a mask entry's extra field, which are those of an x86 event-select register. */
#ifndef LOAD_MASK_FLAGS_H
#define LOAD_MASK_FLAGS_H

#include <pmudb.h>

#define X86_EDGE	(1U << 18)
#define X86_PEBS	PMUDB_EXTRA_PEBS
#define X86_ANY		(1U << 21)
#define X86_ENABLE	(1U << 22)
#define X86_INVERT	(1U << 23)
#define X86_CMASK_SHIFT 24

/* As unit_masks spells them. */
static const struct {
	char name[5];
	uint32_t bit;
} mask_flags[] = {
	{ "edge", X86_EDGE }, { "pebs", X86_PEBS }, { "any", X86_ANY }, { "inv", X86_INVERT }
};

#endif
