/* Records that a live kernel seldom gives, written into rings as it would write them. */
#include <string.h>

#include "measure/system.h"
#include "names/kernel.h"
#include "rings/rings.h"
#include "scratch.h"
#include "store_text.h"
#include "totals/pipeline.h"

/* CPU 2 is offline. */
enum { PARENT = 5000000, CHILD, CPUS = 4, RING_SIZE = 2048 };

static struct {
	struct perf_event_mmap_page controls[2 * CPUS];
	uint64_t data[2 * CPUS][RING_SIZE / 8];
	struct rings rings;
	struct store_writer *writer;
	struct kernel kernel;
	struct pipeline pipeline;
} rig;

static struct mapped_file *find_no_file(struct files *files, const struct mapping_report *report)
{
	(void)files, (void)report;
	return NULL;
}

static int start(void **state)
{
	static const struct store_event event = { .name = "E", .period = 1 };
	static const struct machine machine = { find_no_file, kernel_place, .owner = &rig.kernel };
	const struct record_source source = { .decoder = &rig.rings.decoder,
					      .machine = &machine,
					      .events = &event,
					      .event_count = 1 };
	int result = scratch_enter(state);

	memset(&rig, 0, sizeof(rig));
	rig.kernel.root = ".";
	/* The first records cross the end of the ring, and of 32 bits. */
	for (int i = 0; i < 2 * CPUS; i++) {
		rig.controls[i].data_head = rig.controls[i].data_tail = UINT32_MAX - 23;
		*VECTOR_ADD(HEAP, rig.rings) =
			(struct ring){ .control = &rig.controls[i],
				       .data = (const uint8_t *)rig.data[i],
				       .size = RING_SIZE,
				       .cpu = i / 2,
				       .tracking = i % 2,
				       .tail = rig.controls[i].data_tail,
				       .released = rig.controls[i].data_tail };
	}
	*VECTOR_ADD(HEAP, rig.rings.decoder.events) =
		(struct perf_event_attr){ .sample_type = RECORD_SAMPLE_TYPE, .sample_id_all = 1 };
	rig.writer = store_writer_open(".", 0);
	store_begin_recording(rig.writer, &(struct store_recording){ 0 });
	pipeline_init(&rig.pipeline, &source, rig.writer);
	return result;
}

static int stop(void **state)
{
	pipeline_free(&rig.pipeline);
	kernel_free(&rig.kernel);
	store_writer_close(rig.writer);
	record_decoder_free(&rig.rings.decoder);
	free(rig.rings.items);
	return scratch_leave(state);
}

static void put_bytes(int ring, const void *bytes, size_t size)
{
	struct perf_event_mmap_page *control = &rig.controls[ring];

	for (size_t at = 0; at < size; at += 8, control->data_head += 8)
		memcpy(&rig.data[ring][control->data_head % RING_SIZE / 8],
		       (const char *)bytes + at, 8);
	assert_true(control->data_head - control->data_tail <= RING_SIZE);
}

static void put(int ring, struct perf_event_header header, const void *fields, size_t size,
		const char *text, struct record_trailer trailer)
{
	struct record_queue record = { 0 };

	record_queue_add(&record, header, fields, size, text, &trailer);
	put_bytes(ring, record.items, record.count);
	free(record.items);
}

static void put_exec(int cpu, uint64_t time, int pid, const char *name)
{
	put(2 * cpu + 1,
	    (struct perf_event_header){ PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, 0 }, NULL, 0,
	    name, (struct record_trailer){ pid, pid, .time = time });
}

static void put_map(int cpu, uint64_t time, int pid, uint64_t start, uint64_t end, const char *path)
{
	const uint64_t fields[7] = { start, end - start };

	put(2 * cpu + 1, (struct perf_event_header){ .type = PERF_RECORD_MMAP2 }, fields,
	    sizeof(fields), path, (struct record_trailer){ pid, pid, .time = time });
}

static void put_task(int cpu, uint64_t time, uint32_t type, int pid)
{
	const int32_t fields[4] = { pid, PARENT };

	put(2 * cpu + 1, (struct perf_event_header){ .type = type }, fields, sizeof(fields), NULL,
	    (struct record_trailer){ pid, PARENT, .time = time });
}

static void put_number(int ring, uint64_t time, uint32_t type, uint64_t number)
{
	put(ring, (struct perf_event_header){ .type = type }, &number, sizeof(number), NULL,
	    (struct record_trailer){ .time = time });
}

static void put_chain(int cpu, uint64_t time, int pid, const uint64_t *chain, size_t length)
{
	struct {
		struct perf_event_header header;
		uint64_t id, ip;
		int32_t pid, tid;
		uint64_t time;
		int32_t cpu, reserved;
		uint64_t length;
	} sample = { { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, 0 },
		     0,
		     chain[1],
		     pid,
		     pid,
		     time,
		     cpu,
		     0,
		     length };

	if (chain[0] == (uint64_t)PERF_CONTEXT_USER)
		sample.header.misc = PERF_RECORD_MISC_USER;
	sample.header.size = (uint16_t)(sizeof(sample) + 8 * length);
	put_bytes(2 * cpu, &sample, sizeof(sample));
	put_bytes(2 * cpu, chain, 8 * length);
}

/* Until this is called, the chains are spare bytes. */
static void ask_for_chains(void)
{
	rig.rings.decoder.events.items->sample_type |= PERF_SAMPLE_CALLCHAIN;
}

static void put_sample(int cpu, uint64_t time, int pid, uint64_t address)
{
	put_chain(cpu, time, pid, (const uint64_t[]){ PERF_CONTEXT_USER, address }, 2);
}

static void commit(void)
{
	struct record_queue queue = { 0 };

	while (rings_drain(&rig.rings, &queue))
		continue;
	assert_int_equal(pipeline_add(&rig.pipeline, queue.items, queue.count), queue.count);
	pipeline_commit(&rig.pipeline, 0, 0);
	rig.kernel.modules_checked = false;
	assert_null(store_writer_error(rig.writer));
	free(queue.items);
}

static void records_from_several_cpus_are_put_in_order(void **state)
{
	(void)state;
	put_sample(0, 4, CHILD, 0x1010);
	put_sample(0, 7, CHILD, 0x1010);
	put_task(0, 8, PERF_RECORD_EXIT, CHILD);
	put_sample(0, 9, CHILD, 0x1010);
	put_task(1, 3, PERF_RECORD_FORK, CHILD);
	put_map(1, 7, CHILD, 0x1000, 0x2000, "/no/second");
	put_exec(3, 1, PARENT, "first");
	put_map(3, 2, PARENT, 0x1000, 0x2000, "/no/first");
	put_exec(3, 5, CHILD, "second");
	put_sample(3, 6, CHILD, 0x1010);
	put_sample(3, 10, PARENT, 0x1020);
	commit();
	assert_store_counts(".", "E 5000001/5000001 first cpu0 1 0 /no/first@10\n"
				 "E 5000001/5000001 second cpu3 1 0 @0\n"
				 "E 5000001/5000001 second cpu0 2 0 /no/second@10\n"
				 "E 5000000/5000000 first cpu3 1 0 /no/first@20\n");
	assert_store_query(".", "SELECT received || ' ' || unattributed FROM tallies", "5 1");
}

static void a_first_record_without_a_pid_is_counted(void **state)
{
	(void)state;
	put_sample(0, 1, -1, 0x1010);
	commit();
	assert_store_counts(".", "E -1/-1  cpu0 1 0 @0\n");
}

static void a_mapping_replaces_only_what_it_covers(void **state)
{
	(void)state;
	ask_for_chains();
	put_map(0, 1, PARENT, 0x1000, 0x4000, "/no/outer");
	put_map(0, 2, PARENT, 0x2000, 0x3000, "/no/inner (deleted)");
	put_chain(0, 3, PARENT,
		  (const uint64_t[]){ PERF_CONTEXT_USER, 0x2000, 0x2000, 0x3001, 0xbad, 0x1800 },
		  6);
	commit();
	assert_store_counts(".", "E 5000000/5000000  cpu0 1 0 /no/inner@0 /no/outer@fff "
				 "/no/outer@2000 [truncated]@0\n");
}

static void losses_and_throttling_are_kept_apart(void **state)
{
	(void)state;
	put_map(0, 1, PARENT, 0x1000, 0x2000, "/no/first");
	put_number(0, 2, PERF_RECORD_LOST, 7);
	put_number(0, 3, PERF_RECORD_THROTTLE, 0);
	put_sample(0, 4, PARENT, 0x1010);
	put_number(1, 5, PERF_RECORD_LOST, 2);
	put_sample(0, 6, PARENT, 0x1010);
	commit();
	assert_store_query(".", "SELECT lost FROM batches", "9");

	/* One of the lost records may have been an exec. */
	assert_store_query(".", "SELECT received || unattributed || throttled FROM tallies", "211");
}

static void a_crowded_ring_leaves_no_mapping_until_they_are_described(void **state)
{
	uint64_t time = 2;

	(void)state;
	put_map(0, 1, PARENT, 0x1000, 0x2000, "/no/first");
	put_sample(1, time, PARENT, 0x1010);
	while (rig.controls[1].data_head - rig.controls[1].data_tail < RING_SIZE - 128)
		put_map(0, ++time, PARENT, 0x8000, 0x9000, "//anon");
	put_map(3, ++time, PARENT, 0x1000, 0x2000, "/no/perhaps_replaced");
	put_sample(1, ++time, PARENT, 0x1020);
	commit();
	assert_true(rig.rings.blind);
	assert_store_counts(".", "E 5000000/5000000  cpu1 1 0 /no/first@10\n"
				 "E 5000000/5000000  cpu1 1 0 @0\n");
}

static void ended_processes_and_their_files_are_forgotten(void **state)
{
	(void)state;
	put_exec(0, 1, CHILD, "brief");
	put_map(0, 2, CHILD, 0x1000, 0x2000, "/no/brief");
	put_task(0, 3, PERF_RECORD_EXIT, CHILD);
	commit();
	assert_int_equal(rig.pipeline.tasks.files.known.values.count, 1);
	for (int i = 0; i < 20; i++)
		commit();
	assert_int_equal(rig.pipeline.tasks.threads.values.count, 0);
	assert_int_equal(rig.pipeline.tasks.processes.values.count, 0);
	assert_int_equal(rig.pipeline.tasks.files.known.values.count, 0);
}

static void kernel_frames_reach_modules_that_load_later(void **state)
{
	static const uint64_t chain[] = { PERF_CONTEXT_KERNEL, 0xc0000110, 0x80000020,
					  PERF_CONTEXT_USER, 0x1010 };

	(void)state;
	ask_for_chains();
	scratch_append_text("proc/kallsyms",
			    "80000000 T _stext\n80000010 T vfs_read\n80000020 T _etext\n");
	put_map(0, 1, PARENT, 0x1000, 0x2000, "/no/app");
	put_chain(0, 2, PARENT, chain, 5);
	commit();
	scratch_append_text("proc/modules", "ext4 8192 1 - Live 0xc0000000 (E)\n");
	scratch_append_text("proc/kallsyms", "c0000200 t late\t[ext4]\nc0000100 t read\t[ext4]\n");
	scratch_append("sys/module/ext4/notes/.note.gnu.build-id", (uint32_t[]){ 4, 4, 3 }, 12);
	scratch_append("sys/module/ext4/notes/.note.gnu.build-id", "GNU\0\1\2\3\xff", 8);
	put_chain(0, 3, PARENT, chain, 5);
	commit();
	assert_store_counts(
		".",
		"E 5000000/5000000  cpu0 1 0 [kernel]@c0000110 [kernel]:vfs_read@1f /no/app@10 "
		"[truncated]@0\n"
		"E 5000000/5000000  cpu0 1 0 [ext4]:read@110 [kernel]:vfs_read@1f /no/app@10 "
		"[truncated]@0\n");
	assert_store_query(".", "SELECT build_id FROM images WHERE kind = 4", "010203ff");
}

static void a_stale_link_register_is_no_kernel_frame(void **state)
{
	const struct machine power = { find_no_file, kernel_place, .owner = &rig.kernel,
				       .elf_machine = EM_PPC64 };

	(void)state;
	ask_for_chains();
	rig.pipeline.tasks.files.machine = &power;
	scratch_append_text("proc/kallsyms", "1000 T _stext\n1100 T leaf\n1200 T caller\n"
					     "1300 T root\n1400 T _etext\n");
	put_chain(0, 1, PARENT, (const uint64_t[]){ PERF_CONTEXT_KERNEL, 0x1180, 0x1140, 0x1211 },
		  4);
	put_chain(0, 2, PARENT, (const uint64_t[]){ PERF_CONTEXT_KERNEL, 0x1180, 0x1211, 0x1211 },
		  4);
	put_chain(0, 3, PARENT, (const uint64_t[]){ PERF_CONTEXT_KERNEL, 0x1100, 0x1211, 0x1311 },
		  4);
	commit();
	assert_store_counts(".",
			    "E 5000000/5000000  cpu0 2 0 [kernel]:leaf@180 [kernel]:caller@210\n"
			    "E 5000000/5000000  cpu0 1 0 [kernel]:leaf@100 [kernel]:caller@210 "
			    "[kernel]:root@310\n");
}

static void only_the_filled_part_of_a_stack_copy_is_queued(void **state)
{
	enum { FIXED = 6, ROOM = 120, WORDS = FIXED + 1 + ROOM + 1 };
	const struct perf_event_header header = { PERF_RECORD_SAMPLE, 0, 8 * WORDS };
	uint64_t words[WORDS] = { [FIXED] = 8 * (uint64_t)ROOM, 11, 22, 33, [WORDS - 1] = 13 };
	struct record_queue queue = { 0 };
	struct perf_record record;

	(void)state;
	rig.rings.decoder.events.items->sample_type |= PERF_SAMPLE_STACK_USER;
	memcpy(words, &header, sizeof(header));
	/* The first wraps around the ring's end. */
	for (int round = 0; round < 2; round++, queue.count = 0) {
		put_bytes(0, words, sizeof(words));
		rings_drain(&rig.rings, &queue);
		assert_int_equal(queue.count, 8 * (FIXED + 4));
		assert_true(record_decode(&rig.rings.decoder, queue.items, queue.count, &record));
		assert_int_equal(record.sample.stack_size, 13);
		assert_memory_equal(record.sample.stack, &words[FIXED + 1], 13);
	}
	free(queue.items);
}

static uint64_t unsampled_after(struct unsampled *state, const struct perf_event_attr *attr,
				int samples, struct record_reading reading)
{
	const struct unsampled_tasks tasks = { .started = 30, .highest_cpu = 31 };

	while (samples--)
		unsampled_note_sample(state, 1000);
	return unsampled_take(state, attr, &reading, &tasks);
}

static void what_got_no_sample_is_told_from_noise_and_losses(void **state)
{
	struct perf_event_attr clock = { PERF_TYPE_SOFTWARE, .sample_period = 1000, .inherit = 1 };
	struct unsampled both = { 0 };
	struct unsampled user = { 0 };

	(void)state;
	assert_int_equal(
		unsampled_after(&both, &clock, 100, (struct record_reading){ .count = 900000 }),
		800000);
	assert_int_equal(
		unsampled_after(&both, &clock, 500, (struct record_reading){ 900000, .lost = 400 }),
		0);
	for (int second = 0; second < 100; second++)
		assert_int_equal(unsampled_after(&both, &clock, 990,
						 (struct record_reading){ .count = 1000000 }),
				 0);
	assert_int_equal(
		unsampled_after(&both, &clock, 0, (struct record_reading){ .count = 900000 }),
		160000);
	clock.exclude_kernel = 1;
	assert_int_equal(
		unsampled_after(&user, &clock, 100, (struct record_reading){ .count = 900000 }),
		30000);
	clock.inherit = 0;
	assert_int_equal(
		unsampled_after(&both, &clock, 0, (struct record_reading){ .count = 900000 }), 0);
}

static void hidden_kernel_addresses_give_no_names(void **state)
{
	(void)state;
	scratch_append_text("proc/kallsyms", "0 T _stext\n0 T vfs_read\n0 T _etext\n");
	put_chain(0, 1, PARENT, (const uint64_t[]){ PERF_CONTEXT_KERNEL, 0x80000010 }, 2);
	commit();
	assert_store_counts(".", "E 5000000/5000000  cpu0 1 0 [kernel]@80000010\n");
}

static void online_cpus_may_have_gaps(void **state)
{
	static const int expected[] = { 0, 1, 3 };
	struct number_list cpus = { 0 };

	(void)state;
	assert_true(cpu_list_parse(&cpus, "0-1,3\n"));
	assert_int_equal(cpus.count, 3);
	assert_memory_equal(cpus.items, expected, sizeof(expected));
	assert_false(cpu_list_parse(&cpus, "3-1") || cpu_list_parse(&cpus, "") ||
		     cpu_list_parse(&cpus, "0-99999999999") || cpu_list_parse(&cpus, "1x"));
	free(cpus.items);
}

#define replay_test(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		replay_test(records_from_several_cpus_are_put_in_order),
		replay_test(a_first_record_without_a_pid_is_counted),
		replay_test(a_mapping_replaces_only_what_it_covers),
		replay_test(losses_and_throttling_are_kept_apart),
		replay_test(a_crowded_ring_leaves_no_mapping_until_they_are_described),
		replay_test(ended_processes_and_their_files_are_forgotten),
		replay_test(kernel_frames_reach_modules_that_load_later),
		replay_test(a_stale_link_register_is_no_kernel_frame),
		replay_test(only_the_filled_part_of_a_stack_copy_is_queued),
		cmocka_unit_test(what_got_no_sample_is_told_from_noise_and_losses),
		replay_test(hidden_kernel_addresses_give_no_names),
		cmocka_unit_test(online_cpus_may_have_gaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
