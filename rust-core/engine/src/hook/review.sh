#!/usr/bin/env sh
# >>> linesman: `linesman hook uninstall` removes these lines
(
    linesman=$(git config --get linesman.cli) || linesman=$(command -v linesman) || :
    if [ -s "$linesman" ]; then
        code=0
        model=--no-model
        [ "$(git config --bool linesman.model)" != true ] || model=
        "$linesman" review --staged --gate $model || code=$?
        [ "$code" -ne 0 ] || exit 0
        if [ "$code" -eq 1 ]; then
            echo 'Linesman stopped this commit. Fix the above and stage it, or use --no-verify.' >&2
            exit 1
        fi
        reason="It stopped with exit code $code."
    else
        reason='It is not on this machine. Run `linesman hook install`, or install the hook from Unity.'
    fi
    bar='!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!'
    printf '%s\n' "$bar" 'WARNING: Linesman did NOT review this commit.' "$reason" "$bar" >&2
) || exit 1
# <<< linesman
