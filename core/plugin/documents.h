/* The documents that plugins read and patch; host.h describes each. */
#ifndef SQ_CORE_PLUGIN_DOCUMENTS_H
#define SQ_CORE_PLUGIN_DOCUMENTS_H

#include "core/plugin/core.h"

/* The host's slots. */
int sq_documents_read(const sq_host *host, const char *name, const sq_sink *document,
                      sq_error *err);
int sq_documents_patch(const sq_host *host, const char *name, const char *patch, sq_error *err);

/* One row of the "plugins" document. */
SQ_NEVER_NULL sq_json *sq_document_plugin(sq_pool *pool, sq_core *core, sq_module *module);
/* One row of the "options" document. */
SQ_NEVER_NULL sq_json *sq_document_option(sq_pool *pool, const sq_option *row, const char *owner);
/* Asks an agent where its program is. `name` is what the user called the agent. */
sq_json *sq_agent_find(sq_pool *pool, sq_core *core, sq_module *agent, const char *name,
                       sq_error *err);

#endif
