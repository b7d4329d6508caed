// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/reread.h"

bool reread_file(struct rereader *rereader, const struct file *file)
{
	if (rereader->file == file)
		return true;
	rereader->file = NULL;
	if (!source_read(&rereader->source, file->path, &rereader->ignored))
		return false;
	scan_start(&rereader->scanner, &rereader->source, SCAN_ARRAY_OF_OBJECTS,
		   &rereader->ignored);
	rereader->file = file;
	return true;
}

void reread_entry(struct rereader *rereader, const struct tree *tree, const struct entry *entry)
{
	struct scanner *scanner = &rereader->scanner;

	if (!reread_file(rereader, tree->files.at[entry->file]) ||
	    entry->offset >= rereader->source.size || !scan_object_at(scanner, entry->offset))
		scanner->members.count = 0;
}

void rereader_free(struct rereader *rereader)
{
	scan_free(&rereader->scanner);
	source_free(&rereader->source);
}
