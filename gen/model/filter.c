// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/filter.h"

#include "gen/base/bytes.h"
#include "gen/base/store.h"

static size_t count_slashes(const char *path)
{
	size_t count = 0;

	while (*path)
		count += *path++ == '/';
	return count;
}

void filter_parse(struct filter *filter, const char *argument)
{
	const char *at = argument;

	*filter = (struct filter){ .everything = !strcmp(argument, "all") };
	if (filter->everything || !strcmp(argument, "none"))
		return;
	do {
		const char *start = at + strspn(at, " "), *end = strchrnul(start, ',');

		for (at = end; end > start && (end[-1] == '/' || end[-1] == ' ');)
			end--;
		*array_push(&filter->entries) =
			(struct filter_entry){ store_copy(start, end - start), start - argument + 1,
					       false };
	} while (*at++);
	filter->depth = count_slashes(filter->entries.at[0].path);
}

bool filter_skips(struct filter *filter, const char *path)
{
	const char *end = strchrnul(path, '/');
	bool listed = filter->everything;

	for (size_t depth = 0; depth < filter->depth; depth++) {
		if (!*end)
			return false;
		end = strchrnul(end + 1, '/');
	}
	for (size_t i = 0; i < filter->entries.count; i++) {
		if (bytes_are(path, end - path, filter->entries.at[i].path))
			listed = filter->entries.at[i].used = true;
	}
	return !listed;
}

void filter_finish(struct filter *filter, struct diags *diags)
{
	array_for_each(entry, &filter->entries) {
		if (entry->used)
			continue;
		diag_error(
			diags, place_in_argument(entry->column), NULL, "unknown model '%s': %s",
			diag_quote(entry->path, strlen(entry->path)),
			count_slashes(entry->path) != filter->depth
				? "every entry of MODEL needs as many slashes as the first"
				: "no such folder in the architecture (below a vendor, write vendor/model)");
	}
	free(filter->entries.at);
}
