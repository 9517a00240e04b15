//! Formatting as edits.

use serde_json::{Value, json};
use udonc_tests::editor::edited;

use super::{Editor, editor_trials, list};

editor_trials!["formatting", line_ends_and_comments_are_kept, what_is_tidy_or_broken_is_left_alone];

impl Editor {
    fn format(&mut self, source: &str) -> Vec<Value> {
        let options = json!({ "options": { "tabSize": 2, "insertSpaces": false } });
        list(&self.with(source).try_ask("formatting", options).unwrap()).to_vec()
    }
}

fn line_ends_and_comments_are_kept(editor: &mut Editor) {
    for (source, formatted) in [
        (
            "// 扉\r\non start(){f( \"🚪\" );}\r\n// 終\r\n",
            "// 扉\r\non start() {\r\n    f(\"🚪\");\r\n}\r\n// 終\r\n",
        ),
        ("let 扉=\"🚪\";", "let 扉 = \"🚪\";\n"),
        ("let a = 1;\n\n\n\nlet b = 2;\n", "let a = 1;\n\nlet b = 2;\n"),
    ] {
        assert_eq!(edited(source, &editor.format(source)), formatted);
    }
}

fn what_is_tidy_or_broken_is_left_alone(editor: &mut Editor) {
    for source in ["let a = 1;\n", "on start(){ f( }"] {
        assert_eq!(editor.format(source), [Value::Null; 0]);
    }
}
