//! Turns a Rust function into the shape and the body of an extern.

use super::{Body, Frame, Input, Output, Shape};
use crate::fault::Result;

/// A function of [`Input`]s that gives [`Outputs`]. It may take `&mut C` first.
/// `Marker` only keeps the implementations apart.
pub trait Function<C, Marker> {
    fn bind(self) -> (Shape, Body<C>);
}

/// All that a function gives: nothing, a result, `out` parameters, or a fault.
pub trait Outputs: 'static {
    fn declare(shape: &mut Shape);

    fn write(self, frame: &mut Frame<'_>, index: usize) -> Result<()>;
}

/// An `out` parameter, and the outputs that follow it.
pub struct Out<T, Rest>(pub T, pub Rest);

impl Outputs for () {
    fn declare(_: &mut Shape) {}

    fn write(self, _: &mut Frame<'_>, _: usize) -> Result<()> {
        Ok(())
    }
}

impl<T: Output> Outputs for T {
    fn declare(shape: &mut Shape) {
        shape.types.push(T::ty());
        shape.has_result = true;
    }

    #[inline]
    fn write(self, frame: &mut Frame<'_>, index: usize) -> Result<()> {
        frame.write(index, self.into_value())
    }
}

impl<T: Output, Rest: Outputs> Outputs for Out<T, Rest> {
    fn declare(shape: &mut Shape) {
        shape.types.push(T::ty());
        Rest::declare(shape);
    }

    fn write(self, frame: &mut Frame<'_>, index: usize) -> Result<()> {
        self.0.write(frame, index)?;
        self.1.write(frame, index + 1)
    }
}

impl<T: Outputs> Outputs for Result<T> {
    fn declare(shape: &mut Shape) {
        T::declare(shape);
    }

    #[inline]
    fn write(self, frame: &mut Frame<'_>, index: usize) -> Result<()> {
        self?.write(frame, index)
    }
}

// Each function is boxed before it is wrapped, so that the wrapper is compiled once for each
// combination of types and not once for each extern.
macro_rules! functions {
    ($wrap:ident, $count:literal: $($input:ident $name:ident $index:literal),*) => {
        fn $wrap<C: 'static, R: Outputs, $($input: Input),*>(
            function: Box<impl Fn(&mut C, $($input),*) -> R + Send + Sync + ?Sized + 'static>,
        ) -> (Shape, Body<C>) {
            let mut shape = Shape::new(&[$($input::ty()),*], None);
            R::declare(&mut shape);
            let body: Body<C> = Box::new(move |context, frame| {
                function(context, $(frame.read::<$input>($index)?),*).write(frame, $count)
            });
            (shape, body)
        }

        impl<C: 'static, F, R: Outputs, $($input: Input),*> Function<C, fn($($input),*) -> R> for F
        where
            F: Fn($($input),*) -> R + Send + Sync + 'static,
        {
            fn bind(self) -> (Shape, Body<C>) {
                let function = move |_: &mut C, $($name),*| self($($name),*);
                $wrap(Box::new(function) as Box<dyn Fn(&mut C, $($input),*) -> R + Send + Sync>)
            }
        }

        impl<C: 'static, F, R: Outputs, $($input: Input),*> Function<C, (C, fn($($input),*) -> R)> for F
        where
            F: Fn(&mut C, $($input),*) -> R + Send + Sync + 'static,
        {
            fn bind(self) -> (Shape, Body<C>) {
                $wrap(Box::new(self) as Box<dyn Fn(&mut C, $($input),*) -> R + Send + Sync>)
            }
        }
    };
}

functions!(wrap0, 0:);
functions!(wrap1, 1: A a 0);
functions!(wrap2, 2: A a 0, B b 1);
functions!(wrap3, 3: A a 0, B b 1, D d 2);
functions!(wrap4, 4: A a 0, B b 1, D d 2, E e 3);
functions!(wrap5, 5: A a 0, B b 1, D d 2, E e 3, G g 4);
functions!(wrap6, 6: A a 0, B b 1, D d 2, E e 3, G g 4, H h 5);
