#!/usr/bin/env sh
# What the pre-commit framework runs. It says what to review only through its environment and the
# files that it names. Outside a commit, a review that could not be done fails.
if [ -n "$PRE_COMMIT_FROM_REF" ]; then
    if [ "$(git rev-parse "$PRE_COMMIT_TO_REF^{commit}")" != "$(git rev-parse HEAD)" ]; then
        echo "Linesman reviews what is checked out. Check $PRE_COMMIT_TO_REF out first." >&2
        exit 2
    fi
    set -- "--base=$PRE_COMMIT_FROM_REF"
elif [ -n "$GIT_INDEX_FILE" ]; then
    exec sh "$(dirname -- "$0")/review.sh"
elif [ "$#" -gt 0 ] || git diff --cached --quiet; then
    set --
else
    set -- --staged
fi
linesman=$(git config --get linesman.cli) || linesman=linesman
exec "$linesman" review --gate --no-model "$@"
