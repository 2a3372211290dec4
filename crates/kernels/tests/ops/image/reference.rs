//! Each operation from its definition, in `f64`, with no code in common with the kernels.

use super::picture::{Picture, Pixel};
use gles_compute_kernels::image::{Border, Interpolation};

/// The indices that make up one position along an axis, with their weights.
pub type Taps = Vec<(i64, f64)>;

/// The pixel at any place. It walks back into the image a reflection or a period at a time.
pub fn extended(picture: &Picture, border: Border, x: i64, y: i64) -> Pixel {
    let inside = |mut index: i64, len: i64| {
        while !(0..len).contains(&index) {
            index = match border {
                Border::Constant(_) => return None,
                _ if len == 1 => 0,
                Border::Replicate => index.clamp(0, len - 1),
                Border::Reflect if index < 0 => -index - 1,
                Border::Reflect => 2 * len - 1 - index,
                Border::Reflect101 if index < 0 => -index,
                Border::Reflect101 => 2 * len - 2 - index,
                _ => index.rem_euclid(len),
            };
        }
        Some(index)
    };
    match (inside(x, picture.size[0].into()), inside(y, picture.size[1].into()), border) {
        (Some(x), Some(y), _) => picture.at(x, y),
        (_, _, Border::Constant(colour)) => colour.map(f64::from),
        _ => unreachable!("every other border leads inside"),
    }
}

pub fn weighted_sum(picture: &Picture, border: Border, across: &Taps, down: &Taps) -> Pixel {
    let mut sum = [0.0; 4];
    for (y, y_weight) in down {
        for (x, x_weight) in across {
            for (sum, value) in sum.iter_mut().zip(extended(picture, border, *x, *y)) {
                *sum += x_weight * y_weight * value;
            }
        }
    }
    sum
}

pub fn linear_taps(position: f64) -> Taps {
    let (low, fraction) = (position.floor() as i64, position - position.floor());
    vec![(low, 1.0 - fraction), (low + 1, fraction)]
}

pub fn crop(picture: &Picture, [left, top]: [u32; 2], size: [u32; 2]) -> Picture {
    Picture::from_fn(size, |x, y| picture.at(x + i64::from(left), y + i64::from(top)))
}

/// With `is_fixed_point`, a bilinear position is rounded to a 256th of a pixel.
pub fn resize(
    picture: &Picture,
    size: [u32; 2],
    how: Interpolation,
    is_fixed_point: bool,
) -> Picture {
    let taps = |axis: usize, at: i64| -> Taps {
        let scaled = |place: f64| place * f64::from(picture.size[axis]) / f64::from(size[axis]);
        let (start, end) = (scaled(at as f64), scaled(at as f64 + 1.0));
        let centre = scaled(at as f64 + 0.5) - 0.5;
        match how {
            Interpolation::Nearest => vec![(start as i64, 1.0)],
            Interpolation::Bilinear if is_fixed_point => {
                linear_taps((centre * 256.0 + 0.5).floor() / 256.0)
            }
            Interpolation::Bilinear => linear_taps(centre),
            _ => {
                let covered = |index: f64| end.min(index + 1.0) - start.max(index);
                let indices = start as i64..end.ceil() as i64;
                indices.map(|index| (index, covered(index as f64) / (end - start))).collect()
            }
        }
    };
    Picture::from_fn(size, |x, y| {
        weighted_sum(picture, Border::Replicate, &taps(0, x), &taps(1, y))
    })
}

fn centred(weights: &[f64], centre: i64) -> Taps {
    (centre - weights.len() as i64 / 2..).zip(weights.iter().copied()).collect()
}

/// Correlates with the window whose weights are the products of `across` and `down`.
pub fn filter(picture: &Picture, border: Border, across: &[f64], down: &[f64]) -> Picture {
    // The rows past the edges are filtered too, since a constant border changes with them.
    let ([width, height], margin) = (picture.size, down.len() as u32 / 2);
    let rows = Picture::from_fn([width, height + 2 * margin], |x, y| {
        weighted_sum(picture, border, &centred(across, x), &vec![(y - i64::from(margin), 1.0)])
    });
    Picture::from_fn(picture.size, |x, y| {
        weighted_sum(&rows, border, &vec![(x, 1.0)], &centred(down, y + i64::from(margin)))
    })
}

/// The coefficients of `(1 + x)^sums * (x - 1)^differences`, lowest power first.
pub fn binomial(sums: u32, differences: u32) -> Vec<f64> {
    (0..sums + differences).fold(vec![1.0], |row, step| {
        let sign = if step < sums { 1.0 } else { -1.0 };
        let shifted = [0.0].iter().chain(&row);
        shifted.zip(row.iter().chain(&[0.0])).map(|(left, own)| left + sign * own).collect()
    })
}

pub fn normalised(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

pub fn gaussian(size: u32, sigma: f64) -> Vec<f64> {
    let distances = (0..size).map(|index| f64::from(index) - f64::from(size / 2));
    normalised(distances.map(|away| (-away * away / (2.0 * sigma * sigma)).exp()).collect())
}

pub fn pyramid_level(picture: &Picture) -> Picture {
    let weights = normalised(binomial(4, 0));
    let blurred = filter(picture, Border::Reflect101, &weights, &weights);
    Picture::from_fn(picture.size.map(|side| side.div_ceil(2)), |x, y| blurred.at(2 * x, 2 * y))
}

pub fn luma([red, green, blue, _]: Pixel) -> f64 {
    0.299 * red + 0.587 * green + 0.114 * blue
}
