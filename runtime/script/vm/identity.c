/* Serial numbers: what tells objects apart in place of their addresses, which differ from run to run. */

#define LUA_CORE

#include <stdio.h>

#include "lauxlib.h"
#include "lobject.h"
#include "lstate.h"

/* Rises in order of creation. Strings, upvalues and prototypes have none. */
uint64_t *marrow_serial(GCObject *object) {
  switch (object->tt) {
    case LUA_VTABLE: return &gco2t(object)->serial;
    case LUA_VLCL: return &gco2lcl(object)->serial;
    case LUA_VCCL: return &gco2ccl(object)->serial;
    case LUA_VUSERDATA: return &gco2u(object)->serial;
    case LUA_VTHREAD: return &gco2th(object)->serial;
    default: return NULL;
  }
}

void marrow_init_object(lua_State *L, GCObject *object) {
  uint64_t *serial = marrow_serial(object);
  if (serial) *serial = MARROW_FIRST_SERIAL + ++G(L)->marrow.objects_made;
  if (object->tt == LUA_VTABLE) gco2t(object)->order = NULL;
}

/* Makes a new userdata, which is no table's key yet, sort by an entity's id. */
void marrow_set_entity_id(void *userdata, uint64_t id) {
  ((Udata0 *)((char *)userdata - udatamemoffset(0)))->serial = id;
}

/* A function of the standard library is a bare pointer, and is numbered when it is first asked about. */
uint64_t marrow_builtin_serial(lua_State *L, lua_CFunction function) {
  MarrowState *state = &G(L)->marrow;
  int place = 0;
  while (place < state->builtin_count && state->builtins[place] != function) place++;
  if (place == state->builtin_count && (size_t)place < sizeof state->builtins / sizeof function) {
    state->builtins[state->builtin_count++] = function;
  }
  return (uint64_t)place;
}

/* The text of `%p`, good until the next call. It counts the values shown, so it is the same in every release. */
const char *marrow_address(lua_State *L, int index) {
  MarrowState *state = &G(L)->marrow;
  if (lua_topointer(L, index) == NULL) return "(null)";
  index = lua_absindex(L, index);
  luaL_checkstack(L, 4, NULL);
  if (!luaL_getsubtable(L, LUA_REGISTRYINDEX, "marrow.addresses")) {
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
  }
  lua_pushvalue(L, index);
  lua_rawget(L, -2);
  lua_Integer number = lua_tointeger(L, -1);
  if (number == 0) {
    number = (lua_Integer)++state->addresses_shown;
    lua_pushvalue(L, index);
    lua_pushinteger(L, number);
    lua_rawset(L, -4);
  }
  lua_pop(L, 2);
  snprintf(state->address, sizeof state->address, "0x%08llx", (unsigned long long)number);
  return state->address;
}
