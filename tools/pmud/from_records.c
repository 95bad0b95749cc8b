/* From what a stream's records mean to its writer, to what the pipeline takes. */
#include "from.h"
#include "measure/clock.h"
#include "records/wire.h"

enum { MISC_FORK_EXEC = 1 << 13, MISC_FILTERED = 1 << 15, KSYMBOL_UNREGISTER = 1 };
enum { MOST_TOTALS = 1 << 22, MOST_THREADS = 1 << 22, MOST_FILES = 1 << 18 };

static enum stream_writer writer_of(const struct importer *importer)
{
	return importer->stream.header.writer;
}

static void add_as(struct importer *importer, struct perf_record *record, uint32_t event)
{
	record->event = event == NO_EVENT ? NO_EVENT : importer->stored_as[event];
	pipeline_add_record(&importer->recording.pipeline, record);
}

/* The sample stands for what each counter of its group has gained since the last. */
static const char *add_gains(struct importer *importer, struct perf_record *record,
			     const struct perf_event_attr *attr)
{
	const uint64_t format = attr->read_format;
	const struct record_words words = record->sample.readings;
	const size_t times = !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
			     !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	const bool group = format & PERF_FORMAT_GROUP;
	const size_t to_id = group ? 1 : 1 + times;
	const size_t each = to_id + 1 + !!(format & READ_FORMAT_LOST);

	for (size_t at = group ? 1 + times : 0; at + to_id < words.count; at += each) {
		const uint64_t key[] = { words.items[at + to_id],
					 attr->inherit ? (uint64_t)record->tid : 0 };
		const uint32_t *event =
			map_find(&importer->stream.header.decoder.ids, key, sizeof(*key));

		if (!event || importer->stored_as[*event] == NO_EVENT)
			continue;
		if (importer->totals.values.count == MOST_TOTALS)
			return "more than 4 million counters are read";

		uint64_t *total = map_obtain(&importer->arena, &importer->totals, key, sizeof(key),
					     sizeof(*total), NULL);

		record->sample.period = words.items[at] - (words.items[at] < *total ? 0 : *total);
		*total = words.items[at];
		if (record->sample.period || writer_of(importer) == WRITTEN_BY_FIRMWARE)
			add_as(importer, record, *event);
	}
	return NULL;
}

static const char *take_sample(struct importer *importer, struct perf_record *record)
{
	if (record->event == NO_EVENT) {
		add_as(importer, record, NO_EVENT);
		return NULL;
	}

	const struct perf_event_attr *attr =
		&importer->stream.header.decoder.events.items[record->event];

	if (!importer->recorded.first_time)
		importer->recorded.first_time = record->time;
	if (!(attr->sample_type & PERF_SAMPLE_TID))
		record->pid = record->tid = -1;
	/* A thread that ends gives up its id before its process does. */
	if (record->tid < 0)
		record->tid = record->pid;
	if (writer_of(importer) == WRITTEN_BY_FIRMWARE)
		firmware_adopt(&importer->firmware, &importer->recording.pipeline.tasks, record);
	if (attr->sample_type & PERF_SAMPLE_READ && attr->read_format & PERF_FORMAT_ID)
		return add_gains(importer, record, attr);
	if (!(attr->sample_type & PERF_SAMPLE_PERIOD) && (attr->freq || !attr->sample_period))
		record->sample.period = 1;
	if (importer->stored_as[record->event] != NO_EVENT)
		add_as(importer, record, record->event);
	return NULL;
}

/* A fork copies a process's mappings, and a new one may split another. */
static const char *charge_mappings(struct importer *importer, int pid, bool copied)
{
	enum { MOST_IN_A_PROCESS = 1 << 16 };
	const struct process *process =
		tasks_find_process(&importer->recording.pipeline.tasks, pid);
	const size_t count = process ? process->mappings.count : 0;

	importer->mappings += copied ? count : 2;
	return count > MOST_IN_A_PROCESS ? "a process has more than 65,536 mappings of code" : NULL;
}

static const char *take_mapping(struct importer *importer, struct perf_record *record)
{
	struct record_mapping *mapping = &record->mapping;
	const unsigned mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const struct stream_build_id *listed =
		header_build_id(&importer->stream.header, mapping->path);
	char build_id[BUILD_ID_TEXT_SIZE];

	if (listed && !mapping->build_id_size) {
		mapping->build_id = listed->bytes;
		mapping->build_id_size = listed->size;
	}
	if (mode == PERF_RECORD_MISC_KERNEL) {
		build_id_format(build_id, mapping->build_id, mapping->build_id_size);
		recorded_kernel_map(&importer->recorded, mapping, build_id);
		importer->recording.pipeline.stacks.epoch++;
	} else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER) {
		/* Files wait for a sample, unless only they can tell what machine this was. */
		record->event =
			importer->stream.header.arch || importer->recorded.machine.elf_machine
				? NO_EVENT
				: 0;
		pipeline_add_record(&importer->recording.pipeline, record);
	}
	return charge_mappings(importer, record->pid, false);
}

static const char *take_task(struct importer *importer, struct perf_record *record)
{
	const uint32_t type = record->header.type;
	/* On a COMM record, the same bit says that the task has run a program. */
	const bool flagged = record->header.misc & MISC_FORK_EXEC;
	const bool forks = type == PERF_RECORD_FORK && record->pid != record->parent.pid;
	uint64_t *forked = map_find(&importer->forks, &record->pid, sizeof(record->pid));

	/* perf makes up a fork for each task that runs already, and then describes it whole. */
	if (type == PERF_RECORD_FORK && flagged)
		return NULL;
	if (forked && (type == PERF_RECORD_EXIT ? record->pid == record->tid : flagged))
		map_remove(&importer->forks, forked);
	if (forks && writer_of(importer) == WRITTEN_BY_PERF)
		*(uint64_t *)map_obtain(HEAP, &importer->forks, &record->pid, sizeof(record->pid),
					sizeof(uint64_t), NULL) = record->time;
	pipeline_add_record(&importer->recording.pipeline, record);
	return forks ? charge_mappings(importer, record->pid, true) : NULL;
}

/*
 * perf loses mappings along with samples, and never describes a process again. One that has just
 * been forked may have become another program unseen, so it must not keep its parent's names.
 */
static void doubt_new_processes(struct importer *importer, uint64_t time)
{
	VECTOR_EACH(forked, importer->forks.values) {
		int pid;

		memcpy(&pid, map_key(*forked), sizeof(pid));

		struct process *process =
			tasks_find_process(&importer->recording.pipeline.tasks, pid);

		if (process && time - *(uint64_t *)*forked < SECOND) {
			mappings_free(&process->mappings);
			process->mappings = (struct mappings){ 0 };
			*process->name = '\0';
			process->version++;
		}
	}
	map_free(&importer->forks);
}

static void take_loss(struct importer *importer, struct perf_record *record)
{
	/* A tick is a sample of each event. */
	if (writer_of(importer) == WRITTEN_BY_FIRMWARE)
		record->lost *= importer->events.count;
	if (writer_of(importer) == WRITTEN_BY_PERF && record->lost)
		doubt_new_processes(importer, record->time);
	if (writer_of(importer) == WRITTEN_BY_AGENT || record->lost)
		pipeline_add_record(&importer->recording.pipeline, record);
}

static void take_kernel_symbol(struct importer *importer, struct wire_cursor *body)
{
	const uint64_t start = wire_u64(body);
	const uint32_t size = wire_u32(body);

	wire_u16(body);

	const bool removed = wire_u16(body) & KSYMBOL_UNREGISTER;
	const char *name = wire_text(body);

	recorded_kernel_set_function(&importer->recorded.kernel, start, size,
				     removed ? NULL : name);
}

static void take_kernel_part(struct importer *importer, struct wire_cursor *body)
{
	const uint64_t start = wire_u64(body);
	const uint64_t size = wire_u64(body);
	const char *module = wire_text(body);

	recorded_kernel_add_part(&importer->recorded.kernel, start, size, module, wire_text(body));
}

static void take_vdso(struct recorded_machine *recorded, struct wire_cursor *body)
{
	const struct wire_cursor elf = wire_part(body, wire_u64(body));

	if (elf.left < EI_NIDENT)
		return;

	const bool wide = elf.next[EI_CLASS] == ELFCLASS64;

	recorded->vdsos[wide].count = 0;
	memcpy(VECTOR_EXTEND(&recorded->arena, recorded->vdsos[wide], elf.left), elf.next,
	       elf.left);
}

static void take_region(struct importer *importer, struct wire_cursor *body)
{
	const size_t count = importer->stream.header.decoder.events.count;
	struct store_region region = { .entries = wire_u64(body) };
	struct wire_cursor gains = wire_part(body, count * sizeof(uint64_t));

	region.name = wire_text(body);
	for (size_t i = 0; !body->damaged && i < count; i++) {
		region.event = importer->stored_as[i];
		region.count = wire_u64(&gains);
		if (region.event != NO_EVENT)
			store_add_region(importer->recording.writer, &region);
	}
}

static void take_extra(struct importer *importer, struct wire_cursor *body)
{
	const uint64_t kind = wire_u64(body);

	if (kind == WIRE_NOTE)
		recorded_note(&importer->recorded, "%s", wire_text(body));
	else if (kind == WIRE_KERNEL_PART)
		take_kernel_part(importer, body);
	else if (kind == WIRE_VDSO)
		take_vdso(&importer->recorded, body);
	else if (kind == WIRE_REGION)
		take_region(importer, body);
}

const char *from_take_record(struct importer *importer, struct stream_record *streamed)
{
	struct pipeline *pipeline = &importer->recording.pipeline;
	struct perf_record *record = &streamed->decoded;
	const bool firmware = writer_of(importer) == WRITTEN_BY_FIRMWARE;

	if (pipeline->tasks.threads.values.count > MOST_THREADS)
		return "more than 4 million threads run at once";
	if (pipeline->tasks.files.known.values.count > MOST_FILES)
		return "more than 262,144 files are mapped at once";
	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		return take_sample(importer, record);
	case PERF_RECORD_MMAP2:
		return firmware ? NULL : take_mapping(importer, record);
	case PERF_RECORD_COMM:
		if (firmware)
			firmware_adopt(&importer->firmware, &pipeline->tasks, record);
		return take_task(importer, record);
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return firmware ? NULL : take_task(importer, record);
	case PERF_RECORD_READ:
		/* perf's are the totals of threads that end, and add nothing to the samples. */
		if (writer_of(importer) == WRITTEN_BY_AGENT)
			add_as(importer, record, record->event);
		return NULL;
	case PERF_RECORD_THROTTLE:
		add_as(importer, record, record->event);
		return NULL;
	case PERF_RECORD_LOST:
		take_loss(importer, record);
		break;
	case WIRE_LOST_SAMPLES:
		if (!(record->header.misc & MISC_FILTERED))
			pipeline->lost_counted += wire_u64(&streamed->body);
		break;
	case WIRE_KSYMBOL:
		take_kernel_symbol(importer, &streamed->body);
		break;
	case WIRE_EXTRA:
		take_extra(importer, &streamed->body);
		break;
	default:
		return NULL;
	}
	pipeline->stacks.epoch++;
	return streamed->body.damaged ? "a record is too short for what it holds" : NULL;
}
