//! Reacting to changed fields: by `on change`, or by a request for [`super::serialization`].
//!
//! Every write to a watched field raises a flag. When the outermost event ends, each flagged field
//! is compared with a shadow copy, so writing the same value, or writing and undoing, is no change.

use udonc_ir::{FuncId, GlobalId, Op};
use udonc_sema::{Entry, FieldId, FnId, SyncMode, Ty, TyKind};

use super::value::{Cell, Place};
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::evaluate::Initialiser;
use crate::exports::{Epilogue, Handler};
use crate::host_names::START;

const DESERIALIZATION: &str = "_onDeserialization";

#[derive(Clone)]
pub(super) struct Watch {
    field: FieldId,
    shadow: Place,
    pub(super) is_written: GlobalId,
    reaction: Reaction,
}

#[derive(Clone, Copy)]
enum Reaction {
    /// The shadow is the value that the handler last saw.
    Handler(FnId),
    /// The network may change the field unseen, so this function takes the shadow at an event's
    /// first write.
    Serialize { remember: FuncId },
}

/// The entry that another behaviour raises after writing a field that cannot use `_onVarChange_`.
/// That would fire in the middle of a network update, or between the members of a struct.
pub(super) fn written_export(field: &str) -> String {
    format!("_udonc_wrote_{field}")
}

impl Program<'_> {
    /// This comes before any code is lowered, since writes must raise the flags.
    pub(super) fn declare_watches(&mut self) -> Flow<Vec<Watch>> {
        let behaviour = self.checked.behaviour();
        let handlers = behaviour.change_handlers.iter();
        let mut reactions: Vec<_> =
            handlers.map(|it| (it.field, Reaction::Handler(it.function))).collect();
        if behaviour.sync_mode == SyncMode::Manual {
            for field in self.synced_fields() {
                let remember = self.reserve(&self.checked.field(field).name);
                reactions.push((field, Reaction::Serialize { remember }));
            }
        }
        reactions.into_iter().map(|(field, reaction)| self.declare_watch(field, reaction)).collect()
    }

    fn declare_watch(&mut self, id: FieldId, reaction: Reaction) -> Flow<Watch> {
        let field = self.checked.field(id);
        let shadow = self.hidden(&format!("__old_{}", field.name), &field.ty)?;
        let is_written = self.flag(&format!("__written_{}", field.name));
        let watch = Watch { field: id, shadow, is_written, reaction };
        for global in self.fields[&id].iter().filter_map(Cell::global) {
            self.watches.entry(global).or_default().push(watch.clone());
        }
        if let Reaction::Serialize { remember } = reaction {
            self.define_procedure(remember, |lowerer| {
                lowerer.ir.set_flag(is_written, true);
                lowerer.update_shadow(&watch)
            });
        }
        Ok(watch)
    }

    /// Adds the code that reacts, and gives the initialisers of the shadows.
    pub(super) fn react(&mut self, watches: &[Watch]) -> Flow<Vec<Initialiser>> {
        let (handlers, synced): (Vec<_>, Vec<_>) =
            watches.iter().partition(|it| matches!(it.reaction, Reaction::Handler(_)));
        self.prepare_serialization(&synced);
        let catching_up = Ty::new(TyKind::Adt(self.checked.lang_adt("CatchingUp"), [].into()));
        if watches.is_empty() && !self.states.contains_key(&catching_up) {
            return Ok(Vec::new());
        }
        let has_started = self.flag("__started");
        let mut initialisers = Vec::new();
        if !handlers.is_empty() {
            let first_run = self.procedure("on change", |lowerer| {
                lowerer.ir.set_flag(has_started, true);
                handlers.iter().try_for_each(|watch| lowerer.run_handler(watch))
            });
            self.handlers(START).push(Handler::plain(first_run));
        }
        for watch in &handlers {
            initialisers.push(self.shadow_initialiser(watch)?);
        }
        self.notice_outside_writes(watches);

        let mut flags: Vec<_> = watches.iter().map(|watch| watch.is_written).collect();
        let is_unsent = (!synced.is_empty()).then(|| self.send_for_new_owners());
        flags.extend(is_unsent);
        let is_asked = self.states.contains_key(&catching_up);
        if is_asked {
            flags.extend(self.states[&catching_up].iter().filter_map(Cell::global));
            self.track_catching_up()?;
        }
        let function = self.procedure("on change", |lowerer| {
            let has_started = lowerer.ir.load_flag(has_started);
            lowerer.only_if(has_started, |lowerer| lowerer.run_handlers(&handlers))?;
            if is_asked {
                lowerer.call_lang("caught_up", &[], Vec::new())?;
            }
            is_unsent.map_or(Ok(()), |is_unsent| lowerer.request_if_changed(&synced, is_unsent))
        });
        self.exports.epilogue = Some(Epilogue { function, flags, is_unsent });
        Ok(initialisers)
    }

    fn shadow_initialiser(&mut self, watch: &Watch) -> Flow<Initialiser> {
        let place = self.fields[&watch.field].clone();
        let value = self.field_value(watch.field, |lowerer| lowerer.read(&place))?;
        self.initialiser(watch.field, value, watch.shadow.clone())
    }

    /// Raises the flags when the network or another behaviour has written a field.
    fn notice_outside_writes(&mut self, watches: &[Watch]) {
        for watch in watches {
            let field = self.checked.field(watch.field);
            let is_handler = matches!(watch.reaction, Reaction::Handler(_));
            let mut exports = Vec::new();
            if field.sync.is_some() && is_handler {
                exports.push(DESERIALIZATION.to_owned());
            }
            let globals: Vec<_> =
                self.fields[&watch.field].iter().filter_map(Cell::global).collect();
            match globals[..] {
                _ if !(field.is_public && field.is_mutable) => {}
                [only] if field.sync.is_none() => {
                    exports.push(format!("_onVarChange_{}", self.module.globals[only].name));
                }
                _ => exports.push(written_export(&field.name)),
            }
            for export in exports {
                let raise = match is_handler {
                    true => self.raiser(&field.name, watch.is_written),
                    // The old value is gone, so there is nothing to compare with.
                    false => self.procedure(&field.name, |lowerer| lowerer.request_serialization()),
                };
                self.handlers(&export).insert(0, Handler::plain(raise));
            }
        }
    }

    fn track_catching_up(&mut self) -> Flow {
        let begin = Entry::plain(START.into(), self.checked.lang_fn("begin_catching_up"));
        let begin = self.handler(&begin)?;
        self.handlers(START).insert(0, begin);
        if !self.module.sync.is_empty() {
            let mut note =
                Entry::plain(DESERIALIZATION.into(), self.checked.lang_fn("note_update"));
            note.param_symbols.push("onDeserializationResult".into());
            let note = self.handler(&note)?;
            self.handlers(DESERIALIZATION).insert(0, note);
        }
        Ok(())
    }
}

impl Lowerer<'_, '_> {
    /// Comes before each write to a global.
    pub(super) fn note_write(&mut self, global: GlobalId) {
        let watches = self.program.watches.get(&global).filter(|_| self.is_watched);
        for watch in watches.into_iter().flatten() {
            match watch.reaction {
                Reaction::Handler(_) => self.ir.set_flag(watch.is_written, true),
                Reaction::Serialize { remember } => {
                    let is_written = self.ir.load_flag(watch.is_written);
                    let is_first = self.ir.unary(Op::Not, is_written);
                    self.ir.when(is_first, |ir| ir.effect(Op::Call(remember), &[]));
                }
            }
        }
    }

    fn update_shadow(&mut self, watch: &Watch) -> Flow {
        let value = self.read(&self.program.fields[&watch.field].clone())?;
        self.write(&watch.shadow, value)
    }

    /// Lowers the flag, and runs `react` if it was raised and the field differs from its shadow.
    pub(super) fn if_changed(
        &mut self,
        watch: &Watch,
        react: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let is_written = self.ir.load_flag(watch.is_written);
        self.only_if(is_written, |this| {
            this.ir.set_flag(watch.is_written, false);
            let field = this.program.checked.field(watch.field);
            let place = this.program.fields[&watch.field].clone();
            let is_same = this.is_unchanged(&place, &watch.shadow, &field.ty)?;
            let is_changed = this.ir.unary(Op::Not, is_same);
            this.only_if(is_changed, react)
        })
    }

    fn run_handler(&mut self, watch: &Watch) -> Flow {
        let Reaction::Handler(function) = watch.reaction else {
            unreachable!("it is a handler's watch")
        };
        let old = self.read(&watch.shadow)?;
        self.update_shadow(watch)?;
        let handler = self.program.checked.function(function);
        self.attribute_to(handler.span);
        self.call(function, [].into(), vec![old; handler.params.len()]).map(drop)
    }

    /// Runs them in source order, again and again while their own writes change a field.
    fn run_handlers(&mut self, watches: &[&Watch]) -> Flow {
        let (header, done) = (self.ir.open_loop(self.ir.current()), self.ir.block());
        let mut outcome = watches
            .iter()
            .try_for_each(|watch| self.if_changed(watch, |this| this.run_handler(watch)));
        for watch in watches {
            outcome = outcome.and_then(|()| {
                let is_written = self.ir.load_flag(watch.is_written);
                self.ir.go_on_if(is_written, false, header)
            });
        }
        if outcome.is_ok() {
            self.ir.jump(done);
        }
        self.ir.close_loop(header);
        self.ir.enter(done)
    }
}
