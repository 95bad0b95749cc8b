/* With fake_pmu.c: $FAKE_MACHINE/devices stands for the PMUs in /sys, and its cpuinfo for ours. */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FILE *real_fopen(const char *path, const char *mode) __asm__("__real_fopen64");
FILE *fake_fopen(const char *path, const char *mode) __asm__("__wrap_fopen64");
DIR *real_opendir(const char *path) __asm__("__real_opendir");
DIR *fake_opendir(const char *path) __asm__("__wrap_opendir");

static const char *redirect(const char *path, char other[PATH_MAX])
{
	static const char bus[] = "/sys/bus/event_source/";
	const char *machine = getenv("FAKE_MACHINE");

	if (machine && strncmp(path, bus, strlen(bus)) == 0) {
		snprintf(other, PATH_MAX, "%s/%s", machine, path + strlen(bus));
		return other;
	}
	if (!machine || strcmp(path, "/proc/cpuinfo") != 0)
		return path;
	snprintf(other, PATH_MAX, "%s/cpuinfo", machine);
	return other;
}

FILE *fake_fopen(const char *path, const char *mode)
{
	char other[PATH_MAX];

	return real_fopen(redirect(path, other), mode);
}

DIR *fake_opendir(const char *path)
{
	char other[PATH_MAX];

	return real_opendir(redirect(path, other));
}
