#include "waiting_rows.h"

#include "heap.h"

enum { MOST_VALUES = 2048 };

static void discard(struct waiting_rows *rows)
{
	VECTOR_EACH(value, rows->values)
		free((char *)value->text);
	rows->values.count = 0;
}

void waiting_rows_add(struct waiting_rows *rows, const struct store_value *row)
{
	for (size_t i = 0; i < rows->columns; i++)
		*VECTOR_ADD(HEAP, rows->values) = (struct store_value){
			.number = row[i].number,
			.text = row[i].text ? heap_copy(row[i].text) : NULL,
		};
	if (rows->values.count >= MOST_VALUES)
		waiting_rows_insert(rows);
}

void waiting_rows_insert(struct waiting_rows *rows)
{
	for (size_t i = 0; i < rows->values.count; i += rows->columns)
		write_access_run(rows->access, rows->insert, &rows->values.items[i]);
	discard(rows);
}

void waiting_rows_free(struct waiting_rows *rows)
{
	discard(rows);
	free(rows->values.items);
}
