# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Reads the public headers after "cc -E -dD", and prints each fact that a program can depend on.
# Members are given by position and type, not offset, so one description holds for every target.

function die(message) {
	print "abi: error: " message >"/dev/stderr"
	failed = 1
	exit 2
}

function tidy(text) {
	gsub(/[ \t]+/, " ", text)
	gsub(/ ?\* ?/, " *", text)
	gsub(/\* \*/, "**", text)
	gsub(/\( /, "(", text)
	gsub(/ ?, ?/, ", ", text)
	gsub(/ \)/, ")", text)
	sub(/^ /, "", text)
	sub(/ $/, "", text)
	return text
}

# Drops the names of parameters, which may change. One that is left unnamed keeps its type.
function unnamed(text, result, word) {
	for (text = tidy(text); match(text, /[A-Za-z0-9_]+[,)]/); text = substr(text, RSTART + RLENGTH)) {
		result = result substr(text, 1, RSTART - 1)
		word = substr(text, RSTART, RLENGTH)
		if (result !~ /(\(|, |\(\*|(struct|enum|union|const) )$/ &&
		    word !~ /^(char|short|int|long|double|unsigned|signed|.*_t).$/)
			word = substr(word, RLENGTH)
		result = result word
	}
	return tidy(result text)
}

# A caller has the memory of what it passes to be written, and a member's size moves those after it.
function note_callers_memory(text, is_member, name) {
	for (; match(text, /(const )?struct pmutab_[a-z0-9_]+ ?\*?/); text = substr(text, RSTART + RLENGTH)) {
		name = substr(text, RSTART, RLENGTH)
		if (name ~ /\*$/ && (is_member || name ~ /^const/))
			continue
		if (name !~ /\*$/)
			by_value[bare(name)] = 1
		else
			written[bare(name)] = 1
	}
}

function bare(type) {
	sub(/^const /, "", type)
	sub(/[ *]+$/, "", type)
	return type
}

function describe_struct(name, body, member, count, i) {
	count = split(body, member, ";") - 1
	for (i = 1; i <= count; i++) {
		print name " member " i ": " unnamed(member[i])
		note_callers_memory(tidy(member[i]), 1)
	}
	members[name] = count
	if (tidy(member[1]) == "size_t size")
		sized[name] = 1
}

function describe_enum(name, body, item, part, count, i, base, step) {
	count = split(body, item, ",")
	for (i = 1; i <= count; i++) {
		if (split(item[i], part, "=") > 1) {
			base = tidy(part[2]) " + "
			step = 0
		}
		if (tidy(part[1]) != "")
			print name " " tidy(part[1]) " = " base (step++ + 0)
	}
}

function describe(text, name, body) {
	if (text ~ /^(struct|enum) [a-z0-9_]+ \{[^{}]*\}$/) {
		name = substr(text, 1, index(text, " {") - 1)
		body = substr(text, length(name) + 3, length(text) - length(name) - 3)
		if (name ~ /^enum/)
			describe_enum(name, body)
		else
			describe_struct(name, body)
	} else if (text ~ /[{}]|__attribute__/) {
		die("describe.awk does not know this kind of declaration: " text)
	} else if (text !~ /^struct [a-z0-9_]+$/) {
		print (text ~ /^typedef/ ? "" : "function ") unnamed(text)
		note_callers_memory(substr(text, index(text, "(")), 0)
	}
}

/^# [0-9]+ "/ { ours = $0 ~ /["\/]pmutab\/[a-z-]+\.h"/; next }
!ours { next }
/^#define / { if (NF > 2) print "macro " tidy(substr($0, 9)); next }
/^#/ { die("describe.awk does not know this directive: " $0) }
{ source = source " " $0 }

END {
	if (failed)
		exit 2
	gsub(/_Bool/, "bool", source)
	count = split(source, piece, ";")
	for (i = 1; i < count; i++) {
		declaration = declaration piece[i]
		if (gsub(/\{/, "{", declaration) > gsub(/\}/, "}", declaration)) {
			declaration = declaration ";"
			continue
		}
		describe(tidy(declaration))
		declaration = ""
	}
	for (name in members)
		if (name in by_value || (name in written && !(name in sized)))
			print name " ends after member " members[name]
}
