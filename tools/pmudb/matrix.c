/* pmudb matrix */
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "command.h"
#include "heap.h"
#include "json_out.h"
#include "loading.h"
#include "pattern.h"
#include "printable.h"
#include "text_table.h"

struct cell {
	const char *name;
	size_t column;
};

struct matrix {
	struct cpu_choice known;
	const struct pmudb_cpu **cpus; /* By column. */
	size_t cpu_count;
	struct cell *cells; /* Sorted by name. */
	size_t cell_count;
	size_t next_cell;
	bool *has; /* By column, for the row in hand. */
};

static const char *id_at(const struct matrix *matrix, size_t column)
{
	return pmudb_cpu_id(matrix->cpus[column]);
}

static void add_cpu(struct matrix *matrix, const struct pmudb_cpu *cpu)
{
	for (size_t i = 0; i < matrix->cpu_count; i++)
		if (matrix->cpus[i] == cpu)
			return;
	matrix->cpus[matrix->cpu_count++] = cpu;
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
					 operand);
}

static int compare_cells(const void *a, const void *b)
{
	return strcmp(((const struct cell *)a)->name, ((const struct cell *)b)->name);
}

static void collect_cells(struct matrix *matrix)
{
	size_t total = 0;

	for (size_t column = 0; column < matrix->cpu_count; column++)
		total += matrix->cpus[column]->event_count;
	matrix->cells = heap_zeroed(total, sizeof(struct cell));
	for (size_t column = 0; column < matrix->cpu_count; column++) {
		const struct pmudb_cpu *cpu = matrix->cpus[column];

		for (size_t i = 0; i < cpu->event_count; i++)
			matrix->cells[matrix->cell_count++] =
				(struct cell){ pmudb_text(cpu, pmudb_event_at(cpu, i)->name),
					       column };
	}
	qsort(matrix->cells, total, sizeof(struct cell), compare_cells);
}

/* Fill matrix->has for the next name and return that; NULL after the last. */
static const char *next_row(struct matrix *matrix)
{
	if (matrix->next_cell == matrix->cell_count)
		return NULL;

	const char *name = matrix->cells[matrix->next_cell].name;

	memset(matrix->has, 0, matrix->cpu_count * sizeof(bool));
	while (matrix->next_cell < matrix->cell_count &&
	       strcmp(matrix->cells[matrix->next_cell].name, name) == 0)
		matrix->has[matrix->cells[matrix->next_cell++].column] = true;
	return name;
}

static void print_text(struct matrix *matrix)
{
	struct text_table table = { .columns = matrix->cpu_count + 1 };

	table_text(&table, "EVENT");
	for (size_t i = 0; i < matrix->cpu_count; i++)
		table_text(&table, id_at(matrix, i));
	for (const char *name; (name = next_row(matrix));) {
		table_text(&table, name);
		for (size_t i = 0; i < matrix->cpu_count; i++)
			table_text(&table, matrix->has[i] ? "yes" : "-");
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
	for (size_t i = 0; i < matrix->cpu_count; i++)
		print_markdown_cell(id_at(matrix, i));
	fputs("|\n|---|", stdout);
	for (size_t i = 0; i < matrix->cpu_count; i++)
		fputs("---|", stdout);
	putchar('\n');
	for (const char *name; (name = next_row(matrix));) {
		print_markdown_cell(name);
		for (size_t i = 0; i < matrix->cpu_count; i++)
			print_markdown_cell(matrix->has[i] ? "yes" : "-");
		puts("|");
	}
}

static void print_json(struct matrix *matrix)
{
	struct json_out_array array = { .stream = stdout };

	for (const char *name; (name = next_row(matrix));) {
		json_object *row = json_object_new_object();
		json_object *cpus = json_object_new_array();

		for (size_t i = 0; i < matrix->cpu_count; i++)
			if (matrix->has[i])
				json_out_add(cpus, json_out_text(id_at(matrix, i)));
		json_out_set(row, "name", json_out_text(name));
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

	matrix.cpus = heap_zeroed(matrix.known.cpus.count, sizeof(void *));
	matrix.has = heap_zeroed(matrix.known.cpus.count, sizeof(bool));
	for (size_t i = 0; i < line->operand_count; i++)
		add_cpus(&matrix, line->operands[i]);
	collect_cells(&matrix);
	print(&matrix);
	free(matrix.cells);
	free(matrix.has);
	free(matrix.cpus);
	return CLI_YES;
}
