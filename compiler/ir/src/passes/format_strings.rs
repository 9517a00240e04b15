//! Uses `String.Format` for the stretches of a `Concat` where it is cheaper: one call writes and
//! pads up to three integers, and brings the text between them for nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;
use udonc_program::{Effects, Failure, Type, Value};

use crate::analysis::{Definitions, UseCounts};
use crate::integer::is_integral;
use crate::{BlockId, Extern, Function, Inst, Module, Op, Pass, ValueId, Values};

const MAX_FIELDS: usize = 3;
const MAX_WIDTH: i128 = 99;

// Costs, with their pushes.
const CALL: usize = 13;
const OBJECT_OPERAND: usize = 6;

/// One operand of a `Concat`, as `Format` would write it.
enum Piece {
    Text(String),
    Field(Field),
}

#[derive(Clone)]
struct Field {
    value: ValueId,
    /// The library leaves the culture out only where it makes no difference.
    culture: Option<ValueId>,
    alignment: String,
    format: String,
    /// The cost of the calls that the field would replace.
    saving: usize,
}

pub(super) fn run(function: &mut Function, module: &mut Module) -> bool {
    if !function.insts().any(|inst| inst.op == Op::Concat) {
        return false;
    }
    let reader = Reader {
        function,
        module,
        uses: UseCounts::new(function),
        definitions: Definitions::new(function),
    };
    let mut pieces: FxHashMap<ValueId, Vec<Piece>> = FxHashMap::default();
    for (id, block) in function.blocks.iter() {
        for concat in block.insts.iter().filter(|inst| inst.op == Op::Concat) {
            pieces.insert(
                concat.results[0],
                concat.args.iter().map(|&arg| reader.piece(arg, id)).collect(),
            );
        }
    }
    let mut changed = false;
    for block in function.block_ids() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            if let Some(pieces) = inst.results.first().and_then(|result| pieces.get(result)) {
                changed |= rewrite(function, module, block, &mut inst, pieces);
            }
            function.blocks[block].insts.push(inst);
        }
    }
    changed
}

struct Reader<'a> {
    function: &'a Function,
    module: &'a Module,
    uses: UseCounts,
    definitions: Definitions,
}

impl Reader<'_> {
    fn piece(&self, value: ValueId, block: BlockId) -> Piece {
        match self.text(value) {
            Some(text) => Piece::Text(text.replace('{', "{{").replace('}', "}}")),
            None => {
                Piece::Field(self.padded(value, block).unwrap_or_else(|| self.field(value, block)))
            }
        }
    }

    fn text(&self, value: ValueId) -> Option<String> {
        match self.function.constant(value)? {
            Value::String(text) => String::from_utf16(text).ok(),
            _ => None,
        }
    }

    /// The extern call in `block` that makes a value and that nothing else needs.
    fn source(&self, value: ValueId, block: BlockId) -> Option<(&str, &[ValueId])> {
        let inst = self.definitions.inst(self.function, value)?;
        let Op::Extern(id) = inst.op else { return None };
        let is_spare = self.uses.of(value) == 1 && self.definitions.block(value) == Some(block);
        let (_, member) = self.module[id].signature.split_once(".__")?;
        (is_spare && self.module.is_removable(self.function, inst)).then_some((member, &inst.args))
    }

    fn padded(&self, value: ValueId, block: BlockId) -> Option<Field> {
        let (member, &[text, width, fill]) = self.source(value, block)? else { return None };
        let width = self.function.integer(width).filter(|width| (1..=MAX_WIDTH).contains(width))?;
        let alignment = match member {
            "PadLeft__SystemInt32_SystemChar__SystemString" => format!(",{width}"),
            "PadRight__SystemInt32_SystemChar__SystemString" => format!(",-{width}"),
            _ => return None,
        };
        let inner = self.field(text, block);
        (self.function.integer(fill)? == b' '.into()).then_some(Field {
            alignment,
            saving: inner.saving + CALL + 3,
            ..inner
        })
    }

    fn field(&self, value: ValueId, block: BlockId) -> Field {
        let plain = Field {
            value,
            culture: None,
            alignment: String::new(),
            format: String::new(),
            saving: 0,
        };
        self.number(value, block, &plain).unwrap_or(plain)
    }

    fn number(&self, value: ValueId, block: BlockId, plain: &Field) -> Option<Field> {
        let (member, args) = self.source(value, block)?;
        let (format, culture) = match (member.strip_prefix("ToString__")?, args) {
            ("SystemString", &[_]) => (None, None),
            ("SystemIFormatProvider__SystemString", &[_, culture]) => (None, Some(culture)),
            ("SystemString__SystemString", &[_, format]) => (Some(self.text(format)?), None),
            ("SystemString_SystemIFormatProvider__SystemString", &[_, format, culture]) => {
                (Some(self.text(format)?), Some(culture))
            }
            _ => return None,
        };
        let format = format.map_or_else(String::new, |format| format!(":{format}"));
        (is_integral(self.function.ty(args[0])) && !format.contains(['{', '}'])).then(|| Field {
            value: args[0],
            culture,
            format,
            saving: CALL + args.len(),
            ..plain.clone()
        })
    }
}

fn fields(pieces: &[Piece]) -> impl Iterator<Item = &Field> {
    pieces
        .iter()
        .filter_map(|piece| if let Piece::Field(field) = piece { Some(field) } else { None })
}

/// `None` if one `Format` cannot write them all.
fn format_cost(pieces: &[Piece]) -> Option<usize> {
    let count = fields(pieces).count();
    let mut cultures = fields(pieces).filter_map(|field| field.culture);
    let culture = cultures.next();
    // A closing brace straight after a field would be read as part of its format.
    let is_clear = pieces
        .windows(2)
        .all(|pair| !matches!(pair, [Piece::Field(_), Piece::Text(text)] if text.starts_with('}')));
    ((1..=MAX_FIELDS).contains(&count) && is_clear && cultures.all(|other| Some(other) == culture))
        .then(|| CALL + 1 + usize::from(culture.is_some()) + OBJECT_OPERAND * count)
}

/// The cheapest way to cut the pieces into operands, each with whether `Format` makes it.
fn cheapest(pieces: &[Piece]) -> Vec<(Range<usize>, bool)> {
    // After the first operand, every third takes another call. So the state is their count modulo 3.
    type Step = (usize, usize, bool);
    let mut best: Vec<[Option<Step>; 3]> = vec![[None; 3]; pieces.len() + 1];
    best[0][0] = Some((0, 0, false));
    for (start, count) in
        (0..pieces.len()).flat_map(|start| (0..3).map(move |count| (start, count)))
    {
        let Some((so_far, ..)) = best[start][count] else { continue };
        let so_far = so_far + 1 + if count == 1 { CALL + 1 } else { 0 };
        let alone =
            (start + 1, fields(&pieces[start..=start]).map(|field| field.saving).sum(), false);
        let ends = start + 1..=pieces.len().min(start + 2 * MAX_FIELDS + 1);
        let formats = ends.filter_map(|end| Some((end, format_cost(&pieces[start..end])?, true)));
        for (end, cost, is_format) in [alone].into_iter().chain(formats) {
            let known = &mut best[end][(count + 1) % 3];
            if known.is_none_or(|(least, ..)| so_far + cost < least) {
                *known = Some((so_far + cost, start, is_format));
            }
        }
    }
    let mut end = pieces.len();
    let mut count = (0..3)
        .min_by_key(|&count| best[end][count].map_or(usize::MAX, |(cost, ..)| cost))
        .unwrap_or(0);
    let mut cuts = Vec::new();
    while let Some((_, start, is_format)) = best[end][count].filter(|_| end > 0) {
        cuts.push((start..end, is_format));
        (end, count) = (start, (count + 2) % 3);
    }
    cuts.reverse();
    cuts
}

fn rewrite(
    function: &mut Function,
    module: &mut Module,
    block: BlockId,
    concat: &mut Inst,
    pieces: &[Piece],
) -> bool {
    let cuts = cheapest(pieces);
    let mut operands = Values::new();
    for (range, is_format) in &cuts {
        operands.push(if *is_format {
            let (op, args) = format_call(function, module, &pieces[range.clone()]);
            function.append(block, op, &args, Type::String, concat.location)
        } else {
            concat.args[range.start]
        });
    }
    concat.args = operands;
    cuts.iter().any(|(_, is_format)| *is_format)
}

fn format_call(function: &mut Function, module: &mut Module, pieces: &[Piece]) -> (Op, Values) {
    let (mut pattern, mut values) = (String::new(), Values::new());
    for piece in pieces {
        match piece {
            Piece::Text(text) => pattern += text,
            Piece::Field(Field { value, alignment, format, .. }) => {
                pattern += &format!("{{{}{alignment}{format}}}", values.len());
                values.push(*value);
            }
        }
    }
    let culture = fields(pieces).find_map(|field| field.culture);
    let signature = format!(
        "SystemString.__Format__{}SystemString{}__SystemString",
        culture.map_or("", |_| "SystemIFormatProvider_"),
        "_SystemObject".repeat(values.len()),
    );
    let pattern = function.new_constant(Type::String, Value::string(pattern));
    let args: Values = culture.into_iter().chain([pattern]).chain(values).collect();
    let effects = Effects { failure: Failure::Guarded, ..Effects::PURE };
    let id = module.intern_extern(Extern {
        signature: signature.into(),
        params: vec![Pass::In; args.len()],
        effects,
    });
    (Op::Extern(id), args)
}
