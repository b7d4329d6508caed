// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Stands in for libFuzzer with any compiler: gives each named file to the target. */
#include <sys/stat.h>

#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
	require(argc > 1);
	for (int i = 1; i < argc; i++) {
		FILE *file = fopen(argv[i], "rb");
		struct stat status;
		uint8_t *data;
		size_t size;

		fprintf(stderr, "%s\n", argv[i]);
		require(file && !fstat(fileno(file), &status));
		/* Of the exact size, so that AddressSanitizer sees a read past the end. */
		size = status.st_size;
		data = malloc(size ? size : 1);
		require(data && fread(data, 1, size, file) == size);
		fclose(file);
		LLVMFuzzerTestOneInput(data, size);
		free(data);
	}
	return 0;
}
