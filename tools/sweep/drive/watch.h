/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Follows a range whose ends move. */
#ifndef PMUTAB_SWEEP_DRIVE_WATCH_H
#define PMUTAB_SWEEP_DRIVE_WATCH_H

#include "tools/sweep/drive/driver.h"

struct watcher {
	double next_tick; /* on the steady clock */
	char *last_error;
	struct string_list announced; /* the changes and faults already told */
};

/* Looks at the range again, if it is time to. True if the session has a new one. */
bool watcher_tick(struct watcher *watcher, struct driver *driver);
/* Prints the culprits that are new. */
void watcher_announce(struct watcher *watcher, struct driver *driver);
void watcher_free(struct watcher *watcher);

#endif
