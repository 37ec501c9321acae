/* Where the watchdog gets its turn. Loops, calls and pattern matching use fuel, and it is asked when that runs out.
 * This needs no thread and no hook, and reaches finalizers, in which Lua turns hooks off. */

#define LUA_CORE

#include "ldo.h"
#include "lstate.h"

void marrow_set_watchdog(lua_State *L, MarrowWatchdog watchdog, void *data) {
  G(L)->marrow.watchdog = watchdog;
  G(L)->marrow.watchdog_data = data;
}

/* Once the time is up there is no more fuel, so whatever catches the error fails at its next loop or call. */
void marrow_check_time(lua_State *L) {
  global_State *g = G(L);
  g->marrow.fuel = g->marrow.watchdog ? g->marrow.watchdog(g->marrow.watchdog_data, L) : INT_MAX;
  if (g->marrow.fuel >= 0) return;
  if (isLua(L->ci) && L->top.p < L->ci->top.p) L->top.p = L->ci->top.p;
  /* No cart gets far enough to read the error, and no message handler is run. */
  setbfvalue(s2v(L->top.p));
  L->top.p++;
  luaD_throw(L, LUA_ERRRUN);
}

/* For Lua's libraries, which cannot see into its state. */
void marrow_use_fuel(lua_State *L) { marrow_poll(L); }
