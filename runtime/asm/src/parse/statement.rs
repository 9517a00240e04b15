//! Blocks and their statements.

use udonc_program::{
    Interpolation, NetworkEvent, NetworkParameter, Opcode, SyncMetadata, SyncProperty, Type,
    UnityObject, Value, hex,
};

use super::lexer::Kind;
use super::number::{Form, form};
use super::{MAX_ERRORS, Parser, Result, Span, TextError, VariableUse};
use crate::literal::{self, INTERPOLATIONS, WHOLE_VARIABLE};
use crate::{Init, Item, Name, Operand, Place, SlotId};

impl Parser<'_> {
    pub(super) fn file(&mut self) {
        if self.peek().kind == Kind::End {
            self.errors.push(self.expected("`.data_start` or `.code_start`"));
        }
        while !self.is_done() {
            if let Err(error) = self.top_level() {
                self.skip(error, |parser| {
                    parser.peek().text.ends_with("_start") && parser.at_directive()
                });
            }
        }
    }

    fn is_done(&self) -> bool {
        self.peek().kind == Kind::End || self.errors.len() >= MAX_ERRORS
    }

    fn at_directive(&self) -> bool {
        self.peek().kind == Kind::Directive
    }

    /// Reports `error`, and passes the tokens before the next place to resume.
    fn skip(&mut self, error: TextError, can_resume: fn(&Self) -> bool) {
        self.errors.push(error);
        while self.peek().kind != Kind::End && !can_resume(self) {
            self.has_skipped |= self.bump().kind == Kind::Unclosed;
        }
        self.has_skipped |= self.is_done();
    }

    fn top_level(&mut self) -> Result<()> {
        let first = self.peek();
        let directive = match first.text {
            ".data_start" => return self.block(".data_end", Self::data_statement),
            ".code_start" => return self.block(".code_end", Self::code_statement),
            ".macro_start" => return self.macro_definition(),
            ".heap_capacity" => Self::heap_capacity,
            ".instruction_set" => Self::instruction_set,
            ".network" => Self::network_event,
            ".unity_object" => Self::unity_object,
            _ => {
                let error = self.expected("`.data_start` or `.code_start`");
                self.has_skipped = true;
                self.bump();
                return Err(error);
            }
        };
        self.bump();
        self.dialect_only(first.span(), &format!("`{}`", first.text));
        directive(self)
    }

    fn block(&mut self, end: &str, statement: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.bump();
        while !self.eat(end) {
            if self.is_done() || [".data_start", ".code_start"].contains(&self.peek().text) {
                let is_cut_off = self.has_skipped && self.is_done();
                self.has_skipped |= self.errors.len() >= MAX_ERRORS;
                return if is_cut_off { Ok(()) } else { self.expect(end) };
            }
            let start = self.position;
            if let Err(error) = statement(self) {
                self.position = self.position.max(start + 1);
                self.skip(error, |parser| {
                    let is_opcode = literal::opcode(parser.peek().text).is_some();
                    is_opcode || parser.at_directive() || parser.is_followed_by(":")
                });
            }
        }
        Ok(())
    }

    /// VRChat parses macros, but has no way to call one.
    fn macro_definition(&mut self) -> Result<()> {
        self.bump();
        while !self.at_directive() && self.peek().kind != Kind::End {
            self.bump();
        }
        self.expect(".macro_end")
    }

    fn heap_capacity(&mut self) -> Result<()> {
        let span = self.peek().span();
        self.assembly.heap_capacity = Some(self.scalar()?);
        if self.spans.insert(Place::Program, span.clone()).is_some() {
            self.report(span, "the heap capacity is given twice");
        }
        Ok(())
    }

    fn instruction_set(&mut self) -> Result<()> {
        self.assembly.instruction_set = self.string()?.to_string();
        self.expect(",")?;
        self.assembly.instruction_set_version = self.scalar()?;
        Ok(())
    }

    fn network_event(&mut self) -> Result<()> {
        let (span, name) = (self.peek().span(), self.symbol()?);
        let parameters = self.list(["(", ")"], |parser| {
            let name = parser.symbol()?;
            parser.expect(":")?;
            Ok(NetworkParameter { name, ty: parser.ty()? })
        })?;
        self.expect(",")?;
        let event = NetworkEvent { name, parameters, max_events_per_second: self.scalar()? };
        self.spans.insert(Place::NetworkEvent(self.assembly.network_events.len()), span);
        self.assembly.network_events.push(event);
        Ok(())
    }

    fn unity_object(&mut self) -> Result<()> {
        let mut object = UnityObject { file_id: self.scalar()?, guid: None, kind: None };
        if self.eat(",") && !self.eat("null") {
            object.guid = Some(hex::encode(&self.hex_bytes()?));
        }
        if self.eat(",") {
            object.kind = Some(self.scalar()?);
        }
        self.assembly.unity_objects.push(object);
        Ok(())
    }

    fn data_statement(&mut self) -> Result<()> {
        if self.eat(".export") {
            let (name, span) = self.name()?;
            self.uses.push(VariableUse { name, span, item: None });
            Ok(())
        } else if self.eat(".sync") {
            self.sync()
        } else if self.at_directive() {
            Err(self.expected("a variable, `.export`, `.sync` or `.data_end`"))
        } else {
            self.declaration()
        }
    }

    /// The variable is declared even if the rest fails, so that its uses are no errors.
    fn declaration(&mut self) -> Result<()> {
        let (name, span) = self.name()?;
        if self.variables.contains_key(&name) {
            self.report(span.clone(), format!("variable `{}` is declared twice", name.text()));
        }
        let slot = self.add_variable(name.clone(), span, Type::Object, Init::Unset);
        self.variables.insert(name, slot);
        self.expect(":")?;
        let ty = self.ty()?;
        self.expect(",")?;
        let init = self.init(&ty)?;
        let variable = &mut self.assembly.variables[slot.index()];
        (variable.ty, variable.init) = (ty, init);
        Ok(())
    }

    fn add_variable(&mut self, name: Name, span: Span, ty: Type, init: Init) -> SlotId {
        let slot = self.assembly.add_variable(name, ty, init);
        self.spans.insert(Place::Variable(slot), span);
        slot
    }

    fn sync(&mut self) -> Result<()> {
        let (span, name) = (self.peek().span(), self.symbol()?);
        let properties = if self.peek().text == "(" {
            self.dialect_only(self.peek().span(), "a list of sync properties");
            self.list(["(", ")"], |parser| {
                let name = parser.symbol()?;
                parser.expect(":")?;
                Ok(SyncProperty { name, interpolation: parser.interpolation()? })
            })?
        } else {
            let name = if self.eat("->") { self.symbol()? } else { WHOLE_VARIABLE.to_owned() };
            self.expect(",")?;
            vec![SyncProperty { name, interpolation: self.interpolation()? }]
        };
        self.spans.insert(Place::Sync(self.assembly.sync.len()), span);
        self.assembly.sync.push(SyncMetadata { name, properties });
        Ok(())
    }

    /// As in VRChat, an unknown word means `none`.
    fn interpolation(&mut self) -> Result<Interpolation> {
        let word = self.symbol()?;
        let known = INTERPOLATIONS.iter().find(|(_, name)| name.eq_ignore_ascii_case(&word));
        Ok(known.map_or(Interpolation::None, |&(interpolation, _)| interpolation))
    }

    fn code_statement(&mut self) -> Result<()> {
        let first = self.peek();
        let item = if let Some(opcode) = literal::opcode(first.text) {
            self.instruction(opcode)?
        } else if self.eat(".export") {
            let label = self.label()?;
            let place = Place::ExportedLabel(self.assembly.exported_labels.len());
            self.spans.insert(place, self.span_from(first));
            self.assembly.exported_labels.push(label);
            return Ok(());
        } else if self.eat(".update_order") {
            return self.update_order();
        } else if self.eat(".bytes") {
            self.dialect_only(first.span(), "`.bytes`");
            Item::Bytes(self.hex_bytes()?)
        } else if self.is_followed_by(":") {
            let label = self.label()?;
            self.spans.insert(Place::Label(label), first.span());
            self.bump();
            Item::Label(label)
        } else {
            let error = self.expected("an instruction, a label or `.code_end`");
            let upper = first.text.to_uppercase();
            let hint = literal::opcode(&upper).map(|_| format!("write `{upper}`, in upper case"));
            return Err(TextError { hint, ..error });
        };
        self.spans.insert(Place::Code(self.assembly.code.len()), self.span_from(first));
        self.assembly.code.push(item);
        Ok(())
    }

    fn update_order(&mut self) -> Result<()> {
        let first = self.peek();
        if matches!(form(first.text), Some(Form::Uint(_))) {
            self.dialect_only(first.span(), "an unsigned update order");
        }
        self.assembly.update_order = self.scalar()?;
        if std::mem::replace(&mut self.has_update_order, true) {
            self.report(self.span_from(first), "the update order is given twice");
        }
        Ok(())
    }

    fn instruction(&mut self, opcode: Opcode) -> Result<Item> {
        self.bump();
        if !opcode.has_operand() {
            return Ok(Item::Instruction(opcode, None));
        }
        self.expect(",")?;
        let operand = match self.peek().kind {
            Kind::Number => self.number_operand(opcode)?,
            _ if opcode.is_direct_jump() => Operand::Label(self.label()?),
            Kind::String | Kind::EscapedString => self.string_operand()?,
            _ => self.variable_operand()?,
        };
        Ok(Item::Instruction(opcode, Some(operand)))
    }

    fn number_operand(&mut self, opcode: Opcode) -> Result<Operand> {
        let token = self.peek();
        let number: u32 = self.scalar()?;
        if !matches!(form(token.text), Some(Form::Uint(_))) {
            self.dialect_only(token.span(), "a plain decimal operand, only `0x` and `u` forms");
        } else if opcode.is_direct_jump() && !number.is_multiple_of(4) {
            self.dialect_only(token.span(), "a jump to an address that is no multiple of 4");
        }
        Ok(Operand::Number(number))
    }

    /// Equal strings share a slot, which takes its address where the first one appears.
    fn string_operand(&mut self) -> Result<Operand> {
        let (span, text) = (self.peek().span(), self.string()?);
        if !self.strings.contains_key(&text) {
            let init = Init::Value(Value::String(text.clone()));
            let slot =
                self.add_variable(Name::Local("string".to_owned()), span, Type::String, init);
            self.strings.insert(text.clone(), slot);
        }
        Ok(Operand::Slot(self.strings[&text]))
    }

    fn variable_operand(&mut self) -> Result<Operand> {
        let (name, span) = self.name()?;
        if let Some(&slot) = self.variables.get(&name) {
            return Ok(Operand::Slot(slot));
        }
        if self.is_strict && !self.has_skipped {
            let error = self.undeclared(&name, span);
            self.errors.push(error.with_hint("VRChat needs a variable declared before its use"));
        } else {
            self.uses.push(VariableUse { name, span, item: Some(self.assembly.code.len()) });
        }
        Ok(Operand::Number(0))
    }
}
