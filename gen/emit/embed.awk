# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Turns the files that it is given into the array of gen/emit/template.h.

BEGIN {
	print "#include \"gen/emit/template.h\""
	print "const struct template templates[] = {"
}

FNR == 1 {
	printf "%s{ \"%s\",\n", (NR > 1 ? "},\n" : ""), FILENAME
}

{
	gsub(/[\\"?]/, "\\\\&")
	print "\"" $0 "\\n\""
}

END {
	print "},\n{ 0 },\n};"
}
