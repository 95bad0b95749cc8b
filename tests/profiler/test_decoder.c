/* Records of many layouts, written field by field as perf_event_open(2) lists them. */
#include <string.h>
#include <sys/sysmacros.h>

#include "records/decoder.h"
#include "scratch.h"

static struct {
	struct record_decoder decoder;
	uint64_t words[128];
	size_t size;
} stream;

static void put(uint64_t value, size_t size)
{
	const bool big = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != stream.decoder.swapped;

	for (size_t i = 0; i < size; i++)
		((uint8_t *)stream.words)[stream.size++] =
			(uint8_t)(value >> 8 * (big ? size - 1 - i : i));
}

static void put_if(uint64_t present, uint64_t value)
{
	if (present)
		put(value, 8);
}

static void put_pair_if(uint64_t present, uint32_t first, uint32_t second)
{
	if (present) {
		put(first, 4);
		put(second, 4);
	}
}

static void put_text(const char text[8])
{
	for (int i = 0; i < 8; i++)
		put((uint8_t)text[i], 1);
}

/* Two events of one layout. The second has the id 77. */
static void begin(uint64_t type, bool swapped)
{
	const struct perf_event_attr attr = {
		.sample_type = type,
		.sample_id_all = 1,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.sample_regs_user = 0x100000001,
	};

	record_decoder_free(&stream.decoder);
	stream.decoder = (struct record_decoder){ .swapped = swapped };
	*VECTOR_ADD(HEAP, stream.decoder.events) = attr;
	*VECTOR_ADD(HEAP, stream.decoder.events) = attr;
	record_decoder_add_id(&stream.decoder, 77, 1);
	stream.size = 8;
}

static struct perf_record finish(uint32_t type, uint16_t misc)
{
	const size_t size = stream.size;
	struct perf_record record;

	stream.size = 0;
	put(type, 4);
	put(misc, 2);
	put(size, 2);
	stream.size = size;
	assert_false(record_decode(&stream.decoder, stream.words, size - 1, &record));
	assert_true(record_decode(&stream.decoder, stream.words, size, &record));
	assert_int_equal(record.event, 1);
	return record;
}

static uint64_t random_type(unsigned *seed)
{
	const uint64_t type = (uint64_t)rand_r(seed) % PERF_SAMPLE_WEIGHT;

	return type | (rand_r(seed) % 2 ? PERF_SAMPLE_IDENTIFIER : PERF_SAMPLE_ID);
}

static void put_origin(uint64_t type)
{
	put_pair_if(type & PERF_SAMPLE_TID, 10, 11);
	put_if(type & PERF_SAMPLE_TIME, 0x1122334455);
	put_if(type & PERF_SAMPLE_ADDR, 1);
	put_if(type & PERF_SAMPLE_ID, 77);
	put_if(type & PERF_SAMPLE_STREAM_ID, 2);
	put_pair_if(type & PERF_SAMPLE_CPU, 3, 0);
}

static struct perf_record make_sample(uint64_t type, bool swapped)
{
	begin(type, swapped);
	put_if(type & PERF_SAMPLE_IDENTIFIER, 77);
	put_if(type & PERF_SAMPLE_IP, 0xffffffff80001234);
	put_origin(type);
	put_if(type & PERF_SAMPLE_PERIOD, 999);
	for (uint64_t i = 0; i < 6; i++)
		put_if(type & PERF_SAMPLE_READ, 2 + i);
	for (uint64_t i = 0; i < 4; i++)
		put_if(type & PERF_SAMPLE_CALLCHAIN, 3 + i);
	put_pair_if(type & PERF_SAMPLE_RAW, 4, 0xabc);
	for (uint64_t i = 0; i < 4; i++)
		put_if(type & PERF_SAMPLE_BRANCH_STACK, 1 + i);
	for (uint64_t i = 0; i < 3; i++)
		put_if(type & PERF_SAMPLE_REGS_USER, PERF_SAMPLE_REGS_ABI_32 + i);
	if (type & PERF_SAMPLE_STACK_USER) {
		put(8, 8);
		put_text("a stack");
		put(5, 8);
	}
	return finish(PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER);
}

static uint64_t last_of(struct record_words words)
{
	return words.count ? words.items[words.count - 1] : 0;
}

static void samples_of_any_layout_and_byte_order(void **state)
{
	unsigned seed = 1;

	(void)state;
	for (int round = 0; round < 2000; round++) {
		const uint64_t type = random_type(&seed);
		const struct perf_record record = make_sample(type, round % 2);
		const struct record_sample *sample = &record.sample;

		assert_int_equal(record.header.misc, PERF_RECORD_MISC_USER);
		assert_int_equal(sample->ip, type & PERF_SAMPLE_IP ? 0xffffffff80001234 : 0);
		assert_int_equal(record.tid, type & PERF_SAMPLE_TID ? 11 : 0);
		assert_int_equal(record.time, type & PERF_SAMPLE_TIME ? 0x1122334455 : 0);
		assert_int_equal(record.cpu, type & PERF_SAMPLE_CPU ? 3 : 0);
		assert_int_equal(sample->period, type & PERF_SAMPLE_PERIOD ? 999 : 0);
		assert_int_equal(last_of(sample->readings), type & PERF_SAMPLE_READ ? 7 : 0);
		assert_int_equal(last_of(sample->chain), type & PERF_SAMPLE_CALLCHAIN ? 6 : 0);
		assert_int_equal(last_of(sample->registers), type & PERF_SAMPLE_REGS_USER ? 3 : 0);
		assert_int_equal(sample->stack_size, type & PERF_SAMPLE_STACK_USER ? 5 : 0);
		if (sample->stack_size)
			assert_string_equal((const char *)sample->stack, "a stack");
	}
}

/* It is mislabelled, as by some kernels while another profiler asks for build ids. */
static struct perf_record make_mapping(uint64_t type, bool swapped, bool second_form)
{
	begin(type, swapped);
	put_pair_if(true, 20, 21);
	for (uint64_t i = 1; i <= 3; i++)
		put(i << 12, 8);
	put_pair_if(second_form, 8, 1);
	put_if(second_form, 4242);
	put_if(second_form, 9);
	put_pair_if(second_form, 5, 2);
	put_text("/bin/sh");
	put_origin(type & ~(uint64_t)PERF_SAMPLE_ADDR);
	put_if(type & PERF_SAMPLE_IDENTIFIER, 77);
	return finish(second_form ? PERF_RECORD_MMAP2 : PERF_RECORD_MMAP,
		      PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_BUILD_ID);
}

static void mappings_of_both_forms(void **state)
{
	unsigned seed = 2;

	(void)state;
	for (int round = 0; round < 500; round++) {
		const uint64_t type = random_type(&seed);
		const bool second_form = round % 4 < 2;
		const struct perf_record record = make_mapping(type, round % 2, second_form);

		assert_int_equal(record.header.type, PERF_RECORD_MMAP2);
		assert_int_equal(record.pid, 20);
		assert_int_equal(record.time, type & PERF_SAMPLE_TIME ? 0x1122334455 : 0);
		assert_int_equal(record.mapping.offset, 0x3000);
		assert_int_equal(record.mapping.device, second_form ? makedev(8, 1) : 0);
		assert_int_equal(record.mapping.inode, second_form ? 4242 : 0);
		assert_string_equal(record.mapping.path, "/bin/sh");
	}
}

static void a_build_id_comes_to_the_event_that_asked(void **state)
{
	struct perf_record record;

	(void)state;
	make_mapping(PERF_SAMPLE_ID, true, true);
	stream.decoder.events.items[1].build_id = 1;
	*(uint8_t *)&stream.words[5] = 20;
	assert_true(record_decode(&stream.decoder, stream.words, stream.size, &record));
	assert_int_equal(record.mapping.build_id_size, 20);
	assert_int_equal(record.mapping.inode, 0);
}

static void damage_never_points_outside_the_record(void **state)
{
	unsigned seed = 3;

	(void)state;
	for (int round = 0; round < 20000; round++) {
		struct perf_record record = round % 4
						    ? make_sample(random_type(&seed), round % 3)
						    : make_mapping(random_type(&seed), false, true);
		uint8_t *bytes = memcpy(test_malloc(stream.size), stream.words, stream.size);

		bytes[(size_t)rand_r(&seed) % stream.size] = (uint8_t)rand_r(&seed);
		if (record_decode(&stream.decoder, bytes, stream.size, &record) &&
		    record.header.type == PERF_RECORD_SAMPLE && record.event != NO_EVENT)
			assert_true(8 * (record.sample.chain.count + record.sample.readings.count) +
					    record.sample.stack_size <
				    record.header.size);
		test_free(bytes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_of_any_layout_and_byte_order),
		cmocka_unit_test(mappings_of_both_forms),
		cmocka_unit_test(a_build_id_comes_to_the_event_that_asked),
		cmocka_unit_test(damage_never_points_outside_the_record),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
