//! A kernel of one invocation that reports the values of some expressions.

use gles_compute::{Buffer, Gpu, Kernel, Launch, Result};

pub struct Probe {
    gpu: Gpu,
    out: Buffer<f32>,
    pub kernel: Kernel,
    pub launch: Launch,
}

/// Builds a probe. Its own block is `Out`, at storage binding 3.
#[track_caller]
pub fn probe(gpu: &Gpu, declarations: &str, expressions: &[impl AsRef<str>]) -> Probe {
    let stores = expressions.iter().enumerate();
    let stores: String =
        stores.map(|(at, one)| format!("results[{at}] = float({});\n", one.as_ref())).collect();
    let text = format!(
        "layout(local_size_x = 1) in;\n{declarations}\n\
         layout(std430, binding = 3) buffer Out {{ float results[]; }};\nvoid main() {{\n{stores}}}"
    );
    let kernel = gpu.kernel(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let (out, launch) = (gpu.zeroed(expressions.len()).unwrap(), gpu.launch(&kernel));
    Probe { gpu: gpu.device().lock().unwrap(), out, kernel, launch }
}

impl Probe {
    /// Runs a new launch with the arguments that `give` gives it.
    pub fn run(&mut self, give: impl FnOnce(&mut Launch) -> &mut Launch) -> Result<Vec<f32>> {
        self.launch = self.gpu.launch(&self.kernel);
        self.launch.bind("Out", &self.out);
        self.again(give)
    }

    /// Changes the last launch, and runs it again.
    pub fn again(&mut self, give: impl FnOnce(&mut Launch) -> &mut Launch) -> Result<Vec<f32>> {
        give(&mut self.launch).run(1)?;
        self.gpu.read(&self.out)
    }
}

/// `values[i] += amount`, in groups of 64.
pub const ADD: &str = "
    layout(local_size_x = 64) in;
    uniform uint amount;
    layout(std430, binding = 0) buffer Values { uint values[]; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < uint(values.length())) values[i] += amount;
    }";

/// A launch of [`ADD`], ready to run.
pub fn adder(gpu: &Gpu, values: &Buffer<u32>, amount: u32) -> Launch {
    let mut launch = gpu.launch(&gpu.kernel(ADD).unwrap());
    launch.bind("Values", values).set("amount", amount);
    launch
}

/// Asserts that a device still computes.
#[track_caller]
pub fn assert_computes(gpu: &Gpu) {
    let values = gpu.buffer(&[1, 2]).unwrap();
    adder(gpu, &values, 10).run(2).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [11, 12]);
}

/// `to[i] = from[i] + 1`, in groups of 64.
pub const NEXT: &str = "
    layout(local_size_x = 64) in;
    layout(std430, binding = 0) readonly buffer From { uint from[]; };
    layout(std430, binding = 1) writeonly buffer To { uint to[]; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < uint(to.length())) to[i] = from[i] + 1u;
    }";

/// A launch of [`NEXT`] under this name, ready to run.
pub fn successor(gpu: &Gpu, name: &str, from: &Buffer<u32>, to: &Buffer<u32>) -> Launch {
    let mut launch = gpu.launch(&gpu.kernel(gles_compute::Source::new(NEXT).name(name)).unwrap());
    launch.bind("From", from).bind("To", to);
    launch
}
