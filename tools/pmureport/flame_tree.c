/* The stacks as an indented tree, with the heaviest callee first. */
#include <string.h>

#include "flame.h"
#include "heading.h"
#include "names.h"
#include "text_report.h"

enum { DEEPEST_INDENT = 24 };

/* A run of sorted stacks that agree down to one box. */
struct branch {
	size_t first;
	size_t end;
	size_t depth; /* How many boxes they share. */
	struct amount self;
	struct amount total;
};

struct tree_walk {
	VECTOR(const struct flame_stack *) stacks;
	VECTOR(struct branch) waiting;
};

static int compare_branches(const void *left, const void *right)
{
	const struct branch *a = left, *b = right;

	return a->total.weight != b->total.weight ? COMPARE(a->total.weight, b->total.weight)
						  : COMPARE(b->first, a->first);
}

/* They are taken from the end of the list, so the heaviest goes last. */
static void add_callees(struct tree_walk *walk, struct branch parent)
{
	size_t before = walk->waiting.count;
	const struct box *box = NULL;

	for (size_t i = parent.first; i < parent.end; i++) {
		const struct flame_stack *stack = walk->stacks.items[i];

		if (stack->depth == parent.depth)
			continue;
		if (!box || stack->boxes[parent.depth] != box)
			*VECTOR_ADD(&pool, walk->waiting) =
				(struct branch){ .first = i, .depth = parent.depth + 1 };
		box = stack->boxes[parent.depth];

		struct branch *branch = &walk->waiting.items[walk->waiting.count - 1];

		branch->end = i + 1;
		amount_add(&branch->total, stack->amount);
		if (stack->depth == branch->depth)
			amount_add(&branch->self, stack->amount);
	}
	if (box)
		qsort(walk->waiting.items + before, walk->waiting.count - before, sizeof(parent),
		      compare_branches);
}

static void add_row(struct text_table *text, const struct flame_stack *stack, struct branch branch,
		    size_t room)
{
	size_t level = branch.depth - 1;
	int indent = 2 * (int)(level < DEEPEST_INDENT ? level : DEEPEST_INDENT);
	const char *number = level > DEEPEST_INDENT ? pool_format("(%zu) ", level) : "";
	size_t used = (size_t)indent + strlen(number);

	text_add_share(text, share_of(branch.total, stack->event, SIDE_CURRENT));
	text_add_share(text, share_of(branch.self, stack->event, SIDE_CURRENT));
	table_format(text, "%*s%s%s", indent, "", number,
		     name_shorten(stack->boxes[level]->name, room > used ? room - used : 0));
}

void flame_print_tree(FILE *stream, const struct flame *flame, const struct profile *profile,
		      double threshold)
{
	struct text_table text = { .columns = 3, .indent = 2, .end_right = 2 };
	struct tree_walk walk = { 0 };

	table_text(&text, "  Total");
	table_text(&text, "   Self");
	table_text(&text, "Calls");

	size_t room = text_room(&text, stream);

	VECTOR_EACH(stack, flame->stacks.values)
		if (((const struct flame_stack *)*stack)->event->index == 0)
			*VECTOR_ADD(&pool, walk.stacks) = *stack;
	add_callees(&walk, (struct branch){ .end = walk.stacks.count });
	while (walk.waiting.count) {
		struct branch branch = walk.waiting.items[--walk.waiting.count];
		const struct flame_stack *stack = walk.stacks.items[branch.first];

		if (share_of(branch.total, stack->event, SIDE_CURRENT) < threshold)
			continue;
		add_row(&text, stack, branch, room);
		add_callees(&walk, branch);
	}
	heading_print(stream, profile);
	fputc('\n', stream);
	table_print(&text, stream);
}
