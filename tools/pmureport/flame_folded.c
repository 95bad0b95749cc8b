/* One line for each stack: its names, joined by semicolons, then its weight. */
#include <inttypes.h>
#include <string.h>

#include "flame.h"
#include "printable.h"

/* The format has no escapes, and Rust's array types hold its separator. */
static const char *folded_name(const char *name)
{
	char *copy = arena_format(&pool, "%s", name);

	for (char *at = copy; (at = strchr(at, ';'));)
		*at = ':';
	return copy;
}

void flame_print_folded(FILE *stream, const struct flame *flame)
{
	VECTOR(const char *) names = { 0 };
	uint64_t left_over = 0;

	VECTOR_EXPECT(&pool, names, flame->boxes.values.count);
	VECTOR_EACH(box, flame->boxes.values)
		*VECTOR_ADD(&pool, names) = folded_name(((struct box *)*box)->name);
	VECTOR_EACH(each, flame->stacks.values) {
		const struct flame_stack *stack = *each;

		if (stack->event->index)
			continue;

		/* Only what got no sample leaves a remainder, which goes to the next such stack. */
		uint64_t unit = stack->event->tallies[SIDE_CURRENT].sample_weight;
		uint64_t weight = stack->amount.weight + left_over;

		unit = unit ? unit : 1;
		left_over = weight % unit;
		if (weight < unit)
			continue;
		for (size_t depth = 0; depth < stack->depth; depth++) {
			const char *name = names.items[stack->boxes[depth]->index];

			printable_write(stream, name, strlen(name));
			putc_unlocked(depth + 1 < stack->depth ? ';' : ' ', stream);
		}
		fprintf(stream, "%" PRIu64 "\n", weight / unit);
	}
}
