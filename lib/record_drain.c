/* The half of the recorder that writes perf's pipe format, in the target's own byte order. */
#include "record.h"

#define PIPE_MAGIC     0x32454c4946524550 /* "PERFILE2" */
#define CONTEXT_KERNEL ((uint64_t)-128)

/* perf skips a record of type 65, and would stop at one of a new type. */
enum { MMAP = 1, LOST = 2, COMM = 3, SAMPLE = 9, ATTR = 64, EXTRA = 65, EVENT_UPDATE = 78 };
enum { EXTRA_FIRMWARE = 0x706d7502, EXTRA_METRIC = 0x706d7504, EXTRA_REGION = 0x706d7507 };
enum { UPDATE_NAME = 2 };
enum { TYPE_SOFTWARE = 1, TYPE_RAW = 4 };
enum { SAMPLE_IP_TID_READ_CHAIN_ID = 0x73, READ_ID_GROUP = 0xc };

/* perf takes a kernel's addresses as they are; a program's it wants as offsets in its file. */
#define MODE_KERNEL 1
#define TASK	    ((uint64_t)1 << 32 | 1) /* Process and thread 1, in either byte order. */

/* This function's address shows where the program was loaded, and that a file is its own. */
#define LANDMARK "pmudb_record_drain"

/* A sample is the longest. */
#define MAX_WORDS (8 + 2 * PMUDB_RECORD_MAX_COUNTS)

/* Up to its words, it is as on the wire. */
struct wire_record {
	uint32_t type;
	uint16_t mode;
	uint16_t size;
	uint64_t words[MAX_WORDS];
	const char *texts[3];
	const struct pmudb_record_config *config;
};

/* The same in either byte order, as perf 6.1 swaps ids only after an attr of its own size. */
static uint64_t id_of(unsigned index)
{
	return (uint64_t)(index + 1) << 56 | (index + 1);
}

static size_t text_size(const char *text)
{
	size_t size = 1;

	while (*text++)
		size++;
	return size;
}

/* Write @record's first @words, then its first @text_count texts, each with its NUL. */
static void put_record(struct wire_record *record, uint32_t type, size_t words, size_t text_count)
{
	static const uint64_t zeros;
	const struct pmudb_record_config *config = record->config;
	const char *const *texts = record->texts;
	size_t fixed = 8 + 8 * words;
	size_t size = fixed;

	for (size_t i = 0; i < text_count; i++)
		size += text_size(texts[i]);

	size_t padding = -size & 7;

	record->type = type;
	record->mode = type < ATTR ? MODE_KERNEL : 0;
	record->size = (uint16_t)(size + padding);
	config->write(config->io.context, record, fixed);
	for (size_t i = 0; i < text_count; i++)
		config->write(config->io.context, texts[i], text_size(texts[i]));
	if (padding)
		config->write(config->io.context, &zeros, padding);
}

/* The first 64 bytes of struct perf_event_attr, whose bit-fields lie as the compiler lays them. */
static void put_event(struct wire_record *record, const struct pmudb_recorder *recorder,
		      unsigned index)
{
	const struct pmudb_record_set *set = recorder->config->set;
	unsigned event = recorder->counts[index].event;
	bool is_time = event == PMUDB_RECORD_NANOSECONDS;
	const char *name = is_time ? "CPU_CLOCK" : "#cycles";
	union {
		struct {
			uint32_t type, size;
		};
		uint64_t word;
	} kind = { { is_time ? TYPE_SOFTWARE : 0, 64 } };
	union {
		uint64_t word;
		struct {
			unsigned others : 4, exclude_user : 1, exclude_kernel : 1;
		};
	} flags = { 0 };

	record->words[1] = 0;
	if (event < PMUDB_POLL_MAX_EVENTS) {
		name = set->names[event];
		kind.type = TYPE_RAW;
		record->words[1] = set->codes[event];
		flags.exclude_user = !set->user[event];
		flags.exclude_kernel = !set->kernel[event];
	}
	record->words[0] = kind.word;
	record->words[2] = record->words[6] = record->words[7] = 0;
	record->words[3] = SAMPLE_IP_TID_READ_CHAIN_ID;
	record->words[4] = READ_ID_GROUP;
	record->words[5] = flags.word;
	record->words[8] = id_of(index);
	put_record(record, ATTR, 9, 0);

	record->words[0] = UPDATE_NAME;
	record->words[1] = id_of(index);
	record->texts[0] = name;
	put_record(record, EVENT_UPDATE, 2, 1);
}

static void put_introduction(struct wire_record *record, const struct pmudb_recorder *recorder)
{
	static const uint64_t pipe_header[] = { PIPE_MAGIC, 16 };
	const struct pmudb_record_config *config = recorder->config;
	const struct pmudb_record_set *set = config->set;

	config->write(config->io.context, pipe_header, sizeof(pipe_header));
	for (unsigned i = 0; i < recorder->count; i++)
		put_event(record, recorder, i);

	record->words[0] = EXTRA_FIRMWARE;
	record->words[1] = (uintptr_t)pmudb_record_drain;
	record->texts[0] = set->cpu;
	record->texts[1] = LANDMARK;
	put_record(record, EXTRA, 2, 2);

	record->words[0] = EXTRA_METRIC;
	for (unsigned i = 0; i < set->metric_count; i++) {
		for (unsigned part = 0; part < 3; part++)
			record->texts[part] = set->metrics[part][i];
		put_record(record, EXTRA, 1, 3);
	}

	record->words[0] = TASK;
	record->texts[0] = "firmware";
	put_record(record, COMM, 1, 1);
	record->words[1] = 0;
	record->words[2] = UINTPTR_MAX;
	record->words[3] = (uintptr_t)pmudb_record_drain;
	record->texts[0] = "[kernel.kallsyms]" LANDMARK;
	put_record(record, MMAP, 4, 1);
}

/* Readers take differences of totals, so these leave out what dropped ticks gained. */
static void put_sample(struct wire_record *record, struct pmudb_recorder *recorder,
		       const uintptr_t *slot)
{
	uint64_t *word = record->words;

	*word++ = slot[SLOT_PC];
	*word++ = TASK;
	*word++ = id_of(0);
	*word++ = recorder->count;
	for (unsigned i = 0; i < recorder->count; i++) {
		*word++ = recorder->sent[i] += slot[SLOT_GAINS + i];
		*word++ = id_of(i);
	}

	unsigned depth = 2 + (slot[SLOT_RETURN_ADDRESS] != 0);

	*word++ = depth;
	word[0] = CONTEXT_KERNEL;
	word[1] = slot[SLOT_PC];
	word[2] = slot[SLOT_RETURN_ADDRESS];
	put_record(record, SAMPLE, (size_t)(word - record->words) + depth, 0);
}

/* A region that is ending now waits for the next drain: this one may have interrupted it. */
static void put_region(struct wire_record *record, const struct pmudb_recorder *recorder,
		       struct pmudb_region *region)
{
	uint32_t changes = ACQUIRE(region->changes);
	uint64_t *gains = record->words + 1;

	record->words[0] = EXTRA_REGION;
	for (unsigned i = 0; i <= recorder->count; i++)
		gains[i] = region->totals[i] - region->sent[i];
	if (!is_unchanged(&region->changes, changes) || !gains[0])
		return;
	for (unsigned i = 0; i <= recorder->count; i++)
		region->sent[i] += gains[i];
	record->texts[0] = region->name;
	put_record(record, EXTRA, 2 + recorder->count, 1);
}

size_t pmudb_record_drain(struct pmudb_recorder *recorder)
{
	const struct pmudb_record_config *config = recorder->config;
	struct wire_record record;
	size_t ticks = 0;

	if (!config)
		return 0;
	record.config = config;
	if (!recorder->introduced)
		put_introduction(&record, recorder);
	recorder->introduced = true;

	/* Later ticks wait, or a link that is slower than they come would never let go. */
	for (const uintptr_t *head = ACQUIRE(recorder->head); recorder->tail != head; ticks++) {
		put_sample(&record, recorder, recorder->tail);
		PUBLISH(recorder->tail, slot_after(recorder, recorder->tail));
	}

	uint32_t dropped = ACQUIRE(recorder->dropped) - recorder->dropped_sent;

	recorder->dropped_sent += dropped;
	record.words[0] = id_of(0);
	record.words[1] = dropped;
	if (dropped)
		put_record(&record, LOST, 2, 0);
	for (size_t i = 0; i < config->region_count; i++)
		put_region(&record, recorder, &config->regions[i]);
	return ticks;
}
