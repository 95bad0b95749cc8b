/* Any bytes as a stream, all the way into a store. $FUZZ_TREE has the files of fuzz_seeds.py. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "from.h"
#include "hash.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
const char *never_failed(const struct store_writer *writer) __asm__("__wrap_store_writer_error");

/* Making a store is slow, so most runs get a writer that has failed, does nothing and hides that.
 */
const char *never_failed(const struct store_writer *writer)
{
	(void)writer;
	return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const char *tree = getenv("FUZZ_TREE");
	struct arena arena = { 0 };

	assert(tree);

	const char *elf = arena_format(&arena, "%s/bin/app", tree);
	const struct from_options from = { .path = arena_format(&arena, "%s/stream", tree),
					   .sysroot = tree,
					   .elves = { { &elf, 1, 1 } } };
	const char *store = arena_format(&arena, "%s/store", tree);
	const struct recording_options options = { .directory = size && bytes[size - 1] % 16 == 1
									? store
									: "/dev/null/store",
						   .window_seconds = 2 };
	const int fd = open(from.path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	const ssize_t written = write(fd, bytes, size);

	assert(written == (ssize_t)size);
	close(fd);
	record_stream(&from, &options);
	unlink(arena_format(&arena, "%s/" STORE_FILE_NAME, store));
	arena_clear(&arena);
	return 0;
}
