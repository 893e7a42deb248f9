#!/bin/sh
# `monban pre-push` applies the git_push guard to an agent's pushes. People's pushes pass.
# Written by `monban install git`, and taken out by `monban uninstall git`.
# Your own hook goes in pre-push.before-monban, which runs next with the same arguments and input.
refs=$(cat && echo .)
refs=${refs%.}

monban=@PROGRAM@
[ -x "$monban" ] || monban=$(command -v monban) || monban=~/.cargo/bin/monban
if [ -x "$monban" ]; then
    printf %s "$refs" | "$monban" pre-push --git-pid "$PPID" -- "$@" || exit
else
    echo "pre-push: monban is not installed, so it did not check this push." >&2
fi

[ -x "$0.before-monban" ] || exit 0
printf %s "$refs" | @EARLIER@ "$@"
