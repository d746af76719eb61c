use linesman_unity::assets::Animator;

use super::animators::Controllers;
use super::name::{Name, call_to};
use crate::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "missing-animator-state",
    title: "Animator has no such state",
    category: Category::Correctness,
    severity: Severity::Major,
    default: true,
    aliases: &[],
    fix: Some(Safety::Review),
    explanation: "
        `Play` and `CrossFade` take the name of a state, which need not be that of its clip. For any
        other name they only log a warning.

        Scope: Controllers are found as for `missing-animator-parameter`.",
    flagged_example: r#"
        //- Assets/Hero.controller
        AnimatorController:
          m_AnimatorLayers:
          - m_StateMachine: <AnimatorStateMachine>
        AnimatorStateMachine:
          m_ChildStates:
          - m_State: <AnimatorState>
        AnimatorState:
          m_Name: Attack
        //- Assets/Hero.cs
        void Hit(Animator animator) => animator.Play("Atack");"#,
    clean_example: r#"
        //- Assets/Hero.controller
        AnimatorController:
          m_AnimatorLayers:
          - m_StateMachine: <AnimatorStateMachine>
        AnimatorStateMachine:
          m_ChildStates:
          - m_State: <AnimatorState>
        AnimatorState:
          m_Name: Attack
        //- Assets/Hero.cs
        void Hit(Animator animator) => animator.Play("Attack");"#,
    check: Check::Nodes(&[Kind::Invocation], check),
};

const PLAYERS: [&str; 4] = ["Play", "PlayInFixedTime", "CrossFade", "CrossFadeInFixedTime"];
const PARAMETERS: [&str; 3] = ["stateName", "stateNameHash", "stateHashName"];

fn check<'a>(cx: &Context<'a>, node: Node<'a>) -> Option<Fault<'a>> {
    let call = call_to(cx, node, &["UnityEngine.Animator"], &PLAYERS)?;
    let name = Name::of_hash(cx, PARAMETERS.iter().find_map(|it| call.argument(it))?)?;
    // The layers and state machines before the last dot have several valid spellings.
    let last = format!(".{}.", name.text.rsplit('.').next()?);
    let suits = |it: &Animator<'a>| {
        let mut states = it.layers.iter().flat_map(|layer| &layer.states);
        states.any(|state| format!("{}.", state.full_name).contains(&last))
    };
    let controllers = Controllers::unsuited(cx, node, suits)?;
    let states = controllers.all.iter().flat_map(|it| &it.layers).flat_map(|it| &it.states);
    let meant = name.nearest(states.flat_map(|it| [&*it.name, &it.full_name]));
    Some(controllers.lack(cx, &name, "state", meant, suits))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::unindent;
    use crate::testing::*;

    fn calling(call: &str) -> String {
        unindent(RULE.clean_example).replace(r#"Play("Attack")"#, call)
    }

    #[test]
    fn a_hashed_name_is_corrected() {
        let before = calling(r#"CrossFade([|Animator.StringToHash("attack")|], 1f)"#);
        let after = calling(r#"CrossFade(Animator.StringToHash("Attack"), 1f)"#);
        fixed(&RULE, Safety::Review, &before, &after);
    }

    #[test]
    fn a_full_path_and_the_current_state_are_clean() {
        for call in [r#"Play("Base Layer.Attack")"#, "Play(0)", r#"Play("")"#] {
            clean(&RULE, &calling(call));
        }
    }
}
