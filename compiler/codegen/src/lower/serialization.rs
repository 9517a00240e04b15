//! Getting synced fields sent: when to ask for it, and what to do just before.

use udonc_ir::GlobalId;
use udonc_sema::{FieldId, Ty, TyKind};

use super::value::{Part, Place, select};
use super::watch::Watch;
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::exports::Handler;
use crate::layout::member_types;

const OWNERSHIP_TRANSFERRED: &str = "_onOwnershipTransferred";
const PRE_SERIALIZATION: &str = "_onPreSerialization";

impl Program<'_> {
    pub(super) fn synced_fields(&self) -> Vec<FieldId> {
        let fields = self.checked.behaviour().fields.iter().copied();
        fields.filter(|&field| self.checked.field(field).sync.is_some()).collect()
    }

    /// The last owner's last update may have been dropped on its way, so a new owner sends its
    /// fields even if it changes none. Gives the flag that asks for that.
    pub(super) fn send_for_new_owners(&mut self) -> GlobalId {
        let is_unsent = self.flag("__unsent");
        let raise = self.raiser("ownership_transferred", is_unsent);
        self.handlers(OWNERSHIP_TRANSFERRED).insert(0, Handler::plain(raise));
        is_unsent
    }

    /// A `Vec` drops its spare room before it is sent. What has been written by then needs no request.
    pub(super) fn prepare_serialization(&mut self, synced: &[&Watch]) {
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
        self.is_lang(ty, "Vec")
            || member_types(self.checked, ty).iter().flatten().any(|member| self.holds_vec(member))
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn request_if_changed(&mut self, watches: &[&Watch], is_unsent: GlobalId) -> Flow {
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

    pub(super) fn request_serialization(&mut self) -> Flow {
        let this = self.this()?;
        let this = self.read(&[this])?;
        self.call_lang("request_if_owner", &[], vec![this]).map(drop)
    }

    fn shrink_vecs(&mut self, place: Place, ty: &Ty) -> Flow {
        if let TyKind::Adt(_, element) = ty.kind()
            && self.program.is_lang(ty, "Vec")
        {
            let args = vec![vec![Part::reference(place)]];
            return self.call_lang("shrink_for_sending", element, args).map(drop);
        }
        let layout = self.layout(ty)?;
        for (variant, members) in member_types(self.program.checked, ty).iter().enumerate() {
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
