#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>

#include <sequant/kit/disk.h>
#include <sequant/kit/str.h>

enum { NO_ROOM = 64 << 10, LITTLE_ROOM = 256 << 20 };

bool sq_disk_is_blamed(const char *text)
{
    static const int causes[] = {ENOSPC, EDQUOT, EIO, EROFS};
    for (size_t i = 0; i < SQ_COUNT(causes); i++)
        if (sq_contains(text, strerror(causes[i])))
            return true;
    return sq_contains(text, "Out of diskspace"); /* git's */
}

/* A test may print those words on purpose, and a build tool removes what it could not finish. */
bool sq_disk_ran_out(const char *folder, const char *output)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) < 0 || !disk.f_blocks)
        return false;
    double room = (double)disk.f_bavail * (double)disk.f_frsize;
    return room < NO_ROOM || (room < LITTLE_ROOM && sq_disk_is_blamed(output));
}
