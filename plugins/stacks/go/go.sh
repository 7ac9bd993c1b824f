#!/bin/sh
# Stands in for go, so that `go test` names each test and never answers from its cache.
here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
case "${1:-} ${2:-}" in
"-C "* | "-C="* | "test -C"*)
    # Nothing may come before -C. A command that has no such flag ignores it here.
    GOFLAGS="$(go env GOFLAGS) -count=1" exec go "$@"
    ;;
esac
if [ "${1:-}" = test ]; then
    shift
    for word; do
        shift
        [ "$word" = -failfast ] || set -- "$@" "$word"
    done
    case " $* " in
    *" -json "*) set -- test -count=1 "$@" ;;
    *) set -- test -v -count=1 "$@" ;;
    esac
fi
exec go "$@"
