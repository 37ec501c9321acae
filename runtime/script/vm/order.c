/* `next` and `pairs` in one order: numbers, strings, booleans, entities, other userdata, coroutines, and then tables
 * and functions. Objects go by age.
 *
 * A table that has been walked keeps a sorted copy of its keys. A key that is added later waits in a heap, so taking
 * the first key stays cheap, and is merged in when a walk goes further. A removed key stays until the next merge.
 * A short list needs none of this. */

#define LUA_CORE

#include "lauxlib.h"
#include "ldebug.h"
#include "lgc.h"
#include "lmem.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "lvm.h"

#include "table_writes.h"

/* The most slots that are looked through, rather than sorted. */
#define SHORT_LIST 64
#define SMALL_TABLE 16

enum { NUMBERS, STRINGS, BOOLEANS, USERDATA, COROUTINES, OTHERS };

/* The collector keeps a key's string, but not its object: an object is compared by `rank`, and never followed. */
typedef struct Key {
  Value value;
  uint64_t rank;       /* an object's serial, or a string's first eight bytes */
  uint64_t added : 48; /* the order's `additions` once it was added */
  uint64_t tag : 8;
  uint64_t group : 8;
} Key;

/* `keys` is sorted from `first` up to `sorted`, and a heap with its least key on top from there up to `count`. */
typedef struct KeyOrder {
  size_t first, sorted, count, capacity;
  size_t cursor;      /* where the key that was given last is, probably */
  uint64_t additions; /* keys added since the order was made */
  uint64_t merged;    /* `additions` at the last merge */
  Key keys[];
} KeyOrder;

#define order_size(capacity) (sizeof(KeyOrder) + (capacity) * sizeof(Key))

static TValue value_of(const Key *key) {
  TValue value = {key->value, (lu_byte)key->tag};
  return value;
}

static uint64_t first_bytes(const TString *text) {
  size_t length = tsslen(text);
  uint64_t bytes = 0;
  for (size_t i = 0; i < length && i < 8; i++) bytes |= (uint64_t)cast_uchar(getstr(text)[i]) << (56 - 8 * i);
  return bytes;
}

static Key key_of(lua_State *L, const TValue *value) {
  Key key = {value->value_, 0, 0, rawtt(value), NUMBERS};
  lua_Integer whole;
  if (ttisstring(value)) {
    key.group = STRINGS;
    key.rank = first_bytes(tsvalue(value));
  } else if (iscollectable(value)) {
    key.group = ttisfulluserdata(value) ? USERDATA : ttisthread(value) ? COROUTINES : OTHERS;
    key.rank = *marrow_serial(gcvalue(value));
  } else if (ttisfloat(value) && luaV_flttointeger(fltvalue(value), &whole, F2Ieq)) {
    key.value.i = whole;
    key.tag = LUA_VNUMINT;
  } else if (ttisboolean(value)) {
    key.group = BOOLEANS;
    key.rank = ttistrue(value);
  } else if (!ttisnumber(value)) {
    key.group = OTHERS;
    key.rank = ttislcf(value) ? marrow_builtin_serial(L, fvalue(value)) : 0;
  }
  return key;
}

static int string_precedes(const TString *a, const TString *b) {
  size_t a_length = tsslen(a), b_length = tsslen(b);
  int sign = memcmp(getstr(a), getstr(b), a_length < b_length ? a_length : b_length);
  return sign ? sign < 0 : a_length < b_length;
}

static inline int precedes(lua_State *L, const Key *a, const Key *b) {
  if (a->group != b->group) return a->group < b->group;
  if (a->rank != b->rank) return a->rank < b->rank;
  if (a->group == STRINGS) return string_precedes(gco2ts(a->value.gc), gco2ts(b->value.gc));
  if (a->group != NUMBERS) return 0;
  if (a->tag == LUA_VNUMINT && b->tag == LUA_VNUMINT) return a->value.i < b->value.i;
  TValue x = value_of(a), y = value_of(b);
  return luaV_lessthan(L, &x, &y);
}

static int is_object(const Key *key) { return key->group >= USERDATA && (key->tag & BIT_ISCOLLECTABLE); }

/* `luaH_getint` moves a hint that `#` goes by, which a walk must not. */
static const TValue *integer_slot(Table *t, lua_Integer index) {
  return l_castS2U(index) - 1u < luaH_realasize(t) ? &t->array[index - 1] : luaH_getint(t, index);
}

/* The key's value, or NULL if it has been removed. */
static inline const TValue *look_up(Table *t, const Key *key) {
  const TValue *slot;
  if (key->tag == ctb(LUA_VSHRSTR)) {
    slot = luaH_getshortstr(t, gco2ts(key->value.gc));
  } else if (key->tag == LUA_VNUMINT) {
    slot = integer_slot(t, key->value.i);
  } else if (is_object(key)) {
    Node *node = marrow_first_node(t, key->rank);
    for (; keytt(node) != key->tag || gckey(node) != key->value.gc; node += gnext(node)) {
      if (gnext(node) == 0) return NULL;
    }
    /* A newer object may have the address of one that has been collected. */
    if (isempty(gval(node)) || *marrow_serial(gckey(node)) != key->rank) return NULL;
    slot = gval(node);
  } else {
    TValue value = value_of(key);
    slot = luaH_get(t, &value);
  }
  return isempty(slot) ? NULL : slot;
}

/* Merges the sorted runs before and from `middle`. `spare` has room for the second. */
static void merge(lua_State *L, Key *keys, size_t middle, size_t count, Key *spare) {
  if (middle == 0 || middle == count || !precedes(L, &keys[middle], &keys[middle - 1])) return;
  size_t left = middle, right = count - middle;
  memcpy(spare, keys + middle, right * sizeof(Key));
  while (right > 0) {
    size_t to = left + right - 1;
    keys[to] = left > 0 && precedes(L, &spare[right - 1], &keys[left - 1]) ? keys[--left] : spare[--right];
  }
}

static void sort(lua_State *L, Key *keys, size_t count, Key *spare) {
  if (count > 8) {
    sort(L, keys, count / 2, spare);
    sort(L, keys + count / 2, count - count / 2, spare);
    merge(L, keys, count / 2, count, spare);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    Key key = keys[i];
    size_t hole = i;
    for (; hole > 0 && precedes(L, &key, &keys[hole - 1]); hole--) keys[hole] = keys[hole - 1];
    keys[hole] = key;
  }
}

/* Sorts the keys from `sorted` on, and merges them with the rest. */
static void sort_in(lua_State *L, KeyOrder *order, Key *spare) {
  sort(L, order->keys + order->sorted, order->count - order->sorted, spare);
  merge(L, order->keys, order->sorted, order->count, spare);
  order->sorted = order->count;
  order->merged = order->additions;
}

static void heap_push(lua_State *L, KeyOrder *order, Key key) {
  Key *heap = order->keys + order->sorted;
  size_t hole = order->count++ - order->sorted;
  for (; hole > 0 && precedes(L, &key, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = key;
}

static void heap_pop(lua_State *L, KeyOrder *order) {
  Key *heap = order->keys + order->sorted;
  size_t size = --order->count - order->sorted, hole = 0;
  for (size_t child = 1; child < size; hole = child, child = 2 * hole + 1) {
    if (child + 1 < size && precedes(L, &heap[child + 1], &heap[child])) child++;
    if (!precedes(L, &heap[child], &heap[size])) break;
    heap[hole] = heap[child];
  }
  heap[hole] = heap[size];
}

/* Forgets the keys that the table has lost. Allocates nothing, so the collector can call it. */
static void drop_removed(lua_State *L, Table *t) {
  KeyOrder *order = t->order;
  size_t sorted = order->sorted, count = order->count, kept = 0;
  for (size_t i = order->first; i < sorted; i++) {
    if (look_up(t, &order->keys[i])) order->keys[kept++] = order->keys[i];
  }
  order->first = 0;
  order->sorted = order->count = kept;
  for (size_t i = sorted; i < count; i++) {
    if (look_up(t, &order->keys[i])) heap_push(L, order, order->keys[i]);
  }
}

/* Leaves every key sorted, and there once. */
static void merge_added(lua_State *L, Table *t) {
  KeyOrder *order = t->order;
  Key few[SMALL_TABLE];
  size_t waiting = order->count - order->sorted, kept = 0;
  Key *spare = waiting <= SMALL_TABLE ? few : luaM_newvector(L, waiting, Key);
  drop_removed(L, t);
  sort_in(L, order, spare);
  if (spare != few) luaM_freearray(L, spare, waiting);
  for (size_t i = 0; i < order->count; i++) {
    if (kept == 0 || precedes(L, &order->keys[kept - 1], &order->keys[i])) order->keys[kept++] = order->keys[i];
  }
  order->sorted = order->count = kept;
}

/* Returns how many keys the table has, and lists them if there is a list. */
static size_t list_keys(lua_State *L, Table *t, Key *list) {
  size_t count = 0;
  TValue key;
  for (unsigned i = 0, size = luaH_realasize(t); i < size; i++) {
    if (isempty(&t->array[i])) continue;
    setivalue(&key, (lua_Integer)i + 1);
    if (list) list[count] = key_of(L, &key);
    count++;
  }
  for (int i = 0, size = allocsizenode(t); i < size; i++) {
    if (isempty(gval(gnode(t, i)))) continue;
    getnodekey(L, &key, gnode(t, i));
    if (list) list[count] = key_of(L, &key);
    count++;
  }
  return count;
}

static void resize_order(lua_State *L, Table *t, size_t capacity) {
  if (capacity > (MAX_SIZET - sizeof(KeyOrder)) / sizeof(Key)) luaM_toobig(L);
  size_t old_size = t->order ? order_size(t->order->capacity) : 0;
  t->order = luaM_saferealloc_(L, t->order, old_size, order_size(capacity));
  t->order->capacity = capacity;
}

static KeyOrder *order_of(lua_State *L, Table *t) {
  if (t->order) return t->order;
  /* The room past the keys serves the sort, and then the keys to come. */
  size_t count = list_keys(L, t, NULL), capacity = count + (count > 8 ? (count + 1) / 2 : 0);
  resize_order(L, t, capacity);
  KeyOrder *order = t->order;
  *order = (KeyOrder){.capacity = capacity};
  order->count = list_keys(L, t, order->keys);
  sort_in(L, order, order->keys + count);
  return order;
}

void marrow_free_order(lua_State *L, Table *t) {
  if (t->order) luaM_freemem(L, t->order, order_size(t->order->capacity));
}

void marrow_mark_order(global_State *g, Table *t, void (*mark)(global_State *, GCObject *)) {
  KeyOrder *order = t->order;
  /* A short string costs about what its key does, but a long one must not be kept for nothing. */
  for (size_t i = order->first; i < order->count; i++) {
    if (order->keys[i].tag == ctb(LUA_VLNGSTR) && !look_up(t, &order->keys[i])) {
      drop_removed(g->mainthread, t);
      break;
    }
  }
  for (size_t i = order->first; i < order->count; i++) {
    if (order->keys[i].group == STRINGS && iswhite(order->keys[i].value.gc)) mark(g, order->keys[i].value.gc);
  }
}

/* Writes a key that the table lacks. Making room may run the collector, so the slot is looked for afresh. */
static void add_key(lua_State *L, Table *t, const TValue *key, TValue *value) {
  if (t->order->count == t->order->capacity) {
    merge_added(L, t);
    resize_order(L, t, 2 * t->order->count + 4);
  }
  marrow_table_set(L, t, key, value);
  Key added = key_of(L, key);
  added.added = ++t->order->additions;
  heap_push(L, t->order, added);
  luaC_barrierback(L, obj2gco(t), key);
}

void luaH_finishset(lua_State *L, Table *t, const TValue *key, const TValue *slot, TValue *value) {
  if (l_unlikely(t->order != NULL) && isempty(slot) && !ttisnil(value)) {
    add_key(L, t, key, value);
  } else {
    marrow_table_finishset(L, t, key, slot, value);
  }
}

void luaH_set(lua_State *L, Table *t, const TValue *key, TValue *value) {
  luaH_finishset(L, t, key, luaH_get(t, key), value);
}

void luaH_setint(lua_State *L, Table *t, lua_Integer key, TValue *value) {
  TValue boxed;
  setivalue(&boxed, key);
  luaH_finishset(L, t, &boxed, luaH_getint(t, key), value);
}

/* A step's result goes to two slots of the stack: a key and its value, or two nils at the end. */
static void give(lua_State *L, StkId to, const Key *key, const TValue *value) {
  TValue copy = value_of(key);
  setobj2s(L, to, &copy);
  setobj2s(L, to + 1, value);
}

static void give_end(StkId to) {
  setnilvalue(s2v(to));
  setnilvalue(s2v(to + 1));
}

static void give_first(lua_State *L, Table *t, StkId to) {
  KeyOrder *order = order_of(L, t);
  const Key *keys = order->keys;
  const TValue *oldest = NULL, *waiting = NULL;
  while (order->first < order->sorted && !(oldest = look_up(t, &keys[order->first]))) order->first++;
  while (order->sorted < order->count && !(waiting = look_up(t, &keys[order->sorted]))) heap_pop(L, order);
  order->cursor = order->first;
  if (waiting && (!oldest || precedes(L, &keys[order->sorted], &keys[order->first]))) {
    give(L, to, &keys[order->sorted], waiting);
  } else if (oldest) {
    give(L, to, &keys[order->first], oldest);
  } else {
    give_end(to);
  }
}

/* Where the keys that follow `previous` begin. It need not be in the table any more. */
static inline size_t place_after(lua_State *L, const KeyOrder *order, const TValue *previous) {
  size_t low = order->first, high = order->sorted;
  if (order->cursor >= low && order->cursor < high && order->keys[order->cursor].tag == rawtt(previous)) {
    const Key *last = &order->keys[order->cursor];
    if (ttisinteger(previous) && last->value.i == ivalue(previous)) return order->cursor + 1;
    if (ttisstring(previous) && last->value.gc == gcvalue(previous)) return order->cursor + 1;
    if (is_object(last) && last->rank == *marrow_serial(gcvalue(previous))) return order->cursor + 1;
  }
  if (ttisfloat(previous) && luai_numisnan(fltvalue(previous))) luaG_runerror(L, "invalid key to 'next'");
  Key key = key_of(L, previous);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (precedes(L, &key, &order->keys[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/* Passes over the keys that came after the order had seen `additions`. */
static inline void give_next(lua_State *L, Table *t, const TValue *previous, uint64_t additions, StkId to) {
  KeyOrder *order = t->order;
  if (order->merged < additions) merge_added(L, t);
  for (size_t i = place_after(L, order, previous); i < order->sorted; i++) {
    const TValue *value = order->keys[i].added <= additions ? look_up(t, &order->keys[i]) : NULL;
    if (value) {
      order->cursor = i;
      give(L, to, &order->keys[i], value);
      return;
    }
  }
  give_end(to);
}

/* The last index of a table that can be walked with no order, or -1. */
static lua_Integer list_end(Table *t) {
  if (t->order || !isdummy(t)) return -1;
  unsigned size = luaH_realasize(t);
  if (size > SHORT_LIST && (isempty(&t->array[0]) || isempty(&t->array[size - 1]))) return -1;
  while (size > 0 && isempty(&t->array[size - 1])) size--;
  return size;
}

static inline void give_next_of_list(lua_State *L, Table *t, lua_Integer index, lua_Integer end, StkId to) {
  while (index < end) {
    const TValue *value = integer_slot(t, ++index);
    if (!isempty(value)) {
      setivalue(s2v(to), index);
      setobj2s(L, to + 1, value);
      return;
    }
  }
  give_end(to);
}

/* `next(t) == nil` is how carts ask whether a table is empty, which should not cost it an order. */
static void give_first_of_few(lua_State *L, Table *t, StkId to) {
  Key keys[SMALL_TABLE];
  size_t count = list_keys(L, t, keys), least = 0;
  for (size_t i = 1; i < count; i++) least = precedes(L, &keys[i], &keys[least]) ? i : least;
  if (count > 0) {
    give(L, to, &keys[least], look_up(t, &keys[least]));
  } else {
    give_end(to);
  }
}

static void step(lua_State *L, Table *t, const TValue *previous, StkId to) {
  lua_Integer end = list_end(t);
  if (end >= 0 && (ttisnil(previous) || (ttisinteger(previous) && ivalue(previous) >= 0))) {
    give_next_of_list(L, t, ttisnil(previous) ? 0 : ivalue(previous), end, to);
  } else if (!ttisnil(previous)) {
    give_next(L, t, previous, order_of(L, t)->additions, to);
  } else if (!t->order && luaH_realasize(t) + allocsizenode(t) <= SMALL_TABLE) {
    give_first_of_few(L, t, to);
  } else {
    give_first(L, t, to);
  }
}

int marrow_next(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 4);
  StkId table = L->top.p - 4;
  step(L, hvalue(s2v(table)), s2v(table + 1), table + 2);
  return lua_isnil(L, 4) ? 1 : 2;
}

/* A turn of `for ... in next, t`, with no call. The loop's slots are `next`, the table, the last key, a value to
 * close, and its variables. With nothing to close, that slot notes how the table stood at the start, so that the
 * loop leaves out keys that its own body adds: the order's `additions`, or the complement of a list's end. */
void marrow_loop_step(lua_State *L, StkId loop, int variables) {
  Table *t = hvalue(s2v(loop + 1));
  TValue *previous = s2v(loop + 2), *start = s2v(loop + 3);
  StkId to = loop + 4;
  if (ttisinteger(start) && ivalue(start) < 0) {
    give_next_of_list(L, t, ivalue(previous), ~ivalue(start), to);
  } else if (ttisinteger(start)) {
    give_next(L, t, previous, (uint64_t)ivalue(start), to);
  } else if (!ttisnil(start) || !ttisnil(previous)) {
    step(L, t, previous, to);
  } else {
    lua_Integer end = list_end(t);
    if (end >= 0) {
      give_next_of_list(L, t, 0, end, to);
    } else {
      give_first(L, t, to);
    }
    setivalue(start, end >= 0 ? ~end : (lua_Integer)t->order->additions);
  }
  for (int i = 2; i < variables; i++) setnilvalue(s2v(to + i));
}
