//! Reads one script into the [`ScriptIndex`], in one pass over its tokens.
//!
//! It builds no syntax tree. For each open bracket or block it keeps the path of the expression being read, which is
//! the callee when `(` comes next, and the target when `=` does.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Category;
use super::built::Building;
use super::index::{Lookup, ScriptIndex, Site, Target};
use super::lexer::Token::{self, Name, Symbol, Text};
use super::lexer::tokens;
use super::roles::{self, Role};
use super::variables::Variable;
use super::writes::{COPIED_FIELDS, is_worth_judging};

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

#[derive(Default)]
struct Frame<'a> {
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

/// One use of a field in [`COPIED_FIELDS`].
struct CopyUse<'a> {
    field: &'static str,
    owner: Vec<&'a str>,
    is_write: bool,
}

struct Scanner<'a> {
    index: &'a mut ScriptIndex,
    site: Site,
    frame: Frame<'a>,
    outer: Vec<Frame<'a>>,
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
        frame: Frame::default(),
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
            (self.frame.targets, self.frame.is_assigning) = (Vec::new(), false);
        }
        match token {
            Text(text) => self.text(text, role, next),
            Name("function") => {
                if let (Name("local"), Name(name)) = (self.previous, next) {
                    self.index.locals.insert(name.into());
                }
                (self.frame.path, self.event_variable) = (Vec::new(), None);
                self.open(Frame { nesting: Nesting::Header, ..Frame::default() });
            }
            Name("if" | "do" | "repeat") => {
                self.loop_variable = None;
                self.open(Frame::default());
            }
            Name("end" | "until") => {
                self.close();
                self.frame.path.clear();
            }
            Name(keyword) if KEYWORDS.contains(&keyword) => {
                self.loop_variable = self.frame.path.pop().filter(|_| keyword == "in");
                self.frame.path.clear();
            }
            Name(name) => self.name(name, next),
            Symbol(symbol) => self.symbol(symbol, next),
            Token::Number => self.frame.path.clear(),
        }
    }

    /// Notes the names that `local`, `for` and a list of parameters declare.
    fn follow_variables(&mut self, token: Token<'a>) {
        let is_listed = matches!(self.previous, Name("local" | "for") | Symbol("," | "("));
        match (token, self.frame.takes_entity) {
            (Name(keyword @ ("local" | "for")), _) => self.declaring = Some(keyword),
            (Name(name), Some(takes_entity)) => {
                let number = self.index.variables.declare();
                self.index.variables.set((name.into(), number), takes_entity && self.frame.commas == 0);
                self.outer.last_mut().into_iter().for_each(|body| _ = body.locals.insert(name, number));
            }
            (Name(name), None) if is_listed && self.declaring.is_some() => {
                let number = self.index.variables.declare();
                self.frame.locals.insert(name, number);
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
        let mut frames = std::iter::once(&self.frame).chain(self.outer.iter().rev());
        (name.into(), frames.find_map(|frame| frame.locals.get(name).copied()).unwrap_or(0))
    }

    /// The variable that has the field at the end of `path`. One that is reached by a longer way gets no name.
    fn owner_of(&self, path: &[&str]) -> Variable {
        if let [variable, _] = path { self.variable(variable) } else { Variable::default() }
    }

    /// Notes a `..` whose result may start with anything.
    fn follow_joins(&mut self, token: Token, next: Token) {
        match token {
            Symbol("..") if !self.frame.has_prefix => _ = self.index.building.insert(Building::Joins),
            Text(text) if self.previous != Symbol("..") => {
                self.frame.has_prefix = next == Symbol("..") && text.len() > 1 && self.frame.path.is_empty();
            }
            Symbol("," | ";" | "=" | "==" | "~=") | Name("and" | "or") => self.frame.has_prefix = false,
            _ => self.frame.has_prefix &= !starts_statement(self.previous, token),
        }
    }

    fn open(&mut self, frame: Frame<'a>) {
        self.outer.push(std::mem::replace(&mut self.frame, frame));
    }

    fn close(&mut self) {
        self.frame = self.outer.pop().unwrap_or_default();
    }

    fn symbol(&mut self, symbol: &'a str, next: Token<'a>) {
        match symbol {
            "." | ":" => {}
            "(" => self.open_parentheses(),
            "{" => self.open_table(),
            "[" => self.open(Frame { nesting: Nesting::Index, ..Frame::default() }),
            ")" | "]" | "}" => {
                self.close();
                match symbol {
                    "]" => extend(&mut self.frame.path, "[]"),
                    "}" if self.frame.path.is_empty() => {}
                    _ => extend(&mut self.frame.path, "()"),
                }
            }
            "=" => {
                self.frame.targets.push(std::mem::take(&mut self.frame.path));
                self.frame.targets.reverse();
                self.frame.is_assigning = true;
                self.assignment(next);
            }
            "==" | "~=" => {
                let left = std::mem::take(&mut self.frame.path);
                let role = roles::of_comparison(&left, self.event_variable);
                let is_of_field = !matches!(role, Role::ComparesWith(Category::Scene | Category::Event));
                self.owner = is_of_field.then(|| self.owner_of(&left));
                self.role = Some(role);
            }
            "," if self.frame.nesting == Nesting::Block => match std::mem::take(&mut self.frame.path) {
                _ if self.frame.is_assigning => self.assignment(next),
                path if self.frame.targets.len() < DEEPEST => self.frame.targets.push(path),
                _ => {}
            },
            "," | ";" => {
                self.frame.commas += 1;
                self.frame.path.clear();
                self.start_entry();
            }
            _ => self.frame.path.clear(),
        }
    }

    fn start_entry(&mut self) {
        self.owner = None;
        self.role = match self.frame.nesting {
            Nesting::Parentheses => roles::of_argument(&self.frame.callee, self.frame.commas),
            Nesting::Table => roles::of_entry(&self.frame.target),
            _ => None,
        };
    }

    fn open_parentheses(&mut self) {
        let (mut callee, mut takes_entity) = (self.frame.path.clone(), None);
        if self.frame.nesting == Nesting::Header {
            self.frame.nesting = Nesting::Block;
            let path = std::mem::take(&mut callee);
            let name = if path.is_empty() { &self.assigned } else { &path };
            takes_entity = Some(matches!(name[..], ["kinds", _, "init" | "update"]));
            if !path.is_empty() {
                self.index.functions.push(self.target(&path));
            }
        } else if let (["locomotion", "new"], Some(&variable)) = (&callee[..], self.assigned.last()) {
            self.index.walkers.insert(variable.into());
        }
        self.open(Frame { nesting: Nesting::Parentheses, callee, takes_entity, ..Frame::default() });
        self.start_entry();
    }

    fn open_table(&mut self) {
        let callee = if self.frame.path.is_empty() { &self.frame.callee } else { &self.frame.path };
        let target = if self.previous == Symbol("=") { self.assigned.clone() } else { Vec::new() };
        self.open(Frame { nesting: Nesting::Table, callee: callee.clone(), target, ..Frame::default() });
        self.start_entry();
    }

    fn name(&mut self, name: &'a str, next: Token<'a>) {
        let is_field = matches!(self.previous, Symbol("." | ":"));
        let is_key = is_field || self.frame.nesting == Nesting::Table;
        if !is_field {
            self.frame.path.clear();
        }
        if self.previous == Name("local") {
            self.index.locals.insert(name.into());
        } else if next == Symbol("=") || self.frame.nesting == Nesting::Header && next == Symbol("(") {
            // The keys of a skin's `materials` are looked up.
            let is_free = is_key && self.frame.target.last() != Some(&"materials");
            self.index.word(name).into_iter().for_each(|word| word.is_key |= is_free);
        } else if is_field || !matches!(next, Symbol("." | ":")) {
            self.read(name, if is_field { self.frame.path.last().copied().unwrap_or("()") } else { "" }, next);
        }
        match name {
            "anim_events" => self.event_variable = self.loop_variable.or(self.event_variable),
            // Scripts make models, skins and clips with `mesh`, and the names in those are not followed.
            "mesh" if !is_field => self.index.computed.extend(Category::IN_MODELS),
            // What `scene` gives is the console's, up to an entity's `state`.
            "state" if self.frame.is_assigning && self.frame.path.first() == Some(&"scene") => {
                if let [variable] = self.assigned[..] {
                    self.index.variables.set(self.variable(variable), false);
                }
            }
            _ => {}
        }
        if let Some(&field) = COPIED_FIELDS.iter().find(|&&field| is_field && field == name && next != Symbol("=")) {
            self.copy_uses.push(CopyUse { field, owner: self.frame.path.clone(), is_write: false });
        }
        extend(&mut self.frame.path, name);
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

    /// Pairs the next target with the value that starts at `next`.
    fn assignment(&mut self, next: Token<'a>) {
        let Some(mut target) = self.frame.targets.pop() else { return };
        let is_in_table = self.frame.nesting == Nesting::Table;
        let key = target.last().copied().unwrap_or_default();
        if is_in_table {
            target.clone_from(&self.frame.target);
            // A table with no name is still not the globals.
            target.extend(target.is_empty().then_some("()"));
            extend(&mut target, key);
        }
        let is_spawned = is_in_table && self.frame.callee == ["scene", "spawn"] && self.frame.target.is_empty();
        self.owner = (!is_in_table).then(|| self.owner_of(&target));
        if let [variable] = target[..]
            && next != Name("nil")
        {
            self.index.variables.set(self.variable(variable), next == Name("scene"));
        }
        self.role = match key {
            "name" if is_spawned => Some(Role::Defines(Category::Entity)),
            _ if is_in_table => roles::of_field(&self.frame.callee, key),
            _ => roles::of_assignment(&target),
        };
        match (&target[..], next) {
            ([.., "name"], _) if !is_spawned => drop(self.index.computed.insert(Category::Entity)),
            ([.., "tags"], next) if next != Symbol("{") => drop(self.index.computed.insert(Category::Tag)),
            (["kinds", kind], _) => {
                self.index.word(kind).into_iter().for_each(|word| word.defines.push(Category::Kind))
            }
            ([variable], Name("require")) => drop(self.index.modules.insert((*variable).into())),
            _ => {}
        }
        if next == Name("function") {
            self.index.functions.push(self.target(&target));
        } else if !is_in_table {
            self.write(&target);
        }
        self.assigned = target;
    }

    fn write(&mut self, target: &[&str]) {
        if is_worth_judging(target) {
            self.index.writes.push(self.target(target));
        }
        // The target's own use is among the latest, and a minified script is one line.
        for used in self.copy_uses.iter_mut().rev().take(LONGEST_PATH) {
            let after_owner = target.strip_prefix(&used.owner[..]).unwrap_or_default();
            used.is_write |= after_owner.len() > 1 && after_owner[0] == used.field;
        }
    }

    /// In `spec.hitbox[1] = e.hitbox[1]` the entity's is only read, so a line counts when it has just one owner.
    fn end_line(&mut self) {
        for field in COPIED_FIELDS {
            let mut uses = self.copy_uses.iter().filter(|used| used.field == field);
            let written = uses.clone().find(|used| used.is_write);
            if written.is_some_and(|written| uses.all(|used| used.owner == written.owner)) {
                self.index.writes_into.push((field, self.site.clone()));
            }
        }
        self.copy_uses.clear();
    }

    fn target(&self, path: &[&str]) -> Target {
        Target { path: path.iter().map(|&step| step.into()).collect(), site: self.site.clone() }
    }

    fn text(&mut self, text: &'a str, mut role: Option<Role>, next: Token) {
        if !self.frame.path.is_empty() {
            // A call with no parentheses.
            (role, self.owner) = (roles::of_argument(&self.frame.path, 0), None);
            extend(&mut self.frame.path, "()");
        } else if matches!(next, Symbol("..") | Name("and" | "or")) && !matches!(self.previous, Symbol("==" | "~=")) {
            self.index.computed.extend(if let Some(Role::Defines(category)) = role { Some(category) } else { None });
            role = None;
        }
        self.add_parts(text, next);
        let site = &self.site;
        let Some(word) = self.index.word(text) else { return };
        match role.filter(|_| next != Symbol("..")) {
            None => word.is_free_text = true,
            Some(Role::Defines(category)) if word.defines.contains(&category) => {}
            Some(Role::Defines(category)) => {
                word.defines.push(category);
                self.index.tags.extend((category == Category::Tag).then(|| (text.into(), site.clone())));
            }
            Some(Role::Consumed) => drop(word.site.get_or_insert_with(|| site.clone())),
            Some(Role::LooksUp(category) | Role::ComparesWith(category)) => {
                word.site.get_or_insert_with(|| site.clone());
                let owner = self.owner.take();
                self.index.lookups.push(Lookup { category, name: text.into(), owner, site: site.clone() });
            }
        }
    }

    /// Notes the ends of a string that more is joined to, or formatted into.
    fn add_parts(&mut self, text: &str, next: Token) {
        if next == Symbol("..") {
            self.index.prefixes.insert(text.into());
        }
        if self.previous == Symbol("..") {
            self.index.suffixes.insert(text.into());
        }
        if let Some(((head, _), (_, last))) = text.split_once('%').zip(text.rsplit_once('%')) {
            self.index.prefixes.insert(head.into());
            let tail = last.split_once(|letter: char| letter.is_ascii_alphabetic()).map(|(_, tail)| tail);
            self.index.suffixes.extend(tail.map(Into::into));
        }
    }
}
