/* One CPU as its files declare it. */
#ifndef LOAD_MODEL_H
#define LOAD_MODEL_H

#include <pmudb.h>

#include "index.h"
#include "metrics.h"
#include "text.h"
#include "traits.h"
#include "vector.h"

struct identity {
	struct text title;
	struct text default_spec;
	struct text manual;
	struct text note;
	struct text device;
	VECTOR(char) detect;
	const char *counters_at;
	const char *fixed_at;
	uint64_t fixed_counters;
	uint64_t counter_count; /* 0 until it is known. */
	uint64_t event_bits;
	unsigned kind;
	unsigned mask_bits;
	unsigned lines_read; /* A bit for each keyword that may stand only once. */
	bool has_kind;
	bool has_own_default; /* From a cpu file, not from oprofile or by inference. */
	bool layout_assumed;
	bool sort_by_code;
	bool is_fragment; /* It exists only to be included. */
};

struct entry_decl {
	const char *at;
	struct text name;
	struct text description;
	struct text cmask;
	uint32_t value;
	uint32_t extra;
};

struct mask_decl {
	struct text name;
	struct text default_text;
	struct text default_name;
	uint32_t default_value;
	uint32_t first_entry;
	uint32_t entry_count;
	enum pmudb_mask_type type;
	bool is_merged;
	uint32_t packed; /* Its index in the database; NO_ROW until it has one. */
};

/* The text of a trait, or one of its words. */
struct trait_value {
	const struct trait *trait;
	struct text text;
	uint64_t word;
};

/* What the traits file adds to an event. */
struct event_extras {
	struct pmudb_traits row; /* Its numbers, flags and counts. */
	struct text note;
	VECTOR(struct trait_value) values;
};

struct event_decl {
	struct text name;
	struct text description;
	struct text mask_name;
	struct text ext;
	const char *code_at;
	const char *counters_at;
	struct event_extras *extras;
	uint64_t code;
	uint64_t listed_counters;
	uint64_t counters;
	uint32_t minimum;
	uint32_t mask;	/* Index in the model, or NO_ROW for the built-in "zero". */
	uint32_t next;	/* The next event of this name, or NO_ROW. */
	uint32_t group; /* Index in the model, plus one. */
	uint16_t flags;
	bool all_counters; /* counters:cpuid */
	bool is_repeat;	   /* An earlier event has its name. */
	bool has_alias;
};

struct alias_decl {
	struct text name;
	uint32_t event;
};

struct group_decl {
	struct text name;
	struct pmudb_group row;
};

struct cpu_location {
	const char *id;
	const char *directory; /* NULL for a lone events file. */
	const char *events_path;
	const char *root; /* Includes are found below it. */
	bool is_lone;	  /* The user named this CPU's own directory or file. */
};

struct model {
	const char *id;
	const struct cpu_location *at;
	struct identity identity;
	bool keeps_blanks;
	struct map included; /* Directories whose events it has. */
	VECTOR(struct event_decl) events;
	size_t native_count; /* The events after these are members of groups. */
	VECTOR(struct mask_decl) masks;
	VECTOR(struct entry_decl) entries;
	VECTOR(struct alias_decl) aliases;
	VECTOR(struct group_decl) groups;
	struct metrics metrics;
	struct index event_names;
	struct map mask_names; /* To rows. */
};

static inline const struct pmudb_kind_info *model_kind(const struct model *model)
{
	return pmudb_kind_info(model->identity.kind);
}

static inline bool model_has(const struct model *model, uint32_t ability)
{
	return model_kind(model)->abilities & ability;
}

/* The first event or the table with exactly this name, or NO_ROW. */
uint32_t model_find_event(const struct model *model, struct text name);
uint32_t model_find_mask(const struct model *model, struct text name);

/* Where the index keeps that event; see index_put(). */
uint32_t *model_event_slot(struct model *model, struct arena *arena, struct text name);

#endif
