/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading a file whole, byte for byte. */
#ifndef PMUTAB_BASE_FILE_H
#define PMUTAB_BASE_FILE_H

#include <stddef.h>

/*
 * Sets @bytes to the file's, followed by a NUL, for the caller to free. Returns 0, -EFBIG for more
 * than @limit bytes, or another negative errno. A pipe is read to its end.
 */
int pmutab__file_read(const char *path, size_t limit, char **bytes, size_t *size);

#endif
