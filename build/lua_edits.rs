//! Every way in which our Lua differs from the stock one. Most edits call into `runtime/script/vm/`.

use Change::{After, Before, To};

#[derive(Clone, Copy)]
pub enum Change {
    Before(&'static str),
    After(&'static str),
    To(&'static str),
}

/// A file, the number of places, the text that marks them, and what to do there.
pub const EDITS: &[(&str, usize, &str, Change)] = &[
    ("lua.h", 1, "#if defined(LUA_USER_H)", Before("#include \"marrow.h\"\n")),
    ("lstate.h", 1, "void *ud_warn;", After("MarrowState marrow;")),
    ("lstate.c", 1, "g->mainthread = L;", After("memset(&g->marrow, 0, sizeof g->marrow);")),
    //
    // identity.c: serial numbers take the place of addresses, in hashes and in text.
    ("lobject.h", 1, "Node *lastfree;", After("uint64_t serial; struct KeyOrder *order;")),
    ("lobject.h", 1, "lu_byte nupvalues;", After("uint64_t serial;")),
    ("lobject.h", 2, "unsigned short nuvalue;", After("uint64_t serial;")),
    ("lstate.h", 1, "unsigned short nci;", After("uint64_t serial;")),
    ("lstate.c", 1, "L->tt = LUA_VTHREAD;", After("L->serial = MARROW_FIRST_SERIAL;")),
    ("lgc.c", 1, "o->tt = tt;", After("marrow_init_object(L, o);")),
    ("ltable.c", 1, "hashpointer(t, o)", To("marrow_first_node(t, *marrow_serial(o))")),
    ("ltable.c", 1, "hashpointer(t, p)", To("((void)p, gnode(t, 0))")),
    ("ltable.c", 1, "hashpointer(t, f)", To("((void)f, gnode(t, 0))")),
    ("lstring.c", 1, "point2uint(str)", To("cast_uchar(*str)")),
    ("lauxlib.c", 1, "%p\", kind, lua_topointer(L, idx)", To("%s\", kind, marrow_address(L, idx)")),
    ("lstrlib.c", 1, "const void *p = lua_topointer(L, arg);", To(FORMAT_ADDRESS)),
    //
    // order.c: keys are walked in one order.
    ("lbaselib.c", 1, "{\"next\", luaB_next}", To("{\"next\", marrow_next}")),
    ("lbaselib.c", 1, "(L, luaB_next)", To("(L, marrow_next)")),
    ("lvm.c", 1, "memcpy(ra + 4, ra,", Before(STEP_WITHOUT_A_CALL)),
    ("ltable.c", 1, "#include \"lvm.h\"", After(UNRECORDED_WRITES)),
    ("ltable.c", 1, "freehash(L, t);", After("marrow_free_order(L, t);")),
    ("lgc.c", 1, "markobjectN(g, h->metatable);", After("if (h->order) marrow_mark_order(g, h, reallymarkobject);")),
    //
    // numbers.c: the same bits and the same text on every system.
    ("lstrlib.c", 5, "luaL_checknumber(L, arg)", To("marrow_one_nan(luaL_checknumber(L, arg))")),
    ("lstrlib.c", 2, "sizeof(long)", To("8")),
    ("lstrlib.c", 1, "*size = sizeof(size_t)", To("*size = 8")),
    ("lstrlib.c", 1, "fmt, sizeof(size_t)", To("fmt, 8")),
    ("lmathlib.c", 1, "time(NULL)", To("0")),
    ("lmathlib.c", 1, "(size_t)L", To("0")),
    ("lmathlib.c", 1, "if (lua_isnone(L, 1))", Before(RESEED_FROM_THE_GENERATOR)),
    //
    // watchdog.c: whatever can go on for ever uses fuel.
    ("lvm.c", 1, "startfunc:", After("marrow_poll(L);")),
    ("lvm.c", 1, "pc += GETARG_sJ(i)", Before("if (GETARG_sJ(i) < 0) marrow_poll_loop(L, ci);")),
    ("lvm.c", 1, "vmcase(OP_FORLOOP) {", After("marrow_poll_loop(L, ci);")),
    ("lvm.c", 1, "l_tforloop: {", After("marrow_poll_loop(L, ci);")),
    ("ldo.c", 1, "n = (*f)(L);", Before("G(L)->marrow.fuel -= MARROW_C_CALL_FUEL;")),
    ("ldo.c", 1, "checkstackGCp(L, 1, func);", Before("marrow_poll(L);")),
    ("lgc.c", 1, "if (!gcrunning(g))", Before("g->marrow.fuel = 0;")),
    ("lgc.c", 1, "g->gcemergency = isemergency;", After("g->marrow.fuel = 0;")),
    ("lstrlib.c", 1, "if (l_unlikely(ms->matchdepth--", Before("marrow_use_fuel(ms->L);")),
    ("lstrlib.c", 1, "if (*s == e)", Before("marrow_use_fuel(ms->L);")),
    ("lstrlib.c", 1, "lmemfind (", After("lua_State *L,")),
    ("lstrlib.c", 1, "lmemfind(", After("L,")),
    ("lstrlib.c", 1, "if (memcmp(init,", Before("marrow_use_fuel(L);")),
    (
        "ltablib.c",
        1,
        "#include \"lualib.h\"",
        After("\n#define lua_geti(L, t, i) (marrow_use_fuel(L), lua_geti(L, t, i))"),
    ),
    ("lbaselib.c", 1, "luaL_checkstack(L, 2,", Before("marrow_use_fuel(L);")),
    //
    // state.rs and snapshot.c: nothing that mlua keeps outside the heap has a say in a run.
    ("ldo.c", 1, "n = (*f)(L);", After(RAISE_A_BINDINGS_ERROR)),
    ("lgc.c", 1, "StkId o = th->stack.p;", After(MARK_REFERENCES_LAST)),
    ("lgc.c", 1, "if (!notm(tm)", After(NO_CART_CODE_WHILE_CLOSING)),
    //
    // debug.c: a stack goes on in the coroutine that resumed it.
    ("lstate.h", 1, "unsigned short nci;", After("struct lua_State *resumer;")),
    ("ldo.c", 1, "L->nCcalls = (from) ?", Before("L->resumer = from;")),
    //
    // library.c and runner.c: the library as a cart has it, with no files and no heap but Rust's.
    ("lbaselib.c", 1, "{\"dofile\", luaB_dofile},", To("")),
    ("lbaselib.c", 1, "{\"loadfile\", luaB_loadfile},", To("")),
    ("lbaselib.c", 1, "{\"print\", luaB_print},", To("")),
    ("lstrlib.c", 1, "{\"dump\", str_dump},", To("")),
    ("lauxlib.c", 1, "typedef struct LoadF", Before("#if 0\n")),
    ("lauxlib.c", 1, "typedef struct LoadS", Before("#endif\n")),
    ("lauxlib.c", 1, "lua_newstate(l_alloc, NULL)", To("NULL")),
    ("ltablib.c", 1, "{\"sort\", sort}", To("{\"sort\", marrow_sort}")),
    ("lstrlib.c", 1, "while (n-- > 1)", To("marrow_repeat(p, totallen, s, l, sep, lsep); l = 0; while (0)")),
    ("lbaselib.c", 1, "luaL_optstring(L, 3, \"bt\")", To("\"t\"")),
    ("lbaselib.c", 1, "\"__pairs\") == LUA_TNIL) {", After("luaL_checktype(L, 1, LUA_TTABLE);")),
    ("lstate.c", 1, "if (wf != NULL)", Before("G(L)->marrow.warner = L;")),
    ("lapi.c", 1, "errobj = s2v(", Before("marrow_error_to_text(L);")),
    ("lapi.c", 1, "G(L)->mainthread == L", After("|| G(L)->marrow.runner == L")),
    ("ldo.c", 1, "L != G(L)->mainthread", After("&& L != G(L)->marrow.runner")),
    ("lauxlib.c", 1, "ar.currentline > 0) {", Before("!marrow_is_prelude(ar.source) &&")),
    ("ldebug.c", 1, "if (isLua(ci)) {  /* if Lua", To("if (isLua(ci) && !marrow_runs_prelude(ci)) { /*")),
];

/// No other function gives a cart a light userdata.
const RAISE_A_BINDINGS_ERROR: &str = "if (l_unlikely(n == 2 && ttislightuserdata(s2v(L->top.p - 2)))) lua_error(L);";

const MARK_REFERENCES_LAST: &str = "if (th == g->marrow.references && g->gcstate == GCSpropagate) o = NULL;";

/// A cart's finalizers are those of tables, and mlua's those of userdata.
const NO_CART_CODE_WHILE_CLOSING: &str = "&& !((g->gcstp & GCSTPCLS) && ttistable(&v))";

const FORMAT_ADDRESS: &str = "const void *p = marrow_address(L, arg);
    checkformat(L, form, L_FMTFLAGSC, 0);
    form[strlen(form) - 1] = 's';";

const STEP_WITHOUT_A_CALL: &str = "if (marrow_loops_over_table(ra)) {
      halfProtect(marrow_loop_step(L, ra, GETARG_C(i)));
      i = *(pc++);
      goto l_tforloop;
    }";

/// `order.c` has functions of the old names, which record new keys. A table's own rehashing does not go through them.
const UNRECORDED_WRITES: &str = "
#define luaH_set marrow_table_set
#define luaH_setint marrow_table_setint
#define luaH_finishset marrow_table_finishset
#include \"table_writes.h\"";

const RESEED_FROM_THE_GENERATOR: &str = "if (lua_isnone(L, 1)) lua_pushinteger(L, I2UInt(nextrand(state->s)));";
