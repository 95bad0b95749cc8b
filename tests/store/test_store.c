#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#include "measure/system.h"
#include "scratch.h"
#include "store/reader.h"
#include "store/writer.h"
#include "store_text.h"

static void make_database(const char *sql)
{
	sqlite3 *db;

	assert_int_equal(sqlite3_open(STORE_FILE_NAME, &db), SQLITE_OK);
	assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
	sqlite3_close(db);
}

static void make_format_1(void)
{
	char *sql = system_read("%s/tests/store/store-v1.sql", getenv("PMUDB_SOURCE"));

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
	make_format_1();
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
	struct store_writer *writer = store_writer_open(directory);

	store_begin_recording(writer, &(struct store_recording){ 0 });
	store_add_event(writer, &(struct store_event){ .name = "E" });
	assert_null(store_writer_error(writer));
	return writer;
}

#define ADDED(path) "E -1/-1 ';-- cpu0 18446744073709551615 0 " path ":f@ffffffffffffffff\n"

static void format_1_takes_a_new_recording(void **state)
{
	(void)state;
	make_format_1();

	struct store_writer *writer = begin(".");

	add_window(writer, "a");
	store_writer_close(writer);
	assert_store_counts(".", FORMAT_1_WINDOW("41") FORMAT_1_WINDOW("42") ADDED("a"));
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
	struct store_writer *writer = store_writer_open(".");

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
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(format_1_opens_whole),
		scratch_test(format_1_takes_a_new_recording),
		scratch_test(trimming_leaves_only_what_the_last_window_uses),
		scratch_test(other_databases_and_later_formats_are_refused),
		cmocka_unit_test(damaged_rows_are_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
