// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/store.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "gen/base/asan.h"
#include "tools/common/memory.h"

/* Address space only: pages cost memory once used. An offset fits 32 bits. */
#define LARGEST_STORE (sizeof(void *) > 4 ? (size_t)4000 << 20 : (size_t)1000 << 20)
#define SMALLEST_STORE ((size_t)4 << 20)

/*
 * A process takes this much at a time, so that it seldom touches the shared counter. It is also
 * what Linux maps at once when another process reads there.
 */
#define CHUNK ((size_t)64 << 10)

/*
 * AddressSanitizer sees one large mapping, so tell it what is handed out, and leave gaps. What it
 * knows is private to a process: a shared store goes unwatched.
 */
#if UNDER_ASAN
#include <sanitizer/asan_interface.h>
#define GAP 16
#define forbid(start, size) (is_shared ? (void)0 : __asan_poison_memory_region(start, size))
#define permit(start, size) __asan_unpoison_memory_region(start, size)
#else
#define GAP 0
#define forbid(start, size) ((void)0)
#define permit(start, size) ((void)0)
#endif

char *store_base;

static char *mapping;
static size_t mapping_size;
static size_t *taken; /* bytes of the mapping; lives at its start */
static bool is_shared;
static char *chunk;
static size_t chunk_left;

static size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) & ~(unit - 1);
}

/* The size, or less, so that malloc() still has room under a limit. */
static size_t half_of_limit(int resource, size_t size)
{
	struct rlimit limit;

	return !getrlimit(resource, &limit) && limit.rlim_cur / 2 < size ? limit.rlim_cur / 2
									 : size;
}

/* The memory itself must start on a huge page, and not only its address. */
static char *map_aligned(size_t size, bool shared)
{
	int flags = MAP_ANONYMOUS | MAP_NORESERVE, error;
	char *room = mmap(NULL, size + HUGE_PAGE, PROT_NONE, flags | MAP_PRIVATE, -1, 0), *start;

	if (room == MAP_FAILED)
		return NULL;
	start = mmap(room + (-(uintptr_t)room & (HUGE_PAGE - 1)), size, PROT_READ | PROT_WRITE,
		     flags | MAP_FIXED | (shared ? MAP_SHARED : MAP_PRIVATE), -1, 0);
	if (start != MAP_FAILED)
		return start;
	error = errno;
	munmap(room, size + HUGE_PAGE);
	errno = error;
	return NULL;
}

void store_open(bool shared)
{
	size_t size;

	if (mapping)
		return;
	size = half_of_limit(RLIMIT_DATA, half_of_limit(RLIMIT_AS, LARGEST_STORE));
	while (!(mapping = map_aligned(size, shared))) {
		size /= 2;
		if (size < SMALLEST_STORE)
			fatal("cannot map memory: %s", strerror(errno));
	}
	mapping_size = size;
	is_shared = shared;

	/* Both are hints. A core dump would walk every unused page. */
	madvise(mapping, size, MADV_HUGEPAGE);
	madvise(mapping, size, MADV_DONTDUMP);

	taken = (size_t *)mapping;
	*taken = CHUNK;
	store_base = mapping + 2048;
}

bool store_is_shared(void)
{
	return is_shared;
}

char *store_pages(size_t *size)
{
	size_t end = __atomic_load_n(taken, __ATOMIC_RELAXED) + *size;

	*size = (end < mapping_size ? end : mapping_size) & ~(HUGE_PAGE - 1);
	return mapping;
}

void store_leave_chunk(void)
{
	chunk_left = 0;
}

void store_reset(void)
{
	size_t used = *taken - CHUNK;

	permit(mapping + CHUNK, used);
	memset(mapping + CHUNK, 0, used);
	forbid(mapping + CHUNK, used);
	*taken = CHUNK;
	chunk_left = 0;
}

static char *take(size_t size)
{
	size_t start = __atomic_load_n(taken, __ATOMIC_RELAXED);

	do {
		if (size > mapping_size - start)
			fatal("out of memory: the tree needs more than %zu MiB",
			      mapping_size >> 20);
	} while (!__atomic_compare_exchange_n(taken, &start, start + size, true, __ATOMIC_RELAXED,
					      __ATOMIC_RELAXED));
#ifdef MADV_POPULATE_WRITE
	/* Without huge pages, one call is cheaper than a fault a page. Tables fill only later. */
	if (is_shared && size == CHUNK)
		madvise(mapping + start, size, MADV_POPULATE_WRITE);
#endif
	forbid(mapping + start, size);
	return mapping + start;
}

/* Of the chunk's rest and the new memory's, the larger is kept. */
__attribute__((noinline)) static char *carve_anew(size_t size)
{
	size_t whole = round_up(size, CHUNK);
	char *memory = take(whole);

	if (whole - size > chunk_left) {
		chunk = memory + size;
		chunk_left = whole - size;
	}
	return memory;
}

static inline char *carve(size_t size)
{
	if (size > chunk_left)
		return carve_anew(size);
	chunk += size;
	chunk_left -= size;
	return chunk - size;
}

void *store_alloc(size_t size)
{
	char *memory = carve(round_up((size ? size : 1) + GAP, 8));

	permit(memory, size);
	return memory;
}

void *store_copy(const void *bytes, size_t size)
{
	void *copy = store_alloc(size + 1);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *store_vprintf(const char *format, va_list arguments)
{
	va_list again;
	size_t size;
	char *text;

	va_copy(again, arguments);
	size = vsnprintf(NULL, 0, format, again) + 1;
	va_end(again);
	text = store_alloc(size);
	vsnprintf(text, size, format, arguments);
	return text;
}

char *store_printf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = store_vprintf(format, arguments);
	va_end(arguments);
	return text;
}
