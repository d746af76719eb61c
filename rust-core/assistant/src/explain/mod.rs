//! A model's root causes and fixes, added to what the rules explained. It takes one request.

mod briefing;
mod ground;

use std::path::Path;
use std::time::Instant;

use linesman_explain::Explained;
use linesman_llm::{Budget, Client, Conversation, Format, estimate_tokens};
use linesman_profile::{Choice, Profile};
use linesman_review::{count, on_workers};
use linesman_schema::protocol::Progress;
use linesman_schema::{
    Cancel, Error, ErrorCode, ExplainRequest, Explanation, ModelPolicy, ModelStatus, Result,
    TraceStep,
};
use linesman_workspace::{Root, WorkingTree, paths};
use serde::Deserialize;

use self::briefing::{Briefing, Problem};
use self::ground::Ground;
use crate::privacy::Privacy;
use crate::prompt::{DATA_RULES, prompt_file};
use crate::review::reply::{self, Citation, Replacement, citations, list, object, of};

#[derive(Deserialize)]
struct Diagnoses {
    diagnoses: Vec<Diagnosis>,
}

#[derive(Deserialize)]
struct Diagnosis {
    id: i64,
    evidence: Vec<Citation>,
    root_cause: String,
    suggestion: String,
    suggested_edits: Vec<FileEdit>,
    test_is_wrong: bool,
}

#[derive(Deserialize)]
struct FileEdit {
    path: String,
    #[serde(flatten)]
    replacement: Replacement,
}

/// A model that is forbidden or fails costs only its advice.
pub fn explain(
    profile: &Profile,
    request: &ExplainRequest,
    cancel: &Cancel,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Explanation> {
    let mut explained = linesman_explain::explain(request, cancel, progress)?;
    if request.no_model || Problem::all(&explained.explanation).next().is_none() {
        return Ok(explained.explanation);
    }
    let advised = profile.choice().and_then(|choice| {
        let Some(choice) = choice else { return Ok(()) };
        progress(Progress::new("Asking the model", 0, 0));
        advise(&mut explained, request, choice, cancel)
    });
    cancel.check()?;
    let mut explanation = explained.explanation;
    if let Err(error) = advised {
        explanation.model.status = ModelStatus::Failed;
        explanation.notes.push(format!("There is no advice from the model. {error}"));
    }
    Ok(explanation)
}

fn advise(
    explained: &mut Explained,
    request: &ExplainRequest,
    choice: Choice,
    cancel: &Cancel,
) -> Result<()> {
    let (Choice { config, language, token_budget }, started) = (choice, Instant::now());
    let Explained { explanation, open, test_scripts } = explained;
    let privacy = match open {
        Some(open) => Privacy::of(open)?,
        None => privacy_without_project(request)?,
    };
    privacy.check_model(config.is_local())?;
    let briefing = Briefing::new(explanation, open.as_ref(), &privacy);
    if briefing.problems.is_empty() {
        explanation.notes.push(
            "The model was not asked: these failures may involve files that are never sent.".into(),
        );
        return Ok(());
    }
    let language = language.as_deref().unwrap_or("English");
    let system = format!("{}\n{DATA_RULES}\nWrite in {language}.", prompt_file!("explain.v1"));
    let (client, budget) = (Client::new(config)?, Budget::new(token_budget));
    let conversation =
        &mut Conversation::new(system, format!("{}{}", briefing.summary, briefing.source));
    let reply = client.structured(conversation, &reply_format(), &[], &budget, cancel);

    let (model, usage) = (&mut explanation.model, budget.usage());
    (model.name, model.token_budget) = (Some(client.config().model.clone()), token_budget);
    (model.requests, model.input_tokens, model.output_tokens) =
        (usage.requests, usage.input_tokens, usage.output_tokens);
    let [summary, source] = [&briefing.summary, &briefing.source].map(|it| estimate_tokens(it));
    let detail = format!("about {summary} tokens of summary and {source} of source");
    explanation.trace.push(TraceStep {
        step: "model".into(),
        detail,
        ms: started.elapsed().as_millis() as u32,
    });

    let reply = reply?;
    let Diagnoses { diagnoses } = serde_json::from_value(reply.value).map_err(|error| {
        Error::new(ErrorCode::Model, format!("Its reply cannot be used: {error}."))
    })?;
    let ground = Ground {
        briefing: &briefing,
        open: open.as_ref(),
        test_scripts,
        is_exact: !reply.repaired,
        cancel,
    };
    let advised = on_workers(|| Ok(ground.add_advice(&diagnoses, explanation)))?;
    let left = Problem::all(explanation).count() - advised;
    explanation.model.status = if left == 0 { ModelStatus::Reviewed } else { ModelStatus::Partial };
    if left > 0 {
        explanation
            .notes
            .push(format!("The model's advice leaves out {}.", count(left, "problem")));
    }
    Ok(())
}

/// A team's policy also holds in a package or a repository that is no Unity project.
fn privacy_without_project(request: &ExplainRequest) -> Result<Privacy> {
    let Some(file) = request.files.first() else {
        return Privacy::new(Path::new("."), &ModelPolicy::default());
    };
    let around_file = Root::above(&paths::absolute(&request.directory.join(file))?);
    let here = paths::absolute(&request.directory.join("."))?;
    let root = around_file.unwrap_or_else(|| Root::around(&here)).path;
    Privacy::new(&root, &linesman_settings::load(&WorkingTree::new(&root))?.model)
}

fn reply_format() -> Format {
    let text = || of("string");
    let edit =
        object([("path", text()), ("line", of("integer")), ("old", text()), ("new", text())]);
    let diagnosis = object([
        ("id", of("integer")),
        ("evidence", citations()),
        ("root_cause", text()),
        ("suggestion", text()),
        ("suggested_edits", list(edit)),
        ("test_is_wrong", of("boolean")),
    ]);
    reply::format("diagnoses", diagnosis)
}
