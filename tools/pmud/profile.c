#include "profile.h"

#include <stdlib.h>

#include "heap.h"

void profile_init(struct profile *profile, struct store_writer *writer,
		  const struct store_event *events, size_t event_count, bool call_graph)
{
	*profile = (struct profile){
		.kernel = { .root = "" },
		.tree = { .writer = writer },
		.stacks = { &profile->tree, &profile->kernel, &profile->tasks.code, 0, NULL, 0 },
		.events = events,
		.event_count = event_count,
		.call_graph = call_graph,
		.tallies = heap_zeroed(event_count, sizeof(*profile->tallies)),
	};
	tasks_init(&profile->tasks);
	for (size_t i = 0; i < event_count; i++)
		store_add_event(writer, &events[i]);
	profile_begin_window(profile);
}

void profile_begin_window(struct profile *profile)
{
	call_tree_begin_window(&profile->tree);
	profile->stacks.epoch++;
}

void profile_add_id(struct profile *profile, uint64_t id, size_t number)
{
	*key_table_value(&profile->event_ids, key_of(id, 0, 0)) = (uint32_t)number + 1;
}

static bool find_event(struct profile *profile, uint64_t id, uint32_t *event)
{
	*event = profile->event_count == 1
			 ? 0
			 : *key_table_value(&profile->event_ids, key_of(id, 0, 0)) - 1;
	return *event < profile->event_count;
}

static uint32_t thread_number(struct profile *profile, struct thread *thread)
{
	const struct process *process = thread->process;

	if (thread->window != profile->tree.window ||
	    memcmp(thread->stored_process, process->name, TASK_NAME_SIZE) != 0) {
		const struct store_thread row = { process->pid, thread->tid, process->name,
						  thread->name };

		thread->number = store_add_thread(profile->tree.writer, &row);
		thread->window = profile->tree.window;
		memcpy(thread->stored_process, process->name, TASK_NAME_SIZE);
	}
	return thread->number;
}

static void add_sample(struct profile *profile, const struct sample_record *record, uint32_t cpu)
{
	const uint64_t *rest = record->rest;
	struct store_count count = { .samples = 1, .cpu = cpu };

	if (!find_event(profile, record->id, &count.event)) {
		profile->lost_samples++;
		return;
	}

	struct thread *thread = tasks_thread(&profile->tasks, record->pid, record->tid);
	struct sample sample = { .record = record, .cpu = cpu, .process = thread->process };

	if (profile->events[count.event].frequency)
		count.weight = *rest++;
	if (profile->call_graph) {
		sample.chain_length = (size_t)*rest++;
		sample.chain = rest;
	}
	count.thread = thread_number(profile, thread);

	struct stack_frame *leaf = stacks_walk(&profile->stacks, &sample);

	count.frame = call_tree_add(&profile->tree, leaf);
	counts_add(&profile->counts, &count);
	profile->tallies[count.event].received++;
	profile->tallies[count.event].unattributed += !leaf->place.image;
}

static void add_record(struct profile *profile, const struct queued_record *queued)
{
	const struct perf_event_header *header = &queued->header;
	const void *record = header;
	uint32_t event;

	if (header->type == PERF_RECORD_SAMPLE) {
		add_sample(profile, record, queued->cpu);
	} else if (header->type == PERF_RECORD_THROTTLE) {
		if (find_event(profile, record_trailer_of(header)->id, &event))
			profile->tallies[event].throttled++;
	} else if (header->type == PERF_RECORD_LOST) {
		*(queued->tracking ? &profile->lost_tracking : &profile->lost_samples) +=
			((const struct lost_record *)record)->lost;
		if (queued->tracking)
			tasks_forget(&profile->tasks);
	} else {
		tasks_follow(&profile->tasks, header);
	}
	profile->stacks.epoch += queued->tracking;
}

void profile_add_records(struct profile *profile, const struct record_queue *queue)
{
	const struct queued_record *record;

	/* Perf maps and modules may have changed meanwhile. */
	profile->stacks.epoch++;
	for (size_t position = 0; (record = record_queue_next(queue, &position));)
		add_record(profile, record);
}

void profile_commit(struct profile *profile, int64_t started, int64_t ended, uint64_t lost)
{
	struct store_writer *writer = profile->tree.writer;

	counts_flush(&profile->counts, writer);
	store_commit(writer, &(struct store_batch){ started, ended, lost, profile->tallies });

	memset(profile->tallies, 0, profile->event_count * sizeof(*profile->tallies));
	tasks_sweep(&profile->tasks);
	profile->kernel.modules_checked = false;
}

void profile_free(struct profile *profile)
{
	stacks_free(&profile->stacks);
	call_tree_free(&profile->tree);
	kernel_free(&profile->kernel);
	tasks_free(&profile->tasks);
	key_table_free(&profile->event_ids);
	counts_free(&profile->counts);
	free(profile->tallies);
}
