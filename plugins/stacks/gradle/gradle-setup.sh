#!/bin/sh
# gradle-setup.sh GRADLE...: fetches all that the build depends on, so that the suite can run
# without the user's init scripts and logins. Gradle copies those into its logs and compiled
# scripts, so it gets a home that is thrown away, from which only downloads are kept.
lasting=$GRADLE_USER_HOME
passing=$(mktemp -d) && mkdir -p "$passing/caches" "$passing/init.d" "$lasting/init.d" || exit
for kept in caches/modules-2 wrapper jdks; do
    mkdir -p "$lasting/$kept" && ln -s "$lasting/$kept" "$passing/$kept" || exit
done

# The user's files are links. For a stranger's branch there are none, and the base's record serves.
record=$lasting/init.d/sequant-repositories.gradle
[ ! -e "$lasting/gradle.properties" ] || ln -s "$lasting/gradle.properties" "$passing" || exit
has_scripts=false
for script in "$lasting"/init.gradle* "$lasting"/init.d/*; do
    [ -L "$script" ] || continue
    ln -s "$script" "$passing${script#"$lasting"}" || exit
    has_scripts=true
done
if "$has_scripts"; then
    export SEQUANT_REPOSITORIES="$record"
elif [ -e "$record" ]; then
    cp "$record" "$passing/init.d" || exit
fi

GRADLE_USER_HOME=$passing "$@" --no-daemon --console=plain --quiet \
    --project-cache-dir "$passing/project" --init-script "${0%/*}/gradle-setup.gradle" \
    -Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.isolated-projects=false \
    sequantFetch >"$passing/log" 2>&1 && exit

# A refused download is followed by its causes, such as a certificate that Java does not trust.
awk '!/^ *> / { refused = 0 } /Could not (GET|HEAD)/ { refused = 1 } refused' "$passing/log" |
    grep . && exit 1
# What is wrong with the project itself is for its checks to say.
grep -q '^FAILURE: ' "$passing/log" && exit
cat "$passing/log"
exit 1
