"""Takes a student through an experiment. Nothing of the result is computed or sent before they predict."""

from collections.abc import Callable

import streamlit as st

from looplab.lessons.kit.classroom import progress, room_panel, tally, voting
from looplab.lessons.kit.classroom.record import LONGEST_TEXT, SKIPPED
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lecture import question_of
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import widgets
from looplab.lessons.kit.stage import display
from looplab.lessons.server.rooms import Room, Standing


def before(
    lesson: Lesson, experiment: Experiment, settings: Settings, lead_in: Callable[[], None] | None
) -> bool:
    """Everything above the stage, as one block. Returns whether the result may show.

    `lead_in` draws the text of a guide's step, which stands above the question.
    """
    standing = voting.standing(experiment.id)
    with st.container():
        if standing.phase == "result":
            _outcome(experiment, settings, standing)
        elif standing.phase == "collect" and standing.room:
            _collect(experiment, standing.room, lead_in)
        elif standing.phase in ("wait", "hidden"):
            voting.wait(experiment.id, standing)
        elif standing.phase == "ask":
            _ask(lesson, experiment, lead_in)
        progress.warn_if_not_kept()
    return standing.phase == "result"


def _collect(experiment: Experiment, room: Room, lead_in: Callable[[], None] | None) -> None:
    """The host's view of an open vote: the question, how many have voted, and the room's link."""
    with st.container(horizontal=True, gap="large"):
        with st.container():
            if lead_in:
                lead_in()
            st.markdown(experiment.say(experiment.symptom))
            with st.container(key="vote", gap="xsmall"):
                st.markdown(f"**{experiment.say(experiment.question)}**")
                tally.collect(room, question_of(experiment))
        with st.container(width=280):
            room_panel.way_in(room, 280)


def _ask(lesson: Lesson, experiment: Experiment, lead_in: Callable[[], None] | None) -> None:
    texts = {option.key: option.text for option in question_of(experiment).options}
    picked, why = f"prediction-{experiment.id}", f"why-{experiment.id}"

    def answer(skip: bool) -> None:
        choice, reason = SKIPPED if skip else st.session_state[picked], st.session_state[why].strip()
        if choice is None:
            widgets.refuse(why, "Choose one of the options, or skip.")
        elif len(reason) > LONGEST_TEXT:  # the box's own limit would drop a longer paste without a word
            said = f"Your reason has {len(reason):,} characters. Please shorten it to {LONGEST_TEXT}."
            widgets.refuse(why, said)
        else:
            widgets.refuse(why, voting.answer(experiment.id, choice, reason))

    both = st.container(key="set-up", horizontal=True, gap="large")
    with both.container(key="question", gap="xsmall"):
        if lead_in:
            lead_in()
        else:
            number = lesson.experiments.index(experiment) + 1
            st.caption(f"Experiment {number} of {len(lesson.experiments)}. A wrong guess costs nothing.")
        st.markdown(experiment.say(experiment.symptom))
        with st.form(f"predict-{experiment.id}"):
            question = f"**{experiment.say(experiment.question)}**"
            st.radio(question, list(texts), index=None, format_func=texts.__getitem__, key=picked)
            st.text_input("Why do you think so? (optional)", key=why)
            widgets.refusal(why)
            row = st.container(horizontal=True)
            row.form_submit_button("Predict and run", type="primary", on_click=answer, args=(False,))
            row.form_submit_button("Skip", on_click=answer, args=(True,))
    if experiment.picture:
        with both.container():
            display.picture(experiment.picture(experiment.start), f"{lesson.path}-{experiment.id}-set-up")


def _outcome(experiment: Experiment, settings: Settings, standing: Standing) -> None:
    option, say = experiment.option(standing.choice), experiment.say
    right = f"The answer is “**{say(experiment.answer.text)}**”."
    if option is None:
        verdict = f"{say(experiment.question)} {right}"
    elif option.right:
        verdict = f"**:material/check: You were right.** {say(experiment.question)} {right}"
    else:
        # A reply such as "That is true of SGD" must follow the choice that it is about.
        chosen = f"You chose “{say(option.text)}”. {say(option.reply)}"
        verdict = f"**Not quite.** {say(experiment.question)} {chosen} {right}"
    row = st.container(key="outcome", horizontal=True, gap="medium")
    row.markdown(f"{verdict}\n\n{say(experiment.happened)}", width="stretch")
    if standing.room and standing.hosting:
        with row.container(gap="xsmall"):
            tally.bars(standing.room, question_of(experiment))
    with row:
        _goal(experiment, settings)


def _goal(experiment: Experiment, settings: Settings) -> None:
    """The box says "Goal reached" exactly when the student's record does."""
    met, mine, goal = experiment.goal.met(settings), progress.current(), experiment.say(experiment.goal.text)
    # A goal counts only if it was unmet before, so opening a link to its solution does not reach it.
    if met and st.session_state.get("goal missed") == experiment.id:
        mine.reach_goal(experiment.id)
        st.toast("**Goal reached.**", icon=":material/check_circle:")  # the box may be far up the page
    st.session_state["goal missed"] = None if met else experiment.id
    if mine.of(experiment.id).goal:
        now = "" if met else " You reached it earlier, with other settings."
        st.success(f"**Goal reached.** {goal}{now}", icon=":material/check_circle:")
    else:
        now = " The link's settings already meet it. Press Reset, and then reach it yourself." if met else ""
        st.info(f"**Your goal.** {goal}{now}", icon=":material/flag:")


def after(experiment: Experiment) -> None:
    """Everything below the stage."""
    standing = voting.standing(experiment.id)
    with st.container(key="further", border=True):
        st.markdown(f"**Take it further.** {experiment.say(experiment.further)}")
        st.expander("One answer", type="compact").markdown(experiment.say(experiment.further_answer))
        if experiment.reports:
            st.caption(
                "People have reported this: "
                + ", ".join(f"[{name}]({to})" for name, to in experiment.reports)
            )
        if standing.room and standing.hosting:
            tally.again_button(standing.room, question_of(experiment))
        elif standing.room is None:
            st.button("Predict again", on_click=progress.try_again, args=(experiment.id,), type="tertiary")
