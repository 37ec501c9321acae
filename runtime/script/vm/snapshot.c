/* What snapshots need to know of Lua's insides. `state.rs` explains them. */

#define LUA_CORE

#include "lfunc.h"
#include "lgc.h"
#include "lobject.h"
#include "lstate.h"
#include "ltable.h"

/* The coroutine on whose stack mlua keeps its references: the only one but the main one, just after mlua starts. */
lua_State *marrow_find_references(lua_State *L) {
  global_State *g = G(L);
  for (GCObject *object = g->allgc; object; object = object->next) {
    if (object->tt == LUA_VTHREAD && gco2th(object) != g->mainthread) g->marrow.references = gco2th(object);
  }
  return g->marrow.references;
}

/* How many references mlua has been promised room for. */
int marrow_reference_room(lua_State *L) {
  const CallInfo *call = G(L)->marrow.references->ci;
  return (int)(call->top.p - call->func.p) - 1;
}

static uint64_t mix(uint64_t hash, uint64_t more) { return ((hash << 5 | hash >> 59) ^ more) * 0x9E3779B97F4A7C15u; }

static uint64_t mix_value(uint64_t hash, const TValue *value) {
  uint64_t bits = 0;
  if (ttisinteger(value)) {
    bits = (uint64_t)ivalue(value);
  } else if (ttisfloat(value)) {
    memcpy(&bits, &val_(value).n, sizeof bits);
  } else if (ttisstring(value)) {
    bits = ttisshrstring(value) ? tsvalue(value)->hash : tsvalue(value)->u.lnglen;
  } else if (iscollectable(value)) {
    bits = *marrow_serial(gcvalue(value));
  }
  return mix(hash, bits + rawtt(value));
}

static uint64_t mix_object(uint64_t hash, GCObject *object) {
  if (object->tt == LUA_VTABLE) {
    Table *t = gco2t(object);
    for (unsigned i = 0, size = luaH_realasize(t); i < size; i++) hash = mix_value(hash, &t->array[i]);
    for (int i = 0, size = allocsizenode(t); i < size; i++) hash = mix_value(hash, gval(gnode(t, i)));
  } else if (object->tt == LUA_VUPVAL) {
    hash = mix_value(hash, gco2upv(object)->v.p);
  } else if (object->tt == LUA_VTHREAD && gco2th(object) != G(gco2th(object))->marrow.references) {
    const lua_State *thread = gco2th(object);
    for (StkId slot = thread->stack.p; slot < thread->top.p; slot++) hash = mix_value(hash, s2v(slot));
  }
  return hash;
}

uint64_t marrow_fingerprint(lua_State *L) {
  const global_State *g = G(L);
  GCObject *lists[] = {g->allgc, g->finobj, g->tobefnz};
  uint64_t hash = mix(g->marrow.objects_made, gettotalbytes(g));
  for (size_t list = 0; list < sizeof lists / sizeof *lists; list++) {
    for (GCObject *object = lists[list]; object; object = object->next) {
      /* One that is waiting to be swept may point at what has been. */
      if (!isdead(g, object)) hash = mix_object(hash, object);
    }
  }
  return hash;
}
