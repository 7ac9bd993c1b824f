#!/bin/sh
# Stands in for tox and nox. pipx starts them with `python -E`, which would not load our hook.
here=${0%/*}
PATH=${PATH%%"$here:"*}${PATH#*"$here:"}
program=$(command -v "${0##*/}") || exec "${0##*/}" "$@"
read -r first <"$program"
case $first in
'#!'*python*' -E')
    python=${first#??}
    exec "${python% -E}" "$program" "$@"
    ;;
esac
exec "$program" "$@"
