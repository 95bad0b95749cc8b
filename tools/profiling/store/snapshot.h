/*
 * One commit of a store, read without changing or making any file, and without SQLite's locks and
 * shared memory, which NFS and JFFS2 may lack. docs/store.md says why that is sound.
 */
#ifndef STORE_SNAPSHOT_H
#define STORE_SNAPSHOT_H

#include <sys/stat.h>

#include "connection.h"

enum { LOG_HEADER_SIZE = 32 };

/* What changes when the writer moves commits from the log to the main file. */
struct snapshot_marks {
	struct stat main_file;
	bool has_log;
	char log_header[LOG_HEADER_SIZE]; /* It differs each time that the log starts again. */
};

struct snapshot {
	struct store_connection connection;
	char *real_path;
	unsigned format;
	bool is_copy;
	struct snapshot_marks marks;
};

/* @path is a store's directory or file. A @copy is taken in $TMPDIR, and is never disturbed. */
void snapshot_open(struct snapshot *snapshot, const char *path, bool copy);

/* Whether a writer that did not see our lock may have changed what was read so far. */
bool snapshot_disturbed(const struct snapshot *snapshot);

/* Write it to the empty file @path. */
void snapshot_save(struct snapshot *snapshot, const char *path);

void snapshot_close(struct snapshot *snapshot);

#endif
