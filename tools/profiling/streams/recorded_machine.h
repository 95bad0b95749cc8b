/* The machine that a stream was recorded on, and what we have of its files. */
#ifndef STREAMS_RECORDED_MACHINE_H
#define STREAMS_RECORDED_MACHINE_H

#include "candidate.h"
#include "recorded_kernel.h"
#include "stream.h"

enum recorded_place {
	RECORDED_SOMEWHERE, /* The stream was cut before it said. */
	RECORDED_HERE,
	RECORDED_ELSEWHERE,
};

struct recorded_machine {
	struct machine machine;
	const struct stream *stream;
	enum recorded_place place;
	uint64_t first_time; /* Of a sample: the time of mappings that were there before. */
	struct arena arena;
	struct map candidates;
	VECTOR(struct candidate *) given; /* By --elf. */
	VECTOR(uint8_t) vdsos[2];	  /* For tasks of 32 and of 64 bits. */
	struct recorded_kernel kernel;

	/* For the user. */
	struct map notes;   /* Lines, as its keys. */
	struct map missing; /* Paths. */
};

/* Check the user's @sysroot, which may be NULL, and @elves. Returns NULL, or a message to free. */
char *recorded_machine_open(struct recorded_machine *recorded, const struct stream *stream,
			    const char *sysroot, const struct strings *elves);

/* Once the stream's header is whole. */
void recorded_machine_identify(struct recorded_machine *recorded);

/* Each line is kept once, and only the first few. */
__attribute__((format(printf, 2, 3))) void recorded_note(struct recorded_machine *recorded,
							 const char *format, ...);

/* At the end: note what was missing, and what was given in vain. */
void recorded_machine_sum_up(struct recorded_machine *recorded);

/* The ELF file at @path on that machine, as far as the sysroot or this machine has one; or NULL. */
struct candidate *recorded_file_at(struct recorded_machine *recorded, const char *path);

/* The file @name in what perf keeps for @build_id, to be freed; NULL with a sysroot or no id. */
char *recorded_cache_path(const struct recorded_machine *recorded, const char *build_id,
			  const char *name);

/* For struct machine. */
struct mapped_file *recorded_find_file(struct files *files, const struct mapping_report *report);

void recorded_machine_close(struct recorded_machine *recorded);

#endif
