//! Members that are only stored, but whose first value is known.

use udonc_program::{Type, Value};
use udonc_vm::binding::Class;

use crate::World;
use crate::fallback::{short_name, stored};
use crate::handle::Handle;

/// Adds `get_NAME` and `set_NAME`.
pub(super) fn property(
    class: &mut Class<'_, World>,
    name: &'static str,
    ty: Type,
    first: fn() -> Value,
) {
    getter(class, &format!("get_{name}"), ty.clone(), first);
    class.untyped_method(&format!("set_{name}"), &[ty], None, move |_, inputs| {
        if let Some(handle) = inputs[0].as_host::<Handle>() {
            handle.store(name, &[], inputs[1].clone());
        }
        Ok(Value::Null)
    });
}

/// Adds a member that reads the property `X`, if it is called `get_X`, `GetX` or `X`.
pub(super) fn getter(
    class: &mut Class<'_, World>,
    member: &str,
    ty: Type,
    first: impl Fn() -> Value + Send + Sync + 'static,
) {
    let name =
        member.strip_prefix("get_").or(member.strip_prefix("Get")).unwrap_or(member).to_owned();
    let qualified = format!("{}.{}", short_name(&class.owner()), member.trim_start_matches("get_"));
    let is_method = !member.starts_with("get_");
    class.untyped_method(member, &[], Some(ty.clone()), move |world, inputs| {
        if is_method {
            inputs
                .iter()
                .try_for_each(|it| super::player::refuse_if_gone(world, it, &qualified))?;
        }
        let supplied = world.supplied(&qualified, inputs.first(), &[]);
        let value = supplied.or_else(|| stored(&inputs[0], &name, &[])).unwrap_or_else(&first);
        world.checked(&qualified, &value, &ty)
    });
}
