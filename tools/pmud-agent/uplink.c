#include "uplink.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "heap.h"
#include "measure/clock.h"

#define SIGNAL_DELAY (50 * MILLISECOND)
#define PATIENCE     (2 * SECOND)

enum { BACKLOG_SIZE = 384 << 10, CROWDED_SIZE = 192 << 10, PIPE_SIZE = 256 << 10 };

static bool is_same_file(int fd, const struct stat *status)
{
	struct stat other;

	return fstat(fd, &other) == 0 && other.st_dev == status->st_dev &&
	       other.st_ino == status->st_ino;
}

static void open_file(struct link *link, const char *path)
{
	const int flags = O_WRONLY | O_CLOEXEC | O_NOCTTY;
	struct stat status;

	link->fd = open(path, flags | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
	link->created = link->fd >= 0;
	if (!link->created && errno == EEXIST)
		link->fd = open(path, flags);
	if (link->fd < 0 || fstat(link->fd, &status))
		cli_fail(CLI_TROUBLE, "cannot write %s: %s", path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		return;
	if (!link->created && status.st_uid != geteuid())
		cli_fail(CLI_TROUBLE, "%s is another user's, and a stream must be private", path);
	if (!link->created && !(status.st_mode & S_IWUSR))
		cli_fail(CLI_TROUBLE, "%s is write-protected", path);
	link->path = path;
}

void link_open(struct link *link, const char *path, struct target *target)
{
	struct stat status;

	*link = (struct link){ .target = target };
	if (path && strcmp(path, "-") != 0 &&
	    (stat(path, &status) || !is_same_file(STDOUT_FILENO, &status))) {
		open_file(link, path);
	} else {
		link->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
		dup2(STDERR_FILENO, STDOUT_FILENO);
	}
	if (link->fd < 0 || fstat(link->fd, &status))
		cli_fail(CLI_TROUBLE, "cannot write the stream: %s", strerror(errno));
	if (isatty(link->fd))
		cli_fail(CLI_TROUBLE, "the stream is binary, and this is a terminal; pipe it into "
				      "'pmud --from -', without ssh's -t, or give -o FILE");
	if (!S_ISCHR(status.st_mode) && is_same_file(STDERR_FILENO, &status))
		cli_fail(CLI_TROUBLE, "messages would damage the stream; send standard error "
				      "elsewhere");
	if (S_ISREG(status.st_mode) && status.st_mode & (S_IRWXG | S_IRWXO) &&
	    fchmod(link->fd, status.st_mode & S_IRWXU))
		cli_message("cannot make the stream's file private: %s", strerror(errno));

	/* A socket may be the command's standard input too, so its flags stay. */
	link->is_socket = S_ISSOCK(status.st_mode);
	link->flags = fcntl(link->fd, F_GETFL);
	if (!link->is_socket)
		fcntl(link->fd, F_SETFL, link->flags | O_NONBLOCK);
	if (S_ISFIFO(status.st_mode) && fcntl(link->fd, F_GETPIPE_SZ) < PIPE_SIZE)
		fcntl(link->fd, F_SETPIPE_SZ, PIPE_SIZE);
	link->bytes = heap_check(malloc(BACKLOG_SIZE));
}

static size_t backlog(const struct link *link)
{
	return link->end - link->start;
}

static void write_some(struct link *link)
{
	const uint8_t *next = link->bytes + link->start;

	if (link->path && ftruncate(link->fd, 0))
		link->error = errno;
	link->path = NULL;
	if (!link->error) {
		const ssize_t size = link->is_socket
					     ? send(link->fd, next, backlog(link), MSG_DONTWAIT)
					     : write(link->fd, next, backlog(link));

		if (size >= 0)
			link->start += (size_t)size;
		else if (errno != EAGAIN && errno != EINTR)
			link->error = errno;
	}
	if (link->error || !backlog(link))
		link->start = link->end = 0;
}

bool link_flush(struct link *link, int64_t until)
{
	while (backlog(link)) {
		write_some(link);

		const int64_t left = until - clock_now(CLOCK_MONOTONIC);

		if (!backlog(link) || left <= 0)
			break;
		poll(&(struct pollfd){ link->fd, POLLOUT, 0 }, 1, (int)(left / MILLISECOND) + 1);
	}
	return !backlog(link);
}

static void shorten_backlog(struct link *link, size_t most)
{
	for (int64_t moved = clock_now(CLOCK_MONOTONIC); backlog(link) > most;) {
		const int64_t now = clock_now(CLOCK_MONOTONIC);
		const size_t before = backlog(link);

		link_flush(link, now + SIGNAL_DELAY);
		target_wait(link->target, 0, NULL);
		if (backlog(link) < before || !link->target->signalled)
			moved = now;
		else if (now - moved > PATIENCE)
			link->error = ETIMEDOUT;
	}
}

uint8_t *link_extend(struct link *link, size_t size)
{
	shorten_backlog(link, BACKLOG_SIZE - size);
	if (link->end + size > BACKLOG_SIZE) {
		memmove(link->bytes, link->bytes + link->start, backlog(link));
		link->end -= link->start;
		link->start = 0;
	}
	link->end += size;
	return link->bytes + link->end - size;
}

void link_add(struct link *link, uint32_t type, uint16_t misc, const void *fields, size_t size,
	      const char *const *texts, const struct record_trailer *trailer)
{
	struct perf_event_header header = { type, misc, 0 };
	size_t body = sizeof(header) + size;

	for (const char *const *text = texts; text && *text; text++)
		body += strnlen(*text, LINK_LONGEST_TEXT) + 1;
	body = (body + 7) & ~(size_t)7;
	header.size = (uint16_t)(body + (trailer ? sizeof(*trailer) : 0));

	uint8_t *record = memset(link_extend(link, header.size), 0, header.size);
	uint8_t *next = mempcpy(record, &header, sizeof(header));

	if (fields)
		next = mempcpy(next, fields, size);
	for (; texts && *texts; texts++)
		next = (uint8_t *)mempcpy(next, *texts, strnlen(*texts, LINK_LONGEST_TEXT)) + 1;
	if (trailer)
		memcpy(record + body, trailer, sizeof(*trailer));
}

bool link_is_crowded(const struct link *link)
{
	return backlog(link) > CROWDED_SIZE;
}

void link_finish(struct link *link)
{
	shorten_backlog(link, 0);
}

char *link_close(struct link *link)
{
	if (link->path && link->created)
		unlink(link->path);
	fcntl(link->fd, F_SETFL, link->flags);
	if (close(link->fd) && !link->error)
		link->error = errno;
	free(link->bytes);
	if (!link->error || link->error == EPIPE || link->error == ECONNRESET)
		return NULL;
	return heap_format("cannot write the stream: %s", strerror(link->error));
}
