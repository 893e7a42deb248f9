monban_refs=$(cat)
monban=$(git config --local monban.path || :)
[ -x "$monban" ] || monban=$(command -v monban) || monban=~/.cargo/bin/monban
if [ -x "$monban" ]; then
    printf '%s\n' "$monban_refs" | "$monban" pre-push --git-pid "$PPID" -- "$@" || exit
else
    echo "pre-push: monban is not installed, so it did not check this push. / monban がインストールされていないため、この push は検査されません。" >&2
fi
# Whatever follows reads the same refs.
[ -z "$monban_refs" ] || exec <<END
$monban_refs
END
