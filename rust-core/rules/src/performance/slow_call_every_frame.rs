use linesman_unity::Traits;

use crate::call_evidence::how_often;
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "slow-call-every-frame",
    title: "Disk access or object creation on every frame",
    category: Category::Performance,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: None,
    explanation: "
        Opening a file or saving `PlayerPrefs` waits for the disk, and the frame waits with it.
        `Instantiate` and `AddComponent` build engine objects that must later be destroyed and
        collected. `Resources.Load` looks its path up again even when the asset is in memory.

        Scope: Only a call that runs on every frame, behind no condition, is reported.",
    flagged_example: r#"
        int score;
        void Update()
        {
            PlayerPrefs.SetInt("Score", score);
            PlayerPrefs.Save();
        }"#,
    clean_example: r#"
        int score;
        void OnDisable()
        {
            PlayerPrefs.SetInt("Score", score);
            PlayerPrefs.Save();
        }"#,
    check: on!(check),
};

/// Each with what the call does, and what to do instead.
const COSTS: [(Traits, &str, &str); 3] = [
    (
        Traits::DISK,
        "waits for the disk",
        "Keep the data in memory, and go to the disk on a timer or when something changes.",
    ),
    (
        Traits::LOADS_ASSET,
        "goes through the game's assets",
        "Do it once, and keep what is loaded in a field.",
    ),
    (
        Traits::CREATES_OBJECT,
        "creates an engine object",
        "Create it once, or reuse objects from a pool.",
    ),
];

fn check<'a>(cx: &Context<'a>, CallSite { node: call }: CallSite<'a>) -> Option<Fault<'a>> {
    let cost_of = |node| COSTS.iter().find(|(cost, ..)| cx.has_trait(node, *cost));
    let (_, effect, advice) = cost_of(call)?;
    let chain = cx.every_frame(call)?;
    // `Instantiate(Resources.Load(path))` is one finding.
    if call.ancestors().any(|it| cost_of(it).is_some()) {
        return None;
    }
    let message = format!("`{}` {effect} {}.", excerpt(call), how_often(&chain));
    Some(Fault::new(call, message, *advice).with_cost_chain(&chain))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn each_kind_of_slow_call_is_found_once() {
        flagged(
            &RULE,
            r#"void Update()
            {
                [|System.IO.File.AppendAllText("trace.txt", name)|];
                using (var file = [|new System.IO.StreamWriter("trace.txt")|]) {}
                [|Instantiate(Resources.Load<GameObject>("Spark"))|];
                print([|Resources.Load("Icon")|]);
            }"#,
        );
    }

    #[test]
    fn guarded_calls_and_cheap_ones_are_left_alone() {
        clean(&RULE, "bool dirty; void Update() { if (dirty) PlayerPrefs.Save(); }");
        clean(
            &RULE,
            r#"Object icon; void Update() { if (icon == null) icon = Resources.Load("Icon"); }"#,
        );
        clean(
            &RULE,
            "IEnumerator Spawn() { while (true) { Instantiate(this); yield return new WaitForSeconds(2); } }",
        );
        clean(
            &RULE,
            "System.IO.MemoryStream bytes; void Update() { new System.IO.StreamReader(bytes).Read(); }",
        );
        clean(&RULE, "void Update() { Save(); } void Save() {}");
    }
}
