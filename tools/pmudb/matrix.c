/* pmudb matrix */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "heap.h"
#include "json_out.h"
#include "loading.h"
#include "map.h"
#include "pattern.h"
#include "printable.h"
#include "text_table.h"

struct matrix {
	struct arena arena;
	struct cpu_choice known;
	VECTOR(const struct pmudb_cpu *) columns;
	struct map rows; /* From an event's name to a bool for each column. */
};

static const char *id_at(const struct matrix *matrix, size_t column)
{
	return pmudb_cpu_id(matrix->columns.items[column]);
}

static void add_cpu(struct matrix *matrix, const struct pmudb_cpu *cpu)
{
	VECTOR_EACH(other, matrix->columns)
		if (*other == cpu)
			return;
	*VECTOR_ADD(&matrix->arena, matrix->columns) = cpu;
}

/* An operand is a CPU, a glob or an architecture. */
static void add_cpus(struct matrix *matrix, const char *operand)
{
	VECTOR_EACH(cpu, matrix->known.cpus) {
		if (pmudb_find_cpu(pmudb_of(*cpu), operand) == *cpu) {
			add_cpu(matrix, *cpu);
			return;
		}
	}

	char *glob = heap_format("%s%s", operand, pattern_is_glob(operand) ? "" : "/*");
	bool found = false;

	VECTOR_EACH(cpu, matrix->known.cpus) {
		if (pattern_matches(glob, pmudb_cpu_id(*cpu))) {
			add_cpu(matrix, *cpu);
			found = true;
		}
	}
	free(glob);
	if (!found)
		loading_fail_unknown_cpu(matrix->known.cpus.count
						 ? pmudb_of(matrix->known.cpus.items[0])
						 : pmudb_tables(),
					 NULL, operand);
}

static int compare_rows(const void *a, const void *b)
{
	return strcmp(map_key(*(void *const *)a), map_key(*(void *const *)b));
}

/* Sorts the map's values, after which it cannot be searched. */
static void collect_rows(struct matrix *matrix)
{
	for (size_t column = 0; column < matrix->columns.count; column++) {
		const struct pmudb_cpu *cpu = matrix->columns.items[column];

		for (size_t i = 0; i < cpu->event_count; i++) {
			const char *name = pmudb_event_name(cpu, pmudb_event_at(cpu, i));
			bool *has = map_obtain(&matrix->arena, &matrix->rows, name, strlen(name),
					       matrix->columns.count, NULL);

			has[column] = true;
		}
	}
	VECTOR_SORT(matrix->rows.values, compare_rows);
}

static void print_text(struct matrix *matrix)
{
	struct text_table table = { .columns = matrix->columns.count + 1 };

	table_text(&table, "EVENT");
	for (size_t i = 0; i < matrix->columns.count; i++)
		table_text(&table, id_at(matrix, i));
	VECTOR_EACH(has, matrix->rows.values) {
		table_text(&table, map_key(*has));
		for (size_t i = 0; i < matrix->columns.count; i++)
			table_text(&table, ((bool *)*has)[i] ? "yes" : "-");
	}
	table_print(&table, stdout);
}

/* Underscores within a word are plain text; those at its start would be emphasis. */
static void print_markdown_cell(const char *text)
{
	bool in_word = false;

	fputs("| ", stdout);
	for (size_t length; *text; text += length) {
		for (length = 1; text[length] & 0x80;)
			length++;
		if (strchr("\\`*[]<>|&~", *text) || (*text == '_' && !in_word))
			putchar('\\');
		if (*text != '_')
			in_word = *text >= '0' && !strchr(":;<=>?@[\\]^`{|}~", *text);
		printable_write(stdout, text, length);
	}
	putchar(' ');
}

static void print_markdown(struct matrix *matrix)
{
	print_markdown_cell("Event");
	for (size_t i = 0; i < matrix->columns.count; i++)
		print_markdown_cell(id_at(matrix, i));
	fputs("|\n|---|", stdout);
	for (size_t i = 0; i < matrix->columns.count; i++)
		fputs("---|", stdout);
	putchar('\n');
	VECTOR_EACH(has, matrix->rows.values) {
		print_markdown_cell(map_key(*has));
		for (size_t i = 0; i < matrix->columns.count; i++)
			print_markdown_cell(((bool *)*has)[i] ? "yes" : "-");
		puts("|");
	}
}

static void print_json(struct matrix *matrix)
{
	struct json_out_array array = { .stream = stdout };

	VECTOR_EACH(has, matrix->rows.values) {
		json_object *row = json_object_new_object();
		json_object *cpus = json_object_new_array();

		for (size_t i = 0; i < matrix->columns.count; i++)
			if (((bool *)*has)[i])
				json_out_add(cpus, json_out_text(id_at(matrix, i)));
		json_out_set_text(row, "name", map_key(*has));
		json_out_set(row, "cpus", cpus);
		json_out_item(&array, row);
	}
	json_out_end(&array);
}

int command_matrix(const struct command_line *line)
{
	const char *format = line->format ? line->format : "text";
	void (*print)(struct matrix * matrix) = print_text;

	if (line->json || strcmp(format, "json") == 0)
		print = print_json;
	else if (strcmp(format, "markdown") == 0)
		print = print_markdown;
	else if (strcmp(format, "text") != 0)
		cli_fail(CLI_TROUBLE, "--format is text, markdown or json, not '%s'", format);

	struct matrix matrix = { .known = database_every_cpu(line->database.events_dir) };

	for (size_t i = 0; i < line->operand_count; i++)
		add_cpus(&matrix, line->operands[i]);
	collect_rows(&matrix);
	print(&matrix);
	arena_clear(&matrix.arena);
	return CLI_YES;
}
