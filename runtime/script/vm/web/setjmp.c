/* What clang's `-wasm-enable-sjlj` calls. A jump is a WebAssembly exception, which each `setjmp` on its way tests. */

#include "setjmp.h"

enum { LONGJMP_TAG = 1 };

void __wasm_setjmp(struct JumpTarget *target, unsigned label, void *invocation) {
  target->invocation = invocation;
  target->label = label;
}

unsigned __wasm_setjmp_test(const struct JumpTarget *target, const void *invocation) {
  return target->invocation == invocation ? target->label : 0;
}

void __wasm_longjmp(struct JumpTarget *target, int value) {
  target->thrown.target = target;
  target->thrown.value = value ? value : 1;
  __builtin_wasm_throw(LONGJMP_TAG, &target->thrown);
}
