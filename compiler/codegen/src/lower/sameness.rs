//! Whether a value has changed. Unlike `==`, this needs no `PartialEq`, and NaN is the same as NaN.

use udonc_ir::{BlockId, Comparison, ValueId};
use udonc_program::{Type, Value};
use udonc_sema::{Ty, TyKind};

use super::value::{Cell, Parts, fixed, select, single};
use super::{Lowerer, Program};
use crate::builder::Flow;
use crate::layout::Layout;
use crate::rep::Rep;

const EQUALS: &str = "SystemObject.__Equals__SystemObject_SystemObject__SystemBoolean";

impl Program<'_> {
    /// The types of the members of each variant of a tuple, struct or enum.
    pub(super) fn member_types(&self, ty: &Ty) -> Vec<Vec<Ty>> {
        crate::layout::member_types(self.checked, ty)
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn is_same(&mut self, a: Parts, b: Parts, ty: &Ty) -> Flow<Parts> {
        let checked = self.program.checked;
        let is_lang =
            |name| matches!(ty.kind(), TyKind::Adt(id, _) if *id == checked.lang_adt(name));
        match ty.kind() {
            TyKind::Array(..) | TyKind::Slice(_) => self.is_same_sequence(a, b, ty),
            TyKind::Adt(..) if is_lang("Vec") => self.is_same_sequence(a, b, ty),
            // Their spare room holds what must not be looked at.
            TyKind::Adt(..)
                if ["VecDeque", "BinaryHeap", "HashMap", "HashSet"].into_iter().any(is_lang) =>
            {
                self.call_lang("has_same_items", std::slice::from_ref(ty), vec![a, b])
            }
            TyKind::Adt(..) | TyKind::Tuple(_) => {
                let (join, differs) = (self.join(), self.ir.block());
                let value = self
                    .expect_same_members(a, b, ty, differs)
                    .map(|()| single(self.ir.literal(true)));
                self.arrive(join, value);
                let value = self.ir.enter(differs).map(|()| single(self.ir.literal(false)));
                self.arrive(join, value);
                self.resume(join)
            }
            TyKind::Closure(..) | TyKind::Fn(..) => Ok(single(self.ir.literal(true))),
            _ => Ok(single(self.is_same_scalar(a[0].value(), b[0].value()))),
        }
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
        self.call_lang("has_same_elements", &[super::sequence::element_ty(ty)], slices)
    }

    fn expect_same_members(&mut self, a: Parts, b: Parts, ty: &Ty, differs: BlockId) -> Flow {
        let ((a, layout), (b, _)) = (self.open(&fixed(a), ty)?, self.open(&fixed(b), ty)?);
        if !layout.tags.is_empty() {
            let (a, b) = (self.tag(&a)?, self.tag(&b)?);
            let is_same = self.ir.compare(Comparison::Eq, a, b);
            self.ir.go_on_if(is_same, true, differs)?;
        }
        for (variant, members) in
            self.program.member_types(ty).iter().enumerate().filter(|(_, it)| !it.is_empty())
        {
            let is_present = self.is_variant(&a, &layout, variant)?;
            self.only_if(is_present, |this| {
                members.iter().zip(&layout.variants[variant]).try_for_each(|(member, leaves)| {
                    let values =
                        vec![this.read(&select(&a, leaves))?, this.read(&select(&b, leaves))?];
                    let is_same =
                        this.call_lang("is_unchanged", std::slice::from_ref(member), values)?;
                    this.ir.go_on_if(is_same[0].value(), true, differs)
                })
            })?;
        }
        Ok(())
    }
}
