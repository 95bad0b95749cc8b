#include "specs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"
#include "phrase.h"
#include "suggest.h"
#include "text_value.h"
#include "vector.h"

#define SEPARATORS  " \t\r\n,"
#define SHOWN_ITEMS 24

size_t spec_next(const char **text, const char **spec)
{
	*spec = *text + strspn(*text, SEPARATORS);
	*text = *spec + strcspn(*spec, SEPARATORS);
	return (size_t)(*text - *spec);
}

bool spec_read(struct spec_reader *reader)
{
	const char *next = reader->text + strspn(reader->text, SEPARATORS);

	reader->in_braces &= !reader->ends_braces;
	if (*next == '{' && !reader->in_braces) {
		reader->in_braces = true;
		next += 1 + strspn(next + 1, SEPARATORS);
	}
	reader->spec = next;
	reader->length = strcspn(next, SEPARATORS "{}");
	next += reader->length + strspn(next + reader->length, SEPARATORS);
	reader->ends_braces = reader->in_braces && *next == '}';
	reader->text = next + reader->ends_braces;
	if (!reader->length && (*next || reader->in_braces))
		reader->problem =
			"braces go round one or more specs, as in '{A,B}', and do not nest";
	return reader->length;
}

void spec_list_append(struct spec_list *list, const struct pmudb_request *request)
{
	list->requests = vector_reserve(HEAP, list->requests, &list->capacity, list->count + 1,
					sizeof(*request));
	list->requests[list->count++] = *request;
}

void spec_list_include(struct spec_list *list, const struct pmudb_request *request)
{
	for (size_t i = 0; i < list->count; i++)
		if (spec_same(&list->requests[i], request))
			return;
	spec_list_append(list, request);
}

char *spec_list_add(struct spec_list *list, const struct pmudb_cpu *cpu, const char *text)
{
	const char *spec;

	for (size_t length; (length = spec_next(&text, &spec));) {
		struct pmudb_request request;
		enum pmudb_status status = pmudb_parse_raw_spec(cpu, spec, length, &request);

		if (status != PMUDB_OK)
			return spec_problem(cpu, spec, length, status, &request);
		spec_list_append(list, &request);
	}
	return NULL;
}

void spec_list_free(struct spec_list *list)
{
	free(list->requests);
	*list = (struct spec_list){ 0 };
}

const struct pmudb_event *spec_next_alias(const struct pmudb_cpu *cpu,
					  const struct pmudb_event *event,
					  const struct pmudb_event *previous)
{
	const struct pmudb_event *first = pmudb_event_at(cpu, cpu->event_count + cpu->member_count);

	for (const struct pmudb_event *alias = previous ? previous + 1 : first;
	     alias < first + cpu->alias_count; alias++)
		if (alias + alias->link == event)
			return alias;
	return NULL;
}

const char *spec_name(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const char *name = pmudb_text(cpu, event->name);
	bool keeps_name = !*name || !cpu->alias_count || pmudb_find_event(cpu, name) == event;
	const struct pmudb_event *alias = keeps_name ? NULL : spec_next_alias(cpu, event, NULL);

	return alias ? pmudb_text(cpu, alias->name) : name;
}

const struct pmudb_event *spec_find_event(const struct pmudb_cpu *cpu, const char *name)
{
	const struct pmudb_event *event = pmudb_find_event(cpu, name);

	for (size_t i = 0; !event && *name && i < cpu->event_count; i++) {
		const struct pmudb_event *row = pmudb_event_at(cpu, i);

		if (strcasecmp(pmudb_text(cpu, pmudb_traits_of(cpu, row)->perf_name), name) == 0)
			event = row;
	}
	return event;
}

bool spec_encode_raw(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		     struct pmudb_perf *perf)
{
	return pmudb_encode_perf(cpu, request, NULL, perf) == PMUDB_OK &&
	       (perf->type == SPEC_PERF_TYPE_RAW || perf->type == PMUDB_PERF_TYPE_OF_DEVICE);
}

/* Fields that have their default values stay empty. */
char *spec_text(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	bool filtered = !request->kernel || !request->user;
	struct pmudb_request plain;
	char count[24] = "";
	char number[24] = "";
	const char *mask = number;

	pmudb_request_event(cpu, request->event, &plain);
	if (request->count)
		snprintf(count, sizeof(count), "%" PRIu64, request->count);
	if (request->entry != plain.entry && request->entry && request->entry->name)
		mask = pmudb_text(cpu, request->entry->name);
	else if (request->unit_mask != plain.unit_mask)
		snprintf(number, sizeof(number), "0x%" PRIx32, request->unit_mask);

	char code[24];
	const char *name = spec_name(cpu, request->event);

	/* No name stands for a raw config, or for one of an event's alternative codes. */
	if (!request->event->name) {
		struct pmudb_perf perf;

		pmudb_encode_perf(cpu, request, NULL, &perf);
		snprintf(code, sizeof(code), "r%" PRIx64, perf.config);
		name = code;
	} else if (request->code != request->event->code) {
		snprintf(code, sizeof(code), "0x%" PRIx64, request->code);
		name = code;
	}
	if (filtered)
		return heap_format("%s:%s:%s:%d:%d", name, count, mask, request->kernel,
				   request->user);
	if (*mask)
		return heap_format("%s:%s:%s", name, count, mask);
	return *count ? heap_format("%s:%s", name, count) : heap_copy(name);
}

char *spec_label(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	struct pmudb_request bare = *request;

	if (bare.event->name)
		bare.code = bare.event->code;
	bare.count = 0;
	bare.kernel = bare.user = true;
	return spec_text(cpu, &bare);
}

bool spec_same(const struct pmudb_request *a, const struct pmudb_request *b)
{
	return a->event == b->event && a->code == b->code && a->count == b->count &&
	       a->entry == b->entry && a->unit_mask == b->unit_mask && a->kernel == b->kernel &&
	       a->user == b->user;
}

/* A code with several meanings is refused like an unknown name; say which they are. */
static char *explain_meanings(const struct pmudb_cpu *cpu, const char *name, uint64_t code)
{
	struct pmudb_match matches[SHOWN_ITEMS];
	size_t count = pmudb_decode_code(cpu, code, matches, SHOWN_ITEMS);
	struct phrase names;

	if (count < 2)
		return NULL;

	count = count < SHOWN_ITEMS ? count : SHOWN_ITEMS;
	phrase_start(&names, count, "or");
	phrase_add(&names, "%s can mean ", name);
	for (size_t i = 0; i < count; i++)
		phrase_item(&names, "%s", pmudb_text(cpu, matches[i].event->name));
	phrase_add(&names, "; give the name");
	return phrase_finish(&names);
}

static const char *why_code_is_unknown(const struct pmudb_cpu *cpu, uint64_t code, bool is_raw)
{
	struct pmudb_request request;
	struct pmudb_perf perf;

	if (!is_raw)
		return ": none has that code, and perf's raw configs are written rNNN";
	if (pmudb_request_raw(cpu, code, &request) == PMUDB_OK)
		return ": none has that raw config, though it can be counted";
	for (size_t i = 0; i < cpu->event_count; i++)
		if (pmudb_request_event(cpu, pmudb_event_at(cpu, i), &request) == PMUDB_OK &&
		    spec_encode_raw(cpu, &request, &perf))
			return ": as a raw config it is too wide, or outside the codes that Linux takes there";
	return ": no raw config is known for that CPU, and a file's codes are written 0xNNN";
}

char *spec_unknown_name(const struct pmudb_cpu *cpu, const char *name)
{
	struct suggestions near = { .typed = name };
	bool in_group = strcasestr(name, "_GRP");
	bool is_raw = *name == 'r';
	uint64_t code = 0;
	bool is_code =
		(is_raw || text_starts_with(text_of(name), "0x")) &&
		text_to_number(text_of(name + is_raw), 16, UINT64_MAX, &code) == TEXT_NUMBER_OK;
	char *problem = is_code ? explain_meanings(cpu, name, code) : NULL;

	if (problem)
		return problem;
	for (size_t i = 0; i < cpu->event_count + cpu->member_count + cpu->alias_count; i++) {
		const struct pmudb_event *row = pmudb_event_at(cpu, i);
		const char *known = pmudb_text(cpu, row->name);

		if (i < cpu->event_count || !row->group || in_group)
			suggestions_offer(&near, known, known);
	}
	/* A word such as "read" only looks like a code. */
	return heap_format("%s has no event '%s'%s", pmudb_cpu_id(cpu), name,
			   is_code && !near.count ? why_code_is_unknown(cpu, code, is_raw)
						  : suggestions_text(&near));
}

/* List the entries whose values lie in the request's, or all of them. */
static void add_entries(struct phrase *phrase, const struct pmudb_cpu *cpu,
			const struct pmudb_request *request, bool all)
{
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, request->event);
	const struct pmudb_mask_entry *entries = pmudb_entries_of(cpu, mask);

	phrase->left = 0;
	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < mask->entry_count; i++) {
			bool meant = request->entry ? entries[i].value == request->unit_mask
						    : !(entries[i].value & ~request->unit_mask);

			if (!all && !meant)
				continue;
			if (!pass)
				phrase->left++;
			else if (entries[i].name)
				phrase_item(phrase, "%s", pmudb_text(cpu, entries[i].name));
			else
				phrase_item(phrase, "0x%" PRIx32, entries[i].value);
		}
	}
}

static char *explain_mask(const struct pmudb_cpu *cpu, const char *spec, enum pmudb_status status,
			  const struct pmudb_request *request)
{
	const char *name = pmudb_text(cpu, request->event->name);
	bool bitmask = pmudb_mask_of(cpu, request->event)->type == PMUDB_MASK_BITMASK;
	struct phrase phrase;

	phrase_start(&phrase, 0, "or");
	if (status == PMUDB_ERR_AMBIGUOUS_MASK && !request->entry)
		phrase_add(&phrase,
			   "'%s': 0x%" PRIx32
			   " holds a unit mask of %s that only its name can select; name one: ",
			   spec, request->unit_mask, name);
	else if (status == PMUDB_ERR_AMBIGUOUS_MASK)
		phrase_add(&phrase,
			   "'%s': several unit masks of %s are 0x%" PRIx32 "; name one: ", spec,
			   name, request->unit_mask);
	else if (status == PMUDB_ERR_INVALID_MASK)
		phrase_add(&phrase, "'%s': %s does not allow unit mask 0x%" PRIx32 "; it takes %s",
			   spec, name, request->unit_mask, bitmask ? "an OR of " : "");
	else
		phrase_add(&phrase, "'%s': %s has no unit mask of that name; it takes ", spec,
			   name);
	add_entries(&phrase, cpu, request, status != PMUDB_ERR_AMBIGUOUS_MASK);
	return phrase_finish(&phrase);
}

static char *explain(const struct pmudb_cpu *cpu, char *spec, enum pmudb_status status,
		     const struct pmudb_request *request)
{
	switch (status) {
	case PMUDB_ERR_UNKNOWN_EVENT:
		*strchrnul(spec, ':') = '\0';
		return spec_unknown_name(cpu, spec);
	case PMUDB_ERR_UNKNOWN_MASK:
	case PMUDB_ERR_INVALID_MASK:
	case PMUDB_ERR_AMBIGUOUS_MASK:
		return explain_mask(cpu, spec, status, request);
	case PMUDB_ERR_BELOW_MINIMUM:
		return heap_format("'%s': the count is below the event's minimum, %" PRIu32, spec,
				   request->event->minimum);
	case PMUDB_ERR_NO_MODE:
		return heap_format(
			"'%s' excludes both kernel and user mode, and would count nothing", spec);
	case PMUDB_ERR_RANGE:
		return heap_format("'%s': a number is too large; KERNEL and USER are 0 or 1", spec);
	default:
		return heap_format(
			"'%s' is not NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]] with whole numbers",
			spec);
	}
}

char *spec_problem(const struct pmudb_cpu *cpu, const char *spec, size_t length,
		   enum pmudb_status status, const struct pmudb_request *request)
{
	char *copy = heap_check(strndup(spec, length));
	char *problem = explain(cpu, copy, status, request);

	free(copy);
	return problem;
}
