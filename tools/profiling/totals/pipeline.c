#include "pipeline.h"

#include <string.h>

#include "heap.h"
#include "late_names.h"

void pipeline_init(struct pipeline *pipeline, const struct record_source *source,
		   struct store_writer *writer)
{
	*pipeline = (struct pipeline){
		.source = *source,
		.tasks = { .files = { .machine = source->machine } },
		.tree = { .writer = writer },
		.stacks = { .tree = &pipeline->tree, .files = &pipeline->tasks.files },
		.tallies = heap_zeroed(source->event_count, sizeof(*pipeline->tallies)),
		.followed = { .kernel_forbidden = source->kernel_forbidden },
		.unsampled = heap_zeroed(source->event_count, sizeof(*pipeline->unsampled)),
	};
	code_image_init(&pipeline->unsampled_image, STORE_IMAGE_UNSAMPLED, "[unsampled]");
	for (size_t i = 0; i < source->event_count; i++) {
		store_add_event(writer, &source->events[i]);
		pipeline->tasks.files.unwinding |= stacks_are_in(&source->decoder->events.items[i]);
	}
	pipeline_begin_window(pipeline);
}

void pipeline_begin_window(struct pipeline *pipeline)
{
	call_tree_begin_window(&pipeline->tree);
	pipeline->stacks.epoch++;
}

static uint32_t thread_number(const struct call_tree *tree, struct thread *thread)
{
	const struct process *process = thread->process;

	if (thread->window != tree->window || thread->version != process->version) {
		const struct store_thread row = { .pid = process->pid,
						  .tid = thread->tid,
						  .process = process->name,
						  .name = thread->name,
						  .cgroup = process->cgroup };

		thread->number = store_add_thread(tree->writer, &row);
		thread->window = tree->window;
		thread->version = process->version;
	}
	return thread->number;
}

static void add_sample(struct pipeline *pipeline, const struct perf_record *record)
{
	const struct perf_event_attr *attr = &pipeline->source.decoder->events.items[record->event];
	const uint64_t period = pipeline->source.events[record->event].period;
	struct thread *thread = tasks_thread(&pipeline->tasks, record->pid, record->tid);
	struct stack_frame *leaf = stacks_walk(&pipeline->stacks, record, attr, thread->process);
	struct store_count count = { .samples = 1, .event = record->event, .cpu = record->cpu };

	count.weight = record->sample.period;
	unsampled_note_sample(&pipeline->unsampled[count.event],
			      count.weight ? count.weight : period);
	tasks_update_cgroup(&pipeline->tasks, thread->process);
	count.thread = thread_number(&pipeline->tree, thread);
	counts_add(&pipeline->counts, &pipeline->tree, leaf, count);
	pipeline->tallies[count.event].received++;
	pipeline->tallies[count.event].unattributed += !leaf->place.image;
}

/* The kernel adds up the counts of all tasks, so we cannot tell whose this was. */
static void add_unsampled(struct pipeline *pipeline, uint32_t event, uint64_t weight)
{
	struct call_tree *tree = &pipeline->tree;
	const char *name = pipeline->unsampled_image.path;
	const struct store_thread nobody = { .pid = -1, .tid = -1, .process = name, .name = name };
	struct stack_frame frame =
		call_tree_descend(tree, NULL, (struct code_place){ &pipeline->unsampled_image, 0 });
	const struct store_count count = { .weight = weight,
					   .thread = store_add_thread(tree->writer, &nobody),
					   .event = event };

	counts_add(&pipeline->counts, tree, &frame, count);
}

static void add_reading(struct pipeline *pipeline, const struct perf_record *record)
{
	const uint32_t event = record->event;

	pipeline->lost_counted += record->reading.lost;
	if (event >= pipeline->source.event_count)
		return;
	pipeline->tallies[event].time_enabled += record->reading.enabled;
	pipeline->tallies[event].time_running += record->reading.running;

	const uint64_t weight = unsampled_take(&pipeline->unsampled[event],
					       &pipeline->source.decoder->events.items[event],
					       &record->reading, &pipeline->followed);

	if (weight)
		add_unsampled(pipeline, event, weight);
}

void pipeline_add_record(struct pipeline *pipeline, const struct perf_record *record)
{
	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		if (record->event < pipeline->source.event_count)
			add_sample(pipeline, record);
		else
			pipeline->lost_reported++;
		return;
	case PERF_RECORD_READ:
		add_reading(pipeline, record);
		return;
	case PERF_RECORD_THROTTLE:
		if (record->event < pipeline->source.event_count)
			pipeline->tallies[record->event].throttled++;
		return;
	case PERF_RECORD_LOST:
		/* A count of 0 marks a gap in the mappings: see rings/rings.h. */
		pipeline->lost_reported += record->lost;
		if (!record->lost)
			tasks_forget(&pipeline->tasks);
		break;
	case PERF_RECORD_FORK:
		pipeline->followed.started++;
		tasks_follow(&pipeline->tasks, record);
		break;
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_COMM:
	case PERF_RECORD_EXIT:
		tasks_follow(&pipeline->tasks, record);
		break;
	default:
		return;
	}
	pipeline->stacks.epoch++;
	if (record->cpu > pipeline->followed.highest_cpu)
		pipeline->followed.highest_cpu = record->cpu;
}

size_t pipeline_add(struct pipeline *pipeline, const uint8_t *bytes, size_t size)
{
	struct perf_record record;
	size_t taken = 0;

	/* Perf maps, modules and tasks may have changed meanwhile. */
	pipeline->stacks.epoch++;
	for (; taken < size &&
	       record_decode(pipeline->source.decoder, bytes + taken, size - taken, &record);
	     taken += record.header.size)
		pipeline_add_record(pipeline, &record);
	return taken;
}

void pipeline_commit(struct pipeline *pipeline, int64_t started, int64_t ended)
{
	struct store_writer *writer = pipeline->tree.writer;
	const uint64_t before = pipeline->lost;

	/* A ring reports a loss only with its next record, which may never come. */
	pipeline->lost = pipeline->lost_counted > pipeline->lost_reported ? pipeline->lost_counted
									  : pipeline->lost_reported;
	late_names_store(&pipeline->tree, &pipeline->tasks);
	counts_flush(&pipeline->counts, &pipeline->tree);
	store_commit(writer, &(struct store_batch){ started, ended, pipeline->lost - before,
						    pipeline->tallies });

	memset(pipeline->tallies, 0, pipeline->source.event_count * sizeof(*pipeline->tallies));
	tasks_sweep(&pipeline->tasks);
}

void pipeline_free(struct pipeline *pipeline)
{
	stacks_free(&pipeline->stacks);
	call_tree_free(&pipeline->tree);
	tasks_free(&pipeline->tasks);
	counts_free(&pipeline->counts);
	free(pipeline->tallies);
	free(pipeline->unsampled);
	free(pipeline->unsampled_image.path);
}
