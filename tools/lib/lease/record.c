// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The text of a slot: "pmutab-lease VERSION", "KEY VALUE" lines, "sum HASH", and NULs to its end.
 * The first and the last line keep their form in every version. Unknown keys are skipped.
 */
#include "tools/lib/lease/record.h"
#include "tools/lib/base/text.h"
#include "tools/lib/cgroup/cgroup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "pmutab-lease "
#define SUM_FORMAT "sum %08" PRIx32 "\n"
#define SUM_LENGTH (sizeof("sum 01234567\n") - 1)
#define HEX_DIGITS "0123456789abcdef"

enum field_type {
	TEXT,
	NUMBER,
	LIST,
	STATE,
	ENFORCEMENT
};

/* clang-format off */
#define FIELD(key, type, member) \
	{ key, type, offsetof(struct pmutab__record, member), \
	  sizeof(((struct pmutab__record *)NULL)->member) }
/* clang-format on */

static const struct field {
	char key[12];
	enum field_type type;
	size_t offset, size;
} fields[] = {
	FIELD("sequence", NUMBER, sequence),
	FIELD("id", TEXT, info.id),
	FIELD("state", STATE, info.state),
	FIELD("parent", TEXT, info.parent),
	FIELD("queue", TEXT, info.queue),
	FIELD("label", TEXT, info.label),
	FIELD("public", NUMBER, is_public),
	FIELD("boot", TEXT, boot),
	FIELD("pid", NUMBER, info.pid),
	FIELD("pid-start", NUMBER, start_ticks),
	FIELD("job-pid", NUMBER, job_pid),
	FIELD("job-start", NUMBER, job_start_ticks),
	FIELD("pins", NUMBER, pins),
	FIELD("lock-fd", NUMBER, lock_fd),
	FIELD("count", NUMBER, info.count),
	FIELD("pool", LIST, pool),
	FIELD("cpus", LIST, info.cpus),
	FIELD("idle", LIST, info.idle),
	FIELD("nodes", LIST, info.nodes),
	FIELD("preferred", NUMBER, info.prefers_nodes),
	FIELD("enforcement", ENFORCEMENT, info.enforcement),
	FIELD("ready", NUMBER, ready),
	FIELD("cgroup", TEXT, info.cgroup),
	FIELD("fallback", TEXT, info.fallback),
	FIELD("broken", TEXT, info.broken),
	FIELD("problem", TEXT, info.problem),
	FIELD("started-ms", NUMBER, info.started_ms),
	FIELD("ended-ms", NUMBER, info.ended_ms),
	FIELD("runs", NUMBER, outcome.runs),
	FIELD("status", NUMBER, outcome.status),
	FIELD("wall-ns", NUMBER, outcome.wall_ns),
	FIELD("user-ns", NUMBER, outcome.user_ns),
	FIELD("system-ns", NUMBER, outcome.system_ns),
	FIELD("peak-bytes", NUMBER, outcome.peak_bytes),
};

#define NR_FIELDS (sizeof(fields) / sizeof(*fields))

const char *pmutab_enforcement_name(enum pmutab_enforcement enforcement)
{
	static const char *const names[] = { "default", "affinity", "cpuset", "partition" };

	return (size_t)enforcement < sizeof(names) / sizeof(*names) ? names[enforcement] : NULL;
}

const char *pmutab_lease_state_name(enum pmutab_lease_state state)
{
	static const char *const names[] = { "waiting", "running",  "orphaned", "ending",
					     "stuck",	"finished", "lost",	"damaged" };

	return (size_t)state < sizeof(names) / sizeof(*names) ? names[state] : NULL;
}

/* FNV-1a. It finds accidents; what stops forgery is who owns the file. */
uint32_t pmutab__hash(const char *bytes, size_t size)
{
	uint32_t hash = 2166136261U;

	while (size--)
		hash = (hash ^ (unsigned char)*bytes++) * 16777619U;
	return hash;
}

bool pmutab__is_id(const char *text, const char *suffix)
{
	return strspn(text, HEX_DIGITS) == LEASE_ID_LENGTH &&
	       !strcmp(text + LEASE_ID_LENGTH, suffix);
}

const char *pmutab__id_of_cgroup(const char *name)
{
	if (strncmp(name, CGROUP_PREFIX, strlen(CGROUP_PREFIX)))
		return NULL;
	name += strlen(CGROUP_PREFIX);
	return strspn(name, HEX_DIGITS) == 8 && name[8] == '-' && pmutab__is_id(name + 9, "")
		       ? name + 9
		       : NULL;
}

void pmutab__record_release(struct pmutab__record *record)
{
	for (const struct field *field = fields; field < fields + NR_FIELDS; field++)
		if (field->type == LIST)
			pmutab_cpuset_release((void *)((char *)record + field->offset));
}

size_t pmutab__record_slot_size(const struct pmutab__record *record, unsigned int last_cpu)
{
	/* No list is longer than half of the numbers, nor does a number take more than 8 bytes. */
	size_t list_size = (last_cpu + 1) * (last_cpu < 10000 ? 4 : 8) + 16;
	size_t size = sizeof(MAGIC) + 16 + SUM_LENGTH;

	for (const struct field *field = fields; field < fields + NR_FIELDS; field++) {
		const char *value = (const char *)record + field->offset;

		size += strlen(field->key) + 2;
		if (value == record->info.cgroup)
			size += strlen(value);
		else if (field->type == TEXT)
			size += field->size;
		else
			size += field->type == LIST ? list_size : field->size * 5 / 2;
	}
	return (size + 511) / 512 * 512;
}

/* As snprintf(), but nothing for a value that is zero or empty. */
static size_t encode_value(const struct field *field, const void *value, char *out, size_t size)
{
	uint64_t number;

	switch (field->type) {
	case TEXT:
		return snprintf(out, size, "%s", (const char *)value);
	case LIST:
		return pmutab_cpuset_format(value, out, size);
	case STATE:
		return snprintf(out, size, "%s",
				pmutab_lease_state_name(*(const enum pmutab_lease_state *)value));
	case ENFORCEMENT:
		return snprintf(out, size, "%s",
				pmutab_enforcement_name(*(const enum pmutab_enforcement *)value));
	default:
		number = field->size == 8 ? *(const uint64_t *)value : *(const uint32_t *)value;
		return number ? snprintf(out, size, "%" PRIu64, number) : 0;
	}
}

int pmutab__record_encode(const struct pmutab__record *record, char *slot, size_t size)
{
	size_t at = snprintf(slot, size, MAGIC "%d\n", RECORD_VERSION);

	for (const struct field *field = fields; field < fields + NR_FIELDS; field++) {
		size_t value_at = at + strlen(field->key) + 1, length;

		if (value_at >= size)
			return -EOVERFLOW;
		*stpcpy(slot + at, field->key) = ' ';
		length = encode_value(field, (const char *)record + field->offset, slot + value_at,
				      size - value_at);
		if (value_at + length >= size)
			return -EOVERFLOW;
		slot[value_at + length] = '\n';
		if (length)
			at = value_at + length + 1;
	}
	if (at + SUM_LENGTH >= size)
		return -EOVERFLOW;
	at += snprintf(slot + at, size - at, SUM_FORMAT, pmutab__hash(slot, at));
	memset(slot + at, 0, size - at);
	return 0;
}

static int decode_number(const struct field *field, void *value, const char *text)
{
	uint64_t number;

	errno = 0;
	number = strtoull(text, NULL, 10);
	if (errno || text[strspn(text, "0123456789")] || (field->size < 8 && number > INT32_MAX))
		return -EBADMSG;
	if (field->size == 8)
		*(uint64_t *)value = number;
	else
		*(uint32_t *)value = number;
	return 0;
}

static int decode_value(const struct field *field, void *value, const char *text)
{
	const char *name;
	int err;

	switch (field->type) {
	case TEXT:
		pmutab__copy_printable(value, field->size, text);
		return 0;
	case LIST:
		err = pmutab_cpuset_parse(value, text, NULL);
		return !err || err == -ENOMEM ? err : -EBADMSG;
	case STATE:
		for (int state = 0; (name = pmutab_lease_state_name(state)); state++) {
			*(enum pmutab_lease_state *)value = state;
			if (!strcmp(name, text))
				return 0;
		}
		return -EBADMSG;
	case ENFORCEMENT:
		for (int level = 0; (name = pmutab_enforcement_name(level)); level++) {
			*(enum pmutab_enforcement *)value = level;
			if (!strcmp(name, text))
				return 0;
		}
		return -EBADMSG;
	default:
		return decode_number(field, value, text);
	}
}

static bool makes_sense(const struct pmutab_lease_info *info)
{
	const char *slash = strrchr(info->cgroup, '/');
	const char *id = slash ? pmutab__id_of_cgroup(slash + 1) : NULL;

	/* However it came to say so, a record names no cgroup but one called after itself. */
	if (*info->cgroup && (*info->cgroup != '/' || !id || strcmp(id, info->id)))
		return false;
	return pmutab__is_id(info->id, "") && info->state != PMUTAB_LEASE_ORPHANED &&
	       info->state != PMUTAB_LEASE_DAMAGED;
}

static int decode_slot(struct pmutab__record *record, char *text)
{
	uint64_t seen = 0;

	strsep(&text, "\n");
	for (char *value; (value = strsep(&text, "\n"));) {
		const char *key = strsep(&value, " ");

		for (size_t i = 0; value && i < NR_FIELDS; i++) {
			int err;

			if (strcmp(key, fields[i].key))
				continue;
			err = seen & UINT64_C(1) << i
				      ? -EBADMSG
				      : decode_value(&fields[i], (char *)record + fields[i].offset,
						     value);
			if (err)
				return err;
			seen |= UINT64_C(1) << i;
			break;
		}
	}
	return makes_sense(&record->info) ? 0 : -EBADMSG;
}

/* Returns 0 and the slot's sequence number if it is whole. */
static int check_slot(const char *slot, size_t size, uint64_t *sequence)
{
	size_t length = strnlen(slot, size);
	char sum[SUM_LENGTH + 1];
	const char *line;

	if (length == size || length < sizeof(MAGIC) + SUM_LENGTH ||
	    strncmp(slot, MAGIC, strlen(MAGIC)))
		return -EBADMSG;
	snprintf(sum, sizeof(sum), SUM_FORMAT, pmutab__hash(slot, length - SUM_LENGTH));
	if (strcmp(slot + length - SUM_LENGTH, sum))
		return -EBADMSG;
	if (strtoul(slot + strlen(MAGIC), NULL, 10) > RECORD_VERSION)
		return -EPROTO;
	line = strstr(slot, "\nsequence ");
	*sequence = line ? strtoull(line + strlen("\nsequence "), NULL, 10) : 0;
	return 0;
}

int pmutab__record_decode(struct pmutab__record *record, char *bytes, size_t size)
{
	size_t half = size / 2;
	uint64_t sequence[2] = { 0 };
	int first = check_slot(bytes, half, &sequence[0]);
	int second = check_slot(bytes + half, half, &sequence[1]);

	if (first == -EPROTO || second == -EPROTO)
		return -EPROTO;
	if (first && second)
		return -EBADMSG;
	record->slot_size = half;
	return decode_slot(record,
			   first || (!second && sequence[1] > sequence[0]) ? bytes + half : bytes);
}
