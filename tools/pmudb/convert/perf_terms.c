/* The events in perf's formulas: NAME, NAME:k, PMU@NAME,TERM=N@u and the kernel's own names. */
#include <inttypes.h>

#include "perf_metrics.h"

#define TOPDOWN_UMASK 0x80

/* Linux's names for the fields of PERF_METRICS, in order. */
static const char *const topdown_names[] = { "topdown-retiring",  "topdown-bad-spec",
					     "topdown-fe-bound",  "topdown-be-bound",
					     "topdown-heavy-ops", "topdown-br-mispredict",
					     "topdown-fetch-lat", "topdown-mem-bound" };

/* Each is read along with the slots, so it needs no counter: give it one of its own. */
static const struct draft_event *add_topdown(struct draft *draft, size_t field)
{
	struct pmudb_cpu *cpu = &draft->identity.numbers;
	const struct draft_event *slots = draft_find(draft, X86_SLOTS);

	if (!slots || !perf_is_x86(draft) || cpu->counter_count == PMUDB_MAX_COUNTERS)
		return NULL;

	struct draft_event event = {
		.place = slots->place,
		.name = topdown_names[field],
		.description = "The slots of one top-down category, as Linux works them out",
		.note = "Linux counts it only in a group that " X86_SLOTS " leads.",
		.unit_mask = TOPDOWN_UMASK + (uint32_t)field,
		.traits.counters = (uint64_t)1 << cpu->counter_count++,
	};

	cpu->fixed_counters |= event.traits.counters;
	return draft_add_derived(draft, &event);
}

static const struct draft_event *find_event(struct draft *draft, const char *name)
{
	const struct draft_event *event = draft_find(draft, name);

	if (!event && (strcmp(name, "cycles") == 0 || strcmp(name, "cpu-cycles") == 0))
		event = perf_cycles(draft);
	if (!event)
		event = strcmp(name, "slots") == 0 ? draft_find(draft, X86_SLOTS)
						   : perf_generic_find(draft, name);
	for (size_t i = 0; !event && i < LENGTH(topdown_names); i++)
		if (strcmp(name, topdown_names[i]) == 0)
			event = add_topdown(draft, i);
	return event;
}

static bool set_bits(uint32_t *word, uint32_t field, uint64_t value)
{
	int shift = __builtin_ctz(field);

	*word = (*word & ~field) | (uint32_t)(value << shift);
	return value <= field >> shift;
}

/* Returns false for a term that @event cannot hold. */
static bool apply_term(struct draft_event *event, const char *key, uint64_t value, bool is_x86)
{
	if (strcmp(key, "event") == 0) {
		event->code = value;
		return !is_x86 || value <= X86_HIGHEST_CODE;
	}
	if (is_x86 && strcmp(key, "umask") == 0)
		return set_bits(&event->unit_mask, X86_HIGHEST_UMASK, value);
	if (strcmp(key, "offcore_rsp") == 0 || strcmp(key, "frontend") == 0) {
		event->traits.config1 = value;
		return event->traits.msr_count;
	}
	if (is_x86 && strcmp(key, "cmask") == 0)
		return set_bits(&event->extra, 0xffU << X86_CMASK_SHIFT, value);
	/* To perf, PEBS is a modifier and no term. */
	for (size_t i = 0; is_x86 && i < LENGTH(mask_flags); i++)
		if (mask_flags[i].bit != X86_PEBS && strcmp(key, mask_flags[i].name) == 0)
			return set_bits(&event->extra, mask_flags[i].bit, value);
	return false;
}

/* An event called NAME.TERM_N, made of @base, which may be NULL, and the list of @terms. */
static const struct draft_event *derive(struct draft *draft, const struct draft_event *base,
					char *terms)
{
	const struct pmudb_cpu *cpu = &draft->identity.numbers;
	struct draft_event event = base ? *base : (struct draft_event){ .name = "raw" };

	event.description = kept_format("For metrics: %s with %.200s", event.name, terms);
	/* A fixed counter has no fields to set. */
	if (!base || base->is_fixed)
		event.traits.counters =
			UINT64_MAX >> (64 - cpu->counter_count) & ~cpu->fixed_counters;
	for (char *term; (term = strsep(&terms, ","));) {
		const char *key = strsep(&term, "=");
		uint64_t value = 1;

		if ((term && !input_number(text_of(term), 10, &value)) ||
		    !apply_term(&event, key, value, perf_is_x86(draft)))
			return NULL;
		event.name = kept_format(!term	      ? "%s.%s"
					 : value < 10 ? "%s.%s_%" PRIu64
						      : "%s.%s_0x%" PRIx64,
					 event.name, key, value);
		if (!input_is_name(event.name))
			return NULL;
	}
	if (perf_is_x86(draft) && !event.code)
		return NULL;
	base = draft_find(draft, event.name);
	return base ? base : draft_add_derived(draft, &event);
}

static bool is_own_pmu(const struct draft *draft, const char *pmu)
{
	return strcmp(pmu, "cpu") == 0 || text_starts_with(text_of(pmu), "armv8_") ||
	       (draft->identity.device && strcmp(pmu, draft->identity.device) == 0);
}

/* @name, if not NULL, with @terms, if not NULL. */
static const struct draft_event *find_with_terms(struct draft *draft, const struct map *uncore,
						 const char *name, char *terms,
						 enum metric_cause *cause)
{
	const struct draft_event *event = name ? find_event(draft, name) : NULL;

	if (name && !event) {
		*cause = terms || map_find(uncore, kept_lower(name), strlen(name))
				 ? CAUSE_OTHER_PMU
				 : CAUSE_UNKNOWN_EVENT;
		return NULL;
	}
	return terms ? derive(draft, event, terms) : event;
}

const char *perf_terms_resolve(struct draft *draft, const struct map *uncore, const char *text,
			       enum metric_cause *cause)
{
	char *modes = kept_copy(text);
	bool has_terms = strchr(text, '@');
	char *name = strsep(&modes, has_terms ? "@" : ":");
	char *terms = has_terms ? strsep(&modes, "@") : NULL;

	if (terms && is_own_pmu(draft, name))
		name = terms[strcspn(terms, ",=")] == '=' ? NULL : strsep(&terms, ",");
	*cause = CAUSE_TERM;

	const struct draft_event *event = find_with_terms(draft, uncore, name, terms, cause);

	modes = !modes ? (char *)"" : modes + (*modes == ':');
	if (!event || modes[strspn(modes, "ku")])
		return NULL;
	*cause = CAUSE_NONE;
	if (!*modes)
		return event->name;
	return kept_format("%s:::%d:%d", event->name, !!strchr(modes, 'k'), !!strchr(modes, 'u'));
}
