//! .NET's introsort. It is not stable, and a program can see where equal keys end up, so this
//! makes the same swaps.

use std::ops::Range;

use crate::fault::Result;
use crate::limits;

const INSERTION_LIMIT: usize = 16;

/// Sorts the positions in `range` of an array of length `len`.
pub(super) fn introsort(
    range: Range<usize>,
    len: usize,
    compare: &dyn Fn(usize, usize) -> Result<i32>,
    swap: &dyn Fn(usize, usize),
) -> Result<()> {
    let levels = usize::BITS - len.leading_zeros();
    limits::spend_elements(range.len() * levels as usize);
    Sorter { compare, swap }.sort(range, 2 * levels)
}

struct Sorter<'a> {
    compare: &'a dyn Fn(usize, usize) -> Result<i32>,
    swap: &'a dyn Fn(usize, usize),
}

impl Sorter<'_> {
    fn sort(&self, range: Range<usize>, depth: u32) -> Result<()> {
        let Range { start, end } = range;
        match range.len() {
            3 => [(0, 1), (0, 2), (1, 2)]
                .iter()
                .try_for_each(|(a, b)| self.order(start + a, start + b)),
            ..=INSERTION_LIMIT => self.insertion_sort(range),
            _ if depth == 0 => self.heapsort(range),
            _ => {
                let pivot = self.partition(start, end - 1)?;
                self.sort(pivot + 1..end, depth - 1)?;
                self.sort(start..pivot, depth - 1)
            }
        }
    }

    fn is_less(&self, a: usize, b: usize) -> Result<bool> {
        Ok((self.compare)(a, b)? < 0)
    }

    fn order(&self, a: usize, b: usize) -> Result<()> {
        if self.is_less(b, a)? {
            (self.swap)(a, b);
        }
        Ok(())
    }

    fn insertion_sort(&self, range: Range<usize>) -> Result<()> {
        for mut at in range.clone() {
            while at > range.start && self.is_less(at, at - 1)? {
                (self.swap)(at, at - 1);
                at -= 1;
            }
        }
        Ok(())
    }

    /// Partitions around the median of three, and gives its final position.
    fn partition(&self, first: usize, last: usize) -> Result<usize> {
        let middle = first + (last - first) / 2;
        self.order(first, middle)?;
        self.order(first, last)?;
        self.order(middle, last)?;
        let pivot = last - 1;
        (self.swap)(middle, pivot);
        let (mut left, mut right) = (first, pivot);
        loop {
            (left, right) = (left + 1, right - 1);
            while self.is_less(left, pivot)? {
                left += 1;
            }
            while self.is_less(pivot, right)? {
                right -= 1;
            }
            if left >= right {
                (self.swap)(left, pivot);
                return Ok(left);
            }
            (self.swap)(left, right);
        }
    }

    fn heapsort(&self, range: Range<usize>) -> Result<()> {
        for root in (0..range.len() / 2).rev() {
            self.sift_down(range.start, root, range.len())?;
        }
        for last in (1..range.len()).rev() {
            (self.swap)(range.start, range.start + last);
            self.sift_down(range.start, 0, last)?;
        }
        Ok(())
    }

    fn sift_down(&self, base: usize, mut root: usize, len: usize) -> Result<()> {
        while root < len / 2 {
            let mut child = 2 * root + 1;
            if child + 1 < len && self.is_less(base + child, base + child + 1)? {
                child += 1;
            }
            if !self.is_less(base + root, base + child)? {
                break;
            }
            (self.swap)(base + root, base + child);
            root = child;
        }
        Ok(())
    }
}
