// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading counters from the kernel, a group at a time. */
#include "tools/lib/base/sized.h"
#include "tools/lib/counters/plan.h"

#include <unistd.h>

#define READ_TRIES 1000
#define RETRY_US 100

/* A pinned group that lost its place reads as nothing. */
static bool read_block(int fd, uint64_t *block, size_t words)
{
	for (int tries = 0; tries < READ_TRIES; tries++) {
		ssize_t size = read(fd, block, words * sizeof(*block));

		/* The kernel will not sum a group while a child that is exiting takes its copy
		 * apart. */
		if (size >= 0 || errno != ECHILD)
			return size == (ssize_t)(words * sizeof(*block));
		usleep(RETRY_US);
	}
	return false;
}

static bool read_threads(struct pmutab_counters *set, const int *fds, uint64_t *block, size_t words)
{
	uint64_t *one = set->reading + set->reading_size;

	memset(block, 0, words * sizeof(*block));
	for (unsigned int i = 0; i < set->nr_threads; i++) {
		if (fds[i] < 0)
			continue;
		if (!read_block(fds[i], one, words))
			return false;
		for (size_t word = 0; word < words; word++)
			block[word] += one[word];
	}
	return true;
}

void pmutab__read_group(struct pmutab_counters *set, const struct pmutab__counter *leader)
{
	size_t words = BLOCK_COUNTS + leader->nr_members, blocks = count_blocks(set, leader);
	uint64_t *block = set->reading + leader->block;

	for (size_t i = 0; i < blocks; i++, block += words) {
		block[BLOCK_MEMBERS] =
			blocks == leader->nr_fds
				? read_block(leader->fds[i], block, words)
				: read_threads(set, leader->fds + i * set->nr_threads, block,
					       words);
	}
}

int pmutab_counters_read(struct pmutab_counters *set, const struct pmutab_times *theirs,
			 struct pmutab_error *error)
{
	struct pmutab_times times = { 0 };
	int err = theirs ? pmutab__copy_options(&times, sizeof(times), theirs, error) : 0;

	if (err)
		return err;
	if (!set->is_attached)
		return pmutab__fail(error, -EINVAL, "the counters are not attached");
	for (size_t i = 0; i < set->nr_counters; i++) {
		if (is_leader(&set->counters[i]))
			pmutab__read_group(set, &set->counters[i]);
	}
	pmutab__scale_counters(set, set->reading, &times);
	pmutab__update_results(set);
	return 0;
}
