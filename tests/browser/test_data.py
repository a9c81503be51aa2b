"""The data chooser in a browser."""

from playwright.sync_api import expect

from tests.files import ROWS, table

MARKUP = [
    ("<img src=x onerror=alert(2)> stays as typed", "<i>odd</i>"),
    ("*plain* $a_1$ :blue[words] ![b](http://127.0.0.1:9/b.png)", "even"),
    ("=2*3 is only text", "even"),
]


def upload(visitor, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    visitor.page.locator("input[type=file]").set_input_files(file)


def test_an_upload_shows_as_typed_follows_its_visitor_and_is_not_in_the_link(visitor, new_visitor):
    page = visitor.open("buckets").page
    visitor.choose("corpus", "Your own text…")
    with visitor.redraw():
        upload(visitor, "**mine**.tsv", table([("text", "label"), *MARKUP], "\t"))
    expect(page.get_by_text("**mine**.tsv. Only you can see it")).to_be_visible()
    page.get_by_text("3 texts, 2 labels").click()
    cells = page.get_by_role("table", name="First rows").get_by_role("cell")
    expect(cells).to_have_text([cell for row in MARKUP for cell in row])

    page.get_by_role("link", name="Layouts").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("tensor")
    expect(page.get_by_text("3 texts, 2 labels")).to_be_visible()
    other = new_visitor().open("layouts", **visitor.link).page
    expect(other.get_by_text("made with an upload or pasted text")).to_be_visible()
    expect(other.get_by_text("stays as typed")).to_have_count(0)


def test_a_refused_file_can_be_read_another_way_and_overruled(visitor):
    page = visitor.open("buckets", corpus="own").page
    upload(visitor, "cut.csv", table() + "Cheap, and cheerful,pos\n")
    expect(page.get_by_role("alert").filter(has_text="Line 8")).to_contain_text("holds the separator")
    page.get_by_text("Read it another way").click()
    with visitor.redraw():
        page.get_by_text("Skip rows that don't fit", exact=True).click()
    page.get_by_text("6 texts, 2 labels, 1 skipped").click()
    # A menu closes when the page scrolls, so let the fold finish opening first.
    page.get_by_text("Remove it from the server").hover()
    visitor.settle()
    page.wait_for_function("document.getAnimations().every(each => each.playState != 'running')")
    visitor.control("corpus-read-label_column").hover()
    visitor.choose("corpus-read-label_column", "no labels")
    expect(page.get_by_text("6 texts, no labels")).to_be_visible()
    expect(page.get_by_role("table", name="First rows").get_by_role("columnheader")).to_have_text(["text"])
    expect(visitor.control("corpus-read-text_column")).to_be_visible()  # the fold has stayed open


def test_a_paste_comes_back_to_be_edited(visitor):
    page = visitor.open("buckets", corpus="own").page
    for text, count in ("It costs 1,000\nI paid 3,200", 2), ("It costs 1,000\nI paid 3,200\nToo much", 3):
        page.get_by_label("Pasted text").fill(text)
        visitor.button("Use this text").click()
        expect(page.get_by_text(f"{count} texts, no labels")).to_be_visible()
        visitor.settle()
        page.get_by_text("Edit or replace it").click()
        expect(page.get_by_label("Pasted text")).to_have_value(text)


def test_on_a_phone_one_tap_changes_a_column_and_a_refusal_stands_beside_the_box(new_visitor):
    visitor = new_visitor(phone=True)
    page = visitor.open("buckets", corpus="own").page
    upload(visitor, "pairs.csv", table([("text", "*reply*"), *((text, text[::-1]) for text, _ in ROWS)]))
    visitor.control("corpus-pick-text_column").get_by_text("*reply*").click()
    expect(page.get_by_role("columnheader", name="Texts *reply*")).to_be_visible()
    visitor.settle()
    page.get_by_text("Replace it", exact=True).click()
    box = page.get_by_test_id("stFileUploaderDropzone")
    box.evaluate("box => box.scrollIntoView({block: 'center'})")
    upload(visitor, "empty.csv", "\n")
    refusal = page.get_by_role("alert").filter(has_text="empty.csv was not read")
    expect(refusal).to_be_in_viewport(ratio=1)
    assert refusal.bounding_box()["y"] > 250  # the figure covers the top of the screen
