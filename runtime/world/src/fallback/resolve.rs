//! Makes an extern out of a declaration: a member of an array, an inherited member, or a stand-in.

use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use udonc_program::{Elements, Type, TypeKind, Value};
use udonc_vm::binding::Prototype;
use udonc_vm::{Host, LateExtern, array_externs, pure_externs};

use super::{Fallback, Member};
use crate::World;
use crate::handle::Handle;

impl Fallback {
    pub(crate) fn resolve(&mut self, name: &str) -> Option<Rc<LateExtern<World>>> {
        if let Some(known) = self.externs.get(name) {
            return Some(known.clone());
        }
        let declaration = self.api.declaration(name)?;
        let owner = &declaration.signature.owner;
        let made = self.of_array(name, owner).or_else(|| self.inherited(name, owner));
        let made =
            Rc::new(made.unwrap_or_else(|| Member::new(&declaration, self).into_extern(name)));
        self.externs.insert(name.to_owned(), made.clone());
        Some(made)
    }

    fn of_array(&self, name: &str, owner: &Type) -> Option<LateExtern<World>> {
        let element = owner.element()?;
        let externs = array_externs(element);
        let prototype = externs.get(name)?.prototype().inherited(name);
        // The VM fills an array of a type that it does not know with null.
        let filler = name.contains(".__ctor__").then(|| self.default_of(element));
        let name = name.to_owned();
        let body = move |_: &mut World, inputs: &[Value]| {
            let outputs = externs.get(&name).expect("it was there before").call(inputs)?;
            if let (Some(filler), [Value::Array(array)]) = (&filler, &outputs[..])
                && let Elements::Values(values) = &mut *array.elements_mut()
            {
                values.fill(filler.clone());
            }
            Ok(outputs)
        };
        Some(LateExtern { prototype, body: Box::new(body) })
    }

    /// Udon repeats each inherited member under the name of the class that inherits it.
    fn inherited(&mut self, name: &str, owner: &Type) -> Option<LateExtern<World>> {
        let (_, member) = name.split_once('.').filter(|(_, it)| !it.starts_with("__ctor"))?;
        let renamed = |prototype: &Prototype| prototype.inherited(name);
        // Many classes override `Object.ToString`, and a declaration does not say which.
        let is_doubtful = member.starts_with("__ToString") && self.kind(owner) != TypeKind::Enum;
        let lineage = self.lineage(owner);
        lineage.iter().filter(|&base| !is_doubtful || *base != Type::Object).find_map(|base| {
            let name = format!("{}.{member}", base.mangled());
            Some(match World::externs().get(&name) {
                Some(callee) => LateExtern {
                    prototype: renamed(callee.prototype()),
                    body: Box::new(|world, inputs| callee.call_in(world, inputs)),
                },
                None => {
                    let callee = pure_externs().get(&name)?;
                    let prototype = renamed(callee.prototype());
                    LateExtern { prototype, body: Box::new(|_, inputs| callee.call(inputs)) }
                }
            })
        })
    }
}

/// The name of the simulated member of a value that has so many inputs, the instance included.
pub(super) fn simulated(of: &Value, member: &str, inputs: usize) -> Option<&'static str> {
    type Index = FxHashMap<(&'static str, &'static str, usize), &'static str>;
    static BY_MEMBER: LazyLock<Index> = LazyLock::new(|| {
        let prototypes = [pure_externs().prototypes(), World::externs().prototypes()].concat();
        let entry = |prototype: &'static Prototype| {
            let (owner, rest) = prototype.name().split_once(".__")?;
            Some(((owner, rest.split("__").next()?, prototype.input_count()), prototype.name()))
        };
        prototypes.into_iter().filter_map(entry).collect()
    });
    let own = [of.ty()];
    let lineage = of.as_host::<Handle>().map_or(&own[..], |handle| &handle.lineage);
    lineage.iter().find_map(|ty| {
        let index: &FxHashMap<(&str, &str, usize), &'static str> = &BY_MEMBER;
        index.get(&(ty.mangled().as_str(), member, inputs)).copied()
    })
}
