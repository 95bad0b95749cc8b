/*
 * The rows of the sample store, which docs/store.md describes. writer.h adds them and reader.h
 * reads them. A NULL text is stored as an empty one.
 */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include <stdbool.h>
#include <stdint.h>

#define STORE_DEFAULT_DIRECTORY "pmud_data"
#define STORE_FILE_NAME		"samples.db"

/* images.kind, which also says what the image's addresses mean. */
enum store_image_kind {
	STORE_IMAGE_ELF = 1,	   /* The ELF file's virtual addresses, as addr2line takes them. */
	STORE_IMAGE_UNREAD = 2,	   /* Offsets in a file that could not be read as ELF. */
	STORE_IMAGE_KERNEL = 3,	   /* Offsets from the kernel's symbol _stext. */
	STORE_IMAGE_MODULE = 4,	   /* Offsets from the start of a kernel module's code. */
	STORE_IMAGE_ANONYMOUS = 5, /* Run-time addresses of code that no file holds. */
	STORE_IMAGE_TRUNCATED = 6, /* No code: the root of a stack that could not be followed. */
	STORE_IMAGE_UNSAMPLED = 7, /* No code: the place of time or events that got no sample. */
};

struct store_recording {
	int64_t started;
	const char *cpu;
	const char *host;
	const char *kernel;
	const char *machine;
	const char *target;
	const char *note;
	bool call_graph;

	/* The store keeps these itself. */
	int64_t id;
	int64_t ended;
	uint64_t dropped_windows;
	unsigned format; /* Of the release that recorded it. */
	bool finished;
};

/* An event with neither period nor frequency is a counter that was read at another's samples. */
struct store_event {
	const char *name;
	const char *unit;
	uint64_t period;
	uint64_t frequency;
	uint64_t perf_config;
	uint32_t perf_type;
	uint32_t run;
	bool kernel;
	bool user;
};

struct store_metric {
	const char *name;
	const char *unit;
	const char *formula; /* Over numbers and the recording's events, with no other metric. */
};

struct store_image {
	enum store_image_kind kind;
	const char *path;
	const char *build_id;
	const char *fingerprint;
	const char *file; /* Where its code was read, if that was not at its path. */
};

struct store_symbol {
	uint64_t start;
	uint64_t size;
	const char *name; /* Empty for a function that is known only by its range. */
};

struct store_thread {
	int32_t pid;
	int32_t tid;
	const char *process;
	const char *name;
	const char *cgroup;
};

/* The exact count of one event in a named stretch of code, during one batch. */
struct store_region {
	const char *name;
	uint32_t event;
	uint64_t entries;
	uint64_t count;
};

struct store_tally {
	uint64_t received;
	uint64_t unattributed;
	uint64_t throttled;
	uint64_t time_enabled;
	uint64_t time_running;
};

struct store_batch {
	int64_t started;
	int64_t ended;
	uint64_t lost;
	const struct store_tally *tallies; /* One for each event. */
};

#endif
