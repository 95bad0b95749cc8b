#include "phrase.h"

#include <stdarg.h>

#include "heap.h"

void phrase_start(struct phrase *phrase, size_t items, const char *conjunction)
{
	*phrase = (struct phrase){ .left = items, .conjunction = conjunction };
	phrase->stream = heap_check(open_memstream(&phrase->text, &phrase->size));
}

void phrase_add(struct phrase *phrase, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(phrase->stream, format, args);
	va_end(args);
}

void phrase_item(struct phrase *phrase, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(phrase->stream, format, args);
	va_end(args);

	if (--phrase->left == 1)
		fprintf(phrase->stream, " %s ", phrase->conjunction);
	else if (phrase->left)
		fputs(", ", phrase->stream);
}

char *phrase_finish(struct phrase *phrase)
{
	fclose(phrase->stream);
	return heap_check(phrase->text);
}
