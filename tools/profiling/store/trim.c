#include "trim.h"

#include <sys/stat.h>

#include "leftover.h"
#include "length.h"

enum { ROOM_TO_GO_ON = 256 << 10 };

uint64_t trim_measure(struct write_access *access)
{
	return (uint64_t)store_number(&access->connection,
				      "SELECT (page_count - freelist_count) * page_size FROM"
				      " pragma_page_count, pragma_freelist_count, pragma_page_size",
				      NULL);
}

static bool drop_oldest_window(struct write_access *access, int64_t before)
{
	static const struct {
		unsigned format; /* The first that has its tables. */
		const char *sql;
	} steps[] = {
		{ 1, "UPDATE recordings SET dropped_windows = dropped_windows + 1"
		     " WHERE id = (SELECT recording FROM windows WHERE id = ?)" },
		{ 1,
		  "DELETE FROM tallies WHERE batch IN (SELECT id FROM batches WHERE window_id = ?)" },
		{ 2,
		  "DELETE FROM regions WHERE batch IN (SELECT id FROM batches WHERE window_id = ?)" },
		{ 1, "DELETE FROM batches WHERE window_id = ?" },
		{ 1, "DELETE FROM threads WHERE window_id = ?" },
		{ 1, "DELETE FROM windows WHERE id = ?" },
		{ 2, "DELETE FROM symbols WHERE last_window BETWEEN 1 AND ?" },
		{ 1,
		  "DELETE FROM symbols WHERE image IN (SELECT id FROM images WHERE last_window <= ?)" },
		{ 1, "DELETE FROM images WHERE last_window <= ?" },
		{ 1, "DELETE FROM recordings WHERE id < coalesce("
		     " (SELECT recording FROM windows ORDER BY id LIMIT 1),"
		     " (SELECT max(id) FROM recordings))" },
		{ 1, "DELETE FROM events WHERE recording < (SELECT min(id) FROM recordings)" },
		{ 2, "DELETE FROM metrics WHERE recording < (SELECT min(id) FROM recordings)" },
	};
	int64_t oldest =
		store_number(&access->connection, "SELECT min(id) FROM windows WHERE id < ?",
			     VALUES(NUMBER(before)));

	for (size_t i = 0; oldest && i < LENGTH(steps); i++)
		if (steps[i].format <= access->format)
			write_access_run(access, steps[i].sql, VALUES(NUMBER(oldest)));
	return oldest;
}

static void give_back_pages(struct write_access *access)
{
	store_execute(&access->connection, "PRAGMA incremental_vacuum");
	write_access_commit(access);
}

uint64_t trim_store(struct write_access *access, uint64_t bytes, int64_t window)
{
	bool dropped = false;

	while (trim_measure(access) > bytes && drop_oldest_window(access, window))
		dropped = true;
	if (dropped)
		give_back_pages(access);
	return trim_measure(access);
}

/* The one write that a power cut could damage, so it is as small as can be, and a last resort. */
static void drop_window_without_log(struct write_access *access)
{
	struct store_connection *connection = &access->connection;

	write_access_close(access);
	store_forget_error(connection);
	write_access_open(access, true);
	leftover_hold_signals(true);
	store_execute(connection, "PRAGMA journal_mode = MEMORY");
	drop_oldest_window(access, INT64_MAX);
	give_back_pages(access);
	store_execute(connection, "PRAGMA journal_mode = WAL");
	leftover_hold_signals(false);
}

void trim_on_full_disk(struct write_access *access, uint64_t bytes)
{
	struct store_connection *connection = &access->connection;
	struct stat status;

	if (connection->error || fstat(connection->file, &status) || !status.st_size ||
	    !write_access_lacks_room(access, (uint64_t)status.st_size))
		return;
	write_access_open(access, true);
	write_access_free_reserve(access);

	/* Stopping just under the cap would leave no room for the next commit. */
	if (write_access_lacks_room(access, 0) && trim_measure(access) > bytes)
		bytes -= bytes / 4 < ROOM_TO_GO_ON ? bytes / 4 : ROOM_TO_GO_ON;
	while (access->format && trim_measure(access) > bytes &&
	       drop_oldest_window(access, INT64_MAX)) {
		give_back_pages(access);
		if (connection->result == SQLITE_FULL)
			drop_window_without_log(access);
	}
	write_access_close(access);
}
