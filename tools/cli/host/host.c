// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab host: samples the machine, once or again and again. */
#include "tools/cli/commands.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/host/views.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"
#include "tools/common/terminal.h"

#include <limits.h>
#include <pmutab/tables.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define FIRST_INTERVAL_MS 250
#define DAYS_LIMIT 1

static const struct usage usage = {
	.synopsis = "[--json | --prometheus] [--watch TIME] [OPTION...]",
	.about =
		"Shows the load, the memory, what each queue has free, whether the hardware counters can be\n"
		"had, and the use of each CPU. A source that fails is named, and the others still come.",
	.statuses =
		"0 shown, even if a source failed, 1 there is no such root,\n2 wrong usage or a system failure.",
};

struct view {
	struct pmutab_host_options options;
	bool json, prometheus;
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

static void parse(struct view *view, int argc, char **argv)
{
	uint32_t timeout_ms = 0;
	const struct option_row rows[] = {
		{ 0, "json", NULL, "print JSON; with --watch, one line for each sample",
		  .flag = &view->json },
		{ 0, "prometheus", NULL, "print the Prometheus text format",
		  .flag = &view->prometheus },
		{ 0, "watch", "TIME", "sample every 2s, 1m, ...; on a terminal, as a live view",
		  .ms = &view->watch_ms, .least = 1, .most = DAYS_LIMIT },
		{ 0, "count", "N", "with --watch, stop after N samples", .count = &view->count,
		  .least = 1, .most = UINT_MAX },
		{ 0, "timeout", "TIME", "how long a source may take; by default 2s",
		  .ms = &timeout_ms, .least = 1, .most = DAYS_LIMIT },
		SYSROOT_OPTION(&view->options.sysroot),
		{ 0 },
	};

	options_parse(&usage, rows, argc, argv);
	view->options.timeout_ms = timeout_ms;
	if (view->json && view->prometheus)
		usage_error("--json and --prometheus exclude each other");
	if (view->count && !view->watch_ms)
		usage_error("--count needs --watch");
	if (!view->watch_ms)
		view->count = 1;
}

static void print_sample(const struct view *view, const struct pmutab_host *host, bool is_first)
{
	struct winsize window = { 0 };

	if (view->json) {
		host_print_json(host, view->watch_ms);
		return;
	}
	if (!view->prometheus && view->watch_ms && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) &&
	    terminal_can_redraw(stdout))
		fputs("\033[H\033[J", stdout); /* home, and clear */
	else if (!is_first)
		putchar('\n');
	if (!view->prometheus)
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
	struct pmutab_host *host;

	parse(&view, argc, argv);
	check_sysroot(view.options.sysroot);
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
