stack_LTLIBRARIES += plugins/stacks/php/php.la
embedded += plugins/stacks/php/hook.php
plugins_stacks_php_php_la_SOURCES = \
	plugins/stacks/php/commands.c \
	plugins/stacks/php/php.c \
	plugins/stacks/php/php.h \
	plugins/stacks/php/reader.c
