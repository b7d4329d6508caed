/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * All of libpmutab.
 *
 * A call returns 0 or a negative errno, and a constructor returns NULL and sets errno. Either also
 * words the failure in its struct pmutab_error, which may be NULL. The library never prints or
 * exits. Any number of threads may call it, as long as none changes an object that another uses.
 */
#ifndef PMUTAB_PMUTAB_H
#define PMUTAB_PMUTAB_H

#include <pmutab/alloc.h>
#include <pmutab/counters.h>
#include <pmutab/cpuset.h>
#include <pmutab/error.h>
#include <pmutab/events.h>
#include <pmutab/host.h>
#include <pmutab/job.h>
#include <pmutab/lease.h>
#include <pmutab/ledger.h>
#include <pmutab/metrics.h>
#include <pmutab/regions.h>
#include <pmutab/tables.h>
#include <pmutab/topology.h>

#endif
