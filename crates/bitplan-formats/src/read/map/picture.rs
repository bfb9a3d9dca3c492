//! PNG pictures as rasters. A pixel's sample is its brightness, and a transparent one is nodata.

use std::io::Cursor;

use bitplan_core::Budget;
use png::{Decoder, Limits, Transformations};

use super::choose_band;
use super::raster::{Band, CHUNK, Raster, check_size};
use crate::read::memory::afford;
use crate::{Error, Input};

/// Deflate, the compression of PNG, packs no more than this many bytes into one.
const BEST_PACKING: usize = 1032;

/// The shares of red, green and blue in brightness, in thousandths (ITU-R BT.601).
const LUMA: [u32; 3] = [299, 587, 114];

pub(super) fn read(input: &Input, band: Option<usize>, budget: &Budget) -> Result<Raster, Error> {
    let damaged = |cause: &dyn std::fmt::Display| {
        input.error(format!("this PNG is damaged or cut short ({cause})"), "copy or export the file again")
    };
    let mut decoder = Decoder::new_with_limits(Cursor::new(input.bytes()), Limits::default());
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(|error| damaged(&error))?;
    let size = [reader.info().height as usize, reader.info().width as usize];
    check_size(input.name(), size)?;
    if reader.info().raw_bytes() / BEST_PACKING > input.bytes().len() {
        return Err(damaged(&format_args!("it is too small for {} rows of {} pixels", size[0], size[1])));
    }
    let length = reader.output_buffer_size().unwrap_or(usize::MAX);
    afford(input.name(), length as f64, budget)?;
    let mut bytes = vec![0; length];
    let frame = reader.next_frame(&mut bytes).map_err(|error| damaged(&error))?;
    if [frame.height as usize, frame.width as usize] != size {
        return Err(damaged(&"its first frame is not the whole picture"));
    }
    let channels = frame.color_type.samples();
    let colours = if channels < 3 { 1 } else { 3 };
    let band =
        band.or((colours == 1).then_some(1)).map(|band| choose_band(input.name(), Some(band), colours));
    let picture = Picture { bytes, depth: frame.bit_depth as usize / 8, channels, band: band.transpose()? };
    Raster::from_band(input.name(), size, picture)
}

struct Picture {
    bytes: Vec<u8>,
    /// The bytes of one channel of one pixel.
    depth: usize,
    /// Grey, or red, green and blue; and opacity after them if the number is even.
    channels: usize,
    /// The channel to read instead of the brightness.
    band: Option<usize>,
}

impl Picture {
    fn sample(&self, pixel: &[u8]) -> f64 {
        let channel = |at: usize| match self.depth {
            1 => u32::from(pixel[at]),
            _ => u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]]).into(),
        };
        if self.channels.is_multiple_of(2) && channel(self.channels - 1) == 0 {
            return f64::NAN;
        }
        let brightness = || ((0..3).map(|at| LUMA[at] * channel(at)).sum::<u32>() + 500) / 1000;
        self.band.map_or_else(brightness, channel).into()
    }
}

impl Band for Picture {
    fn scan(&self, visit: &mut dyn FnMut(&mut [f64])) -> Result<(), Error> {
        let (pixel, mut numbers) = (self.depth * self.channels, Vec::new());
        for chunk in self.bytes.chunks(CHUNK * pixel) {
            numbers.clear();
            numbers.extend(chunk.chunks_exact(pixel).map(|pixel| self.sample(pixel)));
            visit(&mut numbers);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType, Encoder};

    use super::*;

    /// The samples of one row of three pixels, with -1 for nodata.
    fn samples(colour: ColorType, depth: BitDepth, data: &[u8], band: Option<usize>) -> Vec<f64> {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, 3, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        let (raster, mut found) = (read(&Input::new("p", bytes), band, &Budget::default()).unwrap(), vec![]);
        raster.scan(|chunk| found.extend(chunk.iter().map(|sample| sample.max(-1.0)))).unwrap();
        found
    }

    #[test]
    fn white_is_255_in_every_kind_of_picture() {
        let rgba = [255, 255, 255, 255, 255, 0, 0, 255, 255, 255, 255, 0];
        assert_eq!(samples(ColorType::Rgba, BitDepth::Eight, &rgba, None), [255.0, 76.0, -1.0]);
        assert_eq!(samples(ColorType::Rgba, BitDepth::Eight, &rgba, Some(2)), [255.0, 0.0, -1.0]);
        assert_eq!(samples(ColorType::Grayscale, BitDepth::One, &[0b1010_0000], None), [255.0, 0.0, 255.0]);
        assert_eq!(samples(ColorType::Indexed, BitDepth::Eight, &[0, 1, 1], None), [255.0, 0.0, 0.0]);
    }
}
