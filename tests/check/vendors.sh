# shellcheck shell=bash disable=SC2119,SC2120
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Invented lists in the vendors' formats, and trees that agree with them. As in trees.sh, ' stands for ".
# shellcheck source=trees.sh
. "$TOP/tests/check/trees.sh"

CORE_LIST=intel/WRN/events/wrenlake_core.json
UNCORE_LIST=intel/WRN/events/wrenlake_uncore.json

# intel_file FILE OBJECT...: the objects are on the lines from 2.
intel_file() {
	entries "$@"
	sed -i '1s/.*/{"Header": {"Info": "Invented"}, "Events": [/; $s/.*/]}/' "$1"
}

# intel_rows ROW...
intel_rows() {
	mkdir -p intel
	printf '%s\n' 'Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name' \
		"$@" >intel/mapfile.csv
}

# core_list OBJECT...: L2.HIT, L2.MISS, and then these.
core_list() {
	intel_file $CORE_LIST "$(event L2.HIT 0x41 "'UMask': '0x01', 'UMaskExt': '0x00', 'Equal': '0'")" \
		"$(event L2.MISS 0x41 "'UMask': '0x02', 'MSRIndex': '0x00', 'MSRValue': '0x00'")" "$@"
}

# uncore_list OBJECT...: UNC_CHA_TICKS, and then these.
uncore_list() {
	intel_file $UNCORE_LIST "$(event UNC_CHA_TICKS 0x1 "'Unit': 'CHA'")" "$@"
}

# ./intel, and ./arch with the model under another name. The id is Sapphire Rapids', whose PMUs are known.
intel_and_tree() {
	intel_rows GenuineIntel-6-8F,V1.02,/${CORE_LIST#*/},core,,, GenuineIntel-6-8F,V1.02,/${UNCORE_LIST#*/},uncore,,, \
		GenuineIntel-6-8F,V1.02,/WRN/metrics/wrenlake_metrics_core.json,metrics,,,
	core_list
	uncore_list
	rows arch/x86 GenuineIntel-6-8F,v1.02,wren,core
	entries arch/x86/wren/cache.json "$(event L2.HIT 0x41 "'UMask': '0x1'")" "$(event L2.MISS 0x41 "'UMask': '0x2'")"
	entries arch/x86/wren/uncore-cache.json "$(event UNC_CHA_TICKS 0x1 "'Unit': 'CHA', 'PerPkg': '1'")"
}

# arm_data FILE CPUID CORE NAME=CODE...: in the format of ARM-software/data. An empty CPUID makes a common list.
arm_data() {
	local file=$1 head="\"cpuid\": \"$2\", \"cpu\": \"$3\"" pair name objects=()
	[[ $2 ]] || head='"_type": "Events"'
	for pair in "${@:4}"; do
		name=${pair%=*}
		objects+=("{${name:+\"name\": \"$name\", }'code': $((${pair#*=})), 'description': 'Counts $name'}")
	done
	entries "$file" "${objects[@]}"
	sed -i "1s/.*/{$head, \"pmu_architecture\": \"pmuv3\", \"events\": [/; \$s/.*/]}/" "$file"
}

# arm_telemetry FILE MAJOR_REVISION FORMULA: part 0xa01 with two events, one in two groups, and a metric.
arm_telemetry() {
	mkdir -p "${1%/*}"
	cat >"$1" <<-END
		{"product_configuration": {"product_name": "Wren", "implementer": "0x77", "part_num": "0xa01",
		  "major_revision": $2, "minor_revision": 0, "num_slots": 4},
		 "events": {"STD_TICK": {"code": "0x0011", "title": "Counts STD_TICK", "description": "Ticks."},
		  "IMP_STALL": {"code": "0x0123", "title": "Counts IMP_STALL", "description": "Stalls."}},
		 "metrics": {"stalled": {"formula": "$3", "units": "percent of slots", "title": "Stalled"}},
		 "groups": {"function": {"General": {"events": ["STD_TICK", "IMP_STALL"]}, "Stall": {"events": ["IMP_STALL"]}},
		  "metrics": {"Topdown": {"metrics": ["stalled"]}}}}
	END
}

# ./arm, and ./arch with the core that it lists.
arm_and_tree() {
	arm_data arm/pmu/wren.json 0x77a01 Wren STD_TICK=0x11 CHAIN=0x1e IMP_STALL=0x123
	rows arch/arm64 0x00000000770fa010,v1,arm/wren,core
	entries arch/arm64/standard.json "$(event STD_TICK 0x11)" "$(event STD_FILL 0x23)"
	entries arch/arm64/arm/wren/core.json "{'ArchStdEvent': 'STD_TICK'}" "$(event IMP_STALL 0x123)"
}

# differences ARGUMENT...: diff's changes as "change name", with | between them. By default against ./intel.
differences() {
	(($#)) || set -- arch intel
	pmutab-gen diff --format json "$@" >differences.json || (($? == 1)) || fail "diff $* failed"
	jq -r '[(.mapfile[] | "row " + (.new // .old).cpuid), (.models[].changes[] | .change + " " + .name)] |
		join("|")' differences.json
}
