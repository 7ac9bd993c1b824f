#include "core/cli/flags.h"

#include <string.h>

#include "core/cli/commands.h"
#include "core/compat/old_tool.h"
#include "core/plugin/loader.h"

/* The cheapest to load first. */
static const uint32_t kinds_with_flags[] = {SQ_KIND_RENDERER, SQ_KIND_AGENT, SQ_KIND_PHASE,
                                            SQ_KIND_FORGE};

static void add_rows(sq_flag_set *set, sq_pool *pool, const sq_option *rows)
{
    for (; rows && rows->key; rows++) {
        bool taken = !rows->flag;
        for (size_t i = 0; i < set->count && !taken; i++)
            taken = sq_eq(sq_option_flag(set->rows[i]), sq_option_flag(rows)) &&
                    !sq_eq(set->rows[i]->key, rows->key);
        if (taken)
            continue;
        set->rows = sq_resize(pool, set->rows, (set->count + 1) * sizeof(sq_option *));
        set->rows[set->count++] = rows;
    }
}

sq_flag_set sq_flags_of(sq_core *core, const sq_command *command)
{
    sq_flag_set set = {0};
    add_rows(&set, core->pool, command->head.options);
    if (command->traits & SQ_COMMAND_RUNS) {
        add_rows(&set, core->pool, sq_pipeline_options);
        add_rows(&set, core->pool, sq_old_options);
    }
    add_rows(&set, core->pool, sq_global_options);
    return set;
}

bool sq_flags_widen(sq_flag_set *set, sq_core *core, const sq_command *command)
{
    if (!(command->traits & SQ_COMMAND_RUNS) || set->next_kind == SQ_COUNT(kinds_with_flags))
        return false;
    for (sq_module *module = sq_plugins_load_all(core, kinds_with_flags[set->next_kind++]); module;
         module = module->next)
        add_rows(set, core->pool, module->as.head.options);
    return true;
}

typedef struct parser {
    sq_core *core;
    const sq_command *command;
    sq_flag_set set;
    char *const *next; /* the arguments that are still to be read */
    sq_error *err;
} parser;

static bool spells(const sq_option *row, const char *word)
{
    if (word[1] != '-')
        return word[1] == sq_option_letter(row);
    return sq_eq(word + 2, sq_option_flag(row)) ||
           ((row->traits & SQ_OPTION_NEGATABLE) && sq_starts(word, "--no-") &&
            sq_eq(word + 5, sq_option_flag(row)));
}

static const sq_option *find_row(parser *p, const char *word)
{
    sq_pool *pool = p->core->pool;
    sq_list known = sq_list_new(pool);
    for (size_t i = 0; i < p->set.count || sq_flags_widen(&p->set, p->core, p->command);) {
        if (i == p->set.count)
            continue;
        const sq_option *row = p->set.rows[i++];
        if (spells(row, word))
            return row;
        sq_list_add(&known, sq_fmt(pool, "--%s", sq_option_flag(row)));
        if (row->traits & SQ_OPTION_NEGATABLE)
            sq_list_add(&known, sq_fmt(pool, "--no-%s", sq_option_flag(row)));
    }
    const char *closest = word[1] == '-' ? sq_closest(word, known.items) : NULL;
    return sq_fail_null(p->err, SQ_EINPUT, "unknown flag '%s'%s; see 'sequant %s --help'", word,
                        closest ? sq_fmt(pool, " (did you mean '%s'?)", closest) : "",
                        p->command->head.name);
}

/* `text` is a value that was joined to the flag, or NULL. */
static int take_flag(parser *p, const sq_option *row, const char *word, const char *text)
{
    sq_pool *pool = p->core->pool;
    if (row->type == SQ_OPTION_BOOL && text)
        return sq_fail(p->err, SQ_EINPUT, "%s takes no value", word);
    if (row->type == SQ_OPTION_BOOL)
        text = word[1] == '-' && !sq_eq(word + 2, sq_option_flag(row)) ? "false" : "true";
    if (!text && (!*p->next || sq_starts(*p->next, "--")))
        return sq_fail(p->err, SQ_EINPUT, "%s needs a value: %s", word,
                       row->argument ? row->argument : "VALUE");
    sq_json *value = sq_option_parse(pool, row, text ? text : *p->next++, p->err);
    if (!value) {
        sq_error_wrap(p->err, "%s", word);
        return -1;
    }
    if (row->traits & SQ_OPTION_INERT)
        sq_say(&p->core->host, "warning", "%s", sq_option_inert_notice(pool, row, word));
    sq_json *flags = p->core->settings.flags;
    if (row->type == SQ_OPTION_LIST)
        sq_json_push_all(sq_json_need_arr(flags, row->key), value);
    else
        sq_json_set(flags, row->key, value);
    return 0;
}

static int take_long(parser *p, const char *argument)
{
    const char *equals = strchr(argument, '=');
    const char *word = sq_dup_n(p->core->pool, argument, strcspn(argument, "="));
    const sq_option *row = find_row(p, word);
    return row ? take_flag(p, row, word, equals ? equals + 1 : NULL) : -1;
}

/* Such as -v, -dv or -n5. */
static int take_letters(parser *p, const char *letters)
{
    for (; *letters; letters++) {
        const char word[] = {'-', *letters, '\0'};
        const sq_option *row = find_row(p, word);
        bool joined = row && row->type != SQ_OPTION_BOOL && letters[1];
        if (!row || take_flag(p, row, word, joined ? letters + 1 : NULL) < 0)
            return -1;
        if (joined)
            break;
    }
    return 0;
}

int sq_flags_parse(sq_list *rest, sq_core *core, const sq_command *command, char *const *argv,
                   sq_error *err)
{
    parser p = {core, command, sq_flags_of(core, command), argv, err};
    for (bool flags_ended = false; *p.next;) {
        const char *argument = *p.next++;
        bool is_flag =
            !flags_ended && argument[0] == '-' && argument[1] && !strchr("0123456789", argument[1]);
        if (!is_flag)
            sq_list_add(rest, argument);
        else if (sq_eq(argument, "--"))
            flags_ended = true;
        else if ((argument[1] == '-' ? take_long(&p, argument) : take_letters(&p, argument + 1)) <
                 0)
            return -1;
    }
    return 0;
}
