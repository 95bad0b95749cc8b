/* Drawing a renamed program, and its process, as one in a comparison. */
#include "flame.h"
#include "renamed.h"

static void find_sides(const struct flame *flame, struct renamed *images, struct renamed *processes)
{
	unsigned *sides = arena_zeroed(&pool, flame->boxes.values.count * sizeof(*sides));

	VECTOR_EACH(each, flame->stacks.values) {
		const struct flame_stack *stack = *each;

		/* The process [unsampled] is no program. */
		for (size_t i = 0; stack->amount.samples && i < stack->depth; i++)
			sides[stack->boxes[i]->index] |= 1U << stack->side;
	}
	for (size_t i = 0; i < flame->boxes.values.count; i++) {
		const struct box *box = flame->boxes.values.items[i];

		if (box->kind == BOX_PROCESS)
			*renamed_sides(processes, box->name) |= sides[i];
		else
			*renamed_sides(images, box->image) |= sides[i];
	}
}

/* The one process that has just @sides; NULL if there are none or several. */
static struct box *lone_process(const struct flame *flame, struct renamed *processes,
				unsigned sides)
{
	struct box *found = NULL;

	VECTOR_EACH(each, flame->boxes.values) {
		struct box *box = *each;

		if (box->kind != BOX_PROCESS || *renamed_sides(processes, box->name) != sides)
			continue;
		if (found)
			return NULL;
		found = box;
	}
	return found;
}

static struct renamed_key key_of(const struct box *box)
{
	return (struct renamed_key){ box->image, box->name, 2 * box->kind + box->inlined };
}

void flame_pair_renamed(struct flame *flame, struct profile *profile)
{
	struct renamed images = { 0 }, processes = { 0 };

	find_sides(flame, &images, &processes);
	VECTOR_EACH(box, flame->boxes.values)
		renamed_offer(&images, key_of(*box), *box);
	VECTOR_EACH(each, flame->boxes.values) {
		struct box *box = *each;
		const struct box *partner = renamed_partner(&images, key_of(box));

		if (partner)
			box->index = partner->index;
	}

	struct box *before = lone_process(flame, &processes, ONLY_BASELINE);
	const struct box *after = lone_process(flame, &processes, ONLY_CURRENT);

	if (before && after) {
		before->index = after->index;
		profile_note(profile, pool_format("the baseline's process %s is drawn as %s",
						  before->name, after->name));
	}
}
