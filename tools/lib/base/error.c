// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Failures, remarks and the release. */
#include "tools/lib/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tools/lib/base/text.h"

static pmutab_log_fn log_function;

/* Ends a full buffer in "...", without leaving half of a UTF-8 character. */
static void mark_cut(char *text, size_t size)
{
	size_t end = size - sizeof("...");

	while (end && (text[end] & 0xc0) == 0x80)
		end--;
	memcpy(text + end, "...", sizeof("..."));
}

void pmutab__set_error(struct pmutab_error *error, int code, int cause, const char *format, ...)
{
	/* Not in place: an argument may be the old message. */
	char text[sizeof(error->message)];
	va_list arguments;
	size_t length;

	if (error) {
		va_start(arguments, format);
		length = vsnprintf(text, sizeof(text), format, arguments);
		va_end(arguments);
		if (cause && length < sizeof(text)) {
			/* %m is the one strerror() that is thread-safe and alike in every libc. */
			errno = cause;
			length += snprintf(text + length, sizeof(text) - length, ": %m");
		}
		if (length >= sizeof(text))
			mark_cut(text, sizeof(text));
		SET_TEXT(error->message, text);
		error->code = code;
	}
	errno = -code;
}

pmutab_log_fn pmutab_set_log(pmutab_log_fn log)
{
	return __atomic_exchange_n(&log_function, log, __ATOMIC_ACQ_REL);
}

void pmutab__log(enum pmutab_log_level level, const char *format, ...)
{
	pmutab_log_fn log = __atomic_load_n(&log_function, __ATOMIC_ACQUIRE);
	int saved_errno = errno;
	va_list arguments;
	char text[1024], printable[sizeof(text)];

	if (!log)
		return;
	va_start(arguments, format);
	if ((size_t)vsnprintf(text, sizeof(text), format, arguments) >= sizeof(text))
		mark_cut(text, sizeof(text));
	va_end(arguments);
	SET_TEXT(printable, text);
	log(level, printable);
	errno = saved_errno;
}

const char *pmutab_version(void)
{
	return PMUTAB_VERSION;
}
