#include "collector.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "heap.h"
#include "measure/clock.h"

enum {
	LARGEST_TRACKING_RING = 256 << 10,
	LONGEST_QUEUE = 64 << 20,
	QUEUE_PER_CPU = 16 << 20,
	MEMORY_PER_QUEUE_BYTE = 64,
	LEAN_QUEUE = 64 << 10,
	LARGEST_IDLE_QUEUE = 1 << 20,
	LOOK_MILLISECONDS = 100,
};

struct perf_event_attr collector_dummy_event(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = RECORD_SAMPLE_TYPE,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.disabled = 1,
	};
}

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

/* An event on pmud itself holds the ring, which so outlasts any of the target's threads. */
static int add_ring(struct collector *collector, int cpu, bool tracking)
{
	struct perf_event_attr attr = collector_dummy_event();
	size_t size = collector->ring_size >> tracking;

	if (tracking && size > LARGEST_TRACKING_RING)
		size = LARGEST_TRACKING_RING;
	if (size < page_size())
		size = page_size();
	attr.watermark = 1;
	attr.wakeup_watermark = tracking ? 1 : (uint32_t)size / 4;

	int fd = perf_open(&attr, 0, cpu, -1);

	if (fd < 0)
		return errno;

	uint8_t *memory = mmap(NULL, page_size() + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED) {
		int error = errno == EPERM ? ENOMEM : errno;

		close(fd);
		return error;
	}
	*VECTOR_ADD(HEAP, collector->rings) = (struct ring){ .control = (void *)memory,
							     .data = memory + page_size(),
							     .size = size,
							     .fd = fd,
							     .cpu = cpu,
							     .tracking = tracking };
	if (tracking)
		*VECTOR_ADD(HEAP, collector->news) = fd;
	return 0;
}

static void remove_rings(struct collector *collector)
{
	VECTOR_EACH(ring, collector->rings) {
		munmap(ring->control, page_size() + ring->size);
		close(ring->fd);
	}
	collector->rings.count = 0;
	collector->news.count = 0;
}

static char *explain_memory_limit(size_t cpu_count)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_MEMLOCK, &limit);
	return heap_format("cannot lock even %zu KiB for the sample rings: raise RLIMIT_MEMLOCK "
			   "(ulimit -l, now %llu KiB) or kernel.perf_event_mlock_kb (now %ld), or "
			   "stop your other profilers",
			   4 * cpu_count * page_size() / 1024,
			   (unsigned long long)limit.rlim_cur / 1024,
			   system_setting("perf_event_mlock_kb"));
}

static char *add_rings(struct collector *collector, const struct number_list *cpus, size_t size)
{
	int error = ENOMEM;

	for (size = size < page_size() ? page_size() : size; error == ENOMEM && size >= page_size();
	     size /= 2) {
		remove_rings(collector);
		collector->ring_size = size;
		error = 0;
		for (size_t i = 0; !error && i < 2 * cpus->count; i++)
			error = add_ring(collector, cpus->items[i / 2], i % 2);
	}
	if (error == ENOMEM)
		return explain_memory_limit(cpus->count);
	return error ? perf_explain("a sample ring", error) : NULL;
}

static void *keep_rings_empty(void *argument)
{
	struct collector *collector = argument;
	VECTOR(struct pollfd) watched = { 0 };

	do {
		watched.count = 0;
		*VECTOR_ADD(HEAP, watched) = (struct pollfd){ collector->stop, POLLIN, 0 };
		pthread_mutex_lock(&collector->lock);
		while (collector->filling.count < collector->longest_queue &&
		       rings_are_filling(&collector->rings))
			rings_drain(&collector->rings, &collector->filling);
		VECTOR_EACH(ring, collector->rings)
			if (!ring->tracking)
				*VECTOR_ADD(HEAP, watched) = (struct pollfd){ ring->fd, POLLIN, 0 };
		pthread_mutex_unlock(&collector->lock);
	} while (poll(watched.items, watched.count, LOOK_MILLISECONDS) < 0 ||
		 !watched.items->revents);
	free(watched.items);
	return NULL;
}

char *collector_open(struct collector *collector, const struct number_list *cpus, size_t ring_size,
		     bool lean)
{
	const int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * (int64_t)page_size();
	const int64_t wanted = earlier_of(LONGEST_QUEUE, (int64_t)cpus->count * QUEUE_PER_CPU);

	*collector = (struct collector){
		.longest_queue = (size_t)earlier_of(wanted, memory / MEMORY_PER_QUEUE_BYTE),
		.stop = eventfd(0, EFD_CLOEXEC),
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	if (collector->stop < 0)
		return heap_format("cannot wait for samples: %s", strerror(errno));

	char *message = add_rings(collector, cpus, ring_size);

	if (lean)
		collector->longest_queue = collector->rings.longest_drain = LEAN_QUEUE;
	if (message || lean)
		return message;

	int error = pthread_create(&collector->thread, NULL, keep_rings_empty, collector);

	collector->running = !error;
	return error ? heap_format("cannot start a thread: %s", strerror(error)) : NULL;
}

/* A CPU that has come online has no ring yet. Returns -1 with errno if it cannot have one. */
static int ring_for(struct collector *collector, int cpu, bool tracking)
{
	VECTOR_EACH(ring, collector->rings)
		if (ring->cpu == cpu && ring->tracking == tracking)
			return ring->fd;
	errno = add_ring(collector, cpu, tracking);
	return errno ? -1 : collector->rings.items[collector->rings.count - 1].fd;
}

int collector_connect(struct collector *collector, int fd, int cpu, uint32_t event, uint64_t *id)
{
	struct record_decoder *decoder = &collector->rings.decoder;
	int error = 0;

	pthread_mutex_lock(&collector->lock);

	const int ring = ring_for(collector, cpu, decoder->events.items[event].mmap);

	if (ring < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, id))
		error = errno;
	else
		record_decoder_add_id(decoder, *id, event);
	pthread_mutex_unlock(&collector->lock);
	return error;
}

void collector_mark_gap(struct collector *collector)
{
	pthread_mutex_lock(&collector->lock);
	rings_mark_gap(&collector->rings, &collector->filling,
		       (uint64_t)clock_now(CLOCK_MONOTONIC));
	pthread_mutex_unlock(&collector->lock);
}

struct record_queue *collector_take(struct collector *collector, bool *more, bool *describe)
{
	struct record_queue spare = collector->taken;

	if (spare.capacity > LARGEST_IDLE_QUEUE + 4 * collector->ring_size / PORTIONS_IN_RING) {
		free(spare.items);
		spare = (struct record_queue){ 0 };
	}
	spare.count = 0;
	pthread_mutex_lock(&collector->lock);
	*more = rings_drain(&collector->rings, &collector->filling);
	*describe = collector->rings.blind && !*more;
	collector->rings.blind &= *more;
	collector->taken = collector->filling;
	collector->filling = spare;
	pthread_mutex_unlock(&collector->lock);
	return &collector->taken;
}

void collector_append(struct collector *collector, const struct record_queue *records)
{
	struct record_queue *queue = &collector->filling;

	pthread_mutex_lock(&collector->lock);
	while (rings_drain(&collector->rings, queue) && queue->count < collector->longest_queue)
		continue;
	memcpy(VECTOR_EXTEND(HEAP, *queue, records->count), records->items, records->count);
	pthread_mutex_unlock(&collector->lock);
}

void collector_close(struct collector *collector)
{
	if (collector->running) {
		eventfd_write(collector->stop, 1);
		pthread_join(collector->thread, NULL);
	}
	remove_rings(collector);
	free(collector->news.items);
	if (collector->stop > 0)
		close(collector->stop);
	free(collector->rings.items);
	record_decoder_free(&collector->rings.decoder);
	free(collector->filling.items);
	free(collector->taken.items);
}
