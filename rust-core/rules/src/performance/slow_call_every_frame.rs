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

        Only a call that runs on every frame, behind no condition, is reported.",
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
    check: Check::Nodes(&[Kind::Invocation, Kind::New], check),
};

struct Cost {
    owners: &'static [&'static str],
    /// How the methods' names start.
    methods: &'static [&'static str],
    effect: &'static str,
    advice: &'static str,
}

const DISK: Cost = Cost {
    owners: &["System.IO.File", "System.IO.Directory"],
    methods: &[
        "ReadAll",
        "ReadLines",
        "WriteAll",
        "Append",
        "Open",
        "Create",
        "Exists",
        "GetFiles",
        "GetDirectories",
        "GetLastWrite",
    ],
    effect: "waits for the disk",
    advice: "Keep the data in memory, and go to the disk on a timer or when something changes.",
};
const COSTS: [Cost; 4] = [
    DISK,
    Cost {
        owners: &["UnityEngine.PlayerPrefs"],
        methods: &["Save"],
        effect: "writes all preferences to disk",
        advice: "Save at a checkpoint, or when the game pauses.",
    },
    Cost {
        owners: &["UnityEngine.Resources", "UnityEngine.AssetBundle"],
        methods: &["Load", "UnloadUnusedAssets"],
        effect: "goes through the game's assets",
        advice: "Do it once, and keep what is loaded in a field.",
    },
    Cost {
        owners: &["UnityEngine.Object", "UnityEngine.GameObject"],
        methods: &["Instantiate", "AddComponent", "CreatePrimitive"],
        effect: "creates an engine object",
        advice: "Create it once, or reuse objects from a pool.",
    },
];

fn check<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<Fault<'a>> {
    let cost = if call.is(Kind::New) {
        opens_file(cx, call).then_some(&DISK)?
    } else {
        cost_of(cx, call)?
    };
    let chain = cx.every_frame(call)?;
    // `Instantiate(Resources.Load(path))` is one finding.
    if call.ancestors().any(|it| it.is(Kind::Invocation) && cost_of(cx, it).is_some()) {
        return None;
    }
    let message = format!("`{}` {} {}.", excerpt(call), cost.effect, how_often(&chain));
    Some(Fault::new(call, message, cost.advice).with_cost_chain(&chain))
}

fn cost_of<'a>(cx: &Context<'a>, call: Node<'a>) -> Option<&'static Cost> {
    let name = call.name();
    let mut named = COSTS.iter().filter(|cost| cost.methods.iter().any(|it| name.starts_with(it)));
    named.find(|cost| {
        cx.call(call)
            .and_then(|it| it.owner())
            .is_some_and(|owner| cost.owners.iter().any(|it| owner.is(it)))
    })
}

fn opens_file<'a>(cx: &Context<'a>, creation: Node<'a>) -> bool {
    let streams = ["FileStream", "StreamReader", "StreamWriter"];
    creation.written_type().is_some_and(|it| streams.contains(&it.name()))
        && cx.type_of(creation).definition().is_some_and(|it| it.namespace() == "System.IO")
        && creation.argument(0).is_some_and(|path| cx.type_of(path).is("string"))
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
