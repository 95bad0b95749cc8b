#include "refusal.h"

#include <stdlib.h>

#include "counter_text.h"
#include "phrase.h"
#include "specs.h"

static void add_shortage(struct phrase *phrase, uint64_t counters, size_t events, size_t needed)
{
	struct counter_text buffer;

	if (!counters) {
		phrase_add(phrase, " has no counter that can count it");
		return;
	}
	phrase_add(phrase, " %s counter%s %s", events > 1 ? "compete for" : "does not fit on",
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
		char *label = spec_label(cpu, request);

		phrase_item(&phrase, "%s", label);
		free(label);
		counters |= pmudb_allowed_counters(cpu, request);
		needed += pmudb_request_width(cpu, request);
	}

	bool is_shortage =
		rule == PMUDB_RULE_COUNTERS || rule == PMUDB_RULE_PMC || rule == PMUDB_RULE_COUNT;

	if (rule == PMUDB_RULE_COUNTERS)
		add_shortage(&phrase, counters, events, needed);
	else
		phrase_add(&phrase, " %s", pmudb_rule_text(rule));
	if (rule == PMUDB_RULE_SIMULATOR || rule == PMUDB_RULE_SAMPLING)
		phrase_add(&phrase, rule == PMUDB_RULE_SAMPLING ? "; give no count"
								: "; --simulator allows it");
	if (is_shortage && options && options->reserve)
		phrase_add(&phrase, ", with %u in reserve", options->reserve);
	if (is_shortage && options && options->avoid)
		phrase_add(&phrase, ", with some to be avoided");
	phrase_add(&phrase, " (rule: %s)", pmudb_rule_name(rule));
	return phrase_finish(&phrase);
}
