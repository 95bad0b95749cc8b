/*
 * The kernel of a recorded machine. The agent sends its names. perf says only where it was, so the
 * names come from a vmlinux or a kallsyms that is shown to be that kernel's.
 */
#ifndef STREAMS_RECORDED_KERNEL_H
#define STREAMS_RECORDED_KERNEL_H

#include "kallsyms_copy.h"
#include "names/modules.h"
#include "range_tree.h"
#include "records/decoder.h"

struct recorded_machine;

/* The kernel's own code, or a module's. Addresses in the image count from the start. */
struct kernel_part {
	struct address_range range;
	struct code_image image;
	struct symbol_table symbols;
};

struct recorded_kernel {
	struct range_tree parts;
	struct range_tree functions;
	struct code_image other;

	/* From perf. */
	struct kernel_part core;
	const char *landmark; /* A symbol, which lay at this address. */
	uint64_t landmark_address;
	bool sought;	  /* Names for the core. */
	bool sought_here; /* Among ours, which a cut stream shows only later to be allowed. */
	bool is_running;  /* It is the running kernel, at the same address. */
	bool is_named;
	struct kallsyms kallsyms;
	struct kallsyms_copy copy;
	struct modules modules; /* Ours. */
	bool modules_read;
};

void recorded_kernel_init(struct recorded_kernel *kernel);

/* Follow perf's record of the kernel or a module. @build_id may be empty. */
void recorded_kernel_map(struct recorded_machine *recorded, const struct record_mapping *mapping,
			 const char *build_id);

/* @module is empty for the kernel itself. The part replaces what it overlaps, names included. */
void recorded_kernel_add_part(struct recorded_kernel *kernel, uint64_t start, uint64_t size,
			      const char *module, const char *build_id);

/* Without a @name, the function is removed. */
void recorded_kernel_set_function(struct recorded_kernel *kernel, uint64_t start, uint32_t size,
				  const char *name);

/* For struct machine. The @owner is a struct recorded_machine. */
struct code_place recorded_kernel_place(void *owner, uint64_t address);

/* Look for the names of perf's kernel, unless that is done. */
void recorded_kernel_seek_names(struct recorded_machine *recorded);

void recorded_kernel_free(struct recorded_kernel *kernel);

#endif
