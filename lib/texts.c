/* Words for statuses and rules. Each list is one string, because pointers would need relocating. */
#include "name.h"

static const char statuses[] = "success\0"
			       "a field of the spec is malformed or surplus\0"
			       "a number is too large\0"
			       "no such event\0"
			       "no such unit mask\0"
			       "the event does not allow that unit mask\0"
			       "that unit mask must be given by its name\0"
			       "the count is below the event's minimum\0"
			       "both kernel and user mode are excluded\0"
			       "the events cannot be counted together\0"
			       "too many events, or too small a workspace\0"
			       "this kind of PMU has no such feature\0"
			       "no such register\0"
			       "the tables are for another version of libpmudb\0";

/* A name, then a text. */
static const char rules[] =
	"none\0fit\0"
	"counters\0have too few counters between them\0"
	"simulator\0is counted only by the simulator\0"
	"width\0has a code too wide for this CPU's event field\0"
	"sampling\0cannot be sampled, because its counter raises no interrupt\0"
	"period\0has a count that its counter cannot hold\0"
	"filter\0has no counter that tells kernel from user mode\0"
	"modes\0differ in their kernel and user settings, which the counters share\0"
	"chain\0cannot be chained: only Hexagon events that run on any counter can\0"
	"pmc\0cannot each get a PMC that their codes allow\0"
	"count\0would need more of PMC1 to PMC4 than are free\0"
	"bus\0need different units on one byte of the event bus\0"
	"nest\0need different sub-units of the nest, which has one multiplexer\0"
	"byte3\0are refused because of Linux's byte-3 bug: it rejects an event on byte 3 of the bus beside a nest event whose sub-unit is not 0\0"
	"group\0come from different groups, which need different registers\0"
	"msr\0need different values in an extra register that they share\0"
	"alone\0include one that must be counted alone\0"
	"ambiguous\0get an MMCR1 that other events get too, so it may count those instead\0";

static const char *text_at(const char *list, uint64_t index)
{
	for (; *list && index; index--)
		list += strlen(list) + 1;
	return *list ? list : "unknown";
}

const char *pmudb_status_text(enum pmudb_status status)
{
	return text_at(statuses, status);
}

const char *pmudb_rule_name(enum pmudb_rule rule)
{
	return text_at(rules, 2 * (uint64_t)rule);
}

const char *pmudb_rule_text(enum pmudb_rule rule)
{
	return text_at(rules, 2 * (uint64_t)rule + 1);
}
