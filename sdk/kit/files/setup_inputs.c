/* What decides which dependencies a checkout needs. */
#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

static char *of_package(sq_pool *pool, const char *text)
{
    sq_json *package = sq_json_parse_loose(pool, text, NULL), *inputs = sq_json_new_obj(pool);
    if (!package)
        return sq_dup(pool, text);
    sq_json_take(inputs, package,
                 "dependencies devDependencies optionalDependencies peerDependencies workspaces "
                 "overrides resolutions pnpm packageManager");
    sq_json_take(inputs, sq_json_obj(package, "scripts"),
                 "preinstall install postinstall prepublish preprepare prepare postprepare");
    return sq_json_keys(pool, inputs).len ? sq_json_text(pool, inputs) : NULL;
}

static char *of_package_lock(sq_pool *pool, const char *text)
{
    sq_json *lock = sq_json_parse(pool, text, NULL);
    if (!sq_json_is_obj(lock))
        return sq_dup(pool, text);
    sq_json *own = sq_json_obj(sq_json_obj(lock, "packages"), "");
    sq_json_remove(lock, "version");
    if (own)
        sq_json_remove(own, "version");
    return sq_json_text(pool, lock);
}

/* A dependency's version shows in its checksum too, or stands after its name. */
static char *without_version(sq_pool *pool, const char *text)
{
    sq_list lines = sq_lines(pool, text);
    sq_buf out = sq_buf_new(pool);
    const char *table = "";
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = sq_trim(pool, lines.items[i]);
        if (*lines.items[i] == '[')
            table = line;
        bool listed = sq_contains(table, "dependencies");
        const char *installers =
            "?tool.uv* ?tool.setuptools* ?tool.hatch* ?tool.poetry* ?tool.tox*";
        bool tool =
            sq_starts(table, "[tool.") && !listed && !sq_path_matches_any(installers, table);
        bool version = !listed && (sq_starts(line, "version =") || sq_starts(line, "version="));
        if (*line && *line != '#' && !tool && !version)
            sq_buf_fmt(&out, "%s\n", line);
    }
    return out.data;
}

static const struct input {
    const char *patterns;
    char *(*reduce)(sq_pool *pool, const char *text);
} inputs[] = {
    {"package.json", of_package},
    {"package-lock.json npm-shrinkwrap.json", of_package_lock},
    {"pyproject.toml setup.py setup.cfg uv.lock poetry.lock Cargo.toml Cargo.lock",
     without_version},
    {"*requirements*.txt **/requirements/*.txt go.mod go.work pnpm-workspace.yaml .npmrc "
     ".yarnrc.yml Pipfile Gemfile composer.json pom.xml *.gradle *.gradle.kts *.versions.toml",
     sq_dup},
};

char *sq_setup_inputs(sq_pool *pool, const sq_json *commands, const char *path, const char *text)
{
    sq_file_kind kind = sq_file_kind_of(NULL, path);
    for (size_t i = 0; kind != SQ_FILE_TEST && i < SQ_COUNT(inputs); i++)
        if (sq_path_matches_any(inputs[i].patterns, path))
            return inputs[i].reduce(pool, text);
    bool declared = sq_path_matches_any(sq_json_str(commands, "setupFiles", ""), path);
    return kind == SQ_FILE_LOCK || declared ? sq_dup(pool, text) : NULL;
}
