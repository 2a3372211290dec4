//! Succeeds if this machine has an OpenGL ES 3.1 driver, and otherwise says why it has none.

fn main() -> gles_compute::Result<()> {
    gles_compute::availability().map(drop)
}
