#include "order.h"

enum { MOST_ROUND_WORDS = 16 << 20, MOST_ENTRIES = 4 << 20 };

void order_add(struct order *order, const struct input_record *record, uint64_t time)
{
	const size_t words = (record->header.size + 7U) / 8;
	const unsigned side = order->round % 2;

	*VECTOR_ADD(HEAP, order->entries) =
		(struct order_entry){ time, record->offset, record->header, order->round,
				      (uint32_t)order->words[side].count };
	memcpy(VECTOR_EXTEND(HEAP, order->words[side], words), record->bytes, record->header.size);
	if (time > order->newest)
		order->newest = time;
}

bool order_is_full(const struct order *order)
{
	return order->words[order->round % 2].count >= MOST_ROUND_WORDS ||
	       order->entries.count >= MOST_ENTRIES;
}

static int compare_entries(const void *left, const void *right)
{
	const struct order_entry *a = left;
	const struct order_entry *b = right;

	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	return a->round != b->round ? COMPARE(a->round, b->round)
				    : COMPARE(a->position, b->position);
}

static bool is_sorted(const struct order *order)
{
	for (size_t i = 1; i < order->entries.count; i++)
		if (order->entries.items[i - 1].time > order->entries.items[i].time)
			return false;
	return true;
}

void order_end_round(struct order *order, bool last)
{
	const uint64_t limit = last ? UINT64_MAX : order->newest_before;

	if (!is_sorted(order))
		VECTOR_SORT(order->entries, compare_entries);
	while (order->released < order->entries.count &&
	       order->entries.items[order->released].time <= limit)
		order->released++;
	order->newest_before = order->newest;

	/* All of the round before is released, so the next can have its room. */
	order->round++;
	order->words[order->round % 2].count = 0;
}

bool order_take(struct order *order, struct input_record *record)
{
	if (order->taken < order->released) {
		const struct order_entry *entry = &order->entries.items[order->taken++];
		const uint64_t *words = order->words[entry->round % 2].items + entry->position;

		*record = (struct input_record){ entry->header, (const uint8_t *)words,
						 entry->offset };
		return true;
	}
	if (order->taken) {
		order->entries.count -= order->taken;
		memmove(order->entries.items, order->entries.items + order->taken,
			order->entries.count * sizeof(*order->entries.items));
		order->taken = order->released = 0;
	}
	return false;
}

void order_free(struct order *order)
{
	free(order->entries.items);
	free(order->words[0].items);
	free(order->words[1].items);
}
