#include "selection.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "heap.h"
#include "specs.h"
#include "system.h"

#define FALLBACK_SPEC "CPU_CLOCK:1000000"

enum { DEFAULT_FREQUENCY = 1000, MOST_EVENTS = 4096 };

void selection_add_note(struct selection *selection, char *note)
{
	char *earlier = selection->notes;

	selection->notes = heap_format("%s%s%s", earlier ? earlier : "", earlier ? "\n" : "", note);
	free(earlier);
	free(note);
}

void selection_print_notes(const struct selection *selection)
{
	for (const char *line = selection->notes; line && *line; line += *line == '\n') {
		int length = (int)strcspn(line, "\n");

		cli_message("%.*s", length, line);
		line += length;
	}
}

bool selected_event_is_clock(const struct selected_event *event)
{
	return event->attr.type == PERF_TYPE_SOFTWARE &&
	       (event->attr.config == PERF_COUNT_SW_CPU_CLOCK ||
		event->attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

const char *selected_event_unit(const struct selected_event *event)
{
	return selected_event_is_clock(event) ? "nanoseconds" : "count";
}

static const struct pmudb_cpu *generic_cpu(void)
{
	return pmudb_find_cpu(pmudb_tables(), "linux/generic");
}

/* The kernel's own names serve on any CPU that lacks them. */
static const struct pmudb_cpu *cpu_for(const struct pmudb_cpu *cpu, const char *spec)
{
	char *name = heap_check(strndup(spec, strcspn(spec, ":")));
	bool generic = !pmudb_find_event(cpu, name) && pmudb_find_event(generic_cpu(), name);

	free(name);
	return generic ? generic_cpu() : cpu;
}

static bool gives_modes(const char *spec)
{
	for (int field = 0; field < 3 && spec; field++)
		spec = strchr(spec + 1, ':');
	return spec && spec[1] && spec[1] != ':';
}

static bool is_kernel_forbidden(void)
{
	const struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					      .config = PERF_COUNT_SW_DUMMY };

	return perf_probe(&attr) == EACCES;
}

static bool is_repeated(const struct selection *selection, const struct pmudb_request *request)
{
	for (size_t i = 0; i < selection->count; i++)
		if (spec_same(&selection->events[i].request, request))
			return true;
	return false;
}

static char *add_spec(struct selection *selection, const struct pmudb_cpu *cpu, const char *spec,
		      const struct selection_request *asked)
{
	struct pmudb_request request;
	enum pmudb_status status = pmudb_parse_spec(cpu, spec, strlen(spec), &request);

	if (status != PMUDB_OK)
		return spec_problem(cpu, spec, strlen(spec), status, &request);
	if (!asked->sampling || (!asked->specs && asked->frequency))
		request.count = 0;
	if (!(asked->specs && gives_modes(spec)) && is_kernel_forbidden()) {
		request.kernel = false;
		selection->narrowed = true;
	}
	if (is_repeated(selection, &request))
		return NULL;
	selection->events = arena_resize(HEAP, selection->events, selection->count + 1,
					 sizeof(*selection->events));
	selection->events[selection->count++] = (struct selected_event){
		.name = spec_label(cpu, &request), .cpu = cpu, .request = request
	};
	return NULL;
}

static char *add_specs(struct selection *selection, const char *specs,
		       const struct selection_request *asked)
{
	char *error = NULL;
	const char *start;

	for (size_t length; !error && (length = spec_next(&specs, &start));) {
		char *spec = heap_check(strndup(start, length));

		error = selection->count == MOST_EVENTS
				? heap_format("more than %d events", MOST_EVENTS)
				: add_spec(selection, cpu_for(selection->cpu, spec), spec, asked);
		free(spec);
	}
	return error || selection->count ? error : heap_format("no event was named");
}

/* A raw code means something else on every other CPU, and the kernel would count that. */
static char *check_host(struct selection *selection, bool forced)
{
	const struct pmudb_cpu *cpu = selection->cpu;
	bool raw = false;

	for (size_t i = 0; i < selection->count; i++)
		raw |= !pmudb_has(selection->events[i].cpu, PMUDB_HAS_PERF_TYPES);
	if (!raw)
		return NULL;

	char *cpuinfo = system_read("/proc/cpuinfo");
	const struct pmudb_cpu *host =
		cpuinfo ? pmudb_detect_cpu(pmudb_of(cpu), cpuinfo, strlen(cpuinfo)) : NULL;
	const char *id = pmudb_text(cpu, cpu->id);

	free(cpuinfo);
	if (host == cpu)
		return NULL;
	if (!forced && (host || cpu->detect))
		return heap_format("this machine is not %s, so that CPU's codes would count "
				   "something else; if it is, add --force-cpu",
				   id);
	selection_add_note(selection, heap_format("this machine was not recognised as %s; if it is "
						  "not, the codes count something else",
						  id));
	return NULL;
}

static char *set_frequencies(struct selection *selection, uint64_t frequency)
{
	uint64_t highest = (uint64_t)system_setting("perf_event_max_sample_rate");

	if (highest && frequency > highest)
		return heap_format("%" PRIu64 " samples a second is above "
				   "kernel.perf_event_max_sample_rate, which is %" PRIu64,
				   frequency, highest);
	if (!frequency)
		frequency = highest && highest < DEFAULT_FREQUENCY ? highest : DEFAULT_FREQUENCY;
	for (size_t i = 0; i < selection->count; i++) {
		struct perf_event_attr *attr = &selection->events[i].attr;

		if (!attr->sample_period) {
			attr->freq = 1;
			attr->sample_freq = frequency;
		}
	}
	return NULL;
}

/* Try each event alone. Sets *@absent if one fails for want of hardware. */
static char *probe(struct selection *selection, bool *absent)
{
	for (size_t i = 0; i < selection->count; i++) {
		struct selected_event *event = &selection->events[i];
		int error = perf_probe(&event->attr);

		if (error) {
			*absent = error != EACCES && error != EPERM;
			return perf_explain(event->name, error);
		}
	}
	if (selection->narrowed)
		selection_add_note(selection,
				   heap_format("measuring user mode only: kernel mode needs "
					       "root, or kernel.perf_event_paranoid at 1"));
	return NULL;
}

static char *prepare(struct selection *selection, const struct selection_request *asked,
		     bool *absent)
{
	const struct pmudb_options options = { .per_task = asked->per_task,
					       .sampling = asked->sampling };
	char *error = check_host(selection, asked->force_cpu);

	if (error)
		return error;
	error = selection_plan(selection, &options);
	*absent = error;
	if (!error && asked->sampling)
		error = set_frequencies(selection, asked->frequency);
	return error ? error : probe(selection, absent);
}

static char *fall_back(struct selection *selection, const struct selection_request *asked)
{
	const struct pmudb_cpu *cpu = selection->cpu;
	char *note = heap_format("%s is not available on this machine; using the CPU clock "
				 "(CPU_CLOCK) instead",
				 selection->events[0].name);
	bool absent;

	selection_free(selection);
	selection->cpu = cpu;
	selection_add_note(selection, note);

	char *error = add_spec(selection, generic_cpu(), FALLBACK_SPEC, asked);

	return error ? error : prepare(selection, asked, &absent);
}

char *selection_make(struct selection *selection, const struct selection_request *request)
{
	const struct pmudb_cpu *cpu = database_open_cpu(&request->database);
	const char *usual = cpu->default_spec ? pmudb_text(cpu, cpu->default_spec) : "CYCLES";
	bool absent = false;

	*selection = (struct selection){ .cpu = cpu };

	char *error = add_specs(selection, request->specs ? request->specs : usual, request);

	if (!error)
		error = prepare(selection, request, &absent);
	if (!absent || request->specs)
		return error;
	free(error);
	return fall_back(selection, request);
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->count; i++) {
		free(selection->events[i].name);
		free(selection->events[i].cores.items);
	}
	free(selection->events);
	free(selection->open_order);
	free(selection->notes);
	memset(selection, 0, sizeof(*selection));
}
