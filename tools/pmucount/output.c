#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "formats.h"
#include "output_file.h"

static _Noreturn void fail_to_write(void)
{
	cli_fail(CLI_TROUBLE, "cannot write to standard error: %s", strerror(errno));
}

/* Standard error gets a stream with a buffer. A small system may have no /dev/stderr. */
void count_output_open(struct count_output *output)
{
	if (output->to_stderr)
		output->stream = fdopen(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO), "w");
	else
		output->stream = (output->file = output_file_open(output->path))->stream;
	if (!output->stream)
		fail_to_write();
}

static void commit(struct count_output *output)
{
	if (output->file)
		output_file_commit(output->file);
	else if (output->stream && (ferror(output->stream) || fclose(output->stream) != 0))
		fail_to_write();
	output->file = NULL;
	output->stream = NULL;
}

/* An estimate can fall, which Prometheus would take for a restart. */
static void keep_from_falling(struct results *totals, const struct results *earlier)
{
	const struct result *before = earlier->items;
	const struct result *end = earlier->count ? before + earlier->count : before;

	VECTOR_EACH(total, *totals) {
		if (before == end || before->name != total->name || before->cpu != total->cpu)
			continue;
		if (total->value < before->value)
			total->value = before->value;
		before++;
	}
}

static void replace_file(struct count_output *output, const struct results *latest,
			 struct results *totals)
{
	const struct results earlier = output->published;

	if (!output->stream)
		count_output_open(output);
	keep_from_falling(totals, &earlier);
	print_prometheus(output->stream, totals, latest);
	commit(output);
	output->published = *totals;
	*totals = earlier;
}

bool count_output_print(struct count_output *output, struct results latest, struct results totals,
			double seconds)
{
	if (output->format == FORMAT_CSV && !output->started)
		print_csv_heading(output->stream);
	output->started = true;
	if (output->format == FORMAT_TEXT)
		print_text(output->stream, &latest, seconds);
	else if (output->format == FORMAT_JSON)
		print_json(output->stream, &latest, seconds, &output->json_count);
	else if (output->format == FORMAT_CSV)
		print_csv(output->stream, &latest, seconds);
	else
		replace_file(output, &latest, &totals);
	results_free(&latest);
	results_free(&totals);
	return !output->stream || isnan(seconds) || fflush(output->stream) == 0;
}

void count_output_close(struct count_output *output)
{
	if (output->format == FORMAT_JSON)
		print_json_end(output->stream, output->json_count);
	commit(output);
	results_free(&output->published);
}
