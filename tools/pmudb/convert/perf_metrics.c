#include "perf_metrics.h"

#include <ctype.h>
#include <math.h>

#include "formula_text.h"
#include "phrase.h"

/* With the description, this stays below LOAD_MAX_LINE_BYTES. */
#define MAX_FORMULA_BYTES     50000
#define MAX_DESCRIPTION_BYTES 10000
#define MAX_FIELD_BYTES	      1000

enum metric_state { UNSEEN, OPEN, DONE };

struct metric_progress {
	enum metric_state state;
	enum metric_cause cause;
	size_t size; /* In bytes, with the metrics that it uses written out. */
	unsigned depth;
};

struct rewriter {
	struct draft *draft;
	const struct map *uncore;
	struct map by_name; /* To an index: by each name, and by its folded_key(). */
	struct metric_progress *progress;
	unsigned open_count;
};

/* Some names of metrics and groups have blanks. */
static char *spellable(char *name)
{
	name = input_trim(name);
	for (const char *bad; (bad = text_unspellable(text_of(name)));)
		name[bad - name] = '_';
	return name;
}

/* perf separates groups with ';'. */
static const char *group_list(const char *groups)
{
	const char *list = "";

	for (char *rest = kept_format("%.*s", MAX_FIELD_BYTES, groups), *group;
	     (group = strsep(&rest, ";,"));) {
		group = spellable(group);
		if (*group)
			list = kept_format("%s%s%s", list, *list ? "," : "", group);
	}
	return list;
}

static const char *text_or_empty(const struct perf_entry *entry, const char *key)
{
	const char *text = json_text(entry->object, key);

	if (!text)
		text = json_text(entry->standard, key);
	return text ? text : "";
}

void perf_metrics_add(struct draft *draft, const struct perf_entry *entry)
{
	const char *scaled = text_or_empty(entry, "ScaleUnit");
	const char *brief = text_or_empty(entry, "BriefDescription");
	char *unit;
	double scale = strtod(scaled, &unit);

	*VECTOR_ADD(KEPT, draft->metrics) = (struct metric_line){
		.name = spellable(kept_format("%.*s", MAX_NAME_BYTES + 1,
					      text_or_empty(entry, "MetricName"))),
		.groups = group_list(text_or_empty(entry, "MetricGroup")),
		.unit = input_one_line(kept_format("%.*s", MAX_FIELD_BYTES, unit)),
		.scale = unit == scaled ? 1 : scale,
		.formula = kept_copy(entry->values[KEY_FORMULA]),
		.description = input_one_line(
			kept_format("%.*s", MAX_DESCRIPTION_BYTES,
				    *brief ? brief : text_or_empty(entry, "PublicDescription"))),
	};
}

static bool is_name_letter(char letter)
{
	return isalnum((unsigned char)letter) || (letter && strchr("_.:@?\\", letter));
}

/* Move past a name, and return it without its backslashes. */
static const char *take_name(const char **text)
{
	const char *end = *text;

	while (is_name_letter(*end))
		end += *end == '\\' && end[1] ? 2 : 1;

	char *name = arena_zeroed(KEPT, (size_t)(end - *text) + 1);

	for (char *next = name; *text < end; ++*text)
		*next++ = *(*text += **text == '\\' && *text + 1 < end);
	return name;
}

static void put_name(FILE *stream, const char *name)
{
	for (const char *next = name; *next; next++) {
		bool plain = *next != '\\' && is_name_letter(*next) &&
			     (next > name || !isdigit((unsigned char)*next));

		fprintf(stream, plain ? "%c" : "\\%c", *next);
	}
}

/* Our syntax has these as perf has them. */
static bool is_kept_word(const char *name, const char *rest)
{
	static const char *const words[] = { "if", "else", "duration_time", "user_time",
					     "system_time" };

	for (size_t i = 0; i < LENGTH(words); i++)
		if (strcmp(name, words[i]) == 0)
			return true;
	return rest[strspn(rest, " ")] == '(';
}

/* No name holds a comma, so this key is none of those. */
static char *folded_key(const char *name)
{
	char *key = kept_format(",%s", name);

	return kept_lower(key);
}

static const size_t *find_metric(const struct rewriter *rewriter, const char *name)
{
	const size_t *index = map_find(&rewriter->by_name, name, strlen(name));

	return index ? index : map_find(&rewriter->by_name, folded_key(name), strlen(name) + 1);
}

static enum metric_cause rewrite(struct rewriter *rewriter, size_t index);

/* As in perf, a name is another metric's before it is an event's. */
static enum metric_cause put_operand(struct rewriter *rewriter, size_t user, const char *name,
				     FILE *stream)
{
	const size_t *used = find_metric(rewriter, name);
	struct metric_progress *progress = &rewriter->progress[user];
	enum metric_cause cause = CAUSE_NONE;

	if (used && *used != user) {
		cause = rewrite(rewriter, *used);
		progress->size += rewriter->progress[*used].size;
		if (progress->depth <= rewriter->progress[*used].depth)
			progress->depth = rewriter->progress[*used].depth + 1;
		put_name(stream, rewriter->draft->metrics.items[*used].name);
		return cause;
	}
	if (strcmp(name, "msr@tsc@") == 0 || strcmp(name, "TSC") == 0) {
		fputs("#tsc", stream);
		return cause;
	}

	const char *spec = perf_terms_resolve(rewriter->draft, rewriter->uncore, name, &cause);

	if (!spec)
		return cause;

	/* perf adds the leader that these need by itself. */
	bool needs_slots = text_starts_with(text_of(spec), "topdown-") &&
			   draft_find(rewriter->draft, X86_SLOTS);

	fputs(needs_slots ? "(0 * " X86_SLOTS " + " : "", stream);
	put_name(stream, spec);
	/* Said in full, it cannot be taken for a metric of the same name. */
	used = map_find(&rewriter->by_name, spec, strlen(spec));
	fputs(needs_slots ? ")" : used && *used != user ? ":::1:1" : "", stream);
	return cause;
}

/* The length of what stays as it is at @text: a number, an input, a CPU's id or a sign. */
static size_t verbatim_length(const char *text)
{
	size_t length = 1;
	char *end;

	if (text_starts_with(text_of(text), "strcmp_cpuid_str("))
		return strspn(text, "_(0123456789abcdefghijklmnopqrstuvwxyzABCDEF");
	if (*text == '#') {
		while (isalnum((unsigned char)text[length]) || text[length] == '_')
			length++;
		return length > 1 ? length : 0;
	}
	if (!isdigit((unsigned char)*text) && *text != '.')
		return strchr(" -+*/%<>&|^(),", *text) != NULL;
	strtod(text, &end);
	return is_name_letter(*end) || text_starts_with(text_of(text), "0x") ? 0
									     : (size_t)(end - text);
}

static enum metric_cause put_formula(struct rewriter *rewriter, size_t index, FILE *stream)
{
	const char *text = input_one_line(kept_copy(rewriter->draft->metrics.items[index].formula));
	enum metric_cause cause = strlen(text) > MAX_FORMULA_BYTES ? CAUSE_MALFORMED : CAUSE_NONE;

	while (*text && !cause) {
		size_t length = verbatim_length(text);
		const char *name = length ? NULL : take_name(&text);

		if (length)
			text += fwrite(text, 1, length, stream);
		else if (!*name)
			cause = CAUSE_MALFORMED;
		else if (is_kept_word(name, text))
			fputs(name, stream);
		else
			cause = put_operand(rewriter, index, name, stream);
	}
	return cause;
}

/* One formula that the front end refuses would cost the whole CPU. */
static bool is_sound(const struct metric_line *metric, const struct metric_progress *progress)
{
	struct load_result result = { 0 };
	bool sound = input_is_name(metric->name) && !strpbrk(metric->name, "\"=#") &&
		     !strpbrk(metric->groups, "\"=#") && !strchr(metric->unit, '"') &&
		     isfinite(metric->scale) && metric->scale > 0 &&
		     strlen(metric->formula) <= MAX_FORMULA_BYTES &&
		     progress->size <= LOAD_MAX_FORMULA_SIZE &&
		     progress->depth < LOAD_MAX_METRIC_DEPTH - 1 &&
		     load_formula(metric->formula, &result) == LOAD_OK;

	free(result.db);
	return sound;
}

static enum metric_cause rewrite(struct rewriter *rewriter, size_t index)
{
	struct metric_line *metric = &rewriter->draft->metrics.items[index];
	struct metric_progress *progress = &rewriter->progress[index];
	struct phrase formula;

	if (progress->state == DONE)
		return progress->cause;
	if (progress->state == OPEN || rewriter->open_count == LOAD_MAX_METRIC_DEPTH)
		return CAUSE_MALFORMED;
	progress->state = OPEN;
	rewriter->open_count++;
	phrase_start(&formula, 0, "");
	progress->cause = put_formula(rewriter, index, formula.stream);
	metric->formula = kept_adopt(phrase_finish(&formula));
	progress->size += strlen(metric->formula);
	if (!progress->cause && !is_sound(metric, progress))
		progress->cause = CAUSE_MALFORMED;
	rewriter->open_count--;
	progress->state = DONE;
	return progress->cause;
}

/* Returns false if @key has a metric already. */
static bool file_under(struct rewriter *rewriter, const char *key, size_t index)
{
	bool added;
	size_t *known =
		map_obtain(KEPT, &rewriter->by_name, key, strlen(key), sizeof(index), &added);

	if (added)
		*known = index;
	return added;
}

void perf_metrics_finish(struct draft *draft, const struct map *uncore, size_t causes[CAUSE_COUNT])
{
	size_t count = draft->metrics.count;
	struct rewriter rewriter = { .draft = draft, .uncore = uncore };

	rewriter.progress = arena_zeroed(KEPT, count * sizeof(*rewriter.progress));
	for (size_t i = 0; i < count; i++) {
		const char *name = draft->metrics.items[i].name;

		if (!file_under(&rewriter, name, i))
			rewriter.progress[i] =
				(struct metric_progress){ .state = DONE, .cause = CAUSE_REPEATED };
		file_under(&rewriter, folded_key(name), i);
	}
	for (size_t i = 0; i < count; i++)
		causes[rewrite(&rewriter, i)]++;
	draft->metrics.count = 0;
	for (size_t i = 0; i < count; i++)
		if (!rewriter.progress[i].cause)
			draft->metrics.items[draft->metrics.count++] = draft->metrics.items[i];
}

const char *perf_metrics_cause_text(enum metric_cause cause)
{
	static const char *const texts[CAUSE_COUNT] = {
		[CAUSE_OTHER_PMU] = "need another PMU",
		[CAUSE_UNKNOWN_EVENT] = "name an unknown event",
		[CAUSE_TERM] = "have a term or modifier that pmudb lacks",
		[CAUSE_MALFORMED] = "are malformed or circular",
		[CAUSE_REPEATED] = "repeat a name",
	};

	return texts[cause];
}
