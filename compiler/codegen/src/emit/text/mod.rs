//! Makes a program fit for VRChat's own assembler, which can spell few initial values.
//!
//! The others start as zero or null, and a routine builds them. Every event calls it if no event
//! has, because another behaviour may send one before `_start`.

mod literals;
mod setup;

use udonc_asm::{Init, Item, LabelId, Name, SlotId};
use udonc_ir::{Module, Visibility};
use udonc_program::{Type, TypeKind, Value};
use udonc_syntax::SmolStr;

use self::literals::can_spell;
use self::setup::Setup;
use super::EmitError;
use super::builder::Builder;
use crate::host_names::START;

type Built<T = ()> = Result<T, EmitError>;

pub(super) fn build_constants(builder: &mut Builder) -> Built {
    let variables = builder.assembly.variables.iter().zip(0..);
    let missing: Vec<_> = variables
        .filter(|(it, _)| !can_spell(&it.ty, &it.init))
        .map(|(_, it)| SlotId(it))
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let (synced, others): (Vec<_>, _) =
        missing.into_iter().partition(|&slot| may_be_sent_as_zero(builder, slot));
    if !synced.is_empty() {
        ensure_start(builder);
    }
    let is_ready = builder.variable("ready", Type::Boolean.into());
    let routine = builder.label("setup");
    call_from_events(builder, is_ready, routine);
    builder.place(routine);
    let mut setup = Setup::new(builder);
    setup.build(&Value::Boolean(true), is_ready)?;
    others.into_iter().try_for_each(|slot| setup.initialise(slot))?;
    if !synced.is_empty() {
        setup.initialise_unless_received(&synced)?;
    }
    builder.ret();
    Ok(())
}

/// Whether the network may have set the slot to a value that looks like none at all.
fn may_be_sent_as_zero(builder: &Builder, slot: SlotId) -> bool {
    let variable = &builder.assembly.variables[slot.index()];
    variable.ty.kind() != TypeKind::Reference
        && builder.is_shared(slot)
        && builder.assembly.sync.iter().any(|synced| synced.name == variable.name.text())
}

/// An owner that had run no event would send zeros in place of its defaults.
fn ensure_start(builder: &mut Builder) {
    if !builder.assembly.labels.iter().any(|label| label.symbol() == Some(START)) {
        builder.begin_event(START);
        builder.ret();
    }
}

/// Only the host needs symbols, and a private field's name may not be one that the grammar allows.
pub(super) fn hide_private_names(builder: &mut Builder) {
    for index in 0..builder.assembly.variables.len() {
        let is_shared = builder.is_shared(SlotId(index as u32));
        let variable = &mut builder.assembly.variables[index];
        if !is_shared && !matches!(variable.init, Init::Value(Value::This(_))) {
            variable.name = Name::Local(variable.name.text().to_owned());
        }
    }
}

/// Unity's stock inspector gives every public variable of such a program a value, at first zero.
pub(super) fn lost_defaults(module: &Module) -> Vec<SmolStr> {
    let is_blank = |value: &Value, ty| match value {
        Value::Null | Value::This(_) => true,
        Value::String(text) => text.is_empty(),
        Value::Array(array) => array.is_empty(),
        _ => *value == Value::default_of(ty),
    };
    (module.globals.values())
        .filter(|it| it.visibility == Visibility::Exported && !is_blank(&it.initial, &it.ty))
        .map(|it| it.name.clone())
        .collect()
}

fn call_from_events(builder: &mut Builder, is_ready: SlotId, routine: LabelId) {
    let mut lines = std::mem::take(&mut builder.lines).into_iter();
    let mut detours = Vec::new();
    while let Some(line) = lines.next() {
        let labels = &builder.assembly.labels;
        let is_event =
            matches!(line.item, Item::Label(it) if labels[it.index()].symbol().is_some());
        builder.lines.push(line);
        if is_event {
            // The push of `0xFFFFFFFF` stays first.
            builder.lines.extend(lines.next());
            let (detour, back) = (builder.label("first"), builder.label("ready"));
            builder.extend([Item::push(is_ready), Item::jump_if_false(detour), Item::Label(back)]);
            detours.push((detour, back));
        }
    }
    for (detour, back) in detours {
        builder.place(detour);
        builder.push_address(back);
        builder.extend([Item::jump(routine)]);
    }
}
