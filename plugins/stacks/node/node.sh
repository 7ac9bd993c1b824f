#!/bin/sh
# Stands in for node: adds our reporter to `node --test`, and our hook to any other use, even where
# a script has replaced NODE_OPTIONS.
here=${0%/*}
hooks=${here%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
hook="--require \"$hooks/node-hook.cjs\""
NODE_OPTIONS=${NODE_OPTIONS:-}
case $NODE_OPTIONS in
*"$hook"*) NODE_OPTIONS=${NODE_OPTIONS%%"$hook"*}${NODE_OPTIONS#*"$hook"} ;;
esac

case " $* " in
*" --test "*)
    case $(node --version) in
    v1[0-8].*) ;; # These have no reporters, and print TAP.
    *)
        # Each reporter needs a destination, once there are two.
        case " $NODE_OPTIONS $* " in
        *" --test-reporter-destination"*) ;;
        *" --test-reporter"*) set -- --test-reporter-destination=stdout "$@" ;;
        *) set -- --test-reporter=tap --test-reporter-destination=stdout "$@" ;;
        esac
        set -- --test-reporter="$hooks/node-reporter.cjs" --test-reporter-destination=stdout "$@"
        ;;
    esac
    ;;
*) export NODE_OPTIONS="$hook $NODE_OPTIONS" ;;
esac
exec node "$@"
