# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Running the scripts and the make rules of the Linux tree in LINUX, without writing to it.

export PYTHONDONTWRITEBYTECODE=1 PYTHONUTF8=1
# The interpreter itself, so that the time of a version manager's wrapper is not counted.
PYTHON3=$(python3 -c 'import sys; print(sys.executable)' 2>/dev/null)

takes_models() {
	grep -q JEVENTS_MODEL "$LINUX/tools/perf/pmu-events/Build"
}

# run_jevents ARCH MODEL DIR OUT
run_jevents() {
	takes_models || set -- "$1" "$3" "$4"
	"$PYTHON3" "$LINUX/tools/perf/pmu-events/jevents.py" "$@"
}

# make_in_pmu_events TREE OUTPUT ARGUMENT...: enters pmu-events/Build as perf's own Makefile does.
# OUTPUT ends with a slash, or is empty for a build in the tree. Its output goes to ./make.log.
make_in_pmu_events() {
	local tree=$1 output=$2 arch=x86 argument arguments=()
	shift 2
	for argument; do
		if [[ $argument == SRCARCH=* ]]; then arch=${argument#*=}; else arguments+=("$argument"); fi
	done
	# Later releases set these in perf's Makefile.
	grep -q 'Q *= *@' "$tree/tools/build/Makefile.build" || arguments+=(quiet=quiet_ Q=@)
	mkdir -p "${output:-.}"
	# perf hands this down in a file, not as a variable.
	echo "SRCARCH=$arch" >"${output:-$tree/tools/perf/}.config-detected"
	VPATH=$output make -r --no-print-directory -j"$(nproc)" -C "$tree/tools/perf" -f "$tree/tools/build/Makefile.build" \
		srctree="$tree" OUTPUT="$output" PYTHON="$PYTHON3" \
		dir=pmu-events obj=pmu-events "${arguments[@]}" >make.log
}

# perf_includes: perf's -I options, one a line.
perf_includes() {
	printf -- "-I${LINUX//%/%%}/tools/%s\n" perf/util/include perf/arch/x86/include include \
		arch/x86/include/uapi include/uapi arch/x86/include arch/x86 perf/util perf lib lib/perf/include
}

# perf_cflags OPTIMISATION: enough to compile the tables.
perf_cflags() {
	echo "$1 -w -D_GNU_SOURCE $(perf_includes | tr '\n' ' ')"
}

# compile_as_perf COMPILER ARGUMENT...: with perf's headers, and the warnings that its build enables.
compile_as_perf() {
	local compiler=$1 warnings includes
	shift
	# shellcheck disable=SC2016 # make's variables
	read -ra warnings < <(printf 'include %s\nall:;@echo $(EXTRA_WARNINGS)\n' \
		"$LINUX/tools/scripts/Makefile.include" | make -s -f - CC="$compiler" all)
	mapfile -t includes < <(perf_includes)
	"$compiler" -std=gnu11 -O2 -D_GNU_SOURCE -funsigned-char -fno-strict-aliasing -Wall -Wextra \
		"${warnings[@]}" "${includes[@]}" -c "$@"
}

# copy_event_rules: a copy in ./linux of the little that pmu-events/Build reads.
copy_event_rules() {
	mkdir -p linux/tools/perf
	cp -r "$LINUX"/tools/{build,scripts} linux/tools
	cp -r "$LINUX/tools/perf/pmu-events" linux/tools/perf
}

# copy_linux DIR: a copy of what perf's build reads, to build in or to edit.
copy_linux() {
	mkdir -p "$1"
	tar -C "$LINUX" -c --exclude=tools/testing --exclude=arch/*/boot \
		Makefile tools scripts include arch lib kernel | tar -C "$1" -x
}

# make_perf TREE ARGUMENT...: builds perf with no more than flex, bison and libelf.
make_perf() {
	local tree=$1
	shift
	make -C "$tree/tools/perf" -j"$(nproc)" WERROR=0 NO_LIBPYTHON=1 NO_LIBPERL=1 NO_LIBBPF=1 \
		BUILD_BPF_SKEL= NO_LIBDW=1 NO_SLANG=1 NO_LIBNUMA=1 NO_LIBLLVM=1 NO_RUST=1 NO_JVMTI=1 \
		NO_LIBTRACEEVENT=1 NO_SHELLCHECK=1 NO_CAPSTONE=1 NO_LIBPFM4=1 PYTHON="$PYTHON3" "$@"
}

# with_drop_in COMMAND...
with_drop_in() {
	MAKEFILES=$TOP/tools/perf/pmutab.mk PMUTAB_GEN=$BUILD/pmutab-gen "$@"
}

# build_perfs: leaves perf-stock, perf-plain and perf-packed in the folder that it prints, which is
# kept between runs. They share one O= folder, so only the first build is long.
build_perfs() {
	local folder
	folder=${PERF_BUILDS:-$BUILD/perf-$(cksum <<<"$LINUX" | cut -d' ' -f1)}
	[[ -n ${PERF_BUILDS-} ]] || echo "${folder##*/}" >>"$BUILD/.pmutab-made"
	[[ -d $folder/linux ]] || copy_linux "$folder/linux"
	mkdir -p "$folder/out"
	{
		if [[ ! -x $folder/perf-stock ]]; then
			make_perf "$folder/linux" O="$folder/out" && cp "$folder/out/perf" "$folder/perf-stock"
		fi &&
			with_drop_in make_perf "$folder/linux" O="$folder/out" PMUTAB_PACK=1 &&
			cp "$folder/out/perf" "$folder/perf-packed" &&
			with_drop_in make_perf "$folder/linux" O="$folder/out" &&
			cp "$folder/out/perf" "$folder/perf-plain"
	} >"$folder/log" 2>&1 || {
		tail -n 30 "$folder/log" >&2
		return 1
	}
	echo "$folder"
}
