/* NVIDIA MP counters: the select values of each part, which depend on the counter it gets. */
#include "pmu.h"

#define COUNTERS  8
#define ABILITIES (PMUDB_HAS_RULES | PMUDB_HAS_PARTS)

enum { SIGNAL, SOURCE, SOURCE_MASK, OPERATION };

static void set_field(struct pmu_field *field, const char *name, unsigned number, uint32_t value,
		      uint32_t in_use)
{
	*field = (struct pmu_field){ name, number, value, UINT32_MAX, in_use };
}

static size_t nvidia_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	/* The truth table that passes input n of the four through. */
	static const uint16_t tesla_functions[] = { 0xaaaa, 0xcccc, 0xf0f0, 0xff00 };
	const struct pmudb_traits *traits = pmudb_traits_of(slot->cpu, slot->event);
	unsigned counter = slot->counter;
	unsigned in_domain = counter & 3;

	if (slot->part >= traits->part_count || counter >= COUNTERS)
		return 0;

	const uint64_t *part = pmudb_words_of(slot->cpu, traits) + part_word(traits, slot->part);
	uint32_t signal = (uint32_t)part[SIGNAL];
	uint32_t source = (uint32_t)part[SOURCE];
	uint32_t operation = (uint32_t)part[OPERATION];

	if (slot->cpu->kind == PMUDB_KIND_TESLA) {
		set_field(fields, "CONTROL#", counter,
			  signal << 24 | (uint32_t)tesla_functions[in_domain] << 8 | operation,
			  UINT32_MAX);
		return 1;
	}

	bool fermi = slot->cpu->kind == PMUDB_KIND_FERMI;

	if (fermi) {
		set_field(&fields[0], "SIGSEL#", counter, signal, 0);
		source |= counter * 0x01010101 & (uint32_t)part[SOURCE_MASK];
	} else {
		set_field(&fields[0], counter < 4 ? "A_SIGSEL#" : "B_SIGSEL#", in_domain, signal,
			  0);
		source += in_domain * 0x02108421;
	}
	set_field(&fields[1], "SRCSEL#", counter, source, 0);
	set_field(&fields[2], fermi ? "OP#" : "FUNC#", counter, operation, UINT32_MAX);
	return 3;
}

void pmudb__nvidia(struct pmu_kind *kind, enum pmudb_kind generation)
{
	static const struct pmudb_kind_info infos[] = {
		{ "tesla", .abilities = ABILITIES, .most_counters = COUNTERS },
		{ "fermi", .abilities = ABILITIES, .most_counters = COUNTERS,
		  .registers_per_counter = 3 },
		{ "kepler", .abilities = ABILITIES, .most_counters = COUNTERS,
		  .registers_per_counter = 3 },
	};

	kind->info = &infos[generation - PMUDB_KIND_TESLA];
	/* Naming the default says that an event's mask is not the whole rule: it has parts. */
	kind->place = pmudb__place_by_mask;
	kind->fields = nvidia_fields;
}
