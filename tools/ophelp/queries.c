/* The questions that scripts ask about specs, in oprofile's dialect of them. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "mask_flags.h"
#include "ophelp.h"
#include "printable.h"
#include "refusal.h"
#include "specs.h"

#define CALLGRAPH_FACTOR 15

/*
 * The dialect differs from pmudb's: the count is required or, with -i, absent; a number may have a
 * sign; a code is no name; and fields after the fifth are ignored.
 */
struct query {
	const char *spec;
	struct pmudb_request request;
	enum pmudb_status mask_status;
	bool mask_is_named;
};

static _Noreturn void refuse(const struct pmudb_cpu *cpu, const struct query *query,
			     enum pmudb_status status)
{
	cli_fail(CLI_NO, "%s",
		 spec_problem(cpu, query->spec, strlen(query->spec), status, &query->request));
}

static const struct pmudb_event *find_event(const struct pmudb_cpu *cpu, const char *name)
{
	const struct pmudb_event *event = pmudb_find_event(cpu, name);

	if (!event)
		cli_fail(CLI_NO, "%s", spec_unknown_name(cpu, name));
	return event;
}

static uint64_t parse_number(const char *spec, const char *field, uint64_t highest, uint64_t absent)
{
	char *end;

	if (!field || !*field)
		return absent;

	errno = 0;

	long long value = strtoll(field, &end, 0);

	if (*end || errno || value < 0 || (uint64_t)value > highest)
		cli_fail(CLI_NO, "'%s': '%s' is not a whole number from 0 to %" PRIu64, spec, field,
			 highest);
	return (uint64_t)value;
}

static void resolve_mask(const struct pmudb_cpu *cpu, struct query *query, const char *field)
{
	struct pmudb_request *request = &query->request;

	if (!field || !*field) {
		query->mask_is_named = pmudb_mask_of(cpu, request->event)->default_name;
	} else if (*field >= '0' && *field <= '9') {
		query->mask_status = pmudb_set_mask(
			cpu, request, (uint32_t)parse_number(query->spec, field, UINT32_MAX, 0));
	} else {
		query->mask_is_named = true;
		query->mask_status = pmudb_set_named_mask(cpu, request, field, strlen(field));
	}
	/* A number that the table lacks is refused only by -e. */
	if (query->mask_status != PMUDB_OK && query->mask_status != PMUDB_ERR_INVALID_MASK)
		refuse(cpu, query, query->mask_status);
}

static struct query parse_query(const struct pmudb_cpu *cpu, const char *spec,
				struct spec_settings settings)
{
	struct query query = { .spec = spec };
	char *copy = heap_copy(spec);
	char *rest = copy;

	query.mask_status =
		pmudb_request_event(cpu, find_event(cpu, strsep(&rest, ":")), &query.request);
	if (!settings.ignore_count) {
		const char *count = strsep(&rest, ":");

		if (!count || !*count)
			cli_fail(CLI_NO, "'%s' has no count; write NAME:COUNT, or use -i", spec);
		query.request.count = parse_number(spec, count, INT64_MAX, 0);
	}
	resolve_mask(cpu, &query, strsep(&rest, ":"));
	query.request.kernel = parse_number(spec, strsep(&rest, ":"), INT64_MAX, 1);
	query.request.user = parse_number(spec, strsep(&rest, ":"), INT64_MAX, 1);
	free(copy);
	return query;
}

void print_code(const struct pmudb_cpu *cpu, const char *name)
{
	const struct pmudb_event *event = find_event(cpu, name);
	const struct pmudb_group *group = pmudb_group_of(cpu, event);

	printf("%" PRIu64, event->code);
	if (group)
		printf(" mmcr0:%" PRIu32 " mmcr1:%" PRIu64 " mmcra:%" PRIu32, group->mmcr0,
		       group->mmcr1, group->mmcra);
	putchar('\n');
}

void print_unit_mask(const struct pmudb_cpu *cpu, const char *spec, struct spec_settings settings)
{
	struct query query = parse_query(cpu, spec, settings);

	if (query.mask_is_named)
		printable_print(stdout, "%s\n", pmudb_text(cpu, query.request.entry->name));
	else
		printf("%" PRId32 "\n", (int32_t)query.request.unit_mask);
}

void print_extra_mask(const struct pmudb_cpu *cpu, const char *spec, struct spec_settings settings)
{
	struct query query = parse_query(cpu, spec, settings);
	const struct pmudb_mask_entry *entry = query.request.entry;
	uint32_t extra = 0;

	if (query.mask_is_named)
		extra = entry->extra ? entry->extra | X86_ENABLE | (entry->value & 0xff) << 8
				     : entry->value;
	printf("%" PRId32 "\n", (int32_t)extra);
}

static void check_query(const struct pmudb_cpu *cpu, const struct query *query,
			struct spec_settings settings)
{
	const struct pmudb_request *request = &query->request;
	uint64_t minimum =
		(uint64_t)request->event->minimum * (settings.callgraph ? CALLGRAPH_FACTOR : 1);
	bool zero_is_allowed =
		strncmp(pmudb_cpu_id(cpu), "ppc64/power", strlen("ppc64/power")) == 0;

	if (query->mask_status != PMUDB_OK && (request->unit_mask || !zero_is_allowed))
		refuse(cpu, query, query->mask_status);
	if (!settings.ignore_count && request->count < minimum)
		cli_fail(CLI_NO, "'%s': the count is below the minimum, %" PRIu64, query->spec,
			 minimum);
	if (pmudb_traits_of(cpu, request->event)->flags & PMUDB_EVENT_SIMULATOR)
		cli_fail(CLI_NO, "'%s': only the simulator counts this event", query->spec);
}

/* The requests that need counters, and their claims on them: NVIDIA events have several. */
struct counter_claims {
	struct pmudb_request requests[PMUDB_MAX_COUNTERS];
	uint64_t allowed[PMUDB_MAX_COUNTERS];
	uint8_t counters[PMUDB_MAX_COUNTERS];
	size_t count;
};

static void add_claims(const struct pmudb_cpu *cpu, const struct pmudb_request *request,
		       struct counter_claims *claims)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);
	size_t parts = traits->part_count ? traits->part_count : 1;

	if (traits->ext && traits->flags & PMUDB_EVENT_ANY_COUNTER)
		return;
	if (claims->count + parts > cpu->counter_count)
		cli_fail(CLI_NO, "these events need more than the %u counters of %s",
			 cpu->counter_count, pmudb_cpu_id(cpu));
	while (parts--) {
		claims->requests[claims->count] = *request;
		claims->allowed[claims->count++] = traits->counters;
	}
}

static const char *group_suffix(const struct pmudb_cpu *cpu, const struct pmudb_request *request)
{
	const char *suffix = strstr(pmudb_text(cpu, request->event->name), "_GRP");

	return suffix ? suffix : "";
}

/*
 * oprofile tries only the first definition of a name, and where that fits, its answer stands.
 * Later ones rescue a set that can really be counted, which one from several groups cannot.
 */
static bool assign(const struct pmudb_cpu *cpu, struct counter_claims *claims)
{
	if (pmudb_assign(claims->allowed, claims->count, claims->counters))
		return true;
	for (size_t i = 0; i < claims->count; i++)
		if (strcmp(group_suffix(cpu, &claims->requests[i]),
			   group_suffix(cpu, claims->requests)) != 0)
			return false;
	for (size_t i = 0; i < claims->count; i++)
		claims->allowed[i] = pmudb_allowed_counters(cpu, &claims->requests[i]);
	return pmudb_assign(claims->allowed, claims->count, claims->counters);
}

/* Only counter numbers matter, because operf takes turns between POWER groups. */
void print_counters(const struct pmudb_cpu *cpu, char **specs, size_t count,
		    struct spec_settings settings)
{
	struct query *queries = heap_zeroed(count, sizeof(*queries));
	size_t *first_claims = heap_zeroed(count, sizeof(size_t));
	struct counter_claims claims = { 0 };

	for (size_t i = 0; i < count; i++) {
		queries[i] = parse_query(cpu, specs[i], settings);
		check_query(cpu, &queries[i], settings);
		for (size_t j = 0; j < i; j++)
			if (spec_same(&queries[j].request, &queries[i].request))
				cli_fail(CLI_NO, "'%s' and '%s' are the same", specs[j], specs[i]);
		first_claims[i] = claims.count;
		add_claims(cpu, &queries[i].request, &claims);
	}
	if (!assign(cpu, &claims)) {
		struct pmudb_conflict conflict = {
			pmudb_find_competitors(claims.allowed, claims.count), PMUDB_RULE_COUNTERS
		};

		cli_fail(CLI_NO, "%s", refusal_reason(cpu, claims.requests, NULL, &conflict));
	}

	for (size_t i = 0; i < count; i++) {
		const struct pmudb_traits *traits = pmudb_traits_of(cpu, queries[i].request.event);

		if (traits->flags & PMUDB_EVENT_ANY_COUNTER)
			printable_print(stdout, "%s ",
					traits->ext ? pmudb_text(cpu, traits->ext) : "N/A");
		else
			printf("%u ", claims.counters[first_claims[i]]);
	}
	putchar('\n');
	free(first_claims);
	free(queries);
}
