// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/convert.h"

#include "tests/unit/unit.h"
#include "tools/common/text.h"

struct example {
	const char *release;
	const char *members; /* with ' for " */
	enum field field;
	const char *want; /* "" for none; or '!' and a part of the error */
};

static void expect_example(const struct example *example)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	const struct dialect *dialect =
		dialect_new(release_named(store_printf("perf-%s", example->release)), NULL);
	struct converter converter = { .dialect = dialect, .source = &source, .diags = &diags };
	struct scanner scanner = { 0 };
	struct buffer json = { 0 };
	struct record record;
	const char *got;

	buffer_printf(&json, "{%s}", example->members);
	for (char *quote = json.data; (quote = strchr(quote, '\''));)
		*quote = '"';
	source_set(&source, "text", json.data, json.size, &diags);
	scan_start(&scanner, &source, SCAN_ONE_OBJECT, &diags);
	assert_true(scan_next(&scanner));
	keyed_fill(&converter.keyed, &scanner, dialect->keys);
	convert_object(&converter, &record, true);
	intern_flush(&converter.queue);

	got = diags.first ? diags.first->message : text_of(record.field[example->field]);
	if (example->want[0] == '!' ? diags.count != 1 || !strstr(got, example->want + 1)
				    : diags.count || strcmp(got, example->want))
		fail_msg("%s gave \"%s\"", json.data, got);
	buffer_free(&json);
	converter_free(&converter);
	scan_free(&scanner);
	source_free(&source);
}

#define EXPECT_EXAMPLES(...)                                      \
	static const struct example examples[] = { __VA_ARGS__ }; \
	for (size_t i = 0; i < ARRAY_SIZE(examples); i++)         \
	expect_example(&examples[i])

/* clang-format off */
static void the_first_term_is_the_first_code_present(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "", FIELD_EVENT, "event=0" },
		{ "7.3", "'EventCode': '0x09'", FIELD_EVENT, "event=9" },
		{ "7.3", "'EventCode': '10'", FIELD_EVENT, "event=0xa" },
		{ "7.3", "'EventCode': '0XB7, 0xBB'", FIELD_EVENT, "event=0xb7" },
		{ "7.3", "'EventCode': '0x1', 'ExtSel': '1'", FIELD_EVENT, "event=0x101" },
		{ "7.3", "'EventCode': 18446744073709551615", FIELD_EVENT, "event=0xffffffffffffffff" },
		{ "7.3", "'EventCode': '1', 'EventidCode': '2', 'ConfigCode': '0'", FIELD_EVENT, "config=0" },
		{ "7.3", "'LegacyCacheCode': '0x10000'", FIELD_EVENT, "legacy-cache-config=0x10000" },
		{ "6.12", "'LegacyCacheCode': '0x10000'", FIELD_EVENT, "event=0" },
		{ "6.1", "'EventCode': '1'", FIELD_EVENT, "event=0x1" },
		{ "6.6", "'EventidCode': '2', 'NodeType': '0x05'", FIELD_EVENT, "event=0" },
		{ "6.8", "'EventidCode': '2', 'NodeType': '0x05'", FIELD_EVENT, "eventid=0x2,type=0x05" },
		{ "6.9", "'EventidCode': '2', 'NodeType': '0x05'", FIELD_EVENT, "eventid=2,type=5" },
		{ "7.3", "'EventCode': '1', 'EventCode': '2'", FIELD_EVENT, "event=2" },
		{ "7.3", "'EventCode': '1', 'EventCode': null", FIELD_EVENT, "event=0" },
		{ "7.3", "'eventcode': '1', 'EventCodeX': [{}]", FIELD_EVENT, "event=0" },
		{ "7.3", "'EventCode': '0x1G'", FIELD_EVENT, "!EventCode \"0x1G\" is not a" },
		{ "7.3", "'EventCode': '0x10000000000000000'", FIELD_EVENT, "!64 bits" },
		{ "7.3", "'EventCode': 1.5", FIELD_EVENT, "!string or an integer" });
}

static void terms_come_in_order_and_zero_ones_are_left_out(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "'UMask': '0X0F', 'Invert': '0x01', 'CounterMask': '010', 'AnyThread': '0x00'",
		  FIELD_EVENT, "event=0,cmask=10,inv=1,umask=0xf" },
		{ "7.3", "'Invert': true, 'EdgeDetect': null, 'CounterMask': 0, 'UMask': ''",
		  FIELD_EVENT, "event=0,inv=1" },
		{ "7.3", "'UMask': '0x1,0x2', 'Filter': 'f=0x01'", FIELD_EVENT, "event=0,umask=0x1,0x2,f=0x01" },
		{ "6.1", "'UMask': '0x00', 'Invert': '0', 'SliceId': '1'", FIELD_EVENT, "event=0,umask=0x00" },
		{ "7.3", "'MSRIndex': '0x1a6,0x1a7', 'MSRValue': '0x00'", FIELD_EVENT, "event=0,offcore_rsp=0x00" },
		{ "7.3", "'MSRIndex': '0x3F6'", FIELD_EVENT, "event=0,ldlat=0" },
		{ "7.3", "'MSRIndex': '0x00', 'MSRValue': '1'", FIELD_EVENT, "event=0" },
		{ "7.3", "'MSRIndex': '0x3E3', 'MSRValue': '1'", FIELD_EVENT, "event=0,offcore_rsp=1" },
		{ "6.12", "'MSRIndex': '0x3E3'", FIELD_EVENT, "!is not an MSR" },
		{ "7.3", "'EventName': 'E', 'UMask': []", FIELD_EVENT, "!E: UMask [] must be" });
}

static void descriptions_lose_their_stop_and_gain_notes(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "'BriefDescription': 'a... .  '", FIELD_DESC, "a." },
		{ "7.3", "'BriefDescription': 'a..'", FIELD_DESC, "a." },
		{ "7.3", "'BriefDescription': 'a.', 'Data_LA': '1', 'Errata': 'E1', 'PEBS': '2'", FIELD_DESC,
		  "a  Supports address when precise.  Spec update: E1 (Must be precise)" },
		{ "7.3", "'BriefDescription': 'a', 'Data_LA': '0', 'Errata': '', 'PEBS': '0'", FIELD_DESC, "a" },
		{ "7.3", "'BriefDescription': 'a', 'Data_LA': 'false', 'PEBS': '0x0'", FIELD_DESC, "a" },
		{ "7.3", "'BriefDescription': 'a', 'PEBS': '0x2'", FIELD_DESC, "a (Must be precise)" },
		{ "7.3", "'BriefDescription': 'a (Precise Event)', 'PEBS': '1'", FIELD_DESC, "a (Precise Event)" },
		{ "7.3", "'PublicDescription': 'b', 'PEBS': '1'", FIELD_LONG_DESC, "b" },
		{ "7.3", "'PublicDescription': 'b', 'Errata': 'E'", FIELD_DESC, "" },
		{ "7.3", "'BriefDescription': 'a', 'PublicDescription': 'a.'", FIELD_LONG_DESC, "" },
		{ "6.12", "'BriefDescription': 'a', 'PublicDescription': 'a.'", FIELD_LONG_DESC, "a" },
		{ "6.1", "'BriefDescription': 'a.', 'Unit': 'CBO'", FIELD_DESC, "a. Unit: uncore_cbox " },
		{ "7.3", "'BriefDescription': 1", FIELD_DESC, "!must be a string" });
}

static void units_name_pmus_by_release(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "'Unit': ''", FIELD_PMU, "default_core" },
		{ "6.1", "", FIELD_PMU, "" },
		{ "7.3", "'Unit': 'QPI LL'", FIELD_PMU, "uncore_qpi" },
		{ "7.3", "'Unit': 'cpu_lowpower'", FIELD_PMU, "uncore_cpu_lowpower" },
		{ "7.3", "'Unit': 'New-Unit @[Z \xc3\x89'", FIELD_PMU, "uncore_new-unit @[z \xc3\x89" },
		{ "7.3", "'Unit': 'tool'", FIELD_PMU, "tool" },
		{ "6.12", "'Unit': 'tool'", FIELD_PMU, "uncore_tool" });
}

static void flags_choices_and_latencies_are_read_strictly(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "'PerPkg': 'true'", FIELD_PERPKG, "1" },
		{ "7.3", "'PerPkg': false", FIELD_PERPKG, "0" },
		{ "7.3", "'PerPkg': 'yes'", FIELD_PERPKG, "!must be \"0\" or \"1\"" },
		{ "6.1", "'Deprecated': '0'", FIELD_DEPRECATED, "" },
		{ "7.3", "'AggregationMode': 'PerCore'", FIELD_AGGR_MODE, "2" },
		{ "7.3", "'AggregationMode': 'PerDie'", FIELD_AGGR_MODE, "!one of PerChip, PerCore" },
		{ "7.3", "'MetricConstraint': 'NO_THRESHOLD_AND_NMI'", FIELD_GROUPING, "4" },
		{ "6.12", "'MetricConstraint': 'NO_THRESHOLD_AND_NMI'", FIELD_GROUPING, "!one of" },
		{ "6.1", "'MetricConstraint': 'ANY'", FIELD_GROUPING, "ANY" },
		{ "7.3", "'RetirementLatencyMean': 5.50", FIELD_LATENCY_MEAN, "5.5" },
		{ "7.3", "'RetirementLatencyMean': 19.0", FIELD_LATENCY_MEAN, "19.0" },
		{ "7.3", "'RetirementLatencyMean': 1e2", FIELD_LATENCY_MEAN, "100.0" },
		{ "7.3", "'RetirementLatencyMin': 0.0", FIELD_LATENCY_MIN, "" },
		{ "7.3", "'RetirementLatencyMin': '0'", FIELD_LATENCY_MIN, "0" },
		{ "7.3", "'RetirementLatencyMax': 200", FIELD_LATENCY_MAX, "200" });
}

static void formulas_are_rewritten_and_thresholds_are_not(void **state)
{
	EXPECT_EXAMPLES(
		{ "7.3", "'MetricExpr': '(a)/1000'", FIELD_METRIC_EXPR, "a / 1e3" },
		{ "6.1", "'MetricExpr': '(a)/1000'", FIELD_METRIC_EXPR, "(a)/1000" },
		{ "7.3", "'MetricExpr': 'aggr_nr(a)'", FIELD_METRIC_EXPR, "aggr_nr(a)" },
		{ "6.12", "'MetricExpr': 'aggr_nr(a)'", FIELD_METRIC_EXPR, "!a function that perf knows" },
		{ "7.3", "'MetricThreshold': '(a)>1000 &&'", FIELD_THRESHOLD, "(a)>1000 &&" });
}
/* clang-format on */

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_term_is_the_first_code_present),
		cmocka_unit_test(terms_come_in_order_and_zero_ones_are_left_out),
		cmocka_unit_test(descriptions_lose_their_stop_and_gain_notes),
		cmocka_unit_test(units_name_pmus_by_release),
		cmocka_unit_test(flags_choices_and_latencies_are_read_strictly),
		cmocka_unit_test(formulas_are_rewritten_and_thresholds_are_not),
	};

	store_open(false);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
