/* Records that a live kernel seldom gives, written into rings as it would write them. */
#include <stdlib.h>

#include "measure/system.h"
#include "pmud/profile.h"
#include "scratch.h"
#include "store_text.h"

/* The pids are above any that Linux gives out. CPU 2 is offline. */
enum { PARENT = 5000000, CHILD, CPUS = 4, RING_SIZE = 1024, WORDS = 32 };

static struct {
	struct perf_event_mmap_page controls[2 * CPUS];
	uint64_t data[2 * CPUS][RING_SIZE / 8];
	struct ring rings[2 * CPUS];
	struct store_writer *writer;
	struct profile profile;
} machine;

static int start(void **state)
{
	static const struct store_event event = { .name = "E", .period = 1 };
	int result = scratch_enter(state);

	/* The first records cross the end of the ring, and of 32 bits. */
	for (uint32_t i = 0; i < 2 * CPUS; i++) {
		machine.controls[i].data_head = machine.controls[i].data_tail = UINT32_MAX - 23;
		machine.rings[i] = (struct ring){ .control = &machine.controls[i],
						  .data = (const uint8_t *)machine.data[i],
						  .size = RING_SIZE,
						  .cpu = i / 2,
						  .tracking = i % 2,
						  .tail = machine.controls[i].data_tail };
	}
	machine.writer = store_writer_open(".");
	store_begin_recording(machine.writer, &(struct store_recording){ 0 });
	profile_init(&machine.profile, machine.writer, &event, 1, true);
	machine.profile.kernel.root = ".";
	return result;
}

static int stop(void **state)
{
	profile_free(&machine.profile);
	store_writer_close(machine.writer);
	return scratch_leave(state);
}

union record {
	struct perf_event_header header;
	struct sample_record sample;
	struct mmap_record mmap;
	struct comm_record comm;
	struct task_record task;
	struct lost_record lost;
	uint64_t words[WORDS];
};

static void put(int cpu, bool tracking, uint64_t time, union record *record)
{
	enum { USUAL_SIZE = 128 };
	int ring = 2 * cpu + tracking;
	struct perf_event_mmap_page *control = &machine.controls[ring];

	if (record->header.type != PERF_RECORD_SAMPLE) {
		record->header.size = USUAL_SIZE;
		record->words[USUAL_SIZE / 8 - 2] = time;
	}
	for (size_t i = 0; i < record->header.size / 8U; i++, control->data_head += 8)
		machine.data[ring][control->data_head % RING_SIZE / 8] = record->words[i];
	assert_true(control->data_head - control->data_tail <= RING_SIZE);
}

static void put_exec(int cpu, uint64_t time, int pid, const char *name)
{
	union record record = { .words = { 0 } };

	record.comm = (struct comm_record){ { PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, 0 },
					    pid,
					    pid };
	memcpy(record.comm.name, name, strlen(name));
	put(cpu, true, time, &record);
}

static void put_map(int cpu, uint64_t time, int pid, uint64_t start, uint64_t end, const char *path)
{
	union record record = { .words = { 0 } };

	record.mmap = (struct mmap_record){
		{ PERF_RECORD_MMAP2, 0, 0 }, pid, pid, start, .size = end - start
	};
	memcpy(record.mmap.path, path, strlen(path));
	put(cpu, true, time, &record);
}

static void put_task(int cpu, uint64_t time, uint32_t type, int pid)
{
	put(cpu, true, time,
	    &(union record){ .task = { { type, 0, 0 }, pid, PARENT, pid, PARENT, time } });
}

static void put_chain(int cpu, uint64_t time, int pid, const uint64_t *chain, size_t length)
{
	uint16_t mode = chain[0] == (uint64_t)PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER
								: PERF_RECORD_MISC_KERNEL;
	uint16_t size = (uint16_t)(sizeof(struct sample_record) + 8 * (1 + length));
	union record record = {
		.sample = { { PERF_RECORD_SAMPLE, mode, size }, 0, chain[1], pid, pid, time }
	};

	record.sample.rest[0] = length;
	memcpy(record.sample.rest + 1, chain, 8 * length);
	put(cpu, false, time, &record);
}

static void put_sample(int cpu, uint64_t time, int pid, uint64_t address)
{
	put_chain(cpu, time, pid, (const uint64_t[]){ PERF_CONTEXT_USER, address }, 2);
}

static void commit(void)
{
	struct record_queue queue = { 0 };

	rings_drain(machine.rings, 2 * (size_t)CPUS, &queue);
	profile_add_records(&machine.profile, &queue);
	profile_commit(&machine.profile, 0, 0, 0);
	assert_null(store_writer_error(machine.writer));
	free(queue.bytes);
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
	put_map(0, 1, PARENT, 0x1000, 0x4000, "/no/outer");
	put_map(0, 2, PARENT, 0x2000, 0x3000, "/no/inner (deleted)");
	put_chain(0, 3, PARENT,
		  (const uint64_t[]){ PERF_CONTEXT_USER, 0x2000, 0x2000, 0x3001, 0xbad, 0x1800 },
		  6);
	commit();
	assert_store_counts(".", "E 5000000/5000000  cpu0 1 0 /no/inner@0 /no/outer@fff "
				 "/no/outer@2000\n");
}

static void losses_and_throttling_are_kept_apart(void **state)
{
	(void)state;
	put_map(0, 1, PARENT, 0x1000, 0x2000, "/no/first");
	put(0, false, 2, &(union record){ .lost = { { PERF_RECORD_LOST, 0, 0 }, 0, 7 } });
	put(0, false, 3, &(union record){ .header = { PERF_RECORD_THROTTLE, 0, 0 } });
	put_sample(0, 4, PARENT, 0x1010);
	put(0, true, 5, &(union record){ .lost = { { PERF_RECORD_LOST, 0, 0 }, 0, 2 } });
	put_sample(0, 6, PARENT, 0x1010);
	commit();
	assert_int_equal(machine.profile.lost_samples, 7);
	assert_int_equal(machine.profile.lost_tracking, 2);

	/* One of the lost records may have been an exec. */
	assert_store_query(".", "SELECT received || unattributed || throttled FROM tallies", "211");
}

static void ended_processes_and_their_files_are_forgotten(void **state)
{
	(void)state;
	put_exec(0, 1, CHILD, "brief");
	put_map(0, 2, CHILD, 0x1000, 0x2000, "/no/brief");
	put_task(0, 3, PERF_RECORD_EXIT, CHILD);
	commit();
	assert_non_null(machine.profile.tasks.code.files.table);
	for (int i = 0; i < 20; i++)
		commit();
	assert_null(machine.profile.tasks.threads);
	assert_null(machine.profile.tasks.processes);
	assert_null(machine.profile.tasks.code.files.table);
}

static void kernel_frames_reach_modules_that_load_later(void **state)
{
	static const uint64_t chain[] = { PERF_CONTEXT_KERNEL, 0xc0000110, 0x80000020,
					  PERF_CONTEXT_USER, 0x1010 };

	(void)state;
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
		"E 5000000/5000000  cpu0 1 0 [kernel]@c0000110 [kernel]:vfs_read@1f /no/app@10\n"
		"E 5000000/5000000  cpu0 1 0 [ext4]:read@110 [kernel]:vfs_read@1f /no/app@10\n");
	assert_store_query(".", "SELECT build_id FROM images WHERE kind = 4", "010203ff");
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
	assert_memory_equal(cpus.numbers, expected, sizeof(expected));
	assert_false(cpu_list_parse(&cpus, "3-1") || cpu_list_parse(&cpus, "") ||
		     cpu_list_parse(&cpus, "0-99999999999") || cpu_list_parse(&cpus, "1x"));
	free(cpus.numbers);
}

#define replay_test(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		replay_test(records_from_several_cpus_are_put_in_order),
		replay_test(a_first_record_without_a_pid_is_counted),
		replay_test(a_mapping_replaces_only_what_it_covers),
		replay_test(losses_and_throttling_are_kept_apart),
		replay_test(ended_processes_and_their_files_are_forgotten),
		replay_test(kernel_frames_reach_modules_that_load_later),
		replay_test(hidden_kernel_addresses_give_no_names),
		cmocka_unit_test(online_cpus_may_have_gaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
