# shellcheck shell=bash disable=SC2016 # commands expand their own words
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# pmutab run: warm-up, the prepare step, time-outs, failures, and pinning.
# shellcheck source=tests/lease/helpers.sh
source "$(dirname "$0")/../lease/helpers.sh"
RUN=(pmutab run --enforce affinity --json -o report)
# LeakSanitizer does not work in a command that is traced.
UNCHECKED=(env ASAN_OPTIONS=detect_leaks=0)

need_two_cpus() {
	need_real_machine 'qemu-user has no ptrace()'
	(($(nproc) > 1)) || skip 'it takes two CPUs'
	read -r first second < <(pmutab run -n 2 -o /dev/null workload affinities 0 | sed -n 's/^alone //p')
}

test_warm_up_and_the_prepare_step_run_and_are_not_measured() {
	fresh_ledger
	echo in | "${RUN[@]}" -w 2 -r 3 --prepare 'cat >/dev/null; echo p >>log; workload touch 20000' sh -c 'cat >>log'
	expect_equal "$(xargs <log)" 'p in p in p in p in p in'
	expect_json report '.runs == 3 and .usage.peak_bytes.max < 70e6'
}

test_a_failed_prepare_step_or_warm_up_stops_it() {
	fresh_ledger
	expect_status 125 "${RUN[@]}" --prepare 'exit 3' touch ran
	expect_in stderr 'the prepare step exited with status 3'
	expect_status 4 "${RUN[@]}" -w 1 sh -c 'exit 4'
	expect_in stderr 'a warm-up run exited with status 4'
	[[ ! -e ran && ! -e report ]]
}

test_a_run_that_takes_too_long_is_ended_with_its_children() {
	fresh_ledger
	expect_status 124 "${RUN[@]}" -i -r 3 --timeout 300ms sh -c 'sleep 1000 & echo $! >child; wait'
	expect_json report '.timed_out and .runs == 1'
	is_gone "$(<child)"
}

test_a_failing_command_is_repeated_on_request() {
	fresh_ledger
	expect_status 0 "${RUN[@]}" -i -r 3 false
	expect_json report '.runs == 3 and .failures == 3 and .status == 1'
	expect_status 127 "${RUN[@]}" -i -r 3 no-such-command
	expect_status 137 "${RUN[@]}" -i -r 3 sh -c 'kill -KILL $$'
}

test_the_report_records_the_machine_and_our_version() {
	fresh_ledger
	"${RUN[@]}" true
	expect_equal "$(jq -r '"\(.machine.kernel) pmutab \(.version)"' report)" "$(uname -r) $(pmutab --version)"
	expect_json report '.machine | (.cpu | length) > 0 and has("governor")'
	expect_status 0 pmutab run true
	expect_in stderr "Linux $(uname -r), " " governor, $(pmutab --version)"
}

test_each_thread_is_pinned_before_it_runs() {
	fresh_ledger
	need_two_cpus
	expect_status 0 "${RUN[@]}" -n 2 --pin "${UNCHECKED[@]}" sh -c 'workload affinities 3; echo $OMP_PLACES $OMP_PROC_BIND'
	expect_equal "$(xargs <stdout)" \
		"alone $first $second thread $second thread $second thread $second main $first child $first $second {$first},{$second} close"
	expect_json report '.pinned_threads == 2'
}

test_busy_threads_are_moved_apart_from_each_other() {
	fresh_ledger
	need_two_cpus
	expect_status 0 pmutab run -n 2 --pin "${UNCHECKED[@]}" workload uneven
	expect_in stderr 'pinned 4 threads'
}

test_pinning_holds_up_neither_an_orphan_nor_a_time_out() {
	fresh_ledger
	need_real_machine 'qemu-user has no ptrace()'
	expect_status 0 "${RUN[@]}" --pin --timeout 1m "${UNCHECKED[@]}" sh -c 'for i in $(seq 50); do workload desert | cat; done'
	expect_status 124 "${RUN[@]}" --pin --timeout 200ms sh -c \
		'for i in $(seq 16); do sh -c "trap : USR1; while kill -USR1 \$\$; do :; done" & done; wait'
}

is_stopped() {
	! grep -h '^State' /proc/"$1"/task/*/status | grep -qiv 'T ('
}

test_ctrl_z_stops_every_thread_and_is_reported() {
	local option job
	fresh_ledger
	need_real_machine 'qemu-user has no ptrace()'
	set -m
	for option in --pin --; do
		rm -f job
		env --default-signal=TSTP "${RUN[@]}" $option \
			sh -c 'echo $$ >draft; mv draft job; exec workload spread 6 1000' &
		eventually test -e job
		job=$(<job)
		eventually eval '(($(ls /proc/$job/task | wc -l) > 6))'
		kill -TSTP -- -$!
		eventually is_stopped $!
		eventually is_stopped "$job"
		kill -CONT -- -$!
		eventually eval '! is_stopped $job'
		kill "$job"
		eventually test -s report
		expect_json report '.suspended == 1 and .signal == 15'
		rm report
	done
}

test_openmp_threads_take_the_places() {
	fresh_ledger
	need_two_cpus
	cat >omp.c <<-'END'
		#include <omp.h>
		#include <sched.h>
		#include <stdio.h>
		int main(void)
		{
		#pragma omp parallel
			printf("%d:%d\n", omp_get_thread_num(), sched_getcpu());
		}
	END
	${CC%% *} -D_GNU_SOURCE -fopenmp -o omp omp.c || skip 'the compiler has no OpenMP'
	expect_status 0 env -u OMP_NUM_THREADS "${RUN[@]}" -n 2 --pin ./omp
	expect_equal "$(sort stdout | xargs)" "0:$first 1:$second"
}

test_a_pinned_job_keeps_its_signals_and_is_counted_once() {
	fresh_ledger
	need_real_machine 'qemu-user has no ptrace()'
	expect_status 7 "${RUN[@]}" --pin sh -c 'trap "exit 7" USR1; kill -USR1 $$; sleep 1000'
	expect_status 0 "${RUN[@]}" --pin bash -c 'sleep 1000 & kill -STOP $!
		until grep -q "^State:.*[tT] " /proc/$!/status; do sleep 0.01; done; kill -CONT $!; kill $!; ! wait $!'
	expect_status 0 "${RUN[@]}" --pin -r 2 "${UNCHECKED[@]}" sh -c 'workload spread 2 0; workload compute 100; :'
	expect_json report '.usage | .user_seconds.value + .system_seconds.value | . > 0.01'
	expect_json report '.usage | .user_seconds.value + .system_seconds.value < 1.1 * .wall_seconds.value'
}

run_tests
