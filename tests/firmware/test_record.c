/* The recorder, on a pretend PMU whose counter n gains n + 1 in each step. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "../unit/unit.h"
#include "reader.h"
#include "sets.h"

#define TICKS	   4
#define LONG_STEPS 0x3fffffffULL

static const struct pmudb_record_set hot = PMUDB_RECORD_SET(PMUDB_SET_HOT);
static const struct pmudb_record_set bare = PMUDB_RECORD_SET(PMUDB_SET_BARE);

static struct pmudb_record_config config;
static struct pmudb_recorder recorder;
static struct pmudb_region region = { .name = "work" };
static uintptr_t buffer[PMUDB_RECORD_WORDS(TICKS, 4)];
static uint32_t controls[PMUDB_POLL_MAX_EVENTS];
static uint32_t offsets[PMUDB_RECORD_MAX_COUNTS];
static _Atomic uint64_t steps;
static uintptr_t ticks;
static uint64_t stream[1 << 20];
static size_t stream_size;

/* An interrupt comes at this many reads or writes from now. */
static unsigned reads_to_tick;
static unsigned writes_to_tick;

static void tick_after(uint64_t gain)
{
	steps += gain;
	pmudb_record_tick(&recorder, ++ticks, 0);
}

static uint32_t counter_value(unsigned number)
{
	return (uint32_t)(steps * (number + 1)) + offsets[number] - 5;
}

static uint64_t read_counter(void *context, unsigned number)
{
	uint64_t value = counter_value(number);

	(void)context;
	if (config.set->shared_counter) {
		assert_int_equal(number, 0);
		value |= (uint64_t)counter_value(1) << 32;
	}
	if (reads_to_tick && !--reads_to_tick)
		tick_after(10);
	return value;
}

static void write_control(void *context, unsigned number, uint32_t value)
{
	(void)context;
	controls[number] = value;
}

static void write_stream(void *context, const void *bytes, size_t length)
{
	(void)context;
	if (writes_to_tick && !--writes_to_tick) {
		writes_to_tick = 1;
		tick_after(10);
	}
	assert_in_range(length, 1, sizeof(stream) - stream_size);
	memcpy((char *)stream + stream_size, bytes, length);
	stream_size += length;
}

static void start(const struct pmudb_record_set *set, bool clocks)
{
	config = (struct pmudb_record_config){ set,
					       { write_control, read_counter, NULL },
					       write_stream,
					       buffer,
					       sizeof(buffer) / sizeof(*buffer),
					       &region,
					       1,
					       clocks,
					       clocks };
	stream_size = ticks = reads_to_tick = writes_to_tick = 0;
	assert_int_equal(pmudb_record_start(&recorder, &config), PMUDB_OK);
}

static struct stream_summary drain(void)
{
	pmudb_record_drain(&recorder);
	return read_stream(stream, stream_size);
}

/* The set's CYCLES, DCACHE_MISSES and INSTRUCTIONS. */
static void assert_gains(const uint64_t *totals, uint64_t gain)
{
	assert_int_equal(totals[0], gain * (PMUDB_SET_HOT_CYCLES_COUNTER + 1));
	assert_int_equal(totals[1], gain * (PMUDB_SET_HOT_DCACHE_MISSES_COUNTER + 1));
	assert_int_equal(totals[2], gain * (PMUDB_SET_HOT_INSTRUCTIONS_COUNTER + 1));
}

static void a_set_is_programmed_and_described(void **state)
{
	(void)state;
	start(&hot, false);
	assert_int_equal(controls[1], PMUDB_SET_HOT_PERFCTL1);

	struct stream_summary summary = drain();

	/* CYCLES is asked for twice. */
	assert_int_equal(summary.event_count, 3);
	assert_string_equal(summary.names[1], "DCACHE_MISSES");
	assert_string_equal(summary.cpu, "mips/74K");
	assert_string_equal(summary.formula, "INSTRUCTIONS / CYCLES");
	assert_false(summary.excludes_kernel[0]);
	pmudb_record_stop(&recorder);
	assert_int_equal(controls[0] | controls[1] | controls[2] | controls[3], 0);
	tick_after(1);
	assert_int_equal(drain().samples, 0);
}

static void clocks_follow_the_events(void **state)
{
	(void)state;
	start(&bare, true);
	steps += 7;
	pmudb_record_tick(&recorder, 0x80001000, 0x80002000);

	struct stream_summary summary = drain();

	assert_null(summary.formula);
	assert_true(summary.excludes_kernel[0]);
	assert_string_equal(summary.names[1], "#cycles");
	assert_string_equal(summary.names[2], "CPU_CLOCK");
	assert_int_equal(summary.totals[1], 7 * (PMUDB_RECORD_CYCLES + 1));
	assert_int_equal(summary.totals[2], 7 * (PMUDB_RECORD_NANOSECONDS + 1));
	assert_int_equal(summary.pc, 0x80001000);
	assert_int_equal(summary.caller, 0x80002000);
}

static void gains_add_up_past_wraps(void **state)
{
	(void)state;
	start(&hot, false);
	for (int i = 0; i < 50; i++) {
		tick_after(LONG_STEPS);
		assert_int_equal(pmudb_record_drain(&recorder), 1);
	}
	assert_gains(drain().totals, 50 * LONG_STEPS);
	assert_int_equal(drain().caller, 0);
}

static void a_full_buffer_counts_its_drops_and_charges_nobody(void **state)
{
	(void)state;
	start(&hot, false);
	config.buffer_words = PMUDB_RECORD_WORDS(1, 4) - 1;
	assert_int_equal(pmudb_record_start(&recorder, &config), PMUDB_ERR_LIMIT);
	config.buffer_words = PMUDB_RECORD_WORDS(TICKS, 3);
	assert_int_equal(pmudb_record_start(&recorder, &config), PMUDB_OK);
	for (int i = 0; i < TICKS + 3; i++)
		tick_after(i < TICKS ? 1 : 1000);
	drain();
	tick_after(1);

	struct stream_summary summary = drain();

	assert_int_equal(summary.samples, TICKS + 1);
	assert_int_equal(summary.lost, 3);
	assert_gains(summary.totals, TICKS + 1);
}

static void a_drain_ends_though_ticks_outrun_it(void **state)
{
	(void)state;
	start(&hot, false);
	writes_to_tick = 1;
	for (int i = 0; i < 20; i++)
		assert_in_range(pmudb_record_drain(&recorder), 1, TICKS + 1);
	writes_to_tick = 0;

	struct stream_summary summary = drain();

	assert_true(summary.lost);
	assert_int_equal(summary.samples + summary.lost, ticks);
	assert_gains(summary.totals, 10 * summary.samples);
}

static void a_reload_is_no_gain(void **state)
{
	(void)state;
	start(&hot, false);
	pmudb_record_begin(&recorder, &region);
	for (int i = 0; i < 3; i++) {
		tick_after(10000);
		offsets[0] += PMUDB_SET_HOT_CYCLES_PRELOAD - counter_value(0);
		pmudb_record_reloaded(&recorder, 0, PMUDB_SET_HOT_CYCLES_PRELOAD);
	}
	pmudb_record_end(&recorder, &region);
	assert_gains(drain().totals, 30000);
	assert_gains(drain().region_totals, 30000);
}

static void regions_are_exact_without_ticks(void **state)
{
	(void)state;
	start(&hot, false);
	pmudb_record_end(&recorder, &region);
	for (int i = 0; i < 20; i++) {
		pmudb_record_begin(&recorder, &region);
		pmudb_record_begin(&recorder, &region);
		pmudb_record_end(&recorder, &region);
		steps += LONG_STEPS;
		pmudb_record_end(&recorder, &region);
		steps += 12345;
		if (i % 3 == 0)
			drain();
	}
	assert_string_equal(drain().region, "work");
	assert_int_equal(drain().entries, 20);
	assert_gains(drain().region_totals, 20 * LONG_STEPS);
}

static void regions_are_exact_with_a_tick_at_any_read_and_a_full_buffer(void **state)
{
	(void)state;
	for (unsigned read = 1; read <= 3; read++) {
		start(&hot, false);
		reads_to_tick = read;
		pmudb_record_begin(&recorder, &region);
		for (int i = 0; i < 20; i++)
			tick_after(LONG_STEPS);
		reads_to_tick = read;
		pmudb_record_end(&recorder, &region);
		assert_gains(drain().region_totals, 20 * LONG_STEPS + 10);
	}
}

#define THREAD_TICKS 20000

static atomic_bool ticking;

static void *tick_in_regions(void *unused)
{
	for (int i = 0; i < THREAD_TICKS; i++) {
		pmudb_record_begin(&recorder, &region);
		tick_after(LONG_STEPS);
		pmudb_record_end(&recorder, &region);
		if (i % 1000 == 0)
			sched_yield();
	}
	ticking = false;
	return unused;
}

static void another_thread_may_drain(void **state)
{
	pthread_t thread;

	(void)state;
	start(&hot, false);
	ticking = true;
	assert_int_equal(pthread_create(&thread, NULL, tick_in_regions, NULL), 0);
	while (ticking)
		pmudb_record_drain(&recorder);
	pthread_join(thread, NULL);

	struct stream_summary summary = drain();

	assert_int_equal(summary.samples + summary.lost, THREAD_TICKS);
	assert_gains(summary.totals, summary.samples * LONG_STEPS);
	assert_gains(summary.region_totals, THREAD_TICKS * LONG_STEPS);
}

static void a_run_serves_on_every_cpu_that_can_be_polled(void **state)
{
	struct pmudb_record_set set;
	struct pmudb_request requests[2];
	struct pmudb_run run;

	(void)state;
	for (size_t i = 0; i < pmudb_cpu_count(pmudb_tables()); i++) {
		const struct pmudb_cpu *cpu = pmudb_cpu_at(pmudb_tables(), i);
		size_t count = 0;

		for (size_t row = 0; row < cpu->event_count && count < 2; row++) {
			pmudb_request_event(cpu, pmudb_event_at(cpu, row), &requests[count]);
			if (!count || strcmp(pmudb_event_name(cpu, requests[0].event),
					     pmudb_event_name(cpu, requests[1].event)) != 0)
				count += !pmudb_check(cpu, requests, count + 1, NULL, &run, NULL);
		}
		assert_int_equal(pmudb_check(cpu, requests, count, NULL, &run, NULL), PMUDB_OK);
		if (!strstr(pmudb_cpu_id(cpu), "mips/") && !strstr(pmudb_cpu_id(cpu), "hexagon/")) {
			assert_int_equal(pmudb_record_set_of_run(&set, cpu, requests, &run),
					 PMUDB_ERR_UNSUPPORTED);
			continue;
		}
		assert_int_equal(pmudb_record_set_of_run(&set, cpu, requests, &run), PMUDB_OK);
		start(&set, false);
		tick_after(LONG_STEPS);

		struct stream_summary summary = drain();

		assert_string_equal(summary.cpu, pmudb_cpu_id(cpu));
		assert_int_equal(controls[run.registers[0].number], run.registers[0].value);
		for (size_t j = 0; j < count; j++)
			assert_int_equal(
				summary.totals[j],
				LONG_STEPS *
					__builtin_ffsll((long long)run.placements[j].counters));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_set_is_programmed_and_described),
		cmocka_unit_test(clocks_follow_the_events),
		cmocka_unit_test(gains_add_up_past_wraps),
		cmocka_unit_test(a_full_buffer_counts_its_drops_and_charges_nobody),
		cmocka_unit_test(a_drain_ends_though_ticks_outrun_it),
		cmocka_unit_test(a_reload_is_no_gain),
		cmocka_unit_test(regions_are_exact_without_ticks),
		cmocka_unit_test(regions_are_exact_with_a_tick_at_any_read_and_a_full_buffer),
		cmocka_unit_test(another_thread_may_drain),
		cmocka_unit_test(a_run_serves_on_every_cpu_that_can_be_polled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
