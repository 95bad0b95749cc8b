/* What to program for each checked set, as macros: firmware needs no library and no table. */
#include <inttypes.h>

#include "c_text.h"
#include "emit.h"
#include "formula_text.h"
#include "identifiers.h"
#include "length.h"
#include "sets.h"

enum {
	INDEX,
	COUNTER,
	COUNTER_MASK,
	CODE,
	PERIOD,
	PRELOAD,
	KERNEL,
	USER,
	PERF_TYPE,
	PERF_CONFIG,
	PERF_CONFIG1,
	FACTS
};

static const char *const event_endings[FACTS + 1] = {
	"_INDEX",  "_COUNTER", "_COUNTER_MASK", "_CODE",	"_PERIOD",	 "_PRELOAD",
	"_KERNEL", "_USER",    "_PERF_TYPE",	"_PERF_CONFIG", "_PERF_CONFIG1",
};

/* After those that list each of the facts above, the set's other macros. */
static const char *const set_endings[] = {
	"_OPEN_ORDER",
	"_COUNTERS",
	"_COUNTER_MASKS",
	"_CODES",
	"_PERIODS",
	"_PRELOADS",
	"_KERNELS",
	"_USERS",
	"_PERF_TYPES",
	"_PERF_CONFIGS",
	"_PERF_CONFIG1S",
	"_DEFINED",
	"_CPU",
	"_SHARED_COUNTER",
	"_EVENT_COUNT",
	"_NAMES",
	"_REGISTER_COUNT",
	"_REGISTER_NUMBERS",
	"_REGISTER_VALUES",
	"_METRIC_COUNT",
	"_METRIC_NAMES",
	"_METRIC_UNITS",
	"_METRIC_FORMULAS",
	NULL,
};

struct set_writer {
	FILE *stream;
	struct identifiers *identifiers;
	const struct pmudb_cpu *cpu;
	const struct checked_set *set;
	const char *stem;
	const char *labels[PMUDB_MAX_COUNTERS];
	uint64_t facts[FACTS][PMUDB_MAX_COUNTERS];
	bool lacks[FACTS]; /* The CPU has no such thing for one of the events. */
};

static void put_number(const struct set_writer *writer, const char *ending, size_t value)
{
	fprintf(writer->stream, "#define %s%s %zu\n", writer->stem, ending, value);
}

/* C has no empty initialiser, so an empty list has no macro. */
static void put_numbers(const struct set_writer *writer, const char *ending, const uint64_t *values,
			size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!i)
			fprintf(writer->stream, "#define %s%s {", writer->stem, ending);
		fprintf(writer->stream, " 0x%" PRIx64 "U%s", values[i],
			i + 1 < count ? "," : " }\n");
	}
}

static void put_texts(const struct set_writer *writer, const char *ending, const char *const *texts,
		      size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!i)
			fprintf(writer->stream, "#define %s%s {", writer->stem, ending);
		fputs(" \"", writer->stream);
		c_text_literal(writer->stream, texts[i]);
		fputs(i + 1 < count ? "\"," : "\" }\n", writer->stream);
	}
}

/* From the last, so that Hexagon's PMUCFG comes before the writes that clear the counters. */
static void put_registers(const struct set_writer *writer)
{
	static const char *const endings[] = { "", NULL };
	const struct pmudb_run *run = &writer->set->run;
	uint64_t numbers[PMUDB_MAX_REGISTERS];
	uint64_t values[PMUDB_MAX_REGISTERS];

	putc('\n', writer->stream);
	put_number(writer, "_REGISTER_COUNT", run->register_count);
	for (size_t i = 0; i < run->register_count; i++) {
		const struct pmudb_register *control = &run->registers[run->register_count - 1 - i];

		numbers[i] = control->number;
		values[i] = control->value;
		fprintf(writer->stream, "#define %s 0x%" PRIx64 "U\n",
			identifiers_take(writer->identifiers, writer->stem, control->name, endings),
			control->value);
	}
	put_numbers(writer, "_REGISTER_NUMBERS", numbers, run->register_count);
	put_numbers(writer, "_REGISTER_VALUES", values, run->register_count);
}

/* The shortest spec that tells @request from the others, without its count. */
static const char *label_of(const struct set_writer *writer, struct pmudb_request request)
{
	request.count = 0;

	char *text = request.kernel && request.user ? spec_label(writer->cpu, &request)
						    : spec_text(writer->cpu, &request);
	const char *label = arena_format(writer->identifiers->arena, "%s", text);

	free(text);
	return label;
}

static void learn_event(struct set_writer *writer, size_t index)
{
	const struct pmudb_request *request = &writer->set->events.requests[index];
	const struct pmudb_placement *placement = &writer->set->run.placements[index];
	struct pmudb_perf perf = { 0 };
	uint64_t preload = 0;

	writer->labels[index] = label_of(writer, *request);
	if (request->count)
		writer->lacks[PRELOAD] |=
			pmudb_preload(writer->cpu, request->count, &preload) != PMUDB_OK;
	if (pmudb_encode_perf(writer->cpu, request, placement, &perf) != PMUDB_OK)
		writer->lacks[PERF_TYPE] = writer->lacks[PERF_CONFIG] =
			writer->lacks[PERF_CONFIG1] = true;

	const uint64_t facts[FACTS] = {
		[INDEX] = index,
		[COUNTER] = (uint64_t)__builtin_ctzll(placement->counters),
		[COUNTER_MASK] = placement->counters,
		[CODE] = placement->code,
		[PERIOD] = request->count,
		[PRELOAD] = preload,
		[KERNEL] = request->kernel,
		[USER] = request->user,
		[PERF_TYPE] = perf.type,
		[PERF_CONFIG] = perf.config,
		[PERF_CONFIG1] = perf.config1,
	};

	for (size_t fact = 0; fact < FACTS; fact++)
		writer->facts[fact][index] = facts[fact];
}

static void put_event(const struct set_writer *writer, size_t index)
{
	const struct pmudb_request *request = &writer->set->events.requests[index];
	char *name = spec_label(writer->cpu, request);
	const char *stem = identifiers_take(writer->identifiers, writer->stem, name, event_endings);

	free(name);
	putc('\n', writer->stream);
	c_text_comment_line(writer->stream, writer->labels[index]);
	c_text_comment_line(
		writer->stream,
		pmudb_text(writer->cpu, pmudb_traits_of(writer->cpu, request->event)->note));
	for (size_t fact = 0; fact < FACTS; fact++)
		if (!writer->lacks[fact])
			fprintf(writer->stream, "#define %s%s 0x%" PRIx64 "U\n", stem,
				event_endings[fact], writer->facts[fact][index]);
}

static void put_events(struct set_writer *writer)
{
	size_t count = writer->set->events.count;
	uint64_t open_order[PMUDB_MAX_COUNTERS];

	for (size_t i = 0; i < count; i++) {
		learn_event(writer, i);
		open_order[i] = writer->set->run.open_order[i];
	}
	putc('\n', writer->stream);
	put_number(writer, "_EVENT_COUNT", count);
	put_texts(writer, "_NAMES", writer->labels, count);
	for (size_t fact = 0; fact < FACTS; fact++)
		put_numbers(writer, set_endings[fact],
			    fact == INDEX ? open_order : writer->facts[fact],
			    writer->lacks[fact] ? 0 : count);
	for (size_t i = 0; i < count; i++)
		put_event(writer, i);
}

/* Over the names of the set's events, so that whoever gets the counts needs no tables either. */
static const char *formula_of(const struct set_writer *writer, const struct pmudb_metric *metric)
{
	const char *names[PMUDB_MAX_OPERANDS];
	struct pmudb_request request;

	for (size_t i = 0; i < metric->operand_count; i++)
		names[i] = pmudb_metric_request(writer->cpu, metric, i, &request) == PMUDB_OK
				   ? label_of(writer, request)
				   : pmudb_metric_operand(writer->cpu, metric, i);
	return formula_text(writer->identifiers->arena, writer->cpu, metric, names, true);
}

static void put_metrics(const struct set_writer *writer)
{
	size_t count = writer->set->metrics.count;
	const char **names = arena_zeroed(writer->identifiers->arena, 3 * count * sizeof(char *));
	const char **units = names + count;
	const char **formulas = units + count;

	for (size_t i = 0; i < count; i++) {
		const struct pmudb_metric *metric = writer->set->metrics.items[i];

		names[i] = pmudb_text(writer->cpu, metric->name);
		units[i] = pmudb_text(writer->cpu, metric->unit);
		formulas[i] = formula_of(writer, metric);
	}
	putc('\n', writer->stream);
	put_number(writer, "_METRIC_COUNT", count);
	put_texts(writer, "_METRIC_NAMES", names, count);
	put_texts(writer, "_METRIC_UNITS", units, count);
	put_texts(writer, "_METRIC_FORMULAS", formulas, count);
}

void emit_sets(const struct emission *emission)
{
	const struct pmudb_cpu *cpu = pmudb_cpu_at(emission->db, 0);
	const char *parent = arena_format(emission->arena, "%s_SET", emission->macro_prefix);
	struct identifiers identifiers = { .arena = emission->arena };
	FILE *stream = emission->stream;

	fputs(EMIT_NOTICE, stream);
	c_text_comment_line(stream, pmudb_text(cpu, cpu->note));
	c_text_comment_line(stream,
			    cpu->layout_assumed ? "No source confirms the register layout." : "");
	VECTOR_EACH(set, emission->sets->list) {
		const char *stem = identifiers_take(&identifiers, parent, set->name, set_endings);
		struct set_writer writer = { stream, &identifiers, cpu, set, .stem = stem };

		fprintf(stream, "\n#ifndef %s_DEFINED\n#define %s_DEFINED\n\n#define %s_CPU \"",
			stem, stem, stem);
		c_text_literal(stream, pmudb_cpu_id(cpu));
		fputs("\"\n", stream);
		put_number(&writer, "_SHARED_COUNTER", pmudb_has(cpu, PMUDB_HAS_SHARED_COUNTER));
		put_registers(&writer);
		put_events(&writer);
		put_metrics(&writer);
		fputs("\n#endif\n", stream);
	}
}
