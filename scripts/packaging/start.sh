#!/bin/sh
# Starts the monban that this user has. The copy that `monban install` keeps comes first, because npm's needs Node.
for program in "$HOME/.local/share/monban/bin/monban" "${LOCALAPPDATA:-$HOME}/monban/bin/monban.exe" \
    monban "$HOME/.cargo/bin/monban" "$HOME/.local/bin/monban" /opt/homebrew/bin/monban; do
    command -v "$program" >/dev/null && exec "$program" "$@"
done
echo "The monban plugin is on, but monban is not installed. Install it, or turn the plugin off." >&2
exit 1
