//! The kinds of token.
//!
//! `<`, `>`, `&` and `|` are always tokens of their own, so that `Vec<Vec<T>>` and `&&x` need no
//! splitting; the parser joins neighbours into `>>=`, `&&` and the like.

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
// The extra says whether the last token was a `.`.
#[logos(extras = bool)]
#[logos(skip r"[ \t\r\n\x0B\x0C]+")]
#[rustfmt::skip]
pub(crate) enum Token {
    #[regex(r"(r#)?[\p{XID_Start}_]\p{XID_Continue}*")] Ident,
    #[regex(r"[0-9][0-9a-zA-Z_]*", number)] Number,
    #[regex(r#"b?(r#*)?""#)] #[regex(r#"(\$|@|\$@|@\$)""#)] Str,
    #[regex("b?'")] Char,
    /// Also a label.
    Lifetime,
    /// A literal that the lexer has reported.
    BadLiteral,
    #[token("//")] LineComment,
    #[token("/*")] BlockComment,
    /// What the parser sees past the last token.
    End,

    #[token("as")] As,
    #[token("async")] Async,
    #[token("await")] Await,
    #[token("break")] Break,
    #[token("const")] Const,
    #[token("continue")] Continue,
    #[token("dyn")] Dyn,
    #[token("else")] Else,
    #[token("enum")] Enum,
    #[token("extern")] Extern,
    #[token("false")] False,
    #[token("fn")] Fn,
    #[token("for")] For,
    #[token("if")] If,
    #[token("impl")] Impl,
    #[token("in")] In,
    #[token("let")] Let,
    #[token("loop")] Loop,
    #[token("match")] Match,
    #[token("mod")] Mod,
    #[token("move")] Move,
    #[token("mut")] Mut,
    #[token("pub")] Pub,
    #[token("ref")] Ref,
    #[token("return")] Return,
    #[token("self")] SelfValue,
    #[token("Self")] #[token("super")] #[token("crate")] PathKeyword,
    #[token("static")] Static,
    #[token("struct")] Struct,
    #[token("trait")] Trait,
    #[token("true")] True,
    #[token("type")] Type,
    #[token("unsafe")] Unsafe,
    #[token("use")] Use,
    #[token("where")] Where,
    #[token("while")] While,

    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("<")] Less,
    #[token(">")] Greater,
    #[token("&")] Amp,
    #[token("|")] Pipe,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("^")] Caret,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("=")] Equals,
    #[token("==")] EqualsEquals,
    #[token("!=")] BangEquals,
    #[token("->")] Arrow,
    #[token("=>")] FatArrow,
    #[token(".")] Dot,
    #[token("..")] DotDot,
    #[token("..=")] DotDotEquals,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token("::")] ColonColon,
    #[token("#")] Hash,
    #[token("$")] Dollar,
    #[token("?")] Question,
    #[token("@")] At,
    #[token("_", priority = 10)] Underscore,
}

impl Token {
    pub(crate) fn is_keyword(self) -> bool {
        (Token::As as u8..=Token::While as u8).contains(&(self as u8))
    }

    pub(crate) fn is_opener(self) -> bool {
        matches!(self, Token::OpenParen | Token::OpenBracket | Token::OpenBrace)
    }

    pub(crate) fn is_closer(self) -> bool {
        matches!(self, Token::CloseParen | Token::CloseBracket | Token::CloseBrace)
    }

    /// The token that ends a list which this one starts.
    pub(crate) fn closer(self) -> Token {
        match self {
            Token::OpenParen => Token::CloseParen,
            Token::OpenBracket => Token::CloseBracket,
            Token::OpenBrace => Token::CloseBrace,
            Token::Less => Token::Greater,
            other => other,
        }
    }

    /// How a message asks for this token.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Token::OpenParen => "`(`",
            Token::CloseParen => "`)`",
            Token::OpenBracket => "`[`",
            Token::CloseBracket => "`]`",
            Token::OpenBrace => "`{`",
            Token::CloseBrace => "`}`",
            Token::Greater => "`>`",
            Token::Pipe => "`|`",
            Token::Equals => "`=`",
            Token::FatArrow => "`=>`",
            Token::Comma => "`,`",
            Token::Colon => "`:`",
            Token::ColonColon => "`::`",
            Token::In => "`in`",
            _ => "something else",
        }
    }
}

/// Takes in a number's fraction and the sign of its exponent.
fn number(lexer: &mut Lexer<'_, Token>) {
    let is_tuple_field = lexer.extras;
    if is_tuple_field || lexer.slice().starts_with("0x") {
        return;
    }
    if let Some(fraction) = lexer.remainder().strip_prefix('.') {
        match fraction.chars().next() {
            Some('0'..='9') => bump_sign_and_digits(lexer),
            Some(next) if matches!(next, '.' | '_') || next.is_alphabetic() => return,
            _ => return lexer.bump(1),
        }
    }
    if lexer.slice().ends_with(['e', 'E'])
        && matches!(lexer.remainder().as_bytes(), [b'+' | b'-', b'0'..=b'9', ..])
        && !lexer.slice().ends_with("size")
    {
        bump_sign_and_digits(lexer);
    }
}

fn bump_sign_and_digits(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder().bytes().skip(1);
    lexer.bump(1 + rest.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count());
}
