// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What a rewritten file keeps that no common command shows. tests/cli/rewriting.sh has the rest. */
#include "gen/os/rewrite.h"

#include <endian.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "gen/base/store.h"
#include "gen/os/files.h"
#include "tests/unit/unit.h"

#define ACCESS_ACL "system.posix_acl_access"

static const char *folder, *path;
static struct buffer text;

static int make_file(void **state)
{
	(void)state;
	store_open(false);
	folder = mkdtemp(store_printf("%s/rewrite-XXXXXX", getenv("TMPDIR") ?: "/tmp"));
	if (!folder)
		return -1;
	path = path_join(folder, "file");
	return close(creat(path, 0640));
}

static int remove_file(void **state)
{
	(void)state;
	buffer_free(&text);
	return unlink(path) || rmdir(folder);
}

static void rewrite_file(void)
{
	struct rewrite_request request = { path, NULL, file_digest(&text), &text };
	struct rewrites rewrites = { 0 };

	buffer_add_string(&text, "new");
	assert_true(rewrites_add(&rewrites, &request));
	assert_true(rewrites_commit(&rewrites));
	rewrites_free(&rewrites);
	assert_int_equal(file_read(path, 100, &text), 0);
	assert_string_equal(buffer_string(&text), "new");
}

static void set_attribute(const char *file, const char *name, const void *value, size_t size)
{
	if (setxattr(file, name, value, size, 0)) {
		print_message("this file system does not take %s\n", name);
		skip();
	}
}

/* In the kernel's form: a version, and then a tag, permissions and an id for each entry. */
static void set_acl(const char *file, const char *name, uint32_t acl[static 11])
{
	/* The owner, one more user, the group, the mask and the others. */
	static const uint32_t tags[] = { 0x01, 0x02, 0x04, 0x10, 0x20 };

	acl[0] = htole32(2);
	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		acl[1 + 2 * i] = htole32(tags[i] | 7 << 16);
		acl[2 + 2 * i] = htole32(tags[i] == 0x02 ? getuid() : UINT32_MAX);
	}
	set_attribute(file, name, acl, 11 * sizeof(*acl));
}

static void extended_attributes_stay(void **state)
{
	char value[8] = "";

	(void)state;
	set_attribute(path, "user.note", "mine", 4);
	rewrite_file();
	assert_int_equal(getxattr(path, "user.note", value, sizeof(value)), 4);
	assert_string_equal(value, "mine");
}

static void an_acl_stays(void **state)
{
	uint32_t acl[11], kept[11];

	(void)state;
	set_acl(path, ACCESS_ACL, acl);
	rewrite_file();
	assert_int_equal(getxattr(path, ACCESS_ACL, kept, sizeof(kept)), sizeof(kept));
	assert_memory_equal(kept, acl, sizeof(acl));
}

static void the_folders_default_acl_is_not_gained(void **state)
{
	uint32_t acl[11];

	(void)state;
	set_acl(folder, "system.posix_acl_default", acl);
	rewrite_file();
	assert_true(getxattr(path, ACCESS_ACL, NULL, 0) < 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(extended_attributes_stay, make_file, remove_file),
		cmocka_unit_test_setup_teardown(an_acl_stays, make_file, remove_file),
		cmocka_unit_test_setup_teardown(the_folders_default_acl_is_not_gained, make_file,
						remove_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
