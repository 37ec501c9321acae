/* `setjmp` for WebAssembly, which wasi-libc lacks. Clang turns these two calls into those of `setjmp.c`. */

#ifndef MARROW_SETJMP_H
#define MARROW_SETJMP_H

typedef struct JumpTarget {
  void *invocation; /* the running function that called `setjmp` */
  unsigned label;   /* which of its calls that was */
  struct {
    void *target;
    int value;
  } thrown;
} jmp_buf[1];

int setjmp(jmp_buf target) __attribute__((returns_twice));
void longjmp(jmp_buf target, int value) __attribute__((noreturn));

#endif
