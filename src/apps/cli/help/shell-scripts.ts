// Each script asks kubevet for the candidates, so it never goes out of date. A line is a value, a tab and its meaning.
// A last line ":paths" asks the shell to offer paths too. Values come from a kubeconfig as well, and are never evaluated.
export const SCRIPTS: Record<string, string> = {
  bash: `_kubevet() {
  local word value words=() line=\${COMP_LINE:0:COMP_POINT}
  # Bash splits --flag=value into three words.
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do [ "$word" = = ] || words+=("$word"); done
  [ "\${line: -1}" != = ] || words+=('')
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do
    if [ "$value" = :paths ]; then compopt -o default 2>/dev/null; else COMPREPLY+=("$(printf %q "$value")"); fi
  done < <("$1" completion bash -- "\${words[@]}" 2>/dev/null)
}
complete -F _kubevet kubevet
`,
  zsh: `#compdef kubevet
_kubevet() {
  local line paths
  local -a values
  for line in \${(f)"$($words[1] completion zsh -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"}; do
    if [[ $line == :paths ]]; then paths=1; else values+=("\${\${\${line%%$'\\t'*}//\\\\/\\\\\\\\}//:/\\\\:}:\${line#*$'\\t'}"); fi
  done
  compset -P '--[^=]#='
  _describe kubevet values
  [[ -z $paths ]] || _files
  (( compstate[nmatches] ))
}
if [[ $funcstack[1] == _kubevet ]]; then _kubevet; else compdef _kubevet kubevet; fi
`,
  fish: `function __kubevet_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l flag (string match -r -- '^--[^=]*=' "$current"; or echo '')
    for line in (command $words[1] completion fish -- $words[2..] "$current" 2>/dev/null)
        if test "$line" = :paths
            printf '%s\\n' "$flag"(__fish_complete_path (string replace -r -- '^--[^=]*=' '' "$current"))
        else
            printf '%s\\n' "$flag$line"
        end
    end
end
complete -c kubevet -f -a '(__kubevet_complete)'
`,
};
