#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "heap.h"
#include "measure/system.h"
#include "scratch.h"
#include "store/reader.h"
#include "store/writer.h"
#include "store_text.h"

static void make_database(const char *sql)
{
	sqlite3 *db;

	assert_int_equal(sqlite3_open(STORE_FILE_NAME, &db), SQLITE_OK);
	assert_int_equal(sqlite3_exec(db, "PRAGMA synchronous = OFF", NULL, NULL, NULL), SQLITE_OK);
	assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
	sqlite3_close(db);
}

static void make_format(int format)
{
	char *sql = system_read("%s/tests/store/store-v%d.sql", getenv("PMUDB_SOURCE"), format);

	assert_non_null(sql);
	make_database(sql);
	free(sql);
}

#define MAIN " /usr/bin/app:main@400513\n"
#define WORK " /usr/bin/app:work@400608" MAIN
#define FORMAT_1_WINDOW(tid)                                                                   \
	"CYCLES 40/" tid " app cpu1 300 0" WORK "CPU_CLOCK 40/" tid " app cpu0 2 2000000" MAIN \
	"CYCLES 40/" tid " app cpu0 20 0 [kernel]:do_page_fault@1234" WORK "CYCLES 40/" tid    \
	" app cpu0 7 0 /usr/bin/app@400900" MAIN "CYCLES 40/" tid " app cpu0 1 0 @0\n"

static void format_1_opens_whole(void **state)
{
	(void)state;
	make_format(1);
	assert_store_counts(".", FORMAT_1_WINDOW("41") FORMAT_1_WINDOW("42"));
	assert_store_query(".", "SELECT sum(received) || ' ' || sum(unattributed) FROM tallies",
			   "660 2");
	assert_store_query(".", "SELECT cpu || ' ' || (ended - started) FROM recordings",
			   "mips/74K 4000000000");
}

static void add_window(struct store_writer *writer, const char *path)
{
	store_begin_window(writer);

	uint32_t image = store_add_image(writer, &(struct store_image){ .kind = 1, .path = path });
	const struct store_frame frame = { UINT64_MAX, 0, image,
					   store_add_symbol(writer, image, UINT64_MAX, 1, "f") };
	const struct store_count count = {
		.samples = UINT64_MAX,
		.frame = store_add_frame(writer, &frame),
		.thread = store_add_thread(writer,
					   &(struct store_thread){ -1, -1, "';--", NULL, NULL }),
	};

	store_add_count(writer, &count);
	store_commit(writer, &(struct store_batch){
				     .tallies = &(struct store_tally){ .received = UINT64_MAX } });
}

static struct store_writer *begin(const char *directory)
{
	struct store_writer *writer = store_writer_open(directory, 0);

	store_begin_recording(writer, &(struct store_recording){ 0 });
	store_add_event(writer, &(struct store_event){ .name = "E" });
	assert_null(store_writer_error(writer));
	return writer;
}

#define ADDED(path) "E -1/-1 ';-- cpu0 18446744073709551615 0 " path ":f@ffffffffffffffff\n"

static void format_1_takes_a_new_recording(void **state)
{
	(void)state;
	make_format(1);

	struct store_writer *writer = begin(".");

	add_window(writer, "a");
	store_writer_close(writer);
	assert_store_counts(".", FORMAT_1_WINDOW("41") FORMAT_1_WINDOW("42") ADDED("a"));
}

static char *columns_after_a_recording(void)
{
	struct store_writer *writer = begin(".");
	sqlite3_stmt *row;
	sqlite3 *db;

	add_window(writer, "a");
	store_writer_close(writer);
	assert_int_equal(sqlite3_open(STORE_FILE_NAME, &db), SQLITE_OK);
	sqlite3_prepare_v2(
		db,
		"SELECT group_concat(line, char(10)) FROM (SELECT printf('%s %d %s %s %d %s %d',"
		" t.name, cid, c.name, c.type, \"notnull\", dflt_value, pk) AS line"
		" FROM sqlite_master t LEFT JOIN pragma_table_info(t.name) c ORDER BY 1)",
		-1, &row, NULL);
	assert_int_equal(sqlite3_step(row), SQLITE_ROW);

	char *columns = heap_copy((const char *)sqlite3_column_text(row, 0));

	sqlite3_finalize(row);
	sqlite3_close(db);
	assert_int_equal(unlink(STORE_FILE_NAME), 0);
	return columns;
}

static void a_migrated_store_has_the_tables_of_a_new_one(void **state)
{
	char *fresh = columns_after_a_recording();

	(void)state;
	make_format(1);

	char *migrated = columns_after_a_recording();

	assert_non_null(strstr(fresh, "symbols 5 last_window"));
	assert_string_equal(migrated, fresh);
	free(migrated);
	free(fresh);
}

static void format_2_opens_whole(void **state)
{
	(void)state;
	make_format(2);
	assert_store_counts(".", "CYCLES 40/41 app cpu1 30 0 /bin/app:work@1010 [truncated]@0\n"
				 "CYCLES 40/41 app cpu0 25 0 /bin/app:@2004\n"
				 "CYCLES 40/41 app cpu0 0 45000 [unsampled]@0\n"
				 "MISSES 40/41 app cpu1 30 600 /bin/app:work@1010 [truncated]@0\n");
}

static int calls_left;

static ssize_t write_or_die(int fd, const void *bytes, size_t size, int64_t offset)
{
	if (!calls_left--) {
		(void)!pwrite(fd, bytes, size / 2, offset);
		raise(SIGKILL);
	}
	return pwrite(fd, bytes, size, offset);
}

/* False if it got through all of its writes. */
static bool migrate_until_killed(int writes)
{
	pid_t child = fork();
	int status;

	if (!child) {
		sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);

		calls_left = writes;
		vfs->xSetSystemCall(vfs, "pwrite64", (sqlite3_syscall_ptr)write_or_die);

		struct store_writer *writer = begin(".");

		add_window(writer, "a");
		store_writer_close(writer);
		_exit(0);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	return WIFSIGNALED(status);
}

static void migration_survives_a_kill_at_each_write(void **state)
{
	static const char before[] = FORMAT_1_WINDOW("41") FORMAT_1_WINDOW("42");
	int writes = 0, migrated = 0;

	(void)state;
	for (make_format(1); migrate_until_killed(writes); writes++, make_format(1)) {
		struct store_reader *reader = store_reader_open(".", false);
		char *text = store_counts_text(reader);
		bool done = strcmp(text, before) != 0;
		char *after = heap_format("%s%s%s", before, done ? ADDED("a") : "", ADDED("b"));

		assert_null(store_reader_error(reader));
		store_reader_close(reader);
		assert_store_query(".", "PRAGMA user_version", done ? "2" : "1");

		struct store_writer *writer = begin(".");

		add_window(writer, "b");
		store_writer_close(writer);
		assert_store_counts(".", after);
		assert_int_equal(unlink(STORE_FILE_NAME), 0);
		migrated += done;
		free(after);
		free(text);
	}
	assert_in_range(migrated, 1, writes - 10);
}

/* Enough for the writer to want its log emptied several times. */
static void add_megabytes(struct store_writer *writer)
{
	char *path = heap_format("%0500000d", 0);

	for (*path = 'a'; *path < 'e'; ++*path)
		add_window(writer, path);
	assert_null(store_writer_error(writer));
	free(path);
}

static void a_slow_reader_keeps_its_view_and_holds_up_no_commit(void **state)
{
	struct store_writer *writer = begin(".");

	(void)state;
	add_window(writer, "first");

	struct store_reader *reader = store_reader_open(".", false);

	add_megabytes(writer);
	store_trim(writer, 0);
	store_writer_close(writer);

	char *text = store_counts_text(reader);

	assert_string_equal(text, ADDED("first"));
	assert_false(store_reader_disturbed(reader));
	store_reader_close(reader);
	assert_store_query(".", "SELECT substr(path, 1, 2) FROM images", "d0");
	free(text);
}

static void the_main_file_has_room_for_what_the_log_holds(void **state)
{
	struct store_writer *writer = begin(".");
	struct stat status;

	(void)state;
	add_window(writer, "a");
	assert_int_equal(stat(STORE_FILE_NAME, &status), 0);
	assert_int_equal(status.st_size, store_size(writer));
	store_writer_close(writer);
}

static void a_writer_that_ignores_readers_is_noticed(void **state)
{
	struct store_writer *writer = begin(".");

	(void)state;
	add_window(writer, "first");

	struct store_reader *reader = store_reader_open(".", false);
	struct store_reader *copy = store_reader_open(".", true);

	make_database("DELETE FROM images; PRAGMA wal_checkpoint(TRUNCATE)");
	assert_true(store_reader_disturbed(reader));

	char *text = store_counts_text(copy);

	assert_string_equal(text, ADDED("first"));
	assert_false(store_reader_disturbed(copy));
	store_reader_close(reader);
	store_reader_close(copy);
	store_writer_close(writer);
	free(text);
}

static const struct store_image jit = { .kind = STORE_IMAGE_ANONYMOUS, .path = "[jit]" };

static void add_jit_sample(struct store_writer *writer, uint64_t address, const char *name)
{
	uint32_t image = store_add_image(writer, &jit);
	uint32_t root =
		store_add_frame(writer, &(struct store_frame){ .address = 1, .image = image });
	const struct store_frame frame = { address, root, image,
					   name ? store_add_symbol(writer, image, address, 1, name)
						: 0 };

	store_add_count(writer,
			&(struct store_count){
				.samples = 1,
				.frame = store_add_frame(writer, &frame),
				.thread = store_add_thread(writer, &(struct store_thread){ 0 }) });
}

static void commit_one_sample(struct store_writer *writer, int64_t ended)
{
	store_commit(writer,
		     &(struct store_batch){ .ended = ended,
					    .tallies = &(struct store_tally){ .received = 1 } });
}

static bool find_above_1(void *context, uint64_t address, uint32_t age, struct store_symbol *symbol)
{
	*symbol = (struct store_symbol){ 2, 10, context };
	assert_true(address == 1 || address + age == 5);
	return address > 1;
}

static void names_may_come_after_their_samples(void **state)
{
	struct store_writer *writer = begin(".");

	(void)state;
	for (int second = 2; second <= 5; second++) {
		store_begin_window(writer);
		add_jit_sample(writer, (uint64_t)second, second == 4 ? "early" : NULL);
		if (second == 5)
			store_name_frames(writer,
					  &(struct store_late_names){ store_add_image(writer, &jit),
								      0, 2, find_above_1, "late" });
		commit_one_sample(writer, second);
	}
	store_writer_close(writer);
	assert_store_counts(".", "E 0/0  cpu0 1 0 [jit]@2 [jit]@1\n"
				 "E 0/0  cpu0 1 0 [jit]:late@3 [jit]@1\n"
				 "E 0/0  cpu0 1 0 [jit]:early@4 [jit]@1\n"
				 "E 0/0  cpu0 1 0 [jit]:late@5 [jit]@1\n");
}

static void symbols_of_a_living_image_stay_under_the_cap(void **state)
{
	struct store_writer *writer = begin(".");

	(void)state;
	for (int window = 0; window < 100; window++) {
		char *name = heap_format("%05000d", window);

		store_begin_window(writer);
		add_jit_sample(writer, 2, name);
		commit_one_sample(writer, window);
		assert_in_range(store_trim(writer, 200000), 1, 200000);
		free(name);
	}
	store_writer_close(writer);
	assert_store_query(
		".",
		"SELECT count(*) = (SELECT count(*) FROM windows) AND count(*) > 5 FROM symbols",
		"1");
}

static void regions_add_up_in_their_batch(void **state)
{
	struct store_writer *writer = begin(".");

	(void)state;
	add_window(writer, "a");
	store_add_region(writer, &(struct store_region){ "fft", 0, 1, 10 });
	store_add_region(writer, &(struct store_region){ "fft", 0, 2, 30 });
	store_add_note(writer, "one");
	store_add_note(writer, "two");
	add_window(writer, "b");
	store_writer_close(writer);
	assert_store_query(
		".",
		"SELECT batch || name || entries || ' ' || count || note FROM regions, recordings",
		"2fft3 40one\ntwo");
}

static void trimming_leaves_only_what_the_last_window_uses(void **state)
{
	static const char directory[] = "file:odd?name%41#";
	struct store_writer *writer = begin(directory);

	(void)state;
	add_window(writer, "kept");
	add_window(writer, "dropped");
	store_writer_close(writer);
	writer = begin(directory);
	add_window(writer, "dropped");
	add_window(writer, "kept");
	store_trim(writer, 0);
	assert_null(store_writer_error(writer));
	store_writer_close(writer);

	assert_store_counts(directory, ADDED("kept"));
	assert_store_query(
		directory,
		"SELECT group_concat(id || ' ' || dropped_windows) FROM recordings, events,"
		" (SELECT 1 FROM images, symbols, threads, tallies, windows)",
		"2 1");
}

static void assert_refused(const char *sql, const char *reason)
{
	make_database(sql);

	struct store_reader *reader = store_reader_open(".", false);
	struct store_writer *writer = store_writer_open(".", 0);

	assert_non_null(strstr(store_reader_error(reader), reason));
	assert_non_null(strstr(store_writer_error(writer), reason));
	store_writer_close(writer);
	store_reader_close(reader);
}

static void other_databases_and_later_formats_are_refused(void **state)
{
	(void)state;
	assert_refused("CREATE TABLE t (x)", "not a pmud store");
	assert_refused("PRAGMA application_id = 1886221668; PRAGMA user_version = 99", "format 99");
}

static void damaged_rows_are_noticed(void **state)
{
	static const struct store_cursor frames[] = {
		{ (const uint8_t *)"\1\0\0\0", 4, false },
		{ (const uint8_t *)"\0\0\0\x80", 4, false },
		{ (const uint8_t *)"\0\xff\xff\xff\xff\x7f\0\0", 8, false },
	};
	struct store_cursor cursor;

	(void)state;
	for (size_t i = 0; i < sizeof(frames) / sizeof(*frames); i++) {
		cursor = frames[i];
		assert_false(store_next_frame(&cursor, 1, &(struct store_frame){ 0 }));
		assert_true(cursor.damaged);
	}
	cursor = (struct store_cursor){ (const uint8_t *)"\0\1\0\2\1\0", 6, false };
	assert_false(store_next_count(&cursor, 1, &(struct store_count){ 0 }));
	assert_true(cursor.damaged);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(format_1_opens_whole),
		scratch_test(format_1_takes_a_new_recording),
		scratch_test(format_2_opens_whole),
		scratch_test(a_migrated_store_has_the_tables_of_a_new_one),
		scratch_test(migration_survives_a_kill_at_each_write),
		scratch_test(a_slow_reader_keeps_its_view_and_holds_up_no_commit),
		scratch_test(the_main_file_has_room_for_what_the_log_holds),
		scratch_test(a_writer_that_ignores_readers_is_noticed),
		scratch_test(names_may_come_after_their_samples),
		scratch_test(symbols_of_a_living_image_stay_under_the_cap),
		scratch_test(regions_add_up_in_their_batch),
		scratch_test(trimming_leaves_only_what_the_last_window_uses),
		scratch_test(other_databases_and_later_formats_are_refused),
		cmocka_unit_test(damaged_rows_are_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
