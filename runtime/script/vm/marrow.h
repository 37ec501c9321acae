/* What Marrow adds to Lua. `lua.h` includes this, and `build/lua_edits.rs` lists where each part is called from. */

#ifndef MARROW_H
#define MARROW_H

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

struct CallInfo;
struct GCObject;
struct Table;
struct global_State;
union StackValue;

/* Gives the fuel to use before it is asked again, or a negative number once the callback's time is up. */
typedef int (*MarrowWatchdog)(void *data, lua_State *L);

/* A part of Lua's global state, so it is in Lua's heap like the rest. It starts as zeros. */
typedef struct MarrowState {
  int64_t fuel;
  uint64_t objects_made;
  uint64_t addresses_shown;
  MarrowWatchdog watchdog;
  void *watchdog_data;
  lua_State *runner;
  lua_State *warner;     /* the coroutine that a warning is coming from */
  lua_State *references; /* mlua's coroutine, which never runs */
  int is_converting_error;
  int builtin_count;
  lua_CFunction builtins[192];
  char address[24];
} MarrowState;

/* identity.c */

/* The numbers below this one are the ids of entities. */
#define MARROW_FIRST_SERIAL ((uint64_t)1 << 62)
#define marrow_first_node(t, serial) gnode(t, lmod(((serial) * 0x9E3779B97F4A7C15u) >> 32, sizenode(t)))

uint64_t *marrow_serial(struct GCObject *object);
uint64_t marrow_builtin_serial(lua_State *L, lua_CFunction function);
void marrow_init_object(lua_State *L, struct GCObject *object);
const char *marrow_address(lua_State *L, int index);

/* order.c */

#define marrow_loops_over_table(ra) (ttislcf(s2v(ra)) && fvalue(s2v(ra)) == marrow_next && ttistable(s2v((ra) + 1)))

int marrow_next(lua_State *L);
void marrow_loop_step(lua_State *L, union StackValue *loop, int variables);
void marrow_free_order(lua_State *L, struct Table *t);
void marrow_mark_order(struct global_State *g, struct Table *t, void (*mark)(struct global_State *, struct GCObject *));

/* watchdog.c */

/* A C function may take far longer than a turn of a loop, which costs 1. */
#define MARROW_C_CALL_FUEL 64
#define marrow_poll(L) (l_unlikely(--G(L)->marrow.fuel < 0) ? marrow_check_time(L) : (void)0)
#define marrow_poll_loop(L, ci) (l_unlikely(--G(L)->marrow.fuel < 0) ? (savepc(L), marrow_check_time(L)) : (void)0)

void marrow_check_time(lua_State *L);
void marrow_use_fuel(lua_State *L);

/* library.c */

int marrow_sort(lua_State *L);
void marrow_repeat(char *to, size_t total, const char *text, size_t length, const char *gap, size_t gap_length);

/* runner.c */

#define marrow_is_prelude(source) (strcmp(source, "=marrow") == 0)

int marrow_runs_prelude(struct CallInfo *ci);
void marrow_error_to_text(lua_State *L);

/* numbers.c, and maths.rs: C libraries differ in the last bit of a function, in NaN's sign and in `%a`. */

double marrow_one_nan(double x);
int marrow_hex_float(char *to, size_t size, const char *format, double x);

#undef lua_number2str
#undef lua_number2strx
#define lua_number2str(to, size, x) snprintf(to, size, LUA_NUMBER_FMT, marrow_one_nan(x))
#define lua_number2strx(L, to, size, format, x) ((void)L, marrow_hex_float(to, size, format, x))

double marrow_sin(double), marrow_cos(double), marrow_tan(double), marrow_asin(double), marrow_acos(double);
double marrow_sinh(double), marrow_cosh(double), marrow_tanh(double), marrow_exp(double), marrow_sqrt(double);
double marrow_log(double), marrow_log2(double), marrow_log10(double);
double marrow_atan2(double, double), marrow_pow(double, double), marrow_fmod(double, double);
double marrow_ldexp(double, int), marrow_frexp(double, int *);

#define sin(x) marrow_sin(x)
#define cos(x) marrow_cos(x)
#define tan(x) marrow_tan(x)
#define asin(x) marrow_asin(x)
#define acos(x) marrow_acos(x)
#define sinh(x) marrow_sinh(x)
#define cosh(x) marrow_cosh(x)
#define tanh(x) marrow_tanh(x)
#define exp(x) marrow_exp(x)
#define sqrt(x) marrow_sqrt(x)
#define log(x) marrow_log(x)
#define log2(x) marrow_log2(x)
#define log10(x) marrow_log10(x)
#define atan2(y, x) marrow_atan2(y, x)
#define pow(x, y) marrow_pow(x, y)
#define fmod(x, y) marrow_fmod(x, y)
#define ldexp(x, exponent) marrow_ldexp(x, exponent)
#define frexp(x, exponent) marrow_frexp(x, exponent)

/* A window system may set the locale, which would change letters and their order. These stay with ASCII. */

#define MARROW_IS_BETWEEN(c, first, last) ((unsigned)((c) - (first)) <= (unsigned)((last) - (first)))

static inline int marrow_isalpha(int c) { return MARROW_IS_BETWEEN(c | 32, 'a', 'z'); }
static inline int marrow_isalnum(int c) { return marrow_isalpha(c) || MARROW_IS_BETWEEN(c, '0', '9'); }
static inline int marrow_iscntrl(int c) { return c < ' ' || c == 127; }
static inline int marrow_isspace(int c) { return c == ' ' || MARROW_IS_BETWEEN(c, '\t', '\r'); }
static inline int marrow_ispunct(int c) { return MARROW_IS_BETWEEN(c, '!', '~') && !marrow_isalnum(c); }
static inline int marrow_tolower(int c) { return marrow_isalpha(c) ? c | 32 : c; }
static inline int marrow_toupper(int c) { return marrow_isalpha(c) ? c & ~32 : c; }

#undef isalpha
#undef isalnum
#undef iscntrl
#undef isgraph
#undef islower
#undef ispunct
#undef isspace
#undef isupper
#undef tolower
#undef toupper
#undef lua_getlocaledecpoint
#define isalpha(c) marrow_isalpha(c)
#define isalnum(c) marrow_isalnum(c)
#define iscntrl(c) marrow_iscntrl(c)
#define isgraph(c) MARROW_IS_BETWEEN(c, '!', '~')
#define islower(c) MARROW_IS_BETWEEN(c, 'a', 'z')
#define ispunct(c) marrow_ispunct(c)
#define isspace(c) marrow_isspace(c)
#define isupper(c) MARROW_IS_BETWEEN(c, 'A', 'Z')
#define tolower(c) marrow_tolower(c)
#define toupper(c) marrow_toupper(c)
#define strcoll(a, b) strcmp(a, b)
#define lua_getlocaledecpoint() '.'

/* Stock Lua seeds its string hashes from addresses and the time. */
#define luai_makeseed(L) 0x6D617272u

#endif
