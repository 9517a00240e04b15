//! What all the behaviours that run one program share, on every client.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use udonc_program::{Program, Symbol, Type};
use udonc_vm::{Code, Fault};

pub(crate) struct Image {
    program: Rc<Program>,
    pub code: Code,
    /// The address of each exported entry point.
    pub events: FxHashMap<String, u32>,
    pub variables: FxHashMap<String, Variable>,
}

pub(crate) struct Variable {
    pub address: u32,
    pub ty: Type,
    pub is_public: bool,
}

thread_local! {
    static IN_USE: RefCell<Vec<Weak<Image>>> = RefCell::default();
}

impl Image {
    /// Fails if VRChat would refuse to load the program.
    pub(crate) fn of(program: &Rc<Program>) -> Result<Rc<Image>, Fault> {
        IN_USE.with_borrow_mut(|images| {
            images.retain(|image| image.strong_count() > 0);
            let mut known = images.iter().filter_map(Weak::upgrade);
            if let Some(image) = known.find(|image| Rc::ptr_eq(&image.program, program)) {
                return Ok(image);
            }
            let image = Rc::new(Image::load(program)?);
            images.push(Rc::downgrade(&image));
            Ok(image)
        })
    }

    fn load(program: &Rc<Program>) -> Result<Image, Fault> {
        let entry_points = &program.entry_points;
        let events =
            entry_points.symbols.iter().filter(|entry| entry_points.is_exported(&entry.name));
        let variable = |Symbol { name, ty, address }: &Symbol| {
            let ty = ty.clone().unwrap_or(Type::Object);
            let is_public = program.symbols.is_exported(name);
            (name.clone(), Variable { address: *address, ty, is_public })
        };
        Ok(Image {
            program: program.clone(),
            code: Code::load(program)?,
            events: events.map(|entry| (entry.name.clone(), entry.address)).collect(),
            variables: program.symbols.symbols.iter().map(variable).collect(),
        })
    }
}
