stack_LTLIBRARIES += plugins/stacks/dotnet/dotnet.la
plugins_stacks_dotnet_dotnet_la_LIBADD = $(EXPAT_LIBS)
plugins_stacks_dotnet_dotnet_la_SOURCES = \
	plugins/stacks/dotnet/describe.c \
	plugins/stacks/dotnet/dotnet.c \
	plugins/stacks/dotnet/dotnet.h \
	plugins/stacks/dotnet/trx.c
