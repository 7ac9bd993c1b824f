/* What an agent needs in order to reach its model, as rows of its descriptor's `sandbox`. */
#ifndef SQ_AGENT_PROVIDERS_H
#define SQ_AGENT_PROVIDERS_H

#include "agent/turn.h"

/* clang-format off */
#define SQ_ANTHROPIC_NEEDS                                                                         \
    {SQ_NEED_SECRET, .names = "ANTHROPIC_* CLAUDE_CODE_* AWS_BEARER_TOKEN_BEDROCK"},               \
    {SQ_NEED_HOST, .names = "api.anthropic.com console.anthropic.com platform.claude.com claude.ai"}
#define SQ_OPENAI_NEEDS                                                                            \
    {SQ_NEED_SECRET, .names = "OPENAI_* CODEX_* !CODEX_HOME AZURE_OPENAI_*"},                      \
    {SQ_NEED_HOST, .names = "api.openai.com auth.openai.com chatgpt.com"}
/* For an agent that can use any of them. */
#define SQ_PROVIDER_NEEDS                                                                          \
    SQ_ANTHROPIC_NEEDS, SQ_OPENAI_NEEDS,                                                           \
    {SQ_NEED_SECRET, .names = "OPENROUTER_* GEMINI_API_* GOOGLE_GENERATIVE_AI_API_KEY DEEPSEEK_* " \
                              "GROQ_* MISTRAL_* XAI_* AZURE_API_* OLLAMA_* LM_STUDIO_*"},          \
    {SQ_NEED_HOST, .names = "openrouter.ai generativelanguage.googleapis.com api.deepseek.com "    \
                            "api.groq.com api.mistral.ai api.x.ai"}
/* clang-format on */

/* Adds a row for this turn alone. */
void sq_turn_need(sq_turn *turn, sq_need need);
/* Gives a sandboxed agent this file, at `place` in its home. */
void sq_turn_home_file(sq_turn *turn, const char *place, const char *text);
/* Lets it reach each base URL that `settings`, a text of the user's in any format, names. */
void sq_turn_reach_base_urls(sq_turn *turn, const char *settings);
/* Passes on each variable whose name follows `lead` in `settings`, as in env_key = "NAME". */
void sq_turn_pass_named(sq_turn *turn, const char *settings, const char *lead);
/* A file of settings; "" if it cannot be read or `path` is NULL. */
SQ_NEVER_NULL const char *sq_turn_settings_text(sq_turn *turn, const char *path);

#endif
