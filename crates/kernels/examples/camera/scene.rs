//! What the camera sees, and the edges that the CPU finds in it.

use anyhow::{Result, ensure};
use std::sync::Arc;

/// The edges are found in an image that is this many times smaller on each side.
pub const SHRINK: u32 = 4;

/// The camera has three buffers, so with five scenes no buffer holds the same one twice running.
const SCENES: u32 = 5;

type Pixel = [i32; 3];

pub struct Scene {
    pub size: [u32; 2],
    /// The bytes from one row to the next. As a camera does, it pads rows to a multiple of 64.
    pub stride: usize,
    /// The rows of luma, and then half as many rows of U and V in turn.
    pub nv12: Vec<u8>,
    edges: Vec<u8>,
}

impl Scene {
    /// A disc that crosses a chequered wall.
    pub fn film(size: [u32; 2]) -> Vec<Arc<Self>> {
        (0..SCENES).map(|step| Arc::new(Self::new(size, step))).collect()
    }

    fn new(size @ [width, height]: [u32; 2], step: u32) -> Self {
        let centre = [width * (step + 1) / (SCENES + 1), height / 2];
        let yuv_at = |x: u32, y: u32| {
            let distance = x.abs_diff(centre[0]).pow(2) + y.abs_diff(centre[1]).pow(2);
            match distance < (height / 4).pow(2) {
                true => [150, 100, 160],
                false => [60 + 20 * ((x / 37 + y / 23) % 2), 110 + 40 * x / width, 120],
            }
        };
        let (stride, rows) = (width.next_multiple_of(64) as usize, height as usize);
        let mut nv12 = vec![0; stride * (rows + rows / 2)];
        for (x, y) in places(size) {
            let [luma, u, v] = yuv_at(x as u32, y as u32).map(|level| level as u8);
            nv12[y * stride + x] = luma;
            nv12[(rows + y / 2) * stride + x / 2 * 2..][..2].copy_from_slice(&[u, v]);
        }
        let mut scene = Self { size, stride, nv12, edges: Vec::new() };
        let small_size = size.map(|len| len / SHRINK);
        let small: Vec<_> = places(small_size).map(|(x, y)| scene.mean_of_block(x, y)).collect();
        scene.edges = places(small_size).flat_map(|at| sobel(&small, small_size, at)).collect();
        scene
    }

    /// The byte at which the chroma starts.
    pub fn chroma_offset(&self) -> usize {
        self.stride * self.size[1] as usize
    }

    /// BT.601 in the limited range, with 14 bits after the point.
    fn rgb_at(&self, x: usize, y: usize) -> Pixel {
        let chroma = &self.nv12[self.chroma_offset() + y / 2 * self.stride + x / 2 * 2..];
        let [u, v] = [chroma[0], chroma[1]].map(|level| i32::from(level) - 128);
        let luma = 19077 * i32::from(self.nv12[y * self.stride + x].saturating_sub(16));
        let sums = [luma + 26149 * v, luma - 6419 * u - 13320 * v, luma + 33050 * u];
        sums.map(|sum| ((sum + (1 << 13)) >> 14).clamp(0, 255))
    }

    fn mean_of_block(&self, x: usize, y: usize) -> Pixel {
        let (side, area, mut sum) = (SHRINK as usize, SHRINK.pow(2) as i32, [0; 3]);
        for (dx, dy) in places([SHRINK; 2]) {
            let pixel = self.rgb_at(side * x + dx, side * y + dy);
            (0..3).for_each(|channel| sum[channel] += pixel[channel]);
        }
        sum.map(|sum| (sum + area / 2) / area)
    }

    /// Checks the GPU's edges. Its square root may round the other way, so one level is allowed.
    pub fn check(&self, edges: &[u8]) -> Result<()> {
        let (len, due_len) = (edges.len(), self.edges.len());
        ensure!(len == due_len, "the GPU gave {len} channels, and the CPU {due_len}");
        let wrong = edges.iter().zip(&self.edges).filter(|(gpu, cpu)| gpu.abs_diff(**cpu) > 1);
        let wrong = wrong.count();
        ensure!(wrong == 0, "{wrong} of a frame's {len} channels differ from the CPU's");
        Ok(())
    }
}

/// Every pixel of an image, row by row.
fn places([width, height]: [u32; 2]) -> impl Iterator<Item = (usize, usize)> {
    (0..height as usize).flat_map(move |y| (0..width as usize).map(move |x| (x, y)))
}

/// The length of each channel's gradient. That of an opaque image's alpha is 0.
fn sobel(image: &[Pixel], [width, height]: [u32; 2], (x, y): (usize, usize)) -> [u8; 4] {
    // The image is mirrored about its edge pixels.
    let around = |at: usize, len: u32| {
        let last = len as usize - 1;
        [at.abs_diff(1), at, last - last.abs_diff(at + 1)]
    };
    let (columns, rows) = (around(x, width), around(y, height));
    let length = |channel: usize| {
        let [[a, b, c], [d, _, f], [g, h, i]] =
            rows.map(|y| columns.map(|x| f64::from(image[y * width as usize + x][channel])));
        let across = (c + 2.0 * f + i) - (a + 2.0 * d + g);
        let down = (g + 2.0 * h + i) - (a + 2.0 * b + c);
        across.hypot(down).round().min(255.0) as u8
    };
    [length(0), length(1), length(2), 0]
}
