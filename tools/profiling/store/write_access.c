#include "write_access.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "heap.h"
#include "schema.h"
#include "store.h"

enum {
	BUSY_MILLISECONDS = 5000,
	CLOSING_MILLISECONDS = 1000,
	USUAL_LOG_PAGES = 256,
	MOST_LOG_PAGES = 8192, /* Past this, readers hold nothing up: they start again on a copy. */
	LOG_ROOM = 2 << 20,
};

/* The lock is on the directory, so it ends with the process and stays clear of SQLite's own. */
static char *lock_directory(const char *directory, int *lock)
{
	if (mkdir(directory, 0700) && errno != EEXIST)
		return heap_format("cannot create %s: %s", directory, strerror(errno));

	*lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (*lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) == 0)
		return NULL;
	if (errno == EWOULDBLOCK)
		return heap_format("another pmud is writing to %s; stop it, or choose another "
				   "directory with -d",
				   directory);
	return heap_format("cannot open %s: %s", directory, strerror(errno));
}

/* SQLite would make the file readable by all, and gives its side files the same mode. */
static char *create_private_file(int directory, const char *path, int *file)
{
	const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	struct stat status;

	*file = openat(directory, STORE_FILE_NAME, flags, 0600);
	if (*file < 0)
		return heap_format("cannot write %s: %s", path, strerror(errno));
	if (fstat(*file, &status) || !S_ISREG(status.st_mode))
		return heap_format("%s is not a pmud store", path);
	if (status.st_uid != geteuid())
		return heap_format("%s belongs to another user, who could read what is recorded; "
				   "choose another directory with -d",
				   path);
	if ((status.st_mode & 077) && fchmod(*file, 0600))
		return heap_format("cannot make %s private: %s", path, strerror(errno));
	return NULL;
}

void write_access_claim(struct write_access *access, const char *directory)
{
	struct store_connection *connection = &access->connection;

	/* Without "./", SQLite would take a directory named "file:x" for a URI. */
	connection->path =
		heap_format("%s%s/" STORE_FILE_NAME, *directory == '/' ? "" : "./", directory);
	connection->file = access->directory = -1;
	connection->error = lock_directory(directory, &access->directory);
	if (!connection->error)
		connection->error =
			create_private_file(access->directory, connection->path, &connection->file);
}

/* A hook also turns off SQLite's own checkpoints, which know nothing of our readers. */
static int note_log_size(void *access, sqlite3 *db, const char *name, int pages)
{
	(void)db, (void)name;
	((struct write_access *)access)->log_pages = pages;
	return SQLITE_OK;
}

void write_access_open(struct write_access *access, bool exclusive)
{
	struct store_connection *connection = &access->connection;

	if (connection->error)
		return;
	store_check(connection, sqlite3_open_v2(connection->path, &connection->db,
						SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
	sqlite3_busy_timeout(connection->db, BUSY_MILLISECONDS);
	sqlite3_wal_hook(connection->db, note_log_size, access);
	if (exclusive)
		store_execute(connection, "PRAGMA locking_mode = EXCLUSIVE");
	access->format = store_format(connection);

	/* An empty file has nothing to lose, so it need not wait for the disk. */
	if (!access->format && !store_number(connection, "PRAGMA page_count", NULL))
		store_execute(connection, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;"
					  "PRAGMA auto_vacuum = INCREMENTAL");
	store_execute(connection, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
				  "PRAGMA trusted_schema = 0; PRAGMA temp_store = MEMORY;"
				  "PRAGMA secure_delete = 0; PRAGMA cache_size = -512;"
				  "PRAGMA schema_version");

	/* JFFS2 cannot map the log's shared index, and a full disk cannot hold it. */
	if (!exclusive && (connection->result == SQLITE_IOERR_SHMMAP ||
			   connection->result == SQLITE_IOERR_SHMSIZE)) {
		sqlite3_db_config(connection->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
		store_close_database(connection);
		store_forget_error(connection);
		unlinkat(access->directory, STORE_FILE_NAME "-shm", 0);
		write_access_open(access, true);
	}
}

int64_t write_access_run(struct write_access *access, const char *sql,
			 const struct store_value *values)
{
	struct store_connection *connection = &access->connection;

	if (!connection->error && sqlite3_get_autocommit(connection->db))
		store_execute(connection, "BEGIN IMMEDIATE");
	return store_number(connection, sql, values);
}

bool write_access_lacks_room(const struct write_access *access, uint64_t bytes)
{
	struct statvfs disk;

	return fstatvfs(access->connection.file, &disk) == 0 &&
	       (uint64_t)disk.f_bavail * disk.f_frsize < bytes + LOG_ROOM;
}

static off_t size_of_pages(struct store_connection *connection)
{
	return (off_t)(store_number(connection, "PRAGMA page_count", NULL) *
		       store_number(connection, "PRAGMA page_size", NULL));
}

void write_access_free_reserve(struct write_access *access)
{
	struct store_connection *connection = &access->connection;
	off_t size = size_of_pages(connection);
	struct stat status;

	if (!connection->error && store_lock_main_file(connection, F_WRLCK, CLOSING_MILLISECONDS) &&
	    fstat(connection->file, &status) == 0 && status.st_size > size &&
	    ftruncate(connection->file, size))
		store_fail(connection, heap_format("%s: %s", connection->path, strerror(errno)));
	store_lock_main_file(connection, F_UNLCK, 0);
}

/*
 * If the disk filled up while the log held pages that the main file has no room for, the log could
 * never be emptied, and nothing more be dropped. So that room is taken before each commit.
 */
static void reserve_room(struct store_connection *connection)
{
	off_t size = size_of_pages(connection);
	struct stat status;

	if (fstat(connection->file, &status) == 0 && size > status.st_size &&
	    posix_fallocate(connection->file, status.st_size, size - status.st_size) == ENOSPC)
		store_fail(connection,
			   heap_format("%s: database or disk is full", connection->path));
}

/* It waits for nobody. If it fails, the commits are still in the log for the next try. */
static void empty_log(struct store_connection *connection)
{
	sqlite3_busy_timeout(connection->db, 0);
	sqlite3_wal_checkpoint_v2(connection->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
	sqlite3_busy_timeout(connection->db, BUSY_MILLISECONDS);
}

void write_access_commit(struct write_access *access)
{
	struct store_connection *connection = &access->connection;

	if (connection->error || sqlite3_get_autocommit(connection->db))
		return;

	bool alone = store_lock_main_file(connection, F_WRLCK, 0);

	if (alone)
		reserve_room(connection);
	store_execute(connection, "COMMIT");
	if (access->log_pages >= (alone ? USUAL_LOG_PAGES : MOST_LOG_PAGES) ||
	    (alone && write_access_lacks_room(access, 0)))
		empty_log(connection);
	store_lock_main_file(connection, F_UNLCK, 0);
}

void write_access_close(struct write_access *access)
{
	struct store_connection *connection = &access->connection;

	if (connection->db && !store_lock_main_file(connection, F_WRLCK, CLOSING_MILLISECONDS))
		sqlite3_db_config(connection->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	store_close_database(connection);
	store_lock_main_file(connection, F_UNLCK, 0);
}

void write_access_release(struct write_access *access)
{
	write_access_close(access);
	store_disconnect(&access->connection);
	if (access->directory >= 0)
		close(access->directory);
}
