/* The functions of the standard library that are our own. */

#include <limits.h>

#include "lauxlib.h"
#include "lualib.h"

/* `print`, which hands its line to the function that is its upvalue. */
int marrow_print(lua_State *L) {
  int count = lua_gettop(L);
  luaL_Buffer line;
  lua_pushvalue(L, lua_upvalueindex(1));
  luaL_buffinit(L, &line);
  for (int i = 1; i <= count; i++) {
    if (i > 1) luaL_addchar(&line, '\t');
    luaL_tolstring(L, i, NULL);
    luaL_addvalue(&line);
  }
  luaL_pushresult(&line);
  lua_call(L, 1, 0);
  return 0;
}

/* Fills `string.rep`'s result by doubling. One copy for each repeat takes seconds, or for an empty text for ever. */
void marrow_repeat(char *to, size_t total, const char *text, size_t length, const char *gap, size_t gap_length) {
  memcpy(to, text, length);
  if (total == length) return;
  memcpy(to + length, gap, gap_length);
  for (size_t done = length + gap_length; done < total; done *= 2) {
    memcpy(to + done, to, done < total - done ? done : total - done);
  }
}

/* `table.sort` is a stable merge sort. Lua's own picks pivots by the clock, so equal items would land anywhere. */

enum { LIST = 1, LESS, FROM, TO, SHORT_RUN = 6 };

/* Whether the value on top of the stack goes before the one under it. */
static int top_is_less(lua_State *L) {
  marrow_use_fuel(L);
  if (lua_isnil(L, LESS)) return lua_compare(L, -1, -2, LUA_OPLT);
  lua_pushvalue(L, LESS);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -4);
  lua_call(L, 2, 1);
  int is_less = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_less;
}

static void insertion_sort(lua_State *L, lua_Integer first, lua_Integer last) {
  for (lua_Integer i = first + 1; i <= last; i++) {
    lua_Integer hole = i;
    lua_rawgeti(L, FROM, i);
    for (; hole > first; hole--) {
      lua_rawgeti(L, FROM, hole - 1);
      lua_pushvalue(L, -2);
      int moves = top_is_less(L);
      lua_pop(L, moves ? 1 : 2);
      if (!moves) break;
      lua_rawseti(L, FROM, hole);
    }
    lua_rawseti(L, FROM, hole);
  }
}

/* `middle` is where the second run starts. */
static void merge(lua_State *L, lua_Integer first, lua_Integer middle, lua_Integer last) {
  lua_Integer left = first, right = middle;
  for (lua_Integer i = first; i <= last; i++) {
    lua_rawgeti(L, FROM, left);
    lua_rawgeti(L, FROM, right);
    if (right <= last && (left >= middle || top_is_less(L))) {
      lua_rawseti(L, TO, i);
      lua_pop(L, 1);
      right++;
    } else {
      lua_pop(L, 1);
      lua_rawseti(L, TO, i);
      left++;
    }
  }
}

static lua_Integer least(lua_Integer a, lua_Integer b) { return a < b ? a : b; }

int marrow_sort(lua_State *L) {
  luaL_checktype(L, LIST, LUA_TTABLE);
  lua_Integer count = luaL_len(L, LIST);
  if (count < 2) return 0;
  luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
  if (!lua_isnoneornil(L, LESS)) luaL_checktype(L, LESS, LUA_TFUNCTION);
  lua_settop(L, LESS);
  /* Sorting a copy leaves the list whole if a comparison fails. */
  lua_createtable(L, (int)count, 0);
  lua_createtable(L, count > SHORT_RUN ? (int)count : 0, 0);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_geti(L, LIST, i);
    lua_rawseti(L, FROM, i);
  }
  for (lua_Integer first = 1; first <= count; first += SHORT_RUN) {
    insertion_sort(L, first, least(first + SHORT_RUN - 1, count));
  }
  for (lua_Integer width = SHORT_RUN; width < count; width *= 2) {
    for (lua_Integer first = 1; first <= count; first += 2 * width) {
      merge(L, first, first + width, least(first + 2 * width - 1, count));
    }
    lua_insert(L, FROM);
  }
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, FROM, i);
    lua_seti(L, LIST, i);
  }
  return 0;
}

/* mlua refers to every library, so those that are not compiled need a function each. */

static int left_out(lua_State *L) { return luaL_error(L, "this library is no part of the console"); }

int luaopen_debug(lua_State *L) { return left_out(L); }
int luaopen_io(lua_State *L) { return left_out(L); }
int luaopen_os(lua_State *L) { return left_out(L); }
int luaopen_package(lua_State *L) { return left_out(L); }
void luaL_openlibs(lua_State *L) { left_out(L); }
