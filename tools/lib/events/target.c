// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From terms and modifiers to the bits of a perf_event_attr. */
#include "tools/lib/events/target.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void pmutab__target_init(struct pmutab__target *target, const struct pmutab__pmu *pmu)
{
	memset(target, 0, sizeof(*target));
	target->attr.fields.size = sizeof(struct perf_event_attr);
	target->attr.fields.type = pmu->type;
	target->pmu = pmu;
	target->cpus = pmu->cpus;
	target->scale = 1;
}

/* Which word of the struct the first @length bytes of @name stand for; 0 if none. */
static unsigned int config_word(const char *name, size_t length)
{
	static const struct {
		char name[8];
		unsigned char offset; /* in bytes; fixed by the kernel's ABI */
	} configs[] = {
		{ "config", 8 },    { "config1", 56 },	{ "config2", 64 },
		{ "config3", 128 }, { "config4", 136 },
	};

	for (size_t i = 0; i < sizeof(configs) / sizeof(*configs); i++) {
		if (strlen(configs[i].name) == length && !strncmp(configs[i].name, name, length))
			return configs[i].offset / sizeof(uint64_t);
	}
	return 0;
}

static void set_bits(union pmutab__attr *attr, unsigned int word, uint64_t bits)
{
	attr->words[word] |= bits;
	if (bits && attr->fields.size < (word + 1) * sizeof(uint64_t))
		attr->fields.size = (word + 1) * sizeof(uint64_t);
}

/* "0-7,32-35" as a mask; 0 if it is malformed. */
static uint64_t parse_bits(const char *text)
{
	uint64_t mask = 0;
	char *end;

	do {
		unsigned long first = strtoul(text, &end, 10), last = first;

		if (end != text && *end == '-')
			last = strtoul(text = end + 1, &end, 10);
		if (end == text || first > last || last > 63)
			return 0;
		mask |= (UINT64_MAX >> (63 - last)) & (UINT64_MAX << first);
		text = end + 1;
	} while (*end == ',');
	return *end ? 0 : mask;
}

int pmutab__attr_pack(union pmutab__attr *attr, const char *format, const char *name,
		      uint64_t value, struct pmutab_error *error)
{
	size_t length = strcspn(format, ":");
	unsigned int word = config_word(format, length);
	uint64_t mask = format[length] ? parse_bits(format + length + 1) : 0;
	uint64_t bits = 0, rest = value;

	if (!word || !mask)
		return pmutab__fail(error, -EOPNOTSUPP, "the format of term '%s' is not known: %s",
				    name, format);
	for (uint64_t left = mask; left; left &= left - 1, rest >>= 1)
		bits |= rest & 1 ? left & -left : 0;
	if (rest)
		return pmutab__fail(error, -ERANGE, "%s=%#" PRIx64 " does not fit in %d bits", name,
				    value, __builtin_popcountll(mask));
	set_bits(attr, word, bits);
	return 0;
}

int pmutab__target_set(struct pmutab__target *target, struct pmutab__sysfs *devices,
		       const char *name, uint64_t value, struct pmutab_error *error)
{
	unsigned int word = config_word(name, strlen(name));
	bool is_hardware = !strcmp(name, "legacy-hardware-config");

	if (is_hardware || !strcmp(name, "legacy-cache-config")) {
		target->attr.fields.type = is_hardware ? PERF_TYPE_HARDWARE : PERF_TYPE_HW_CACHE;
		target->attr.fields.config |= value;
		return 0;
	}
	if (word) {
		set_bits(&target->attr, word, value);
		return 0;
	}
	if (target->pmu->is_absent)
		return pmutab__fail(error, -ENODEV, NO_CORE_PMU);
	if (!pmutab__sysfs_read(devices, "%s/format/%s", target->pmu->name, name))
		return pmutab__attr_pack(&target->attr, devices->text, name, value, error);
	if (devices->failure)
		return pmutab__fail_errno(error, devices->failure, "cannot read sysfs");
	return pmutab__fail(error, -EOPNOTSUPP, "PMU '%s' has no term '%s'", target->pmu->name,
			    name);
}

void pmutab__attr_modify(union pmutab__attr *attr, const struct pmutab__modifiers *modifiers)
{
	struct perf_event_attr *fields = &attr->fields;

	if (modifiers->user || modifiers->kernel || modifiers->hypervisor) {
		fields->exclude_user = !modifiers->user;
		fields->exclude_kernel = !modifiers->kernel;
		fields->exclude_hv = !modifiers->hypervisor;
	}
	if (modifiers->guest || modifiers->host) {
		fields->exclude_guest = !modifiers->guest;
		fields->exclude_host = !modifiers->host;
	}
	fields->exclude_idle = modifiers->not_idle;
	fields->pinned = modifiers->pinned;
	fields->exclusive = modifiers->exclusive;
	fields->precise_ip = modifiers->precision;
}
