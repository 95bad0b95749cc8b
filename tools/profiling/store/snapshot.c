#include "snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"
#include "leftover.h"
#include "schema.h"
#include "store.h"

enum { LOCK_MILLISECONDS = 2000, COPY_TRIES = 20 };

static int open_read_only(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
			  int *granted)
{
	(void)vfs;
	vfs = sqlite3_vfs_find("unix-none");
	flags &= ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_DELETEONCLOSE);
	return vfs->xOpen(vfs, name, file, flags | SQLITE_OPEN_READONLY, granted);
}

static int delete_nothing(sqlite3_vfs *vfs, const char *name, int sync)
{
	(void)vfs, (void)name, (void)sync;
	return SQLITE_OK;
}

/* Even for a read-only database, SQLite would create, empty and delete the log. */
static const char *harmless_vfs(void)
{
	static sqlite3_vfs vfs;

	if (!vfs.zName) {
		vfs = *sqlite3_vfs_find("unix-none");
		vfs.zName = "pmudb-reader";
		vfs.xOpen = open_read_only;
		vfs.xDelete = delete_nothing;
		sqlite3_vfs_register(&vfs, false);
	}
	return vfs.zName;
}

static void begin_reading(struct snapshot *snapshot, const char *file)
{
	const int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
	struct store_connection *connection = &snapshot->connection;
	sqlite3_str *builder = sqlite3_str_new(NULL);

	/* All is escaped, so that no character of @file means anything to SQLite. */
	sqlite3_str_appendall(builder, "file:");
	for (const char *c = file; *c; c++)
		sqlite3_str_appendf(builder, "%%%02x", (unsigned char)*c);
	sqlite3_str_appendall(builder, snapshot->marks.has_log ? "" : "?immutable=1");

	char *uri = heap_check(sqlite3_str_finish(builder));

	store_check(connection, sqlite3_open_v2(uri, &connection->db, flags, harmless_vfs()));
	sqlite3_db_config(connection->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	sqlite3_free(uri);

	/* In exclusive mode, SQLite indexes the log once, in its own memory. */
	store_execute(connection, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = 0;"
				  "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = 1;"
				  "PRAGMA cache_size = -512; BEGIN");
	snapshot->format = store_format(connection);
	if (!snapshot->format)
		store_fail(connection, heap_format("%s holds no recording", connection->path));
}

static int open_log(const char *file, int flags)
{
	char *log = heap_format("%s-wal", file);
	int fd = open(log, flags | O_NONBLOCK | O_CLOEXEC, 0600);

	free(log);
	return fd;
}

/* False if there is a log that cannot be opened. */
static bool read_marks(const struct snapshot *snapshot, struct snapshot_marks *marks)
{
	*marks = (struct snapshot_marks){ 0 };
	fstat(snapshot->connection.file, &marks->main_file);

	int log = open_log(snapshot->real_path, O_RDONLY);

	if (log < 0)
		return errno == ENOENT;
	marks->has_log = read(log, marks->log_header, LOG_HEADER_SIZE) == LOG_HEADER_SIZE;
	close(log);
	return true;
}

/* If @log_is_reread, it covers whatever was moved from it to the main file meanwhile. */
static bool has_changed(const struct snapshot *snapshot, bool log_is_reread)
{
	const struct snapshot_marks *before = &snapshot->marks;
	struct snapshot_marks now;

	read_marks(snapshot, &now);
	if (before->has_log && memcmp(before->log_header, now.log_header, LOG_HEADER_SIZE) != 0)
		return true;
	return !(before->has_log && log_is_reread) &&
	       (before->main_file.st_mtim.tv_sec != now.main_file.st_mtim.tv_sec ||
		before->main_file.st_mtim.tv_nsec != now.main_file.st_mtim.tv_nsec);
}

bool snapshot_disturbed(const struct snapshot *snapshot)
{
	return snapshot->connection.db && !snapshot->is_copy && has_changed(snapshot, false);
}

static bool copy_file(int from, int to)
{
	char bytes[1 << 16];
	ssize_t size = to < 0 || ftruncate(to, 0) ? -1 : 1;

	for (off_t at = 0; size > 0; at += size) {
		size = pread(from, bytes, sizeof(bytes), at);
		errno = size < 0 ? errno : ENOSPC;
		if (size > 0 && pwrite(to, bytes, (size_t)size, at) != size)
			return false;
	}
	return size == 0;
}

/* The main file first, then the log: it has every page that changed during the first copy. */
static char *copy_files(struct snapshot *snapshot, int main_copy, int log_copy)
{
	for (int try = 0; try < COPY_TRIES; try++) {
		read_marks(snapshot, &snapshot->marks);

		int log = open_log(snapshot->real_path, O_RDONLY);
		bool copied = copy_file(snapshot->connection.file, main_copy) &&
			      (!snapshot->marks.has_log || log < 0 || copy_file(log, log_copy));
		int cause = errno;

		if (log >= 0)
			close(log);
		if (!copied)
			return heap_format("cannot copy %s to $TMPDIR: %s",
					   snapshot->connection.path, strerror(cause));
		if (!has_changed(snapshot, true))
			return NULL;
	}
	return heap_format("%s changes faster than it can be copied, and its writer sees no locks",
			   snapshot->connection.path);
}

static void read_copy(struct snapshot *snapshot)
{
	const char *folder = getenv("TMPDIR");
	char *file = heap_format("%s/pmudb-XXXXXX", folder && *folder ? folder : P_tmpdir);

	leftover_hold_signals(true);

	int main_copy = mkostemp(file, O_CLOEXEC);
	int log_copy = open_log(file, O_WRONLY | O_CREAT | O_EXCL);
	char *log = heap_format("%s-wal", file);

	snapshot->connection.error =
		main_copy < 0 || log_copy < 0
			? heap_format("cannot create %s: %s", file, strerror(errno))
			: copy_files(snapshot, main_copy, log_copy);
	if (!snapshot->connection.error)
		begin_reading(snapshot, file);
	if (main_copy >= 0 && close(main_copy) == 0)
		unlink(file);
	if (log_copy >= 0 && close(log_copy) == 0)
		unlink(log);
	leftover_hold_signals(false);
	free(log);
	free(file);
}

void snapshot_open(struct snapshot *snapshot, const char *path, bool copy)
{
	struct store_connection *connection = &snapshot->connection;
	struct stat status;
	bool directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	char *file = heap_format("%s%s", path, directory ? "/" STORE_FILE_NAME : "");

	*snapshot =
		(struct snapshot){ .connection = { .path = file, .file = -1 }, .is_copy = copy };
	if (stat(file, &status) == 0 && !S_ISREG(status.st_mode)) {
		connection->error = heap_format("%s is not a pmud store", file);
		return;
	}
	connection->file = open(file, O_RDONLY | O_CLOEXEC);
	if (connection->file < 0 || !(snapshot->real_path = realpath(file, NULL))) {
		connection->error = heap_format("cannot read %s: %s", file, strerror(errno));
		return;
	}

	/* A writer that was stopped may never let go; the marks are enough without the lock. */
	store_lock_main_file(connection, F_RDLCK, LOCK_MILLISECONDS);
	if (!read_marks(snapshot, &snapshot->marks))
		connection->error = heap_format("cannot read %s-wal: %s", file, strerror(errno));
	else if (copy)
		read_copy(snapshot);
	else
		begin_reading(snapshot, snapshot->real_path);
}

void snapshot_save(struct snapshot *snapshot, const char *path)
{
	struct store_connection copy = { .path = heap_copy(path), .file = -1 };

	if (!snapshot->connection.error) {
		store_check(&copy,
			    sqlite3_open_v2(path, &copy.db, SQLITE_OPEN_READWRITE, "unix-none"));
		store_execute(&copy, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF");
	}
	if (copy.db && !copy.error) {
		sqlite3_backup *backup =
			sqlite3_backup_init(copy.db, "main", snapshot->connection.db, "main");

		if (backup)
			sqlite3_backup_step(backup, -1);
		store_check(&copy, backup ? sqlite3_backup_finish(backup) : SQLITE_ERROR);
	}
	if (copy.error)
		store_fail(&snapshot->connection, heap_copy(copy.error));
	store_disconnect(&copy);
}

void snapshot_close(struct snapshot *snapshot)
{
	store_disconnect(&snapshot->connection);
	free(snapshot->real_path);
}
