#include "flame.h"

#include <string.h>

static struct box *box_for(struct flame *flame, const char *name, const char *image,
			   enum box_kind kind)
{
	const uintptr_t key[] = { (uintptr_t)name, (uintptr_t)image, kind };
	bool added;
	struct box *box =
		map_obtain(&pool, &flame->boxes, key,
			   flame->names_only ? sizeof(*key) : sizeof(key), sizeof(*box), &added);

	if (added)
		*box = (struct box){ .name = name, .image = image, .kind = kind };
	return box;
}

static void add_boxes(struct flame *flame, struct box_list *list, const struct image *image,
		      const struct line *line)
{
	bool kernel = image->kind == STORE_IMAGE_KERNEL || image->kind == STORE_IMAGE_MODULE;
	enum box_kind kind = line->caller ? BOX_INLINED : kernel ? BOX_KERNEL : BOX_USER;

	if (line->caller)
		add_boxes(flame, list, image, line->caller);
	*VECTOR_ADD(&pool, list->boxes) =
		box_for(flame, places_caption(image, line), image->name, kind);
}

static const struct box_list *boxes_of(struct flame *flame, const struct location *location)
{
	while (flame->boxes_by_location.count <= location->id)
		*VECTOR_ADD(&pool, flame->boxes_by_location) = (struct box_list){ 0 };

	struct box_list *list = &flame->boxes_by_location.items[location->id];

	if (!list->boxes.count)
		add_boxes(flame, list, location->image, location->line);
	return list;
}

static void take_sample(void *report, const struct sample *sample)
{
	struct flame *flame = report;
	bool added;

	/* The key is the boxes, then the event. */
	flame->path.count = 0;
	*VECTOR_ADD(&pool, flame->path) = box_for(flame, sample->thread->process, "", BOX_PROCESS);
	for (size_t depth = sample->depth; depth-- > 0;) {
		const struct box_list *list = boxes_of(flame, sample->stack[depth]);

		VECTOR_EACH(box, list->boxes)
			*VECTOR_ADD(&pool, flame->path) = *box;
	}
	*VECTOR_ADD(&pool, flame->path) = sample->event;

	struct flame_stack *stack =
		map_obtain(&pool, &flame->stacks, flame->path.items,
			   flame->path.count * sizeof(void *), sizeof(*stack), &added);

	if (added)
		*stack = (struct flame_stack){
			sample->event, { 0 }, flame->path.count - 1, map_key(stack)
		};
	amount_add(&stack->amount, sample->amount);
}

void flame_attach(struct flame *flame, struct profile *profile)
{
	profile->take = take_sample;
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
	return order ? order : COMPARE(a->kind, b->kind);
}

static int compare_stacks(const void *left, const void *right)
{
	const struct flame_stack *a = *(void *const *)left, *b = *(void *const *)right;

	for (size_t i = 0; i < a->depth && i < b->depth; i++)
		if (a->boxes[i] != b->boxes[i])
			return COMPARE(a->boxes[i]->index, b->boxes[i]->index);
	return COMPARE(a->depth, b->depth);
}

void flame_finish(struct flame *flame)
{
	VECTOR_SORT(flame->boxes.values, compare_boxes);
	for (size_t i = 0; i < flame->boxes.values.count; i++)
		((struct box *)flame->boxes.values.items[i])->index = i;
	VECTOR_SORT(flame->stacks.values, compare_stacks);
}
