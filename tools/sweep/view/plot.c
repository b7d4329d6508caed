// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A figure along the history: a dot for each commit's median, and a bar for its repeats. */
#include "tools/sweep/view/plot.h"

#include <math.h>

#include "tools/common/text.h"
#include "tools/sweep/view/axis.h"
#include "tools/sweep/view/figures.h"

#define WIDTH 900
#define HEIGHT 240
#define LEFT 96
#define RIGHT (WIDTH - 50)
#define TOP 22
#define BOTTOM (HEIGHT - 40)
#define MAX_DOTS 1000 /* past this the curve alone is drawn */
#define LABEL_WIDTH 105
#define DIGITS 6

struct dot {
	uint32_t commit;
	unsigned int runs;
	double median, low, high;
};

struct plot {
	const struct session *session;
	const struct landmarks *landmarks;
	ARRAY(struct dot) dots;
	double low, high, step; /* of the axis */
};

static void add_dot(struct plot *plot, const struct task *task, uint32_t commit, uint32_t figure)
{
	const struct evidence *evidence = task_evidence(task, commit);
	int class = session_verdict(plot->session, task)->class;
	struct dot dot = { .commit = commit, .low = INFINITY, .high = -INFINITY };

	dot.runs =
		figure_median(&plot->session->survey.board, evidence, figure, class, &dot.median);
	if (!dot.runs)
		return;
	array_for_each(run, &evidence->runs) {
		array_for_each(sample, &run->samples) {
			if (run->class == class && sample->figure == figure) {
				dot.low = fmin(dot.low, sample->value);
				dot.high = fmax(dot.high, sample->value);
			}
		}
	}
	*array_push(&plot->dots) = dot;
	plot->low = fmin(plot->low, dot.low);
	plot->high = fmax(plot->high, dot.high);
}

/* Ticks fall on 1, 2 or 5 times a power of ten. A flat figure gets an axis 2% high. */
static void round_axis(struct plot *plot)
{
	double middle = (plot->low + plot->high) / 2;
	double span = fmax(plot->high - plot->low, fabs(middle) / 50), unit;

	if (span < 1e-100)
		span = 1;
	unit = pow(10, floor(log10(span / 4)));
	plot->step = unit * (span / 4 > 5 * unit ? 10 : span / 4 > 2 * unit ? 5 : 2);
	plot->low = plot->step * floor((middle - span / 2) / plot->step);
	plot->high = plot->step * ceil((middle + span / 2) / plot->step);
}

static double x_of(const struct plot *plot, uint32_t commit)
{
	return LEFT + 8 +
	       (RIGHT - LEFT - 16.0) * commit / fmax(1, survey_tip(&plot->session->survey));
}

static double y_of(const struct plot *plot, double value)
{
	return BOTTOM - (BOTTOM - TOP) * (value - plot->low) / (plot->high - plot->low);
}

static void put_line(FILE *out, const char *class, double x1, double y1, double x2, double y2)
{
	fprintf(out, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>", class, x1, y1, x2, y2);
}

static void put_label(FILE *out, double x, int y, const char *text)
{
	fprintf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">", x, y);
	put_escaped(out, text);
	fputs("</text>\n", out);
}

static void put_axes(FILE *out, const struct plot *plot)
{
	char number[NUMBER_SIZE];

	for (long tick = 0; tick <= lround((plot->high - plot->low) / plot->step); tick++) {
		double value = plot->step * (round(plot->low / plot->step) + tick),
		       y = y_of(plot, value);

		put_line(out, "rule", LEFT, y, RIGHT, y);
		fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 6,
			y + 4, format_number(value, DIGITS, number));
	}
	array_for_each(landmark, plot->landmarks) {
		double x = x_of(plot, landmark->commit);

		put_line(out, "rule", x, TOP, x, BOTTOM + 5);
		put_label(out, x, BOTTOM + 19, landmark->name);
		put_label(out, x, BOTTOM + 35, landmark->date);
	}
}

/* Where labels would overlap, the largest shift gets its own, and of equal ones the first. */
static bool is_overshadowed(const struct plot *plot, const struct verdict *verdict,
			    const struct change *change)
{
	double size = fabs(change->new_value - change->old_value);

	array_for_each(other, &verdict->changes) {
		double other_size = fabs(other->new_value - other->old_value);

		if (other->figure == change->figure && other->state == CHANGE_PINNED &&
		    fabs(x_of(plot, other->commit) - x_of(plot, change->commit)) < LABEL_WIDTH &&
		    (other_size > size || (other_size == size && other < change)))
			return true;
	}
	return false;
}

static void put_shifts(FILE *out, const struct plot *plot, const struct task *task, uint32_t figure)
{
	const struct verdict *verdict = session_verdict(plot->session, task);
	char id[ID_TEXT_SIZE];

	array_for_each(change, &verdict->changes) {
		double x = x_of(plot, change->commit);

		if (change->figure != figure || change->state != CHANGE_PINNED)
			continue;
		put_line(out, change_name(change->kind), x, TOP - 4, x, BOTTOM);
		if (!is_overshadowed(plot, verdict, change))
			put_label(out, x, TOP - 9, short_id(plot->session, change->commit, id));
	}
}

static void put_dot(FILE *out, const struct plot *plot, const struct dot *dot)
{
	double x = x_of(plot, dot->commit);
	char id[ID_TEXT_SIZE], number[NUMBER_SIZE];

	if (dot->runs > 1)
		put_line(out, "spread", x, y_of(plot, dot->low), x, y_of(plot, dot->high));
	fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>%s (%u run%s) at %s ", x,
		y_of(plot, dot->median), format_number(dot->median, DIGITS, number), dot->runs,
		plural(dot->runs), short_id(plot->session, dot->commit, id));
	put_escaped(out, history_subject(&plot->session->survey.history, dot->commit));
	fputs("</title></circle>\n", out);
}

static void put_caption(FILE *out, const struct session *session, const struct task *task,
			uint32_t number)
{
	const struct verdict *verdict = session_verdict(session, task);
	const struct figure *figure = &task->figures.at[number];

	fputs("<figcaption><b>", out);
	put_escaped(out, task->name);
	fputs(": ", out);
	put_escaped(out, figure->name);
	fputs("</b> <span class=\"faint\">", out);
	put_escaped(out, figure->unit);
	fprintf(out, "%s%s is better; ", *figure->unit ? "; " : "",
		figure->higher_is_better ? "higher" : "lower");
	if (verdict->gauges[number].calibrated && verdict->gauges[number].relative)
		fprintf(out, "noise %.1f%%; ", 100 * verdict->gauges[number].noise);
	put_escaped(out, session->survey.board.classes.at[verdict->class]);
	fputs("</span></figcaption>\n", out);
}

static void put_plot(FILE *out, const struct session *session, const struct landmarks *landmarks,
		     const struct task *task, uint32_t figure)
{
	struct plot plot = {
		.session = session, .landmarks = landmarks, .low = INFINITY, .high = -INFINITY
	};

	for (uint32_t commit = 0; commit <= survey_tip(&session->survey); commit++)
		add_dot(&plot, task, commit, figure);
	if (!plot.dots.count)
		return;
	round_axis(&plot);
	fputs("<figure>", out);
	put_caption(out, session, task, figure);
	fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"", WIDTH, HEIGHT);
	put_escaped(out, task->figures.at[figure].name);
	fputs(" by commit\">\n", out);
	put_axes(out, &plot);
	put_shifts(out, &plot, task, figure);
	fputs("<polyline class=\"curve\" points=\"", out);
	array_for_each(dot, &plot.dots)
		fprintf(out, "%.1f,%.1f ", x_of(&plot, dot->commit), y_of(&plot, dot->median));
	fputs("\"/>\n", out);
	if (plot.dots.count <= MAX_DOTS)
		array_for_each(dot, &plot.dots)
			put_dot(out, &plot, dot);
	fputs("</svg></figure>\n", out);
	free(plot.dots.at);
}

void put_plots(FILE *out, const struct session *session)
{
	struct landmarks landmarks = { 0 };

	choose_landmarks(session, (double)LABEL_WIDTH / (RIGHT - LEFT), &landmarks);
	array_for_each(task, &session->survey.board.tasks)
		for (uint32_t figure = 0; figure < task->figures.count; figure++)
			put_plot(out, session, &landmarks, task, figure);
	landmarks_free(&landmarks);
}
