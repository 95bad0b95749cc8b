/* The events and inputs that formulas name. */
#include "length.h"
#include "resolver.h"

static const char known_inputs[][16] = {
	"cycles",	   "seconds",	      "user_seconds", "system_seconds", "smt_on",
	"core_wide",	   "num_cpus",	      "num_cores",    "num_dies",	"num_packages",
	"num_cpus_online", "system_tsc_freq", "has_pmem",     "slots",
};

/* perf has these as events. */
static const struct {
	char name[14];
	char input[16];
} clocks[] = {
	{ "duration_time", "#seconds" },
	{ "user_time", "#user_seconds" },
	{ "system_time", "#system_seconds" },
};

struct node *operand_node(struct resolver *resolver, struct text identity, struct text name)
{
	struct node *node = map_obtain(&resolver->loader->arena, &resolver->operands,
				       identity.start, identity.length, sizeof(*node), NULL);

	if (!node->operand.start)
		node->operand = name;
	return node;
}

static void check_countable(struct resolver *resolver, const struct term *term,
			    const struct pmudb_request *request)
{
	const struct pmudb_options lenient = { .per_task = true, .simulator = true };
	struct pmudb_conflict conflict;
	struct pmudb_run run;

	if (resolver->loader->options->lint &&
	    pmudb_check(resolver->cpu, request, 1, &lenient, &run, &conflict) != PMUDB_OK)
		diagnose(resolver->loader, term->text.start, DIAG_NEVER_COUNTED,
			 "%s can never count %.*s, so this formula can have no value; "
			 "'pmudb check' says why",
			 resolver->loader->model.id, TEXT_ARGS(term->text));
}

struct node *event_node(struct resolver *resolver, const struct term *term, struct text spec)
{
	const struct pmudb_cpu *cpu = resolver->cpu;
	struct pmudb_request request;

	if (pmudb_parse_spec(cpu, spec.start, spec.length, &request) != PMUDB_OK || request.count)
		return NULL;
	check_countable(resolver, term, &request);

	const uint64_t identity[] = { (uintptr_t)request.event, (uintptr_t)request.entry,
				      request.code, request.unit_mask,
				      2U * request.kernel + request.user };
	const char *name = pmudb_text(cpu, request.event->name);

	/* An alias gives way to the event's own name, where that means the same. */
	if (*name != '#' && !memchr(spec.start, ':', spec.length) &&
	    pmudb_find_event(cpu, name) == request.event &&
	    pmudb_find_event(cpu, arena_copy(&resolver->loader->arena, spec.start, spec.length)))
		spec = text_of(name);
	return operand_node(resolver, (struct text){ (const char *)identity, sizeof(identity) },
			    spec);
}

struct node *input_node(struct resolver *resolver, struct text name)
{
	bool known = resolver->metrics->stands_alone;

	name = metrics_fold(resolver->loader, name);
	for (size_t i = 0; i < LENGTH(known_inputs); i++)
		known |= text_is(text_after(name, 1), known_inputs[i]);
	if (!known && !text_starts_with(name, "#cpuid_") &&
	    !map_find(&resolver->metrics->inputs, name.start + 1, name.length - 1))
		return NULL;
	return operand_node(resolver, name, name);
}

struct node *clock_node(struct resolver *resolver, struct text name)
{
	for (size_t i = 0; i < LENGTH(clocks); i++)
		if (text_is(name, clocks[i].name))
			return input_node(resolver, text_of(clocks[i].input));
	return NULL;
}
