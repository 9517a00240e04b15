//! Uses `String.Format` for the stretches of a `Concat` where it is cheaper: one call writes and
//! pads up to three integers, and brings the text between them for nothing.

use std::ops::Range;

use rustc_hash::FxHashMap;
use udonc_program::{Effects, Failure, Type, Value};

use crate::analysis::{Definitions, UseCounts};
use crate::integer::is_integral;
use crate::{BlockId, Extern, Function, Inst, Module, Op, ParamMode, ValueId, Values};

const MAX_FIELDS: usize = 3;
const MAX_WIDTH: i128 = 99;

/// A `Concat` takes four strings, so after the first one every third takes another call.
const OPERANDS_PER_CONCAT: usize = 3;

// Costs, in pushes.
const CALL: usize = 13;
const OBJECT_OPERAND: usize = 6;

/// One operand of a `Concat`, as `Format` would write it.
enum Piece {
    Text(String),
    Field(Field),
}

struct Field {
    value: ValueId,
    /// The library leaves the culture out only where it makes no difference.
    culture: Option<ValueId>,
    alignment: String,
    format: String,
    /// The cost of the calls that the field would replace.
    saving: usize,
}

impl Field {
    fn plain(value: ValueId) -> Field {
        Field { value, culture: None, alignment: String::new(), format: String::new(), saving: 0 }
    }
}

/// Pieces that become one operand of the new `Concat`.
#[derive(Clone)]
struct Stretch {
    pieces: Range<usize>,
    /// Otherwise it is one piece, which stays as it is.
    is_formatted: bool,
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
            let parts = concat.args.iter().map(|&arg| reader.piece(arg, id));
            pieces.insert(concat.results[0], parts.collect());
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
        let (member, args @ &[text, width, fill]) = self.source(value, block)? else { return None };
        let width = self.function.integer(width).filter(|width| (1..=MAX_WIDTH).contains(width))?;
        let alignment = match member {
            "PadLeft__SystemInt32_SystemChar__SystemString" => format!(",{width}"),
            "PadRight__SystemInt32_SystemChar__SystemString" => format!(",-{width}"),
            _ => return None,
        };
        let inner = self.field(text, block);
        let saving = inner.saving + CALL + args.len();
        (self.function.integer(fill)? == b' '.into()).then_some(Field {
            alignment,
            saving,
            ..inner
        })
    }

    fn field(&self, value: ValueId, block: BlockId) -> Field {
        self.number(value, block).unwrap_or_else(|| Field::plain(value))
    }

    fn number(&self, value: ValueId, block: BlockId) -> Option<Field> {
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
        let fits = is_integral(self.function.ty(args[0])) && !format.contains(['{', '}']);
        fits.then(|| Field { culture, format, saving: CALL + args.len(), ..Field::plain(args[0]) })
    }
}

fn fields(pieces: &[Piece]) -> impl Iterator<Item = &Field> {
    pieces.iter().filter_map(|piece| match piece {
        Piece::Field(field) => Some(field),
        Piece::Text(_) => None,
    })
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

/// The stretches that can start at a piece, each with its cost.
fn stretches_from(pieces: &[Piece], start: usize) -> impl Iterator<Item = (Stretch, usize)> {
    let own_calls = fields(&pieces[start..=start]).map(|field| field.saving).sum();
    let alone = (Stretch { pieces: start..start + 1, is_formatted: false }, own_calls);
    let ends = start + 1..=pieces.len().min(start + 2 * MAX_FIELDS + 1);
    std::iter::once(alone).chain(ends.filter_map(move |end| {
        let cost = format_cost(&pieces[start..end])?;
        Some((Stretch { pieces: start..end, is_formatted: true }, cost))
    }))
}

/// The cheapest way to cut the pieces into operands, by dynamic programming.
fn cheapest(pieces: &[Piece]) -> Vec<Stretch> {
    #[derive(Clone)]
    struct Cut {
        cost: usize,
        last: Option<Stretch>,
    }
    // By the number of pieces covered, then by the number of operands modulo those of one call.
    let mut best = vec![[const { None::<Cut> }; OPERANDS_PER_CONCAT]; pieces.len() + 1];
    best[0][0] = Some(Cut { cost: 0, last: None });
    for start in 0..pieces.len() {
        for operands in 0..OPERANDS_PER_CONCAT {
            let Some(Cut { cost: so_far, .. }) = best[start][operands] else { continue };
            let joining = 1 + if operands == 1 { CALL + 1 } else { 0 };
            for (stretch, own) in stretches_from(pieces, start) {
                let cost = so_far + joining + own;
                let known = &mut best[stretch.pieces.end][(operands + 1) % OPERANDS_PER_CONCAT];
                if known.as_ref().is_none_or(|known| cost < known.cost) {
                    *known = Some(Cut { cost, last: Some(stretch) });
                }
            }
        }
    }
    let mut end = pieces.len();
    let cost = |&operands: &usize| best[end][operands].as_ref().map_or(usize::MAX, |cut| cut.cost);
    let mut operands = (0..OPERANDS_PER_CONCAT).min_by_key(cost).unwrap_or(0);
    let mut stretches = Vec::new();
    while let Some(Cut { last: Some(stretch), .. }) = best[end][operands].take() {
        end = stretch.pieces.start;
        operands = (operands + OPERANDS_PER_CONCAT - 1) % OPERANDS_PER_CONCAT;
        stretches.push(stretch);
    }
    stretches.reverse();
    stretches
}

fn rewrite(
    function: &mut Function,
    module: &mut Module,
    block: BlockId,
    concat: &mut Inst,
    pieces: &[Piece],
) -> bool {
    let stretches = cheapest(pieces);
    let operand = |stretch: &Stretch| {
        if !stretch.is_formatted {
            return concat.args[stretch.pieces.start];
        }
        let (op, args) = format_call(function, module, &pieces[stretch.pieces.clone()]);
        function.append(block, op, &args, Type::String, concat.location)
    };
    concat.args = stretches.iter().map(operand).collect();
    stretches.iter().any(|stretch| stretch.is_formatted)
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
        params: vec![ParamMode::In; args.len()],
        effects,
    });
    (Op::Extern(id), args)
}
