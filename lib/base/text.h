/* A stretch of a source file. Its address is also its place, for diagnostics. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

struct text {
	const char *start; /* NULL for something that was not given. */
	size_t length;
};

/* The arguments for "%.*s", cut so that a message stays readable. */
#define TEXT_ARGS(text) (int)((text).length < 200 ? (text).length : 200), (text).start

static inline struct text text_of(const char *string)
{
	return (struct text){ string, strlen(string) };
}

static inline bool text_equals(struct text a, struct text b)
{
	return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

/* How many letters of the lower-case @word start @text, in any case. */
static inline size_t text_shared(struct text text, const char *word)
{
	size_t i = 0;

	while (text.start && i < text.length && word[i] &&
	       (text.start[i] == word[i] || (word[i] >= 'a' && (text.start[i] | 0x20) == word[i])))
		i++;
	return i;
}

static inline bool text_starts_with(struct text text, const char *word)
{
	return !word[text_shared(text, word)];
}

static inline bool text_is(struct text text, const char *word)
{
	size_t shared = text_shared(text, word);

	return shared == text.length && !word[shared];
}

static inline struct text text_after(struct text text, size_t count)
{
	return (struct text){ text.start + count, text.length - count };
}

static inline bool text_is_blank(char letter)
{
	return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v';
}

static inline struct text text_trim(struct text text)
{
	while (text.length && text_is_blank(*text.start))
		text = text_after(text, 1);
	while (text.length && text_is_blank(text.start[text.length - 1]))
		text.length--;
	return text;
}

/* Take the next item of a comma list. Returns false after the last; "" is one empty item. */
static inline bool text_next_item(struct text *list, struct text *item)
{
	if (!list->start)
		return false;

	size_t length = 0;

	while (length < list->length && list->start[length] != ',')
		length++;
	*item = text_trim((struct text){ list->start, length });
	*list = length < list->length ? text_after(*list, length + 1) : (struct text){ 0 };
	return true;
}

#endif
