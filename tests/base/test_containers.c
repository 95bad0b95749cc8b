#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "../random.h"
#include "map.h"

enum { KEYS = 700, STEPS = 200000 };

static void map_equals_an_array_through_adding_and_removing(void **state)
{
	uint32_t *expected[KEYS] = { 0 };
	struct map map = { 0 };
	uint64_t seed = 1;
	size_t count = 0;

	(void)state;
	for (int step = 0; step < STEPS; step++) {
		uint32_t key = random_below(&seed, KEYS);
		uint32_t *value = map_find(&map, &key, sizeof(key));

		assert_ptr_equal(value, expected[key]);
		if (value) {
			assert_int_equal(*value, key);
			map_remove(&map, value);
			expected[key] = NULL;
			count--;
		} else {
			expected[key] =
				map_obtain(HEAP, &map, &key, sizeof(key), sizeof(key), NULL);
			*expected[key] = key;
			count++;
		}
		assert_int_equal(map.values.count, count);
	}
	map_free(&map);
}

static void map_keeps_one_terminated_copy_of_a_key(void **state)
{
	struct arena arena = { 0 };
	struct map map = { 0 };
	bool added;
	const void *first = map_obtain(&arena, &map, "names", 4, 0, &added);

	(void)state;
	assert_true(added);
	assert_string_equal(map_key(first), "name");
	assert_ptr_equal(map_obtain(&arena, &map, "name", 4, 0, &added), first);
	assert_false(added);
	arena_clear(&arena);
}

static void arena_jumps_on_an_impossible_size(void **state)
{
	static jmp_buf out_of_memory;
	struct arena arena = { .out_of_memory = &out_of_memory };

	(void)state;
	if (setjmp(out_of_memory))
		return;
	arena_resize(&arena, NULL, SIZE_MAX / 2, 4);
	fail();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(map_equals_an_array_through_adding_and_removing),
		cmocka_unit_test(map_keeps_one_terminated_copy_of_a_key),
		cmocka_unit_test(arena_jumps_on_an_impossible_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
