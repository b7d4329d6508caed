// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/survey.h"

#include <errno.h>
#include <inttypes.h>

#include "gen/os/files.h"
#include "gen/release/interface.h"

static const char *const file_names[SURVEYED_COUNT] = { "pmu-events.h", "jevents.py", "metric.py" };

struct findings {
	struct survey *survey;
	struct header header;
	uint64_t metric_digest;
};

static bool exists(const char *path)
{
	int error = file_probe(path);

	return error == ENOENT ? path_is_dead_link(path) : error != ENOTDIR;
}

static void find_files(struct survey *survey, const char *folder)
{
	const char *above = path_join(folder, ".."), *in_build = "./pmu-events";

	if (!exists(path_join(above, file_names[SURVEYED_HEADER])) &&
	    exists(path_join(in_build, file_names[SURVEYED_HEADER])))
		above = in_build;
	for (enum surveyed_file file = 0; file < SURVEYED_COUNT; file++) {
		const char *path = path_join(above, file_names[file]);

		survey->paths[file] = exists(path) ? path : NULL;
	}
}

static void read_files(struct findings *findings)
{
	struct survey *survey = findings->survey;
	struct source source = { 0 };
	struct script metric = { 0 };

	for (enum surveyed_file file = 0; file < SURVEYED_COUNT; file++) {
		if (!survey->paths[file] ||
		    !source_read(&source, survey->paths[file], &survey->doubts))
			continue;
		if (file == SURVEYED_HEADER)
			header_read(&findings->header, &source);
		else
			script_read(file == SURVEYED_JEVENTS ? &survey->jevents : &metric, &source);
	}
	findings->metric_digest = metric.digest;
	source_free(&source);
}

/* Each measure counts only among releases that are level on those before it. */
struct distance {
	size_t header, metric, rows;
};

static bool is_nearer(struct distance a, struct distance b)
{
	if (a.header != b.header)
		return a.header < b.header;
	if (a.metric != b.metric)
		return a.metric < b.metric;
	return a.rows < b.rows;
}

static struct distance distance_to(const struct findings *findings, const struct release *release)
{
	const struct script *jevents = &findings->survey->jevents;
	struct distance distance = { .header =
					     interface_misfits(&findings->header, release, NULL) };
	struct lookup lookups[LOOKUP_COUNT];

	if (!jevents->digest)
		return distance;
	distance.metric = release_traits(release) & TRAIT(PARSED_FORMULAS) &&
			  findings->metric_digest != release->metric;
	release_lookups(release, lookups);
	for (enum lookup_kind kind = 0; kind < LOOKUP_COUNT; kind++) {
		if (jevents->has[kind])
			distance.rows += lookup_distance(&jevents->lookups[kind], &lookups[kind]);
	}
	return distance;
}

static bool is_known_code(uint64_t digest)
{
	for (const struct release *release = releases; release->name; release++) {
		if (release->jevents == digest)
			return true;
	}
	return false;
}

/* A jevents.py that we know narrows the choice to its releases. Of equals, the newest is taken. */
static struct distance choose_nearest(const struct findings *findings)
{
	struct survey *survey = findings->survey;
	bool known = is_known_code(survey->jevents.digest);
	struct distance least = { 0 };

	for (const struct release *release = releases; release->name; release++) {
		struct distance distance;

		if (known && release->jevents != survey->jevents.digest)
			continue;
		distance = distance_to(findings, release);
		if (!survey->nearest || !is_nearer(least, distance)) {
			survey->nearest = release;
			least = distance;
		}
	}
	return least;
}

static void doubt_code(struct survey *survey, enum surveyed_file file, uint64_t digest)
{
	diag_error(&survey->doubts, place_at(survey->paths[file], NO_OFFSET), NULL,
		   "this code (digest %#018" PRIx64 ") fits no release: the nearest is %s", digest,
		   survey->nearest->name);
}

/* Gives one reason, if there is any, why the generator is not the nearest release's. */
static void explain(const struct findings *findings, struct distance distance)
{
	struct survey *survey = findings->survey;

	if (distance.header)
		interface_misfits(&findings->header, survey->nearest, &survey->doubts);
	else if (survey->jevents.digest && survey->jevents.digest != survey->nearest->jevents)
		doubt_code(survey, SURVEYED_JEVENTS, survey->jevents.digest);
	else if (distance.metric && survey->paths[SURVEYED_METRIC])
		doubt_code(survey, SURVEYED_METRIC, findings->metric_digest);
	else if (distance.metric)
		diag_error(&survey->doubts, place_at(survey->paths[SURVEYED_JEVENTS], NO_OFFSET),
			   NULL, "there is no metric.py beside it, as in %s",
			   survey->nearest->name);
}

void survey_tree(struct survey *survey, const char *folder)
{
	struct findings findings = { .survey = survey };

	*survey = (struct survey){ 0 };
	find_files(survey, folder);
	read_files(&findings);
	if (survey->paths[SURVEYED_HEADER]) {
		struct distance distance = choose_nearest(&findings);

		if (!survey->doubts.count)
			explain(&findings, distance);
	}
	free(findings.header.parts.at);
}
