//! Whether a value has changed. Unlike `==`, this needs no `PartialEq`, and NaN is the same as NaN.

use udonc_ir::{BlockId, Comparison, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::{Ty, TyKind};

use super::Lowerer;
use super::sequence::element_ty;
use super::value::{Cell, Parts, fixed, select, single};
use crate::builder::Flow;
use crate::host_names::EQUALS;
use crate::layout::{Layout, member_types};
use crate::rep::Rep;

impl Lowerer<'_, '_> {
    pub(super) fn is_same(&mut self, a: Parts, b: Parts, ty: &Ty) -> Flow<Parts> {
        let is_lang = |name| self.program.is_lang(ty, name);
        match ty.kind() {
            TyKind::Array(..) | TyKind::Slice(_) => self.is_same_sequence(a, b, ty),
            _ if is_lang("Vec") => self.is_same_sequence(a, b, ty),
            // Their spare room holds what must not be looked at.
            _ if ["VecDeque", "BinaryHeap", "HashMap", "HashSet"].into_iter().any(is_lang) => {
                self.call_lang("has_same_items", std::slice::from_ref(ty), vec![a, b])
            }
            TyKind::Adt(..) | TyKind::Tuple(_) => {
                self.outcome_of(|this, differs| this.compare_members(a, b, ty, differs))
            }
            TyKind::Closure(..) | TyKind::Fn(..) => Ok(single(self.ir.literal(true))),
            _ => Ok(single(self.is_same_scalar(a[0].value(), b[0].value()))),
        }
    }

    /// The same for two places, by way of the library, so that a recursive type gets a recursion.
    pub(super) fn is_unchanged(&mut self, a: &[Cell], b: &[Cell], ty: &Ty) -> Flow<ValueId> {
        let values = vec![self.read(a)?, self.read(b)?];
        Ok(self.call_lang("is_unchanged", std::slice::from_ref(ty), values)?[0].value())
    }

    /// Whether the struct or enum whose leaves are `contents` is that variant.
    pub(super) fn is_variant(
        &mut self,
        contents: &[Cell],
        layout: &Layout,
        variant: usize,
    ) -> Flow<ValueId> {
        let Some(tag) = layout.tags.get(variant) else { return Ok(self.ir.literal(true)) };
        let found = self.tag(contents)?;
        Ok(match tag {
            Value::Boolean(true) => found,
            _ => {
                let tag = self.ir.literal(tag.clone());
                self.ir.compare(Comparison::Eq, found, tag)
            }
        })
    }

    fn is_same_scalar(&mut self, a: ValueId, b: ValueId) -> ValueId {
        match self.ir.ty(a) {
            ty if ty.copies_fast() && !matches!(ty, Type::Single | Type::Double) => {
                self.ir.compare(Comparison::Eq, a, b)
            }
            _ => self.pure_extern(EQUALS, &[a, b], &Rep::BOOL),
        }
    }

    fn is_same_sequence(&mut self, a: Parts, b: Parts, ty: &Ty) -> Flow<Parts> {
        let mut slice =
            |value| self.as_slice(&fixed(value), ty).and_then(|slice| self.read(&slice));
        let slices = vec![slice(a)?, slice(b)?];
        self.call_lang("has_same_elements", &[element_ty(ty)], slices)
    }

    /// Goes on if they are the same, and to `differs` if not.
    fn compare_members(&mut self, a: Parts, b: Parts, ty: &Ty, differs: BlockId) -> Flow {
        let ((a, layout), (b, _)) = (self.open(&fixed(a), ty)?, self.open(&fixed(b), ty)?);
        if !layout.tags.is_empty() {
            let (a, b) = (self.tag(&a)?, self.tag(&b)?);
            let is_same = self.ir.compare(Comparison::Eq, a, b);
            self.ir.go_on_if(is_same, true, differs)?;
        }
        let variants = member_types(self.program.checked, ty);
        for (variant, members) in variants.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let is_present = self.is_variant(&a, &layout, variant)?;
            self.only_if(is_present, |this| {
                for (member, leaves) in members.iter().zip(&layout.variants[variant]) {
                    let is_same =
                        this.is_unchanged(&select(&a, leaves), &select(&b, leaves), member)?;
                    this.ir.go_on_if(is_same, true, differs)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
