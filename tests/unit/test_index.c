/* Tables with and without their indexes give the same answers. The arguments are their places. */
#include <stdlib.h>

#include "load.h"
#include "unit.h"

#define CAPACITY 300

static const struct pmudb_cpu *indexed;
static const struct pmudb_cpu *plain;
static struct load_result loaded[2];

static ptrdiff_t row_of(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	return event ? event - pmudb_event_at(cpu, 0) : -1;
}

static void compare_code(uint64_t code)
{
	static struct pmudb_match matches[2][CAPACITY];
	size_t count = pmudb_decode_code(plain, code, matches[0], CAPACITY);

	assert_int_equal(pmudb_decode_code(indexed, code, NULL, 0), count);
	assert_int_equal(pmudb_decode_code(indexed, code, matches[1], 2), count);
	assert_int_equal(pmudb_decode_code(indexed, code, matches[1], CAPACITY), count);
	for (size_t i = 0; i < count && i < CAPACITY; i++) {
		assert_int_equal(row_of(indexed, matches[1][i].event),
				 row_of(plain, matches[0][i].event));
		assert_int_equal(matches[1][i].code, matches[0][i].code);
		assert_int_equal(matches[1][i].counters, matches[0][i].counters);
		assert_int_equal(matches[1][i].unit_mask, matches[0][i].unit_mask);
	}
	assert_int_equal(row_of(indexed, pmudb_find_code(indexed, code, 1)),
			 row_of(plain, pmudb_find_code(plain, code, 1)));
}

/* Its codes and config, and neighbours: another mask, counter or event. */
static void compare_row(const struct pmudb_event *event)
{
	static const uint64_t flips[] = { 0, 0x1, 0x80, 0x200, 0xa00, 0x100000 };
	const struct pmudb_traits *traits = pmudb_traits_of(plain, event);
	struct pmudb_perf perf = { 0 };
	struct pmudb_request request;

	pmudb_request_event(plain, event, &request);
	pmudb_encode_perf(plain, &request, NULL, &perf);
	for (size_t i = 0; i < LENGTH(flips); i++)
		compare_code(perf.config ^ flips[i]);
	compare_code(event->code);
	for (size_t i = 0; i < (size_t)traits->alternative_count + traits->other_code_count; i++)
		compare_code(pmudb_words_of(plain, traits)[i]);
}

static void answers_are_the_same(void **state)
{
	(void)state;
	for (size_t i = 0; i < pmudb_cpu_count(loaded[0].db); i++) {
		indexed = pmudb_cpu_at(loaded[0].db, i);
		plain = pmudb_cpu_at(loaded[1].db, i);
		assert_true(indexed->has_code_index && !plain->has_code_index && !plain->slot_mask);

		size_t rows = (size_t)plain->event_count + plain->member_count;

		for (size_t row = 0; row < rows; row++)
			compare_row(pmudb_event_at(plain, row));
		for (size_t row = 0; row < rows + plain->alias_count; row++) {
			const char *name = pmudb_event_name(plain, pmudb_event_at(plain, row));

			assert_int_equal(row_of(plain, pmudb_find_event(plain, name)),
					 row_of(indexed, pmudb_find_event(indexed, name)));
		}
		assert_null(pmudb_find_event(plain, "NO_SUCH_EVENT"));
	}
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(answers_are_the_same) };
	const struct load_options options[] = { { .index_codes = true },
						{ .no_name_index = true } };

	for (size_t i = 0; i < 2; i++)
		if (load_database((const char *const *)argv + 1, (size_t)argc - 1, &options[i],
				  &loaded[i]) != LOAD_OK)
			return 1;

	int status = cmocka_run_group_tests(tests, NULL, NULL);

	free(loaded[0].db);
	free(loaded[1].db);
	return status;
}
