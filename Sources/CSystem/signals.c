#define _GNU_SOURCE
#include "CSystem.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static int signal_pipe = -1;

static void forward(int number) {
  int saved = errno;
  unsigned char byte = (unsigned char)number;
  (void)!write(signal_pipe, &byte, 1);
  errno = saved;
}

void picksel_forward_signal(int number, int descriptor) {
  struct sigaction action = {.sa_handler = forward, .sa_flags = SA_RESTART};
  signal_pipe = descriptor;
  sigaction(number, &action, NULL);
}

static void do_nothing(int number) { (void)number; }

void picksel_interrupt(pthread_t thread) {
  sigaction(SIGURG, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
  pthread_kill(thread, SIGURG);
}

static volatile sig_atomic_t terminal = -1;
static struct termios settings;
static char reset_sequence[512];

static void crashed(int number) {
  static const char message[] = "picksel: crashed; this is a bug\n";
  if (terminal >= 0) {
    fcntl(terminal, F_SETFL, fcntl(terminal, F_GETFL) & ~O_NONBLOCK);
    (void)!write(terminal, reset_sequence, strlen(reset_sequence));
    tcsetattr(terminal, TCSAFLUSH, &settings);
  }
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  raise(number);
}

void picksel_guard_terminal(int descriptor, const char *reset) {
  // A stack overflow leaves no room for the handler on the usual stack.
  static char spare_stack[65536];
  static const int fatal[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
  stack_t stack = {.ss_sp = spare_stack, .ss_size = sizeof spare_stack};
  struct sigaction action = {.sa_handler = crashed, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)};
  strncpy(reset_sequence, reset, sizeof reset_sequence - 1);
  tcgetattr(descriptor, &settings);
  terminal = descriptor;
  sigaltstack(&stack, NULL);
  for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}

void picksel_release_terminal(void) { terminal = -1; }
