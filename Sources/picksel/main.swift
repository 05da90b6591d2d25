import App
import Glibc

// Nothing is buffered, and threads may still be blocked on a pipe or a mount, so there is nothing to wind down.
_exit(runPicksel())
