# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Compares the dumps of two trees' tables, knowing nothing of diff. Prints the model, type, PMU and
# name of each entry that differs, and "added", "removed" or a field. The first file says which
# model each row selects, on each side. Numbers count by value and groups as a set.
BEGIN { FS = OFS = "\t" }

function short_hex(number) {
	if (number ~ /^[0-9]+$/)
		return sprintf("%x", number)
	number = tolower(number)
	sub(/^0x0*/, "", number)
	return number == "" ? 0 : number
}

function by_value(field, text,    count, parts, i, pair, result) {
	if (field == "event") {
		count = split(text, parts, ",")
		for (i = 1; i <= count; i++)
			result = result "," (split(parts[i], pair, "=") == 2 ? pair[1] "=" short_hex(pair[2]) : parts[i])
		return result
	}
	if (field == "metric_group") {
		count = split(text, parts, ";")
		for (i = 1; i <= count; i++)
			result += parts[i] == "" ? 0 : weight(parts[i])
		return result ? sprintf("%.0f", result) : ""
	}
	if (field == "metric_threshold")
		gsub(/[ ()]/, "", text)
	return text
}

function weight(group) {
	if (!(group in weights))
		weights[group] = int(rand() * 1e12) + 1
	return weights[group]
}

FNR == 1 { side++ }
side == 1 { model_of[$1 + 2, $2, $3] = $4; next }
$1 == "row" {
	cpuid = substr($3, 7)
	gsub(/\\\\/, "\\", cpuid)
	model = model_of[side, substr($2, 6), cpuid]
	if (seen[side, model]++)
		model = ""
	next
}
$1 == "sys" || $1 == "all core tables" { model = "" }
model != "" && ($1 == "event" || $1 == "metric") {
	key = model OFS $1 OFS substr($3, 5) OFS substr($2, index($2, "=") + 1)
	has[side, key] = keys[key] = 1
	for (i = 4; i <= NF; i++) {
		field = substr($i, 1, index($i, "=") - 1)
		fields[field] = 1
		value[side, key, field] = by_value(field, substr($i, length(field) + 2))
	}
	if (value[side, key, "long_desc"] == value[side, key, "desc"])
		value[side, key, "long_desc"] = ""
}

END {
	for (key in keys) {
		if (!has[2, key] || !has[3, key]) {
			print key, has[3, key] ? "added" : "removed"
			continue
		}
		for (field in fields) {
			old = (2, key, field) in value ? value[2, key, field] : ""
			new = (3, key, field) in value ? value[3, key, field] : ""
			if (old "" != new "")
				print key, field
		}
	}
}
