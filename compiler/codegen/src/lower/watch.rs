//! Reacting to changed fields: `on change`, and requests for serialization.
//!
//! Every write to a watched field raises a flag. When the outermost event ends, each flagged field
//! is compared with a shadow copy, so writing the same value, or writing and undoing, is no change.

use udonc_ir::{FuncId, Function, GlobalId, Op, Visibility};
use udonc_sema::{Entry, FieldId, FnId, SyncMode, Ty, TyKind};

use super::value::{Cell, Part, Place, select};
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::evaluate::Initialiser;
use crate::exports::{Handler, Settle};
use crate::rep::Rep;

const DESERIALIZATION: &str = "_onDeserialization";
const OWNERSHIP_TRANSFERRED: &str = "_onOwnershipTransferred";
const PRE_SERIALIZATION: &str = "_onPreSerialization";

#[derive(Clone)]
pub(super) struct Watch {
    field: FieldId,
    shadow: Place,
    is_written: GlobalId,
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
        let mut reactions: Vec<_> = behaviour
            .change_handlers
            .iter()
            .map(|it| (it.field, Reaction::Handler(it.function)))
            .collect();
        for field in
            self.synced_fields().into_iter().filter(|_| behaviour.sync_mode == SyncMode::Manual)
        {
            let remember =
                self.module.functions.alloc(Function::new(self.checked.field(field).name.clone()));
            reactions.push((field, Reaction::Serialize { remember }));
        }
        let mut watches = Vec::new();
        for (id, reaction) in reactions {
            let field = self.checked.field(id);
            let shadow = self.hidden(&format!("__old_{}", field.name), &field.ty)?;
            let is_written =
                self.global(&format!("__written_{}", field.name), &Rep::BOOL, Visibility::Private);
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
            watches.push(watch);
        }
        Ok(watches)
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
        let has_started = self.global("__started", &Rep::BOOL, Visibility::Private);
        let mut initialisers = Vec::new();
        if !handlers.is_empty() {
            let first_run = self.procedure("on change", |lowerer| {
                lowerer.ir.set_flag(has_started, true);
                handlers.iter().try_for_each(|watch| lowerer.run_handler(watch))
            });
            self.handlers("_start").push(Handler::plain(first_run));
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
        self.exports.settle = Some(Settle { function, flags, is_unsent });
        Ok(initialisers)
    }

    /// The last owner's last update may have been dropped on its way, so a new owner sends its
    /// fields even if it changes none. Gives the flag that asks for that.
    fn send_for_new_owners(&mut self) -> GlobalId {
        let is_unsent = self.global("__unsent", &Rep::BOOL, Visibility::Private);
        let raise = self.procedure("ownership_transferred", |lowerer| {
            lowerer.ir.set_flag(is_unsent, true);
            Ok(())
        });
        self.handlers(OWNERSHIP_TRANSFERRED).insert(0, Handler::plain(raise));
        is_unsent
    }

    fn synced_fields(&self) -> Vec<FieldId> {
        let fields = self.checked.behaviour().fields.iter().copied();
        fields.filter(|&field| self.checked.field(field).sync.is_some()).collect()
    }

    fn shadow_initialiser(&mut self, watch: &Watch) -> Flow<Initialiser> {
        let field = self.checked.field(watch.field);
        let (value, reps) =
            (self.module.functions.alloc(Function::new(field.name.clone())), self.reps(&field.ty)?);
        let (place, mut lowerer) =
            (self.fields[&watch.field].clone(), Lowerer::new(self, field.name.clone(), field.span));
        let parts = lowerer.read(&place).map(|parts| parts.iter().map(Part::value).collect());
        lowerer.finish(value, parts, &reps, Vec::new());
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
                let raise = self.procedure(&field.name, |lowerer| match is_handler {
                    true => {
                        lowerer.ir.set_flag(watch.is_written, true);
                        Ok(())
                    }
                    // The old value is gone, so there is nothing to compare with.
                    false => lowerer.request_serialization(),
                });
                self.handlers(&export).insert(0, Handler::plain(raise));
            }
        }
    }

    /// A `Vec` drops its spare room before it is sent. What has been written by then needs no request.
    fn prepare_serialization(&mut self, synced: &[&Watch]) {
        let fields = self.synced_fields();
        let has_vec = |field: &FieldId| self.holds_vec(&self.checked.field(*field).ty);
        let with_vecs: Vec<_> = fields.into_iter().filter(has_vec).collect();
        if with_vecs.is_empty()
            && (synced.is_empty() || !self.exports.handlers.contains_key(PRE_SERIALIZATION))
        {
            return;
        }
        let prepare = self.procedure("pre_serialization", |lowerer| {
            lowerer.is_watched = false;
            for field in with_vecs {
                let place = lowerer.program.fields[&field].clone();
                lowerer.shrink_vecs(place, &lowerer.program.checked.field(field).ty)?;
            }
            synced.iter().for_each(|watch| lowerer.ir.set_flag(watch.is_written, false));
            Ok(())
        });
        self.handlers(PRE_SERIALIZATION).push(Handler::plain(prepare));
    }

    fn holds_vec(&self, ty: &Ty) -> bool {
        match ty.kind() {
            TyKind::Adt(id, _) if *id == self.checked.lang_adt("Vec") => true,
            _ => self.member_types(ty).iter().flatten().any(|member| self.holds_vec(member)),
        }
    }

    fn track_catching_up(&mut self) -> Flow {
        let start = self
            .handler(&Entry::plain("_start".into(), self.checked.lang_fn("begin_catching_up")))?;
        self.handlers("_start").insert(0, start);
        if !self.module.sync.is_empty() {
            let entry = Entry::plain(DESERIALIZATION.into(), self.checked.lang_fn("note_update"));
            let update = self.handler(&Entry {
                param_symbols: vec!["onDeserializationResult".into()],
                ..entry
            })?;
            self.handlers(DESERIALIZATION).insert(0, update);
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
    fn if_changed(&mut self, watch: &Watch, react: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let is_written = self.ir.load_flag(watch.is_written);
        self.only_if(is_written, |this| {
            this.ir.set_flag(watch.is_written, false);
            let values = vec![
                this.read(&this.program.fields[&watch.field].clone())?,
                this.read(&watch.shadow)?,
            ];
            let is_same = this.call_lang(
                "is_unchanged",
                &[this.program.checked.field(watch.field).ty.clone()],
                values,
            )?;
            let is_changed = this.ir.unary(Op::Not, is_same[0].value());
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

    fn request_if_changed(&mut self, watches: &[&Watch], is_unsent: GlobalId) -> Flow {
        let (was_unsent, yes) = (self.ir.load_flag(is_unsent), self.ir.literal(true));
        let is_changed = self.ir.variable_with(was_unsent);
        for watch in watches {
            self.if_changed(watch, |this| {
                this.ir.write(is_changed, yes);
                Ok(())
            })?;
        }
        let is_changed = self.ir.read(is_changed);
        self.only_if(is_changed, |this| {
            this.ir.set_flag(is_unsent, false);
            this.request_serialization()
        })
    }

    fn request_serialization(&mut self) -> Flow {
        let this = self.this()?;
        let this = self.read(&[this])?;
        self.call_lang("request_if_owner", &[], vec![this]).map(drop)
    }

    fn shrink_vecs(&mut self, place: Place, ty: &Ty) -> Flow {
        if let TyKind::Adt(id, element) = ty.kind()
            && *id == self.program.checked.lang_adt("Vec")
        {
            return self
                .call_lang("shrink_for_sending", element, vec![vec![Part::reference(place)]])
                .map(drop);
        }
        let layout = self.layout(ty)?;
        for (variant, members) in self.program.member_types(ty).iter().enumerate() {
            for (member, leaves) in members.iter().zip(&layout.variants[variant]) {
                if self.program.holds_vec(member) {
                    let is_present = self.is_variant(&place, &layout, variant)?;
                    self.only_if(is_present, |this| {
                        this.shrink_vecs(select(&place, leaves), member)
                    })?;
                }
            }
        }
        Ok(())
    }
}
