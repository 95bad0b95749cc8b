/* The identity of a directory that has no cpu file, or one that leaves things out. */
#include <inttypes.h>
#include <strings.h>

#include "bits.h"
#include "loader.h"

/* With no counter named anywhere, this is the fewest that such CPUs have. */
#define FEWEST_COUNTERS 2
#define DEFAULT_PERIOD	100000

/* MIPS and POWER get none: their codes are often labels, with which Linux counts another event. */
static unsigned kind_of_architecture(const char *id)
{
	const struct pmudb_kind_info *info;

	for (unsigned kind = 0; (info = pmudb_kind_info(kind)); kind++)
		for (const char *name = info->architectures; *name; name = strchr(name, '/') + 1)
			if (strncasecmp(id, name, strcspn(name, "/") + 1) == 0)
				return kind;
	return 0;
}

static unsigned count_counters(const struct model *model)
{
	uint64_t listed = 0;
	unsigned count = 0;

	for (size_t i = 0; i < model->events.count; i++)
		listed |= model->events.items[i].listed_counters;
	for (; listed; listed >>= 1)
		count++;
	if (count)
		return count;
	return model_kind(model)->usual_counters ? model_kind(model)->usual_counters
						 : FEWEST_COUNTERS;
}

static struct text first_event_spec(struct loader *loader)
{
	const struct model *model = &loader->model;
	const struct event_decl *event = model->events.items;
	const struct mask_decl *mask =
		event->mask == NO_ROW ? NULL : &model->masks.items[event->mask];
	const char *unit_mask =
		mask && mask->default_name.start
			? arena_format(&loader->arena, "%.*s", TEXT_ARGS(mask->default_name))
			: arena_format(&loader->arena, "%" PRIu32, mask ? mask->default_value : 0);

	return text_of(arena_format(
		&loader->arena, "%.*s:%" PRIu32 ":%s:1:1", (int)event->name.length,
		event->name.start,
		event->minimum > DEFAULT_PERIOD ? event->minimum : DEFAULT_PERIOD, unit_mask));
}

void infer_identity(struct loader *loader)
{
	struct model *model = &loader->model;
	struct identity *identity = &model->identity;

	if (!identity->has_kind) {
		identity->kind = kind_of_architecture(model->id);
		identity->event_bits = model_kind(model)->event_bits;
	}
	if (!identity->counter_count)
		identity->counter_count = count_counters(model);
	identity->fixed_counters &= low_bits(identity->counter_count);
	if (!identity->title.length)
		identity->title = text_of(model->id);
	if (!identity->default_spec.start && model->events.count)
		identity->default_spec = first_event_spec(loader);
}
