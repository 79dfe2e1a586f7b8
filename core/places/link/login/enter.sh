# Defines `enter <shell> <stdin>`. Version managers such as mise wait for the first prompt, so its hooks are run.
# Commands are arguments, which stay out of the history. csh takes no option beside `-l`, which makes it interactive.
# Every shell reads this alike.
hop="exec /bin/sh -c 'eval \"\$SANDBAY_REPORT\"'"
enter() {
  case $1 in
    *csh) echo "unset savehist; $hop" | "$1" -l; return ;;
    *bash) hooks='for hook in "${PROMPT_COMMAND[@]}"; do eval "$hook"; done;'
      grep -qs bashrc ~/.bash_profile ~/.bash_login ~/.profile || hooks="[ ! -r ~/.bashrc ] || . ~/.bashrc; $hooks" ;;
    *zsh) hooks='for hook in $precmd_functions; do $hook; done;' ;;
    *fish) hooks='emit fish_prompt;' ;;
    *) hooks= ;;
  esac
  echo "$2" | "$1" -l -i -c "$hooks $hop"
}
