/*
 * Two builds of a program often have two names, and would share no stack. So, as in a table, the
 * functions of images that only one side has go by name alone.
 */
#include "flame.h"

enum { ONLY_CURRENT = 1U << SIDE_CURRENT, ONLY_BASELINE = 1U << SIDE_BASELINE };

/* A bit for each side that has the image of @box or, for a process, its name. */
static unsigned *sides_of(struct map *owners, const struct box *box)
{
	const char *key[] = { box->image, box->kind == BOX_PROCESS ? box->name : NULL };

	return OBTAIN(unsigned, owners, key, NULL);
}

static struct map find_sides(const struct flame *flame)
{
	unsigned *sides = arena_zeroed(&pool, flame->boxes.values.count * sizeof(*sides));
	struct map owners = { 0 };

	VECTOR_EACH(each, flame->stacks.values) {
		const struct flame_stack *stack = *each;

		/* The process [unsampled] is no program. */
		for (size_t i = 0; stack->amount.samples && i < stack->depth; i++)
			sides[stack->boxes[i]->index] |= 1U << stack->side;
	}
	for (size_t i = 0; i < flame->boxes.values.count; i++)
		*sides_of(&owners, flame->boxes.values.items[i]) |= sides[i];
	return owners;
}

/* The one process that has just @sides; NULL if there are none or several. */
static struct box *lone_process(const struct flame *flame, struct map *owners, unsigned sides)
{
	struct box *found = NULL;

	VECTOR_EACH(each, flame->boxes.values) {
		struct box *box = *each;

		if (box->kind != BOX_PROCESS || *sides_of(owners, box) != sides)
			continue;
		if (found)
			return NULL;
		found = box;
	}
	return found;
}

static struct box **partner_of(struct map *partners, const struct box *box)
{
	const uintptr_t key[] = { (uintptr_t)box->name, box->kind, box->inlined };

	return OBTAIN(struct box *, partners, key, NULL);
}

void flame_pair_renamed(struct flame *flame, struct profile *profile)
{
	struct map owners = find_sides(flame), partners = { 0 };
	struct box *before = lone_process(flame, &owners, ONLY_BASELINE);
	const struct box *after = lone_process(flame, &owners, ONLY_CURRENT);

	VECTOR_EACH(box, flame->boxes.values)
		if (*sides_of(&owners, *box) == ONLY_CURRENT)
			*partner_of(&partners, *box) = *box;
	VECTOR_EACH(each, flame->boxes.values) {
		struct box *box = *each;

		if (*sides_of(&owners, box) == ONLY_BASELINE && *partner_of(&partners, box))
			box->index = (*partner_of(&partners, box))->index;
	}
	if (before && after) {
		before->index = after->index;
		profile_note(profile, pool_format("the baseline's process %s is drawn as %s",
						  before->name, after->name));
	}
}
