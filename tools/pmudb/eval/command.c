/* pmudb eval */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "../command.h"
#include "../other_tools.h"
#include "cli.h"
#include "heap.h"
#include "json_out.h"
#include "printable.h"
#include "readers.h"
#include "results.h"
#include "text_file.h"
#include "text_table.h"
#include "text_value.h"

#define MAX_FILE_BYTES ((size_t)1 << 30)

struct evaluation {
	const struct command_line *line;
	struct count_table counts;
	struct run_tally given; /* The command line's own. */
	VECTOR(struct count_file) files;
	struct json_out_array array;
	struct text_table table;
	size_t printed;
	size_t spoilt; /* Metrics that the table leaves out, and why it does the first. */
	char *first_flaw;
};

/* A file may have '=' in its name too. */
static bool is_assignment(const char *operand)
{
	return strchr(operand, '=') && access(operand, F_OK) != 0;
}

static bool is_code_list(const char *operand)
{
	return strncmp(operand, CODE_LIST_VARIABLE "=", sizeof(CODE_LIST_VARIABLE)) == 0;
}

static void load_file(struct evaluation *evaluation, const char *path, const char *code_list)
{
	struct text_file text = { .most_bytes = MAX_FILE_BYTES };
	struct count_file *file = VECTOR_ADD(&evaluation->counts.arena, evaluation->files);
	int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	*file = (struct count_file){ .path = path, .code_list = code_list };
	if (fd < 0)
		cli_fail(CLI_TROUBLE, "cannot read %s: %s", path, strerror(errno));
	if (text_file_read(&evaluation->counts.arena, fd, &text) != TEXT_FILE_OK)
		count_file_fail(file, "%s", text.problem);
	close(fd);
	text.bytes[text_plain_spaces(text.bytes, text.size)] = '\0';
	file->rest = text.bytes;
}

static void read_file(struct count_table *counts, struct count_file *file)
{
	size_t before = counts->added;

	counts->run++;
	if (is_pmucount_json(file->rest))
		read_pmucount_json(counts, file);
	else if (is_llama_log(file->rest))
		read_llama_log(counts, file);
	else if (is_simulator_statistics(file->rest))
		read_simulator_statistics(counts, file);
	else
		read_perf_stat(counts, file);
	if (counts->added == before)
		cli_fail(
			CLI_NO,
			"%s has no counts of %s from pmucount --json, perf stat, hexagon-sim or llama.cpp; -c names the CPU",
			file->path, pmudb_cpu_id(counts->cpu));
}

static void read_assignment(struct evaluation *evaluation, const char *operand)
{
	struct count_table *counts = &evaluation->counts;
	const char *number = strrchr(operand, '=') + 1;
	size_t length = (size_t)(number - operand - 1);
	struct pmudb_request request;
	char *end;
	double value = strtod(number, &end);
	size_t column;

	if (*operand == '#') {
		column = counts_input_column(counts, arena_copy(&counts->arena, operand, length));
	} else {
		enum pmudb_status status =
			pmudb_parse_raw_spec(counts->cpu, operand, length, &request);

		if (status != PMUDB_OK)
			cli_fail(CLI_NO, "%s",
				 spec_problem(counts->cpu, operand, length, status, &request));
		column = counts_event_column(counts, &request);
	}
	if (end == number || *end || !__builtin_isfinite(value) || (value < 0 && *operand != '#'))
		cli_fail(CLI_TROUBLE, "'%s': write a count as 1234567, 0x12d687 or 1.2e6", operand);
	if (tally_find(&evaluation->given, column))
		cli_fail(CLI_TROUBLE, "'%.*s' is given twice", (int)length, operand);
	counts_add(counts, &evaluation->given, column, value, NULL);
}

static void read_operands(struct evaluation *evaluation)
{
	const struct command_line *line = evaluation->line;
	struct database_choice choice = line->database;
	const char *code_list = NULL;

	for (char **operand = line->operands; *operand; operand++) {
		if (is_code_list(*operand))
			code_list = strchr(*operand, '=') + 1;
		else if (!is_assignment(*operand))
			load_file(evaluation, *operand, code_list);
	}
	VECTOR_EACH(file, evaluation->files) {
		/* One list after the files is meant for them too. */
		file->code_list = file->code_list ? file->code_list : code_list;
		choice.cpu = choice.cpu ? choice.cpu
					: simulator_cpu(&evaluation->counts.arena, file->rest);
	}
	evaluation->counts.cpu = database_open_cpu(&choice);
	VECTOR_EACH(file, evaluation->files)
		read_file(&evaluation->counts, file);
	for (char **operand = line->operands; *operand; operand++)
		if (is_assignment(*operand) && !is_code_list(*operand))
			read_assignment(evaluation, *operand);
}

static const char *const mode_names[] = { "all", "user", "kernel" };

static void add_json(struct evaluation *evaluation, const char *region,
		     const struct pmudb_metric *metric, const struct metric_result *result,
		     const char *reason)
{
	const struct pmudb_cpu *cpu = evaluation->counts.cpu;
	json_object *object = json_object_new_object();

	json_out_set_text(object, "name", pmudb_text(cpu, metric->name));
	json_out_set(object, "value", reason ? NULL : json_object_new_double(result->value.value));
	json_out_set_text(object, "unit", pmudb_text(cpu, metric->unit));
	if (*region)
		json_out_set_text(object, "region", region);
	if (reason)
		json_out_set_text(object, "reason", reason);
	if (metric->accuracy)
		json_out_set_text(object, "accuracy", pmudb_accuracy_name(metric->accuracy));
	if (result->modes)
		json_out_set_text(object, "mode", mode_names[result->modes]);
	if (result->is_merged && !reason)
		json_out_set(object, "merged", json_object_new_boolean(true));
	json_out_item(&evaluation->array, object);
}

static void add_row(struct evaluation *evaluation, const char *region,
		    const struct pmudb_metric *metric, const struct metric_result *result,
		    const char *reason)
{
	const struct pmudb_cpu *cpu = evaluation->counts.cpu;
	struct text_table *table = &evaluation->table;
	char value[METRIC_TEXT_BYTES];
	char notes[80] = "";

	if (!table->cell_count)
		table_header(table, table->columns == 4 ? "METRIC VALUE UNIT NOTE"
							: "REGION METRIC VALUE UNIT NOTE");
	if (table->columns > 4)
		table_text(table, region);
	table_text(table, pmudb_text(cpu, metric->name));
	table_text(table, metric_value_text(result->value, value));
	table_text(table, pmudb_text(cpu, metric->unit));
	if (metric->accuracy)
		sprintf(strchr(notes, 0), ", %s", pmudb_accuracy_name(metric->accuracy));
	if (result->modes)
		sprintf(strchr(notes, 0), ", %s mode only", mode_names[result->modes]);
	if (result->is_merged)
		sprintf(strchr(notes, 0), ", from several runs");
	table_text(table, reason ? reason : notes + strspn(notes, ", "));
}

static void print_result(struct evaluation *evaluation, const struct count_region *region,
			 const struct metric_columns *wanted)
{
	const struct pmudb_cpu *cpu = evaluation->counts.cpu;
	const struct pmudb_metric *metric = wanted->metric;
	struct metric_result result =
		results_find(&evaluation->counts, wanted, region, &evaluation->given);
	char *reason = NULL;

	/* Without -M, the counts say which metrics are meant. */
	if (result.value.reason == PMUDB_REASON_MISSING && !result.flaw &&
	    !evaluation->line->metrics.list.count)
		return;
	if (result.flaw)
		reason = heap_format("%s %s",
				     pmudb_metric_operand(cpu, metric, result.value.operand),
				     result.flaw);
	else if (result.value.reason)
		reason = metric_reason(cpu, metric, result.value);
	evaluation->printed++;
	if (evaluation->line->json)
		add_json(evaluation, map_key(region), metric, &result, reason);
	else if (!result.flaw || evaluation->line->metrics.list.count)
		add_row(evaluation, map_key(region), metric, &result, reason);
	else if (!evaluation->spoilt++)
		evaluation->first_flaw = arena_format(&evaluation->counts.arena, "%s, as %s",
						      pmudb_text(cpu, metric->name), reason);
	free(reason);
}

/* Beside others, the region without a name may hold no more than perf's total times. */
static bool has_only_inputs(const struct count_table *counts, const struct count_region *region)
{
	VECTOR_EACH(tally, region->tallies)
		for (size_t i = 0; i < (*tally)->columns.count; i++)
			if (tally_find(*tally, i) &&
			    *(const char *)map_key(counts->columns.values.items[i]) != '#')
				return false;
	return true;
}

static void print_results(struct evaluation *evaluation, const struct metric_list *metrics)
{
	struct count_table *counts = &evaluation->counts;
	VECTOR(struct metric_columns) wanted = { 0 };
	const struct count_region *whole;

	counts_tally(counts, text_of(""));
	whole = map_find(&counts->regions, "", 0);

	bool has_regions = counts->regions.values.count > 1;

	evaluation->table = (struct text_table){ .columns = 4 + has_regions,
						 .first_right = 1 + has_regions,
						 .end_right = 2 + has_regions };
	VECTOR_EACH(metric, *metrics)
		*VECTOR_ADD(&counts->arena, wanted) = results_prepare(counts, *metric);
	VECTOR_EACH(region, counts->regions.values) {
		if (*region == whole && has_regions && has_only_inputs(counts, whole))
			continue;
		VECTOR_EACH(one, wanted)
			print_result(evaluation, *region, one);
	}
	if (evaluation->line->json)
		json_out_end(&evaluation->array);
	table_print(&evaluation->table, stdout);
	if (evaluation->spoilt)
		printable_print(stdout, "%zu more have no value, such as %s.\n", evaluation->spoilt,
				evaluation->first_flaw);
}

int command_eval(const struct command_line *line)
{
	struct evaluation evaluation = { .line = line, .array = { .stream = stdout } };

	read_operands(&evaluation);

	const struct pmudb_cpu *cpu = evaluation.counts.cpu;
	struct metric_list metrics = chosen_metrics(line, cpu);

	for (size_t i = 0; !line->metrics.list.count && pmudb_metric_at(cpu, i); i++)
		*VECTOR_ADD(HEAP, metrics) = pmudb_metric_at(cpu, i);
	print_results(&evaluation, &metrics);
	if (!evaluation.printed)
		cli_message(
			"no metric of %s follows from these counts; -M NAME says what one lacks",
			pmudb_cpu_id(cpu));
	free(metrics.items);
	arena_clear(&evaluation.counts.arena);
	return evaluation.printed ? CLI_YES : CLI_NO;
}
