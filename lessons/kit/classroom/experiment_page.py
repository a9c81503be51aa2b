"""Takes a student through an experiment. Nothing of the result is computed or sent before they predict."""

from collections.abc import Callable

import streamlit as st

from looplab.lessons.kit.classroom import progress, tally
from looplab.lessons.kit.classroom.record import LONGEST_TEXT, SKIPPED
from looplab.lessons.kit.declare.experiment import Experiment
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage import display
from looplab.lessons.server.rooms import Room


def before(
    lesson: Lesson, experiment: Experiment, settings: Settings, lead_in: Callable[[], None] | None
) -> bool:
    """Everything above the stage, as one block. Returns whether the result may show.

    `lead_in` draws the text of a guide's step, which stands above the question.
    """
    mine, room = progress.current(), tally.room_of(settings)
    hosting = room is not None and room.hosted_by(mine.browser)
    withheld = room is not None and experiment.id not in room.revealed
    if room and hosting:
        room.showing = lesson.path, experiment.id
    # In a room, a prediction made earlier at home doesn't count: everyone answers afresh.
    choice = (
        room.vote_of(experiment.id, mine.browser) if room and withheld else progress.own_choice(experiment.id)
    )
    shown = not withheld and bool(hosting or choice)
    with st.container():
        if shown:
            _outcome(experiment, settings, "" if hosting else choice)
        elif room and hosting:
            tally.host(room, lesson, experiment)
        elif choice:
            st.info("Your answer is in. The result will appear here when your instructor reveals it.")
        elif room is None or mine.browser:  # a vote needs to know its browser
            _ask(lesson, experiment, room, lead_in)
        if room and not hosting:
            tally.follow(room, experiment)
        elif settings[link.ROOM] and room is None:
            st.caption("That room has closed, so you carry on alone.")
        progress.warn_if_not_kept()
    return shown


def _ask(
    lesson: Lesson, experiment: Experiment, room: Room | None, lead_in: Callable[[], None] | None
) -> None:
    mine, texts = (
        progress.current(),
        {option.key: experiment.say(option.text) for option in experiment.options},
    )
    picked, why = f"prediction-{experiment.id}", f"why-{experiment.id}"

    def answer(skip: bool) -> None:
        choice = SKIPPED if skip else st.session_state[picked]
        if choice is None:
            link.tell("Choose one of the options, or skip.")
            return
        progress.predict(experiment.id, choice, st.session_state[why])
        if room:
            room.vote(experiment.id, mine.browser, choice)

    both = st.container(key="set-up", horizontal=True, gap="large")
    with both.container(key="question", gap="xsmall"):
        if lead_in:
            lead_in()
        else:
            place = lesson.experiments.index(experiment) + 1
            st.caption(f"Experiment {place} of {len(lesson.experiments)}. A wrong guess costs nothing.")
        st.markdown(experiment.say(experiment.symptom))
        with st.form(f"predict-{experiment.id}"):
            question = f"**{experiment.say(experiment.question)}**"
            st.radio(question, list(texts), index=None, format_func=texts.__getitem__, key=picked)
            st.text_input("Why do you think so? (optional)", key=why, max_chars=LONGEST_TEXT)
            row = st.container(horizontal=True)
            row.form_submit_button("Predict and run", type="primary", on_click=answer, args=(False,))
            row.form_submit_button("Skip", on_click=answer, args=(True,))
    if experiment.picture:
        with both.container():
            display.picture(experiment.picture(experiment.start), f"{lesson.path}-{experiment.id}-set-up")


def _outcome(experiment: Experiment, settings: Settings, choice: str) -> None:
    mine, option, say = progress.current(), experiment.option(choice), experiment.say
    if option is None:
        verdict = f"{say(experiment.question)} **{say(experiment.answer.text)}**"
    elif option.right:
        verdict = f"**:material/check: You were right.** {say(experiment.question)} {say(option.text)}"
    else:
        answers = f"You chose “{say(option.text)}”. The answer is “**{say(experiment.answer.text)}**”."
        verdict = f"**Not quite.** {say(experiment.question)} {answers} {say(option.reply)}"
    met = experiment.goal.met(settings)
    if met and not mine.of(experiment.id).goal:
        mine.reach_goal(experiment.id)
    if met and st.session_state.get("goal missed") == experiment.id:  # the box may be far up the page
        st.toast("**Goal reached.**", icon=":material/check_circle:")
    st.session_state["goal missed"] = None if met else experiment.id
    row = st.container(key="outcome", horizontal=True, gap="medium")
    row.markdown(f"{verdict}\n\n{say(experiment.happened)}", width="stretch")
    if met:
        row.success(f"**Goal reached.** {say(experiment.goal.text)}", icon=":material/check_circle:")
    else:
        row.info(f"**Your goal.** {say(experiment.goal.text)}", icon=":material/flag:")


def after(experiment: Experiment, settings: Settings) -> None:
    """Everything below the stage."""
    room = tally.room_of(settings)
    with st.container(key="further", border=True):
        st.markdown(f"**Take it further.** {experiment.say(experiment.further)}")
        st.expander("One answer", type="compact").markdown(experiment.say(experiment.further_answer))
        if experiment.reports:
            st.caption("Met in the wild: " + ", ".join(f"[{name}]({to})" for name, to in experiment.reports))
        if room:
            st.html(tally.bars(room, experiment))
        if room and room.hosted_by(progress.current().browser):
            tally.reset_button(room, experiment)
        elif room is None:
            st.button("Predict again", on_click=progress.try_again, args=(experiment.id,), type="tertiary")
