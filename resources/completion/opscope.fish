function __opscope_candidates
    set -l before (commandline -opc)
    set -l current (commandline -ct)
    opscope --complete $before[2..] "$current" 2>/dev/null
end
complete -c opscope -a '(__opscope_candidates)'
