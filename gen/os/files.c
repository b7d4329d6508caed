// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/base/asan.h"
#include "gen/base/store.h"
#include "tools/common/memory.h"

#define PAGE 4096
/* Only the pages that are used cost anything, and growing would give them up. */
#define ROOM_FOR_MOST (UNDER_ASAN ? PAGE : 1 << 20)

/* The kernel copies more than twice as fast to an aligned address, on some CPUs. */
static void make_aligned_room(struct buffer *text, size_t size)
{
	if (text->capacity >= size + PAGE && !((uintptr_t)text->data % PAGE))
		return;
	free(text->data);
	text->capacity = size < ROOM_FOR_MOST ? ROOM_FOR_MOST + PAGE : (size / PAGE + 2) * PAGE;
	text->data = aligned_alloc(PAGE, text->capacity);
	if (!text->data)
		fatal("out of memory");
}

static int read_to_end(int fd, size_t limit, struct buffer *text)
{
	struct stat status;
	size_t expected;

	if (fstat(fd, &status))
		return errno;
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
	if ((uint64_t)status.st_size > limit)
		return EFBIG;
	/* Files in /proc say 0. */
	expected = status.st_size;
	make_aligned_room(text, expected);
	do {
		char *end = buffer_room(text, text->size < expected ? expected - text->size : 4096);
		ssize_t got = read(fd, end, text->capacity - text->size);

		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0)
			return got ? errno : 0;
		text->size += got;
		if (text->size > limit)
			return EFBIG;
	} while (!expected || text->size != expected);
	return 0;
}

static int read_from_disk(const char *path, size_t limit, struct buffer *text)
{
	/* Opening a pipe would wait for a writer. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK), error;

	text->size = 0;
	if (fd < 0)
		return errno;
	error = read_to_end(fd, limit, text);
	close(fd);
	return error;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct folder_item *)a)->name, ((const struct folder_item *)b)->name);
}

static int list_on_disk(const char *path, struct folder_listing *listing)
{
	DIR *folder = opendir(path);
	struct dirent *entry;
	struct stat status;
	int error;

	*listing = (struct folder_listing){ 0 };
	if (!folder)
		return errno;
	if (!fstat(dirfd(folder), &status))
		listing->inode = status.st_ino;
	while (errno = 0, (entry = readdir(folder))) {
		struct folder_item item = { .is_folder = entry->d_type == DT_DIR };

		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;
		if (item.is_folder) {
			/* Nothing more to know. */
		} else if (!fstatat(dirfd(folder), entry->d_name, &status, 0)) {
			item.is_folder = S_ISDIR(status.st_mode);
			item.size = status.st_size;
			item.inode = status.st_ino;
		} else {
			item.error = errno;
		}
		item.name = store_copy(entry->d_name, strlen(entry->d_name));
		*array_push(&listing->items) = item;
	}
	error = errno;
	closedir(folder);
	array_sort(&listing->items, by_name);
	return error;
}

static struct overlay *overlays;

void files_add_overlay(struct overlay *overlay)
{
	overlay->next = overlays;
	overlays = overlay;
}

struct overlay *overlay_of(const char *path)
{
	struct overlay *overlay = overlays;

	while (overlay && strncmp(path, overlay->prefix, strlen(overlay->prefix)))
		overlay = overlay->next;
	return overlay;
}

int file_read(const char *path, size_t limit, struct buffer *text)
{
	struct overlay *overlay = overlay_of(path);

	return overlay ? overlay->read(overlay, path, limit, text)
		       : read_from_disk(path, limit, text);
}

/* FNV-1a */
uint64_t file_digest(const struct buffer *bytes)
{
	uint64_t digest = 0xcbf29ce484222325ULL;

	for (size_t i = 0; i < bytes->size; i++)
		digest = (digest ^ (unsigned char)bytes->data[i]) * 0x100000001b3ULL;
	return digest ? digest : 1;
}

int file_probe(const char *path)
{
	struct buffer text = { 0 };
	int error = file_read(path, 0, &text);

	buffer_free(&text);
	return error == EFBIG ? 0 : error;
}

int folder_list(const char *path, struct folder_listing *listing)
{
	struct overlay *overlay = overlay_of(path);
	int error;

	if (!overlay)
		return list_on_disk(path, listing);
	*listing = (struct folder_listing){ 0 };
	error = overlay->list(overlay, path, listing);
	array_sort(&listing->items, by_name);
	return error;
}
