if FORGE_GITEA
forge_LTLIBRARIES += plugins/forges/gitea/gitea.la
endif
plugins_forges_gitea_gitea_la_LIBADD = $(REST_LIBS)
plugins_forges_gitea_gitea_la_DEPENDENCIES = libsequant-rest.a
plugins_forges_gitea_gitea_la_SOURCES = \
	plugins/forges/gitea/gitea.c \
	plugins/forges/gitea/gitea.h \
	plugins/forges/gitea/labels.c \
	plugins/forges/gitea/reviews.c
