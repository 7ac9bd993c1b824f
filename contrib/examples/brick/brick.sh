#!/bin/sh
# brick.sh test [FILE...]: runs the given tests, or all in tests/. A test is a shell script.
shift
[ $# -gt 0 ] || set -- tests/*_test.sh

echo 'brick: testing'
status=0
for file; do
    if sh "$file"; then
        echo "[good] $(basename "$file" _test.sh)"
    else
        echo "[bad] $(basename "$file" _test.sh)"
        status=1
    fi
done
echo 'brick: done'
exit $status
