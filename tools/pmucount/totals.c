#include "totals.h"

#include <inttypes.h>
#include <stdlib.h>

#include "measure/clock.h"
#include "utf8.h"

struct total total_of(const struct selected_event *event, struct reading reading)
{
	struct total total = { event, reading, reading.count };

	if (reading.running && reading.running < reading.enabled) {
		long double scaled =
			(long double)reading.count * reading.enabled / reading.running + 0.5L;

		total.scaled = scaled < (long double)UINT64_MAX ? (uint64_t)scaled : UINT64_MAX;
	}
	return total;
}

struct total total_advance(struct total *total, struct reading now)
{
	struct total part = total_of(total->event, reading_since(now, total->reading));
	struct total whole = total_of(total->event, now);

	/* An estimate can fall, which Prometheus would take for a restart. */
	if (whole.scaled < total->scaled)
		whole.scaled = total->scaled;
	*total = whole;
	return part;
}

bool total_is_unscheduled(const struct total *total)
{
	return total->reading.enabled && !total->reading.running;
}

static double share_of(const struct total *total)
{
	const struct reading *reading = &total->reading;

	return reading->enabled ? (double)reading->running / (double)reading->enabled : 1;
}

static const char *mode_of(const struct total *total)
{
	const struct perf_event_attr *attr = &total->event->attr;

	return attr->exclude_kernel ? "user" : attr->exclude_user ? "kernel" : "all";
}

void total_print_text(FILE *stream, const struct total *total, double seconds)
{
	const struct selected_event *event = total->event;

	if (seconds >= 0)
		fprintf(stream, "%10.3f ", seconds);
	if (total_is_unscheduled(total))
		fprintf(stream, "%20s  %s", "never scheduled", event->name);
	else
		fprintf(stream, "%20" PRIu64 "  %s", total->scaled, event->name);
	if (selected_event_is_clock(event))
		fputs("  (ns)", stream);
	if (event->attr.exclude_kernel || event->attr.exclude_user)
		fprintf(stream, "  (%s mode)", mode_of(total));
	if (total->reading.running && total->reading.running < total->reading.enabled)
		fprintf(stream, "  (scaled: counted %.1f%% of the time)", 100 * share_of(total));
	fputc('\n', stream);
}

static json_object *json_decimal(double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.6f", value);
	return json_object_new_double_s(value, text);
}

json_object *total_to_json(const struct total *total, double seconds)
{
	json_object *object = json_object_new_object();
	bool known = !total_is_unscheduled(total);

	if (seconds >= 0)
		json_out_set(object, "time", json_decimal(seconds));
	json_out_set(object, "name", json_out_text(total->event->name));
	json_out_set(object, "count", known ? json_object_new_uint64(total->scaled) : NULL);
	json_out_set(object, "raw_count",
		     known ? json_object_new_uint64(total->reading.count) : NULL);
	json_out_set(object, "time_enabled", json_object_new_uint64(total->reading.enabled));
	json_out_set(object, "time_running", json_object_new_uint64(total->reading.running));
	json_out_set(object, "share", json_decimal(share_of(total)));
	json_out_set(object, "unit", json_out_text(selected_event_unit(total->event)));
	json_out_set(object, "mode", json_out_text(mode_of(total)));
	json_out_set(object, "run", json_object_new_uint64(total->event->run));
	return object;
}

static void print_series(FILE *stream, const char *metric, const struct total *total)
{
	char *repaired = utf8_repair(total->event->name);

	fprintf(stream, "%s{event=\"", metric);
	for (const char *c = repaired ? repaired : total->event->name; *c; c++)
		fprintf(stream, *c == '"' || *c == '\\' ? "\\%c" : "%c", *c);
	fprintf(stream, "\",mode=\"%s\"} ", mode_of(total));
	free(repaired);
}

static void print_heading(FILE *stream, const char *metric, const char *help)
{
	fprintf(stream, "# HELP %s %s\n# TYPE %s counter\n", metric, help, metric);
}

static void print_times(FILE *stream, const struct total *totals, size_t count, bool running)
{
	const char *metric =
		running ? "pmu_event_running_seconds_total" : "pmu_event_enabled_seconds_total";

	print_heading(stream, metric,
		      running ? "Time for which the event had a counter."
			      : "Time for which the event was wanted.");
	for (size_t i = 0; i < count; i++) {
		uint64_t time = running ? totals[i].reading.running : totals[i].reading.enabled;

		print_series(stream, metric, &totals[i]);
		fprintf(stream, "%" PRIu64 ".%09" PRIu64 "\n", time / SECOND, time % SECOND);
	}
}

void totals_print_prometheus(FILE *stream, const struct total *totals, size_t count)
{
	static const char metric[] = "pmu_events_total";

	print_heading(stream, metric, "Events counted, scaled for time spent without a counter.");
	for (size_t i = 0; i < count; i++) {
		if (total_is_unscheduled(&totals[i]))
			continue;
		print_series(stream, metric, &totals[i]);
		fprintf(stream, "%" PRIu64 "\n", totals[i].scaled);
	}
	print_times(stream, totals, count, false);
	print_times(stream, totals, count, true);
}
