/* What a debugger and a profiler need that Lua's own interface lacks. */

#define LUA_CORE

#include "ldebug.h"
#include "lobject.h"
#include "lstate.h"

/* The coroutine that waits for this running one, or NULL. */
lua_State *marrow_resumer(lua_State *L) { return L == G(L)->mainthread ? NULL : L->resumer; }

/* How many calls of the cart's own functions are in progress, through all the coroutines that wait for this running
 * one. */
int marrow_call_depth(lua_State *L) {
  int depth = 0;
  for (; L; L = marrow_resumer(L)) {
    for (const CallInfo *call = L->ci; call != &L->base_ci; call = call->previous) {
      const TString *source = isLua(call) ? ci_func(call)->p->source : NULL;
      depth += source && *getstr(source) == '@';
    }
  }
  return depth;
}

static int next_line_in(const Proto *function, int from, int best) {
  /* The first instruction of a function with `...` has no line event. */
  for (int pc = function->is_vararg; pc < function->sizecode; pc++) {
    int line = luaG_getfuncline(function, pc);
    if (line >= from && (best == 0 || line < best)) best = line;
  }
  for (int i = 0; i < function->sizep; i++) best = next_line_in(function->p[i], from, best);
  return best;
}

/* The first line from `from` on that has code, in the Lua function on top of the stack and all inside it; or 0. */
int marrow_next_line_of_code(lua_State *L, int from) { return next_line_in(clLvalue(s2v(L->top.p - 1))->p, from, 0); }
