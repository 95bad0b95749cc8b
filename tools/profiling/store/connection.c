#include "connection.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"

void store_fail(struct store_connection *connection, char *message)
{
	if (connection->error)
		free(message);
	else
		connection->error = message;
}

void store_fail_damaged(struct store_connection *connection, const char *problem)
{
	store_fail(connection,
		   heap_format("the store %s is damaged: %s", connection->path, problem));
}

void store_forget_error(struct store_connection *connection)
{
	free(connection->error);
	connection->error = NULL;
	connection->result = SQLITE_OK;
}

void store_check(struct store_connection *connection, int result)
{
	if (result == SQLITE_OK || connection->error)
		return;

	/* SQLite forgets the cause of a failed commit, but these three have no other source. */
	bool no_room = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
	int cause = no_room ? errno : sqlite3_system_errno(connection->db);
	const char *message = sqlite3_errmsg(connection->db);

	connection->result = sqlite3_extended_errcode(connection->db);
	if (result == SQLITE_CORRUPT)
		store_fail_damaged(connection, message);
	else if (result == SQLITE_NOTADB)
		connection->error =
			heap_format("%s is not a pmud store, or is damaged", connection->path);
	else if (cause && (result == SQLITE_IOERR || result == SQLITE_CANTOPEN))
		connection->error =
			heap_format("%s: %s (%s)", connection->path, message, strerror(cause));
	else
		connection->error = heap_format("%s: %s", connection->path, message);
}

void store_close_database(struct store_connection *connection)
{
	VECTOR_EACH(statement, connection->statements.values)
		sqlite3_finalize(*(sqlite3_stmt **)*statement);
	map_free(&connection->statements);
	sqlite3_close(connection->db);
	connection->db = NULL;
}

void store_disconnect(struct store_connection *connection)
{
	/* In this order: closing any descriptor of a file drops SQLite's locks on it. */
	store_close_database(connection);
	if (connection->file >= 0)
		close(connection->file);
	free(connection->path);
	free(connection->error);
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

sqlite3_stmt *store_query(struct store_connection *connection, const char *sql,
			  const struct store_value *values)
{
	if (connection->error)
		return NULL;

	sqlite3_stmt **query =
		map_obtain(HEAP, &connection->statements, &sql, sizeof(sql), sizeof(void *), NULL);

	if (*query)
		sqlite3_reset(*query);
	else
		store_check(connection, sqlite3_prepare_v2(connection->db, sql, -1, query, NULL));
	for (int i = 0; values && i < sqlite3_bind_parameter_count(*query); i++)
		store_check(connection, bind(*query, i + 1, &values[i]));
	return *query;
}

bool store_step(struct store_connection *connection, sqlite3_stmt *query)
{
	if (connection->error)
		return false;
	if (sqlite3_step(query) == SQLITE_ROW)
		return true;
	store_check(connection, sqlite3_reset(query));
	return false;
}

struct store_cursor store_column_cursor(sqlite3_stmt *row, int column)
{
	const uint8_t *bytes = sqlite3_column_blob(row, column);

	return (struct store_cursor){ bytes, (size_t)sqlite3_column_bytes(row, column), false };
}

int64_t store_number(struct store_connection *connection, const char *sql,
		     const struct store_value *values)
{
	sqlite3_stmt *query = store_query(connection, sql, values);

	if (!store_step(connection, query))
		return 0;

	int64_t first = sqlite3_column_int64(query, 0);

	store_check(connection, sqlite3_reset(query));
	return first;
}

void store_execute(struct store_connection *connection, const char *sql)
{
	if (!connection->error)
		store_check(connection, sqlite3_exec(connection->db, sql, NULL, NULL, NULL));
}

/* The lock is on byte 0, far from SQLite's own. Where there are no locks, everyone gets it. */
bool store_lock_main_file(struct store_connection *connection, short type, int milliseconds)
{
	struct flock lock = { .l_type = type, .l_whence = SEEK_SET, .l_len = 1 };

	while (fcntl(connection->file, F_OFD_SETLK, &lock) &&
	       (errno == EAGAIN || errno == EACCES)) {
		if (!milliseconds--)
			return false;
		usleep(1000);
	}
	return true;
}
