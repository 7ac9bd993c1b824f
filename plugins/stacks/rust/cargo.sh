#!/bin/sh
# Stands in for cargo, so that `cargo test` names each test and runs every target.
here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
case " $* " in
" test "* | " t "* | " +"*" test "* | " -q test "* | " --quiet test "*)
    added=
    for word; do
        shift
        case $word in
        -q | --quiet | --no-fail-fast) ;;
        *) set -- "$@" "$word" ;;
        esac
        case $added$word in
        test | t) set -- "$@" --no-fail-fast && added=yes ;;
        esac
    done
    ;;
esac
exec cargo "$@"
