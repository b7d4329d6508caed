// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report for programs: our own JSON, and SARIF 2.1.0. Each finding takes one line. */
#include <stdio.h>

#include "gen/base/bytes.h"
#include "gen/base/json-format.h"
#include "gen/check/findings.h"

static void write_list(const struct findings *findings, struct buffer *out,
		       void (*add)(struct buffer *out, const struct finding *finding))
{
	for (size_t i = 0; i < findings->list.count; i++) {
		buffer_add_string(out, i ? ",\n  " : "\n  ");
		add(out, &findings->list.at[i]);
		fputs(buffer_string(out), stdout);
		out->size = 0;
	}
	buffer_add_string(out, findings->list.count ? "\n]" : "]");
}

static void add_finding(struct buffer *out, const struct finding *finding)
{
	const struct diag *diag = finding->diag;

	json_format(out, "{'rule': %s, 'severity': %s, 'file': %s, 'line': %u, 'column': %u, ",
		    finding->rule->name, severity_name(finding->severity), diag->place.path,
		    diag->place.line, diag->place.column);
	json_format(out, "'message': %s, 'model': %s, 'name': %s, ", diag->message, finding->model,
		    diag->subject);
	if (diag->other.path)
		json_format(out, "'other': {'file': %s, 'line': %u, 'column': %u}, ",
			    diag->other.path, diag->other.line, diag->other.column);
	json_format(out, diag->repairs ? "'fixable': true}" : "'fixable': false}");
}

void findings_write_json(const struct findings *findings)
{
	struct buffer out = { 0 };

	json_format(&out, "{'findings': [");
	write_list(findings, &out, add_finding);
	json_format(&out, ", 'errors': %zu, 'warnings': %zu, 'accepted': %zu}\n",
		    findings_count(findings, SEVERITY_ERROR),
		    findings_count(findings, SEVERITY_WARNING), findings->accepted);
	fputs(buffer_string(&out), stdout);
	buffer_free(&out);
}

/* A relative path stays relative, since viewers look for it in the repository. */
static void add_location(struct buffer *out, const struct place *place)
{
	const char *at = place->path;

	while (!strncmp(at, "./", 2))
		at += 1 + strspn(at + 1, "/");
	json_format(out, "'physicalLocation': {'artifactLocation': {'uri': '");
	buffer_add_string(out, *at == '/' ? "file://" : "");
	for (; *at; at++) {
		if (is_letter(*at) || is_digit(*at) || strchr("/-._~", *at))
			buffer_add_char(out, *at);
		else
			buffer_printf(out, "%%%02X", (unsigned char)*at);
	}
	json_format(out, "'}");
	if (place->line)
		json_format(out, ", 'region': {'startLine': %u, 'startColumn': %u}", place->line,
			    place->column);
	json_format(out, "}");
}

/* In a SARIF message, "{0}" is a placeholder and "[text](target)" a link. */
static void add_message(struct buffer *out, const char *text)
{
	struct buffer plain = { 0 };

	for (; *text; text++) {
		if (*text == '{' || *text == '}')
			buffer_add_char(&plain, *text);
		else if (text[0] == ']' && text[1] == '(')
			buffer_add_char(&plain, '\\');
		buffer_add_char(&plain, *text);
	}
	json_format(out, "'message': {'text': %s}", buffer_string(&plain));
	buffer_free(&plain);
}

static void add_result(struct buffer *out, const struct finding *finding)
{
	const struct diag *diag = finding->diag;

	json_format(out, "{'ruleId': %s, 'ruleIndex': %zu, 'level': %s, ", finding->rule->name,
		    (size_t)(finding->rule - rules), severity_name(finding->severity));
	add_message(out, diag->message);
	json_format(out, ", 'locations': [{");
	add_location(out, &diag->place);
	if (diag->other.path) {
		json_format(out, "}], 'relatedLocations': [{'id': 1, ");
		add_location(out, &diag->other);
	}
	json_format(out, "}]}");
}

void findings_write_sarif(const struct findings *findings)
{
	struct buffer out = { 0 };

	json_format(
		&out, "{'$schema': %s, 'version': '2.1.0', 'runs': [{\n",
		"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
	json_format(&out, "'tool': {'driver': {'name': 'pmutab-gen', 'version': %s, 'rules': [",
		    PMUTAB_VERSION);
	for (const struct rule *rule = rules; rule->name; rule++) {
		buffer_add_string(&out, rule == rules ? "\n  " : ",\n  ");
		json_format(&out, "{'id': %s, 'shortDescription': {'text': %s}, ", rule->name,
			    rule->summary);
		json_format(&out, "'fullDescription': {'text': %s}, 'help': {'text': %s}, ",
			    rule->reason, rule->reason);
		json_format(&out, "'defaultConfiguration': {'level': %s}}",
			    severity_name(rule->severity));
	}
	json_format(&out, "\n]}},\n'columnKind': 'unicodeCodePoints', 'results': [");
	write_list(findings, &out, add_result);
	json_format(&out, "}]}\n");
	fputs(buffer_string(&out), stdout);
	buffer_free(&out);
}
