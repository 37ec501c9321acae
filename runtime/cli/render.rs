//! `console render`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::progress::Progress;
use super::{carts, output};
use crate::player::Failure;
use crate::player::outputs::gif::Gif;
use crate::player::outputs::overwrite::{Kind, Overwrite};
use crate::player::outputs::png::png_bytes;
use crate::render::Renderer;
use crate::source::disk::write_whole;
use crate::source::limits;
use crate::tools::pictures;
use crate::tools::render::{Film, Ticks};
use crate::world::input::Player;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, a .lua file, a .cart file or a built-in cart's name [default: the current folder]
    cart: Option<PathBuf>,
    /// One tick, a list such as 0,30, or a range such as 0..120 with both ends
    #[arg(long, value_name = "N", default_value = "0")]
    tick: Ticks,
    /// A PNG file for one tick, a folder for several, or a .gif file for an animation [default: frame-N.png]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    start: carts::Start,
    /// Draw what game.view shows this player
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=4))]
    player: u8,
    /// Play at this resolution in place of the cart's
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Enlarge each pixel to a square of this many
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    scale: u32,
    /// Draw the cart's gizmos
    #[arg(long)]
    gizmos: bool,
    /// Draw bones, hitboxes, bodies and routes, as F3 does in the window
    #[arg(long)]
    shapes: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |word: &str| word.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write it like 640x360, with each side from 1 to the limit of {}", limits::IMAGE_SIDE))
}

enum Destination {
    File(PathBuf),
    Folder(PathBuf),
    Animation(PathBuf),
}

impl Destination {
    fn of(out: Option<PathBuf>, ticks: &Ticks) -> Result<Self, Failure> {
        let Some(path) = out else { return Ok(Self::Folder(PathBuf::new())) };
        let ends_in = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            Ok(Self::Folder(path))
        } else if ends_in("gif") {
            Ok(Self::Animation(path))
        } else if ["jpg", "jpeg", "bmp", "webp", "mp4", "webm"].into_iter().any(ends_in) {
            Err(Failure::Call(format!("cannot write {}: the console writes .png and .gif files", path.display())))
        } else if ends_in("png") && ticks.count() > 1 {
            Err(Failure::Call("one PNG holds one tick; give --out a folder, or a .gif file".into()))
        } else if ends_in("png") || !ticks.is_series {
            Ok(Self::File(path))
        } else {
            Ok(Self::Folder(path))
        }
    }

    /// The files that it could replace. A range may be endless, so a folder is searched for its frames.
    fn files(&self, ticks: &Ticks) -> Vec<PathBuf> {
        let folder = match self {
            Self::File(path) | Self::Animation(path) => return vec![path.clone()],
            Self::Folder(folder) => folder,
        };
        let tick_of = |name: &str| name.strip_prefix("frame-")?.strip_suffix(".png")?.parse().ok();
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let there = entries.filter_map(|entry| tick_of(&entry.file_name().to_string_lossy().to_lowercase()));
        there.filter(|&tick| ticks.contains(tick)).map(|tick| frame_file(folder, tick)).collect()
    }
}

fn frame_file(folder: &Path, tick: u64) -> PathBuf {
    folder.join(format!("frame-{tick}.png"))
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (ticks, scale) = (arguments.tick.clone(), arguments.scale);
    let destination = Destination::of(arguments.out.clone(), &ticks)?;
    let inputs = [arguments.cart.as_deref(), arguments.start.scenario.as_deref()];
    let check = |file: &PathBuf| arguments.overwrite.check("--out", Kind::Picture, file, &inputs);
    destination.files(&ticks).iter().try_for_each(check)?;
    let (film, renderer) = Renderer::headless_during(|| start(arguments));
    // The process is about to end, which is quicker than taking the driver down piece by piece.
    let mut film = ManuallyDrop::new(film?.drawn_by(renderer?));
    let (size, rate) = (film.game.world().resolution.map(|side| side * scale), film.game.cart.manifest.tick_rate);
    let mut shoot = |tick: u64| {
        let picture = film.picture_at(tick);
        output::show_faults(&film.game.world_mut().warnings.take());
        Ok(pictures::enlarged(picture?, scale))
    };
    match destination {
        Destination::File(path) => ticks.iter().try_for_each(|tick| write(&path, &png_bytes(&shoot(tick)?))),
        Destination::Folder(folder) => {
            ticks.iter().try_for_each(|tick| write(&frame_file(&folder, tick), &png_bytes(&shoot(tick)?)))
        }
        Destination::Animation(path) => write(&path, &animate(&ticks, size, rate, shoot)?),
    }
}

fn start(Arguments { cart, start, player, size, scale, gizmos, shapes, .. }: Arguments) -> Result<Film, Failure> {
    let (cart, play) = start.open(cart, 0)?;
    let [width, height] = size.unwrap_or(cart.manifest.resolution).map(|side| side.saturating_mul(scale));
    if width.max(height) > limits::IMAGE_SIDE {
        let most = limits::IMAGE_SIDE;
        return Err(Failure::Call(format!("--scale {scale} makes {width}x{height}; the limit for a side is {most}")));
    }

    let mut film = Film::start(&cart, play, size, output::printer(false))?;
    (film.player, film.shows_gizmos, film.shows_shapes) = (Player::ALL[usize::from(player) - 1], gizmos, shapes);
    Ok(film)
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write_whole(path, bytes).map_err(Failure::Call)?;
    output::result(path.to_string_lossy());
    Ok(())
}

/// Each picture shows until the next one's tick, and the last as long as the one before it.
fn animate(
    ticks: &Ticks,
    size: [u32; 2],
    rate: u32,
    mut shoot: impl FnMut(u64) -> Result<RgbaImage, Failure>,
) -> Result<Vec<u8>, Failure> {
    let unwritable = |cause: std::io::Error| Failure::Call(format!("the GIF cannot be made: {cause}"));
    let mut gif = Gif::new(size).map_err(unwritable)?;
    let progress = Progress::new(ticks.count() as usize, "frames");
    let (mut later, mut gap) = (ticks.iter().skip(1), 1);
    for tick in ticks.iter() {
        gap = later.next().map_or(gap, |next| next - tick);
        gif.add(shoot(tick)?, gap as f64 / f64::from(rate)).map_err(unwritable)?;
        progress.step();
    }
    gif.finish().map_err(unwritable)
}
