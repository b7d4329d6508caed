// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The protocol is that of struct perf_event_mmap_page in <linux/perf_event.h>. */
#include "tools/lib/counters/direct.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Our clock is the kernel's, worked out from rounded factors. */
#define TIME_SLACK_NS 10000

/* Linux 5.9 added these to the page, so older headers lack them. */
#define CAP_TIME_SHORT (1 << 5)
#define TIME_CYCLES_WORD 10
#define TIME_MASK_WORD 11

#if defined(__x86_64__) || defined(__i386__)

#define HAS_REGISTERS true

static inline bool read_register(uint32_t number, uint64_t *value)
{
	uint32_t low, high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number) : "memory");
	*value = (uint64_t)high << 32 | low;
	return true;
}

static inline uint64_t read_timer(void)
{
	return __builtin_ia32_rdtsc();
}

#elif defined(__aarch64__) && !defined(__AARCH64EB__)

#define HAS_REGISTERS true
#define CYCLE_COUNTER 31

/* An interruption loses the selection, but also makes the caller try again. */
static inline bool read_register(uint32_t number, uint64_t *value)
{
	if (number == CYCLE_COUNTER)
		__asm__ volatile("isb; mrs %0, pmccntr_el0" : "=r"(*value) : : "memory");
	else if (number < CYCLE_COUNTER)
		__asm__ volatile("msr pmselr_el0, %1; isb; mrs %0, pmxevcntr_el0"
				 : "=r"(*value)
				 : "r"((uint64_t)number)
				 : "memory");
	return number <= CYCLE_COUNTER;
}

static inline uint64_t read_timer(void)
{
	uint64_t ticks;

	__asm__ volatile("isb; mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
	return ticks;
}

#else

#define HAS_REGISTERS false

static inline bool read_register(uint32_t number, uint64_t *value)
{
	(void)number;
	*value = 0;
	return false;
}

static inline uint64_t read_timer(void)
{
	return 0;
}

#endif

bool pmutab__direct_is_wanted(const struct pmutab_counters *set,
			      const struct pmutab__counter *counter)
{
	/* The register of Intel's top-down events holds shares, and no count. */
	if (!HAS_REGISTERS || !set->is_for_regions || set->flags & PMUTAB_COUNTERS_SYSTEM_CALLS ||
	    !counter->target.pmu->is_core || counter->is_spare || counter->is_slots ||
	    counter->needs_slots || !pmutab_cpuset_is_empty(&counter->cpus))
		return false;
	/* A thread that has just moved to another kind of core could die of the read. */
	if (set->active_cores & (set->active_cores - 1))
		return false;
	return !DIRECT_CONFIG1 || pmutab__kernel_setting(set, "perf_user_access", 0);
}

void pmutab__direct_close(struct pmutab__direct *direct)
{
	for (unsigned int i = 0; i < direct->count; i++) {
		if (direct->pages[i])
			munmap((void *)direct->pages[i], sysconf(_SC_PAGESIZE));
	}
	free((void *)direct->pages);
	*direct = (struct pmutab__direct){ 0 };
}

void pmutab__direct_open(struct pmutab__direct *direct, const struct pmutab_counters *set,
			 const struct pmutab__counter *leader)
{
	bool is_usable;

	direct->pages = (volatile struct perf_event_mmap_page **)calloc(leader->nr_members,
									sizeof(*direct->pages));
	direct->count = direct->pages ? leader->nr_members : 0;
	is_usable = direct->pages;
	for_each_member(member, set, leader->group) {
		struct perf_event_mmap_page *page = MAP_FAILED;

		if (!member->nr_fds || &set->counters[member->leader] != leader)
			continue;
		if (is_usable && pmutab__direct_is_wanted(set, member))
			page = mmap(NULL, sysconf(_SC_PAGESIZE), PROT_READ, MAP_SHARED,
				    *member->fds, 0);
		if (page != MAP_FAILED)
			direct->pages[member->member] = page;
		is_usable = page != MAP_FAILED && page->cap_user_rdpmc && page->cap_user_time;
	}
	if (!is_usable)
		pmutab__direct_close(direct);
}

static inline bool read_count(const volatile struct perf_event_mmap_page *page, uint64_t *count)
{
	uint32_t lock;

	do {
		unsigned int index, spare_bits;
		uint64_t value;

		lock = page->lock;
		index = page->index;
		spare_bits = (64 - page->pmc_width) % 64;
		if (!index || !read_register(index - 1, &value))
			return false;
		*count = page->offset + (uint64_t)((int64_t)(value << spare_bits) >> spare_bits);
	} while (page->lock != lock);
	return true;
}

/* The nanoseconds since the kernel wrote the page's times. */
static inline uint64_t age_of(const volatile struct perf_event_mmap_page *page)
{
	const volatile uint64_t *words = (const volatile uint64_t *)page;
	uint64_t ticks = read_timer(), factor = page->time_mult;
	unsigned int shift = page->time_shift;

	if (page->capabilities & CAP_TIME_SHORT)
		ticks = words[TIME_CYCLES_WORD] +
			((ticks - words[TIME_CYCLES_WORD]) & words[TIME_MASK_WORD]);
	return page->time_offset + (ticks >> shift) * factor +
	       ((ticks & ((UINT64_C(1) << shift) - 1)) * factor >> shift);
}

/* All of it is read again if the leader was switched meanwhile, so the counts are of one moment. */
bool pmutab__direct_read(const struct pmutab__direct *direct, uint64_t *block)
{
	const volatile struct perf_event_mmap_page *leader = direct->pages[0];
	uint32_t lock;

	do {
		uint64_t age;

		lock = leader->lock;
		/* x86 withdraws the clock if it finds the TSC unstable. */
		if (!leader->cap_user_time)
			return false;
		age = age_of(leader);
		block[BLOCK_ENABLED] = leader->time_enabled + age;
		block[BLOCK_RUNNING] = leader->time_running + age;
		for (unsigned int i = 0; i < direct->count; i++) {
			if (!read_count(direct->pages[i], &block[BLOCK_COUNTS + i]))
				return false;
		}
	} while (leader->lock != lock);
	block[BLOCK_MEMBERS] = 1;
	return true;
}

bool pmutab__direct_agrees(const uint64_t *before, const uint64_t *kernel, const uint64_t *after,
			   unsigned int members)
{
	for (unsigned int i = BLOCK_ENABLED; i < BLOCK_COUNTS + members; i++) {
		uint64_t slack = i < BLOCK_COUNTS ? TIME_SLACK_NS : 0;

		if (before[i] > kernel[i] + slack || kernel[i] > after[i] + slack)
			return false;
	}
	return kernel[BLOCK_MEMBERS];
}
