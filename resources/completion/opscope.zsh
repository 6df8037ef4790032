#compdef opscope
local -a candidates
candidates=(${(f)"$(opscope --complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a candidates
if (( CURRENT == 2 || ! $#candidates )); then
    _files
fi
