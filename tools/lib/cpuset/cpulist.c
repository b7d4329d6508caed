// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* CPU sets as text: the kernel's lists ("0-3,8") and its masks ("ff,00000000"). */
#include "tools/lib/base/error.h"
#include "tools/lib/cpuset/cpuset.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t\r\n"

/* Of every @period numbers from @first to @last, the first @used. */
struct item {
	unsigned int first, last, used, period;
};

/* Reads a decimal number, and stops counting at the limit. */
static bool read_number(const char **text, unsigned int *number)
{
	const char *start = *text;

	for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
		if (*number < PMUTAB_CPU_LIMIT)
			*number = *number * 10 + (**text - '0');
	return *text != start;
}

static bool read_mark(const char **text, char mark)
{
	if (**text != mark)
		return false;
	++*text;
	return true;
}

/* Returns what is wrong with the item, or NULL. */
static const char *read_item(const char *text, const char *end, struct item *item)
{
	static const char malformed[] = "is not a number or a range such as 0-3";

	item->used = item->period = 1;
	if (!read_number(&text, &item->first))
		return malformed;
	item->last = item->first;
	if (read_mark(&text, '-')) {
		if (!read_number(&text, &item->last))
			return malformed;
		if (read_mark(&text, ':')) {
			if (!read_number(&text, &item->period))
				return malformed;
			if (read_mark(&text, '/')) {
				item->used = item->period;
				if (!read_number(&text, &item->period))
					return malformed;
			}
		}
	}
	if (text != end)
		return malformed;
	if (item->first > item->last)
		return "runs backwards";
	if (!item->used || item->used > item->period)
		return "has an impossible stride";
	return NULL;
}

static bool is_ascii(const char *text, size_t length)
{
	while (length--)
		if (*text++ & 0x80)
			return false;
	return true;
}

static void add_item(struct pmutab_cpuset *set, const struct item *item)
{
	if (item->used == item->period) {
		pmutab_cpuset_add_range(set, item->first, item->last);
		return;
	}
	for (unsigned int cpu = item->first; cpu <= item->last; cpu += item->period) {
		unsigned int last = cpu + item->used - 1;

		pmutab_cpuset_add_range(set, cpu, last < item->last ? last : item->last);
	}
}

/* Checks the list and makes room for it or, once that has passed, adds it. */
static int walk_list(struct pmutab_cpuset *set, const char *list, bool add,
		     struct pmutab_error *error)
{
	unsigned long long strided = 0;
	const char *text = list;

	while (*(text += strspn(text, SEPARATORS))) {
		size_t length = strcspn(text, SEPARATORS);
		int shown = length < 40 ? length : 40;
		struct item item;
		const char *fault = read_item(text, text + length, &item);
		int err;

		if (fault && !is_ascii(text, length))
			fault = "has a character outside ASCII, perhaps a long dash or a no-break space";
		else if (fault && (*text == '-' || text[length - 1] == '-') && strpbrk(list, " \t"))
			fault = "is half a range; write 0-3 without spaces";
		if (fault)
			return pmutab__fail(error, -EINVAL, "'%.*s' %s", shown, text, fault);
		err = pmutab__cpuset_reserve(set, item.last);
		if (err == -ENOMEM)
			return pmutab__no_memory(error);
		if (err)
			return pmutab__fail(error, err, "'%.*s' is too large", shown, text);
		strided += item.last - item.first;
		if (strided > 4ULL * PMUTAB_CPU_LIMIT)
			return pmutab__fail(error, -ERANGE, "the list repeats itself too often");
		if (add)
			add_item(set, &item);
		text += length;
	}
	return 0;
}

int pmutab_cpuset_parse(struct pmutab_cpuset *set, const char *list, struct pmutab_error *error)
{
	int err = walk_list(set, list, false, error);

	if (err)
		return err;
	pmutab_cpuset_clear(set);
	return walk_list(set, list, true, error);
}

/* Every group but the first has eight digits, so a digit's place alone gives its CPUs. */
int pmutab__cpuset_parse_mask(struct pmutab_cpuset *set, const char *mask)
{
	size_t length = strspn(mask, "0123456789abcdefABCDEF,");
	unsigned int cpu = 0;

	if (!length || mask[length] || length > PMUTAB_CPU_LIMIT)
		return -EINVAL;
	pmutab_cpuset_clear(set);
	while (length--) {
		char digit = mask[length];
		unsigned int bits = digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;

		if (digit == ',')
			continue;
		for (; bits; bits &= bits - 1) {
			int err = pmutab_cpuset_add(set, cpu + __builtin_ctz(bits));

			if (err)
				return err;
		}
		cpu += 4;
	}
	return 0;
}

size_t pmutab_cpuset_format(const struct pmutab_cpuset *set, char *buffer, size_t size)
{
	size_t length = 0;
	int cpu;

	if (size)
		*buffer = '\0';
	pmutab_cpuset_for_each(cpu, set) {
		size_t room = length < size ? size - length : 0;
		const char *comma = length ? "," : "";
		char *end = room ? buffer + length : NULL;
		int first = cpu;

		while (pmutab_cpuset_has(set, cpu + 1))
			cpu++;
		if (cpu == first)
			length += snprintf(end, room, "%s%d", comma, first);
		else
			length += snprintf(end, room, "%s%d-%d", comma, first, cpu);
	}
	return length;
}

char *pmutab_cpuset_string(const struct pmutab_cpuset *set)
{
	size_t size = pmutab_cpuset_format(set, NULL, 0) + 1;
	char *list = malloc(size);

	if (list)
		pmutab_cpuset_format(set, list, size);
	return list;
}

const char *pmutab__cpuset_brief(const struct pmutab_cpuset *set, char *buffer, size_t size)
{
	if (pmutab_cpuset_format(set, buffer, size) >= size) {
		char *comma = memrchr(buffer, ',', size - sizeof("..."));

		memcpy(comma ? comma + 1 : buffer, "...", sizeof("..."));
	}
	return buffer;
}
