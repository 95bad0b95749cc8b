#include "flame.h"

#include <string.h>

static struct box *box_like(struct flame *flame, struct box wanted)
{
	const uintptr_t key[] = { (uintptr_t)wanted.name, (uintptr_t)wanted.image,
				  (uintptr_t)wanted.function, wanted.kind };
	bool added;
	struct box *box =
		map_obtain(&pool, &flame->boxes, key,
			   flame->names_only ? sizeof(*key) : sizeof(key), sizeof(*box), &added);

	if (added)
		*box = wanted;
	return box;
}

static enum box_kind kind_of(const struct image *image)
{
	switch (image->kind) {
	case STORE_IMAGE_ELF:
	case STORE_IMAGE_UNREAD:
		return BOX_USER;
	case STORE_IMAGE_KERNEL:
	case STORE_IMAGE_MODULE:
		return BOX_KERNEL;
	case STORE_IMAGE_ANONYMOUS:
		/* Such as BPF programs, or all of a kernel that hides its symbols. */
		return strcmp(image->path, "[kernel]") == 0 ? BOX_KERNEL : BOX_USER;
	default:
		return BOX_GAP;
	}
}

static void add_boxes(struct flame *flame, struct box_list *list, const struct location *location,
		      const struct line *line)
{
	const struct image *image = location->image;
	const struct box box = { .name = places_caption(image, line),
				 .image = image->name,
				 .function = line->caller ? NULL : location->function,
				 .kind = kind_of(image),
				 .inlined = line->caller };

	if (line->caller)
		add_boxes(flame, list, location, line->caller);
	*VECTOR_ADD(&pool, list->boxes) = box_like(flame, box);
}

static const struct box_list *boxes_of(struct flame *flame, const struct location *location)
{
	while (flame->boxes_by_location.count <= location->id)
		*VECTOR_ADD(&pool, flame->boxes_by_location) = (struct box_list){ 0 };

	struct box_list *list = &flame->boxes_by_location.items[location->id];

	if (!list->boxes.count)
		add_boxes(flame, list, location, location->line);
	return list;
}

static void take_sample(void *report, const struct sample *sample)
{
	struct flame *flame = report;
	const struct box process = { .name = sample->thread->process,
				     .image = "",
				     .kind = BOX_PROCESS };
	bool added;

	/* The key is the boxes, then what stands for the event and the side. */
	flame->path.count = 0;
	*VECTOR_ADD(&pool, flame->path) = box_like(flame, process);
	for (size_t depth = sample->depth; depth-- > 0;) {
		const struct box_list *list = boxes_of(flame, sample->stack[depth]);

		VECTOR_EACH(box, list->boxes)
			*VECTOR_ADD(&pool, flame->path) = *box;
	}
	*VECTOR_ADD(&pool, flame->path) = &sample->event->tallies[sample->side];

	struct flame_stack *stack =
		map_obtain(&pool, &flame->stacks, flame->path.items,
			   flame->path.count * sizeof(void *), sizeof(*stack), &added);

	if (added)
		*stack = (struct flame_stack){
			sample->event, sample->side, { 0 }, flame->path.count - 1, map_key(stack)
		};
	amount_add(&stack->amount, sample->amount);
}

static void take_region(void *report, const struct sample *sample)
{
	struct flame *flame = report;
	const void *key[] = { sample->region, sample->event };
	struct flame_region *region = OBTAIN(struct flame_region, &flame->regions, key, NULL);

	region->name = sample->region;
	region->event = sample->event;
	amount_add(&region->amounts[sample->side], sample->amount);
}

void flame_attach(struct flame *flame, struct profile *profile)
{
	profile->take = take_sample;
	profile->take_region = flame->names_only ? NULL : take_region;
	profile->report = flame;
	profile->wants_stacks = true;
	profile->places.detail = flame->inlined ? DETAIL_LINE : DETAIL_FUNCTION;
}

static int compare_boxes(const void *left, const void *right)
{
	const struct box *a = *(void *const *)left, *b = *(void *const *)right;
	int order = strcmp(a->name, b->name);

	if (!order)
		order = strcmp(a->image, b->image);
	if (!order)
		order = COMPARE(a->kind, b->kind);
	return order ? order : COMPARE(a->inlined, b->inlined);
}

static int compare_stacks(const void *left, const void *right)
{
	const struct flame_stack *a = *(void *const *)left, *b = *(void *const *)right;

	for (size_t i = 0; i < a->depth && i < b->depth; i++)
		if (a->boxes[i] != b->boxes[i] && a->boxes[i]->index != b->boxes[i]->index)
			return COMPARE(a->boxes[i]->index, b->boxes[i]->index);
	return COMPARE(a->depth, b->depth);
}

void flame_finish(struct flame *flame, struct profile *profile)
{
	bool compares = profile->recordings[SIDE_BASELINE].count;
	void **boxes = flame->boxes.values.items;

	VECTOR_SORT(flame->boxes.values, compare_boxes);
	for (size_t i = 0, first_namesake = 0; i < flame->boxes.values.count; i++) {
		if (compare_boxes(&boxes[first_namesake], &boxes[i]))
			first_namesake = i;

		/* Addresses differ between builds, so a comparison goes by names. */
		((struct box *)boxes[i])->index = compares ? first_namesake : i;
	}
	if (compares)
		flame_pair_renamed(flame, profile);
	VECTOR_SORT(flame->stacks.values, compare_stacks);
}
