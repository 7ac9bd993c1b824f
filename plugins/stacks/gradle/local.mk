stack_LTLIBRARIES += plugins/stacks/gradle/gradle.la
embedded += plugins/stacks/gradle/gradle-setup.gradle
embedded += plugins/stacks/gradle/gradle-setup.sh
plugins_stacks_gradle_gradle_la_SOURCES = \
	plugins/stacks/gradle/chosen.c \
	plugins/stacks/gradle/gradle.c \
	plugins/stacks/gradle/gradle.h \
	plugins/stacks/gradle/properties.c
