// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/units.h"

#include "gen/base/bytes.h"

/* Any other Unit becomes "uncore_" and its lower case. */
static const struct {
	const char *unit;
	const char *pmu; /* NULL if it is the unit */
	enum era since;
} units[] = {
	{ "", "default_core", ERA_6_12 },
	{ "CBO", "uncore_cbox", ERA_6_1 },
	{ "SBO", "uncore_sbox", ERA_6_1 },
	{ "QPI LL", "uncore_qpi", ERA_6_1 },
	{ "UPI LL", "uncore_upi", ERA_6_1 },
	{ "iMPH-U", "uncore_arb", ERA_6_1 },
	{ "CPU-M-CF", "cpum_cf", ERA_6_1 },
	{ "CPU-M-SF", "cpum_sf", ERA_6_1 },
	{ "PAI-CRYPTO", "pai_crypto", ERA_6_1 },
	{ "PAI-EXT", "pai_ext", ERA_6_12 },
	{ "L3PMC", "amd_l3", ERA_6_1 },
	{ "DFPMC", "amd_df", ERA_6_1 },
	{ "UMCPMC", "amd_umc", ERA_6_12 },
	{ "hisi_sicl,cpa", NULL, ERA_6_1 },
	{ "hisi_sccl,ddrc", NULL, ERA_6_1 },
	{ "hisi_sccl,hha", NULL, ERA_6_1 },
	{ "hisi_sccl,l3c", NULL, ERA_6_1 },
	{ "imx8_ddr", NULL, ERA_6_1 },
	{ "imx9_ddr", NULL, ERA_6_12 },
	{ "cpu_core", NULL, ERA_6_1 },
	{ "cpu_atom", NULL, ERA_6_1 },
	{ "ali_drw", NULL, ERA_6_12 },
	{ "arm_cmn", NULL, ERA_6_12 },
	{ "software", NULL, ERA_7_3 },
	{ "tool", NULL, ERA_7_3 },
};

static intern_id translate(struct converter *converter, struct value unit)
{
	struct buffer *text = &converter->text;

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		if (converter->era >= units[i].since &&
		    *text_of(converter->last_unit) == *units[i].unit &&
		    bytes_are(unit.text, unit.size, units[i].unit))
			return intern_string(units[i].pmu ? units[i].pmu : units[i].unit);
	}
	if (!unit.size)
		return 0;
	text->size = 0;
	buffer_add_string(text, "uncore_");
	copy_lower(buffer_room(text, unit.size), unit.text, unit.size);
	return intern_text(text->data, text->size + unit.size);
}

intern_id unit_to_pmu(struct converter *converter)
{
	struct value unit = value_text(converter, KEY_UNIT);

	if (!converter->last_pmu || unit.size != text_size(converter->last_unit) ||
	    memcmp(unit.text, text_of(converter->last_unit), unit.size)) {
		converter->last_unit = intern_text(unit.text, unit.size);
		converter->last_pmu = translate(converter, unit);
	}
	return converter->last_pmu;
}
