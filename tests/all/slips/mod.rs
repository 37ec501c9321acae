//! Names that are misspelt, and code that has no effect: each is reported once, and correct code never.

mod files;
