/* What measure_parse() replaces, until pmud uses that. */
#include <getopt.h>
enum { OPTION_EVENTS_DIR = 256, OPTION_FORCE_CPU, OPTION_DURATION, OPTION_FIRST_OWN };

/* Options end at the command's first word. */
#define MEASURE_SHORT_OPTIONS "+e:c:sp:hV"

/* clang-format off */
#define MEASURE_LONG_OPTIONS \
	{ "events", required_argument, NULL, 'e' }, \
	{ "event", required_argument, NULL, 'e' }, \
	{ "cpu", required_argument, NULL, 'c' }, \
	{ "events-dir", required_argument, NULL, OPTION_EVENTS_DIR }, \
	{ "force-cpu", no_argument, NULL, OPTION_FORCE_CPU }, \
	{ "system-wide", no_argument, NULL, 's' }, \
	{ "pid", required_argument, NULL, 'p' }, \
	{ "duration", required_argument, NULL, OPTION_DURATION }, \
	{ "help", no_argument, NULL, 'h' }, \
	{ "version", no_argument, NULL, 'V' }
/* clang-format on */

/* Act on one of the options above, or on getopt's complaint. @usage heads the help. May exit. */
void measure_option(struct measure_options *options, int option, const char *usage);

/* Take @command, the words after the options. Exits unless there is exactly one target. */
void measure_options_finish(struct measure_options *options, char **command);
