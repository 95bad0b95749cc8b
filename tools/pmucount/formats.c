#include "formats.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "measure/clock.h"
#include "metric_list.h"
#include "printable.h"

struct number_text {
	char text[48];
};

/* "" where there is no value. Counts are whole, unless their scale makes them fractions. */
static const char *value_text(const struct result *result, struct number_text *buffer)
{
	const double scale = result->event ? result->event->scale : 1;
	const bool whole = result->kind != RESULT_METRIC && scale == floor(scale);

	if (isnan(result->value))
		return "";
	snprintf(buffer->text, sizeof(buffer->text), whole ? "%.0Lf" : "%.10Lg", result->value);
	return buffer->text;
}

static const char *decimal_text(double value, struct number_text *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%.6f", value);
	return isfinite(value) ? buffer->text : "";
}

static double share_of(const struct reading *reading)
{
	return reading->enabled ? (double)reading->running / (double)reading->enabled : 1;
}

static const char *mode_of(const struct result *result)
{
	const struct selected_event *event = result->event;

	if (event && event->attr.exclude_kernel)
		return "user";
	return event && event->attr.exclude_user ? "kernel" : "all";
}

static void print_event_text(FILE *stream, const struct result *result)
{
	const struct selected_event *event = result->event;
	const char *absence = event->problem ? "unavailable" : result->reason;
	const struct reading *reading = &result->reading;
	struct number_text value;

	printable_print(stream, "%20s  %s", absence ? absence : value_text(result, &value),
			result->name);
	if (event->problem) {
		printable_print(stream, "  (%s)", result->reason);
		return;
	}
	if (selected_event_is_clock(event) || event->unit)
		printable_print(stream, "  (%s)", event->unit ? event->unit : "ns");
	if (event->attr.exclude_kernel || event->attr.exclude_user)
		fprintf(stream, "  (%s mode)", mode_of(result));
	if (reading->running && reading->running < reading->enabled)
		fprintf(stream, "  (scaled: counted %.1f%% of the time)", 100 * share_of(reading));
}

static void print_metric_text(FILE *stream, const struct result *result)
{
	const struct pmudb_value value = { .value = (double)result->value,
					   .reason = result->reason ? PMUDB_REASON_MISSING : 0 };
	const char *remark = result->reason ? result->reason : result->unit;
	char text[METRIC_TEXT_BYTES];

	printable_print(stream, "%20s  %s", metric_value_text(value, text), result->name);
	if (*remark)
		printable_print(stream, "  (%s)", remark);
	if (result->accuracy && !result->reason)
		fprintf(stream, "  (%s)", result->accuracy);
}

void print_text(FILE *stream, const struct results *results, double seconds)
{
	const bool per_cpu = results->count && results->items[0].cpu != ALL_CPUS;

	VECTOR_EACH(result, *results) {
		if (!isnan(seconds))
			fprintf(stream, "%10.3f ", seconds);
		if (result->cpu != ALL_CPUS)
			fprintf(stream, "CPU%-4d ", result->cpu);
		else if (per_cpu)
			fputs("all     ", stream);
		if (result->kind == RESULT_EVENT)
			print_event_text(stream, result);
		else if (result->kind == RESULT_METRIC)
			print_metric_text(stream, result);
		else
			fprintf(stream, "%20.6Lf  %s  (s)", result->value / SECOND, result->name);
		if (isfinite(result->spread))
			fprintf(stream, "  (+- %.2f%%)", result->spread);
		fputc('\n', stream);
	}
}

/* Printable and in quotes, with @escape before each quote and each @escape. */
static void print_quoted(FILE *stream, const char *text, char escape)
{
	fputc('"', stream);
	for (size_t length; *text; text += length) {
		length = strcspn(text + 1, (char[]){ '"', '\t', escape, '\0' }) + 1;
		if (*text == '"' || *text == escape)
			fputc(escape, stream);
		if (*text == '\t')
			fputc(' ', stream);
		printable_write(stream, text + (*text == '\t'), length - (*text == '\t'));
	}
	fputc('"', stream);
}

/* JSON's objects here are flat, and a board then needs no library for them. */
static void print_json_text(FILE *stream, const char *key, const char *text)
{
	if (!text)
		return;
	fprintf(stream, ",\"%s\":", key);
	print_quoted(stream, text, '\\');
}

static void print_json_number(FILE *stream, const char *key, const char *text)
{
	fprintf(stream, ",\"%s\":%s", key, *text ? text : "null");
}

static void print_json_reading(FILE *stream, const struct result *result)
{
	const struct reading *reading = &result->reading;
	struct number_text text;

	snprintf(text.text, sizeof(text.text), "%" PRIu64, reading->count);
	print_json_number(stream, "raw_count", result->reason ? "" : text.text);
	fprintf(stream, ",\"time_enabled\":%" PRIu64 ",\"time_running\":%" PRIu64, reading->enabled,
		reading->running);
	print_json_number(stream, "share",
			  decimal_text(result->reason ? 0 : share_of(reading), &text));
	print_json_text(stream, "mode", mode_of(result));
	fprintf(stream, ",\"run\":%" PRIu32, result->event->run);
}

void print_json(FILE *stream, const struct results *results, double seconds, size_t *count)
{
	VECTOR_EACH(result, *results) {
		const bool metric = result->kind == RESULT_METRIC;
		struct number_text text;

		fputs((*count)++ ? ",\n{" : "[\n{", stream);
		if (!isnan(seconds))
			fprintf(stream, "\"time\":%s,", decimal_text(seconds, &text));
		if (result->cpu != ALL_CPUS)
			fprintf(stream, "\"cpu\":%d,", result->cpu);
		fputs(metric ? "\"metric\":" : "\"name\":", stream);
		print_quoted(stream, result->name, '\\');
		print_json_number(stream, metric ? "value" : "count", value_text(result, &text));
		print_json_text(stream, "unit", result->unit);
		if (result->event)
			print_json_reading(stream, result);
		print_json_text(stream, "reason", result->reason);
		print_json_text(stream, "accuracy", result->accuracy);
		if (isfinite(result->spread))
			print_json_number(stream, "spread", decimal_text(result->spread, &text));
		fputc('}', stream);
	}
}

void print_json_end(FILE *stream, size_t count)
{
	fputs(count ? "\n]\n" : "[]\n", stream);
}

static void print_field(FILE *stream, const char *text, char end)
{
	if (strpbrk(text, "\",\r\n"))
		print_quoted(stream, text, '"');
	else
		printable_write(stream, text, strlen(text));
	fputc(end, stream);
}

void print_csv_heading(FILE *stream)
{
	fputs("time,cpu,kind,name,value,unit,mode,share,spread,reason\n", stream);
}

void print_csv(FILE *stream, const struct results *results, double seconds)
{
	static const char *const kinds[] = { "event", "time", "metric" };
	struct number_text text;

	VECTOR_EACH(result, *results) {
		const bool counted = result->event && !result->reason;

		print_field(stream, decimal_text(seconds, &text), ',');
		if (result->cpu != ALL_CPUS)
			fprintf(stream, "%d", result->cpu);
		fprintf(stream, ",%s,", kinds[result->kind]);
		print_field(stream, result->name, ',');
		print_field(stream, value_text(result, &text), ',');
		print_field(stream, result->unit, ',');
		print_field(stream, result->event ? mode_of(result) : "", ',');
		print_field(stream, decimal_text(counted ? share_of(&result->reading) : NAN, &text),
			    ',');
		print_field(stream, decimal_text(result->spread, &text), ',');
		print_field(stream, result->reason ? result->reason : "", '\n');
	}
}

static void print_series(FILE *stream, const char *family, const struct result *result,
			 const char *value)
{
	const bool metric = result->kind == RESULT_METRIC;

	fprintf(stream, "%s{%s=", family, metric ? "metric" : "event");
	print_quoted(stream, result->name, '\\');
	fputs(metric ? ",unit=" : ",mode=", stream);
	print_quoted(stream, metric ? result->unit : mode_of(result), '\\');
	if (result->cpu != ALL_CPUS)
		fprintf(stream, ",cpu=\"%d\"", result->cpu);
	fprintf(stream, "} %s\n", value);
}

static void print_heading(FILE *stream, const char *family, const char *type, const char *help)
{
	fprintf(stream, "# HELP %s %s\n# TYPE %s %s\n", family, help, family, type);
}

static void print_values(FILE *stream, const struct results *results, bool metrics)
{
	const char *family = metrics ? "pmu_metric" : "pmu_events_total";
	struct number_text text;
	bool first = true;

	VECTOR_EACH(result, *results) {
		if ((result->kind == RESULT_METRIC) != metrics || result->reason)
			continue;
		if (first)
			print_heading(
				stream, family, metrics ? "gauge" : "counter",
				metrics ? "A metric over the latest interval."
					: "Events counted, scaled for time spent without a counter.");
		first = false;
		print_series(stream, family, result, value_text(result, &text));
	}
}

static void print_times(FILE *stream, const struct results *results, bool running)
{
	const char *family =
		running ? "pmu_event_running_seconds_total" : "pmu_event_enabled_seconds_total";
	struct number_text text;

	print_heading(stream, family, "counter",
		      running ? "Time for which the event had a counter."
			      : "Time for which the event was wanted.");
	VECTOR_EACH(result, *results) {
		const uint64_t time = running ? result->reading.running : result->reading.enabled;

		snprintf(text.text, sizeof(text.text), "%" PRIu64 ".%09" PRIu64, time / SECOND,
			 time % SECOND);
		if (result->event && !result->event->problem)
			print_series(stream, family, result, text.text);
	}
}

void print_prometheus(FILE *stream, const struct results *totals, const struct results *latest)
{
	print_values(stream, totals, false);
	print_times(stream, totals, false);
	print_times(stream, totals, true);
	print_values(stream, latest, true);
}
