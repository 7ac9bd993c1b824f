/* What an agent needs inside the sandbox: rows for its descriptor, and more that follow from the
 * user's own settings for it. */
#ifndef SEQUANT_KIT_PROVIDERS_H
#define SEQUANT_KIT_PROVIDERS_H

#include <sequant/kit/turn.h>

#define SQ_ANTHROPIC_VARIABLES "ANTHROPIC_* AWS_BEARER_TOKEN_BEDROCK"
#define SQ_ANTHROPIC_HOSTS "api.anthropic.com console.anthropic.com platform.claude.com claude.ai"
#define SQ_OPENAI_VARIABLES "OPENAI_* AZURE_OPENAI_*"
#define SQ_OPENAI_HOSTS "api.openai.com auth.openai.com chatgpt.com"

/* For an agent that can use any provider. */
#define SQ_PROVIDER_VARIABLES                                                                      \
    SQ_ANTHROPIC_VARIABLES " " SQ_OPENAI_VARIABLES " AZURE_API_* OPENROUTER_* GEMINI_API_* "       \
                           "GOOGLE_GENERATIVE_AI_API_KEY DEEPSEEK_* GROQ_* MISTRAL_* XAI_* "       \
                           "COHERE_* OLLAMA_* LM_STUDIO_*"
#define SQ_PROVIDER_HOSTS                                                                          \
    SQ_ANTHROPIC_HOSTS " " SQ_OPENAI_HOSTS " openrouter.ai generativelanguage.googleapis.com "     \
                       "api.deepseek.com api.groq.com api.mistral.ai api.x.ai api.cohere.com"

/* Adds a row for this turn alone. */
void sq_turn_need(sq_turn *turn, sq_need need);
/* Gives a sandboxed agent this file, at `place` in its home. */
void sq_turn_home_file(sq_turn *turn, const char *place, const char *text);
/* A file of settings; "" if it cannot be read or `path` is NULL. */
SQ_NEVER_NULL const char *sq_turn_settings_text(sq_turn *turn, const char *path);

/* Lets the agent have what the user's `settings`, a text in any format, name:
 *
 *     base_url = "URL", "baseURL": "URL", --api-base URL     a host
 *     env_key = "NAME", {env:NAME}                           a variable
 *     {file:PATH}, the path of a script or of Markdown       a file to read */
void sq_turn_follow_settings(sq_turn *turn, const char *settings);

#endif
