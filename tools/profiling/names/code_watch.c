#include "code_watch.h"

#include <string.h>
#include <unistd.h>

/* A check reads each page, so this bounds its time. */
enum { PAGE = 4096, MOST_PAGES = 8192 };

/* Code that cannot be read is believed for as long as a change in any other could go unseen. */
enum { UNSEEN_AGE = 1 };

static struct watched_code *find(const struct watched_page *page, uint64_t address)
{
	if (page)
		VECTOR_EACH(code, *page)
			if (code->address == address)
				return code;
	return NULL;
}

static size_t bytes_watched_at(uint64_t address)
{
	const size_t left = PAGE - address % PAGE;

	return left < sizeof(uint64_t) ? left : sizeof(uint64_t);
}

static bool read_memory(const struct code_watch *watch, void *bytes, size_t size, uint64_t address)
{
	return watch->memory >= 0 &&
	       pread(watch->memory, bytes, size, (off_t)address) == (ssize_t)size;
}

void code_watch_add(struct code_watch *watch, uint64_t address)
{
	const uint64_t number = address / PAGE;
	struct watched_page *page = map_find(&watch->pages, &number, sizeof(number));
	struct watched_code code = { .address = address, .since = watch->batch };

	if (page ? find(page, address) != NULL : watch->pages.values.count >= MOST_PAGES)
		return;
	page = map_obtain(HEAP, &watch->pages, &number, sizeof(number), sizeof(*page), NULL);
	code.seen = read_memory(watch, &code.bytes, bytes_watched_at(address), address);
	*VECTOR_ADD(HEAP, *page) = code;
}

static uint64_t start_of(const struct watched_page *page)
{
	return *(const uint64_t *)map_key(page) * PAGE;
}

void code_watch_remap(struct code_watch *watch, uint64_t start, uint64_t end)
{
	VECTOR_EACH(each, watch->pages.values) {
		struct watched_page *page = *each;

		page->remapped |= start_of(page) < end && start_of(page) + PAGE > start;
	}
}

/* Memory that is gone has not been reused: a runtime may free its code before it writes the map. */
static bool check_page(const struct code_watch *watch, struct watched_page *page)
{
	uint8_t now[PAGE];
	const bool readable = read_memory(watch, now, PAGE, start_of(page));
	bool changed = false;

	VECTOR_EACH(code, *page) {
		struct watched_code next = { code->address, 0, watch->batch + 1, readable };

		/* Bytes that were first read in this batch may already have been the new ones. */
		const bool doubtful = page->remapped && (!readable || code->since == watch->batch);

		if (readable)
			memcpy(&next.bytes, now + code->address % PAGE,
			       bytes_watched_at(code->address));
		if (doubtful || (readable && (!code->seen || next.bytes != code->bytes))) {
			*code = next;
			changed = true;
		}
	}
	page->remapped = false;
	return changed;
}

bool code_watch_check(struct code_watch *watch)
{
	bool changed = false;

	VECTOR_EACH(page, watch->pages.values)
		changed |= check_page(watch, *page);
	return changed;
}

bool code_watch_vouches(const struct code_watch *watch, uint64_t address, uint32_t age)
{
	const uint64_t number = address / PAGE;
	const struct watched_code *code =
		find(map_find(&watch->pages, &number, sizeof(number)), address);

	return code && (uint64_t)code->since + age <= watch->batch &&
	       (code->seen || age <= UNSEEN_AGE);
}

void code_watch_drop(struct code_watch *watch, bool (*is_done)(void *context, uint64_t address),
		     void *context)
{
	for (size_t i = watch->pages.values.count; i--;) {
		struct watched_page *page = watch->pages.values.items[i];

		for (size_t at = page->count; at--;)
			if (is_done(context, page->items[at].address))
				page->items[at] = page->items[--page->count];
		if (!page->count) {
			free(page->items);
			map_remove(&watch->pages, page);
		}
	}
}

void code_watch_free(struct code_watch *watch)
{
	VECTOR_EACH(page, watch->pages.values)
		free(((struct watched_page *)*page)->items);
	map_free(&watch->pages);
	if (watch->memory >= 0)
		close(watch->memory);
}
