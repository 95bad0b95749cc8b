/*
 * Linked into copies of pmud and pmucount, this gives any machine a PMU, or takes its own away.
 *
 * Without $FAKE_PMU_LOG, hardware events do not exist. With it, they all count page faults, and
 * each one opened on a target is logged there as "CONFIG leader" or "CONFIG member". They have a
 * counter for $FAKE_PMU_SHARE percent of the time. Further settings model a driver:
 *
 * $FAKE_PMU_GUEST     "needed" or "refused": what it makes of exclude_guest
 * $FAKE_PMU_HYBRID    a CPU: the only big core, where alone a task's event for any CPU counts
 * $FAKE_PMU_BIG_ONLY  a config that the other cores lack
 * $FAKE_PMU_LACKS     a config that every core lacks
 * $FAKE_PMU_DETAILS   the log also has the type, config1 and the CPU
 * $FAKE_PMU_GROUP     the most events in a group
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

long real_syscall(long number, ...) __asm__("__real_syscall");
long fake_syscall(long number, ...) __asm__("__wrap_syscall");
ssize_t real_read(int fd, void *bytes, size_t size) __asm__("__real_read");
ssize_t fake_read(int fd, void *bytes, size_t size) __asm__("__wrap_read");
int real_close(int fd) __asm__("__real_close");
int fake_close(int fd) __asm__("__wrap_close");

enum { MOST_FDS = 1 << 16 };

static bool faked[MOST_FDS];

static long setting(const char *name)
{
	const char *text = getenv(name);

	return text ? strtol(text, NULL, 0) : -1;
}

/* The errno of a driver's refusal, or 0. */
static int refusal(const struct perf_event_attr *attr, int cpu, int group)
{
	static long group_size;
	const char *guest = getenv("FAKE_PMU_GUEST");
	const bool little = cpu >= 0 && cpu != setting("FAKE_PMU_HYBRID");

	if (!getenv("FAKE_PMU_LOG") || (long)attr->config == setting("FAKE_PMU_LACKS") ||
	    (little && (long)attr->config == setting("FAKE_PMU_BIG_ONLY")))
		return ENOENT;
	if (guest && strcmp(guest, attr->exclude_guest ? "refused" : "needed") == 0)
		return attr->exclude_guest ? EINVAL : EOPNOTSUPP;
	group_size = group < 0 ? 1 : group_size + 1;
	return getenv("FAKE_PMU_GROUP") && group_size > setting("FAKE_PMU_GROUP") ? EINVAL : 0;
}

static void log_event(const struct perf_event_attr *attr, int cpu, int group)
{
	FILE *log = fopen(getenv("FAKE_PMU_LOG"), "ae");

	if (!log)
		return;
	fprintf(log, "%#llx %s", (unsigned long long)attr->config, group < 0 ? "leader" : "member");
	if (getenv("FAKE_PMU_DETAILS"))
		fprintf(log, " %u %#llx %d", attr->type, (unsigned long long)attr->config1, cpu);
	fputc('\n', log);
	fclose(log);
}

static long open_event(struct perf_event_attr attr, int pid, int cpu, int group,
		       unsigned long flags)
{
	const bool hardware = attr.type != PERF_TYPE_SOFTWARE;

	if (hardware && (errno = refusal(&attr, cpu, group)))
		return -1;
	if (hardware && pid)
		log_event(&attr, cpu, group);
	if (hardware) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_PAGE_FAULTS;
		cpu = cpu < 0 ? (int)setting("FAKE_PMU_HYBRID") : cpu;
	}

	long fd = real_syscall(SYS_perf_event_open, &attr, pid, cpu, group, flags);

	if (fd >= 0 && fd < MOST_FDS)
		faked[fd] = hardware;
	return fd;
}

long fake_syscall(long number, ...)
{
	va_list args;

	if (number != SYS_perf_event_open) {
		errno = ENOSYS;
		return -1;
	}
	va_start(args, number);

	const struct perf_event_attr *attr = va_arg(args, const struct perf_event_attr *);
	int pid = va_arg(args, int);
	int cpu = va_arg(args, int);
	int group = va_arg(args, int);
	unsigned long flags = va_arg(args, unsigned long);

	va_end(args);
	return open_event(*attr, pid, cpu, group, flags);
}

ssize_t fake_read(int fd, void *bytes, size_t size)
{
	enum { COUNT, ENABLED, RUNNING };
	const char *share = getenv("FAKE_PMU_SHARE");
	ssize_t got = real_read(fd, bytes, size);
	uint64_t *values = bytes;

	if (got > 0 && share && fd < MOST_FDS && faked[fd]) {
		values[COUNT] = values[COUNT] * strtoul(share, NULL, 10) / 100;
		values[RUNNING] = values[RUNNING] * strtoul(share, NULL, 10) / 100;
	}
	return got;
}

int fake_close(int fd)
{
	if (fd >= 0 && fd < MOST_FDS)
		faked[fd] = false;
	return real_close(fd);
}
