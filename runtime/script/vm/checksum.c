/* A hash of the values that a cart can reach, for comparing machines. It depends on no address, size or layout, nor on
 * how far the collector has come, so it leaves out weak tables and the stacks of coroutines. It changes nothing. */

#define LUA_CORE

#include "lobject.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "ltm.h"

/* Told of each table and function that an object refers to. The caller sees to it that each is hashed once. */
typedef struct Walk {
  void (*reach)(void *data, const GCObject *object);
  void *data;
} Walk;

static uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15u;
  return bits ^ bits >> 29;
}

static uint64_t hash_value(const TValue *value, Walk walk) {
  uint64_t bits = 0;
  if (ttisinteger(value)) {
    bits = (uint64_t)ivalue(value);
  } else if (ttisfloat(value)) {
    /* Processors make different NaNs. */
    if (!isnan(fltvalue(value))) memcpy(&bits, &val_(value).n, sizeof bits);
  } else if (ttisstring(value)) {
    bits = ttisshrstring(value) ? tsvalue(value)->hash : luaS_hash(getstr(tsvalue(value)), tsslen(tsvalue(value)), 0);
  } else if (ttistable(value) || ttisLclosure(value)) {
    walk.reach(walk.data, gcvalue(value));
  }
  return scramble(scramble(bits) + ttypetag(value));
}

/* Fields are summed, so that their order is of no account. */
static uint64_t hash_table(lua_State *L, Table *t, Walk walk) {
  if (gfasttm(G(L), t->metatable, TM_MODE)) return 0;
  if (t->metatable) walk.reach(walk.data, obj2gco(t->metatable));
  uint64_t sum = 0;
  TValue key;
  for (unsigned i = 0, size = luaH_realasize(t); i < size; i++) {
    setivalue(&key, (lua_Integer)i + 1);
    if (!isempty(&t->array[i])) sum += scramble(3 * hash_value(&key, walk) + hash_value(&t->array[i], walk));
  }
  for (int i = 0, size = allocsizenode(t); i < size; i++) {
    const Node *node = gnode(t, i);
    if (isempty(gval(node))) continue;
    getnodekey(L, &key, node);
    sum += scramble(3 * hash_value(&key, walk) + hash_value(gval(node), walk));
  }
  return scramble(sum);
}

uint64_t marrow_hash_object(lua_State *L, GCObject *object, const Walk *walk) {
  if (object->tt == LUA_VTABLE) return hash_table(L, gco2t(object), *walk);
  const LClosure *function = gco2lcl(object);
  uint64_t hash = 0;
  for (int i = 0; i < function->nupvalues; i++) hash = scramble(hash + hash_value(function->upvals[i]->v.p, *walk));
  return hash;
}

static void reach_state(const TValue *handle, Table *states, Walk walk) {
  if (ttisfulluserdata(handle)) hash_value(luaH_get(states, handle), walk);
}

/* Reaches what the weak table `states` has for the values of `handles`, which are those of the living entities. */
void marrow_reach_states(const Table *handles, Table *states, const Walk *walk) {
  for (unsigned i = 0, size = luaH_realasize(handles); i < size; i++) reach_state(&handles->array[i], states, *walk);
  for (int i = 0, size = allocsizenode(handles); i < size; i++) reach_state(gval(gnode(handles, i)), states, *walk);
}
