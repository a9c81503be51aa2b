"""What `lessons.show` hands to Jupyter, in a page that stands for the notebook."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from looplab import lessons


def displayed(visitor, view):
    visitor.page.context.set_offline(True)
    visitor.page.set_content(view._repr_html_())
    frame = visitor.page.frame_locator("iframe")
    expect(frame.locator(".stage[data-drawn] .summary")).to_have_text(view.summary)
    return frame


def test_a_chart_plays_in_its_sandbox(visitor):
    frame = displayed(visitor, lessons.show("/adam?optimizer=sgd&lr=0.01"))
    expect(frame.locator(".scatterlayer path").first).to_be_attached()
    expect(frame.locator(".markup :is(button, select), .clickable")).to_have_count(0)
    frame.get_by_role("slider").press("Home")
    frame.get_by_role("button", name="Play").click()
    expect(frame.locator(".stage")).not_to_have_attribute("data-frame", "0")
    assert visitor.page.evaluate("document.querySelector('iframe').contentDocument") is None


def test_a_diagram_needs_no_plotly_and_keeps_text_as_text(visitor):
    view = lessons.show("/layouts?" + urlencode({"view": "lookup", "text": '</script> "><i>x &lt; $given'}))
    assert len(view._repr_html_()) < 200_000
    rows = displayed(visitor, view).locator(".rows")
    for word in ("</script>", "$given"):
        expect(rows).to_contain_text(word)
