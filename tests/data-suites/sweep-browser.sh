# shellcheck shell=bash disable=SC2016,SC2119
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# The web page in headless Chromium. SCREENSHOT=FILE keeps a picture of it.
# shellcheck source=../harness.sh
. "$(dirname "$0")/../harness.sh"
# shellcheck source=../sweep/fixtures.sh
. "$TOP/tests/sweep/fixtures.sh"

readonly MARKUP='</td><img src=x onerror="alert(1)"><script>alert(2)</script> &amp; $(x)'

browse() {
	local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --allow-file-access-from-files
		--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$HERE/profile")
	((EUID)) || options+=(--no-sandbox)
	timeout 120 chromium "${options[@]}" "$@" 2>>"$HERE/browser.log"
}

make_page() {
	new_repository
	cat >bench <<-'END'
		n=$(cat n)
		echo "pmutab-figure latency $((1000 + (n >= 9) * 200 + n % 3)) us"
		echo "pmutab-figure <i>rate</i> $((5000 - (n >= 20) * 900 + n % 5)) <u>/s"
	END
	git config -f .pmutab-sweep task.bench.command 'sh bench'
	git config -f .pmutab-sweep 'task.<i>check.command' '! grep error: fault'
	echo 0 >n && commit 0
	count_up 1 13
	echo "error: $MARKUP" >fault && commit "$MARKUP"
	count_up 14 24
	git tag v2 && git tag -am note 'v<i>1' "$(id_of 12)"
	sweep --bisect --confirm 1 "$(id_of 0)..HEAD"
	pmutab-sweep status --html >../page.html
}

test_the_page_shows_culprits_plots_and_text_as_text() {
	local seen
	need_program chromium
	make_page
	cp "$TOP/tests/sweep/inspect.html" ..
	[[ -z ${SCREENSHOT-} ]] || browse --window-size=1100,1800 --screenshot="$SCREENSHOT" "file://$HERE/page.html"
	seen=$(browse --dump-dom "file://$HERE/inspect.html" | sed -n 's|.*<pre id="seen">\(.*\)</pre>.*|\1|p')
	printf '%b' "${seen//%/\\x}" | jq -S . >seen
	jq -nS --arg markup "$MARKUP" '{
		culprits: [["<i>check", $markup], ["bench", "20"], ["bench", "9"]],
		culpritsOnTop: true, plotsFirst: true, axis: ["v2", "v<i>1"], dated: true,
		columns: ["bench", "<i>check"],
		plots: [{name: "bench: latency", shifts: 1, rises: true, fits: true},
			{name: "bench: <i>rate</i>", shifts: 1, rises: false, fits: true}],
		coloursDiffer: true, injected: 0, loaded: 0, linkLeadsTo: [$markup], fitsAPhone: true
	}' | diff - seen
}

run_tests
