#!/bin/sh
# Stands in for go, so that `go test` names each test and never answers from its cache.
here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
if [ "${1:-}" = test ] && [ "${2:-}" != -C ]; then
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
