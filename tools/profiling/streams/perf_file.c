#include "perf_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include "records/wire.h"

enum { FILE_HEADER_SIZE = 104, SECTION_SIZE = 16, LARGEST_SECTION = 64 << 20 };

struct file_section {
	uint64_t offset;
	uint64_t size;
};

struct perf_file {
	struct input *input;
	struct stream_header *header;
	uint64_t size;
	uint64_t read; /* In all: sections could overlap, to be read again and again. */
	struct arena sections;
};

static struct file_section take_section(struct wire_cursor *cursor)
{
	const uint64_t offset = wire_u64(cursor);

	return (struct file_section){ offset, wire_u64(cursor) };
}

static bool is_inside(const struct perf_file *file, struct file_section section)
{
	return section.offset <= file->size && section.size <= file->size - section.offset;
}

static struct wire_cursor load_section(struct perf_file *file, struct file_section section)
{
	struct wire_cursor cursor = { (const uint8_t *)"", 0, file->input->swapped, true };

	if (!is_inside(file, section) || section.size > LARGEST_SECTION ||
	    (file->read += section.size) > file->size || file->read > 4 * LARGEST_SECTION)
		return cursor;

	uint8_t *bytes = arena_resize(&file->sections, NULL, (size_t)section.size + 1, 1);

	cursor.next = bytes;
	cursor.left = (size_t)section.size;
	cursor.damaged = pread(file->input->fd, bytes, cursor.left, (off_t)section.offset) !=
			 (ssize_t)cursor.left;
	return cursor;
}

static bool check(struct perf_file *file, uint64_t offset, const char *problem)
{
	return !problem || !input_damaged(file->input, offset, problem);
}

static bool read_events(struct perf_file *file, struct file_section section, uint64_t each)
{
	struct wire_cursor table = load_section(file, section);
	const char *problem = NULL;

	if (table.damaged || each < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || !table.left)
		problem = "the list of events is cut or misplaced";
	while (!problem && table.left) {
		struct wire_cursor entry = wire_part(&table, each);

		problem = header_take_event(file->header, &entry);

		const struct wire_cursor ids = load_section(file, take_section(&entry));

		if (!problem)
			problem = ids.damaged || entry.damaged
					  ? "an event's ids are cut or misplaced"
					  : header_take_ids(file->header, ids);
	}
	return check(file, section.offset, problem);
}

/* The bits are in the writer's longs. perf always sets the host's, which shows their size. */
static uint64_t take_feature_bits(struct wire_cursor *cursor, bool big_endian)
{
	const uint64_t bits = wire_u64(cursor);

	return big_endian && !(bits >> WIRE_FEATURE_HOSTNAME & 1) ? bits << 32 | bits >> 32 : bits;
}

static bool read_features(struct perf_file *file, uint64_t offset, uint64_t bits)
{
	for (unsigned feature = 0; feature <= WIRE_FEATURE_CLOCK_DATA; feature++) {
		if (!(bits >> feature & 1))
			continue;

		struct wire_cursor entry =
			load_section(file, (struct file_section){ offset, SECTION_SIZE });
		const struct file_section section = take_section(&entry);

		if (entry.damaged || !is_inside(file, section)) {
			file->input->cut = true;
			break;
		}
		if (!check(file, section.offset,
			   header_take_feature(file->header, feature, load_section(file, section))))
			return false;
		offset += SECTION_SIZE;
	}
	return true;
}

static bool read_sections(struct perf_file *file)
{
	struct input *input = file->input;
	struct wire_cursor top = load_section(file, (struct file_section){ 0, FILE_HEADER_SIZE });

	wire_part(&top, 2 * sizeof(uint64_t));

	const uint64_t each_event = wire_u64(&top);
	const struct file_section events = take_section(&top);
	const struct file_section data = take_section(&top);

	take_section(&top);

	const uint64_t features = take_feature_bits(&top, header_is_big_endian(file->header));

	if (top.damaged || data.offset > file->size || data.offset < FILE_HEADER_SIZE ||
	    data.size >= INT64_MAX - data.offset)
		return check(file, 0, "the header is cut, or points outside the file");
	file->header->is_counts = features >> WIRE_FEATURE_STAT & 1;
	file->header->is_directory = features >> WIRE_FEATURE_DIR_FORMAT & 1;
	if (!read_events(file, events, each_event))
		return false;

	/* perf fills in the size, and adds the features, only when it ends in good order. */
	input->cut = !data.size;
	input->end = data.size ? data.offset + data.size : UINT64_MAX;
	input->offset = data.offset;
	input->plain.start = input->plain.end = 0;
	lseek(input->fd, (off_t)data.offset, SEEK_SET);
	return !data.size || read_features(file, input->end, features);
}

bool perf_file_read_header(struct input *input, struct stream_header *header)
{
	struct stat status = { 0 };

	fstat(input->fd, &status);

	struct perf_file file = { input, header, .size = (uint64_t)status.st_size };
	const bool read = read_sections(&file);

	arena_clear(&file.sections);
	return read;
}
