//! An `Option` as the host holds it: a reference in one slot, which is null for `None`.

use udonc_ir::{Bounds, Op, ParamMode, ValueId};
use udonc_program::{Effects, Failure, Reach, Value};

use super::Lowerer;
use super::value::{Cell, Part, Parts, single};
use crate::builder::Flow;
use crate::rep::Rep;

const IS_VALID: &str = "VRCSDKBaseUtilities.__IsValid__SystemObject__SystemBoolean";

impl Lowerer<'_, '_> {
    /// An array of `Option`s, from one of nullable references.
    pub(super) fn options_of(&mut self, nullables: ValueId) -> Flow<Parts> {
        let references = single(self.ir.retype(nullables, &Rep::ANY.array_of()));
        Ok([self.call_lang("validities", &[], vec![references])?, single(nullables)].concat())
    }

    /// `None` for null, for an object that has been destroyed, and for a player who has left.
    pub(super) fn option_of(&mut self, mut nullable: ValueId) -> Flow<Parts> {
        let effects = Effects { reach: Reach::Reads, failure: Failure::Never };
        let is_some =
            self.call_extern(IS_VALID, &[(ParamMode::In, nullable)], effects, Some(&Rep::BOOL))[0];
        if self.ir.is_managed(nullable) {
            let rep = self.ir.rep(nullable);
            nullable = self.either_value(is_some, |this, it| {
                Ok(if it { nullable } else { this.ir.placeholder(&rep) })
            })?;
        }
        Ok(vec![Part::Value(is_some), Part::Value(nullable)])
    }

    /// The payload of an `Option`, or null.
    pub(super) fn nullable(&mut self, is_some: ValueId, payload: ValueId) -> Flow<ValueId> {
        let rep = self.ir.rep(payload);
        self.either_value(is_some, |this, is_some| {
            Ok(if is_some { payload } else { this.ir.constant(&rep, Value::Null) })
        })
    }

    /// The same for an array of `Option`s. The `None` of a handle holds null already.
    pub(super) fn nullables(&mut self, tags: ValueId, payloads: ValueId) -> ValueId {
        let element = self.ir.rep(payloads).element().clone();
        if element.empty().is_null() {
            return payloads;
        }
        let nullables = self.ir.unary(Op::ArrayClone, payloads);
        let len = self.ir.length(nullables);
        self.ir.for_each_index(len, |ir, index| {
            let is_some = ir.get(tags, index, Bounds::Known, &Rep::BOOL);
            let is_none = ir.unary(Op::Not, is_some);
            ir.when(is_none, |ir| {
                let null = ir.constant(&element, Value::Null);
                ir.set(nullables, index, null, Bounds::Known);
            });
        });
        nullables
    }

    /// A value as `place` must hold it: where a tag is not kept, its payload has to tell.
    pub(super) fn as_held_in(&mut self, place: &[Cell], mut parts: Parts) -> Flow<Parts> {
        for leaf in (0..place.len()).filter(|&leaf| place[leaf].is_derived()) {
            let (tag, payload) = (parts[leaf].value(), parts[leaf + 1].value());
            if self.ir.is_managed(tag) {
                parts[leaf + 1] = Part::Value(self.nullables(tag, payload));
            } else if !self.ir.rep(payload).empty().is_null() {
                parts[leaf + 1] = Part::Value(self.nullable(tag, payload)?);
            }
        }
        Ok(parts)
    }
}
