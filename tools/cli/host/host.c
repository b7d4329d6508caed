// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab host: samples the machine, once or again and again. */
#include "tools/cli/commands.h"
#include "tools/cli/host/views.h"
#include "tools/cli/memory.h"
#include "tools/cli/options.h"
#include "tools/cli/report.h"
#include "tools/lib/base/terminal.h"

#include <getopt.h>
#include <limits.h>
#include <pmutab/tables.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define FIRST_INTERVAL_MS 250
#define DAYS_LIMIT 1

static const char help[] =
	"usage: pmutab host [--json | --prometheus] [--watch TIME] [OPTION...]\n"
	"\n"
	"Shows the load, the memory, what each queue has free, whether the hardware counters can be\n"
	"had, and the use of each CPU. A source that fails is named, and the others still come.\n"
	"\n"
	"  --json             print JSON; with --watch, one line for each sample\n"
	"  --prometheus       print the Prometheus text format\n"
	"  --watch TIME       sample every 2s, 1m, ...; on a terminal, as a live view\n"
	"  --count N          with --watch, stop after N samples\n"
	"  --timeout TIME     how long a source may take; by default 2s\n"
	"  --sysroot DIR      read sys/ and proc/ under DIR, not this machine's\n"
	"\n"
	"Exit status: 0 shown, even if a source failed, 1 there is no such root, 2 wrong usage or a\n"
	"system failure.\n";

enum {
	TEXT,
	JSON = 256,
	PROMETHEUS,
	WATCH,
	COUNT,
	TIMEOUT,
	SYSROOT
};

struct view {
	struct pmutab_host_options options;
	int format;
	uint32_t watch_ms;
	unsigned int count;
};

struct queue_set queue_set(const struct pmutab_queue_status *queue, int index)
{
	const struct queue_set sets[NR_QUEUE_SETS] = {
		{ "pool", &queue->pool },	  { "available", &queue->available },
		{ "leased", &queue->leased },	  { "stuck", &queue->stuck },
		{ "reserved", &queue->reserved }, { "offline", &queue->offline },
	};

	return sets[index];
}

static int take_option(struct view *view, int option, char **argv)
{
	uint32_t ms = 0;

	switch (option) {
	case JSON:
	case PROMETHEUS:
		if (view->format != TEXT && view->format != option)
			return report_usage("--json and --prometheus exclude each other");
		view->format = option;
		return 0;
	case WATCH:
		return take_time("--watch", optarg, 1, DAYS_LIMIT, &view->watch_ms);
	case COUNT:
		return take_count("--count", optarg, UINT_MAX, &view->count);
	case TIMEOUT:
		if (take_time("--timeout", optarg, 1, DAYS_LIMIT, &ms))
			return STATUS_TROUBLE;
		view->options.timeout_ms = ms;
		return 0;
	case SYSROOT:
		view->options.sysroot = optarg;
		return 0;
	default:
		return report_odd_option(option, argv);
	}
}

/* Returns the exit status, or -1 to go on. */
static int parse(struct view *view, int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, JSON },
		{ "prometheus", no_argument, NULL, PROMETHEUS },
		{ "watch", required_argument, NULL, WATCH },
		{ "count", required_argument, NULL, COUNT },
		{ "timeout", required_argument, NULL, TIMEOUT },
		{ "sysroot", required_argument, NULL, SYSROOT },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		if (option == 'h')
			return fputs(help, stdout) < 0;
		if (take_option(view, option, argv))
			return STATUS_TROUBLE;
	}
	if (optind < argc)
		return report_usage("unexpected argument '%s'", argv[optind]);
	if (view->count && !view->watch_ms)
		return report_usage("--count needs --watch");
	if (!view->watch_ms)
		view->count = 1;
	return -1;
}

static void print_sample(const struct view *view, const struct pmutab_host *host, bool is_first)
{
	struct winsize window = { 0 };

	if (view->format == JSON) {
		host_print_json(host, view->watch_ms);
		return;
	}
	if (view->format == TEXT && view->watch_ms && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) &&
	    terminal_can_redraw(STDOUT_FILENO))
		fputs("\033[H\033[J", stdout); /* home, and clear */
	else if (!is_first)
		putchar('\n');
	if (view->format == TEXT)
		host_print_text(host, window.ws_row);
	else
		host_print_prometheus(host);
}

static void sleep_ms(uint32_t ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000L }, NULL);
}

int cmd_host(int argc, char **argv)
{
	struct view view = { .options = { sizeof(view.options),
					  .tables = pmutab_builtin_tables() } };
	int status = parse(&view, argc, argv);
	struct pmutab_host *host;

	if (status >= 0)
		return status;
	status = check_sysroot(view.options.sysroot);
	if (status)
		return status;
	/* A frame reaches the terminal in one piece, so that it does not flicker. */
	setvbuf(stdout, NULL, _IOFBF, 1 << 16);
	host = must_have(pmutab_host_new(&view.options, NULL));
	must(pmutab_host_sample(host, NULL));
	for (unsigned int shown = 0; (!view.count || shown < view.count) && !ferror(stdout);
	     shown++) {
		bool is_short = view.watch_ms && view.watch_ms < FIRST_INTERVAL_MS;

		sleep_ms(shown || is_short ? view.watch_ms : FIRST_INTERVAL_MS);
		must(pmutab_host_sample(host, NULL));
		print_sample(&view, host, !shown);
		fflush(stdout);
	}
	pmutab_host_free(host);
	return 0;
}
