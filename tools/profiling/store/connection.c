#include "connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uthash.h>

#include "heap.h"
#include "schema.h"

struct prepared {
	const char *sql;
	sqlite3_stmt *statement;
	UT_hash_handle hh;
};

static void check(struct store_connection *connection, int result)
{
	if (result != SQLITE_OK && !connection->error)
		connection->error = store_describe_error(connection->db, connection->path);
}

void store_execute(struct store_connection *connection, const char *sql)
{
	if (!connection->error)
		check(connection, sqlite3_exec(connection->db, sql, NULL, NULL, NULL));
}

void store_end_transaction(struct store_connection *connection)
{
	if (!connection->error && !sqlite3_get_autocommit(connection->db))
		store_execute(connection, "COMMIT");
}

static sqlite3_stmt *prepare(struct store_connection *connection, const char *sql)
{
	struct prepared *prepared;

	HASH_FIND_PTR(connection->statements, &sql, prepared);
	if (!prepared) {
		prepared = heap_zeroed(1, sizeof(*prepared));
		prepared->sql = sql;
		HASH_ADD_PTR(connection->statements, sql, prepared);
		check(connection,
		      sqlite3_prepare_v2(connection->db, sql, -1, &prepared->statement, NULL));
	}
	return prepared->statement;
}

static int bind(sqlite3_stmt *statement, int place, const struct store_value *value)
{
	if (value->text)
		return sqlite3_bind_text(statement, place, value->text, -1, SQLITE_STATIC);
	if (value->blob)
		return sqlite3_bind_blob64(statement, place, value->blob, (uint64_t)value->number,
					   SQLITE_STATIC);
	return sqlite3_bind_int64(statement, place, value->number);
}

int64_t store_run(struct store_connection *connection, const char *sql,
		  const struct store_value *values)
{
	if (!connection->error && sqlite3_get_autocommit(connection->db))
		store_execute(connection, "BEGIN IMMEDIATE");
	if (connection->error)
		return 0;

	sqlite3_stmt *statement = prepare(connection, sql);

	for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
		check(connection, bind(statement, i + 1, &values[i]));
	if (connection->error)
		return 0;

	bool has_row = sqlite3_step(statement) == SQLITE_ROW;
	int64_t first = has_row ? sqlite3_column_int64(statement, 0) : 0;

	check(connection, sqlite3_reset(statement));
	return first;
}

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
static char *create_private_file(int directory, const char *path)
{
	const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
	int file = openat(directory, STORE_FILE_NAME, flags, 0600);
	struct stat status;
	char *error = NULL;

	if (file < 0)
		return heap_format("cannot write %s: %s", path, strerror(errno));
	if (fstat(file, &status) || !S_ISREG(status.st_mode))
		error = heap_format("%s is not a pmud store", path);
	else if (status.st_uid != geteuid())
		error = heap_format("%s belongs to another user, who could read what is recorded; "
				    "choose another directory with -d",
				    path);
	else if ((status.st_mode & 077) && fchmod(file, 0600))
		error = heap_format("cannot make %s private: %s", path, strerror(errno));
	close(file);
	return error;
}

/* The tables appear with the first commit, so a store is never without its recording. */
static void create_tables(struct store_connection *connection)
{
	char *marks = heap_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
				  STORE_APPLICATION_ID, STORE_VERSION);

	store_execute(connection, "BEGIN IMMEDIATE");
	store_execute(connection, store_schema);
	store_execute(connection, marks);
	free(marks);
}

static void configure(struct store_connection *connection, bool empty)
{
	/* An empty file has nothing to lose, so it need not wait for the disk. */
	if (empty)
		store_execute(connection, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;"
					  "PRAGMA auto_vacuum = INCREMENTAL");
	store_execute(connection,
		      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
		      "PRAGMA trusted_schema = 0; PRAGMA temp_store = MEMORY;"
		      "PRAGMA secure_delete = 0; PRAGMA cache_size = -512;"
		      "PRAGMA wal_autocheckpoint = 256; PRAGMA journal_size_limit = 1048576");
	if (empty)
		create_tables(connection);
}

void store_connect(struct store_connection *connection, const char *directory)
{
	bool empty = false;

	/* Without "./", SQLite would take a directory named "file:x" for a URI. */
	*connection = (struct store_connection){
		.path = heap_format("%s%s/" STORE_FILE_NAME, *directory == '/' ? "" : "./",
				    directory),
		.lock = -1,
	};
	connection->error = lock_directory(directory, &connection->lock);
	if (!connection->error)
		connection->error = create_private_file(connection->lock, connection->path);
	if (connection->error)
		return;

	check(connection, sqlite3_open_v2(connection->path, &connection->db,
					  SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
	if (connection->error)
		return;
	sqlite3_busy_timeout(connection->db, STORE_BUSY_MILLISECONDS);
	connection->error = store_check_format(connection->db, connection->path, &empty);
	configure(connection, empty);
}

void store_disconnect(struct store_connection *connection)
{
	struct prepared *next = connection->statements;

	HASH_CLEAR(hh, connection->statements);
	while (next) {
		struct prepared *prepared = next;

		next = prepared->hh.next;
		sqlite3_finalize(prepared->statement);
		free(prepared);
	}
	sqlite3_close(connection->db);
	if (connection->lock >= 0)
		close(connection->lock);
	free(connection->path);
	free(connection->error);
}
