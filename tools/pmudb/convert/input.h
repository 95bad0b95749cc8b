/* Reading other people's files: their text, numbers and names. A mistake ends the program. */
#ifndef CONVERT_INPUT_H
#define CONVERT_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "length.h"
#include "vector.h"

/* A conversion is its program's only job, so what it makes is kept until the end. */
extern struct arena kept_memory;
#define KEPT		 (&kept_memory)
#define kept_format(...) arena_format(KEPT, __VA_ARGS__)

char *kept_text(const char *start, size_t length);
/* Move @text there from the heap. */
char *kept_adopt(char *text);
#define kept_copy(text) kept_text(text, strlen(text))

struct file_line {
	const char *file;
	unsigned line;
};

__attribute__((format(printf, 2, 3))) _Noreturn void input_fail(struct file_line place,
								const char *format, ...);

/* The whole of a text file, without its byte-order mark. */
char *input_read(struct arena *arena, const char *path);

unsigned input_count_lines(const char *start, const char *end);

/* Cut the blanks from both ends of @text, in place. */
char *input_trim(char *text);

/* Read a number in @base or with 0x, and any blanks around it. False if there is none. */
bool input_take_number(const char **text, int base, uint64_t *value);

/* Counters as in "0,2" or "0-3"; 0 if @text is no such list. */
uint64_t input_counters(const char *text);

/* Whether an events file and a spec can both spell @text. */
bool input_is_name(const char *text);

#endif
