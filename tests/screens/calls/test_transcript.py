"""A transcript's keys, and a recording heard through real PortAudio."""

from pinecall_tui.models.calls.timeline import spans_of
from pinecall_tui.models.targets import CallTarget
from pinecall_tui.store.recordings import cached_recording
from tests.support import lines
from tests.support.pilot import open_app
from tests.support.speaker import RATE


def lit(user):
    """The turn under the transcript's cursor, without the list beside it."""
    page = user.app.screen.page
    return " ".join(
        " ".join(row.text.replace("│", " ").split())
        for row in map(page.render_line, range(page.size.height))
        if "▌" in row.text
    )


async def test_a_written_call_has_a_turn_cursor_and_nothing_to_hear(org):
    case = org.case(*lines.TWO_JUDGES)
    async with open_app(org) as user:
        await user.sees("▶ agent")
        await user.press("l")
        await user.sees("This call was written, so there is nothing to hear.")
        assert "A spoken call" not in user.words
        assert lit(user) == ""

        user.context.open(CallTarget(case["source_call"], case["source_env"]))
        await user.sees("keep", "copy turn")
        first = await user.until(lambda: lit(user))
        assert "▶" in first
        await user.press("n")
        assert "▶" in lit(user)
        assert lit(user) != first
        await user.press("N")
        assert lit(user) == first
        await user.press("k", "y")
        assert user.app.clipboard == lines.TWO_JUDGES[0]
        assert lit(user) == f"▌ caller {lines.TWO_JUDGES[0]}"
        await user.press("K", "y")
        await user.sees("Kept in the nightly as")
    assert sorted(case["status"] for case in org.cases()) == ["approved", "pending"]


def first_sound(speaker, from_s=0.0):
    """Each side's loudness over the half second after the first sound, once there is as much."""
    heard = abs(speaker.samples(from_s))
    loud = (heard.max(axis=1) > 0.05).nonzero()[0]
    if len(loud) and len(heard) > loud[0] + RATE // 2:
        return tuple(heard[loud[0] : loud[0] + RATE // 2].mean(axis=0))
    return None


async def test_l_plays_the_cited_turn_and_the_transcript_follows_the_sound(org, speaker):
    org.case()
    call_id = org.case_of(org.spoken_call())["source_call"]
    async with open_app(org) as user:
        await user.sees("Waiting 2/50", "A spoken call")
        page = user.app.screen.page
        turns, spans = list(page.turns), spans_of(page.call)
        cited = page.cited_turns[0]
        await user.press("j", "k")
        assert page.playback is None
        assert cached_recording(user.context.store, call_id) is None

        speaker.unplug()
        await user.press("l")
        await user.sees("No sound: this machine has no output device.", "‖", "█")
        speaker.plug_in()
        await user.press("l")
        playback = page.playback
        assert spans[cited][0] - 1 < playback.position_s
        caller, agent = await user.until(lambda: first_sound(speaker))
        assert agent > 10 * caller
        await user.press("l")
        assert spans[cited][0] < playback.position_s < spans[cited][1]
        assert "No sound" not in user.words

        await user.press("enter", "k")
        asked, paused_at = lit(user), speaker.seconds
        assert "caller" in asked
        await user.press("enter")
        await user.until(
            lambda: (
                (heard := first_sound(speaker, speaker.seconds - 1)) and heard[0] > 10 * heard[1]
            )
        )
        assert speaker.seconds > paused_at
        await user.until(lambda: page.cursor == cited)
        await user.press("space", *["left"] * 5)
        assert (playback.is_playing, playback.position_s, page.cursor) == (False, 0, turns[0])
        await user.press("right")
        await user.sees("‖ 0:05")
        await user.click("═")
        assert page.cursor == cited

        for away, back in ((["escape", "j"], ["k"]), (["2"], ["1"])):
            await user.press("l")
            playback = page.playback
            assert playback.is_playing
            await user.press(*away)
            await user.until(lambda playback=playback: not playback.is_playing, 2)
            await user.press(*back)
