# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# zsh complete.zsh FOLDER LINE...: types each line and a tab into a real zsh that has the completions
# in FOLDER, and prints "LINE|MATCHES". Anything that the completion complains of is a match too.
zmodload zsh/zpty
export COMPLETIONS=$1 MATCHES=$PWD/matches TERM=dumb
shift

cat >setup.zsh <<'EOF'
fpath=( $COMPLETIONS $fpath )
autoload -U compinit && compinit -u -D
compadd() {
  local -a found
  if (( ! ${@[(I)-[ADO]*]} )); then
    builtin compadd -O found "$@"
    print -rl -- $found >>$MATCHES
  fi
  builtin compadd "$@"
}
record() { _main_complete 2>>$MATCHES; compstate[list]= compstate[insert]= }
zle -C record complete-word record
finish() { zle record; BUFFER=; print "<$(( ++done ))>" }
zle -N finish
bindkey '^I' finish
print "<$(( done = 0 ))>"
EOF

zpty shell zsh -f -i
zpty -w shell 'source ./setup.zsh'
zpty -r shell screen '*<0>*'
for line; do
  : >$MATCHES
  zpty -w -n shell "$line"$'\t'
  zpty -r shell screen "*<$(( ++typed ))>*"
  print -r -- "$line|${(j: :)${(@uo)${(f)"$(<$MATCHES)"}:#}}"
done
zpty -d shell
