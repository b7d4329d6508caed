// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The least that any generator must do: walk the folders given, and read each file once. */
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

static int read_file(const char *path, const struct stat *status, int type, struct FTW *where)
{
	static char text[1 << 20] __attribute__((aligned(4096)));
	ssize_t got;
	int fd;

	if (type != FTW_F)
		return 0;
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return 1;
	while ((got = read(fd, text, sizeof(text))) == sizeof(text))
		;
	close(fd);
	return got < 0;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		if (nftw(argv[i], read_file, 8, 0))
			return 1;
	}
	return 0;
}
