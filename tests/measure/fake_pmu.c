/*
 * Linked into copies of pmud and pmucount, this gives any machine a PMU, or takes its own away.
 *
 * Without $FAKE_PMU_LOG, hardware events do not exist. With it, they all count page faults, and
 * each one opened on a target is logged there as "CONFIG leader" or "CONFIG member". They have a
 * counter for $FAKE_PMU_SHARE percent of the time.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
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

static long open_event(struct perf_event_attr attr, int pid, int cpu, int group)
{
	const char *path = getenv("FAKE_PMU_LOG");
	bool hardware = attr.type != PERF_TYPE_SOFTWARE;

	if (hardware && !path) {
		errno = ENOENT;
		return -1;
	}

	FILE *log = hardware && pid ? fopen(path, "ae") : NULL;

	if (log) {
		fprintf(log, "%#llx %s\n", (unsigned long long)attr.config,
			group < 0 ? "leader" : "member");
		fclose(log);
	}
	if (hardware) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	}

	long fd = real_syscall(SYS_perf_event_open, &attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC);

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

	va_end(args);
	return open_event(*attr, pid, cpu, group);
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
