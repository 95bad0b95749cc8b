/* The half of the recorder that reads counters: ticks and regions. It calls no C library. */
#include "record.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

static ALWAYS_INLINE uint32_t read_count(const struct pmudb_io *io,
					 const struct pmudb_record_count *count)
{
	uint64_t value = io->read_counter(io->context, count->number);

	return (uint32_t)(count->high_half ? value >> 32 : value);
}

#define BEGIN_CHANGE(changes)                                           \
	(__atomic_store_n(&(changes), (changes) + 1, __ATOMIC_RELAXED), \
	 __atomic_thread_fence(__ATOMIC_RELEASE))
#define END_CHANGE(changes) PUBLISH(changes, (changes) + 1)

static bool same_text(const char *a, const char *b)
{
	while (*a && *a == *b)
		a++, b++;
	return *a == *b;
}

/* An event may be there twice, with different counts; a report would add the two up. */
static bool is_repeated(const struct pmudb_record_set *set, unsigned event)
{
	for (unsigned i = 0; i < event; i++)
		if (same_text(set->names[i], set->names[event]) &&
		    set->kernel[i] == set->kernel[event] && set->user[i] == set->user[event])
			return true;
	return false;
}

static void add_count(struct pmudb_recorder *recorder, unsigned event, unsigned counter)
{
	struct pmudb_record_count *count = &recorder->counts[recorder->count];

	recorder->sent[recorder->count++] = 0;
	count->total = 0;
	count->event = (uint8_t)event;
	count->high_half = recorder->config->set->shared_counter && counter == 1;
	count->number = (uint8_t)(count->high_half ? 0 : counter);
}

static void choose_counts(struct pmudb_recorder *recorder)
{
	const struct pmudb_record_config *config = recorder->config;

	recorder->count = 0;
	for (unsigned i = 0; i < config->set->event_count; i++)
		if (!is_repeated(config->set, i))
			add_count(recorder, i, config->set->counters[i]);
	if (config->cycles)
		add_count(recorder, PMUDB_RECORD_CYCLES, PMUDB_RECORD_CYCLES);
	if (config->nanoseconds)
		add_count(recorder, PMUDB_RECORD_NANOSECONDS, PMUDB_RECORD_NANOSECONDS);
}

static void forget_regions(const struct pmudb_record_config *config)
{
	for (size_t i = 0; i < config->region_count; i++) {
		struct pmudb_region *region = &config->regions[i];

		region->depth = region->changes = 0;
		for (unsigned j = 0; j <= PMUDB_RECORD_MAX_COUNTS; j++)
			region->sent[j] = region->totals[j];
	}
}

enum pmudb_status pmudb_record_start(struct pmudb_recorder *recorder,
				     const struct pmudb_record_config *config)
{
	const struct pmudb_record_set *set = config->set;
	const struct pmudb_io *io = &config->io;

	if (set->event_count > PMUDB_POLL_MAX_EVENTS ||
	    set->register_count > PMUDB_POLL_MAX_EVENTS ||
	    set->metric_count > PMUDB_RECORD_MAX_METRICS ||
	    config->buffer_words <
		    PMUDB_RECORD_WORDS(1, set->event_count + config->cycles + config->nanoseconds))
		return PMUDB_ERR_LIMIT;

	__atomic_store_n(&recorder->running, false, __ATOMIC_SEQ_CST);
	recorder->config = config;
	choose_counts(recorder);
	forget_regions(config);
	recorder->head = recorder->tail = config->buffer;
	recorder->last_slot = config->buffer + config->buffer_words - SLOT_GAINS - recorder->count;
	recorder->changes = recorder->dropped = recorder->dropped_sent = 0;
	recorder->introduced = false;
	for (unsigned i = 0; i < set->register_count; i++)
		io->write_control(io->context, set->register_numbers[i], set->register_values[i]);
	for (unsigned i = 0; i < recorder->count; i++)
		recorder->counts[i].previous = read_count(io, &recorder->counts[i]);
	PUBLISH(recorder->running, true);
	return PMUDB_OK;
}

void pmudb_record_tick(struct pmudb_recorder *recorder, uintptr_t pc, uintptr_t return_address)
{
	if (!ACQUIRE(recorder->running))
		return;

	/* The head's slot is free even in a full buffer, where it is just not published. */
	uintptr_t *slot = recorder->head;
	uintptr_t *gains = slot + SLOT_GAINS;
	const struct pmudb_io *io = &recorder->config->io;
	struct pmudb_record_count *end = recorder->counts + recorder->count;

	slot[SLOT_PC] = pc;
	slot[SLOT_RETURN_ADDRESS] = return_address;
	BEGIN_CHANGE(recorder->changes);
	for (struct pmudb_record_count *count = recorder->counts; count != end; count++) {
		uint32_t gain = read_count(io, count) - count->previous;

		count->previous += gain;
		count->total += gain;
		*gains++ = gain;
	}
	END_CHANGE(recorder->changes);

	uintptr_t *next = slot_after(recorder, slot);

	if (next == ACQUIRE(recorder->tail))
		PUBLISH(recorder->dropped, recorder->dropped + 1);
	else
		PUBLISH(recorder->head, next);
}

void pmudb_record_reloaded(struct pmudb_recorder *recorder, unsigned counter, uint32_t value)
{
	BEGIN_CHANGE(recorder->changes);
	for (unsigned i = 0; i < recorder->count; i++) {
		struct pmudb_record_count *count = &recorder->counts[i];

		if ((count->high_half ? 1U : count->number) == counter)
			count->previous = value;
	}
	END_CHANGE(recorder->changes);
}

/* Only ticks move the totals on, so if one comes between, read again. Returns how many. */
static unsigned read_totals(const struct pmudb_recorder *recorder, uint64_t *totals)
{
	unsigned counts = recorder->count;
	uint32_t changes;

	do {
		changes = ACQUIRE(recorder->changes);
		for (unsigned i = 0; i < counts; i++) {
			const struct pmudb_record_count *count = &recorder->counts[i];
			uint32_t gain = read_count(&recorder->config->io, count) - count->previous;

			totals[i] = count->total + gain;
		}
	} while (!is_unchanged(&recorder->changes, changes));
	return counts;
}

void pmudb_record_begin(const struct pmudb_recorder *recorder, struct pmudb_region *region)
{
	if (ACQUIRE(recorder->running) && !region->depth++)
		read_totals(recorder, region->began);
}

void pmudb_record_end(const struct pmudb_recorder *recorder, struct pmudb_region *region)
{
	uint64_t now[PMUDB_RECORD_MAX_COUNTS];

	if (!ACQUIRE(recorder->running) || !region->depth || --region->depth)
		return;

	unsigned counts = read_totals(recorder, now);

	BEGIN_CHANGE(region->changes);
	region->totals[0]++;
	for (unsigned i = 0; i < counts; i++) {
		uint64_t gain = now[i] - region->began[i];

		/* Without ticks the totals wrap as the counters do. */
		region->totals[1 + i] += now[i] < region->began[i] ? (uint32_t)gain : gain;
	}
	END_CHANGE(region->changes);
}

void pmudb_record_stop(struct pmudb_recorder *recorder)
{
	const struct pmudb_record_config *config = recorder->config;

	if (!recorder->running)
		return;
	__atomic_store_n(&recorder->running, false, __ATOMIC_SEQ_CST);
	for (unsigned i = 0; i < config->set->register_count; i++)
		config->io.write_control(config->io.context, config->set->register_numbers[i], 0);
}
