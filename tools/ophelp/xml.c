/* The XML listing. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "load.h"
#include "ophelp.h"
#include "printable.h"

static void put_attribute(const char *name, const char *text)
{
	static const char special[] = "&<>\"\n";
	static const char written[][7] = { "&amp;", "&lt;", "&gt;", "&quot;", "\n" };

	putchar_unlocked(' ');
	fputs_unlocked(name, stdout);
	fputs_unlocked("=\"", stdout);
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

	printf("<unit_masks  default=\"%" PRId32 "\" category=\"%s\">\n",
	       (int32_t)mask->default_value, load_mask_type_name(mask->type));
	for (size_t left = mask->entry_count; left; left--, entry++) {
		fputs_unlocked("<unit_mask ", stdout);
		if (entry->name)
			put_attribute("name", pmudb_text(cpu, entry->name));
		printf(" mask=\"%" PRId32 "\"", (int32_t)entry->value);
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
	printf(" counter_mask=\"%" PRId64 "\"",
	       counters >> 32 ? (int64_t)counters : (int32_t)counters);
	if (traits->ext)
		put_attribute("ext", pmudb_text(cpu, traits->ext));
	printf(" min_count=\"%" PRIu32 "\"%s>\n", event->minimum, traits->mask ? "" : "/");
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
