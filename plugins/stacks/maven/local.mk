stack_LTLIBRARIES += plugins/stacks/maven/maven.la
embedded += plugins/stacks/maven/maven-setup.sh
plugins_stacks_maven_maven_la_SOURCES = \
	plugins/stacks/maven/chosen.c \
	plugins/stacks/maven/maven.h \
	plugins/stacks/maven/maven.c
