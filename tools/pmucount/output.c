#include "output.h"

#include <math.h>

#include "formats.h"
#include "output_file.h"

void count_output_open(struct count_output *output)
{
	output->file = output_file_open(output->path);
	output->json.stream = output->file->stream;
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

	if (!output->file)
		count_output_open(output);
	keep_from_falling(totals, &earlier);
	print_prometheus(output->file->stream, totals, latest);
	output_file_commit(output->file);
	output->file = NULL;
	output->published = *totals;
	*totals = earlier;
}

bool count_output_print(struct count_output *output, struct results latest, struct results totals,
			double seconds)
{
	if (output->format == FORMAT_CSV && !output->started)
		print_csv_heading(output->file->stream);
	output->started = true;
	if (output->format == FORMAT_TEXT)
		print_text(output->file->stream, &latest, seconds);
	else if (output->format == FORMAT_JSON)
		print_json(&output->json, &latest, seconds);
	else if (output->format == FORMAT_CSV)
		print_csv(output->file->stream, &latest, seconds);
	else
		replace_file(output, &latest, &totals);
	results_free(&latest);
	results_free(&totals);
	return !output->file || isnan(seconds) || fflush(output->file->stream) == 0;
}

void count_output_close(struct count_output *output)
{
	if (output->format == FORMAT_JSON)
		json_out_end(&output->json);
	if (output->file)
		output_file_commit(output->file);
	results_free(&output->published);
}
