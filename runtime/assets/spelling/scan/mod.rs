//! Reads one script into the [`ScriptIndex`], in one pass over its tokens.
//!
//! It builds no syntax tree. For each open bracket or block it keeps the path of the expression being read, which is
//! the callee when `(` comes next, and the target when `=` does.

mod assignments;
mod strings;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Category;
use super::built::Building;
use super::index::{ScriptIndex, Site, Target};
use super::lexer::Token::{self, Name, Symbol, Text};
use super::lexer::tokens;
use super::roles::{self, Role};
use super::variables::Variable;
use assignments::CopyUse;

/// Lua refuses deeper nesting.
const DEEPEST: usize = 200;
/// No rule looks further back along a path.
const LONGEST_PATH: usize = 8;
const KEYWORDS: [&str; 16] = [
    "and", "break", "else", "elseif", "false", "for", "goto", "in", "local", "nil", "not", "or", "return", "then",
    "true", "while",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Nesting {
    #[default]
    Block,
    /// A function, up to the end of its name.
    Header,
    /// Arguments, parameters or a grouped expression.
    Parentheses,
    Table,
    Index,
}

/// One open block or bracket.
#[derive(Default)]
struct Scope<'a> {
    nesting: Nesting,
    /// The function whose arguments this is, or is among.
    callee: Vec<&'a str>,
    /// What a table is assigned to.
    target: Vec<&'a str>,
    commas: usize,
    path: Vec<&'a str>,
    /// In a statement, the paths before each comma. From its `=` on, those that wait for a value, last first.
    targets: Vec<Vec<&'a str>>,
    is_assigning: bool,
    /// The expression being read starts with a string that more is joined to.
    has_prefix: bool,
    /// In a list of parameters, whether the first is an entity.
    takes_entity: Option<bool>,
    /// The number of each declaration in this block.
    locals: FxHashMap<&'a str, usize>,
}

struct Scanner<'a> {
    index: &'a mut ScriptIndex,
    site: Site,
    scope: Scope<'a>,
    outer: Vec<Scope<'a>>,
    previous: Token<'a>,
    /// Of the expression that the next token starts.
    role: Option<Role>,
    /// Whose field that expression is compared with or assigned to.
    owner: Option<Variable>,
    /// The `local` or `for` whose names are being read.
    declaring: Option<&'a str>,
    /// The target of the latest `=`.
    assigned: Vec<&'a str>,
    /// The last variable of the latest `for … in`, and that of the latest loop over `anim_events` in this function.
    loop_variable: Option<&'a str>,
    event_variable: Option<&'a str>,
    /// On the current line.
    copy_uses: Vec<CopyUse<'a>>,
}

pub fn scan(index: &mut ScriptIndex, file: &str, source: &str) {
    let mut scanner = Scanner {
        index,
        site: Site { file: Arc::from(file), line: 1 },
        scope: Scope::default(),
        outer: Vec::new(),
        previous: Symbol(";"),
        role: None,
        owner: None,
        declaring: None,
        assigned: Vec::new(),
        loop_variable: None,
        event_variable: None,
        copy_uses: Vec::new(),
    };
    let mut tokens = tokens(source).peekable();
    while let Some((token, line)) = tokens.next().filter(|_| scanner.outer.len() <= DEEPEST) {
        if line != scanner.site.line {
            scanner.end_line();
            scanner.site.line = line;
        }
        scanner.take(token, tokens.peek().map_or(Symbol(";"), |&(next, _)| next));
        scanner.previous = token;
    }
    scanner.end_line();
}

fn extend<'a>(path: &mut Vec<&'a str>, step: &'a str) {
    if path.len() == LONGEST_PATH {
        path.remove(0);
    }
    path.push(step);
}

/// Within a statement, a name never comes straight after a whole expression.
fn starts_statement(previous: Token, token: Token) -> bool {
    let ends_expression = match previous {
        Name(name) => !matches!(name, "and" | "or" | "not"),
        Symbol(symbol) => matches!(symbol, ")" | "]" | "}" | "..." | ";"),
        Text(_) | Token::Number => true,
    };
    ends_expression && matches!(token, Name(name) if !matches!(name, "and" | "or"))
}

impl<'a> Scanner<'a> {
    fn take(&mut self, token: Token<'a>, next: Token<'a>) {
        let role = self.role.take();
        self.follow_variables(token);
        self.follow_joins(token, next);
        if let Some(Role::Defines(category)) = role.filter(|_| !matches!(token, Text(_) | Symbol("}"))) {
            self.index.computed.insert(category);
        }
        if starts_statement(self.previous, token) {
            (self.scope.targets, self.scope.is_assigning) = (Vec::new(), false);
        }
        match token {
            Text(text) => self.text(text, role, next),
            Name("function") => {
                if let (Name("local"), Name(name)) = (self.previous, next) {
                    self.index.locals.insert(name.into());
                }
                (self.scope.path, self.event_variable) = (Vec::new(), None);
                self.open(Scope { nesting: Nesting::Header, ..Scope::default() });
            }
            Name("if" | "do" | "repeat") => {
                self.loop_variable = None;
                self.open(Scope::default());
            }
            Name("end" | "until") => {
                self.close();
                self.scope.path.clear();
            }
            Name(keyword) if KEYWORDS.contains(&keyword) => {
                self.loop_variable = self.scope.path.pop().filter(|_| keyword == "in");
                self.scope.path.clear();
            }
            Name(name) => self.name(name, next),
            Symbol(symbol) => self.symbol(symbol, next),
            Token::Number => self.scope.path.clear(),
        }
    }

    /// Notes the names that `local`, `for` and a list of parameters declare.
    fn follow_variables(&mut self, token: Token<'a>) {
        let is_listed = matches!(self.previous, Name("local" | "for") | Symbol("," | "("));
        match (token, self.scope.takes_entity) {
            (Name(keyword @ ("local" | "for")), _) => self.declaring = Some(keyword),
            (Name(name), Some(takes_entity)) => {
                let number = self.index.variables.declare();
                self.index.variables.set((name.into(), number), takes_entity && self.scope.commas == 0);
                self.outer.last_mut().into_iter().for_each(|body| _ = body.locals.insert(name, number));
            }
            (Name(name), None) if is_listed && self.declaring.is_some() => {
                let number = self.index.variables.declare();
                self.scope.locals.insert(name, number);
                self.event_variable = self.event_variable.filter(|&variable| variable != name);
                if self.declaring == Some("for") {
                    self.index.variables.set((name.into(), number), false);
                }
            }
            (Symbol(","), _) => {}
            _ => self.declaring = None,
        }
    }

    fn variable(&self, name: &str) -> Variable {
        let mut scopes = std::iter::once(&self.scope).chain(self.outer.iter().rev());
        (name.into(), scopes.find_map(|scope| scope.locals.get(name).copied()).unwrap_or(0))
    }

    /// The variable that has the field at the end of `path`. One that is reached by a longer way gets no name.
    fn owner_of(&self, path: &[&str]) -> Variable {
        if let [variable, _] = path { self.variable(variable) } else { Variable::default() }
    }

    fn open(&mut self, scope: Scope<'a>) {
        self.outer.push(std::mem::replace(&mut self.scope, scope));
    }

    fn close(&mut self) {
        self.scope = self.outer.pop().unwrap_or_default();
    }

    fn symbol(&mut self, symbol: &'a str, next: Token<'a>) {
        match symbol {
            "." | ":" => {}
            "(" => self.open_parentheses(),
            "{" => self.open_table(),
            "[" => self.open(Scope { nesting: Nesting::Index, ..Scope::default() }),
            ")" | "]" | "}" => {
                self.close();
                match symbol {
                    "]" => extend(&mut self.scope.path, "[]"),
                    "}" if self.scope.path.is_empty() => {}
                    _ => extend(&mut self.scope.path, "()"),
                }
            }
            "=" => {
                self.scope.targets.push(std::mem::take(&mut self.scope.path));
                self.scope.targets.reverse();
                self.scope.is_assigning = true;
                self.assignment(next);
            }
            "==" | "~=" => {
                let left = std::mem::take(&mut self.scope.path);
                let role = roles::of_comparison(&left, self.event_variable);
                let is_of_field = !matches!(role, Role::ComparesWith(Category::Scene | Category::Event));
                self.owner = is_of_field.then(|| self.owner_of(&left));
                self.role = Some(role);
            }
            "," if self.scope.nesting == Nesting::Block => match std::mem::take(&mut self.scope.path) {
                _ if self.scope.is_assigning => self.assignment(next),
                path if self.scope.targets.len() < DEEPEST => self.scope.targets.push(path),
                _ => {}
            },
            "," | ";" => {
                self.scope.commas += 1;
                self.scope.path.clear();
                self.start_entry();
            }
            _ => self.scope.path.clear(),
        }
    }

    fn start_entry(&mut self) {
        self.owner = None;
        self.role = match self.scope.nesting {
            Nesting::Parentheses => roles::of_argument(&self.scope.callee, self.scope.commas),
            Nesting::Table => roles::of_entry(&self.scope.target),
            _ => None,
        };
    }

    fn open_parentheses(&mut self) {
        let (mut callee, mut takes_entity) = (self.scope.path.clone(), None);
        if self.scope.nesting == Nesting::Header {
            self.scope.nesting = Nesting::Block;
            let path = std::mem::take(&mut callee);
            let name = if path.is_empty() { &self.assigned } else { &path };
            takes_entity = Some(matches!(name[..], ["kinds", _, "init" | "update"]));
            if !path.is_empty() {
                self.index.functions.push(self.target(&path));
            }
        } else if let (["locomotion", "new"], Some(&variable)) = (&callee[..], self.assigned.last()) {
            self.index.walkers.insert(variable.into());
        }
        self.open(Scope { nesting: Nesting::Parentheses, callee, takes_entity, ..Scope::default() });
        self.start_entry();
    }

    fn open_table(&mut self) {
        let callee = if self.scope.path.is_empty() { &self.scope.callee } else { &self.scope.path };
        let target = if self.previous == Symbol("=") { self.assigned.clone() } else { Vec::new() };
        self.open(Scope { nesting: Nesting::Table, callee: callee.clone(), target, ..Scope::default() });
        self.start_entry();
    }

    fn name(&mut self, name: &'a str, next: Token<'a>) {
        let is_field = matches!(self.previous, Symbol("." | ":"));
        let is_key = is_field || self.scope.nesting == Nesting::Table;
        if !is_field {
            self.scope.path.clear();
        }
        if self.previous == Name("local") {
            self.index.locals.insert(name.into());
        } else if next == Symbol("=") || self.scope.nesting == Nesting::Header && next == Symbol("(") {
            // The keys of a skin's `materials` are looked up.
            let is_free = is_key && self.scope.target.last() != Some(&"materials");
            self.index.word(name).into_iter().for_each(|word| word.is_key |= is_free);
        } else if is_field || !matches!(next, Symbol("." | ":")) {
            self.read(name, if is_field { self.scope.path.last().copied().unwrap_or("()") } else { "" }, next);
        }
        match name {
            "anim_events" => self.event_variable = self.loop_variable.or(self.event_variable),
            // Scripts make models, skins and clips with `mesh`, and the names in those are not followed.
            "mesh" if !is_field => self.index.computed.extend(Category::IN_MODELS),
            // What `scene` gives is the console's, up to an entity's `state`.
            "state" if self.scope.is_assigning && self.scope.path.first() == Some(&"scene") => {
                if let [variable] = self.assigned[..] {
                    self.index.variables.set(self.variable(variable), false);
                }
            }
            _ => {}
        }
        if is_field && next != Symbol("=") {
            self.note_copy_use(name);
        }
        extend(&mut self.scope.path, name);
    }

    fn read(&mut self, name: &str, owner: &str, next: Token) {
        if !self.index.reads.get(name).is_some_and(|owners| owners.contains(owner)) {
            self.index.reads.entry(name.into()).or_default().insert(owner.into());
        }
        self.index.building.extend(Building::of_function(owner, name));
        if !matches!(next, Symbol("(") | Text(_)) {
            let passed_around = roles::DEFINERS.iter().find(|(definer, _)| *definer == name);
            // A list of tags that is read can be added to.
            self.index.computed.extend(passed_around.map(|&(_, it)| it).or((name == "tags").then_some(Category::Tag)));
        }
    }

    fn target(&self, path: &[&str]) -> Target {
        Target { path: path.iter().map(|&step| step.into()).collect(), site: self.site.clone() }
    }
}
