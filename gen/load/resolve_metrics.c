/* Each formula as nodes, with the metrics that it names in their places. */
#include "resolver.h"

/* A value on the way through a formula, and the first of the terms that make it. */
struct partial {
	struct node *node;
	struct term *first;
};

static struct node *node_for(struct resolver *resolver, struct node_key key)
{
	struct node *node = map_obtain(&resolver->loader->arena, &resolver->operations, &key,
				       sizeof(key), sizeof(*node), NULL);

	node->key = key;
	if (key.left) {
		node->depth =
			1 + (key.left->depth > key.right->depth ? key.left : key.right)->depth;
		node->size =
			1 + key.left->size + (key.operation == STEP_NEGATE ? 0 : key.right->size);
	}
	return node;
}

static struct node *number_node(struct resolver *resolver, double value)
{
	union step_number number = { .value = value };

	return node_for(resolver, (struct node_key){ STEP_NUMBER, number.bits, NULL, NULL });
}

static struct text without_backslashes(struct loader *loader, struct text name)
{
	if (!memchr(name.start, '\\', name.length))
		return name;

	char *copy = arena_zeroed(&loader->arena, name.length);
	size_t length = 0;

	for (size_t i = 0; i < name.length; i++)
		copy[length++] = name.start[i += name.start[i] == '\\'];
	return (struct text){ copy, length };
}

static void resolve(struct resolver *resolver, struct metric_decl *metric);

static struct node *metric_node(struct resolver *resolver, struct metric_decl *user,
				const struct term *term, struct metric_decl *used)
{
	if (used->is_open)
		diagnose(resolver->loader, term->text.start, DIAG_METRIC_CYCLE,
			 "%.*s is defined by way of itself", TEXT_ARGS(used->name));
	else if (resolver->depth == LOAD_MAX_METRIC_DEPTH)
		diagnose(resolver->loader, term->text.start, DIAG_LIMIT,
			 "metrics use each other more than %d deep", LOAD_MAX_METRIC_DEPTH);
	else
		resolve(resolver, used);
	if (used->row.accuracy > user->row.accuracy)
		user->row.accuracy = used->row.accuracy;
	return used->root ? used->root : number_node(resolver, 1);
}

static struct node *name_node(struct resolver *resolver, struct metric_decl *user,
			      const struct term *term, struct text name)
{
	/* As an operand, it would be taken for an input. */
	if (*name.start == '#')
		return NULL;
	if (resolver->metrics->stands_alone)
		return operand_node(resolver, name, name);

	struct metric_decl *used = map_find(&resolver->metrics->declared, name.start, name.length);

	if (used && used != user)
		return metric_node(resolver, user, term, used);

	struct node *event = event_node(resolver, term, name);

	if (event || (event = clock_node(resolver, name)))
		return event;
	name = metrics_fold(resolver->loader, name);

	struct metric_decl **alike = map_find(&resolver->folded, name.start, name.length);

	return alike ? metric_node(resolver, user, term, *alike) : NULL;
}

/* NULL where @term names nothing. */
static struct node *leaf_node(struct resolver *resolver, struct metric_decl *metric,
			      const struct term *term)
{
	struct loader *loader = resolver->loader;
	struct text name = without_backslashes(loader, term->text);
	union step_number number;

	switch (term->kind) {
	case TERM_NUMBER:
		return number_node(resolver,
				   metrics_number(loader, term->text, &number) ? number.value : 1);
	case TERM_INPUT:
		return input_node(resolver, name);
	case TERM_CPUID:
		return input_node(resolver, text_of(arena_format(&loader->arena, "#cpuid_%.*s",
								 TEXT_ARGS(name))));
	case TERM_HAS_EVENT:
		return number_node(resolver, event_node(resolver, term, name) != NULL);
	case TERM_SOURCE_COUNT:
		/* perf counts the PMUs that it has added up, and a core has one. */
		return event_node(resolver, term, name) ? number_node(resolver, 1) : NULL;
	default:
		return name_node(resolver, metric, term, name);
	}
}

static void forgive(struct term *first, const struct term *end)
{
	while (first < end)
		first++->is_unknown = false;
}

/* Combine the values below @top, and return where the result is. */
static struct partial *operate(struct resolver *resolver, const struct term *term,
			       struct partial *top)
{
	struct node_key key = { term->operation, 0, NULL, top->node };

	top -= term->operation != STEP_NEGATE;
	key.left = top->node;
	if (term->operation == STEP_ELSE) {
		struct node *condition = top->node;

		top--;
		/* With has_event(), the branch that is not taken names events of other CPUs. */
		if (condition->key.operation == STEP_NUMBER) {
			if (condition->key.bits) {
				forgive(top[2].first, term);
			} else {
				forgive(top->first, top[1].first);
				top->node = key.right;
			}
			return top;
		}
		key.left =
			node_for(resolver, (struct node_key){ STEP_IF, 0, top->node, condition });
	}
	top->node = node_for(resolver, key);
	return top;
}

static void report_unknown(struct resolver *resolver, const struct term *term)
{
	struct loader *loader = resolver->loader;
	struct text name = without_backslashes(loader, term->text);
	struct pmudb_request request;
	enum pmudb_status status =
		pmudb_parse_spec(resolver->cpu, name.start, name.length, &request);

	if (term->kind == TERM_INPUT)
		diagnose(loader, term->text.start, DIAG_UNKNOWN_NAME,
			 "there is no input '%.*s'; an 'input' line declares one", TEXT_ARGS(name));
	else if (request.event)
		diagnose(loader, term->text.start, DIAG_UNKNOWN_NAME, "cannot count '%.*s': %s",
			 TEXT_ARGS(name),
			 status == PMUDB_OK || request.count
				 ? "in a formula a spec has no count; write EVENT::MASK"
				 : "its unit mask or its modes are wrong");
	else
		diagnose(loader, term->text.start, DIAG_UNKNOWN_NAME,
			 "%s has no event or metric '%.*s'", loader->model.id, TEXT_ARGS(name));
}

static void resolve(struct resolver *resolver, struct metric_decl *metric)
{
	if (metric->root)
		return;

	struct loader *loader = resolver->loader;
	struct term *first = resolver->metrics->terms.items + metric->first_term;
	struct term *end = first + metric->term_count;
	struct partial *stack =
		arena_resize(&loader->arena, NULL, metric->term_count + 1, sizeof(*stack));
	struct partial *top = stack;
	/* A formula that stands alone has its scale written into it. */
	uint32_t slack = resolver->metrics->stands_alone;

	metric->is_open = true;
	resolver->depth++;
	for (struct term *term = first; term < end; term++) {
		if (term->kind == TERM_OPERATION) {
			top = operate(resolver, term, top);
		} else {
			struct node *node = leaf_node(resolver, metric, term);

			term->is_unknown = !node;
			*++top = (struct partial){
				node ? node : operand_node(resolver, term->text, term->text), term
			};
		}
		if (top->node->depth > LOAD_MAX_FORMULA_DEPTH + slack ||
		    top->node->size > LOAD_MAX_FORMULA_SIZE + slack) {
			diagnose(loader, term->text.start, DIAG_LIMIT,
				 "written out, this has more than %d operations, or %d in a row",
				 LOAD_MAX_FORMULA_SIZE, LOAD_MAX_FORMULA_DEPTH);
			top->node = number_node(resolver, 1);
			loader->over_limit = true;
		}
	}
	resolver->depth--;
	metric->is_open = false;
	metric->root = top->node;
	arena_release(&loader->arena, stack);
	for (const struct term *term = first; term < end; term++)
		if (term->is_unknown)
			report_unknown(resolver, term);
}

void resolve_metrics(struct loader *loader, const struct pmudb_cpu *cpu)
{
	struct metrics *metrics = &loader->model.metrics;
	struct resolver resolver = { .loader = loader, .metrics = metrics, .cpu = cpu };

	VECTOR_EACH(item, metrics->declared.values) {
		struct metric_decl *metric = *item;
		struct text name = metrics_fold(loader, metric->name);
		struct metric_decl **alike =
			map_obtain(&loader->arena, &resolver.folded, name.start, name.length,
				   sizeof(void *), NULL);

		*alike = *alike ? *alike : metric;
	}
	VECTOR_EACH(item, metrics->declared.values)
		resolve(&resolver, *item);
	VECTOR_EACH(item, metrics->declared.values)
		if (!loader->error_count && ((struct metric_decl *)*item)->is_listed)
			write_steps(loader, *item);
}
