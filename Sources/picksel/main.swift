import App
import Host

// Nothing is buffered, and threads may still be blocked on a pipe or a mount, so there is nothing to wind down.
Environment.exit(status: runPicksel())
