/*
 * The paths through code from one address. Along each, registers and saved words are kept as
 * values in terms of the registers at that address. No instruction is visited twice.
 */
#ifndef UNWIND_PATHS_H
#define UNWIND_PATHS_H

#include "file.h"

enum { MOST_STORES = 12 };

struct store {
	struct value address;
	struct value value;
};

struct path {
	uint64_t address;
	bool set_frame_pointer;
	bool link_is_spent; /* It has not been written since a call. */
	size_t store_count;
	struct store stores[MOST_STORES];
	struct value registers[REGISTER_LIMIT];
};

/*
 * Called before each instruction with NULL, and with the instruction after one that leaves by a
 * register. Returning true ends the search.
 */
typedef bool path_visit(void *search, const struct path *path, const struct instruction *leaving);

/* Whether @visit ended the search. @has_link says that the link register's value means anything. */
bool paths_follow(struct unwind_file *file, uint64_t address, bool has_link, path_visit *visit,
		  void *search);

#endif
