/* The index of codes that lib/code_index.h describes, by a counting sort. */
#include "bits.h"
#include "code_index.h"
#include "pack.h"
#include "trait_words.h"

_Static_assert(INT32_MAX / sizeof(struct pmudb_event) < 1U << ENTRY_ROW_BITS,
	       "an entry must hold any row that fits in a block");

#define MOST_TWINS ENTRY_TWINS(UINT32_MAX)

static size_t code_count(const struct packer *packer, const struct pmudb_event *event)
{
	return 1 + code_word_count(&packer->traits.items[event->traits]) + (event->group != 0);
}

/* Its own, then its alternatives and other codes, then what its group has perf count. */
static uint64_t code_at(const struct packer *packer, const struct pmudb_event *event, size_t index)
{
	const struct pmudb_traits *traits = &packer->traits.items[event->traits];

	if (!index)
		return event->code;
	if (index <= code_word_count(traits))
		return packer->words.items[traits->first_word + index - 1];

	unsigned counter = lowest_bit(traits->counters | BIT(PMUDB_GROUP_SIZE - 1));

	return packer->groups.items[event->group].codes[counter];
}

/* Such as x86's hundreds of offcore events, which differ only in an extra register. */
static bool are_twins(const struct packer *packer, const struct pmudb_event *a,
		      const struct pmudb_event *b)
{
	const struct pmudb_traits *first = &packer->traits.items[a->traits];
	const struct pmudb_traits *second = &packer->traits.items[b->traits];

	return a->code == b->code && code_count(packer, a) == 1 && code_count(packer, b) == 1 &&
	       !a->link && !b->link && first->mask == second->mask &&
	       first->counters == second->counters && first->ext == second->ext;
}

void pack_codes(struct packer *packer, const struct pmudb_cpu *cpu)
{
	const struct pmudb_event *rows = packer->events.items + cpu->first_event;
	uint32_t row_count = cpu->event_count + cpu->member_count;
	size_t buckets = code_bucket_count(cpu);
	size_t total = 0;

	for (uint32_t row = 0; row < row_count; row++)
		total += code_count(packer, &rows[row]);

	uint32_t *starts = VECTOR_EXTEND(packer->arena, packer->slots, buckets + 1 + total);
	uint32_t *entries = starts + buckets + 1;

	memset(starts, 0, (buckets + 1) * sizeof(*starts));
	for (uint32_t row = 0; row < row_count; row++)
		for (size_t i = code_count(packer, &rows[row]); i--;)
			starts[code_bucket(cpu, code_at(packer, &rows[row], i))]++;
	for (size_t i = 1; i <= buckets; i++)
		starts[i] += starts[i - 1];
	/* Each now holds its bucket's end, and filling from the back leaves its start. */
	for (uint32_t row = row_count; row--;)
		for (size_t i = code_count(packer, &rows[row]); i--;)
			entries[--starts[code_bucket(cpu, code_at(packer, &rows[row], i))]] = row;

	for (size_t next = total; next-- > 1;) {
		uint32_t row = entries[next - 1];
		uint32_t twins = ENTRY_TWINS(entries[next]);

		if (ENTRY_ROW(entries[next]) == row + 1 && row + 1 < cpu->event_count &&
		    twins < MOST_TWINS && are_twins(packer, &rows[row], &rows[row + 1]))
			entries[next - 1] |= (twins + 1) << ENTRY_ROW_BITS;
	}
}
