//! JSON, with comments and trailing commas, to a [`Document`].

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::{Data, Document, Fault, Faults, Member, Place, Spot, Value, decode_text, limits};

const COMMENTS_AND_TRAILING_COMMAS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Document {
    /// Duplicate keys are left for [`Document::check`] to find, beside the file's other faults.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Faults> {
        let text = decode_text(file, bytes)?;
        match tree(&text) {
            Ok(root) => Ok(Self { root, file: Some((file.into(), text)) }),
            Err((offset, message)) => Err(Fault::new(message).at(Place::at_offset(file, &text, offset)).into()),
        }
    }
}

fn too_deep() -> String {
    format!("the nesting is deeper than the limit of {} levels", limits::NESTING)
}

fn tree(text: &str) -> Result<Value, (usize, String)> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &COMMENTS_AND_TRAILING_COMMAS).map_err(|error| {
        let message = match error.kind() {
            ParseErrorKind::NestingDepthExceeded => too_deep(),
            kind => format!("this is not valid JSON: {kind}"),
        };
        (error.range().start, message)
    })?;
    convert(parsed.value.ok_or((0, "the file is empty; write JSON in it, or delete it".into()))?, 0)
}

fn convert(node: ast::Value, depth: usize) -> Result<Value, (usize, String)> {
    let start = node.start();
    let data = match node {
        ast::Value::Array(_) | ast::Value::Object(_) if depth >= limits::NESTING => return Err((start, too_deep())),
        ast::Value::NullKeyword(_) => Data::Null,
        ast::Value::BooleanLit(truth) => Data::Bool(truth.value),
        ast::Value::StringLit(text) => Data::Text(text.value.into_owned()),
        ast::Value::NumberLit(number) => match number.value.parse() {
            Ok(integer) => Data::Integer(integer),
            Err(_) => Data::Float(number.value.parse().unwrap_or(f64::NAN)),
        },
        ast::Value::Array(list) => {
            Data::List(list.elements.into_iter().map(|item| convert(item, depth + 1)).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let members = object.properties.into_iter().map(|member| {
                let key_spot = Spot(member.range.start as u32);
                Ok(Member { key_spot, key: member.name.into_string(), value: convert(member.value, depth + 1)? })
            });
            Data::Object(members.collect::<Result<_, _>>()?)
        }
    };
    Ok(Value { spot: Spot(start as u32), data })
}
