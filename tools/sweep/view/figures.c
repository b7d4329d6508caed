// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Figures in words. */
#include "tools/sweep/view/figures.h"

#include <math.h>
#include <regex.h>

#define USUAL_DIGITS 4
#define MOST_DIGITS 12

char *format_number(double value, int digits, char text[NUMBER_SIZE])
{
	int decimals = value ? digits - 1 - floor(log10(fabs(value))) : 0;
	char plain[NUMBER_SIZE], *to = text;
	size_t whole, end;

	if (decimals > MOST_DIGITS + USUAL_DIGITS || !(fabs(value) < 1e18)) {
		snprintf(text, NUMBER_SIZE, "%.*g", digits, value);
		return text;
	}
	snprintf(plain, sizeof(plain), "%.*f", decimals > 0 ? decimals : 0, fabs(value));
	whole = strcspn(plain, ".");
	end = strlen(plain);
	while (end > whole && strchr("0.", plain[end - 1]))
		end--;
	if (value < 0)
		*to++ = '-';
	for (size_t i = 0; i < end; i++) {
		if (i && i < whole && (whole - i) % 3 == 0)
			*to++ = ',';
		*to++ = plain[i];
	}
	*to = '\0';
	return text;
}

static bool matches(const char *pattern, const char *text)
{
	regex_t compiled;
	bool found;

	if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		fatal("out of memory");
	found = !regexec(&compiled, text, 0, NULL, 0);
	regfree(&compiled);
	return found;
}

bool figure_is_size(const struct figure *figure)
{
	if (*figure->unit)
		return matches(
			"^(([kmgt]i?)?(b|bits?|bytes?)|lines|pages|files|words|allocs|allocations)(/op)?$",
			figure->unit);
	return matches("size|bytes|mem|rss|heap|lines|count|warnings", figure->name);
}

/* "1.2 -> 1.5 s", with as many digits as tell the two apart if "exact". */
static void add_values(struct buffer *text, const struct figure *figure, double old, double new,
		       bool exact)
{
	static const char *const seconds[] = { "s", "ms", "us", "ns" };
	char old_text[NUMBER_SIZE], new_text[NUMBER_SIZE];
	const char *unit = figure->unit;
	int digits = USUAL_DIGITS;

	for (size_t i = 0; i + 1 < ARRAY_SIZE(seconds); i++) {
		if (!strcmp(unit, seconds[i]) && (old || new) && fmax(fabs(old), fabs(new)) < 0.1) {
			unit = seconds[i + 1];
			old *= 1000;
			new *= 1000;
		}
	}
	while (!strcmp(format_number(old, digits, old_text),
		       format_number(new, digits, new_text)) &&
	       exact && digits < MOST_DIGITS)
		digits++;
	buffer_printf(text, "%s: %s -> %s%s%s", figure->name, old_text, new_text, *unit ? " " : "",
		      unit);
}

/* An amount of the gauge's: a fraction, or so many units. */
static void add_amount(struct buffer *text, const struct figure *figure, const struct gauge *gauge,
		       double amount)
{
	char number[NUMBER_SIZE];

	if (gauge->relative)
		buffer_printf(text, "%.1f%%", 100 * amount);
	else
		buffer_printf(text, "%s%s%s", format_number(amount, 3, number),
			      *figure->unit ? " " : "", figure->unit);
}

char *describe_shift(const struct figure *figure, const struct gauge *gauge,
		     const struct change *change)
{
	struct buffer text = { 0 };

	add_values(&text, figure, change->old_value, change->new_value, true);
	buffer_add_string(&text, " (");
	if (gauge->relative)
		buffer_printf(&text, "%+.1f%%, ",
			      100 * (change->new_value / change->old_value - 1));
	buffer_add_string(&text, "noise ");
	add_amount(&text, figure, gauge, gauge->noise);
	buffer_add_string(&text, ")");
	return buffer_take(&text);
}

char *describe_gauge(const struct figure *figure, const struct gauge *gauge, uint32_t tip)
{
	struct buffer text = { 0 };

	add_values(&text, figure, gauge->old_value, gauge->new_value, false);
	buffer_printf(&text, " from %s to %s",
		      gauge->oldest ? "the first commit that gives it" : "base",
		      gauge->newest == tip ? "tip" : "the last that gives it");
	if (!gauge->calibrated) {
		buffer_add_string(&text, "; too few runs to know the noise");
		return buffer_take(&text);
	}
	buffer_add_string(&text, "; noise ");
	add_amount(&text, figure, gauge, gauge->noise);
	if (isfinite(gauge->least_seen)) {
		buffer_add_string(&text, "; least shift that could be seen ");
		add_amount(&text, figure, gauge, gauge->least_seen);
	}
	return buffer_take(&text);
}
