#include "kernel_events.h"

#include <dirent.h>
#include <string.h>

#include "heap.h"
#include "machine.h"
#include "text_value.h"

/* The first line of a file of the PMU's, or NULL. Free it. */
static char *read_line(const char *pmu, const char *folder, const char *name, const char *suffix)
{
	char *text = system_read(PMU_DEVICES "/%s/%s/%s%s", pmu, folder, name, suffix);

	if (text)
		text[strcspn(text, "\n")] = '\0';
	return text;
}

static __u64 *field_named(struct perf_event_attr *attr, const char *name)
{
	if (strcmp(name, "config") == 0)
		return &attr->config;
	if (strcmp(name, "config1") == 0)
		return &attr->config1;
	if (strcmp(name, "config2") == 0)
		return &attr->config2;
	return strcmp(name, "period") == 0 ? &attr->sample_period : NULL;
}

/* Spread @value over the bits that @format names, as in "config:0-7,32-35". False if too wide. */
static bool deposit(struct perf_event_attr *attr, char *format, uint64_t value)
{
	__u64 *field = field_named(attr, strsep(&format, ":"));
	struct number_list bits = { 0 };

	if (field && format)
		cpu_list_parse(&bits, format);
	VECTOR_SORT(bits, number_compare);
	for (size_t i = 0; i < bits.count && bits.items[i] < 64; i++, value >>= 1)
		*field = (*field & ~(1ULL << bits.items[i])) | (value & 1) << bits.items[i];
	free(bits.items);
	return !value;
}

static char *set_term(struct selected_event *event, const char *pmu, const char *name,
		      const char *text)
{
	__u64 *field = field_named(&event->attr, name);
	uint64_t value = 1;

	if (text && strcmp(name, "name") == 0) {
		free(event->name);
		event->name = heap_copy(text);
		return NULL;
	}
	if (!text && *name == 'r' && !text_to_number(text_of(name + 1), 16, UINT64_MAX, &value)) {
		event->attr.config = value;
		return NULL;
	}
	if (text && text_to_number(text_of(text), 10, UINT64_MAX, &value))
		return heap_format("%s takes a number, not '%s'", name, text);
	if (field) {
		*field = value;
		return NULL;
	}

	char *format = read_line(pmu, "format", name, "");
	char *error = NULL;

	if (!format)
		error = heap_format("the PMU %s has no event or term '%s'; see " PMU_DEVICES "/%s",
				    pmu, name, pmu);
	else if (!deposit(&event->attr, format, value))
		error = heap_format("%s is too large for %s of the PMU %s", text ? text : "1", name,
				    pmu);
	free(format);
	return error;
}

/* A value of "?" is left to the user, who must give it among @given. */
static char *set_named_event(struct selected_event *event, const char *pmu, const char *name,
			     char *terms, const char *given)
{
	char *scale = read_line(pmu, "events", name, ".scale");
	char *error = NULL;

	event->scale = scale ? strtod(scale, NULL) : 1;
	free(scale);
	free(event->unit);
	event->unit = read_line(pmu, "events", name, ".unit");
	for (char *value; !error && (value = strsep(&terms, ","));) {
		const char *term = strsep(&value, "=");

		if (!value || *value != '?')
			error = set_term(event, pmu, term, value);
		else if (!strstr(given, term))
			error = heap_format("%s needs a value for %s", name, term);
	}
	return error;
}

char *kernel_event_parse(struct selected_event *event, const char *spec)
{
	char *pmu = heap_copy(spec);
	char *rest = pmu;
	struct pmu_device device = { 0 };
	char *error = NULL;

	strsep(&rest, "/");

	char *terms = strsep(&rest, "/");

	if (!rest || *rest || !*terms)
		error = heap_format("'%s' is not PMU/EVENT/ or PMU/TERM=VALUE,.../", spec);
	else if (!machine_find_device(pmu, &device))
		error = heap_format("this machine has no PMU '%s' in " PMU_DEVICES, pmu);
	event->attr.type = device.type;
	event->cores = device.cpus;
	event->shared = device.shared;
	for (char *value; !error && (value = strsep(&terms, ","));) {
		value += strspn(value, " ");

		const char *name = strsep(&value, "=");
		char *own_terms = value ? NULL : read_line(pmu, "events", name, "");

		error = own_terms ? set_named_event(event, pmu, name, own_terms, strchr(spec, '/'))
				  : set_term(event, pmu, name, value);
		free(own_terms);
	}
	free(pmu);
	return error;
}

bool kernel_event_find_tracepoint(struct selected_event *event, const char *spec)
{
	const int group = (int)strcspn(spec, ":");

	if (!spec[group])
		return false;

	char *id = system_read(TRACEPOINTS "/%.*s/%s/id", group, spec, spec + group + 1);

	if (!id)
		return false;
	event->attr.type = PERF_TYPE_TRACEPOINT;
	event->attr.config = strtoull(id, NULL, 10);
	free(id);
	return true;
}

char *kernel_event_qualify(const char *name)
{
	DIR *devices = opendir(PMU_DEVICES);
	char *spec = NULL;
	size_t found = 0;

	if (!devices)
		return NULL;
	for (const struct dirent *entry; (entry = readdir(devices));) {
		char *terms = read_line(entry->d_name, "events", name, "");

		if (terms && !found++)
			spec = heap_format("%s/%s/", entry->d_name, name);
		free(terms);
	}
	closedir(devices);
	if (found == 1)
		return spec;
	free(spec);
	return NULL;
}
