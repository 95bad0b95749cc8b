/* The XML listing. */
#include <stdio.h>
#include <string.h>

#include "load.h"
#include "ophelp.h"
#include "printable.h"
#include "text_value.h"

static void start_attribute(const char *name)
{
	putchar_unlocked(' ');
	while (*name)
		putchar_unlocked(*name++);
	putchar_unlocked('=');
	putchar_unlocked('"');
}

static void put_number(const char *name, int64_t value)
{
	start_attribute(name);
	if (value < 0)
		putchar_unlocked('-');
	text_put_number(stdout, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
	putchar_unlocked('"');
}

static void put_attribute(const char *name, const char *text)
{
	static const char special[] = "&<>\"\n";
	static const char written[][7] = { "&amp;", "&lt;", "&gt;", "&quot;", "\n" };

	start_attribute(name);
	while (*text) {
		size_t plain = strcspn(text, special);

		printable_write(stdout, text, plain);
		text += plain;
		if (*text)
			fputs_unlocked(written[strchr(special, *text++) - special], stdout);
	}
	putchar_unlocked('"');
}

/* oprofile prints 32-bit numbers with a sign. */
static void put_masks(const struct pmudb_cpu *cpu, const struct pmudb_mask *mask)
{
	const struct pmudb_mask_entry *entry = pmudb_entries_of(cpu, mask);

	fputs_unlocked("<unit_masks ", stdout);
	put_number("default", (int32_t)mask->default_value);
	put_attribute("category", load_mask_type_name(mask->type));
	fputs_unlocked(">\n", stdout);
	for (size_t left = mask->entry_count; left; left--, entry++) {
		fputs_unlocked("<unit_mask ", stdout);
		if (entry->name)
			put_attribute("name", pmudb_text(cpu, entry->name));
		put_number("mask", (int32_t)entry->value);
		put_attribute("desc", pmudb_text(cpu, entry->description));
		fputs_unlocked("/>\n", stdout);
	}
	fputs_unlocked("</unit_masks>\n", stdout);
}

static void put_event(const struct pmudb_cpu *cpu, const struct pmudb_event *event)
{
	const struct pmudb_traits *traits = pmudb_traits_of(cpu, event);
	uint64_t counters = traits->listed_counters;

	fputs_unlocked("<event ", stdout);
	put_attribute("event_name", pmudb_text(cpu, event->name));
	put_attribute("desc", view_description(cpu, event));
	put_number("counter_mask", counters >> 32 ? (int64_t)counters : (int32_t)counters);
	if (traits->ext)
		put_attribute("ext", pmudb_text(cpu, traits->ext));
	put_number("min_count", event->minimum);
	fputs_unlocked(traits->mask ? ">\n" : "/>\n", stdout);
	if (traits->mask) {
		put_masks(cpu, pmudb_mask_of(cpu, event));
		fputs_unlocked("</event>\n", stdout);
	}
}

void print_xml(const struct pmudb_cpu *cpu)
{
	struct view view = view_open(cpu);

	fputs("<help_events  schemaversion=\"2.0\">\n<header ", stdout);
	put_attribute("title", view.title);
	put_attribute("doc", view.manual);
	fputs("/>\n", stdout);
	for (const struct pmudb_event *event = view.first; event < view.end; event++)
		put_event(cpu, event);
	fputs("</help_events>\n", stdout);
	view_close(&view);
}
