//! PNG pictures, which are our SVG pictures rendered.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

/// Pixels per SVG unit, so that text is sharp in print.
const SHARPNESS: f32 = 2.0;

/// A larger picture is scaled down to this many pixels.
const MOST_PIXELS: f32 = 64e6;

/// The longest side that common viewers open.
const LONGEST_SIDE: f32 = 32_000.0;

/// Renders a picture that one of our writers drew, on white.
///
/// # Panics
/// If `svg` is not well-formed.
pub fn png(svg: &str) -> Vec<u8> {
    let fonts = FontdbResolver::new(fonts);
    let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).expect("our SVG is well-formed");
    let (width, height) = (tree.size().width(), tree.size().height());
    let zoom = SHARPNESS.min((MOST_PIXELS / (width * height)).sqrt()).min(LONGEST_SIDE / width.max(height));
    let pixels = |length: f32| (length * zoom).ceil() as u32;
    let mut pixmap = Pixmap::new(pixels(width), pixels(height)).expect("the size is within the limits above");
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(zoom, zoom), &mut pixmap.as_mut());
    pixmap.encode_png().expect("encoding to memory cannot fail")
}

/// Our own `sans-serif`, so that text is drawn alike everywhere, and the system's fonts for the
/// scripts that it lacks.
fn fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts.load_system_fonts();
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts
}
