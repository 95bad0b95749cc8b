/* One process's code that no file holds, with the names from its perf map. */
#ifndef NAMES_JIT_H
#define NAMES_JIT_H

#include "code_image.h"
#include "code_watch.h"
#include "perf_map.h"

struct jit {
	struct code_image image;
	struct code_image nameless; /* Stands for that where the map cannot be trusted yet. */
	struct perf_map map;
	uint64_t looked; /* Samples from this time on need another look at the map. */
	uint64_t next_read;
	bool stale; /* The map had changed at that look, but was not due to be read. */
	bool live;  /* The samples are timed by our clock. */
	struct code_watch watch;
	int unopened_thread; /* Whose memory is to be watched; 0 once that was tried. */
	bool ran;	     /* In this batch. */
	bool map_changed;    /* Since late names were last looked for. */
};

/* Note who process @pid is and where its /tmp is, while it is still there to ask. */
struct jit *jit_open(int pid);

/* For a process that started after @oldest and has ended, with a map of ours in @directory. */
struct jit *jit_open_recorded(const char *directory, int pid, time_t oldest);

/* The image for a sample at @address and @time: the nameless one, unless the map can be trusted. */
struct code_image *jit_image(struct jit *jit, uint64_t address, uint64_t time);

/* At the end of a batch: whether frames have names now, and how many batches back they go. */
bool jit_has_late_names(struct jit *jit, uint32_t *oldest);

/* The name for a frame that had none @age batches ago; NULL unless it is sure. */
const struct symbol *jit_late_name(const struct jit *jit, uint64_t address, uint32_t age);

/* After those two. */
void jit_end_batch(struct jit *jit);

/* @jit may be NULL. */
void jit_close(struct jit *jit);

#endif
