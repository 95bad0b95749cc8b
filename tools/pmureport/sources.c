#include "sources.h"

#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"

static bool names_recording(const char *word)
{
	return strcmp(word, "all") == 0 || (*word && !word[strspn(word, "0123456789")]);
}

static void add(struct list *sources, const char *store, const char *recording)
{
	struct source *source = pool_alloc(1, sizeof(*source));

	source->store = store;
	if (!recording)
		source->recording = NEWEST_RECORDING;
	else if (strcmp(recording, "all") == 0)
		source->recording = ALL_RECORDINGS;
	else
		source->recording = (int64_t)cli_number("--recording", recording, 1, INT64_MAX);
	list_add(sources, source);
}

void sources_add(struct list *sources, const char *word, const struct list *recordings)
{
	const char *mark = strrchr(word, '@');

	if (mark && names_recording(mark + 1) && access(word, F_OK) != 0) {
		add(sources, pool_take(heap_format("%.*s", (int)(mark - word), word)), mark + 1);
		return;
	}
	for (size_t i = 0; i < recordings->count; i++)
		add(sources, word, recordings->items[i]);
	if (!recordings->count)
		add(sources, word, NULL);
}

void sources_add_baseline(struct list *sources, const char *word, const struct list *current)
{
	if (!names_recording(word)) {
		sources_add(sources, word, &(struct list){ 0 });
		return;
	}
	for (size_t i = 0; i < current->count; i++)
		add(sources, ((struct source *)current->items[i])->store, word);
}
