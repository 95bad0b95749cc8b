#include "draft.h"

#include <inttypes.h>
#include <string.h>

#include "load.h"

/* With the rest of its line, this stays below LOAD_MAX_LINE_BYTES. */
#define MAX_TEXT_BYTES 60000

/* Make one line of @text, with single blanks. */
static char *flatten(struct file_line place, char *text)
{
	char *end = text;

	text_plain_spaces(text, strlen(text));
	for (const char *next = text; *next; next++) {
		if ((unsigned char)*next > ' ')
			*end++ = *next;
		else if (end > text && end[-1] != ' ')
			*end++ = ' ';
	}
	*end = '\0';
	if (end - text > MAX_TEXT_BYTES)
		input_fail(place, "this event's text is longer than %d bytes", MAX_TEXT_BYTES);
	return input_trim(text);
}

struct draft_event *draft_add(struct draft *draft, struct file_line place, const char *name,
			      const char *description)
{
	if (!input_is_name(name))
		input_fail(place,
			   "'%.80s' cannot name an event: a name is one word, without ':' or ','",
			   name);
	if (draft->events.count == LOAD_MAX_EVENTS)
		input_fail(place, "more than %d events", LOAD_MAX_EVENTS);

	struct draft_event *event = VECTOR_ADD(KEPT, draft->events);

	*event = (struct draft_event){ .place = place, .name = kept_copy(name) };
	event->description = flatten(place, kept_copy(description));
	return event;
}

void draft_note(struct draft_event *event, const char *sentence, const char *detail)
{
	event->note = flatten(event->place, kept_format("%s %s%s.", event->note ? event->note : "",
							sentence, detail));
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
			input_fail(event->place, "%s needs a counter beyond the %u that there are",
				   event->name, general);
	}
	draft->identity.numbers.counter_count = (uint8_t)general;
}

static bool same_meaning(const struct draft_event *a, const struct draft_event *b)
{
	return a->code == b->code && a->unit_mask == b->unit_mask && a->extra == b->extra &&
	       a->traits.config1 == b->traits.config1 && a->traits.counters == b->traits.counters;
}

/* One name may stand for different codes only on different counters. */
static bool is_repeat(struct map *names, const struct draft_event *event)
{
	VECTOR(const struct draft_event *) *namesakes =
		map_obtain(KEPT, names, event->name, strlen(event->name), sizeof(*namesakes), NULL);

	VECTOR_EACH(namesake, *namesakes) {
		const struct draft_event *other = *namesake;
		uint64_t mine = event->traits.counters;

		if (same_meaning(event, other))
			return true;
		if (!mine || !other->traits.counters || mine & other->traits.counters)
			input_fail(event->place,
				   "%s is also at %s:%u, where it means something else",
				   event->name, other->place.file, other->place.line);
	}
	*VECTOR_ADD(KEPT, *namesakes) = event;
	return false;
}

/* A unit mask and its flags become a table of one entry, which equal events share. */
static void write_event(struct cpu_files *files, const struct draft_event *event)
{
	const struct pmudb_mask mask = { .type = PMUDB_MASK_MANDATORY,
					 .default_value = event->unit_mask };
	char table[sizeof("mask_ffffffff_ffffffff")];
	struct event_lines lines = { .name = event->name,
				     .description = event->description,
				     .note = event->note,
				     .code = event->code,
				     .traits = event->traits,
				     .words = event->registers };

	if (event->unit_mask || event->extra) {
		snprintf(table, sizeof(table), "mask_%02" PRIx32 "_%" PRIx32, event->unit_mask,
			 event->extra >> 16);
		lines.table = table;
		if (cpu_files_add_table(files, table, &mask, NULL))
			cpu_files_add_entry(
				files, &(struct entry_line){ event->unit_mask, event->extra,
							     event->extra ? "default" : NULL,
							     "Part of the event's definition" });
	}
	cpu_files_add_event(files, &lines);
}

size_t draft_write(const struct draft *draft, const char *directory)
{
	struct map names = { 0 };
	struct cpu_files files;
	size_t written = 0;

	cpu_files_open(&files, directory, &draft->identity);
	VECTOR_EACH(event, draft->events) {
		if (!is_repeat(&names, event)) {
			write_event(&files, event);
			written++;
		}
	}
	cpu_files_close(&files);
	return written;
}
