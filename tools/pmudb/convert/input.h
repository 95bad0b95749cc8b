/* Reading other people's files: their text, numbers and names. */
#ifndef CONVERT_INPUT_H
#define CONVERT_INPUT_H

#include "length.h"
#include "text_value.h"
#include "vector.h"

/* A conversion is its program's only job, so what it makes is kept until the end. */
extern struct arena kept_memory;
#define KEPT		 (&kept_memory)
#define kept_format(...) arena_format(KEPT, __VA_ARGS__)

#define kept_text(start, length) arena_copy(KEPT, start, length)
#define kept_copy(text)		 kept_text(text, strlen(text))
#define kept_lower(text)	 arena_lower(KEPT, text, strlen(text))
/* Move @text there from the heap. */
char *kept_adopt(char *text);

struct file_line {
	const char *file;
	unsigned line; /* 0 for the file as a whole. */
};

__attribute__((format(printf, 2, 3))) _Noreturn void input_fail(struct file_line place,
								const char *format, ...);

__attribute__((format(printf, 2, 3))) void input_warn(struct file_line place, const char *format,
						      ...);
extern size_t input_warning_count;

/* The whole of a text file, without its byte-order mark. */
char *input_read(struct arena *arena, const char *path);

unsigned input_count_lines(const char *start, const char *end);

/* Cut the blanks from both ends of @text, in place. */
char *input_trim(char *text);

/* The same, with one blank for each run of blanks, line ends and control bytes. */
char *input_one_line(char *text);

/* Whether @text, without the blanks around it, is a number in @base or with 0x. */
static inline bool input_number(struct text text, unsigned base, uint64_t *value)
{
	return text_to_number(text_trim(text), base, UINT64_MAX, value) == TEXT_NUMBER_OK;
}

#define MAX_NAME_BYTES 1024

/* Whether an events file and a spec can both spell @text. */
bool input_is_name(const char *text);

#endif
