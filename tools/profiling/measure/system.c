#include "system.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "heap.h"

enum { HIGHEST_CPU = 65535 };

int number_compare(const void *left, const void *right)
{
	return COMPARE(*(const int *)left, *(const int *)right);
}

bool number_list_has(const struct number_list *list, int number)
{
	VECTOR_EACH(item, *list)
		if (*item == number)
			return true;
	return false;
}

void number_list_keep(struct number_list *list, const struct number_list *wanted)
{
	size_t kept = 0;

	VECTOR_EACH(item, *list)
		if (number_list_has(wanted, *item))
			list->items[kept++] = *item;
	list->count = kept;
}

bool cpu_list_parse(struct number_list *cpus, const char *text)
{
	for (char *end; isdigit((unsigned char)*text); text = end + 1) {
		unsigned long first = strtoul(text, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		if (!isdigit((unsigned char)end[-1]) || last < first || last > HIGHEST_CPU)
			return false;
		for (unsigned long cpu = first; cpu <= last; cpu++)
			*VECTOR_ADD(HEAP, *cpus) = (int)cpu;
		if (*end != ',')
			return !*end || *end == '\n';
	}
	return false;
}

char *system_online_cpus(struct number_list *cpus)
{
	static const char path[] = "/sys/devices/system/cpu/online";
	char *text = system_read("%s", path);
	bool known = text && cpu_list_parse(cpus, text);

	free(text);
	return known ? NULL : heap_format("cannot read the CPUs in %s; is /sys mounted?", path);
}

void system_list_tasks(struct number_list *tasks, const char *directory)
{
	DIR *entries = opendir(directory);

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (isdigit((unsigned char)entry->d_name[0]))
			*VECTOR_ADD(HEAP, *tasks) = (int)strtol(entry->d_name, NULL, 10);
	closedir(entries);
}

char *system_read(const char *format, ...)
{
	char path[512];
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t capacity = 0;

	if (!file)
		return NULL;
	if (getdelim(&text, &capacity, '\0', file) < 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

long system_setting(const char *name)
{
	char *text = system_read("/proc/sys/kernel/%s", name);
	long value = text ? strtol(text, NULL, 10) : 0;

	free(text);
	return value;
}

int perf_open_with(const struct perf_event_attr *attr, int pid, int cpu, int group,
		   unsigned long flags)
{
	struct perf_event_attr sized = *attr;

	sized.size = sizeof(sized);
	return (int)syscall(SYS_perf_event_open, &sized, pid, cpu, group,
			    flags | PERF_FLAG_FD_CLOEXEC);
}

int perf_open(const struct perf_event_attr *attr, int pid, int cpu, int group)
{
	return perf_open_with(attr, pid, cpu, group, 0);
}

int perf_probe_on(const struct perf_event_attr *attr, int pid, int cpu)
{
	struct perf_event_attr idle = *attr;

	idle.disabled = 1;

	int fd = perf_open(&idle, pid, cpu, -1);

	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

int perf_probe(const struct perf_event_attr *attr)
{
	return perf_probe_on(attr, 0, -1);
}

static bool means_no_counter(int error)
{
	return error == ENOENT || error == ENODEV || error == ENXIO;
}

const char *perf_cause(int error)
{
	if (means_no_counter(error))
		return "this machine has no counter for it";
	switch (error) {
	case EACCES:
	case EPERM:
		return "permission denied";
	case EOPNOTSUPP:
		return "this machine's PMU cannot interrupt, or cannot tell kernel from user mode";
	case EINVAL:
		return "the kernel's PMU driver refuses it";
	case EBUSY:
		return "another program has the PMU to itself";
	case EMFILE:
		return "too many open files; raise the limit (ulimit -n)";
	case ENOSYS:
		return "this kernel was built without CONFIG_PERF_EVENTS";
	default:
		return strerror(error);
	}
}

char *perf_explain(const char *name, int error)
{
	if (error != EACCES && error != EPERM)
		return heap_format("cannot open %s: %s%s", name, perf_cause(error),
				   means_no_counter(error)
					   ? " (a virtual machine often has no PMU; "
					     "CPU_CLOCK works everywhere)"
					   : "");
	return heap_format("cannot open %s: permission denied. kernel.perf_event_paranoid is %ld; "
			   "without CAP_PERFMON, your own processes need 2 or less, kernel mode 1, "
			   "and the whole system 0",
			   name, system_setting("perf_event_paranoid"));
}
