/* What must hold of any CPU that loads. */
#include <assert.h>
#include <string.h>

#include "exercise.h"
#include "length.h"

void exercise_bytes(const void *bytes, size_t size)
{
	const volatile char *next = bytes;

	while (size--)
		(void)*next++;
}

void exercise_string(const char *text)
{
	exercise_bytes(text, strlen(text));
}

static void read_texts(const struct pmudb_cpu *cpu, const uint32_t *offsets, size_t count)
{
	for (size_t i = 0; i < count; i++)
		exercise_string(pmudb_text(cpu, offsets[i]));
}

static void read_row(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	const struct pmudb_group *group = pmudb_group_of(cpu, event);
	const uint32_t texts[] = { event->name,	      event->description, traits->ext,
				   traits->perf_name, traits->note,	  group ? group->name : 0 };
	size_t words = traits->alternative_count + traits->other_code_count +
		       PMUDB_PART_WORDS * traits->part_count;

	read_texts(cpu, texts, LENGTH(texts));
	exercise_bytes(pmudb_words_of(cpu, traits), words * sizeof(uint64_t));
	assert(!(traits->counters & ~cpu->counters));
}

static void find_row(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_event *row = pmudb_find_event(cpu, pmudb_text(cpu, event->name));
	uint64_t counters = pmudb_traits_of(cpu, event)->counters;

	while (row && row != event)
		row = pmudb_next_choice(row);
	assert(row);
	if (!counters)
		return;
	row = pmudb_find_code(cpu, event->code, (unsigned)__builtin_ctzll(counters));
	assert(row && row->code == event->code);
}

static void select_entries(const struct pmudb_cpu *cpu, const struct pmudb_request *plain)
{
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, plain->event);

	assert(mask->entry_count);
	for (size_t i = 0; i < mask->entry_count; i++) {
		const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask) + i;
		const char *name = pmudb_text(cpu, entry->name);
		struct pmudb_request request = *plain;
		struct pmudb_perf perf;

		exercise_string(pmudb_text(cpu, entry->description));
		assert(pmudb_set_mask(cpu, &request, entry->value) != PMUDB_ERR_INVALID_MASK);
		assert(!*name || !pmudb_set_named_mask(cpu, &request, name, strlen(name)));
		pmudb_encode_perf(cpu, &request, NULL, &perf);
	}
}

static void count_together(const struct pmudb_cpu *cpu, struct pmudb_request *requests,
			   size_t count)
{
	const struct pmudb_options lenient = { .per_task = true, .simulator = true };

	exercise_set(cpu, requests, count, 0, &lenient);
	exercise_set(cpu, requests, count, count > 0, &(struct pmudb_options){ .reserve = 1 });
	for (size_t i = 0; i < count; i++) {
		exercise_set(cpu, &requests[i], 1, 0, &lenient);
		requests[i].chain = pmudb_has(cpu, PMUDB_HAS_CHAINS);
		requests[i].kernel = requests[i].chain || i % 3;
	}
	exercise_set(cpu, requests, count, 0, &(struct pmudb_options){ .avoid = 2 });
}

void exercise_cpu(const struct pmudb_cpu *cpu)
{
	const uint32_t texts[] = { cpu->id, cpu->title, cpu->detect, cpu->manual, cpu->note };
	const char *spec = pmudb_text(cpu, cpu->default_spec);
	const char *rules = pmudb_text(cpu, cpu->detect);
	size_t rows = cpu->event_count + cpu->member_count;
	struct pmudb_request requests[EXERCISE_MAX_REQUESTS];
	struct pmudb_request request;
	size_t count = 0;

	read_texts(cpu, texts, LENGTH(texts));
	assert(pmudb_find_cpu(pmudb_of(cpu), pmudb_text(cpu, cpu->id)) == cpu);
	/* A rule looks enough like a line of cpuinfo to get far. */
	pmudb_detect_cpu(pmudb_of(cpu), rules, strlen(rules));
	if (pmudb_parse_spec(cpu, spec, strlen(spec), &request) == PMUDB_OK)
		exercise_set(cpu, &request, 1, 0, NULL);

	for (size_t i = 0; i < rows; i++) {
		const struct pmudb_event *event = pmudb_event_at(cpu, i);

		read_row(cpu, event);
		find_row(cpu, event);
		if (pmudb_request_event(cpu, event, &request) == PMUDB_OK &&
		    count < LENGTH(requests))
			requests[count++] = request;
		select_entries(cpu, &request);
	}
	for (size_t i = rows; i < rows + cpu->alias_count; i++) {
		const struct pmudb_event *alias = pmudb_event_at(cpu, i);

		assert(pmudb_find_event(cpu, pmudb_text(cpu, alias->name)));
	}
	count_together(cpu, requests, count);
	exercise_metrics(cpu);
}
