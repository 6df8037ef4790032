# shellcheck shell=bash
# The program names the candidates. Where it has none, Bash offers files.
_opscope() {
    mapfile -t COMPREPLY < <(opscope --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
    # A subcommand stands where a model may.
    if ((COMP_CWORD == 1)); then
        compopt -o filenames
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    fi
}
complete -o default -F _opscope opscope
