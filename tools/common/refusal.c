#include "refusal.h"

#include <stdlib.h>

#include "counter_text.h"
#include "phrase.h"
#include "specs.h"

static const struct {
	const char *name;
	const char *predicate;
} rules[] = {
	[PMUDB_RULE_NONE] = { "none", "fit" },
	[PMUDB_RULE_COUNTERS] = { "counters", "compete for" },
	[PMUDB_RULE_SIMULATOR] = { "simulator",
				   "is counted only by the simulator; --simulator allows it" },
	[PMUDB_RULE_WIDTH] = { "width", "has a code too wide for this CPU's event field" },
	[PMUDB_RULE_SAMPLING] = { "sampling",
				  "cannot be sampled, because its counter raises no interrupt; give no count" },
	[PMUDB_RULE_PERIOD] = { "period", "has a count that its counter cannot hold" },
	[PMUDB_RULE_FILTER] = { "filter", "has no counter that tells kernel from user mode" },
	[PMUDB_RULE_MODES] = { "modes",
			       "differ in their kernel and user settings, which the counters share" },
	[PMUDB_RULE_CHAIN] = { "chain",
			       "cannot be chained: only Hexagon events that run on any counter can" },
	[PMUDB_RULE_PMC] = { "pmc", "cannot each get a PMC that their codes allow" },
	[PMUDB_RULE_COUNT] = { "count", "would need more of PMC1 to PMC4 than are free" },
	[PMUDB_RULE_BUS] = { "bus", "need different units on one byte of the event bus" },
	[PMUDB_RULE_NEST] = { "nest",
			      "need different sub-units of the nest, which has one multiplexer" },
	[PMUDB_RULE_BYTE3] = { "byte3",
			       "are refused because of Linux's byte-3 bug: it rejects an event on byte 3 of the bus beside a nest event whose sub-unit is not 0" },
	[PMUDB_RULE_GROUP] = { "group",
			       "come from different groups, which need different registers" },
	[PMUDB_RULE_MSR] = { "msr", "need different values in an extra register that they share" },
	[PMUDB_RULE_ALONE] = { "alone", "include one that must be counted alone" },
};

const char *refusal_rule_name(enum pmudb_rule rule)
{
	return rules[rule].name;
}

static void add_shortage(struct phrase *phrase, uint64_t counters, size_t events, size_t needed)
{
	struct counter_text buffer;

	if (!counters) {
		phrase_add(phrase, " has no counter that can count it");
		return;
	}
	phrase_add(phrase, " %s counter%s %s",
		   events > 1 ? rules[PMUDB_RULE_COUNTERS].predicate : "does not fit on",
		   counters & (counters - 1) ? "s" : "", counters_text(counters, &buffer));
	if (needed > events)
		phrase_add(phrase, ", needing %zu", needed);
}

char *refusal_reason(const struct pmudb_cpu *cpu, const struct pmudb_request *requests,
		     const struct pmudb_options *options, const struct pmudb_conflict *conflict)
{
	size_t events = (size_t)__builtin_popcountll(conflict->events);
	enum pmudb_rule rule = conflict->rule;
	uint64_t counters = 0;
	size_t needed = 0;
	struct phrase phrase;

	phrase_start(&phrase, events, "and");
	for (uint64_t left = conflict->events; left; left &= left - 1) {
		const struct pmudb_request *request = &requests[__builtin_ctzll(left)];
		const struct pmudb_traits *traits = pmudb_traits_of(cpu, request->event);
		char *label = spec_label(cpu, request);

		phrase_item(&phrase, "%s", label);
		free(label);
		counters |= pmudb_allowed_counters(cpu, request);
		needed += traits->part_count
				  ? traits->part_count
				  : 1U + (request->chain || traits->flags & PMUDB_EVENT_PAIRED);
	}

	bool is_shortage =
		rule == PMUDB_RULE_COUNTERS || rule == PMUDB_RULE_PMC || rule == PMUDB_RULE_COUNT;

	if (rule == PMUDB_RULE_COUNTERS)
		add_shortage(&phrase, counters, events, needed);
	else
		phrase_add(&phrase, " %s", rules[rule].predicate);
	if (is_shortage && options && options->reserve)
		phrase_add(&phrase, ", with %u in reserve", options->reserve);
	if (is_shortage && options && options->avoid)
		phrase_add(&phrase, ", with some to be avoided");
	phrase_add(&phrase, " (rule: %s)", rules[rule].name);
	return phrase_finish(&phrase);
}
