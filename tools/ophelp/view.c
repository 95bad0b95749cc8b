/* What both listings take from a CPU. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "ophelp.h"
#include "vector.h"

/* Codes below this belong to no group, as CYCLES does. */
#define FIRST_GROUP_CODE 16

struct view view_open(const struct pmudb_cpu *cpu)
{
	/* Where there are groups, oprofile knows only their members and counters. */
	size_t first = cpu->member_count ? cpu->event_count : 0;
	const char *manual = cpu->manual ? pmudb_text(cpu, cpu->manual) : "the processor's manual";

	return (struct view){
		.first = pmudb_event_at(cpu, first),
		.end = pmudb_event_at(cpu, (size_t)cpu->event_count + cpu->member_count),
		.counter_count = cpu->member_count ? PMUDB_GROUP_SIZE : cpu->counter_count,
		.title = heap_format("oprofile: available events for CPU type \"%s\"\n\n",
				     pmudb_text(cpu, cpu->title)),
		.manual = heap_format(
			"More on these events is in %s.\n"
			"A spec can give a unit mask by its name, where one is listed.\n\n",
			manual),
	};
}

void view_close(struct view *view)
{
	free(view->title);
	free(view->manual);
}

const char *view_description(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	static const struct pmudb_group *previous;
	static VECTOR(char) composed;
	static size_t prefix;
	const struct pmudb_group *group = pmudb_group_of(cpu, event);
	const char *description = pmudb_text(cpu, event->description);

	if (!group || !group->number || event->code < FIRST_GROUP_CODE)
		return description;

	const char *name = pmudb_text(cpu, group->name);
	size_t size = strlen(description) + 1;

	VECTOR_EXPECT(HEAP, composed, size + strlen(name) + sizeof("(Group 4294967295 ) "));
	if (group != previous)
		prefix = (size_t)sprintf(composed.items, "(Group %" PRIu32 " %s) ", group->number,
					 name);
	previous = group;
	memcpy(composed.items + prefix, description, size);
	return composed.items;
}
