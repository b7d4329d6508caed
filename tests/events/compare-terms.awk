# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Takes two outputs of "probe terms", the kernel's and then ours, and reports where they disagree.

function report(message)
{
	print message
	failed = 1
}

function compare(pmu,    key)
{
	key = $1 SUBSEP $2 SUBSEP pmu
	if (!(key in theirs))
		return 0
	if (theirs[key] != $4)
		report($1 " " $2 " [" pmu "]: we have " $4 ", Linux has " theirs[key])
	compared++
	return 1
}

NR == FNR {
	theirs[$1, $2, $3] = $4
	known[$1] = 1
	next
}

# Linux makes the generic cache events by script; perf and libpfm4 confirm those.
$4 !~ /^legacy-cache/ {
	found = compare($3)
	if ($3 == "default_core")
		found += compare("cpu_core") + compare("cpu_atom")
	# An Arm core that lacks an event counts zero for it, so there absence matters too. For the
	# Cortex-A53, Linux lists only the events that are not architectural.
	if (!found && $1 in known && $1 ~ /^0x00000000/ && $1 !~ /410fd030/)
		report($1 " " $2 ": Linux does not have it for this core")
	confirmed[$2 " " $4] += found
}

END {
	for (event in confirmed) {
		if (!confirmed[event])
			report(event ": Linux has it for none of these CPUs")
	}
	print compared " pairs of CPU and event compared"
	exit failed || !compared
}
