/* The metrics file. */
#include <math.h>
#include <stdlib.h>

#include "fields.h"

struct text metrics_fold(struct loader *loader, struct text name)
{
	return (struct text){ arena_lower(&loader->arena, name.start, name.length), name.length };
}

bool metrics_number(struct loader *loader, struct text text, union step_number *number)
{
	char *end;

	number->value = strtod(text.start, &end);
	if (text.length && end == text.start + text.length && isfinite(number->value) &&
	    !signbit(number->value))
		return true;
	diagnose(loader, text.start, DIAG_BAD_NUMBER,
		 "'%.*s' is not a number from 0 to 1e308, such as 100, 0.5 or 1e-9",
		 TEXT_ARGS(text));
	return false;
}

void parser_term(struct parser *parser, enum term_kind kind, struct text text)
{
	*VECTOR_ADD(&parser->loader->arena, parser->loader->model.metrics.terms) =
		(struct term){ .text = text, .kind = kind };
}

void parser_operation(struct parser *parser, enum step_operation operation, struct text text)
{
	*VECTOR_ADD(&parser->loader->arena, parser->loader->model.metrics.terms) =
		(struct term){ .text = text, .operation = operation };
}

void parser_call(struct parser *parser, struct text name, size_t argument_count)
{
	/* The others take one name, and change what that stands for. */
	static const struct {
		char name[20];
		enum term_kind kind;
		enum step_operation operation;
	} functions[] = {
		{ "min", .operation = STEP_MIN },
		{ "max", .operation = STEP_MAX },
		{ "d_ratio", .operation = STEP_RATIO },
		{ "has_event", .kind = TERM_HAS_EVENT },
		{ "source_count", .kind = TERM_SOURCE_COUNT },
		{ "strcmp_cpuid_str", .kind = TERM_CPUID },
	};
	struct metrics *metrics = &parser->loader->model.metrics;
	struct term *last = &metrics->terms.items[metrics->terms.count - 1];
	size_t i = 0;

	while (i < LENGTH(functions) && !text_is(name, functions[i].name))
		i++;
	if (i == LENGTH(functions))
		diagnose(parser->loader, name.start, DIAG_SYNTAX,
			 "there is no function '%.*s'; there are min, max, d_ratio, has_event, "
			 "source_count and strcmp_cpuid_str",
			 TEXT_ARGS(name));
	else if (functions[i].kind == TERM_OPERATION && argument_count == 2)
		parser_operation(parser, functions[i].operation, name);
	else if (functions[i].kind != TERM_OPERATION && argument_count == 1 &&
		 last->kind == TERM_NAME)
		last->kind = functions[i].kind;
	else
		diagnose(parser->loader, name.start, DIAG_SYNTAX, "%s takes %s", functions[i].name,
			 functions[i].kind == TERM_OPERATION ? "two arguments" : "one name");
}

static enum pmudb_accuracy read_accuracy(struct loader *loader, struct text word)
{
	for (enum pmudb_accuracy accuracy = 0; word.start && accuracy <= PMUDB_ASSUMED; accuracy++)
		if (text_is(word, pmudb_accuracy_name(accuracy)))
			return accuracy;
	if (word.start)
		diagnose(loader, word.start, DIAG_BAD_VALUE,
			 "an accuracy is exact, approximate or assumed");
	return PMUDB_EXACT;
}

static void check_name(struct loader *loader, const char *at, struct text name)
{
	if (!name.length)
		diagnose(loader, at, DIAG_BAD_VALUE, "a name here is empty");
	field_name(loader, name);
}

/* A later file's definition takes the place of an earlier one's. */
static void declare(struct loader *loader, const struct metric_decl *metric)
{
	struct metric_decl *known =
		map_obtain(&loader->arena, &loader->model.metrics.declared, metric->name.start,
			   metric->name.length, sizeof(*known), NULL);

	if (known->name.start && source_holding(loader, known->name.start) == loader->including)
		diagnose(loader, metric->name.start, DIAG_REDEFINED,
			 "'%.*s' is already defined at %s", TEXT_ARGS(metric->name),
			 diagnose_place(loader, known->name.start));
	*known = *metric;
}

static void read_metric(struct loader *loader, const struct record *record, bool is_listed)
{
	enum { NAME, ACCURACY, GROUPS, UNIT, SCALE };
	static const struct tag tags[] = {
		{ "name", TAG_REQUIRED }, { "accuracy", 0 }, { "groups", 0 }, { "unit", 0 },
		{ "scale", 0 },
	};
	struct text values[LENGTH(tags)] = { 0 };
	union step_number scale = { .value = 1 };

	if (!fields_sort(loader, record, tags, is_listed ? LENGTH(tags) : GROUPS, values))
		return;
	if (!record->formula.start) {
		diagnose(loader, record->at, DIAG_SYNTAX,
			 "this line has no formula; write ' = FORMULA' after its fields");
		return;
	}
	check_name(loader, values[NAME].start, values[NAME]);
	for (struct text list = values[GROUPS], group; text_next_item(&list, &group);)
		check_name(loader, group.start, group);
	if (values[SCALE].start)
		metrics_number(loader, values[SCALE], &scale);
	declare(loader,
		&(struct metric_decl){
			.name = values[NAME],
			.groups = values[GROUPS],
			.unit = field_prose(values[UNIT]),
			.formula = text_trim(record->formula),
			.description = field_prose(record->text),
			.first_term = record->first_term,
			.term_count = loader->model.metrics.terms.count - record->first_term,
			.is_listed = is_listed,
			.row = { .scale = scale.bits,
				 .accuracy = read_accuracy(loader, values[ACCURACY]) },
		});
}

static void read_input(struct loader *loader, const struct record *record)
{
	static const struct tag tags[] = { { "name", TAG_REQUIRED } };
	struct text name;

	if (record->formula.start)
		diagnose(loader, record->formula.start, DIAG_SYNTAX,
			 "an input has no formula; for a constant, write 'define'");
	if (!FIELDS_SORT(loader, record, tags, &name))
		return;
	name = metrics_fold(loader, text_after(name, text_starts_with(name, "#")));
	map_obtain(&loader->arena, &loader->model.metrics.inputs, name.start, name.length, 0, NULL);
}

static void read_record(struct loader *loader, const struct record *record, void *state)
{
	(void)state;
	if (text_is(record->keyword, "metric") || text_is(record->keyword, "define"))
		read_metric(loader, record, text_is(record->keyword, "metric"));
	else if (text_is(record->keyword, "input"))
		read_input(loader, record);
	else
		fields_unknown_keyword(loader, record, "metric, define, input and include:");
}

static const struct reader reader = { SYNTAX_METRICS, "metrics", read_record, NULL, NULL };

void read_metrics(struct loader *loader)
{
	if (!loader->options->no_metrics)
		parse_companions(loader, "metrics", &reader);
}

void read_formula(struct loader *loader, const char *formula)
{
	const char *line = arena_format(&loader->arena, "metric name:formula = %s", formula);

	loader->model.metrics.stands_alone = true;
	parse_source(loader, source_of_text(loader, "formula", text_of(line)), &reader);
}
