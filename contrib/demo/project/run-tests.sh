#!/bin/sh
# Runs each tests/*_test.sh, and reports in TAP.
count=0 status=0
for test in tests/*_test.sh; do
    count=$((count + 1))
    sh "$test" || { printf 'not ' && status=1; }
    echo "ok $count - $test"
done
echo "1..$count"
exit $status
