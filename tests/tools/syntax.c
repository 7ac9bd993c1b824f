/* Shows what the languages make of a file, for their tests and for whoever writes a query.
 *
 *     syntax FOLDER tree FILE
 *     syntax FOLDER spans FILE TOPIC CAPTURE
 *     syntax FOLDER sites FILE
 *     syntax FOLDER switch FILE [FIRST_ID [SELECTED_CONSTANT]]    with a probe at every site
 *
 * FOLDER holds the languages' .so files. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include <sequant/kit/file.h>
#include <sequant/kit/probes.h>
#include <sequant/kit/text.h>

static const sq_language *const *load(sq_pool *pool, const char *folder)
{
    sq_list names = sq_dir_list(pool, folder);
    const sq_language **languages = sq_alloc(pool, (names.len + 1) * sizeof(sq_language *));
    size_t count = 0;
    for (const char **name = names.items; *name; name++) {
        void *library = dlopen(sq_path(pool, folder, *name), RTLD_NOW);
        const sq_plugin *(*entry)(void) = NULL;
        if (library)
            *(void **)&entry = dlsym(library, "sq_plugin_entry");
        if (entry)
            languages[count++] = (const sq_language *)entry();
    }
    return languages;
}

static const char *quoted(const sq_syntax *file, size_t start, size_t end)
{
    const char *text = sq_dup_n(file->pool, file->text + start, end - start);
    return sq_text_clip(file->pool, sq_text_line(file->pool, text), 100);
}

static int64_t number(const char *text, int64_t fallback)
{
    int64_t value;
    return text && sq_parse_int(&value, text) ? value : fallback;
}

static void show_probes(sq_syntax *file, bool as_text, char **args)
{
    sq_sites sites = sq_sites_find(file);
    const sq_site *selected = NULL;
    int id = (int)number(args[0], 1);
    SQ_EACH (site, sites) {
        site->id = id++;
        if (args[0] && site->id == number(args[1], 0))
            selected = site;
    }
    const char *text = sq_probes_write(file, sites, selected);
    if (as_text) {
        fputs(text, stdout);
        return;
    }
    SQ_EACH (site, sites)
        if (sq_site_has_probe(site))
            printf("%d\t%d\t%s\t%s\n", site->id, site->line,
                   sq_match_setting(site->forms.items[site->form], "fault"),
                   quoted(file, site->start, site->end));
}

static void show(sq_syntax *file, const char *what, char **args)
{
    if (sq_eq(what, "tree")) {
        char *tree = ts_node_string(file->root);
        puts(tree);
        free(tree);
    } else if (sq_eq(what, "spans") && args[0] && args[1]) {
        SQ_EACH (span, sq_syntax_spans(file, args[0], args[1]))
            printf("%d-%d\t%s\t%s\n", span->line, span->last_line, sq_or(span->name, "-"),
                   quoted(file, span->start, span->end));
    } else {
        show_probes(file, sq_eq(what, "switch"), args);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("Usage: syntax FOLDER tree|spans|sites|switch FILE ...\n", stderr);
        return 2;
    }
    sq_pool *pool = sq_pool_new();
    sq_error err = {0};
    sq_parser *parser = sq_parser_of(pool, load(pool, argv[1]));
    sq_syntax *file = sq_parse(parser, pool, argv[3], sq_file_text(pool, argv[3], 1 << 24, &err));
    if (file)
        show(file, argv[2], argv + 4);
    bool failed = sq_parser_check(parser, &err) < 0 || !file;
    if (failed)
        fprintf(stderr, "%s: %s\n", argv[3], *err.message ? err.message : "no language has it");
    sq_pool_free(pool);
    return failed;
}
