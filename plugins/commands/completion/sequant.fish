# Completes sequant in fish, by asking the program.
function __sequant_complete
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l word (commandline --cut-at-cursor --current-token)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    set -l settled (string match --regex -- '^--[^=]*=' "$word")
    set -l path (string replace --regex -- '^--[^=]*=' '' "$word")
    for line in ($program completion --words -- $words[2..-1] "$word" 2>/dev/null)
        switch $line
            case :files
                printf '%s\n' "$settled"(__fish_complete_path "$path")
            case :folders
                printf '%s\n' "$settled"(__fish_complete_directories "$path")
            case '*'
                printf '%s\n' $line
        end
    end
end

complete --command sequant --no-files --arguments '(__sequant_complete)'
