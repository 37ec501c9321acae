// Visual Studio Code's own test client drives `console debug`. Usage: NODE_PATH=… node check_debugger.mjs CONSOLE
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

const { DebugClient } = createRequire(import.meta.url)("@vscode/debugadapter-testsupport");
const CONSOLE = path.resolve(process.argv[2]);
const threadId = 1;

/** Starts a headless game of these files, with breakpoints in main.lua, and waits for its first stop or its end. */
async function start(context, files, { breakpoints = [], ...launch } = {}) {
  const cart = fs.mkdtempSync(path.join(os.tmpdir(), "marrow é "));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cart, name), text);
  const adapter = spawn(CONSOLE, ["debug"], { cwd: cart, stdio: ["pipe", "pipe", "inherit"] });
  context.after(() => {
    adapter.kill("SIGKILL");
    fs.rmSync(cart, { recursive: true });
  });
  const client = new DebugClient("", "", "marrow");
  client.connect(adapter.stdout, adapter.stdin);
  const game = { client, printed: [], main: path.join(cart, "main.lua") };
  client.on("output", ({ body }) => body.category === "stdout" && game.printed.push(body.output.trim()));
  client.on("exited", ({ body }) => Object.assign(game, body));

  game.after = async (request) => {
    const event = new Promise((resolve) => client.once("stopped", resolve).once("terminated", resolve));
    await client.customRequest(request, { threadId });
    const { body } = await event;
    if (!body.reason) return "ended";
    game.frames = (await client.stackTraceRequest({ threadId })).body.stackFrames;
    game.stop = body;
    return `${body.reason} at ${game.frames[0].line} in ${game.frames.at(-1).name.split(", in ")[1]}`;
  };
  game.value = async (expression, frame = 0) =>
    (await client.evaluateRequest({ expression, frameId: game.frames[frame].id })).body.result;
  game.open = async (variablesReference) => {
    const { variables } = (await client.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  };
  game.scope = async (name, frame = 0) => {
    const { scopes } = (await client.scopesRequest({ frameId: game.frames[frame].id })).body;
    return game.open(scopes.find((scope) => scope.name === name).variablesReference);
  };
  game.setBreakpoints = async (list) =>
    (await client.setBreakpointsRequest({ source: { path: game.main }, breakpoints: list })).body.breakpoints;

  await client.initializeRequest();
  await client.launchRequest({ cart, headless: true, ticks: 200, ...launch });
  game.breakpoints = await game.setBreakpoints(breakpoints);
  game.first = await game.after("configurationDone");
  return game;
}

const lua = (...lines) => ({ "main.lua": lines.join("\n") });

test("the manual's bug is found as it says", async (context) => {
  const manual = fs.readFileSync(new URL("../../docs/debugging.md", import.meta.url), "utf8");
  const game = await start(context, lua(manual.split("```lua main.lua\n")[1].split("```")[0]));
  assert.equal(game.first, "exception at 12 in tick 100");
  assert.match(game.stop.text, /the purse is empty/);
  assert.equal((await game.scope("Upvalues")).purse.value, "{coins = 0}");
  await game.setBreakpoints([{ line: 5 }]);
  assert.equal(await game.after("reverseContinue"), "breakpoint at 5 in tick 90");
  assert.equal(await game.value("price, purse.coins"), "3, 3");
  assert.equal(await game.after("stepBack"), "step at 4 in tick 90");
  assert.equal(await game.after("continue"), "breakpoint at 5 in tick 90");
  assert.equal(await game.after("continue"), "exception at 12 in tick 100");
  assert.equal(await game.after("continue"), "ended");
  assert.equal(game.exitCode, 1);
});

const COUNTER = lua(
  "local function double(n)",
  "  return n * 2",
  "end",
  "function game.update()",
  "  -- a comment",
  "  local twice = double(engine.tick)",
  "  print(twice)",
  "end",
);

test("steps go into, over and out of calls, and back across ticks", async (context) => {
  const game = await start(context, COUNTER, {
    breakpoints: [{ line: 5, condition: "engine.tick == 3" }, { line: 99 }],
  });
  assert.deepEqual(
    game.breakpoints.map(({ verified, line }) => [verified, line]),
    [
      [true, 6],
      [false, undefined],
    ],
  );
  assert.equal(game.first, "breakpoint at 6 in tick 3");
  assert.equal(game.frames[0].source.path, game.main);
  await game.setBreakpoints([]);
  const steps = [
    ["stepIn", 2, 3],
    ["stepOut", 7, 3],
    ["stepBack", 6, 3],
    ["stepBack", 8, 2],
    ["next", 6, 3],
    ["next", 7, 3],
    ["stepOut", 6, 4],
  ];
  for (const [request, line, tick] of steps) assert.equal(await game.after(request), `step at ${line} in tick ${tick}`);
  assert.equal(await game.after("reverseContinue"), "entry at 3 in tick 0");
  assert.equal(await game.after("continue"), "ended");
  assert.deepEqual(
    game.printed,
    Array.from({ length: 200 }, (_, index) => String(2 * index + 2)),
  );
  assert.equal(game.exitCode, 0);
});

test("a stack goes through coroutines, with the variables of each call", async (context) => {
  const files = lua(
    'local e = scene.spawn{name = "Zoë", position = {1, 2, 3}, state = {bag = {"key"}}}',
    "score = 7",
    "local walk = coroutine.wrap(function(speed)",
    "  local loop = setmetatable({}, {__index = error, __pairs = error, __tostring = error}) loop.again = loop",
    "  while true do",
    "    e:move(speed, 0, 0) coroutine.yield()",
    "  end",
    "end)",
    "function game.update() local pace = 0.5 walk(pace) end",
  );
  const game = await start(context, files, { breakpoints: [{ line: 6, condition: "e.x == 2" }] });
  assert.deepEqual(
    game.frames.map(({ name, line }) => [name, line]),
    [
      ["(anonymous)", 6],
      ["game.update, in tick 3", 9],
    ],
  );
  const locals = await game.scope("Locals");
  assert.deepEqual([locals.speed.value, locals.loop.value], ["0.5", "{again = {…}}"]);
  assert.equal((await game.scope("Locals", 1)).pace.value, "0.5");
  assert.deepEqual(Object.keys(await game.scope("Globals")), ["game", "score"]);
  const entity = await game.open((await game.scope("Entities")).Zoë.variablesReference);
  assert.deepEqual([entity.position.value, entity.state.value], ["{2.0, 2.0, 3.0}", "{bag = {…}}"]);
  assert.equal(await game.value("pace + score", 1), "7.5");
  await assert.rejects(game.value("speed +"), /unexpected symbol/);
  await assert.rejects(game.value("e.nothing"), /no field "nothing"/);
  await game.value("e.x = 1.5");
  assert.equal(await game.after("continue"), "breakpoint at 6 in tick 4");
});

test("an error in a coroutine, a kind or the first tick stops at its line", async (context) => {
  const nested = lua(
    "kinds.box = {init = coroutine.wrap(function()",
    "  local size = math.abs(-2)",
    "  return size .. {}",
    "end)}",
    "scene.spawn{kind = 'box'}",
  );
  const game = await start(context, nested);
  assert.equal(game.first, "exception at 3 in tick 0");
  assert.equal(await game.value("size"), "2");
  assert.equal(await game.after("stepBack"), "step at 2 in tick 0");
});

test("going back replays a scenario's inputs and sees the saves of that time", async (context) => {
  const inputs = [10, 30].flatMap((tick) => [{ tick, press: ["a"], release: ["a"] }]);
  const files = {
    ...lua(
      "function game.update() if input.pressed('a') then",
      "  save.write('s', {n = save.read('s').n + 1})",
      "end end",
    ),
    "run.json": JSON.stringify({ veduta: "scenario/1", ticks: 40, saves: { s: { n: 5 } }, inputs }),
  };
  const game = await start(context, files, { scenario: "run.json", ticks: undefined, breakpoints: [{ line: 2 }] });
  const seen = [];
  for (const request of ["continue", "reverseContinue", "continue"]) {
    seen.push([await game.after(request), await game.value("save.read('s').n")]);
  }
  const at = (tick, saved) => [`breakpoint at 2 in tick ${tick}`, saved];
  assert.deepEqual(seen, [at(30, "6"), at(10, "5"), at(30, "6")]);
});

test("an endless loop can be paused, and a long stop or expression trips no limit", async (context) => {
  const files = lua("function game.update()", "  while not done do", "    turns = 1", "  end", "end");
  const game = await start(context, files, { stopOnEntry: true, ticks: 1 });
  await game.client.continueRequest({ threadId });
  await assert.rejects(game.client.stackTraceRequest({ threadId }), /only while the game is stopped/);
  await new Promise((resolve) => setTimeout(resolve, 500));
  assert.match(await game.after("pause"), /^pause at [23] in tick 1$/);
  await assert.rejects(game.value("while true do end"), /time limit/);
  await game.value("done = true");
  assert.equal(await game.after("continue"), "ended");
  assert.equal(game.exitCode, 0);
});

test("a cart that is not there, and a condition that fails, are told", async (context) => {
  await assert.rejects(start(context, {}, { cart: "nowhere" }), /nowhere/);
  const game = await start(context, COUNTER, { breakpoints: [{ line: 7, condition: "twcie > 4" }] });
  assert.match(game.stop.text, /its condition failed.*nil/);
  await game.setBreakpoints([{ line: 7, condition: "twice = 4" }]);
  await game.after("continue");
  assert.match(game.stop.text, /its condition failed.*near '='/);
  fs.writeFileSync(game.main, `\n${COUNTER["main.lua"]}`);
  assert.match((await game.setBreakpoints([{ line: 8 }]))[0].message, /changed since the launch/);
  await assert.rejects(start(context, COUNTER, { headles: true }), /did you mean "headless"/);
});

test("going back undoes an expression's change, however long ago that was", async (context) => {
  // Each tick is slow enough for snapshots to be taken on the way.
  const files = lua("coins = 1", "function game.update()", "  local waste = ('x'):rep(2e7):upper()", "end");
  const game = await start(context, files, { breakpoints: [{ line: 3, condition: "engine.tick % 20 == 2" }] });
  await game.value("coins = 50");
  assert.deepEqual([await game.after("continue"), await game.value("coins")], ["breakpoint at 3 in tick 22", "50"]);
  assert.deepEqual([await game.after("stepBack"), await game.value("coins")], ["step at 4 in tick 21", "1"]);
  await game.value("print('asked')");
  assert.deepEqual(game.printed, ["asked"]);
});
