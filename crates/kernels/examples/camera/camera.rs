//! Stands in for a camera: a thread that fills a small pool of buffers, as V4L2 does.

use crate::scene::Scene;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// Two for the frames in flight, and one for the camera to fill meanwhile.
pub const BUFFERS: usize = 3;

/// One buffer of the pool.
pub enum Memory {
    /// Memory behind a descriptor. A real camera gives a dma-buf, and this one a memfd.
    Shared(File),
    Private(Vec<u8>),
}

pub struct Frame {
    /// Which of the pool's buffers it is in.
    pub index: usize,
    pub memory: Memory,
    pub scene: Arc<Scene>,
}

impl Frame {
    fn capture(index: usize, mut memory: Memory, scene: Arc<Scene>) -> io::Result<Self> {
        match &mut memory {
            Memory::Shared(file) => file.rewind().and_then(|()| file.write_all(&scene.nv12))?,
            Memory::Private(bytes) => bytes.clone_from(&scene.nv12),
        }
        Ok(Self { index, memory, scene })
    }
}

/// Its thread ends when it is dropped.
pub struct Camera {
    empty: Sender<(usize, Memory)>,
    full: Receiver<io::Result<Frame>>,
}

impl Camera {
    /// Shows the scenes over and over, as fast as the buffers come back.
    pub fn start(scenes: Vec<Arc<Scene>>, pool: Vec<Memory>) -> Self {
        let ((empty, returned), (filled, full)) = (channel(), channel());
        std::thread::spawn(move || {
            let buffers = pool.into_iter().enumerate().chain(returned);
            buffers.zip(scenes.into_iter().cycle()).try_for_each(|((index, memory), scene)| {
                filled.send(Frame::capture(index, memory, scene)).ok()
            })
        });
        Self { empty, full }
    }

    /// Waits for a frame, like `VIDIOC_DQBUF`.
    pub fn next_frame(&self) -> Result<Frame> {
        Ok(self.full.recv().context("the camera has stopped")??)
    }

    /// Lets the camera fill a frame's buffer again, like `VIDIOC_QBUF`.
    pub fn give_back(&self, frame: Frame) -> Result<()> {
        self.empty.send((frame.index, frame.memory)).ok().context("the camera has stopped")
    }
}
