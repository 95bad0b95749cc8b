/* Lint checks on events. Each reports and carries on, so that one run shows every finding. */
#include <inttypes.h>

#include "length.h"
#include "loader.h"
#include "pmu.h"

static void check_code_width(struct loader *loader, const struct event_decl *event)
{
	const struct identity *identity = &loader->model.identity;
	struct pmudb_cpu cpu = { .kind = (uint8_t)identity->kind,
				 .event_bits = (uint8_t)identity->event_bits };
	struct pmu_kind kind;

	pmudb__kind_of(&cpu, &kind);
	if (!(event->flags & PMUDB_EVENT_SIMULATOR) && !pmu_code_fits(&cpu, &kind, event->code))
		diagnose(loader, event->code_at, DIAG_CODE_TOO_WIDE,
			 "%.*s has code %#" PRIx64 ", but the event field of %s has %u bits",
			 TEXT_ARGS(event->name), event->code, loader->model.id, cpu.event_bits);
}

static void check_tag_in_description(struct loader *loader, const struct event_decl *event)
{
	static const char tags[][10] = { "event:", "counters:", "um:", "minimum:", "name:" };
	struct text text = event->description;

	for (size_t i = 0; text.length && i < LENGTH(tags); i++) {
		size_t length = strlen(tags[i]);
		const char *found = memmem(text.start, text.length - 1, tags[i], length);

		if (found && (found == text.start || text_is_blank(found[-1])) &&
		    !text_is_blank(found[length])) {
			diagnose(
				loader, found, DIAG_TAG_IN_DESCRIPTION,
				"the description of %.*s holds a tag; two lines may have been joined",
				TEXT_ARGS(event->name));
			return;
		}
	}
}

static void check_ascii(struct loader *loader, const struct event_decl *event)
{
	for (size_t i = 0; i < event->description.length; i++) {
		if (event->description.start[i] & 0x80) {
			diagnose(
				loader, event->description.start + i, DIAG_NON_ASCII,
				"the description of %.*s is not ASCII, and may not show everywhere",
				TEXT_ARGS(event->name));
			return;
		}
	}
}

/* A later row of a name is a second choice only on counters that the earlier ones lack. */
static void check_duplicate_names(struct loader *loader, const struct event_decl *first)
{
	const struct model *model = &loader->model;
	const struct event_decl *previous = first;
	uint64_t covered = first->counters;

	for (uint32_t row = first->next; row < model->native_count; row = previous->next) {
		const struct event_decl *event = &model->events.items[row];
		const struct event_decl *earlier =
			event->counters & first->counters ? first : previous;

		if (event->code == earlier->code && event->mask == earlier->mask &&
		    event->counters == earlier->counters)
			diagnose(loader, event->name.start, DIAG_DUPLICATE_ENTRY, "%.*s repeats %s",
				 TEXT_ARGS(event->name),
				 diagnose_place(loader, earlier->name.start));
		else if (event->counters & covered && !event->has_alias)
			diagnose(loader, event->name.start, DIAG_DUPLICATE_NAME,
				 "%.*s is also defined at %s, which hides this one",
				 TEXT_ARGS(event->name),
				 diagnose_place(loader, earlier->name.start));
		covered |= event->counters;
		previous = event;
	}
}

struct event_key {
	const struct event_decl *events;
	const struct event_decl *event;
};

static uint64_t config1_of(const struct event_decl *event)
{
	return event->extras ? event->extras->row.config1 : 0;
}

static bool clashes(const void *key, uint32_t row)
{
	const struct event_decl *a = ((const struct event_key *)key)->event;
	const struct event_decl *b = ((const struct event_key *)key)->events + row;

	return a->code == b->code && a->mask == b->mask && config1_of(a) == config1_of(b) &&
	       a->counters & b->counters;
}

/* Only events on new counters enter the index, so one code has 64 entries at most. */
static void check_duplicate_code(struct loader *loader, struct index *codes,
				 const struct event_decl *event)
{
	const struct event_decl *events = loader->model.events.items;
	const uint64_t words[] = { event->code, event->mask, config1_of(event) };

	if (!event->counters)
		return;

	uint32_t *row = index_put(codes, &loader->arena, index_hash(words, sizeof(words)), clashes,
				  &(struct event_key){ events, event });

	if (*row == NO_ROW)
		*row = (uint32_t)(event - events);
	else if (!text_equals(events[*row].name, event->name))
		diagnose(loader, event->code_at, DIAG_DUPLICATE_CODE,
			 "%.*s has code %#" PRIx64 " on counter %u, and so has %.*s at %s",
			 TEXT_ARGS(event->name), event->code,
			 lowest_bit(event->counters & events[*row].counters),
			 TEXT_ARGS(events[*row].name),
			 diagnose_place(loader, events[*row].code_at));
}

/* One event under a singular and a plural name, on different counters. A note answers this. */
static void check_similar_name(struct loader *loader, const struct event_decl *event)
{
	char singular[128];
	struct text name = event->name;

	for (size_t i = 0; name.length <= sizeof(singular) && i < name.length; i++) {
		if (name.start[i] != 'S' || (i + 1 < name.length && name.start[i + 1] != '_'))
			continue;
		memcpy(mempcpy(singular, name.start, i), name.start + i + 1, name.length - i - 1);

		uint32_t row = model_find_event(&loader->model,
						(struct text){ singular, name.length - 1 });
		const struct event_decl *other =
			row < loader->model.native_count ? &loader->model.events.items[row] : NULL;

		if (other && !(other->counters & event->counters) &&
		    text_equals(other->description, event->description) &&
		    !(other->extras && other->extras->note.length))
			diagnose(
				loader, other->name.start, DIAG_SIMILAR_NAME,
				"%.*s and %.*s seem to be one event; one name would let it use either counter",
				TEXT_ARGS(other->name), TEXT_ARGS(name));
	}
}

void check_events(struct loader *loader)
{
	struct index codes = { 0 };

	index_reserve(&codes, &loader->arena, loader->model.native_count);
	for (size_t i = 0; i < loader->model.native_count; i++) {
		const struct event_decl *event = &loader->model.events.items[i];

		check_code_width(loader, event);
		check_tag_in_description(loader, event);
		check_ascii(loader, event);
		check_duplicate_code(loader, &codes, event);
		if (!event->is_repeat) {
			check_duplicate_names(loader, event);
			check_similar_name(loader, event);
		}
	}
}
