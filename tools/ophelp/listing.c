/* The text listing. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ophelp.h"
#include "printable.h"
#include "text_value.h"

#define LINE_WIDTH   99
#define EVENT_INDENT 8
#define ENTRY_INDENT 14

struct paragraph {
	size_t indent;
	size_t column;
};

static void put(const char *text)
{
	fputs_unlocked(text, stdout);
}

/* @text ends in a newline. */
static void put_lines(const char *text)
{
	for (const char *end; (end = strchr(text, '\n')); text = end + 1)
		printable_print(stdout, "%.*s\n", (int)(end - text), text);
}

static void write_as_is(FILE *stream, const char *text, size_t length)
{
	fwrite_unlocked(text, 1, length, stream);
}

/* Each word takes its length and one more, whether or not a space follows it. */
static void put_wrapped(struct paragraph *paragraph, const char *text)
{
	size_t left = strlen(text);
	void (*write)(FILE *, const char *, size_t) =
		printable_span(text, left) == left ? write_as_is : printable_write;

	/* Most text fits whole, and has no run of spaces to shorten. */
	if (left && paragraph->column + left <= LINE_WIDTH && !strstr(text, "  ")) {
		write(stdout, text, left);
		paragraph->column += left + (text[left - 1] != ' ');
		return;
	}
	/* Words go out together, up to the end of a line or a run of spaces. */
	for (const char *word = text; *word;) {
		const char *end = strchrnul(word, ' ');
		size_t length = (size_t)(end - word);

		if (paragraph->column + length > LINE_WIDTH) {
			write(stdout, text, (size_t)(word - text));
			fwrite_unlocked("\n              ", 1, 1 + paragraph->indent, stdout);
			paragraph->column = paragraph->indent;
			text = word;
		}
		paragraph->column += length + 1;
		word = end + (*end == ' ');
		if (!*word || *word == ' ') {
			write(stdout, text, (size_t)(word - text));
			text = word += strspn(word, " ");
		}
	}
}

static void put_counters(const struct pmudb_cpu *cpu, const struct view *view,
			 const struct pmudb_traits *traits)
{
	uint64_t left = traits->listed_counters;

	if (!left && traits->ext) {
		printable_print(stdout, ": (ext: %s)\n", pmudb_text(cpu, traits->ext));
		put("\t");
		return;
	}
	put(": (counter: ");
	if (!left || (unsigned)__builtin_popcountll(left) == view->counter_count) {
		put("all");
		left = 0;
	}
	for (; left; left &= left - 1) {
		text_put_number(stdout, (uint64_t)__builtin_ctzll(left), 10);
		if (left & (left - 1))
			put(", ");
	}
	put(")\n\t");
}

static void put_masks(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);

	if (mask->default_name)
		printable_print(stdout, "\tUnit masks (default %s)\n",
				pmudb_text(cpu, mask->default_name));
	else
		printf("\tUnit masks (default 0x%" PRIx32 ")\n", mask->default_value);
	put("\t----------\n");
	for (size_t left = mask->entry_count; left; left--, entry++) {
		struct paragraph paragraph = { ENTRY_INDENT, ENTRY_INDENT };

		printf("\t0x%02" PRIx32 ": ", entry->value);
		if (entry->name) {
			put_wrapped(&paragraph, "(name=");
			put_wrapped(&paragraph, pmudb_text(cpu, entry->name));
			put_wrapped(&paragraph, ") ");
		}
		put_wrapped(&paragraph, pmudb_text(cpu, entry->description));
		putchar_unlocked('\n');
	}
}

void print_listing(const struct pmudb_cpu *cpu)
{
	struct view view = view_open(cpu);
	char suffix[sizeof(" (min count: 4294967295)")];

	put_lines(view.title);
	put_lines(view.manual);
	for (const struct pmudb_event *event = view.first; event < view.end; event++) {
		const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
		const char *name = pmudb_event_name(cpu, event);
		struct paragraph paragraph = { EVENT_INDENT, EVENT_INDENT };

		if (event == view.first || event->minimum != event[-1].minimum)
			snprintf(suffix, sizeof(suffix), " (min count: %" PRIu32 ")",
				 event->minimum);
		printable_write(stdout, name, strlen(name));
		put_counters(cpu, &view, traits);
		put_wrapped(&paragraph, view_description(cpu, event));
		put_wrapped(&paragraph, suffix);
		putchar_unlocked('\n');
		if (traits->mask)
			put_masks(cpu, pmudb_mask_of(cpu, event));
	}
	view_close(&view);
}
