#include "draft.h"

#include <inttypes.h>
#include <stdarg.h>

#include "cli.h"
#include "load.h"

/* With the rest of its line, this stays below LOAD_MAX_LINE_BYTES. */
#define MAX_TEXT_BYTES 60000

struct namesakes {
	VECTOR(size_t) rows;
};

struct arena draft_memory;

void draft_fault(struct draft_event *event, const char *format, ...)
{
	char reason[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	if (!event->fault)
		event->fault = kept_copy(reason);
}

static const char *one_line(struct draft_event *event, char *text)
{
	text = input_one_line(text);
	if (strlen(text) > MAX_TEXT_BYTES)
		draft_fault(event, "its text is longer than %d bytes", MAX_TEXT_BYTES);
	return text;
}

struct draft_event *draft_add(struct draft *draft, struct file_line place)
{
	if (draft->events.count == LOAD_MAX_EVENTS)
		input_fail(place, "more than %d events", LOAD_MAX_EVENTS);

	struct draft_event *event = VECTOR_ADD(&draft_memory, draft->events);

	*event = (struct draft_event){ .place = place };
	return event;
}

void draft_name(struct draft_event *event, const char *name, const char *description)
{
	if (!input_is_name(name))
		draft_fault(event,
			    "that cannot name an event: a name is one word, without ':' or ','");
	event->name = arena_copy(&draft_memory, name, strlen(name));
	event->description =
		one_line(event, arena_copy(&draft_memory, description, strlen(description)));
}

void draft_note(struct draft_event *event, const char *sentence, const char *detail)
{
	event->note = one_line(
		event, kept_format("%s %s%s.", event->note ? event->note : "", sentence, detail));
}

uint64_t draft_listed_counters(const struct draft *draft)
{
	uint64_t listed = 0;

	VECTOR_EACH(event, draft->events)
		listed |= event->traits.counters;
	return listed;
}

unsigned draft_counters_needed(uint64_t counters)
{
	return counters ? 64 - (unsigned)__builtin_clzll(counters) : 0;
}

void draft_limit_counters(struct draft *draft, unsigned general)
{
	uint64_t all = UINT64_MAX >> (64 - general);

	VECTOR_EACH(event, draft->events) {
		event->traits.counters =
			event->traits.counters ? event->traits.counters & all : all;
		if (!event->traits.counters)
			draft_fault(event, "it needs a counter beyond the %u that there are",
				    general);
	}
	draft->identity.numbers.counter_count = (uint8_t)general;
}

void draft_require_kind(const struct draft *draft, const struct pmudb_kind_info *kind)
{
	unsigned count = draft->identity.numbers.counter_count;

	if (kind->most_counters && count > kind->most_counters)
		cli_fail(CLI_NO, "a PMU of kind %s has at most %u counters, not %u; see --counters",
			 kind->name, kind->most_counters, count);
}

static bool same_meaning(const struct draft_event *a, const struct draft_event *b)
{
	return a->code == b->code && a->unit_mask == b->unit_mask && a->extra == b->extra &&
	       a->traits.config1 == b->traits.config1 && a->traits.counters == b->traits.counters;
}

static void leave_out(struct draft *draft, const struct draft_event *event, bool is_lenient)
{
	if (!is_lenient)
		input_fail(event->place, "'%.80s': %s", event->name, event->fault);
	input_warn(event->place, "%.80s is left out: %s", *event->name ? event->name : "this entry",
		   event->fault);
	draft->faulty_count++;
}

void draft_drop_faulty(struct draft *draft)
{
	size_t kept = 0;

	VECTOR_EACH(event, draft->events) {
		if (event->fault)
			leave_out(draft, event, true);
		else
			draft->events.items[kept++] = *event;
	}
	draft->events.count = kept;
}

static struct namesakes *namesakes_of(struct draft *draft, const char *name)
{
	size_t length = strlen(name);

	return map_obtain(&draft_memory, &draft->names, arena_lower(&draft_memory, name, length),
			  length, sizeof(struct namesakes), NULL);
}

/* One name may stand for different codes only on different counters. */
static bool is_repeat(const struct draft *draft, const struct namesakes *namesakes,
		      struct draft_event *event)
{
	VECTOR_EACH(row, namesakes->rows) {
		const struct draft_event *other = &draft->events.items[*row];
		uint64_t mine = event->traits.counters;

		if (strcmp(event->name, other->name) != 0)
			continue;
		if (same_meaning(event, other))
			return true;
		if (!mine || !other->traits.counters || mine & other->traits.counters)
			draft_fault(event, "it is also at %s:%u, where it means something else",
				    other->place.file, other->place.line);
	}
	return false;
}

void draft_settle(struct draft *draft, bool is_lenient)
{
	size_t kept = 0;

	VECTOR_EACH(event, draft->events) {
		struct namesakes *namesakes = namesakes_of(draft, event->name);

		if (!event->fault && is_repeat(draft, namesakes, event))
			continue;
		if (event->fault) {
			leave_out(draft, event, is_lenient);
		} else {
			*VECTOR_ADD(&draft_memory, namesakes->rows) = kept;
			draft->events.items[kept++] = *event;
		}
	}
	draft->events.count = kept;
}

const struct draft_event *draft_find(const struct draft *draft, const char *name)
{
	const struct namesakes *namesakes = map_find(&draft->names, kept_lower(name), strlen(name));

	if (!namesakes || !namesakes->rows.count)
		return NULL;
	VECTOR_EACH(row, namesakes->rows)
		if (strcmp(draft->events.items[*row].name, name) == 0)
			return &draft->events.items[*row];
	return &draft->events.items[*namesakes->rows.items];
}

const struct draft_event *draft_add_derived(struct draft *draft, const struct draft_event *event)
{
	struct namesakes *namesakes = namesakes_of(draft, event->name);

	*VECTOR_ADD(&draft_memory, namesakes->rows) = draft->events.count;
	return memcpy(draft_add(draft, event->place), event, sizeof(*event));
}

/* A unit mask and its flags become a table of one entry, which equal events share. */
static const char *table_for(struct cpu_files *files, struct map *tables,
			     const struct draft_event *event)
{
	const uint32_t key[] = { event->unit_mask, event->extra };
	const struct pmudb_mask mask = { .type = PMUDB_MASK_MANDATORY,
					 .default_value = event->unit_mask };
	const size_t size = sizeof("mask_ffffffff_ffff");
	bool is_new;
	char *name = map_obtain(&draft_memory, tables, key, sizeof(key), size, &is_new);

	if (!is_new)
		return name;
	snprintf(name, size, "mask_%02" PRIx32 "_%" PRIx32, event->unit_mask, event->extra >> 16);
	cpu_files_add_table(files, name, &mask, NULL);
	cpu_files_add_entry(files, &(struct entry_line){ event->unit_mask, event->extra,
							 event->extra ? "default" : NULL,
							 "Part of the event's definition" });
	return name;
}

static void write_event(struct cpu_files *files, struct map *tables,
			const struct draft_event *event)
{
	struct event_lines lines = { .name = event->name,
				     .description = event->description,
				     .note = event->note,
				     .code = event->code,
				     .traits = event->traits,
				     .words = event->registers };

	if (event->unit_mask || event->extra)
		lines.table = table_for(files, tables, event);
	cpu_files_add_event(files, &lines);
}

void draft_write(const struct draft *draft, const char *directory)
{
	struct cpu_files files;
	struct map tables = { 0 };

	cpu_files_open(&files, directory, &draft->identity);
	VECTOR_EACH(event, draft->events)
		write_event(&files, &tables, event);
	VECTOR_EACH(alias, draft->aliases)
		cpu_files_add_alias(&files, alias);
	VECTOR_EACH(metric, draft->metrics)
		cpu_files_add_metric(&files, metric);
	cpu_files_close(&files);
}
