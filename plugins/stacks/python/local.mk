stack_LTLIBRARIES += plugins/stacks/python/python.la
embedded += plugins/stacks/python/sitecustomize.py
embedded += plugins/stacks/python/sequant_sessions.py
embedded += plugins/stacks/python/launcher.sh
plugins_stacks_python_python_la_SOURCES = \
	plugins/stacks/python/chosen.c \
	plugins/stacks/python/describe.c \
	plugins/stacks/python/pytest.c \
	plugins/stacks/python/paths.c \
	plugins/stacks/python/poetry.c \
	plugins/stacks/python/python.c \
	plugins/stacks/python/python.h \
	plugins/stacks/python/sessions.c
