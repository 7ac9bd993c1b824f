#!/bin/sh
# maven-setup.sh MAVEN...: fetches all that `mvn test` will need, so that the suite can run without
# the user's settings. Only a build shows what that is. So this builds a copy, and runs no test.
copy=$(mktemp -d) && cp -R . "$copy/project" && cd "$copy/project" || exit

# Maven uses a download only for the repository that it came from, unless it has no note of that.
"$@" --batch-mode --quiet --fail-never \
    -Daether.enhancedLocalRepository.trackingFilename=_fetched.repositories \
    -Daether.lrm.enhanced.trackingFilename=_fetched.repositories \
    -Dmaven.compiler.failOnError=false -Dmaven.test.failure.ignore=true \
    '-Dtest=*Test*#noSuchTest' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false \
    test >"$copy/log" 2>&1
status=$?

# A range of versions is resolved from a list, whose name holds the repository's too.
find "$HOME/.m2/repository" -name 'maven-metadata-*.xml' ! -name maven-metadata-local.xml \
    -exec sh -c 'for list; do grep -q "<snapshot>" "$list" ||
        cp "$list" "${list%/*}/maven-metadata-local.xml"; done' sh {} + 2>/dev/null

# What is wrong with the project itself is for its checks to say.
if grep -E '\[(ERROR|FATAL)\].*Could not transfer' "$copy/log"; then
    exit 1
elif [ "$status" != 0 ] && ! grep -q '\[ERROR\]' "$copy/log"; then
    cat "$copy/log"
    exit "$status"
fi
