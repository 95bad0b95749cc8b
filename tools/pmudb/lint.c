/* pmudb lint */
#include <stdlib.h>

#include "cli.h"
#include "command.h"
#include "heap.h"
#include "json_out.h"
#include "loading.h"

struct findings {
	bool json;
	struct json_out_array array;
	size_t errors;
	size_t warnings;
};

static void report(void *context, const struct load_diagnostic *diagnostic)
{
	struct findings *findings = context;

	findings->errors += diagnostic->is_error;
	findings->warnings += !diagnostic->is_error;
	if (!findings->json) {
		loading_print_diagnostic(stdout, diagnostic);
		return;
	}

	json_object *object = json_object_new_object();

	json_out_set_text(object, "file", diagnostic->file);
	json_out_set_number(object, "line", diagnostic->line);
	json_out_set_number(object, "column", diagnostic->column);
	json_out_set_text(object, "severity", diagnostic->is_error ? "error" : "warning");
	json_out_set_text(object, "id", diagnostic->id);
	json_out_set_text(object, "message", diagnostic->message);
	json_out_item(&findings->array, object);
}

int command_lint(const struct command_line *line)
{
	const char *directory = database_directory(line->database.events_dir);
	const char *const *places =
		line->operand_count ? (const char *const *)line->operands : &directory;
	size_t count = line->operand_count ? line->operand_count : 1;
	struct findings findings = { .json = line->json, .array = { .stream = stdout } };
	const char **roots = heap_zeroed(count + 1, sizeof(char *));
	struct load_options options = { .cpus = &line->database.cpu,
					.cpu_count = line->database.cpu != NULL,
					.include_roots = roots,
					.lint = true,
					.no_descriptions = true,
					.report = report,
					.context = &findings };
	bool unreadable = false;

	if (!*places)
		cli_fail(CLI_TROUBLE, "name a directory of event files");
	roots[0] = loading_installed_events();
	options.include_root_count = roots[0] != NULL;
	for (size_t i = 0; i < count; i++)
		roots[options.include_root_count++] = places[i];
	/* One by one, since together a later place would hide an earlier one's CPUs. */
	for (size_t i = 0; i < count; i++) {
		struct load_result result;
		enum load_status status = load_database(&places[i], 1, &options, &result);

		if (status == LOAD_UNREADABLE)
			unreadable = true;
		else
			loading_require_verdict(status, &places[i], 1, &result);
		free(result.db);
	}
	free(roots);

	if (line->json)
		json_out_end(&findings.array);
	else if (findings.errors || findings.warnings)
		cli_message("%zu error%s, %zu warning%s", findings.errors,
			    findings.errors == 1 ? "" : "s", findings.warnings,
			    findings.warnings == 1 ? "" : "s");
	if (unreadable)
		return CLI_TROUBLE;
	return findings.errors || (line->werror && findings.warnings) ? CLI_NO : CLI_YES;
}
