/* One header of constants and names that needs no library. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "c_text.h"
#include "emit.h"
#include "identifiers.h"
#include "specs.h"

#define MAX_CONSTANTS 6

/* The macros that share one stem. */
struct constants {
	const char *endings[MAX_CONSTANTS + 1];
	uint64_t values[MAX_CONSTANTS];
	size_t count;
};

/* An event or an alias. */
struct named_row {
	const struct pmudb_event *event;
	const char *name;
	const char *stem;
	bool is_repeat; /* An earlier row has its name. */
};

struct cpu_section {
	const struct pmudb_cpu *cpu;
	const char *stem;
	struct named_row *rows; /* Events, then aliases. */
	size_t row_count;
};

struct header_writer {
	FILE *stream;
	const char *prefix;
	const char *macro_prefix;
	struct identifiers identifiers;
};

static void add_constant(struct constants *constants, const char *ending, uint64_t value)
{
	constants->endings[constants->count] = ending;
	constants->values[constants->count++] = value;
}

/* How Linux counts @event with the unit mask @entry, or with its default; false if it cannot. */
static bool encode(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
		   const struct pmudb_mask_entry *entry, struct pmudb_perf *perf)
{
	struct pmudb_request request = { event,		 entry,
					 event->code,	 .unit_mask = entry ? entry->value : 0,
					 .kernel = true, .user = true };

	/* Finding the default takes a search of the entries, which must not be made for each. */
	return (entry || pmudb_request_event(cpu, event, &request) == PMUDB_OK) &&
	       pmudb_encode_perf(cpu, &request, NULL, perf) == PMUDB_OK;
}

static struct constants constants_of(const struct pmudb_cpu *cpu, const struct pmudb_event *event,
				     const struct pmudb_mask_entry *entry)
{
	struct constants constants = { 0 };
	struct pmudb_request request;
	struct pmudb_perf perf;

	if (entry) {
		add_constant(&constants, "_UNIT_MASK", entry->value);
	} else {
		add_constant(&constants, "", event->code);
		add_constant(&constants, "_COUNTERS", pmudb_traits_of(cpu, event)->counters);
		if (pmudb_request_event(cpu, event, &request) == PMUDB_OK && request.unit_mask)
			add_constant(&constants, "_UNIT_MASK", request.unit_mask);
	}
	if (encode(cpu, event, entry, &perf)) {
		add_constant(&constants, "_PERF_CONFIG", perf.config);
		if (perf.config1)
			add_constant(&constants, "_PERF_CONFIG1", perf.config1);
		if (perf.type != SPEC_PERF_TYPE_RAW)
			add_constant(&constants, "_PERF_TYPE", perf.type);
	}
	return constants;
}

static struct cpu_section open_section(struct header_writer *header, const struct pmudb_cpu *cpu)
{
	static const char *const endings[] = { "_DEFINED", "_COUNTER_COUNT", "_EVENT_COUNT", NULL };
	struct cpu_section section = { .cpu = cpu,
				       .row_count = cpu->event_count + cpu->alias_count };

	section.stem = identifiers_take(&header->identifiers, header->macro_prefix,
					pmudb_cpu_id(cpu), endings);
	section.rows = arena_zeroed(header->identifiers.arena,
				    section.row_count * sizeof(struct named_row));
	for (size_t i = 0; i < section.row_count; i++) {
		bool is_alias = i >= cpu->event_count;
		const struct pmudb_event *event =
			pmudb_event_at(cpu, is_alias ? i + cpu->member_count : i);

		section.rows[i].event = is_alias ? event + event->link : event;
		section.rows[i].name = pmudb_text(cpu, event->name);
		if (!is_alias && event->link && i + (size_t)event->link < cpu->event_count)
			section.rows[i + (size_t)event->link].is_repeat = true;
	}
	return section;
}

static void name_rows(struct header_writer *header, const struct cpu_section *section,
		      bool exact_only)
{
	for (struct named_row *row = section->rows; row < section->rows + section->row_count;
	     row++) {
		if (row->stem ||
		    (exact_only && (row->is_repeat || !identifiers_keep_spelling(row->name))))
			continue;

		struct constants constants = constants_of(section->cpu, row->event, NULL);

		row->stem = identifiers_take(&header->identifiers, section->stem, row->name,
					     constants.endings);
	}
}

static void put_constants(FILE *stream, const char *stem, const struct constants *constants)
{
	for (size_t i = 0; i < constants->count; i++)
		fprintf(stream, "#define %s%s 0x%" PRIx64 "U\n", stem, constants->endings[i],
			constants->values[i]);
}

static void put_unit_masks(struct header_writer *header, const struct pmudb_cpu *cpu,
			   const struct named_row *row)
{
	const struct pmudb_mask *mask = pmudb_mask_of(cpu, row->event);

	for (size_t i = 0; i < mask->entry_count; i++) {
		const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask) + i;
		const char *name = pmudb_text(cpu, entry->name);

		if (!*name)
			continue;

		struct constants constants = constants_of(cpu, row->event, entry);

		fputs("/* unit mask */ ", header->stream);
		c_text_comment_line(header->stream, name);
		put_constants(
			header->stream,
			identifiers_take(&header->identifiers, row->stem, name, constants.endings),
			&constants);
	}
}

static bool is_simulated(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	return pmudb_traits_of(cpu, event)->flags & PMUDB_EVENT_SIMULATOR;
}

static void put_event(struct header_writer *header, const struct pmudb_cpu *cpu,
		      const struct named_row *row)
{
	struct constants constants = constants_of(cpu, row->event, NULL);
	FILE *stream = header->stream;

	putc('\n', stream);
	c_text_comment_line(stream, row->name);
	c_text_comment_line(stream, pmudb_text(cpu, row->event->description));
	c_text_comment_line(stream, pmudb_text(cpu, pmudb_traits_of(cpu, row->event)->note));
	if (is_simulated(cpu, row->event))
		c_text_comment_line(stream, "Only a simulator counts it.");
	put_constants(stream, row->stem, &constants);
	put_unit_masks(header, cpu, row);
}

static void put_table(const struct header_writer *header, const struct cpu_section *section)
{
	const struct pmudb_cpu *cpu = section->cpu;
	FILE *stream = header->stream;

	fprintf(stream, "\nstatic const struct %s_event_info %s", header->prefix, header->prefix);
	for (const char *letter = section->stem + strlen(header->prefix); *letter; letter++)
		putc(tolower(*letter), stream);
	fprintf(stream, "_events[] %s_MAYBE_UNUSED = {\n", header->macro_prefix);
	for (const struct named_row *row = section->rows; row < section->rows + cpu->event_count;
	     row++) {
		struct pmudb_perf perf;

		if (!encode(cpu, row->event, NULL, &perf))
			perf = (struct pmudb_perf){ .type = (uint32_t)-1 };
		fputs("\t{ \"", stream);
		c_text_literal(stream, row->name);
		fprintf(stream,
			"\", 0x%" PRIx64 ", 0x%" PRIx64 ", 0x%" PRIx64 ", 0x%" PRIx64
			", %d, %d },\n",
			row->event->code, pmudb_traits_of(cpu, row->event)->counters, perf.config,
			perf.config1, (int)perf.type, is_simulated(cpu, row->event));
	}
	fputs("\t{ NULL, 0, 0, 0, 0, -1, 0 }\n};\n", stream);
}

/* Each CPU has a guard of its own, so that headers for different CPUs can be included together. */
static void put_section(struct header_writer *header, const struct cpu_section *section)
{
	const struct pmudb_cpu *cpu = section->cpu;
	const char *stem = section->stem;
	FILE *stream = header->stream;

	putc('\n', stream);
	c_text_comment_line(stream, pmudb_cpu_id(cpu));
	c_text_comment_line(stream, pmudb_text(cpu, cpu->note));
	fprintf(stream,
		"#ifndef %s_DEFINED\n#define %s_DEFINED\n\n"
		"#define %s_COUNTER_COUNT %u\n#define %s_EVENT_COUNT %" PRIu32 "\n",
		stem, stem, stem, cpu->counter_count, stem, cpu->event_count);
	for (size_t i = 0; i < section->row_count; i++)
		put_event(header, cpu, &section->rows[i]);
	put_table(header, section);
	fputs("\n#endif\n", stream);
}

static void put_preamble(struct header_writer *header)
{
	static const char *const endings[] = { "_MAYBE_UNUSED", NULL };
	const char *macro =
		identifiers_take(&header->identifiers, header->macro_prefix, "", endings);

	fprintf(header->stream,
		EMIT_NOTICE
		"/*\n"
		" * CPU_EVENT              the event's code, as its file gives it\n"
		" * CPU_EVENT_COUNTERS     bit n: counter n can count it\n"
		" * CPU_EVENT_PERF_CONFIG  what perf_event_open takes, which the code often is not;\n"
		" *                        with PERF_TYPE_RAW, unless there is a CPU_EVENT_PERF_TYPE\n"
		" */\n"
		"#ifndef %s_MAYBE_UNUSED\n"
		"#include <stddef.h>\n#include <stdint.h>\n\n"
		"#ifdef __GNUC__\n#define %s_MAYBE_UNUSED __attribute__((unused))\n"
		"#else\n#define %s_MAYBE_UNUSED\n#endif\n\n"
		"struct %s_event_info {\n"
		"\tconst char *name; /* NULL after the last event. */\n"
		"\tuint64_t code;\n\tuint64_t counters;\n"
		"\tuint64_t perf_config;\n\tuint64_t perf_config1;\n"
		"\tint perf_type; /* -1 where Linux cannot count it. */\n"
		"\tint simulator_only;\n};\n#endif\n",
		macro, macro, macro, header->prefix);
}

void emit_header(const struct emission *emission)
{
	struct arena *arena = emission->arena;
	size_t count = emission->db->cpu_count;
	struct cpu_section *sections = arena_zeroed(arena, count * sizeof(*sections));
	struct header_writer header = {
		emission->stream, emission->prefix, emission->macro_prefix, { .arena = arena }
	};

	put_preamble(&header);
	for (size_t i = 0; i < count; i++)
		sections[i] = open_section(&header, pmudb_cpu_at(emission->db, i));
	/* A name that is already an identifier has the first right to it. */
	for (size_t i = 0; i < count; i++)
		name_rows(&header, &sections[i], true);
	for (size_t i = 0; i < count; i++)
		name_rows(&header, &sections[i], false);
	for (size_t i = 0; i < count; i++)
		put_section(&header, &sections[i]);
}
