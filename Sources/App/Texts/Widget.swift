/// What `--shell` prints. Names pass NUL-separated, and one that begins like an option gets `./`.
enum Widget {
  static func script(for shell: Options.Shell) -> String {
    switch shell {
    case .bash: bash
    case .zsh: zsh
    case .fish: fish
    }
  }

  private static let bash: String = #"""
    picksel-widget() {
      local file picked=
      while IFS= read -r -d '' file; do
        [[ $file == [-+]* ]] && file=./$file
        printf -v picked '%s%q ' "$picked" "$file"
      done < <(eval "picksel --print0 ${PICKSEL_WIDGET_ARGS:-.}" </dev/tty)
      READLINE_LINE=${READLINE_LINE:0:READLINE_POINT}$picked${READLINE_LINE:READLINE_POINT}
      READLINE_POINT=$((READLINE_POINT + ${#picked}))
    }
    if [[ $- == *i* ]]; then
      bind -m emacs-standard -x '"\ei": picksel-widget'
      bind -m vi-insert -x '"\ei": picksel-widget'
    fi

    """#

  private static let zsh: String = #"""
    picksel-widget() {
      emulate -L zsh
      local file picked="$(eval "picksel --print0 ${PICKSEL_WIDGET_ARGS:-.}" </dev/tty)"
      for file in ${(0)picked}; do
        [[ $file == [-+]* ]] && file=./$file
        LBUFFER+="${(q)file} "
      done
      zle reset-prompt
    }
    zle -N picksel-widget
    bindkey -M emacs '\ei' picksel-widget
    bindkey -M viins '\ei' picksel-widget

    """#

  private static let fish: String = #"""
    function picksel-widget
        set -l arguments .
        test -n "$PICKSEL_WIDGET_ARGS"; and set arguments $PICKSEL_WIDGET_ARGS
        for file in (eval picksel --print0 $arguments </dev/tty | string split0)
            string match -qr -- '^[-+]' $file; and set file ./$file
            commandline -i -- (string escape -- $file)' '
        end
        commandline -f repaint
    end
    bind \ei picksel-widget
    bind -M insert \ei picksel-widget

    """#
}
