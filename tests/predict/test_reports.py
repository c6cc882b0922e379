"""What a user reads: classes, forms, fixes, diagnostics and the page."""

import re
from html.parser import HTMLParser

import pytest
from ptx import USUAL, copy, kernel


@pytest.mark.parametrize(
    ("stride", "offset", "kind", "actual", "ideal"),
    [
        (0, 0, "uniform", 1, 1),
        (4, 0, "linear", 4, 4),
        (-4, 124, "reversed", 4, 4),
        (4, 4, "shifted", 5, 4),
        (12, 0, "strided", 12, 4),
    ],
)
def test_each_class(predict, stride, offset, kind, actual, ideal):
    load = predict(copy(stride, offset), args=USUAL)["lines"][0]
    assert (load["class"], load["actual"], load["ideal"]) == (kind, actual, ideal)
    assert (load["fix"] is not None) == (actual > ideal)


def test_lanes_that_share_elements_overlap(predict):
    body = "shr.u32 %r2, %t, 1; mad.wide.u32 %d0, %r2, 4, %a; ld.volatile.global.u32 %r3, [%d0];"
    load = predict(kernel(body), args=USUAL)["lines"][0]
    assert (load["class"], load["form"], load["actual"]) == ("overlapping", None, 2)


def test_a_form_has_threads_blocks_and_loops(predict):
    body = """mad.wide.u32 %d0, %i, 8, %a; mov.u32 %r2, 0; L: .pragma "nounroll";
        st.global.u32 [%d0+-4], %t; add.u64 %d0, %d0, 4096; add.u32 %r2, %r2, 1;
        setp.lt.u32 %p0, %r2, 100; @%p0 bra L;"""
    form = predict(kernel(body), args=USUAL, grid=5)["accesses"][0]["form"]
    assert form == "arg0 + 8*threadIdx.x + 256*blockIdx.x + 4096*i1 - 4"


def column_store(pitch, size):
    return kernel(f"mad.lo.u32 %r2, %t, {pitch * size}, %s; st.shared.u{8 * size} [%r2], 0;")


@pytest.mark.parametrize(("pitch", "size"), [(32, 4), (16, 4), (48, 4), (16, 8), (64, 2)])
def test_the_suggested_padding_removes_the_conflict(predict, pitch, size):
    before = predict(column_store(pitch, size), args=USUAL)["lines"][0]
    padded = int(re.search(rf"from {pitch} to (\d+) elements", before["fix"])[1])
    after = predict(column_store(padded, size), args=USUAL)["lines"][0]
    assert before["actual"] > after["actual"] == after["ideal"]


@pytest.mark.parametrize(("ratio", "status", "level"), [("3", 0, "warning"), ("2.9", 1, "error")])
def test_a_threshold_fails_the_lines_above_it(predict, ratio, status, level):
    done = predict.run(copy(12), "--fail-above", ratio, args=USUAL)
    assert done.returncode == status
    assert f"\nk.ptx:9: {level}: global load from arg0, strided" in done.stdout
    assert "\nk.ptx:10: note: global store to arg1, linear" in done.stdout


def test_a_range_fails_only_by_its_low_end(predict):
    body = "ld.global.u32 %r2, [%b]; mul.lo.u32 %r2, %r2, %t; mad.wide.u32 %d0, %r2, 4, %a;"
    done = predict.run(kernel(f"{body} st.global.u32 [%d0], 0;"), "--fail-above=1", args=USUAL)
    assert (done.returncode, "1 to 32 sectors" in done.stdout) == (0, True)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs).get("class")))

    def handle_data(self, data):
        self.text += data


def located(name):
    return kernel(
        f".loc 1 1 1\n{'mad.lo.u32 %r2, %t, 128, %s; st.shared.u32 [%r2], 0;'}",
        variables=f'.file 1 "{name}"\n',
    )


def test_the_page_draws_the_lanes_and_keeps_text_as_text(predict):
    name, line = "<img src=x>.cu", "tile[x][0] = a < b && c; // <script>alert(1)</script>"
    (predict.folder / name).write_text(line)
    predict(located(name), "--html=page.html", args=USUAL)
    page = Page(predict.folder / "page.html")
    assert name in page.text and line in page.text
    assert not {"script", "img"} & {tag for tag, _ in page.tags}
    assert (page.tags.count(("rect", "lane")), page.tags.count(("rect", "clash"))) == (32, 31)


def test_the_page_shows_no_file_that_is_not_source(predict):
    (predict.folder / "notes.txt").write_text("private words")
    predict(located("notes.txt"), "--html=page.html", args=USUAL)
    assert "private" not in Page(predict.folder / "page.html").text


def test_a_name_cannot_steer_the_terminal(predict):
    output = predict.run(located("a\x1b[2Jb.cu"), args=USUAL).stdout
    assert "b.cu:1:1: warning" in output and "\x1b" not in output


def test_the_page_does_not_replace_an_input(predict):
    assert "k.ptx" in predict.refuse(copy(), "--html=./k.ptx", args=USUAL)
    assert (predict.folder / "k.ptx").read_text() == copy()
