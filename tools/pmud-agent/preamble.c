#include "preamble.h"

#include <string.h>
#include <sys/utsname.h>

#include "cli.h"
#include "measure/formula.h"
#include "records/wire.h"

static void send_attr(struct link *link, const struct perf_event_attr *attr, uint64_t id)
{
	/* Older perfs look for the ids behind an attr of their own size. */
	struct {
		struct perf_event_attr attr;
		uint64_t ids[4];
	} fields = { *attr, { id, id, id, id } };

	fields.attr.size = sizeof(*attr);
	fields.attr.read_format |= READ_FORMAT_LOST;
	link_add(link, WIRE_ATTR, 0, &fields, sizeof(fields), NULL, NULL);
}

static void send_words(struct link *link, uint32_t type, uint64_t first, uint64_t second,
		       const char *const *texts)
{
	link_add(link, type, 0, (uint64_t[]){ first, second }, 2 * sizeof(first), texts, NULL);
}

static void send_extra(struct link *link, uint64_t kind, const char *const *texts)
{
	link_add(link, WIRE_EXTRA, 0, &kind, sizeof(kind), texts, NULL);
}

static void send_feature(struct link *link, uint64_t feature, const char *text)
{
	const struct __attribute__((packed)) {
		uint64_t feature;
		uint32_t size;
	} fields = { feature, (uint32_t)strlen(text) + 1 };

	/* perf does not swap these, and so would refuse the stream on a usual workstation. */
	if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
		link_add(link, WIRE_FEATURE, 0, &fields, sizeof(fields), TEXTS(text), NULL);
}

static void send_machine(struct link *link, const struct selection *selection,
			 const struct target_request *request)
{
	char *target = target_describe(request);
	struct utsname host;

	uname(&host);
	send_feature(link, WIRE_FEATURE_ARCH, host.machine);
	send_feature(link, WIRE_FEATURE_HOSTNAME, host.nodename);
	send_feature(link, WIRE_FEATURE_OSRELEASE, host.release);
	send_words(link, WIRE_EXTRA, WIRE_AGENT, selection->narrowed,
		   TEXTS(pmudb_text(selection->cpu, selection->cpu->id), target, host.machine,
			 host.nodename, host.release));
	free(target);
}

static void send_notes_and_metrics(struct link *link, const struct selection *selection,
				   const struct metric_inputs *inputs)
{
	struct arena arena = { 0 };
	char *notes = selection->notes ? arena_format(&arena, "%s", selection->notes) : NULL;

	while (notes)
		send_extra(link, WIRE_NOTE, TEXTS(strsep(&notes, "\n")));
	VECTOR_EACH(chosen, selection->metrics) {
		const char *unit = pmudb_text(chosen->cpu, chosen->metric->unit);
		const char *formula = selected_metric_formula(&arena, selection, chosen, inputs);

		if (strlen(formula) <= LINK_LONGEST_TEXT)
			send_extra(link, WIRE_METRIC, TEXTS(chosen->name, unit, formula));
		else
			cli_message("%s is left out: its formula is too long", chosen->name);
	}
	arena_clear(&arena);
}

void preamble_send(struct link *link, const struct sampler *sampler,
		   const struct selection *selection, const struct metric_inputs *inputs)
{
	static const uint64_t opening[] = { WIRE_MAGIC, sizeof(opening[0]) * 2 };

	memcpy(link_extend(link, sizeof(opening)), opening, sizeof(opening));
	for (uint32_t i = 0; i < sampler->decoder->events.count; i++)
		send_attr(link, &sampler->decoder->events.items[i], stream_id(i));
	for (uint32_t i = 0; i < selection->count; i++) {
		const struct selected_event *event = &selection->events[i];

		send_words(link, WIRE_EVENT_UPDATE, WIRE_UPDATE_NAME, stream_id(i),
			   TEXTS(event->name));
		send_words(link, WIRE_EVENT_UPDATE, WIRE_UPDATE_UNIT, stream_id(i),
			   TEXTS(selected_event_unit(event)));
	}
	send_machine(link, selection, sampler->target->request);
	send_notes_and_metrics(link, selection, inputs);
}
