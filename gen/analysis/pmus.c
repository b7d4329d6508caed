// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/pmus.h"

#include "gen/base/bytes.h"
#include "gen/emit/template.h"
#include "gen/native/document.h"

#define BUILT_IN_PATH "arch/pmus-x86.json"
#define LONGEST_TEXT 65536
#define BITS_IN_CONFIG 64

size_t pmu_base_length(const char *name)
{
	const char *bar = strrchr(name, '_');

	if (!bar || !is_digit(bar[1]) || bar[1 + strspn(bar + 1, "0123456789abcdef")])
		return strlen(name);
	return bar - name;
}

/* The bits in "config:8-15,32-55". 0 for any other text. */
static unsigned int count_bits(const char *format)
{
	const char *at = strchr(format, ':');
	unsigned int bits = 0;

	while (at && (*at == ':' || *at == ',') && is_digit(at[1])) {
		char *end;
		unsigned long first = strtoul(at + 1, &end, 10), last = first;

		if (*end == '-' && is_digit(end[1]))
			last = strtoul(end + 1, &end, 10);
		if (last < first || last >= BITS_IN_CONFIG || bits >= BITS_IN_CONFIG)
			return 0;
		bits += last - first + 1;
		at = end;
	}
	return at && !*at ? bits : 0;
}

static void split(struct string_list *words, const struct element *element)
{
	const char *text = element_string(element, LONGEST_TEXT);

	strings_split(words, text ? text : "", " ");
}

static void read_terms(struct pmu *pmu, const struct element *element)
{
	struct string_list words = { 0 };
	struct pmu_term *terms;

	split(&words, element);
	pmu->terms = terms = store_alloc(words.count * sizeof(*terms));
	array_for_each(word, &words) {
		size_t size = strcspn(*word, "=");
		unsigned int bits = count_bits(*word + size);

		if (size && bits)
			terms[pmu->term_count++] =
				(struct pmu_term){ store_copy(*word, size), bits };
		else
			element_error(element, "has '%s' for a term such as umask=config:8-15",
				      diag_quote(*word, strlen(*word)));
	}
	strings_free(&words);
}

static void read_pmus(struct pmu_machine *machine, const struct element *object)
{
	struct element list = element_member(object, "Pmus");
	struct element lacking = element_member(object, "NoFixedCounter");
	struct string_list without_fixed = { 0 };
	ARRAY(struct pmu) pmus = { 0 };
	const char *key;
	json_t *value;

	if (!element_require(&list) || !element_is_object(&list))
		return;
	split(&without_fixed, &lacking);
	json_object_foreach(list.value, key, value) {
		struct element terms = element_member(&list, key);
		struct string_list names = { 0 };
		struct pmu pmu = { 0 };

		read_terms(&pmu, &terms);
		strings_split(&names, key, " ");
		array_for_each(name, &names) {
			pmu.name = store_copy(*name, strlen(*name));
			pmu.lacks_fixed_counter = strings_find(&without_fixed, *name) >= 0;
			*array_push(&pmus) = pmu;
		}
		strings_free(&names);
	}
	machine->pmus = store_array(&pmus);
	machine->pmu_count = pmus.count;
	free(pmus.at);
	strings_free(&without_fixed);
}

static void read_machine(struct pmu_machine *machine, const struct element *object)
{
	struct element list = element_member(object, "CpuIds");
	struct string_list words = { 0 };
	const char **ids;

	element_allow(object, "Name CpuIds Pmus NoFixedCounter");
	element_require(&list);
	split(&words, &list);
	machine->ids = ids = store_alloc(words.count * sizeof(*ids));
	array_for_each(word, &words)
		ids[machine->id_count++] = store_copy(*word, strlen(*word));
	strings_free(&words);
	read_pmus(machine, object);
}

bool pmu_facts_read(struct pmu_facts *facts, const struct source *source, struct diags *diags)
{
	size_t errors = diags->count;
	struct document document;

	if (document_open(&document, source, "Version", PMU_FILE_VERSION, diags)) {
		struct element root = element_root(&document);
		struct element release = element_member(&root, "Release");
		struct element recorded = element_member(&root, "Recorded");
		struct element list = element_member(&root, "Machines");
		size_t count = element_require(&list) ? element_length(&list) : 0;
		const char *name = element_name(&release, LONGEST_TEXT);
		const struct pmu_machine common = {
			.release = name ? store_copy(name, strlen(name)) : NULL,
			.is_recorded = json_is_true(recorded.value),
		};

		element_allow(&root, "Version Release Recorded Machines");
		if (recorded.value && !json_is_boolean(recorded.value))
			element_error(&recorded, "must be true or false");
		for (size_t i = 0; i < count; i++) {
			struct element item = element_item(&list, i);
			struct pmu_machine *machine = array_push(&facts->machines);

			*machine = common;
			if (element_require(&item) && element_is_object(&item))
				read_machine(machine, &item);
		}
	}
	document_close(&document);
	return diags->count == errors;
}

void pmu_facts_add_built_in(struct pmu_facts *facts)
{
	const struct template *file = templates;
	size_t first = facts->machines.count;
	struct source source = { 0 };
	struct diags diags = { 0 };

	while (strcmp(file->path, BUILT_IN_PATH))
		file++;
	if (!source_set(&source, file->path, file->text, strlen(file->text), &diags) ||
	    !pmu_facts_read(facts, &source, &diags))
		fatal("%s, which is built in: %s", file->path, diags.first->message);
	for (size_t i = first; i < facts->machines.count; i++)
		facts->machines.at[i].is_built_in = true;
	source_free(&source);
}

bool pmu_facts_load(struct pmu_facts *facts, const struct string_list *paths, struct diags *diags)
{
	struct source source = { 0 };

	array_for_each(path, paths) {
		if (source_read(&source, store_copy(*path, strlen(*path)), diags))
			pmu_facts_read(facts, &source, diags);
	}
	source_free(&source);
	pmu_facts_add_built_in(facts);
	return !diags->count;
}
