//! ResNet-18 as calls to gles-compute-kernels. The `bench_kernels` example uses this file too.

use anyhow::Result;
use gles_compute::types::F16;
use gles_compute::{Buffer, Gpu};
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::{Activation, Conv2d, Matvec, Pool, Weights};

/// The height and the width of the input.
pub const SIDE: usize = 224;
pub const CLASSES: usize = 1000;
const BATCH_NORM_EPSILON: f32 = 1e-5;

/// Gives the tensor that has a name and a shape in PyTorch.
pub type Parameters<'a> = &'a dyn Fn(&str, &[usize]) -> Result<Vec<f32>>;

/// How the weights are stored. Activations and sums are `f32` with both.
#[derive(Clone, Copy, Debug)]
pub enum Precision {
    F32,
    F16,
}

/// One operation, with its weights and its buffers.
type Layer = Box<dyn Fn(&Kernels) -> gles_compute::Result<()>>;

pub struct ResNet18 {
    /// Rows of pixels, each with a normalised red, green and blue, and a zero. The fourth channel
    /// lets the first layer load a pixel as one vector.
    pub input: Buffer<f32>,
    pub logits: Buffer<f32>,
    layers: Vec<Layer>,
}

impl ResNet18 {
    /// Uploads the weights, and makes a buffer for each layer's output.
    pub fn new(gpu: &Gpu, parameters: Parameters, precision: Precision) -> Result<Self> {
        let mut net = Builder { gpu, parameters, precision, layers: Vec::new() };
        let input = net.tensor([1, SIDE, SIDE, 4])?;
        let stem = Filters { name: "conv1", norm: "bn1", shape: [64, 3, 7, 7], stride: 2 };
        let x = net.convolve(&input, stem, relu)?;
        let mut x = net.max_pool(&x)?;
        for (stage, channels) in (1..).zip([64, 128, 256, 512]) {
            for block in 0..2 {
                x = net.residual_block(&x, &format!("layer{stage}.{block}"), channels)?;
            }
        }
        let logits = net.head(&x)?;
        Ok(Self { input: input.values, logits, layers: net.layers })
    }

    /// Computes the logits from the input.
    pub fn run(&self, ops: &Kernels) -> gles_compute::Result<()> {
        self.layers.iter().try_for_each(|layer| layer(ops))
    }
}

struct Tensor {
    values: Buffer<f32>,
    /// Batch, height, width and channels.
    shape: [usize; 4],
}

/// A convolution and the batch norm after it.
struct Filters<'a> {
    name: &'a str,
    norm: &'a str,
    /// Output channels, input channels, height and width, as PyTorch has them.
    shape: [usize; 4],
    stride: usize,
}

fn relu(layer: Conv2d) -> Conv2d {
    layer.activation(Activation::Relu)
}

struct Builder<'a> {
    gpu: &'a Gpu,
    parameters: Parameters<'a>,
    precision: Precision,
    layers: Vec<Layer>,
}

impl Builder<'_> {
    fn tensor(&self, shape: [usize; 4]) -> Result<Tensor> {
        Ok(Tensor { values: self.gpu.zeroed(shape.iter().product::<usize>())?, shape })
    }

    fn upload(&self, weights: &[f32]) -> Result<Weights> {
        Ok(match self.precision {
            Precision::F32 => self.gpu.buffer(weights)?.into(),
            Precision::F16 => {
                let halves: Vec<F16> = weights.iter().copied().map(F16::from_f32).collect();
                self.gpu.buffer(&halves)?.into()
            }
        })
    }

    /// Adds a layer from `input` to a new tensor of `shape`, and gives that tensor.
    fn add(
        &mut self,
        input: &Tensor,
        shape: [usize; 4],
        layer: impl Fn(&Kernels, &Buffer<f32>, &Buffer<f32>) -> gles_compute::Result<()> + 'static,
    ) -> Result<Tensor> {
        let output = self.tensor(shape)?;
        let (from, to) = (input.values.clone(), output.values.clone());
        self.layers.push(Box::new(move |ops| layer(ops, &from, &to)));
        Ok(output)
    }

    /// A trained batch norm is a scale and a bias for each channel.
    fn batch_norm(&self, name: &str, channels: usize) -> Result<(Vec<f32>, Vec<f32>)> {
        let part = |part| (self.parameters)(&format!("{name}.{part}"), &[channels]);
        let (gain, shift) = (part("weight")?, part("bias")?);
        let (mean, variance) = (part("running_mean")?, part("running_var")?);
        let scale_and_bias = |channel: usize| {
            let scale = gain[channel] / (variance[channel] + BATCH_NORM_EPSILON).sqrt();
            (scale, shift[channel] - mean[channel] * scale)
        };
        Ok((0..channels).map(scale_and_bias).unzip())
    }

    /// Adds a convolution, with its batch norm folded in. `finish` adds what else is fused.
    fn convolve(
        &mut self,
        input: &Tensor,
        Filters { name, norm, shape, stride }: Filters,
        finish: impl FnOnce(Conv2d) -> Conv2d,
    ) -> Result<Tensor> {
        let [outputs, inputs, height, width] = shape;
        let (taps, padded_inputs) = (height * width, input.shape[3]);
        let stored = (self.parameters)(&format!("{name}.weight"), &shape)?;
        let (scales, bias) = self.batch_norm(norm, outputs)?;

        // `conv2d` takes its weights as height, width, input channel and output channel.
        let mut weights = vec![0.0; taps * padded_inputs * outputs];
        for (index, weight) in stored.into_iter().enumerate() {
            let (to, from, tap) = (index / taps / inputs, index / taps % inputs, index % taps);
            weights[(tap * padded_inputs + from) * outputs + to] = weight * scales[to];
        }
        let weights = self.upload(&weights)?;
        let layer = Conv2d::new(input.shape, outputs, [height, width])
            .stride([stride; 2])
            .padding([height / 2, width / 2])
            .bias(self.gpu.buffer(&bias)?);
        let layer = finish(layer);
        self.add(input, layer.output_shape()?, move |ops, x, y| ops.conv2d(x, &weights, y, &layer))
    }

    fn max_pool(&mut self, input: &Tensor) -> Result<Tensor> {
        let pool = Pool::new(input.shape, [3, 3]).stride([2, 2]).padding([1, 1]);
        self.add(input, pool.output_shape()?, move |ops, x, y| ops.max_pool(x, y, &pool))
    }

    /// Two convolutions and a shortcut. A block that adds channels halves the height and the width.
    fn residual_block(&mut self, input: &Tensor, name: &str, channels: usize) -> Result<Tensor> {
        let inputs = input.shape[3];
        let stride = if inputs == channels { 1 } else { 2 };
        let [conv1, bn1, conv2, bn2, conv0, bn0] =
            ["conv1", "bn1", "conv2", "bn2", "downsample.0", "downsample.1"]
                .map(|part| format!("{name}.{part}"));

        let shortcut = if stride == 1 {
            input.values.clone()
        } else {
            let shrink =
                Filters { name: &conv0, norm: &bn0, shape: [channels, inputs, 1, 1], stride };
            self.convolve(input, shrink, |layer| layer)?.values
        };
        let first = Filters { name: &conv1, norm: &bn1, shape: [channels, inputs, 3, 3], stride };
        let middle = self.convolve(input, first, relu)?;
        let second =
            Filters { name: &conv2, norm: &bn2, shape: [channels, channels, 3, 3], stride: 1 };
        self.convolve(&middle, second, |layer| relu(layer.residual(shortcut)))
    }

    /// Averages each channel over the picture, and gives a logit for each class.
    fn head(&mut self, input: &Tensor) -> Result<Buffer<f32>> {
        let pool = Pool::global(input.shape);
        let means =
            self.add(input, pool.output_shape()?, move |ops, x, y| ops.average_pool(x, y, &pool))?;
        let shape = [CLASSES, means.shape[3]];
        let weights = self.upload(&(self.parameters)("fc.weight", &shape)?)?;
        let bias = self.gpu.buffer(&(self.parameters)("fc.bias", &[CLASSES])?)?;
        let product = Matvec::new(shape).bias(bias);
        let logits = self.add(&means, [1, 1, 1, CLASSES], move |ops, x, y| {
            ops.matvec(&weights, x, y, &product)
        })?;
        Ok(logits.values)
    }
}
