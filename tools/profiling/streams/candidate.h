/* An ELF file that may be the one that ran, and the ways in which it can be seen not to be. */
#ifndef STREAMS_CANDIDATE_H
#define STREAMS_CANDIDATE_H

#include "names/files.h"

struct candidate {
	const char *location;
	struct stat status;
	GElf_Ehdr header;
	VECTOR(GElf_Phdr) loads;
	char build_id[BUILD_ID_TEXT_SIZE];
	struct kernel_identity identity; /* Once it was needed. */
	int64_t identified;		 /* When that was, since 1970. */
	bool used;
};

/* The file at @location, read once and kept in @known; NULL if it is not ELF. */
struct candidate *candidate_at(struct arena *arena, struct map *known, const char *location);

/* The address of the symbol @name, of any type; or 0. */
uint64_t candidate_symbol(const struct candidate *file, const char *name);

/* Whether a stream's build id is the file's. Streams cut or pad them to 20 bytes. */
bool build_ids_match(const char *streamed, const char *file);

/* Whether a kernel for the ELF @machine, which may be EM_NONE, could run @file. */
bool candidate_runs_on(const struct candidate *file, uint16_t machine, bool big_endian);

/* Whether loading @file gives a mapping such as @report. */
bool candidate_fits(const struct candidate *file, const struct mapping_report *report);

#endif
