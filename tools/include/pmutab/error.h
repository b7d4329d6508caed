/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How the library reports failures, and what it has to say besides. */
#ifndef PMUTAB_ERROR_H
#define PMUTAB_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

/* Filled when a call fails, and untouched otherwise. Its size never changes. */
struct pmutab_error {
	int code; /* the negative errno that the call returned */
	char message[508]; /* one line, without a newline; ends in "..." if it was cut */
};

enum pmutab_log_level {
	PMUTAB_LOG_WARNING,
	PMUTAB_LOG_INFO,
	PMUTAB_LOG_DEBUG,
};

/* @message is one line without a newline, valid until the function returns. */
typedef void (*pmutab_log_fn)(enum pmutab_log_level level, const char *message);

/*
 * Sends the library's remarks to @log, which any thread may then call. They are dropped by
 * default, and again after NULL. Returns the function that it replaces.
 */
pmutab_log_fn pmutab_set_log(pmutab_log_fn log);

/* The release of the library that is running, such as "0.1.0". */
const char *pmutab_version(void);

#ifdef __cplusplus
}
#endif

#endif
