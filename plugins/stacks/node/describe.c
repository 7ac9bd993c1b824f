/* Node projects, under npm, pnpm, Yarn or Bun. */
#include <string.h>

#include <sequant/kit/file.h>

#include "node.h"

/* @ stands for the script's name. */
typedef struct manager {
    const char *name, *locks;
    const char *install_locked, *install_unlocked;
    const char *run, *run_everywhere;
} manager;

static const char npm_everywhere[] = "npm run @ --workspaces --if-present";

static const manager managers[] = {
    {"pnpm", "/pnpm-lock.yaml /pnpm-workspace.yaml", "pnpm install --frozen-lockfile",
     "pnpm install --no-lockfile", "pnpm run @", "pnpm --recursive --no-bail --if-present run @"},
    {"yarn", "/yarn.lock", "yarn install --frozen-lockfile", "yarn install --no-lockfile",
     "yarn run @", npm_everywhere},
    {"bun", "/bun.lock /bun.lockb", "bun install --frozen-lockfile", "bun install --no-save",
     "bun run @", "bun run --filter '*' @"},
    {"npm", "/package-lock.json /npm-shrinkwrap.json", "npm ci --no-audit --no-fund",
     "npm install --no-package-lock --no-audit --no-fund", "npm run @", npm_everywhere},
};

/* Yarn from version 2. */
static const manager berry = {
    "yarn",
    "/yarn.lock",
    "yarn install --immutable",
    "yarn install && rm yarn.lock",
    "yarn run @",
    "yarn workspaces foreach --all --topological run @",
};

static const struct runner {
    const char *name, *sign, *command;
} runners[] = {
    {"vitest", "vitest", "vitest run"}, {"jest", "jest", "jest"},      {"mocha", "mocha", "mocha"},
    {"bun", "bun test", NULL},          {"node:test", "--test", NULL},
};

static const char ignore_modules[] = " && find . -name node_modules -type d -prune -exec sh -c "
                                     "'echo \"*\" >\"$0/.gitignore\"' {} \\;";

typedef struct package {
    sq_project *project;
    sq_json *json;
    const manager *manager;
} package;

static bool corepack_has(const char *name)
{
    return sq_among(name, SQ_STRINGS("pnpm", "yarn"));
}

static bool can_run(sq_pool *pool, const manager *tool)
{
    return sq_path_which(pool, tool->name) ||
           (corepack_has(tool->name) && sq_path_which(pool, "corepack"));
}

/* Of several lockfiles, the first whose tool is here. */
static const manager *manager_by_lockfile(const sq_project *project)
{
    const manager *first = NULL;
    for (const manager *tool = managers; tool < managers + SQ_COUNT(managers); tool++) {
        if (!sq_project_find(project, tool->locks))
            continue;
        if (can_run(project->pool, tool))
            return tool;
        first = first ? first : tool;
    }
    return first ? first : &managers[SQ_COUNT(managers) - 1];
}

static const manager *manager_of(const sq_project *project, const sq_json *json)
{
    const char *declared = sq_json_str(json, "packageManager", NULL);
    const manager *found = manager_by_lockfile(project);
    for (size_t i = 0; i < SQ_COUNT(managers); i++)
        if (sq_starts(declared, managers[i].name))
            found = &managers[i];
    bool modern =
        declared ? !sq_starts(declared, "yarn@1.") : sq_project_has(project, ".yarnrc.yml");
    return sq_eq(found->name, "yarn") && modern ? &berry : found;
}

/* Corepack would take the latest, which may refuse the lockfile, or this Node. */
static const char *pnpm_for_lockfile(const sq_project *project)
{
    const char *lock = sq_project_text(project, "pnpm-lock.yaml");
    const char *format =
        sq_starts(lock, "lockfileVersion:") ? lock + strcspn(lock, "0123456789") : "";
    return sq_starts(format, "5.") ? "pnpm@7" : sq_starts(format, "6.") ? "pnpm@8" : "pnpm@10";
}

/* Node ships with Corepack, which fetches pnpm or Yarn. Returns the command that starts `name`
 * through it, or NULL if that is not the way. */
static const char *through_corepack(const package *of, const char *name)
{
    sq_project *project = of->project;
    bool declared = sq_json_str(of->json, "packageManager", NULL);
    /* An installed Yarn is version 1, which hands over only to a release in the repository. */
    bool is_too_old = declared && of->manager == &berry && sq_eq(name, "yarn") &&
                      !sq_contains(sq_project_text(project, ".yarnrc.yml"), "yarnPath");
    const char *program = sq_path_real(project->pool, sq_path_which(project->pool, name));
    bool is_installed = program && !sq_contains(program, "/corepack/");
    if (!corepack_has(name) || !sq_path_which(project->pool, "corepack") ||
        (is_installed && !is_too_old))
        return NULL;
    return sq_fmt(project->pool, "corepack %s",
                  !declared && sq_eq(name, "pnpm") ? pnpm_for_lockfile(project) : name);
}

static const char *launch(const package *of, const char *command)
{
    const char *name = of->manager->name, *launcher = through_corepack(of, name);
    return launcher && sq_starts(command, name)
               ? sq_fmt(of->project->pool, "%s%s", launcher, command + strlen(name))
               : command;
}

/* Scripts, hooks and agents call them by name. */
static void provide_managers(const package *of)
{
    sq_project *project = of->project;
    const char *scripts = sq_json_text(project->pool, sq_json_obj(of->json, "scripts"));
    for (const char *const *name = SQ_STRINGS("pnpm", "yarn"); *name; name++) {
        if (!sq_eq(of->manager->name, *name) &&
            !strstr(scripts, sq_fmt(project->pool, "%s ", *name)))
            continue;
        /* It would write the version that it chose into package.json, and ask before a download. */
        project->set(project, "COREPACK_ENABLE_AUTO_PIN", "0");
        project->set(project, "COREPACK_ENABLE_DOWNLOAD_PROMPT", "0");
        const char *launcher = through_corepack(of, *name);
        if (!launcher)
            continue;
        const char *start =
            sq_fmt(project->pool, "#!/bin/sh\nCOREPACK_ENABLE_AUTO_PIN=0 exec %s", launcher);
        project->provide(project, *name, sq_fmt(project->pool, "%s \"$@\"\n", start));
        if (sq_eq(*name, "pnpm"))
            project->provide(project, "pnpx", sq_fmt(project->pool, "%s dlx \"$@\"\n", start));
    }
}

static bool depends_on(const package *of, const char *name)
{
    return sq_json_get(sq_json_obj(of->json, "dependencies"), name) ||
           sq_json_get(sq_json_obj(of->json, "devDependencies"), name);
}

static const char *script_text(const package *of, const char *name)
{
    const char *text = sq_json_str(sq_json_obj(of->json, "scripts"), name, NULL);
    return sq_blank(text) || strstr(text, "no test specified") ? NULL : text;
}

/* The command for the first of these scripts that the package has, or that its members have. */
static const char *script(const package *of, const char *const *names)
{
    sq_project *project = of->project;
    for (const char *const *name = names; *name; name++)
        if (script_text(of, *name))
            return launch(of, sq_replace(project->pool, of->manager->run, "@", *name));
    for (const char *const *name = names; *name && project->has_members; name++)
        if (sq_project_mentions(project, "/*/**/package.json",
                                sq_fmt(project->pool, "\"%s\":", *name)))
            return launch(of, sq_replace(project->pool, of->manager->run_everywhere, "@", *name));
    return NULL;
}

static bool has_install_script(sq_pool *pool, const sq_json *json)
{
    /* With HUSKY=0, these do nothing. */
    static const char *const idle[] = {"husky", "husky install", NULL};
    for (const char *const *name =
             SQ_STRINGS("preinstall", "install", "postinstall", "prepublish", "preprepare",
                        "prepare", "postprepare", "pnpm:devPreinstall");
         *name; name++) {
        const char *text = sq_json_str(sq_json_obj(json, "scripts"), *name, NULL);
        if (!sq_blank(text) && !sq_among(sq_trim(pool, text), idle))
            return true;
    }
    return false;
}

/* The scripts of members, and of folders that are named as dependencies, run too. */
static bool install_runs_own_code(const package *of)
{
    const sq_project *project = of->project;
    const char *own = sq_project_text(project, "package.json");
    bool has_local = project->has_members || strstr(own, "\"file:") || strstr(own, "\"link:");
    for (size_t i = 0; has_local && i < project->file_count; i++) {
        const sq_project_file *file = &project->files[i];
        if (file->text && sq_eq(sq_path_name(file->path), "package.json") &&
            has_install_script(project->pool, sq_json_parse_loose(project->pool, file->text, NULL)))
            return true;
    }
    return has_install_script(project->pool, of->json) || sq_project_has(project, "binding.gyp");
}

static const char *setup(const package *of)
{
    sq_project *project = of->project;
    bool needed = project->has_members || has_install_script(project->pool, of->json);
    for (const char *const *key = SQ_STRINGS("dependencies", "devDependencies",
                                             "optionalDependencies", "peerDependencies");
         *key; key++)
        needed |= sq_json_keys(project->pool, sq_json_obj(of->json, *key)).len > 0;
    if (!needed || sq_project_has(project, "node_modules/"))
        return NULL;
    const char *lock = sq_project_find(project, of->manager->locks);
    bool locked = lock && !sq_eq(lock, "pnpm-workspace.yaml");
    bool ignored = !project->has_members && sq_project_ignores(project, "node_modules");
    /* Husky would point the user's own repository at this checkout's hooks. */
    return sq_fmt(project->pool, "%s%s%s", depends_on(of, "husky") ? "HUSKY=0 " : "",
                  launch(of, locked ? of->manager->install_locked : of->manager->install_unlocked),
                  ignored ? "" : ignore_modules);
}

static void describe_tests(const package *of)
{
    sq_project *project = of->project;
    const char *text = script_text(of, "test");
    project->test = script(of, SQ_STRINGS("test", "test:unit"));
    if (project->test) /* In that order, a failure would keep other members from being tested. */
        project->test =
            sq_replace(project->pool, project->test, "--topological", "--parallel --jobs 2");
    for (size_t i = 0; i < SQ_COUNT(runners) && !project->runner; i++) {
        const struct runner *runner = &runners[i];
        bool installed = runner->command && depends_on(of, runner->name);
        if (!installed && !sq_contains(text, runner->sign))
            continue;
        project->runner = runner->name;
        if (!project->test)
            project->test = sq_fmt(project->pool, "npx --no-install %s", runner->command);
    }
    if (!project->test && sq_eq(of->manager->name, "bun") &&
        sq_project_find(project, "*.test.*[jt]s *.spec.*[jt]s"))
        project->test = "bun test", project->runner = "bun";
    else if (!project->test && sq_project_find(project, "*.test.*js /test/*.*js"))
        project->test = "node --test", project->runner = "node:test";
}

static const char *dev_server(const package *of)
{
    const char *name = script_text(of, "dev") ? "dev" : "start", *text = script_text(of, name);
    if (!text)
        return NULL;
    const char *command = script(of, SQ_STRINGS(name));
    bool takes_flag = sq_starts(text, "vite") || sq_starts(text, "astro") || sq_starts(text, "ng ");
    if (!takes_flag || strstr(text, "--port"))
        return command;
    return sq_fmt(of->project->pool, "%s%s --port \"$PORT\"", command,
                  sq_eq(of->manager->name, "npm") ? " --" : "");
}

int node_describe(sq_project *project)
{
    sq_json *json =
        sq_json_parse_loose(project->pool, sq_project_text(project, "package.json"), NULL);
    package of = {project, json, manager_of(project, json)};
    project->package_manager = of.manager->name;
    project->has_members =
        sq_json_get(json, "workspaces") ||
        sq_contains(sq_project_text(project, "pnpm-workspace.yaml"), "packages:");
    project->setup = setup(&of);
    project->setup_ignores = install_runs_own_code(&of) ? NULL : "";
    project->build = script(&of, SQ_STRINGS("build"));
    project->lint = script(&of, SQ_STRINGS("lint"));
    project->typecheck = script(&of, SQ_STRINGS("typecheck", "type-check", "check-types"));
    if (!project->typecheck && depends_on(&of, "typescript") &&
        sq_project_has(project, "tsconfig.json"))
        project->typecheck = of.manager == &berry ? launch(&of, "yarn tsc --noEmit")
                                                  : "npx --no-install tsc --noEmit";
    project->dev = dev_server(&of);
    describe_tests(&of);
    if (!project->setup && !project->build && !project->lint && !project->test && *project->folder)
        return false; /* It only marks a folder's kind of module. */
    provide_managers(&of);
    project->search(project, "PATH", "node_modules/.bin");
    project->keep(project, "node_modules/");
    if (of.manager == &berry) {
        project->keep(project, ".yarn/");
        project->keep(project, ".pnp.*");
    }
    return true;
}
