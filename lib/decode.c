/*
 * From codes and register values back to events.
 *
 * No layout is written twice: each event is encoded, and compared with what was given.
 */
#include "code_index.h"
#include "name.h"
#include "pmu.h"

/* Kinds with registers have no more counters than this. */
#define MAX_COUNTERS 8

struct decoder {
	const struct pmudb_cpu *cpu;
	struct pmu_kind kind;
	struct pmudb_match *matches;
	size_t capacity;
	size_t count;
	uint64_t code;
	const struct pmudb_register *registers;
	size_t register_count;
	unsigned counter;
	uint64_t unexplained; /* Counters that are in use, and that no match so far covers. */
	uint64_t explained;
	uint64_t bits; /* The register bits that the latest matching slot accounts for. */
	uint64_t any[MAX_COUNTERS];	 /* By counter: bits that some candidate accounts for. */
	uint64_t lacking[MAX_COUNTERS];	 /* By counter: bits that some candidate does not. */
	uint64_t deciding[MAX_COUNTERS]; /* By counter: bits that tell its candidates apart. */
};

static void start(struct decoder *decoder, const struct pmudb_cpu *cpu, struct pmudb_match *matches,
		  size_t capacity)
{
	*decoder = (struct decoder){ .cpu = cpu, .matches = matches, .capacity = capacity };
	pmudb__kind_of(cpu, &decoder->kind);
}

static void add_match(struct decoder *decoder, const struct pmudb_match *match)
{
	if (decoder->count < decoder->capacity)
		decoder->matches[decoder->count] = *match;
	decoder->count++;
	decoder->explained |= match->counters;
}

/* The next @count rows match as the last one did. */
static void add_twins(struct decoder *decoder, size_t count)
{
	for (; count && decoder->count < decoder->capacity; count--) {
		struct pmudb_match *match = &decoder->matches[decoder->count++];

		*match = match[-1];
		match->event++;
	}
	decoder->count += count;
}

/* Group members are tried only where no native event matches. */
static void try_rows(struct decoder *decoder, struct candidates rows,
		     void (*try_row)(struct decoder *decoder, const struct pmudb_event *event))
{
	const struct pmudb_cpu *cpu = decoder->cpu;
	bool has_native = false;

	for (uint32_t previous = UINT32_MAX; rows.next < rows.end; rows.next++) {
		uint32_t entry = entry_at(&rows, rows.next);
		uint32_t twins = READS_INDEX ? ENTRY_TWINS(entry) : 0;
		uint32_t row = ENTRY_ROW(entry);
		size_t before = decoder->count;

		if (has_native && row >= cpu->event_count)
			break;
		/* Two codes of one row may share a bucket. */
		if (READS_INDEX && row == previous)
			continue;
		previous = row;
		rows.next += twins;
		try_row(decoder, pmudb_event_at(cpu, row));
		if (decoder->count == before)
			continue;
		has_native |= row < cpu->event_count;
		add_twins(decoder, twins);
	}
}

/* Sets the event's code number @index, from 0, and returns its counters; 0 past the last. */
static uint64_t code_at(const struct decoder *decoder, const struct pmudb_event *event,
			size_t index, uint64_t *code)
{
	const struct pmudb_traits *traits = pmudb_traits_of(decoder->cpu, event);

	if (index > code_word_count(traits))
		return 0;
	*code = index ? pmudb_words_of(decoder->cpu, traits)[index - 1] : event->code;
	return index && decoder->kind.counters ? decoder->kind.counters(*code) : traits->counters;
}

static bool has_perf_config(const struct decoder *decoder, const struct pmudb_request *request)
{
	struct pmudb_perf perf;

	return pmudb_encode_perf(decoder->cpu, request, NULL, &perf) == PMUDB_OK &&
	       perf.config == decoder->code;
}

/* Most of the rows that share an x86 code are ruled out by the config's mask alone. */
static bool lacks_mask(const struct decoder *decoder, const struct pmudb_mask *mask)
{
	const struct pmudb_mask_entry *entries = pmudb_entries_of(decoder->cpu, mask);
	uint32_t absent = ~decoder->code >> 8 & 0xff;

	for (size_t i = 0; i < mask->entry_count; i++)
		if (!(entries[i].value & absent))
			return false;
	return pmu_has(&decoder->kind, PMUDB_HAS_EVENT_SELECT) && mask->default_value & absent;
}

static void try_perf_configs(struct decoder *decoder, const struct pmudb_event *event)
{
	const struct pmudb_cpu *cpu = decoder->cpu;
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, event);
	const struct pmudb_mask_entry *entries = pmudb_entries_of(cpu, mask);
	struct pmudb_request request;

	if (READS_INDEX && lacks_mask(decoder, mask))
		return;
	pmudb_request_event(cpu, event, &request);
	/* The default, each entry, then the OR of entries that an x86 config may hold. */
	for (size_t i = 0; !has_perf_config(decoder, &request); i++) {
		if (i < mask->entry_count) {
			request.entry = &entries[i];
			request.unit_mask = entries[i].value;
		} else if (i > mask->entry_count ||
			   pmudb_set_mask(cpu, &request, decoder->code >> 8 & 0xff) ||
			   request.event != event) {
			return;
		}
	}
	add_match(decoder, &(struct pmudb_match){ event, request.entry, event->code,
						  pmudb_traits_of(cpu, event)->counters,
						  request.unit_mask });
}

static void try_code(struct decoder *decoder, const struct pmudb_event *event)
{
	uint64_t counters;
	uint64_t code;

	for (size_t i = 0; (counters = code_at(decoder, event, i, &code)); i++)
		if (code == decoder->code)
			break;
	if (!counters && decoder->kind.variant && !event->group)
		counters = decoder->kind.variant(event, decoder->code);
	if (counters)
		add_match(decoder,
			  &(struct pmudb_match){ event, NULL, decoder->code, counters, 0 });
}

/* The code of the events that may have this perf config. */
static uint64_t code_of_config(const struct pmu_kind *kind, uint64_t config)
{
	const struct pmudb_kind_info *info = kind->info;

	if (pmu_has(kind, PMUDB_HAS_EVENT_SELECT))
		return (config & 0xff) | (config >> 24 & 0xf00);
	return config & info->perf_odd_flag ? config ^ info->perf_odd_flag ^ info->odd_flag
					    : config;
}

size_t pmudb_decode_code(const struct pmudb_cpu *cpu, uint64_t code, struct pmudb_match *matches,
			 size_t capacity)
{
	struct decoder decoder;

	start(&decoder, cpu, matches, capacity);
	decoder.code = code;
	/* On x86 many events share a code, and the perf config tells them apart. */
	if (!pmu_has(&decoder.kind, PMUDB_HAS_EVENT_SELECT))
		try_rows(&decoder, rows_with_code(cpu, code), try_code);
	if (!decoder.count && !pmu_has(&decoder.kind, PMUDB_HAS_PERF_TYPES))
		try_rows(&decoder, rows_with_code(cpu, code_of_config(&decoder.kind, code)),
			 try_perf_configs);
	if (!decoder.count && pmu_has(&decoder.kind, PMUDB_HAS_EVENT_SELECT))
		try_rows(&decoder, rows_with_code(cpu, code), try_code);
	return decoder.count;
}

static bool holds(const struct pmudb_register *given, const struct pmu_field *field)
{
	struct pmudb_register wanted;

	pmudb__register_name(field, &wanted);
	return pmudb__name_matches(given->name, wanted.name, strlen(wanted.name));
}

/* A register that was not given is 0. */
static uint64_t value_of(const struct decoder *decoder, const struct pmu_field *field)
{
	for (size_t i = 0; i < decoder->register_count; i++)
		if (holds(&decoder->registers[i], field))
			return decoder->registers[i].value;
	return 0;
}

static bool slot_matches(struct decoder *decoder, const struct pmu_slot *slot)
{
	struct pmu_field fields[PMU_MAX_FIELDS];
	size_t count = decoder->kind.fields(slot, fields);

	decoder->bits = 0;
	for (const struct pmu_field *field = fields; field < fields + count; field++) {
		if (field->identity && (value_of(decoder, field) ^ field->value) & field->identity)
			return false;
		decoder->bits |= field->value & field->identity;
	}
	return count && pmu_code_fits(slot->cpu, &decoder->kind, slot->code);
}

/* The counters that hold the parts of the slot's event, from decoder->counter up; or 0. */
static uint64_t match_parts(struct decoder *decoder, struct pmu_slot *slot, uint64_t allowed)
{
	unsigned parts = pmudb_traits_of(slot->cpu, slot->event)->part_count;
	uint64_t left = allowed & decoder->unexplained & ~low_bits(decoder->counter);
	uint64_t counters = 0;

	if (!(left & BIT(decoder->counter)))
		return 0;
	for (slot->part = 0; left; left &= left - 1) {
		slot->counter = lowest_bit(left);
		if (!slot_matches(decoder, slot))
			break;
		counters |= BIT(slot->counter);
		if (++slot->part >= parts)
			return counters;
	}
	return 0;
}

static void try_registers(struct decoder *decoder, const struct pmudb_event *event)
{
	struct pmu_slot slot = { .cpu = decoder->cpu, .event = event, .by_group = event->group };
	uint64_t deciding = decoder->deciding[decoder->counter];
	uint64_t counters;

	if (pmudb_traits_of(slot.cpu, event)->flags & PMUDB_EVENT_SIMULATOR)
		return;
	for (size_t i = 0; (counters = code_at(decoder, event, i, &slot.code)); i++) {
		counters = match_parts(decoder, &slot, counters);
		if (!counters || (deciding && !(decoder->bits & deciding)))
			continue;
		decoder->any[decoder->counter] |= decoder->bits;
		decoder->lacking[decoder->counter] |= ~decoder->bits;
		add_match(decoder, &(struct pmudb_match){ event, NULL, slot.code, counters, 0 });
		return;
	}
}

static void match_counters(struct decoder *decoder, uint64_t in_use)
{
	decoder->count = 0;
	decoder->explained = 0;
	decoder->unexplained = in_use;
	for (decoder->counter = 0; decoder->counter < MAX_COUNTERS; decoder->counter++) {
		if (decoder->unexplained & BIT(decoder->counter))
			try_rows(decoder, every_row(decoder->cpu), try_registers);
		decoder->unexplained &= ~decoder->explained;
	}
}

/*
 * Some POWER6 selectors do not say which byte of the bus they read, so several events can match one
 * counter. If one of them accounts for bits that nothing else does, it is the one.
 */
static bool find_deciding_bits(struct decoder *decoder)
{
	uint64_t found = 0;

	for (size_t i = 0; i < MAX_COUNTERS; i++) {
		decoder->deciding[i] = decoder->any[i] & decoder->lacking[i];
		for (size_t j = 0; j < MAX_COUNTERS; j++)
			if (j != i)
				decoder->deciding[i] &= ~decoder->any[j];
		found |= decoder->deciding[i];
	}
	return found;
}

/* An event that the registers can hold, to learn their names from; the first need not be one. */
static const struct pmudb_event *encodable_event(const struct decoder *decoder)
{
	struct pmu_slot slot = { .cpu = decoder->cpu };
	struct pmu_field fields[PMU_MAX_FIELDS];

	for (size_t i = 0; i < slot.cpu->event_count; i++) {
		slot.event = pmudb_event_at(slot.cpu, i);
		if (decoder->kind.fields(&slot, fields))
			break;
	}
	return slot.event;
}

/* Mark the counters that @given shows in use. Returns whether any counter has that register. */
static bool survey(struct decoder *decoder, const struct pmudb_register *given)
{
	struct pmu_slot slot = { .cpu = decoder->cpu, .event = encodable_event(decoder) };
	bool known = false;

	for (uint64_t left = slot.cpu->counters; left; left &= left - 1) {
		struct pmu_field fields[PMU_MAX_FIELDS];

		slot.counter = lowest_bit(left);
		for (size_t i = decoder->kind.fields(&slot, fields); i--;) {
			if (!holds(given, &fields[i]))
				continue;
			known = true;
			if (given->value & fields[i].in_use)
				decoder->unexplained |= BIT(slot.counter);
		}
	}
	return known;
}

enum pmudb_status pmudb_decode_registers(const struct pmudb_cpu *cpu,
					 const struct pmudb_register *registers, size_t count,
					 struct pmudb_match *matches, size_t capacity,
					 struct pmudb_decoding *decoding)
{
	struct decoder decoder;

	*decoding = (struct pmudb_decoding){ 0 };
	start(&decoder, cpu, matches, capacity);
	if (!decoder.kind.fields || !cpu->event_count)
		return PMUDB_ERR_UNSUPPORTED;

	decoder.registers = registers;
	decoder.register_count = count;
	for (; decoding->unknown_register < count; decoding->unknown_register++)
		if (!survey(&decoder, &registers[decoding->unknown_register]))
			return PMUDB_ERR_UNKNOWN_REGISTER;

	uint64_t in_use = decoder.unexplained;

	match_counters(&decoder, in_use);
	if (find_deciding_bits(&decoder))
		match_counters(&decoder, in_use);
	decoding->match_count = decoder.count;
	decoding->unknown_counters = decoder.unexplained;
	return PMUDB_OK;
}
