/* Runs the console's calls into a cart, and keeps the console out of the errors that a cart sees. */

#define LUA_CORE

#include "lauxlib.h"
#include "ldebug.h"
#include "lstate.h"

#define RUNNER "marrow.runner"
#define ERROR_TO_TEXT "marrow.error_to_text"

/* A call from C cannot be yielded across, so the runner is to a cart what the main thread would be. */
static int call_job(lua_State *L) {
  lua_call(L, lua_gettop(L) - 1, 1);
  return 1;
}

/* `run(job, ...)` gives true and the job's result, or false and its error. The job runs in a coroutine, because one
 * keeps its calls after any error, even a lack of memory, for which Lua calls no message handler. */
int marrow_run(lua_State *L) {
  MarrowState *state = &G(L)->marrow;
  int count = lua_gettop(L), results;
  if (!state->runner) {
    lua_State *made = lua_newthread(L);
    lua_setfield(L, LUA_REGISTRYINDEX, RUNNER);
    state->runner = made;
  }
  if (lua_status(state->runner) != LUA_OK) return luaL_error(L, "the cart has already failed");
  lua_pushcfunction(state->runner, call_job);
  lua_xmove(L, state->runner, count);
  lua_pushboolean(L, lua_resume(state->runner, L, count, &results) == LUA_OK);
  lua_xmove(state->runner, L, 1);
  return 2;
}

lua_State *marrow_runner(lua_State *L) { return G(L)->marrow.runner; }

lua_State *marrow_warner(lua_State *L) { return G(L)->marrow.warner; }

int marrow_runs_prelude(CallInfo *ci) {
  const TString *source = ci_func(ci)->p->source;
  return source && marrow_is_prelude(getstr(source));
}

/* mlua raises a userdata for an error of ours. A function in the registry gives its message, or nil for any other. */
void marrow_error_to_text(lua_State *L) {
  MarrowState *state = &G(L)->marrow;
  if (lua_type(L, -1) != LUA_TUSERDATA || state->is_converting_error || !lua_checkstack(L, 2)) return;
  if (lua_getfield(L, LUA_REGISTRYINDEX, ERROR_TO_TEXT) == LUA_TFUNCTION) {
    lua_pushvalue(L, -2);
    state->is_converting_error = 1;
    lua_pcall(L, 1, 1, 0);
    state->is_converting_error = 0;
  }
  lua_remove(L, lua_isnil(L, -1) ? -1 : -2);
}
