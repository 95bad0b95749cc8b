#include "model.h"

struct name_key {
	const struct model *model;
	struct text name;
};

static bool is_event(const void *key, uint32_t row)
{
	const struct name_key *wanted = key;

	return text_equals(wanted->model->events.items[row].name, wanted->name);
}

uint32_t model_find_event(const struct model *model, struct text name)
{
	return index_get(&model->event_names, index_hash(name.start, name.length), is_event,
			 &(struct name_key){ model, name });
}

uint32_t model_find_mask(const struct model *model, struct text name)
{
	const uint32_t *row = map_find(&model->mask_names, name.start, name.length);

	return row ? *row : NO_ROW;
}

uint32_t *model_event_slot(struct model *model, struct arena *arena, struct text name)
{
	return index_put(&model->event_names, arena, index_hash(name.start, name.length), is_event,
			 &(struct name_key){ model, name });
}
