/* Finds what the word under the cursor is: a command, a flag, a flag's value or an argument. */
#include <string.h>

#include "offer.h"

/* Of several letters in one word, such as -dn, only the last can be waiting for a value. */
static const sq_json *find_flag(const typed_word *word, const char *spelled)
{
    sq_json *flags = sq_json_arr(word->command, "flags");
    if (sq_starts(spelled, "--"))
        return sq_json_find(flags, "flag", spelled + 2);
    for (const char *at = spelled + 1; *at; at++) {
        const sq_json *flag = sq_json_find(flags, "letter", (const char[]){*at, '\0'});
        if (!sq_json_is(flag, "type", "bool"))
            return at[1] ? NULL : flag;
    }
    return NULL;
}

static bool takes_value(const sq_json *flag)
{
    return flag && !sq_json_is(flag, "type", "bool");
}

static void offer_flags(const typed_word *word)
{
    sq_pool *pool = word->call->pool;
    SQ_JSON_EACH (flag, sq_json_arr(word->command, "flags")) {
        const char *name = sq_json_str(flag, "flag", ""), *help = sq_json_str(flag, "help", "");
        if (sq_json_bool(flag, "hidden", false))
            continue;
        offer(word, sq_fmt(pool, "--%s", name), help);
        if (sq_json_bool(flag, "negatable", false))
            offer(word, sq_fmt(pool, "--no-%s", name), sq_fmt(pool, "Turn --%s off.", name));
    }
    offer(word, "--help", "Show the help.");
    if (!word->command)
        offer(word, "--version", "Show the version.");
}

/* Counts the part up to `separator` as settled. */
static void settle(typed_word *word, const char *separator)
{
    word->kept = sq_fmt(word->call->pool, "%s%.*s", word->kept, (int)(separator + 1 - word->begun),
                        word->begun);
    word->begun = separator + 1;
}

static void offer_flag_value(typed_word *word, const sq_json *flag)
{
    const char *wanted = sq_json_str(flag, "argument", ""), *comma = strrchr(word->begun, ',');
    if (comma && sq_json_is(flag, "type", "list"))
        settle(word, comma);
    if (!strchr(wanted, '|')) {
        offer_values(word, sq_replace(word->call->pool, wanted, ",...", ""));
        return;
    }
    sq_list choices = sq_split(word->call->pool, wanted, "|");
    for (size_t i = 0; i < choices.len; i++)
        offer(word, choices.items[i], NULL);
}

static void offer_argument(const typed_word *word, size_t position)
{
    sq_pool *pool = word->call->pool;
    sq_list usage = sq_split(pool, sq_json_str(word->command, "arguments", ""), " []");
    if (usage.len && position >= usage.len && sq_ends(usage.items[usage.len - 1], "..."))
        position = usage.len - 1;
    if (position < usage.len)
        offer_values(word, sq_replace(pool, usage.items[position], "...", ""));
}

/* `before` holds the words between the command's name and the one under the cursor. */
static void complete_in_command(typed_word *word, const char *const *before, int count)
{
    const sq_json *waiting = NULL;
    size_t position = 0;
    bool flags_ended = false;
    for (int i = 0; i < count; i++) {
        bool is_flag = !waiting && !flags_ended && before[i][0] == '-' && before[i][1];
        position += !waiting && !is_flag;
        flags_ended |= is_flag && sq_eq(before[i], "--");
        const sq_json *flag = is_flag ? find_flag(word, before[i]) : NULL;
        waiting = takes_value(flag) ? flag : NULL;
    }
    const char *equals = strchr(word->begun, '=');
    if (waiting) {
        offer_flag_value(word, waiting);
    } else if (flags_ended || *word->begun != '-') {
        offer_argument(word, position);
    } else if (equals) {
        const char *name = sq_dup_n(word->call->pool, word->begun, (size_t)(equals - word->begun));
        settle(word, equals);
        offer_flag_value(word, find_flag(word, name));
    } else {
        offer_flags(word);
    }
}

int complete_words(sq_invocation *call)
{
    int last = call->argc - 1, name = 0;
    typed_word word = {call, NULL, "", last < 0 ? "" : call->argv[last]};
    while (name < last && (call->argv[name][0] == '-' || sq_eq(call->argv[name], "help")))
        name++;
    if (name >= last) {
        if (*word.begun == '-')
            offer_flags(&word);
        else
            offer_values(&word, "COMMAND");
        return 0;
    }
    sq_json *commands = sq_host_read(call->pool, call->host, "commands", call->err);
    word.command = sq_json_find(commands, "name", call->argv[name]);
    if (word.command)
        complete_in_command(&word, call->argv + name + 1, last - name - 1);
    return commands ? 0 : -1;
}
