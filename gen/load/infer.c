/* The identity of a directory that has no cpu file, or one that leaves things out. */
#include <inttypes.h>
#include <strings.h>

#include "bits.h"
#include "loader.h"

/* With no counter named anywhere, this is the fewest that such CPUs have. */
#define FEWEST_COUNTERS 2
/* Wider unit masks came after every CPU that oprofile knows. */
#define OPROFILE_MASK_BITS 8
#define DEFAULT_PERIOD	   100000

/* MIPS and POWER get none: their codes are often labels, with which Linux counts another event. */
unsigned load_default_kind(const char *id)
{
	const struct pmudb_kind_info *info;

	for (unsigned kind = 0; (info = pmudb_kind_info(kind)); kind++)
		for (const char *name = info->architectures; *name; name = strchr(name, '/') + 1)
			if (strncasecmp(id, name, strcspn(name, "/") + 1) == 0)
				return kind;
	return 0;
}

/* An event cannot give the kind a counter that it lacks; lint shows such a line. */
static unsigned count_counters(const struct model *model)
{
	const struct pmudb_kind_info *kind = model_kind(model);
	uint64_t listed = low_bits(kind->fewest_counters) | model->identity.fixed_counters;
	unsigned count = 0;

	VECTOR_EACH(event, model->events)
		listed |= event->listed_counters;
	for (; listed; listed >>= 1)
		count++;
	if (!count)
		return kind->usual_counters ? kind->usual_counters : FEWEST_COUNTERS;
	return kind->most_counters && count > kind->most_counters ? kind->most_counters : count;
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
		identity->kind = load_default_kind(model->id);
		identity->event_bits = model_kind(model)->event_bits;
	}
	identity->mask_bits = model_kind(model)->mask_bits;
	if (!identity->has_kind && identity->mask_bits > OPROFILE_MASK_BITS)
		identity->mask_bits = OPROFILE_MASK_BITS;
	if (!identity->counters_at)
		identity->counter_count = count_counters(model);
	check_counters(loader);
	identity->fixed_counters |= model_kind(model)->fixed_counters;
	if (!identity->title.length)
		identity->title = text_of(model->id);
	if (!identity->default_spec.start && model->events.count)
		identity->default_spec = first_event_spec(loader);
}
