/* One line for each stack: its names, joined by semicolons, then its samples. */
#include <inttypes.h>
#include <string.h>

#include "flame.h"
#include "heap.h"
#include "terminal.h"

/* The format has no escapes, and Rust's array types hold its separator. */
static const char *folded_name(const char *name)
{
	char *copy = heap_copy(printable(name));

	for (char *at = copy; (at = strchr(at, ';'));)
		*at = ':';
	return pool_take(copy);
}

void flame_print_folded(FILE *stream, const struct flame *flame)
{
	const struct list *boxes = &flame->boxes.values, *stacks = &flame->stacks.values;
	const char **names = pool_alloc(boxes->count, sizeof(*names));

	for (size_t i = 0; i < boxes->count; i++)
		names[i] = folded_name(((struct box *)boxes->items[i])->name);
	for (size_t i = 0; i < stacks->count; i++) {
		const struct flame_stack *stack = stacks->items[i];

		if (stack->event->index)
			continue;
		for (size_t depth = 0; depth < stack->depth; depth++) {
			fputs(names[stack->boxes[depth]->index], stream);
			fputc(depth + 1 < stack->depth ? ';' : ' ', stream);
		}
		fprintf(stream, "%" PRIu64 "\n", stack->amount.samples);
	}
}
