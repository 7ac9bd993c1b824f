# Completes sequant in bash, by asking the program.
_sequant() {
    local words=() word previous='' line settled
    # Bash cuts --flag=value into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ${#words[@]} -gt 0 && ($word == = || $previous == =) ]]; then
            words[${#words[@]} - 1]+=$word
        else
            words+=("$word")
        fi
        previous=$word
    done
    # It replaces only what follows the equals sign.
    word=${words[${#words[@]} - 1]}
    settled=${word%"${word##*=}"}
    COMPREPLY=()
    while IFS= read -r line; do
        case $line in
        :files) compopt -o default 2>/dev/null ;;
        :folders) compopt -o dirnames 2>/dev/null ;;
        *)
            line=${line%%$'\t'*}
            printf -v line %q "${line#"$settled"}"
            COMPREPLY+=("${line//\\,/,}")
            ;;
        esac
    done < <("${1/#\~/$HOME}" completion --words -- "${words[@]}" 2>/dev/null)
}
complete -F _sequant sequant
