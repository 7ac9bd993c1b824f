#include <string.h>

#include <sequant/kit/remote.h>

static size_t name_length(const char *text)
{
    size_t length =
        strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._-");
    return length > strspn(text, ".") ? length : 0;
}

bool sq_remote_is_repo(const char *name)
{
    size_t owner = name_length(name);
    size_t repo = owner && name[owner] == '/' ? name_length(name + owner + 1) : 0;
    return repo && !name[owner + 1 + repo];
}

static void read_path(sq_pool *pool, sq_remote *remote, const char *path, bool is_web)
{
    sq_list parts = sq_split(pool, path, "/");
    remote->root = remote->origin;
    if (parts.len < 2)
        return;
    char *repo = sq_fmt(pool, "%s/%s", parts.items[parts.len - 2], parts.items[parts.len - 1]);
    if (sq_ends(repo, ".git"))
        repo[strlen(repo) - strlen(".git")] = '\0';
    remote->repo = sq_remote_is_repo(repo) ? repo : NULL;
    parts.items[parts.len - 2] = NULL;
    if (is_web && parts.items[0])
        remote->root = sq_fmt(pool, "%s/%s", remote->origin, sq_join(pool, parts.items, "/"));
}

sq_remote sq_remote_parse(sq_pool *pool, const char *url)
{
    sq_remote remote = {0};
    size_t first = strcspn(url, ":/");
    if (url[first] != ':')
        return remote;
    bool has_scheme = sq_starts(url + first, "://");
    const char *scheme = has_scheme ? sq_lower(pool, sq_dup_n(pool, url, first)) : "ssh";
    const char *start = has_scheme ? url + first + strlen("://") : url;
    size_t length = has_scheme ? strcspn(start, "/") : first;
    const char *authority = sq_lower(pool, sq_dup_n(pool, start, length));
    if (strrchr(authority, '@'))
        authority = strrchr(authority, '@') + 1;
    if (!*authority || sq_eq(scheme, "file"))
        return remote;

    const char *bracket = strchr(authority, ']');
    size_t host_length = bracket ? (size_t)(bracket + 1 - authority) : strcspn(authority, ":");
    remote.host = sq_dup_n(pool, authority, host_length);
    /* The port of SSH says nothing about that of the web server. */
    bool is_web = sq_among(scheme, SQ_STRINGS("http", "https"));
    remote.origin = is_web ? sq_fmt(pool, "%s://%s", scheme, authority)
                           : sq_fmt(pool, "https://%s", remote.host);
    read_path(pool, &remote, start + length + !has_scheme, is_web);
    return remote;
}
