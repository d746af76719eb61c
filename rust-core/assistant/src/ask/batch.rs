//! The tools that run Unity, or tell of its last run. A model chooses among tests, and can name no
//! program, method or path.

use std::path::Path;

use linesman_llm::Tool;
use linesman_schema::{
    Cancel, CompileAction, TestAction, TestPlatform, UnityAction, UnityRequest, UnityRun,
};
use serde_json::{Value, json};

use super::wish::Wishes;
use crate::digest::Digest;
use crate::privacy::Privacy;

const COMPILE: &str = "compile_project";
const TEST: &str = "run_tests";
const LATEST: &str = "latest_run";
const MAX_RUNS: u32 = 3;

/// Runs Unity in batch mode, with the user's Editor.
pub type RunUnity<'a> = &'a dyn Fn(&UnityRequest) -> linesman_schema::Result<UnityRun>;

pub(super) struct BatchTools<'a> {
    pub wishes: Wishes,
    pub root: &'a Path,
    pub privacy: &'a Privacy,
    pub run_unity: RunUnity<'a>,
    pub cancel: &'a Cancel,
    pub runs: u32,
}

impl BatchTools<'_> {
    pub(super) fn declared(&self) -> Vec<Tool> {
        let flag = |description| json!({"type": "boolean", "description": description});
        let clean = flag("Compile every script afresh first");
        let platform = json!({"type": "string", "enum": TestPlatform::ALL});
        let filter =
            json!({"type": "string", "description": "A regular expression for full names"});
        let all = [
            (
                COMPILE,
                "Compiles the project in Unity, and gives the errors.",
                json!({"clean": clean, "player": flag("Compile for a player too")}),
            ),
            (
                TEST,
                "Compiles the project and runs its tests in Unity, in EditMode by default, and \
                 gives the causes of the failures.",
                json!({"clean": clean, "platform": platform, "filter": filter}),
            ),
            (
                LATEST,
                "Gives the result of the last batch run of Unity, and runs nothing.",
                json!({}),
            ),
        ];
        let declare = |(name, description, properties): (&str, &str, Value)| Tool {
            name: name.into(),
            description: description.into(),
            parameters: json!({"type": "object", "properties": properties, "required": []}),
        };
        all.into_iter().filter(|(name, ..)| self.offers(name)).map(declare).collect()
    }

    pub(super) fn offers(&self, name: &str) -> bool {
        let Wishes { compile, test, latest } = self.wishes;
        [(COMPILE, compile), (TEST, test), (LATEST, latest)].contains(&(name, true))
    }

    /// The error is a sentence for the model.
    pub(super) fn call(&mut self, name: &str, arguments: &Value) -> Result<Value, String> {
        let run = if name == LATEST {
            linesman_runner::latest(self.root, self.cancel)
        } else if self.runs == MAX_RUNS {
            return Err(format!(
                "Unity has been run {MAX_RUNS} times, which is the limit. Answer now."
            ));
        } else {
            let request = UnityRequest::new(self.root, action(name, arguments)?);
            self.runs += 1;
            (self.run_unity)(&UnityRequest {
                clean: arguments["clean"] == true,
                no_model: true,
                ..request
            })
        };
        let run =
            run.map_err(|error| format!("{error} {}", error.hint.as_deref().unwrap_or("")))?;
        // These keep a result under 2,000 tokens.
        let digest = Digest { privacy: self.privacy, items: 3, text_bytes: 280, name_bytes: 130 };
        Ok(serde_json::json!(digest.of_run(&run)))
    }
}

fn action(name: &str, arguments: &Value) -> Result<UnityAction, String> {
    if name == COMPILE {
        let player = arguments["player"] == true;
        return Ok(UnityAction::Compile(CompileAction { player, target: None }));
    }
    let platform: Option<TestPlatform> = serde_json::from_value(arguments["platform"].clone())
        .map_err(|_| "`platform` must be EditMode or PlayMode.")?;
    let filter = arguments["filter"].as_str().map(str::trim).filter(|it| !it.is_empty());
    Ok(UnityAction::Test(TestAction {
        platform: platform.unwrap_or_default(),
        filters: filter.into_iter().map(str::to_owned).collect(),
        ..TestAction::default()
    }))
}
