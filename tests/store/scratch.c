#include "scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "heap.h"

int scratch_enter(void **state)
{
	char *folder = heap_format(P_tmpdir "/pmudb-test-XXXXXX");

	*state = folder;
	return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status;
	(void)kind;
	(void)walk;
	return remove(path);
}

int scratch_leave(void **state)
{
	int result = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);

	free(*state);
	return result;
}

void scratch_append(const char *path, const void *bytes, size_t size)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		char *folder = strndup(path, (size_t)(slash - path));

		mkdir(folder, 0700);
		free(folder);
	}

	FILE *file = heap_check(fopen(path, "a"));

	assert_int_equal(fwrite(bytes, 1, size, file), size);
	assert_int_equal(fclose(file), 0);
}

void scratch_append_text(const char *path, const char *text)
{
	scratch_append(path, text, strlen(text));
}
