use linesman_secrets::mask_secrets;
use serde_json::Value;

/// What has been said so far. It only grows: some providers refuse a past turn that was edited.
///
/// It is the only way to a model, and it masks the secrets in all that it is given.
#[derive(Clone, Debug)]
pub struct Conversation {
    pub(crate) system: String,
    /// Told to the model after `system`.
    pub(crate) schema: Option<Value>,
    pub(crate) turns: Vec<Turn>,
}

#[derive(Clone, Debug)]
pub(crate) enum Turn {
    User(String),
    /// In the provider's own form, with its reasoning and signatures.
    Assistant(Vec<Value>),
    ToolResult {
        call: ToolCall,
        content: String,
    },
}

impl Conversation {
    pub fn new(system: impl AsRef<str>, user: impl AsRef<str>) -> Self {
        Self { system: masked(system), schema: None, turns: vec![Turn::User(masked(user))] }
    }

    /// For a conversation that uses tools before its structured reply: the model is told the
    /// format from the start.
    #[must_use]
    pub fn ending_in(self, format: &Format) -> Self {
        Self { schema: Some(format.schema.clone()), ..self }
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.turns.push(Turn::User(masked(text)));
    }

    /// Every call of a reply must be answered before anything else is said.
    pub fn answer(&mut self, call: &ToolCall, content: impl AsRef<str>) {
        self.turns.push(Turn::ToolResult { call: call.clone(), content: masked(content) });
    }
}

fn masked(text: impl AsRef<str>) -> String {
    mask_secrets(text.as_ref()).into_owned()
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema of an object.
    pub parameters: Value,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, which need not be JSON.
    pub arguments: String,
}

impl ToolCall {
    /// The error is worded for the model.
    pub fn parsed_arguments(&self) -> Result<Value, String> {
        let text = if self.arguments.trim().is_empty() { "{}" } else { &self.arguments };
        match serde_json::from_str(text) {
            Ok(object @ Value::Object(_)) => Ok(object),
            Ok(_) => Err("The arguments must be a JSON object.".to_owned()),
            Err(error) => Err(format!("The arguments are not valid JSON: {error}.")),
        }
    }
}

/// The shape of a structured reply. For every provider to take the schema, its root is an object,
/// each object requires all its properties and allows no others, and nothing has bounds.
#[derive(Clone, Debug)]
pub struct Format {
    pub name: String,
    pub schema: Value,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// Without the model's thinking.
    pub text: String,
    pub tool_calls: Vec<ToolCall>,
    pub finish: Finish,
    pub(crate) raw: Vec<Value>,
}

impl Reply {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty() && self.tool_calls.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Complete,
    /// The output limit was reached.
    CutOff,
}
