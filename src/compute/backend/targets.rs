//! The targets that the crate binds buffers to, with the queries that tell what is bound there.

use crate::sys::gl::*;

/// A target with one binding for each index, which kernels read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IndexedTarget {
    Storage,
    Uniform,
    Counters,
}

impl IndexedTarget {
    /// The queries for the start and the size of a bound range.
    pub(super) fn range_queries(self) -> [GLenum; 2] {
        match self {
            Self::Storage => [GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE],
            Self::Uniform => [GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE],
            Self::Counters => [GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BufferTarget {
    CopyRead,
    CopyWrite,
    DispatchIndirect,
    PixelUnpack,
    /// The plain binding that changes with any of the target's indexed ones.
    Indexed(IndexedTarget),
}

impl BufferTarget {
    /// The target's name in GL, and the query for the buffer that is bound to it.
    fn names(self) -> [GLenum; 2] {
        use IndexedTarget::*;
        match self {
            Self::CopyRead => [GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING],
            Self::CopyWrite => [GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING],
            Self::DispatchIndirect => {
                [GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING]
            }
            Self::PixelUnpack => [GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING],
            Self::Indexed(Storage) => [GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING],
            Self::Indexed(Uniform) => [GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING],
            Self::Indexed(Counters) => [GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING],
        }
    }

    pub(super) fn name(self) -> GLenum {
        self.names()[0]
    }

    pub(super) fn binding_query(self) -> GLenum {
        self.names()[1]
    }
}
