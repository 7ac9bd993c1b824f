AC_PREREQ([2.69])
AC_INIT([sequant], [3.0.0])
AC_CONFIG_SRCDIR([sdk/include/sequant/plugin.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${AR_FLAGS=cr}"
AC_PROG_CC
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static dlopen])
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([JSONC], [json-c >= 0.15])
PKG_CHECK_MODULES([FFI], [libffi])
PKG_CHECK_MODULES([CMARK], [libcmark-gfm])
PKG_CHECK_MODULES([CURL], [libcurl])
PKG_CHECK_MODULES([GIT2], [libgit2 >= 1.1])
PKG_CHECK_MODULES([EXPAT], [expat])
PKG_CHECK_MODULES([MICROHTTPD], [libmicrohttpd])
PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes], [have_criterion=no])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])
AC_SEARCH_LIBS([dlopen], [dl])

AC_ARG_ENABLE([linux-calls],
  [AS_HELP_STRING([--disable-linux-calls], [use POSIX alone, even on Linux])])
AS_IF([test "$enable_linux_calls" != no],
  [AC_CHECK_DECL([PR_SET_CHILD_SUBREAPER],
    [AC_DEFINE([HAVE_SUBREAPER], [1], [Define if prctl can adopt orphans and /proc lists them.])],
    [], [[#include <sys/prctl.h>]])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_SUBST([plugindir], ['${libdir}/sequant'])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
