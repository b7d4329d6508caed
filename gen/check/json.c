// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report for programs: our own JSON, and SARIF 2.1.0. Each finding takes one line. */
#include "gen/base/bytes.h"
#include "gen/base/json-lines.h"
#include "gen/check/findings.h"

#define SARIF_SCHEMA \
	"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static json_t *json_place(const struct place *place)
{
	return json_pack("{so si si}", "file", json_text(place->path), "line", place->line,
			 "column", place->column);
}

static json_t *json_finding(const struct finding *finding)
{
	const struct diag *diag = finding->diag;

	return json_pack("{ss ss so si si so so so so* sb}", "rule", finding->rule->name,
			 "severity", severity_name(finding->severity), "file",
			 json_text(diag->place.path), "line", diag->place.line, "column",
			 diag->place.column, "message", json_text(diag->message), "model",
			 json_text(finding->model), "name", json_text(diag->subject), "other",
			 diag->other.path ? json_place(&diag->other) : NULL, "fixable",
			 diag->repairs != NULL);
}

json_t *findings_as_json(const struct findings *findings)
{
	json_t *list = json_array();

	array_for_each(finding, &findings->list)
		json_array_append_new(list, must_have(json_finding(finding)));
	return list;
}

void findings_write_json(const struct findings *findings)
{
	json_print_lines(json_pack("{so si si si}", "findings", findings_as_json(findings),
				   "errors", (int)findings_count(findings, SEVERITY_ERROR),
				   "warnings", (int)findings_count(findings, SEVERITY_WARNING),
				   "accepted", (int)findings->accepted),
			 2);
}

/* A relative path stays relative, since viewers look for it in the repository. */
static json_t *sarif_location(const struct place *place)
{
	const char *at = place->path;
	struct buffer uri = { 0 };
	json_t *location, *region = NULL;

	while (!strncmp(at, "./", 2))
		at += 1 + strspn(at + 1, "/");
	buffer_add_string(&uri, *at == '/' ? "file://" : "");
	for (; *at; at++) {
		if (is_letter(*at) || is_digit(*at) || strchr("/-._~", *at))
			buffer_add_char(&uri, *at);
		else
			buffer_printf(&uri, "%%%02X", (unsigned char)*at);
	}
	if (place->line)
		region = json_pack("{si si}", "startLine", place->line, "startColumn",
				   place->column);
	location = json_pack("{s{ss} so*}", "artifactLocation", "uri", uri.data, "region", region);
	buffer_free(&uri);
	return location;
}

/* In a SARIF message, "{0}" is a placeholder and "[text](target)" a link. */
static json_t *sarif_message(const char *text)
{
	struct buffer plain = { 0 };
	json_t *message;

	for (; *text; text++) {
		if (*text == '{' || *text == '}')
			buffer_add_char(&plain, *text);
		else if (text[0] == ']' && text[1] == '(')
			buffer_add_char(&plain, '\\');
		buffer_add_char(&plain, *text);
	}
	message = json_pack("{so}", "text", json_text(buffer_string(&plain)));
	buffer_free(&plain);
	return message;
}

static json_t *sarif_result(const struct finding *finding)
{
	const struct diag *diag = finding->diag;
	json_t *related = NULL;

	if (diag->other.path)
		related = json_pack("[{si so}]", "id", 1, "physicalLocation",
				    sarif_location(&diag->other));
	return json_pack("{ss si ss so s[{so}] so*}", "ruleId", finding->rule->name, "ruleIndex",
			 (int)(finding->rule - rules), "level", severity_name(finding->severity),
			 "message", sarif_message(diag->message), "locations", "physicalLocation",
			 sarif_location(&diag->place), "relatedLocations", related);
}

static json_t *sarif_rule(const struct rule *rule)
{
	return json_pack("{ss s{ss} s{ss} s{ss} s{ss}}", "id", rule->name, "shortDescription",
			 "text", rule->summary, "fullDescription", "text", rule->reason, "help",
			 "text", rule->reason, "defaultConfiguration", "level",
			 severity_name(rule->severity));
}

void findings_write_sarif(const struct findings *findings)
{
	json_t *all_rules = json_array(), *results = json_array(), *run;

	for (const struct rule *rule = rules; rule->name; rule++)
		json_array_append_new(all_rules, must_have(sarif_rule(rule)));
	array_for_each(finding, &findings->list)
		json_array_append_new(results, must_have(sarif_result(finding)));
	run = json_pack("{s{s{ss ss so}} ss so}", "tool", "driver", "name", "pmutab-gen", "version",
			PMUTAB_VERSION, "rules", all_rules, "columnKind", "unicodeCodePoints",
			"results", results);
	json_print_lines(
		json_pack("{ss ss s[o]}", "$schema", SARIF_SCHEMA, "version", "2.1.0", "runs", run),
		4);
}
