//! Sizes, indices and ranges in whichever integer type the caller has.

use crate::error::{Result, error};
use std::ops::*;

mod sealed {
    use super::UncheckedCount;

    pub trait Count: Copy {
        fn whole(self) -> UncheckedCount;
    }
    pub trait Extent {
        const AXES: usize;
        fn axes(self, fill: UncheckedCount) -> [UncheckedCount; 3];
    }
    pub trait CountRange {
        fn ends(&self) -> (UncheckedCount, Option<UncheckedCount>);
    }
}

/// A count that has not been checked yet. It may be negative. A `usize` past `i64::MAX` becomes
/// `i64::MAX`, which every later check refuses.
pub(crate) type UncheckedCount = i64;

/// A size or an index: `u32`, `usize` or `i32`. A negative one is an error where it is used.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size or an index",
    note = "use u32, usize or i32"
)]
pub trait Count: sealed::Count {}

/// A size on one, two or three axes: a [`Count`], or an array of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size on one to three axes",
    note = "use u32, usize or i32, or an array of up to three"
)]
pub trait Extent: sealed::Extent {
    /// The size on all three axes, with 1 for each that was left out.
    ///
    /// # Errors
    /// When an axis is negative, or does not fit a `u32`.
    fn to_axes(self) -> Result<[u32; 3]>
    where
        Self: Sized,
    {
        let [x, y, z] = self.axes(1);
        match [x, y, z].map(u32::try_from) {
            [Ok(x), Ok(y), Ok(z)] => Ok([x, y, z]),
            _ => Err(error!(OutOfRange, "an axis of {x} x {y} x {z} is not from 0 to 2^32 - 1")),
        }
    }
}

/// A range of [`Count`]s, in any of Rust's six forms.
pub trait CountRange: sealed::CountRange {}

macro_rules! count {
    ($($ty:ty)*) => {$(
        impl Count for $ty {}
        impl sealed::Count for $ty {
            #[allow(clippy::unnecessary_fallible_conversions)]
            fn whole(self) -> UncheckedCount {
                UncheckedCount::try_from(self).unwrap_or(UncheckedCount::MAX)
            }
        }
    )*};
}

count!(u32 usize i32);

impl<T: Count> Extent for T {}
impl<T: Count> sealed::Extent for T {
    const AXES: usize = 1;
    fn axes(self, fill: UncheckedCount) -> [UncheckedCount; 3] {
        [self.whole(), fill, fill]
    }
}

macro_rules! extent {
    ($($len:literal)*) => {$(
        impl<T: Count> Extent for [T; $len] {}
        impl<T: Count> sealed::Extent for [T; $len] {
            const AXES: usize = $len;
            fn axes(self, fill: UncheckedCount) -> [UncheckedCount; 3] {
                std::array::from_fn(|axis| self.get(axis).map_or(fill, |count| count.whole()))
            }
        }
    )*};
}

extent!(1 2 3);

macro_rules! range {
    ($($range:ident $this:ident => $ends:expr;)*) => {$(
        impl<T: Count> CountRange for $range<T> {}
        impl<T: Count> sealed::CountRange for $range<T> {
            fn ends(&self) -> (UncheckedCount, Option<UncheckedCount>) {
                let $this = self;
                $ends
            }
        }
    )*};
}

range! {
    Range range => (range.start.whole(), Some(range.end.whole()));
    RangeFrom range => (range.start.whole(), None);
    RangeTo range => (0, Some(range.end.whole()));
    RangeInclusive range => (range.start().whole(), Some(range.end().whole().saturating_add(1)));
    RangeToInclusive range => (0, Some(range.end.whole().saturating_add(1)));
}

impl CountRange for RangeFull {}
impl sealed::CountRange for RangeFull {
    fn ends(&self) -> (UncheckedCount, Option<UncheckedCount>) {
        (0, None)
    }
}

/// Checks a range against a length.
pub(crate) fn bounds(
    (start, end): (UncheckedCount, Option<UncheckedCount>),
    len: usize,
) -> Result<Range<usize>> {
    let end = end.unwrap_or(len as UncheckedCount);
    if 0 <= start && start <= end && end <= len as UncheckedCount {
        return Ok(start as usize..end as usize);
    }
    Err(error!(OutOfRange, "the slice {start}..{end} is not within a buffer of {len} elements"))
}

#[cfg(test)]
mod tests {
    use super::{CountRange, bounds};

    fn within_four(range: impl CountRange) -> Option<(usize, usize)> {
        bounds(range.ends(), 4).ok().map(|range| (range.start, range.end))
    }

    #[test]
    fn a_range_of_any_form_is_checked_against_the_length() {
        assert_eq!(
            [within_four(..), within_four(..4u32), within_four(..=3usize)],
            [Some((0, 4)); 3]
        );
        assert_eq!([within_four(1..), within_four(1..4), within_four(1..=3)], [Some((1, 4)); 3]);
        assert_eq!(within_four(4..), Some((4, 4)));
        let (high, low) = (3, 2);
        assert_eq!([within_four(high..low), within_four(-1..), within_four(5..)], [None; 3]);
        assert_eq!([within_four(..=4), within_four(..=usize::MAX), within_four(..-1)], [None; 3]);
    }
}
