#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "printable.h"
#include "text_table.h"
#include "utf8.h"

#define MARK UTF8_REPLACEMENT

static void controls_and_malformed_bytes_are_replaced(void **state)
{
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	(void)state;
	printable_print(stream, "%s\n", "a\033[2J\tb\n\177\302\233\233\303\251\303");
	printable_write(stream, "\303\251", 1);
	fclose(stream);
	assert_string_equal(text, "a" MARK "[2J\tb" MARK MARK MARK MARK "\303\251" MARK "\n" MARK);
	free(text);
}

static void columns_align_by_characters(void **state)
{
	struct text_table table = { .columns = 3, .first_right = 1, .end_right = 2 };
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	(void)state;
	table_header(&table, "NAME COUNT NOTE");
	table_text(&table, "\303\251\033");
	table_number(&table, 7);
	table_text(&table, "");
	table_print(&table, stream);
	fclose(stream);
	assert_string_equal(text, "NAME  COUNT  NOTE\n\303\251" MARK "        7\n");
	free(text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(controls_and_malformed_bytes_are_replaced),
		cmocka_unit_test(columns_align_by_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
