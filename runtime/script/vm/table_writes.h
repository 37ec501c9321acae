/* Lua's own functions that write to a table, under the names that they get from `build/lua_edits.rs`. */

void marrow_table_set(lua_State *L, Table *t, const TValue *key, TValue *value);
void marrow_table_setint(lua_State *L, Table *t, lua_Integer key, TValue *value);
void marrow_table_finishset(lua_State *L, Table *t, const TValue *key, const TValue *slot, TValue *value);
