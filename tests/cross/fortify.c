// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * What Debian's jansson, cmocka and SQLite call in glibc and musl does not have, so that a build
 * with musl can link with them. No checks are made.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Defines a function under a symbol that C reserves. */
#define STAND_IN(type, name, symbol, ...)       \
	type name(__VA_ARGS__) __asm__(symbol); \
	type name(__VA_ARGS__)

#define WITH_ARGUMENTS(call)         \
	va_list arguments;           \
	int result;                  \
	va_start(arguments, format); \
	result = (call);             \
	va_end(arguments);           \
	return result

STAND_IN(int, checked_printf, "__printf_chk", int flag, const char *format, ...)
{
	WITH_ARGUMENTS(vprintf(format, arguments));
}

STAND_IN(int, checked_fprintf, "__fprintf_chk", FILE *file, int flag, const char *format, ...)
{
	WITH_ARGUMENTS(vfprintf(file, format, arguments));
}

STAND_IN(int, checked_snprintf, "__snprintf_chk", char *text, size_t size, int flag, size_t room,
	 const char *format, ...)
{
	WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}

STAND_IN(int, checked_vsnprintf, "__vsnprintf_chk", char *text, size_t size, int flag, size_t room,
	 const char *format, va_list arguments)
{
	return vsnprintf(text, size, format, arguments);
}

STAND_IN(void *, checked_memcpy, "__memcpy_chk", void *to, const void *from, size_t size)
{
	return memcpy(to, from, size);
}

STAND_IN(void *, checked_memset, "__memset_chk", void *to, int byte, size_t size)
{
	return memset(to, byte, size);
}

STAND_IN(char *, checked_strncpy, "__strncpy_chk", char *to, const char *from, size_t size)
{
	return strncpy(to, from, size);
}

STAND_IN(void, checked_longjmp, "__longjmp_chk", jmp_buf place, int value)
{
	longjmp(place, value);
}

int fcntl(int fd, int command, ...);

STAND_IN(int, large_fcntl, "fcntl64", int fd, int command, long argument)
{
	return fcntl(fd, command, argument);
}
