//! `console inspect`.

use std::path::PathBuf;

use super::{output, query};
use crate::player::Failure;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::player::outputs::png::write_png;
use crate::render::Renderer;
use crate::source::Faults;
use crate::tools::inspect::{self, Inspection, Request, Sheet};

pub const EXAMPLES: &str = "Examples:\n  console inspect model hero --cart hero --sheets poses,skeleton --out out\n  \
    console inspect model fox.glb --anim Walk --time 0.25 --json";

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Report on a model's bones, animations and issues, and draw sheets of it
    #[command(after_help = EXAMPLES)]
    Model(Model),
    /// Print an entity's fields, state and joints at some tick, as JSON
    #[command(after_help = "Example:\n  console inspect entity player --tick 412 --scenario bug.json")]
    Entity(query::Entity),
    /// Print the first tick at which a Lua expression is true
    #[command(after_help = "Example:\n  console inspect when 'scene.find(\"player\").y < -1' --scenario bug.json")]
    When(query::When),
}

#[derive(clap::Args)]
pub struct Model {
    /// A model file, or a model of the cart, also one that its script makes by tick 0
    name: String,
    /// The cart that has the model [default: the current folder]
    #[arg(long)]
    cart: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Add the pose of this clip to the report, and show it in the sheets
    #[arg(long, value_name = "CLIP")]
    anim: Option<String>,
    /// Seconds into the clip, clamped to its length [default: 0]
    #[arg(long, value_name = "T", requires = "anim", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f64>,
    /// Put these skins on it, bottom first
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    skins: Vec<String>,
    /// Write these sheets, each as NAME-SHEET.png
    #[arg(long, value_name = "SHEET,…", value_delimiter = ',')]
    sheets: Vec<Sheet>,
    /// The folder for the sheets [default: the current folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds: &f64| seconds.is_finite()).ok_or("expected seconds, such as 0.25")
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments {
        Arguments::Model(arguments) => model(arguments),
        Arguments::Entity(arguments) => query::entity(arguments),
        Arguments::When(arguments) => query::when(arguments),
    }
}

fn model(arguments: Model) -> Result<(), Failure> {
    let Model { name, cart, json, anim, time, skins, sheets, out, overwrite } = arguments;
    let mut warnings = Faults::default();
    let inspection =
        Inspection::open(&Request { model: name, cart, skins, anim, time: time.unwrap_or(0.0) }, &mut warnings)?;
    output::show_faults(&warnings);
    let folder = out.unwrap_or_default();
    let sheets: Vec<_> = sheets.into_iter().map(|sheet| (sheet, folder.join(inspection.file_name(sheet)))).collect();
    sheets.iter().try_for_each(|(_, path)| overwrite.check("--out", Kind::Picture, path, &[]))?;
    let report = inspection.report();
    if !json {
        output::result(inspect::text(&report));
    }
    let paths = write_sheets(&inspection, &sheets).map_err(Failure::Call)?;
    if json {
        let mut document = report.to_json();
        document["sheets"] = paths.into();
        output::json(&document);
    } else if !paths.is_empty() {
        output::result(format!("\n{}", paths.join("\n")));
    }
    Ok(())
}

fn write_sheets(inspection: &Inspection, sheets: &[(Sheet, PathBuf)]) -> Result<Vec<String>, String> {
    if sheets.is_empty() {
        return Ok(Vec::new());
    }
    let mut renderer = Renderer::headless().map_err(|error| error.0)?;
    let write = |(sheet, path): &(Sheet, PathBuf)| {
        write_png(path, &inspection.sheet(*sheet, &mut renderer).map_err(|error| error.0)?)?;
        Ok(path.display().to_string())
    };
    sheets.iter().map(write).collect()
}
