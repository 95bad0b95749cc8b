/* The front end: from directories of event files to a packed database. */
#ifndef GEN_LOAD_H
#define GEN_LOAD_H

#include <pmudb.h>

#define LOAD_MAX_LINE_BYTES    65536
#define LOAD_MAX_CPU_BYTES     (256U << 20) /* All files of one CPU together. */
#define LOAD_MAX_INCLUDE_DEPTH 16
#define LOAD_MAX_INCLUDES      1024
#define LOAD_MAX_EVENTS	       2000000
#define LOAD_MAX_ERRORS	       10000
#define LOAD_MAX_METRIC_DEPTH  64
#define LOAD_MAX_FORMULA_DEPTH 2048
#define LOAD_MAX_FORMULA_SIZE  1000000
#define LOAD_MAX_STEPS	       16000000 /* All metrics of one CPU together. */

/* Valid only during the callback. */
struct load_diagnostic {
	const char *file;
	unsigned line;	 /* From 1; 0 where the file as a whole is meant. */
	unsigned column; /* In bytes, from 1. */
	bool is_error;
	const char *id;
	const char *message;
	const char *source; /* The line, without its end. */
	size_t source_length;
};

struct load_options {
	const char *const *cpus; /* Names as users type them; none means every CPU. */
	size_t cpu_count;
	const char *const *include_roots; /* Trees that serve includes only, after the places. */
	size_t include_root_count;
	bool lint;	      /* Also run the checks that do not affect loading. */
	bool no_descriptions; /* Leave out all prose. */
	bool share_strings;   /* Store equal texts once, which takes longer. */
	bool no_mappings;     /* Skip event_mappings. */
	bool no_metrics;      /* Skip metrics. */
	bool no_name_index;   /* Finding a name then reads every row. */
	bool index_codes;     /* Worth its time only where many codes are decoded. */
	bool identities_only; /* Only what detection needs: no events and no diagnostics. */
	bool oprofile_blanks; /* On oprofile's own CPU types, keep blanks after descriptions. */
	void (*report)(void *context, const struct load_diagnostic *diagnostic);
	void (*depends_on)(void *context, const char *path);
	void *context;
};

enum load_status {
	LOAD_OK,
	LOAD_INVALID,	  /* Errors in the files were reported. */
	LOAD_UNKNOWN_CPU, /* See unknown_cpu. */
	LOAD_UNREADABLE,  /* A directory or file could not be read, and that was reported. */
	LOAD_NO_MEMORY,
};

struct load_result {
	struct pmudb *db; /* One block, to free(); NULL after a failure. */
	size_t size;
	const char *unknown_cpu;
};

/*
 * Load the CPUs in @count places. Each is a tree of ARCH/MODEL directories, one CPU's directory or
 * one events file. A CPU in a later place replaces one with the same id in an earlier.
 */
enum load_status load_database(const char *const *places, size_t count,
			       const struct load_options *options, struct load_result *result);

#define LOAD_MAX_TYPE_ID 64

/* Write the id of oprofile's CPU type @number. Returns false if there is none. */
bool load_type_id(uint64_t number, char id[LOAD_MAX_TYPE_ID]);

/* The kind of PMU that the CPU @id, as ARCH/MODEL, has where its files name none. */
unsigned load_default_kind(const char *id);

/* The word that the files use for @type. */
const char *load_mask_type_name(enum pmudb_mask_type type);

#endif
