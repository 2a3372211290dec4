//! The work with lampshade, on wgpu's GL back end with no validation layers.

use crate::{Contender, Work};
use anyhow::Result;
use lampshade::{Context, Reducer, Scanner, Sorter, U32Reduction};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Backends, Buffer, BufferDescriptor, BufferUsages, DeviceDescriptor, Instance};
use wgpu::{InstanceDescriptor, InstanceFlags, MapMode, PollType};

pub struct Lampshade {
    context: Context,
    reducer: Reducer,
    scanner: Scanner,
    sorter: Sorter,
    input: Buffer,
    output: Buffer,
    len: u32,
}

impl Lampshade {
    pub fn new(data: &[u32]) -> Result<Self> {
        let instance = Instance::new(InstanceDescriptor {
            backends: Backends::GL,
            flags: InstanceFlags::empty(),
            ..InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let request = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&request))?;
        let contents: Vec<u8> = data.iter().flat_map(|number| number.to_ne_bytes()).collect();
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let wish = BufferInitDescriptor { label: None, contents: &contents, usage };
        let (input, output) = (device.create_buffer_init(&wish), device.create_buffer_init(&wish));

        let context = Context { adapter_info: adapter.get_info(), device, queue };
        Ok(Self {
            reducer: Reducer::from_context(&context),
            scanner: Scanner::from_context(&context),
            sorter: Sorter::from_context(&context),
            context,
            input,
            output,
            len: data.len().try_into()?,
        })
    }

    fn wait(&self) -> Result<()> {
        self.context.device.poll(PollType::wait_indefinitely())?;
        Ok(())
    }
}

impl Contender for Lampshade {
    fn renderer(&self) -> &str {
        &self.context.adapter_info.name
    }

    fn run(&mut self, work: Work) -> Result<()> {
        let (input, output, len) = (&self.input, &self.output, self.len);
        match work {
            Work::Sum => self.reducer.reduce_gpu_to_gpu(input, output, len, U32Reduction::Sum)?,
            Work::ExclusiveScan => self.scanner.scan_exclusive_gpu_to_gpu(input, output, len)?,
            Work::Sort => self.sorter.sort_gpu_to_gpu(input, output, len)?,
        }
        self.wait()
    }

    fn read_output(&self) -> Result<Vec<u32>> {
        let Context { device, queue, .. } = &self.context;
        let (size, usage) = (self.output.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let staging = device.create_buffer(&BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.output, 0, &staging, 0, size);
        queue.submit([encoder.finish()]);
        staging.map_async(MapMode::Read, .., Result::unwrap);
        self.wait()?;
        let bytes = staging.get_mapped_range(..)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    }
}
