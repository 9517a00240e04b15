//! Members that are only stored, but whose initial value is known.

use udonc_program::{Type, Value};
use udonc_vm::binding::Class;

use super::player::refuse_if_gone;
use crate::World;
use crate::fallback::short_name;
use crate::handle::Handle;
use crate::properties::stored_property;

/// Adds `get_NAME` and `set_NAME`.
pub(super) fn property(
    class: &mut Class<'_, World>,
    name: &'static str,
    ty: Type,
    initial: fn() -> Value,
) {
    getter(class, &format!("get_{name}"), ty.clone(), initial);
    class.untyped_method(&format!("set_{name}"), &[ty], None, move |_, inputs| {
        if let Some(handle) = inputs[0].as_host::<Handle>() {
            handle.set(name, inputs[1].clone());
        }
        Ok(Value::Null)
    });
}

/// Adds a member that reads the property `X`, if it is called `get_X`, `GetX` or `X`.
pub(super) fn getter(
    class: &mut Class<'_, World>,
    member: &str,
    ty: Type,
    initial: impl Fn() -> Value + Send + Sync + 'static,
) {
    let name =
        member.strip_prefix("get_").or(member.strip_prefix("Get")).unwrap_or(member).to_owned();
    let qualified = format!("{}.{}", short_name(&class.owner()), member.trim_start_matches("get_"));
    let is_method = !member.starts_with("get_");
    class.untyped_method(member, &[], Some(ty.clone()), move |world, inputs| {
        if is_method {
            refuse_if_gone(world, &inputs[0], &qualified)?;
        }
        let supplied = world.supplied(&qualified, inputs.first());
        let value =
            supplied.or_else(|| stored_property(&inputs[0], &name, &[])).unwrap_or_else(&initial);
        world.checked_result(&qualified, &value, &ty)
    });
}

/// Adds `get_NAME` for a field of a struct that the simulator makes.
pub(crate) fn field(class: &mut Class<'_, World>, name: &'static str, ty: Type) {
    class.untyped_method(&format!("get_{name}"), &[], Some(ty.clone()), move |world, inputs| {
        let value = stored_property(&inputs[0], name, &[]).unwrap_or_default();
        world.checked_result(name, &value, &ty)
    });
}
