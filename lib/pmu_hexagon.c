/* Hexagon: eight counters behind three registers, which can be chained in pairs. */
#include <pmudb/poll.h>

#include "pmu.h"

#define COUNTERS   8
#define EVENT_BITS 10

/* An event that is tied to one counter cannot lead a chain. */
static enum pmudb_rule hexagon_place(const struct pmu_set *set, struct pmudb_placement *placements)
{
	for (size_t i = 0; i < set->count; i++) {
		uint64_t allowed = pmudb_allowed_counters(set->cpu, set->requests[i]);

		if (set->requests[i]->chain && !(allowed & (allowed - 1)))
			return PMUDB_RULE_CHAIN;
	}
	return pmudb__place_pairs(set, placements);
}

static void set_field(struct pmu_field *field, const char *name, unsigned number, uint32_t value,
		      uint32_t bits)
{
	*field = (struct pmu_field){ name, number, value & bits, bits, bits };
}

/* All three registers are always given, since a stale one would select other events. */
static size_t hexagon_fields(const struct pmu_slot *slot, struct pmu_field *fields)
{
	unsigned counter = slot->counter;
	uint32_t code =
		slot->part ? PMUDB_HEXAGON_OVERFLOW_CODE(counter - 1) : (uint32_t)slot->code;
	unsigned shift = 8 * (counter & 3);
	uint32_t byte = 0xffU << shift;

	if (counter >= COUNTERS || slot->code >> EVENT_BITS)
		return 0;
	set_field(&fields[0], "PMUEVTCFG", PMUDB_PMUEVTCFG, code << shift, counter < 4 ? byte : 0);
	set_field(&fields[1], "PMUEVTCFG1", PMUDB_PMUEVTCFG1, code << shift,
		  counter < 4 ? 0 : byte);
	set_field(&fields[2], "PMUCFG", PMUDB_PMUCFG, code >> 8 << 2 * counter, 3U << 2 * counter);
	return 3;
}

void pmudb__hexagon(struct pmu_kind *kind)
{
	static const struct pmudb_kind_info info = {
		.name = "hexagon",
		.architectures = "hexagon/",
		.abilities = PMUDB_HAS_RULES | PMUDB_HAS_CHAINS | PMUDB_HAS_CODE_LIST |
			     PMUDB_HAS_POLLING,
		.event_bits = EVENT_BITS,
		.most_counters = COUNTERS,
		.usual_counters = COUNTERS,
	};

	kind->info = &info;
	kind->place = hexagon_place;
	kind->fields = hexagon_fields;
}
