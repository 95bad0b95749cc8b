/* Reading specs: oprofile's, and perf's names, raw codes, modifiers and braces. */
#include <ctype.h>
#include <string.h>

#include "heap.h"
#include "kernel_events.h"
#include "machine.h"
#include "selector.h"
#include "specs.h"

#define SEPARATORS " \t\r\n,"

enum { MOST_EVENTS = 4096, MOST_PRECISE = 3 };

/* perf's letters after an event or a group. */
struct modifiers {
	bool user;
	bool kernel;
	unsigned precise;
};

const struct pmudb_cpu *selector_generic_cpu(void)
{
	return pmudb_find_cpu(pmudb_tables(), "linux/generic");
}

/* Linux's own names serve on any CPU that lacks them, and cover all the cores of a hybrid chip. */
size_t selector_find_tables(const struct selector *selector, name_test *has, const char *name,
			    const struct pmudb_cpu **cpus)
{
	const struct selection_request *request = selector->request;
	const struct pmudb_cpu *generic = selector_generic_cpu();
	size_t count = 0;

	for (size_t i = 0; i < request->cpu_count; i++)
		if (has(request->cpus[i], name))
			cpus[count++] = request->cpus[i];
	if (!generic || !has(generic, name) || (count && request->cpu_was_named))
		return count;
	if (count && request->cpu_count == 1 && machine_core_kinds()->count < 2)
		return count;
	cpus[0] = generic;
	return 1;
}

char *selector_qualify(const struct selector *selector, const struct pmudb_cpu *cpu, char *name)
{
	if (selector->request->cpu_count < 2 || pmudb_has(cpu, PMUDB_HAS_PERF_TYPES))
		return name;

	const char *id = pmudb_text(cpu, cpu->id);
	char *qualified = heap_format("%s@%s", name, strchr(id, '/') ? strrchr(id, '/') + 1 : id);

	free(name);
	return qualified;
}

static bool is_same(const struct selected_event *a, const struct selected_event *b)
{
	if (a->cpu || b->cpu)
		return a->cpu == b->cpu && spec_same(&a->request, &b->request);
	return strcmp(a->name, b->name) == 0 && memcmp(&a->attr, &b->attr, sizeof(a->attr)) == 0;
}

/* Take over @event, whose request holds its modes even if it is from no table. */
static size_t add_event(struct selector *selector, struct selected_event *event, bool modes_given)
{
	if (!modes_given && machine_forbids_kernel()) {
		event->request.kernel = false;
		selector->selection->narrowed = true;
	}
	if (!selector->request->sampling)
		event->attr.sample_period = event->request.count = 0;
	event->attr.exclude_user = !event->request.user;
	event->attr.exclude_kernel = event->attr.exclude_hv = !event->request.kernel;
	VECTOR_EACH(known, selector->events) {
		if (is_same(known, event)) {
			selected_event_free(event);
			return known->original;
		}
	}
	event->original = selector->events.count;
	*VECTOR_ADD(HEAP, selector->events) = *event;
	return event->original;
}

size_t selector_add_request(struct selector *selector, const struct pmudb_cpu *cpu,
			    const struct pmudb_request *request, bool modes_given)
{
	const uint16_t scale = pmudb_traits_of(cpu, request->event)->scale;
	struct selected_event event = {
		.name = selector_qualify(selector, cpu, spec_label(cpu, request)),
		.cpu = cpu,
		.request = *request,
		.scale = scale ? scale : 1,
	};

	return add_event(selector, &event, modes_given);
}

static bool take_modifiers(const char *letters, size_t length, struct modifiers *modifiers)
{
	if (!length || strspn(letters, "ukp") < length)
		return false;
	for (size_t i = 0; i < length; i++) {
		modifiers->user |= letters[i] == 'u';
		modifiers->kernel |= letters[i] == 'k';
		modifiers->precise += letters[i] == 'p' && modifiers->precise < MOST_PRECISE;
	}
	return true;
}

/* Returns whether they name any mode. */
static bool set_modes(struct pmudb_request *request, const struct modifiers *modifiers)
{
	if (!modifiers->user && !modifiers->kernel)
		return false;
	request->user = modifiers->user;
	request->kernel = modifiers->kernel;
	return true;
}

static bool gives_modes(const char *spec)
{
	for (int field = 0; field < 3 && spec; field++)
		spec = strchr(spec + 1, ':');
	return spec && spec[1] && spec[1] != ':';
}

static bool has_event(const struct pmudb_cpu *cpu, const char *name)
{
	struct pmudb_request request;

	return spec_find_event(cpu, name) ||
	       pmudb_parse_raw_spec(cpu, name, strlen(name), &request) == PMUDB_OK;
}

/* One spec on its way to being one event, or one for each kind of core. */
struct spec_job {
	struct selector *selector;
	struct modifiers modifiers;
	struct event_set *set; /* Or NULL. */
	bool by_default;
};

static void finish_job(const struct spec_job *job, size_t number)
{
	if (job->modifiers.precise && job->selector->request->sampling)
		job->selector->events.items[number].attr.precise_ip = job->modifiers.precise & 3;
	if (job->set)
		*VECTOR_ADD(HEAP, job->set->members) = (int)number;
}

/* ocount takes "NAME:N" for a unit mask. Ignoring N as a count would count another event. */
static char *refuse_mask_as_count(const struct pmudb_cpu *cpu, const char *spec,
				  const struct pmudb_request *request)
{
	const char *field = strchr(spec, ':');

	if (!request->count || strchr(field + 1, ':'))
		return NULL;

	char *masked = heap_format("%.*s:0%s", (int)(field - spec), spec, field);
	struct pmudb_request other;
	char *error = NULL;

	if (pmudb_parse_spec(cpu, masked, strlen(masked), &other) == PMUDB_OK &&
	    other.unit_mask != request->unit_mask)
		error = heap_format("%s has a sampling count, which counting does not use; for "
				    "that unit mask, write %s",
				    spec, masked);
	free(masked);
	return error;
}

static char *add_from_table(const struct spec_job *job, const struct pmudb_cpu *cpu,
			    const char *name, const char *fields)
{
	const struct pmudb_event *event =
		pmudb_find_event(cpu, name) ? NULL : spec_find_event(cpu, name);
	char *spec = heap_format("%s%s", event ? spec_name(cpu, event) : name, fields);
	struct pmudb_request request;
	enum pmudb_status status = pmudb_parse_raw_spec(cpu, spec, strlen(spec), &request);
	char *error = status ? spec_problem(cpu, spec, strlen(spec), status, &request) : NULL;

	if (!error && !job->by_default && !job->selector->request->sampling && *fields)
		error = refuse_mask_as_count(cpu, spec, &request);
	if (!error) {
		bool modes_given = set_modes(&request, &job->modifiers) ||
				   (!job->by_default && gives_modes(spec));

		if (job->by_default && job->selector->request->frequency)
			request.count = 0;
		finish_job(job, selector_add_request(job->selector, cpu, &request, modes_given));
	}
	free(spec);
	return error;
}

/* Sets *@known to false if the kernel has no such event either. */
static char *add_from_kernel(const struct spec_job *job, const char *spec, bool *known)
{
	struct selected_event event = { .name = heap_copy(spec),
					.request = { .kernel = true, .user = true },
					.scale = 1 };
	char *qualified = strchr(spec, '/') ? heap_copy(spec) : kernel_event_qualify(spec);
	char *error = qualified ? kernel_event_parse(&event, qualified) : NULL;

	*known = qualified || kernel_event_find_tracepoint(&event, spec);
	free(qualified);
	if (error || !*known)
		selected_event_free(&event);
	else
		finish_job(job, add_event(job->selector, &event,
					  set_modes(&event.request, &job->modifiers)));
	return error;
}

/* The third field is a unit mask, which may have any name. */
static void cut_modifiers(struct spec_job *job, char *spec)
{
	char *slash = strrchr(spec, '/');
	char *colon = strrchr(slash ? slash : spec, ':');
	char *letters = colon ? colon + 1 : slash ? slash + 1 : NULL;
	struct pmudb_request request;

	if (!letters || pmudb_parse_spec(job->selector->request->cpus[0], spec, strlen(spec),
					 &request) == PMUDB_OK)
		return;
	if (take_modifiers(letters, strlen(letters), &job->modifiers))
		*(colon ? colon : letters) = '\0';
}

static bool is_time(const char *spec)
{
	return strcmp(spec, "duration_time") == 0 || strcmp(spec, "user_time") == 0 ||
	       strcmp(spec, "system_time") == 0;
}

static char *add_spec(struct spec_job job, char *spec)
{
	struct selector *selector = job.selector;
	const struct pmudb_cpu *cpus[MOST_CORE_KINDS];

	if (selector->events.count >= MOST_EVENTS)
		return heap_format("more than %d events", MOST_EVENTS);
	if (!selector->request->sampling && is_time(spec)) {
		selector->selection->timed = true;
		return NULL;
	}
	cut_modifiers(&job, spec);

	char *name = heap_check(strndup(spec, strcspn(spec, ":")));
	size_t count = selector_find_tables(selector, has_event, name, cpus);
	bool known = true;
	char *error = count ? NULL : add_from_kernel(&job, spec, &known);

	/* A count is a number. Otherwise the table says what is wrong, and what might be meant. */
	if (!known && spec[strlen(name)] && isalpha((unsigned char)spec[strlen(name) + 1]))
		error = heap_format(
			"there is no event '%s', and no tracepoint '%s' in " TRACEPOINTS, name,
			spec);
	else if (!known)
		cpus[count++] = selector->request->cpus[0];
	for (size_t i = 0; !error && i < count; i++)
		error = add_from_table(&job, cpus[i], name, spec + strlen(name));
	free(name);
	return error;
}

/* Between two slashes, commas separate a PMU's terms. */
static size_t spec_length(const char *text)
{
	size_t length = strcspn(text, SEPARATORS "{}/");
	const char *slash = text[length] == '/' ? strchr(text + length + 1, '/') : NULL;

	length = slash ? (size_t)(slash - text) : length;
	return length + strcspn(text + length, SEPARATORS "{}");
}

/* Look ahead from the opening brace at @text for what follows the closing one. */
static char *open_braces(struct spec_job *job, const char *text, const char **after)
{
	const char *end = text + 1 + strcspn(text + 1, "{}");

	if (*end != '}')
		return heap_format("a '{' needs its '}', and braces do not nest");

	const size_t length = spec_length(++end);

	if (length && !(*end == ':' && take_modifiers(end + 1, length - 1, &job->modifiers)))
		return heap_format("only :u, :k or :p may follow a '}'");
	*after = end + length;
	job->set = VECTOR_ADD(HEAP, job->selector->sets);
	*job->set = (struct event_set){ .required = true };
	return NULL;
}

char *selector_add_specs(struct selector *selector, const char *specs, bool by_default)
{
	const struct spec_job plain = { .selector = selector, .by_default = by_default };
	struct spec_job job = plain;
	const char *after_braces = specs;
	char *error = NULL;

	while (!error && *(specs += strspn(specs, SEPARATORS))) {
		if (*specs == '{') {
			error = open_braces(&job, specs++, &after_braces);
		} else if (*specs == '}') {
			error = job.set ? NULL : heap_format("a '}' has no '{'");
			specs = after_braces;
			job = plain;
		} else {
			char *spec = heap_check(strndup(specs, spec_length(specs)));

			specs += strlen(spec);
			error = add_spec(job, spec);
			free(spec);
		}
	}
	return error;
}
