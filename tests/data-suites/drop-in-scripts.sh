#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The runner of Linux's metric scripts, against the stock way of running them.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../perf/drop-in.sh
. "$TOP/tests/perf/drop-in.sh"

# make_files OUTPUT VARIABLE...: all that the tables are made from, for x86 and arm64.
make_files() {
	local goal=$1pmu-events/test-empty-pmu-events.c
	[[ -z ${MAKEFILES-} ]] || goal=$1pmu-events/pmu-events.c
	make_in_pmu_events "$PWD/linux" "$1" JEVENTS_ARCH=all "${@:2}" "$goal"
}

expect_no_stock_calls() {
	expect_status 1 grep -E '(GEN|COPY) .*\.json' make.log
}

# Linux 7.0's scripts order metrics of one name by their addresses, so that stock differs from run
# to run. Only in a file that has such metrics are the entries sorted.
settle_order() {
	local file
	grep -q 'return self.name < other.name$' $EVENTS/metric.py &&
		! grep -q 'self.name != other.name' $EVENTS/metric.py || return 0
	for file in "$1"/x86/*/extra-metrics.json; do
		[[ -n $(grep MetricName "$file" | uniq -d) ]] || continue
		jq sort "$file" >sorted
		cp sorted "$file"
	done
}

# same_files_as_stock VERSION
same_files_as_stock() {
	use_linux "$1"
	copy_event_rules
	make_files "$PWD/stock/"
	[[ -s stock/pmu-events/arch/x86/skylake/extra-metrics.json ]]
	[[ -s stock/pmu-events/arch/arm64/arm/neoverse-n1/extra-metrics.json ]]
	settle_order stock/pmu-events/arch
	with_drop_in make_files "$PWD/out/"
	expect_no_stock_calls
	settle_order out/pmu-events/arch
	diff -r stock/pmu-events/arch out/pmu-events/arch
	# With no PYTHON, the scripts run by their first lines. The second time, old outputs lie there.
	for _ in first again; do
		PATH=${PYTHON3%/*}:$PATH with_drop_in make_files '' PYTHON=
		expect_no_stock_calls
		settle_order $EVENTS/arch
		diff -r -x '*.py' -x '*.txt' -x 'README*' stock/pmu-events/arch $EVENTS/arch
		touch $EVENTS/metric.py
	done
}

test_the_files_of_linux_7_3_equal_stocks() {
	same_files_as_stock 7.3
}

test_the_files_of_linux_7_0_equal_stocks() {
	same_files_as_stock 7.0
}

test_an_edited_script_or_module_runs_again() {
	local made=out/pmu-events/arch/x86/skylake/extra-metrics.json
	copy_release 7.3
	with_drop_in step SRCARCH=x86
	edit intel_metrics.py s/lpm_idle/lpm_rest/
	with_drop_in step SRCARCH=x86
	expect_no_stock_calls
	expect_in $made lpm_rest
	expect_in $TABLES lpm_rest
	edit common_metrics.py s/lpm_cycles/lpm_ticks/
	with_drop_in step SRCARCH=x86
	expect_in $made lpm_ticks
}

test_the_runner_serves_a_python_whose_walk_calls_itself() {
	copy_release 7.3
	mkdir site
	# As in Python 3.8 and earlier.
	cat >site/sitecustomize.py <<-'END'
		import os
		real_walk = os.walk
		os.walk = lambda top, again=False: real_walk(top) if again else os.walk(top, True)
	END
	PYTHONPATH=$PWD/site with_drop_in step SRCARCH=x86
	expect_no_stock_calls
	expect_in $TABLES lpm_idle
}

MADE=out/pmu-events/arch/s390/cf_z15

# add_script NAME [PREREQUISITE [MORE-RECIPE]] <SOURCE: it makes NAME-metricgroups.json.
# shellcheck disable=SC2016 # make's variables
add_script() {
	local target="\$(OUTPUT)pmu-events/arch/s390/cf_z15/$1-metricgroups.json"
	{ echo 'import json, os, sys, time' && cat; } >"$EVENTS/$1.py"
	printf '%s\n' "GEN_JSON += $target" "$target: pmu-events/$1.py ${2-}" $'\t$(call rule_mkdir)' \
		$'\t$(Q)$(call echo-cmd,gen)$(PYTHON) $< pmu-events/arch/s390/cf_z15/basic.json > $@' "${3-}" >rule
	sed -i '/^GEN_JSON = /r rule' $EVENTS/Build
}

test_added_scripts_share_no_state() {
	copy_release 7.3
	echo 'seen = []' >$EVENTS/helper.py
	for name in one two three; do
		add_script $name <<-'END'
			import atexit, helper
			helper.seen.append(1)
			json.seen = getattr(json, 'seen', 0) + 1
			json.load(open(sys.argv[1])).clear()
			size = len(json.load(open(sys.argv[1])))
			out = os.fdopen(1, 'w', closefd=False)
			atexit.register(print, '"}', file=out, flush=True)
			out.write(f'{{"group": "{__name__} {len(helper.seen)} {json.seen} {size > 1}')
		END
	done
	with_drop_in step
	expect_no_stock_calls
	expect_equal "$(sort -u $MADE/*-metricgroups.json)" '{"group": "__main__ 1 1 True"}'
}

test_a_script_ends_only_after_its_threads_and_then_its_exit_functions() {
	copy_release 7.3
	add_script threads <<-'END'
		import atexit, threading
		atexit.register(print, '"}')
		print('{"group": "first', end='')
		threading.Timer(0.2, print, [' later'], {'end': ''}).start()
	END
	with_drop_in step
	expect_no_stock_calls
	expect_equal "$(<$MADE/threads-metricgroups.json)" '{"group": "first later"}'
}

# shellcheck disable=SC2016 # make's variables
test_what_the_runner_is_not_sure_of_runs_the_stock_way() {
	copy_release 7.3
	add_script warns <<<'print("{}"); print("take care", file=sys.stderr)'
	add_script amended '' $'\t@sed -i s/draft/final/ $@' <<<'print(json.dumps({"state": "draft"}))'
	add_script slow <<<'time.sleep(0.3); print(json.dumps({"state": "ready"}))'
	for pair in follows: 'waits:|'; do
		add_script "${pair%:*}" "${pair#*:}"' $(OUTPUT)pmu-events/arch/s390/cf_z15/slow-metricgroups.json' <<-END
			path = '$PWD/$MADE/slow-metricgroups.json'
			print(open(path).read() if os.path.exists(path) else '{}')
		END
	done
	expect_status 0 with_drop_in step
	expect_equal "$(cat stderr)" 'take care'
	expect_in $MADE/amended-metricgroups.json final
	expect_in $MADE/follows-metricgroups.json ready
	expect_in $MADE/waits-metricgroups.json ready
	expect_not_in make.log slow-metricgroups.json
}

test_an_edit_of_a_module_that_the_runner_has_read_is_not_lost() {
	copy_release 7.3
	add_script late pmu-events/metric.py <<<'print("{}")'
	mkdir site
	cat >site/sitecustomize.py <<-'END'
		import os, sys, time
		def edit(event, arguments):
		    if event == 'exec' and getattr(arguments[0], 'co_filename', '').endswith('/metric.py'):
		        time.sleep(0.05)
		        os.utime('pmu-events/metric.py')
		        time.sleep(0.05)
		sys.addaudithook(edit)
	END
	PYTHONPATH=$PWD/site with_drop_in step
	expect_in make.log late-metricgroups.json
}

test_a_script_that_fails_leaves_no_file() {
	copy_release 7.3
	add_script fails <<<'print("{", flush=True); raise ValueError("no such event")'
	expect_status 2 with_drop_in step
	expect_equal "$(grep -c '^ValueError: no such event' stderr)" 1
	expect_equal "$(find out -name 'fails*' -o -name '.pmutab-[0-9]*')" ''
}

test_an_interrupted_runner_leaves_no_file_and_no_process() {
	copy_release 7.3
	add_script waits <<<"print('{', flush=True); print(os.getpid(), os.getppid(), file=open('$PWD/ids', 'w')); time.sleep(600)"
	set -m
	with_drop_in step 2>stderr &
	eventually test -s ids
	kill -TERM -- -$!
	wait $! || :
	for id in $(<ids); do
		eventually test ! -e "/proc/$id/cwd"
	done
	expect_equal "$(find out -name 'waits*' -o -name '.pmutab-[0-9]*' -o -name '.pmutab-scripts*')" ''
}

test_the_runner_keeps_to_the_jobs_that_make_allows() {
	(($(nproc) > 1)) || skip 'needs two CPUs'
	for pair in 1:1 2:2 "64:$(($(nproc) < 4 ? $(nproc) : 4))"; do
		copy_release 7.3
		rm -f times
		for name in a b c d; do
			add_script $name <<<"log = open('$PWD/times', 'a', 1); log.write('1\n'); time.sleep(0.5); log.write('-1\n'); print('{}')"
		done
		expect_status 0 with_drop_in step "-j${pair%:*}"
		expect_no_stock_calls
		[[ ! -s stderr ]] || fail "$(cat stderr)"
		expect_equal "$(awk '{ now += $1; if (now > most) most = now } END { print most }' times)" "${pair#*:}"
	done
}

run_tests
