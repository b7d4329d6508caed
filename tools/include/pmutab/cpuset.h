/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sets of CPU numbers (or of NUMA node numbers), and the kernel's list syntax: "0-3,8". */
#ifndef PMUTAB_CPUSET_H
#define PMUTAB_CPUSET_H

#include <pmutab/error.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets have no fixed size. This only keeps a mistyped number from taking 512 MiB. */
#define PMUTAB_CPU_LIMIT (1U << 22)

/*
 * A set is a value: declare one, and pass its address. All zeros (PMUTAB_CPUSET_INIT) is an empty
 * set that grows on the heap, until pmutab_cpuset_release(). One made by PMUTAB_CPUSET_ON() lives
 * in the caller's array and never allocates. Copy with pmutab_cpuset_copy(), not by assignment.
 *
 * Calls that add members fail with -ENOMEM, or with -ERANGE if a number is past the caller's array
 * or PMUTAB_CPU_LIMIT, and then leave the set as it was.
 *
 * @words is a bitmap as sched_setaffinity(2) and set_mempolicy(2) take it.
 */
struct pmutab_cpuset {
	unsigned long *words;
	unsigned int nr_words;
	unsigned int borrowed; /* the words are the caller's */
};

/* clang-format off */
#define PMUTAB_CPUSET_INIT { NULL, 0, 0 }
/* A set in a zeroed array: unsigned long words[PMUTAB_CPUSET_WORDS(256)] = { 0 }; */
#define PMUTAB_CPUSET_ON(array) { (array), sizeof(array) / sizeof((array)[0]), 1 }
/* clang-format on */
#define PMUTAB_CPUSET_WORDS(cpus) (((cpus) + 8 * sizeof(long) - 1) / (8 * sizeof(long)))

/* Runs through the members upwards; @cpu is an int. The body may remove members. */
#define pmutab_cpuset_for_each(cpu, set)                        \
	for ((cpu) = pmutab_cpuset_next((set), -1); (cpu) >= 0; \
	     (cpu) = pmutab_cpuset_next((set), (cpu)))

/* Both leave an empty set that can be used again; release also frees its memory. */
void pmutab_cpuset_release(struct pmutab_cpuset *set);
void pmutab_cpuset_clear(struct pmutab_cpuset *set);

int pmutab_cpuset_add(struct pmutab_cpuset *set, unsigned int cpu);
/* Adds @first to @last, both included; -EINVAL if they are reversed. */
int pmutab_cpuset_add_range(struct pmutab_cpuset *set, unsigned int first, unsigned int last);
void pmutab_cpuset_remove(struct pmutab_cpuset *set, unsigned int cpu);

/* Each changes @set in place. */
int pmutab_cpuset_copy(struct pmutab_cpuset *set, const struct pmutab_cpuset *other);
int pmutab_cpuset_or(struct pmutab_cpuset *set, const struct pmutab_cpuset *other);
void pmutab_cpuset_and(struct pmutab_cpuset *set, const struct pmutab_cpuset *other);
void pmutab_cpuset_subtract(struct pmutab_cpuset *set, const struct pmutab_cpuset *other);

bool pmutab_cpuset_has(const struct pmutab_cpuset *set, unsigned int cpu);
bool pmutab_cpuset_is_empty(const struct pmutab_cpuset *set);
bool pmutab_cpuset_equal(const struct pmutab_cpuset *a, const struct pmutab_cpuset *b);
bool pmutab_cpuset_intersects(const struct pmutab_cpuset *a, const struct pmutab_cpuset *b);
bool pmutab_cpuset_is_subset(const struct pmutab_cpuset *part, const struct pmutab_cpuset *whole);
unsigned int pmutab_cpuset_count(const struct pmutab_cpuset *set);

/* The lowest member above @after (-1 for the first), and the highest member; -1 if none. */
int pmutab_cpuset_next(const struct pmutab_cpuset *set, int after);
int pmutab_cpuset_last(const struct pmutab_cpuset *set);

/*
 * Replaces @set by a list such as "0-3,8". Commas or white space separate the items, and "" is
 * the empty set. Both strides are read: taskset's "0-6:2" and the kernel's "0-15:2/4". Fails with
 * -EINVAL, -ERANGE or -ENOMEM, and then leaves @set as it was.
 */
int pmutab_cpuset_parse(struct pmutab_cpuset *set, const char *list, struct pmutab_error *error);

/* Writes the list as snprintf() would, and returns the length of all of it. Never allocates. */
size_t pmutab_cpuset_format(const struct pmutab_cpuset *set, char *buffer, size_t size);

/* The list in a string that the caller frees, or NULL if memory ran out. */
char *pmutab_cpuset_string(const struct pmutab_cpuset *set);

#ifdef __cplusplus
}
#endif

#endif
