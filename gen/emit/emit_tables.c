/* The packed database as C. Typed rows, not bytes, make it right for any byte order. */
#include <pmudb/metric.h>
#include <stddef.h>
#include <string.h>

#include "c_text.h"
#include "emit.h"
#include "length.h"

#define NUMBERS_PER_LINE 12

enum style { DECIMAL, HEX, SIGNED };

/* Each row type lists its columns once; the rest of this file is driven by these lists. */
struct column {
	const char *name;
	unsigned char offset;
	unsigned char size;
	unsigned char count;
	enum style style;
};

#define COLUMN(type, field, style)                                                                \
	{                                                                                         \
#field, offsetof(struct type, field), sizeof(((struct type *)0)->field), 1, style \
	}
#define GROUP_COLUMN(field, style)                                                               \
	{                                                                                        \
#field, offsetof(struct pmudb_group, field), sizeof(uint32_t), PMUDB_GROUP_SIZE, \
			style                                                                    \
	}

static const struct column cpu_columns[] = {
	COLUMN(pmudb_cpu, counters, HEX),	   COLUMN(pmudb_cpu, fixed_counters, HEX),
	COLUMN(pmudb_cpu, index, DECIMAL),	   COLUMN(pmudb_cpu, id, DECIMAL),
	COLUMN(pmudb_cpu, title, DECIMAL),	   COLUMN(pmudb_cpu, default_spec, DECIMAL),
	COLUMN(pmudb_cpu, detect, DECIMAL),	   COLUMN(pmudb_cpu, manual, DECIMAL),
	COLUMN(pmudb_cpu, note, DECIMAL),	   COLUMN(pmudb_cpu, device, DECIMAL),
	COLUMN(pmudb_cpu, first_event, DECIMAL),   COLUMN(pmudb_cpu, event_count, DECIMAL),
	COLUMN(pmudb_cpu, member_count, DECIMAL),  COLUMN(pmudb_cpu, alias_count, DECIMAL),
	COLUMN(pmudb_cpu, first_slot, DECIMAL),	   COLUMN(pmudb_cpu, slot_mask, HEX),
	COLUMN(pmudb_cpu, counter_count, DECIMAL), COLUMN(pmudb_cpu, kind, DECIMAL),
	COLUMN(pmudb_cpu, event_bits, DECIMAL),	   COLUMN(pmudb_cpu, layout_assumed, DECIMAL),
	COLUMN(pmudb_cpu, first_metric, DECIMAL),  COLUMN(pmudb_cpu, metric_count, DECIMAL),
};

static const struct column event_columns[] = {
	COLUMN(pmudb_event, code, HEX),
	COLUMN(pmudb_event, name, DECIMAL),
	COLUMN(pmudb_event, description, DECIMAL),
	COLUMN(pmudb_event, minimum, DECIMAL),
	COLUMN(pmudb_event, traits, DECIMAL),
	COLUMN(pmudb_event, group, DECIMAL),
	COLUMN(pmudb_event, link, SIGNED),
};

static const struct column traits_columns[] = {
	COLUMN(pmudb_traits, counters, HEX),
	COLUMN(pmudb_traits, listed_counters, HEX),
	COLUMN(pmudb_traits, config1, HEX),
	COLUMN(pmudb_traits, mask, DECIMAL),
	COLUMN(pmudb_traits, ext, DECIMAL),
	COLUMN(pmudb_traits, perf_name, DECIMAL),
	COLUMN(pmudb_traits, note, DECIMAL),
	COLUMN(pmudb_traits, first_word, DECIMAL),
	COLUMN(pmudb_traits, msr, HEX),
	COLUMN(pmudb_traits, msr_count, DECIMAL),
	COLUMN(pmudb_traits, alternative_count, DECIMAL),
	COLUMN(pmudb_traits, other_code_count, DECIMAL),
	COLUMN(pmudb_traits, part_count, DECIMAL),
	COLUMN(pmudb_traits, flags, HEX),
	COLUMN(pmudb_traits, scale, DECIMAL),
};

static const struct column group_columns[] = {
	COLUMN(pmudb_group, mmcr1, HEX),    COLUMN(pmudb_group, mmcr0, HEX),
	COLUMN(pmudb_group, mmcra, HEX),    COLUMN(pmudb_group, number, DECIMAL),
	COLUMN(pmudb_group, name, DECIMAL), GROUP_COLUMN(events, DECIMAL),
	GROUP_COLUMN(codes, HEX),
};

static const struct column mask_columns[] = {
	COLUMN(pmudb_mask, first_entry, DECIMAL), COLUMN(pmudb_mask, entry_count, DECIMAL),
	COLUMN(pmudb_mask, default_value, HEX),	  COLUMN(pmudb_mask, default_name, DECIMAL),
	COLUMN(pmudb_mask, type, DECIMAL),
};

static const struct column entry_columns[] = {
	COLUMN(pmudb_mask_entry, value, HEX),
	COLUMN(pmudb_mask_entry, extra, HEX),
	COLUMN(pmudb_mask_entry, name, DECIMAL),
	COLUMN(pmudb_mask_entry, description, DECIMAL),
};

static const struct column metric_columns[] = {
	COLUMN(pmudb_metric, scale, HEX),	    COLUMN(pmudb_metric, name, DECIMAL),
	COLUMN(pmudb_metric, groups, DECIMAL),	    COLUMN(pmudb_metric, formula, DECIMAL),
	COLUMN(pmudb_metric, unit, DECIMAL),	    COLUMN(pmudb_metric, description, DECIMAL),
	COLUMN(pmudb_metric, first_step, DECIMAL),  COLUMN(pmudb_metric, step_count, DECIMAL),
	COLUMN(pmudb_metric, event_count, DECIMAL), COLUMN(pmudb_metric, operand_count, DECIMAL),
	COLUMN(pmudb_metric, accuracy, DECIMAL),
};

/* In the order of the header's fields, which is not that of the arrays. */
static const char *const header_offsets[] = { "events",	 "traits",	 "groups", "words",
					      "masks",	 "mask_entries", "slots",  "strings",
					      "metrics", "steps" };

/* An array of rows, or of plain numbers where there are no columns. */
struct section {
	const char *type;
	const char *name;
	size_t row_size;
	size_t offset;
	const struct column *columns;
	size_t column_count;
	size_t label; /* The offset in a row of the text that names it; 0 for none. */
};

#define ROWS(type, name, offset, columns, label)                                              \
	{                                                                                     \
		"struct " #type, name, sizeof(struct type), offset, columns, LENGTH(columns), \
			label                                                                 \
	}

/* printf() would take most of the generator's time. */
static void put_number(FILE *stream, uint64_t value, enum style style)
{
	char digits[24];
	char *first = digits + sizeof(digits);
	bool negative = style == SIGNED && (int32_t)value < 0;

	if (negative)
		value = (uint32_t)-value;
	do {
		*--first = "0123456789abcdef"[style == HEX ? value % 16 : value % 10];
		value = style == HEX ? value / 16 : value / 10;
	} while (value);
	if (negative)
		*--first = '-';
	if (style == HEX) {
		*--first = 'x';
		*--first = '0';
	}
	while (first < digits + sizeof(digits))
		putc_unlocked(*first++, stream);
}

static uint64_t number_at(const void *place, size_t size)
{
	if (size == sizeof(uint64_t))
		return *(const uint64_t *)place;
	if (size == sizeof(uint32_t))
		return *(const uint32_t *)place;
	return size == sizeof(uint16_t) ? *(const uint16_t *)place : *(const uint8_t *)place;
}

static void put_row(const struct emission *emission, const struct section *section, const char *row)
{
	FILE *stream = emission->stream;

	fputs_unlocked("\t\t{", stream);
	for (size_t i = 0; i < section->column_count; i++) {
		const struct column *column = &section->columns[i];

		if (column->count > 1)
			fputs_unlocked(" {", stream);
		for (size_t j = 0; j < column->count; j++) {
			putc_unlocked(' ', stream);
			put_number(stream,
				   number_at(row + column->offset + j * column->size, column->size),
				   column->style);
			if (j + 1 < column->count)
				putc_unlocked(',', stream);
		}
		if (column->count > 1)
			fputs_unlocked(" }", stream);
		putc_unlocked(i + 1 < section->column_count ? ',' : ' ', stream);
	}
	fputs_unlocked("},", stream);

	uint64_t label = section->label ? number_at(row + section->label, sizeof(uint32_t)) : 0;

	if (label) {
		putc_unlocked(' ', stream);
		c_text_comment(stream, (const char *)emission->db + emission->db->strings + label);
	}
	putc_unlocked('\n', stream);
}

static void put_section(const struct emission *emission, const struct section *section,
			size_t count)
{
	FILE *stream = emission->stream;
	const char *row = (const char *)emission->db + section->offset;

	fprintf(stream, "\t/* %s", section->name);
	for (size_t i = 0; i < section->column_count; i++)
		fprintf(stream, "%s %s", i ? "," : ":", section->columns[i].name);
	fputs(" */\n\t{\n", stream);
	for (size_t i = 0; i < count; i++, row += section->row_size) {
		if (section->columns) {
			put_row(emission, section, row);
			continue;
		}
		fputs_unlocked(i % NUMBERS_PER_LINE ? " " : "\t\t", stream);
		put_number(stream, number_at(row, section->row_size),
			   section->row_size == sizeof(uint64_t) ? HEX : DECIMAL);
		fputs_unlocked((i + 1) % NUMBERS_PER_LINE && i + 1 < count ? "," : ",\n", stream);
	}
	fputs("\t},\n", stream);
}

static void put_strings(const struct emission *emission)
{
	FILE *stream = emission->stream;
	const char *pool = (const char *)emission->db + emission->db->strings;
	size_t size = emission->size - emission->db->strings;

	fputs("\t/* strings, by offset */\n", stream);
	for (size_t offset = 0; offset < size; offset += strlen(pool + offset) + 1) {
		fputs_unlocked("\t/* ", stream);
		put_number(stream, offset, DECIMAL);
		fputs_unlocked(" */ \"", stream);
		c_text_literal(stream, pool + offset);
		fputs_unlocked("\\0\"\n", stream);
	}
}

static size_t rows_in(const struct section *section)
{
	return (section[1].offset - section->offset) / section->row_size;
}

void emit_tables(const struct emission *emission)
{
	const struct pmudb *db = emission->db;
	const char *prefix = emission->prefix;
	FILE *stream = emission->stream;
	const struct section sections[] = {
		ROWS(pmudb_cpu, "cpus", sizeof(*db), cpu_columns, offsetof(struct pmudb_cpu, id)),
		ROWS(pmudb_event, "events", db->events, event_columns,
		     offsetof(struct pmudb_event, name)),
		ROWS(pmudb_traits, "traits", db->traits, traits_columns, 0),
		ROWS(pmudb_group, "groups", db->groups, group_columns,
		     offsetof(struct pmudb_group, name)),
		{ "uint64_t", "words", sizeof(uint64_t), db->words, NULL, 0, 0 },
		ROWS(pmudb_metric, "metrics", db->metrics, metric_columns,
		     offsetof(struct pmudb_metric, name)),
		ROWS(pmudb_mask, "masks", db->masks, mask_columns, 0),
		ROWS(pmudb_mask_entry, "mask_entries", db->mask_entries, entry_columns,
		     offsetof(struct pmudb_mask_entry, name)),
		{ "uint32_t", "slots", sizeof(uint32_t), db->slots, NULL, 0, 0 },
		{ "uint32_t", "steps", sizeof(uint32_t), db->steps, NULL, 0, 0 },
		{ "char", "strings", 1, db->strings, NULL, 0, 0 },
	};
	size_t arrays = LENGTH(sections) - 1;

	/* Every name has the prefix, so that two tables also fit in one translation unit. */
	fprintf(stream,
		EMIT_NOTICE
		"#include <pmudb.h>\n#include <pmudb/metric.h>\n\n"
		"#if PMUDB_TABLE_VERSION != %d\n"
		"#error \"these tables are for another version of libpmudb: generate them again\"\n"
		"#endif\n\n"
		"#ifdef __GNUC__\n#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n#endif\n\n"
		"static const struct %s_layout {\n\tstruct pmudb header;\n",
		PMUDB_TABLE_VERSION, prefix);
	for (size_t i = 0; i < arrays; i++)
		fprintf(stream, "\t%s %s[%zu];\n", sections[i].type, sections[i].name,
			rows_in(&sections[i]));
	fprintf(stream,
		"\tchar strings[%zu];\n} %s_data = {\n\t{\n\t\tPMUDB_TABLE_VERSION,\n\t\t%u,\n",
		emission->size - db->strings + 1, prefix, (unsigned)db->cpu_count);
	for (size_t i = 0; i < LENGTH(header_offsets); i++)
		fprintf(stream, "\t\toffsetof(struct %s_layout, %s),\n", prefix, header_offsets[i]);
	fputs("\t},\n", stream);
	for (size_t i = 0; i < arrays; i++)
		put_section(emission, &sections[i], rows_in(&sections[i]));
	put_strings(emission);
	fprintf(stream,
		"};\n\n#ifdef __cplusplus\nextern \"C\"\n#endif\n"
		"const struct pmudb *%s_tables(void);\n\n"
		"const struct pmudb *%s_tables(void)\n{\n"
		"\treturn (const struct pmudb *)(const void *)&%s_data;\n}\n",
		prefix, prefix, prefix);
}
