/*
 * The layout of a packed database, shared by generated tables and the library.
 *
 * A database is one block of memory: a header, then the CPUs, then further arrays. Rows refer to
 * each other by index and to text by pool offset, because pointers would need relocating.
 * Offset 0 is the empty string.
 *
 * The header and the rows of CPUs, events, traits, groups and masks may gain fields at their ends.
 * So reach each through its function below, never by adding to a pointer.
 */
#ifndef PMUDB_TABLE_H
#define PMUDB_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "kind.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Changes whenever a row does; the library finds no CPU in tables of another version. */
#define PMUDB_TABLE_VERSION 2

/** The header. Each array is found at its byte offset from here. */
struct pmudb {
	uint32_t version;
	uint32_t cpu_count;
	uint32_t events;
	uint32_t traits;
	uint32_t groups;
	uint32_t words;
	uint32_t masks;
	uint32_t mask_entries;
	uint32_t slots;
	uint32_t strings;
	uint32_t metrics;
	uint32_t steps;
};

/** A CPU's rows in the event array are its events, then its group members, then its aliases. */
struct pmudb_cpu {
	uint64_t counters;	 /**< Bit n: counter n exists. */
	uint64_t fixed_counters; /**< Those of them that are not general-purpose. */
	uint32_t index;		 /**< Leads back to the header. */
	uint32_t id;		 /**< Text: "mips/74K". */
	uint32_t title;		 /**< Text: "MIPS 74K". */
	uint32_t default_spec;	 /**< Text. */
	uint32_t detect;	 /**< Text: one rule a line. */
	uint32_t manual;	 /**< Text: where the events are documented. */
	uint32_t note;		 /**< Text: a caveat for every answer about this CPU. */
	uint32_t device;	 /**< Text: Linux's name for the PMU, on a chip with several. */
	uint32_t first_event;
	uint32_t event_count;
	uint32_t member_count; /**< Names derived from groups, such as PM_CYC_GRP1. */
	uint32_t alias_count;
	uint32_t first_slot;
	uint32_t slot_mask; /**< 0 where it has no index of names. */
	uint8_t counter_count;
	uint8_t kind;		/**< enum pmudb_kind. */
	uint8_t event_bits;	/**< Width of the event field; 0 where it does not apply. */
	uint8_t layout_assumed; /**< No source confirms the register layout. */
	uint32_t first_metric;
	uint32_t metric_count;
	uint16_t mask_bits; /**< Width of a unit mask; 0 where there is no limit. */
	uint16_t has_code_index;
};

/** One name and code. A name with a different code on each counter has a row for each. */
struct pmudb_event {
	uint64_t code;
	uint32_t name;	      /**< Text. */
	uint32_t description; /**< Text. */
	uint32_t minimum;     /**< The shortest sampling period. */
	uint32_t traits;      /**< Index, as most events share theirs. Row 0 is all zero. */
	uint32_t group;	      /**< Index; 0 for none. */
	int32_t link;	      /**< Rows to the next of this name, or to an alias's event; or 0. */
};

enum pmudb_event_flag {
	PMUDB_EVENT_SIMULATOR = 1,    /**< Only a simulator counts it. */
	PMUDB_EVENT_MARKED = 2,	      /**< It needs POWER instruction sampling. */
	PMUDB_EVENT_CORE_WIDE = 4,    /**< It includes the other threads of the core. */
	PMUDB_EVENT_VPE_WIDE = 8,     /**< It includes the other threads of the VPE. */
	PMUDB_EVENT_ALONE = 16,	      /**< No other general-purpose counter may run with it. */
	PMUDB_EVENT_ANY_COUNTER = 32, /**< Its file names no particular counter. */
	PMUDB_EVENT_PAIRED = 64,      /**< AMD: it takes the counter above its own too. */
};

/** An NVIDIA part takes this many words: signal, source, source mask, operation. */
#define PMUDB_PART_WORDS 4

struct pmudb_traits {
	uint64_t counters;	  /**< Bit n: counter n really counts this code. */
	uint64_t listed_counters; /**< What the file says, mistakes included. */
	uint64_t config1;	  /**< The value of an x86 extra register. */
	uint32_t mask;		  /**< Index of its unit masks; 0 for the table "zero". */
	uint32_t ext;		  /**< Text: oprofile's ext: label. */
	uint32_t perf_name;	  /**< Text: what perf calls it. */
	uint32_t note;		  /**< Text: a caveat. */
	uint32_t first_word;	  /**< Alternatives, other codes, parts, then extra registers. */
	uint32_t msr;		  /**< The first x86 extra register that can hold config1. */
	uint8_t msr_count;
	uint8_t alternative_count; /**< Codes that Linux may use in its place. */
	uint8_t other_code_count;  /**< Further codes, which only decoding knows. */
	uint8_t part_count;	   /**< NVIDIA counters that it takes. */
	uint16_t flags;		   /**< enum pmudb_event_flag. */
	uint16_t scale;		   /**< Multiply counts by this, unless it is 0. */
};

#define PMUDB_GROUP_SIZE 4

/** Register values that several events share. Those from event_mappings have no name. */
struct pmudb_group {
	uint64_t mmcr1;
	uint32_t mmcr0;
	uint32_t mmcra;
	uint32_t number;
	uint32_t name;			   /**< Text. */
	uint32_t events[PMUDB_GROUP_SIZE]; /**< By counter: the CPU's row of the native event. */
	uint32_t codes[PMUDB_GROUP_SIZE];  /**< By counter: the raw code that the group uses. */
};

enum pmudb_mask_type { PMUDB_MASK_MANDATORY, PMUDB_MASK_EXCLUSIVE, PMUDB_MASK_BITMASK };

struct pmudb_mask {
	uint32_t first_entry;
	uint32_t entry_count;
	uint32_t default_value;
	uint32_t default_name; /**< Text: the default entry, where it is given by name. */
	uint32_t type;	       /**< enum pmudb_mask_type. */
};

struct pmudb_mask_entry {
	uint32_t value;
	uint32_t extra;	      /**< x86 edge, PEBS, any, invert and counter-mask bits. */
	uint32_t name;	      /**< Text. */
	uint32_t description; /**< Text. */
};

enum pmudb_accuracy {
	PMUDB_EXACT,
	PMUDB_APPROXIMATE, /**< Its events only come near what its name says. */
	PMUDB_ASSUMED,	   /**< No source confirms its formula. */
};

/** A formula; see pmudb/metric.h. Its operands are its events, then its inputs, each once. */
struct pmudb_metric {
	uint64_t scale;	      /**< The bits of a double that multiplies the formula's value. */
	uint32_t name;	      /**< Text. */
	uint32_t groups;      /**< Text: names with commas between them. */
	uint32_t formula;     /**< Text: as its file gives it. Left out with the descriptions. */
	uint32_t unit;	      /**< Text. */
	uint32_t description; /**< Text. */
	uint32_t first_step;  /**< The text of each operand, then the steps of the formula. */
	uint32_t step_count;
	uint32_t event_count;
	uint32_t operand_count;
	uint32_t accuracy; /**< enum pmudb_accuracy: the worst of the metrics that it uses. */
};

/** The number of CPUs; 0 in tables of another version. */
size_t pmudb_cpu_count(const struct pmudb *db);

/** CPU @index, below pmudb_cpu_count(); NULL in tables of another version. */
const struct pmudb_cpu *pmudb_cpu_at(const struct pmudb *db, size_t index);

/** The tables that hold @cpu. */
const struct pmudb *pmudb_of(const struct pmudb_cpu *cpu);

/** The string at a pool offset: any field above that is marked as text. Never NULL. */
const char *pmudb_text(const struct pmudb_cpu *cpu, uint32_t offset);

/** Row @index, below cpu->event_count; the cpu->member_count group members follow. */
const struct pmudb_event *pmudb_event_at(const struct pmudb_cpu *cpu, size_t index);

/** The next row with the name of @event, or NULL. */
const struct pmudb_event *pmudb_next_choice(const struct pmudb_event *event);

const struct pmudb_traits *pmudb_traits_of(const struct pmudb_cpu *cpu,
					   const struct pmudb_event *event);

/** The alternatives, other codes, parts and extra registers that @traits counts, in that order. */
const uint64_t *pmudb_words_of(const struct pmudb_cpu *cpu, const struct pmudb_traits *traits);

/** The group of @event, or NULL. */
const struct pmudb_group *pmudb_group_of(const struct pmudb_cpu *cpu,
					 const struct pmudb_event *event);

/** The unit masks of @event. Never NULL: "zero" is a table with one entry. */
const struct pmudb_mask *pmudb_mask_of(const struct pmudb_cpu *cpu,
				       const struct pmudb_event *event);

/** The mask->entry_count entries of @mask, as an array: an entry never grows. */
const struct pmudb_mask_entry *pmudb_entries_of(const struct pmudb_cpu *cpu,
						const struct pmudb_mask *mask);

/* The commonest fields, for languages that do not read this header. */
const char *pmudb_cpu_id(const struct pmudb_cpu *cpu);
size_t pmudb_event_count(const struct pmudb_cpu *cpu);
const char *pmudb_event_name(const struct pmudb_cpu *cpu, const struct pmudb_event *event);
const char *pmudb_event_description(const struct pmudb_cpu *cpu, const struct pmudb_event *event);

#ifdef __cplusplus
}
#endif

#endif
