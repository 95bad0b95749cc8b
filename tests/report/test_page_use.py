"""Zooming, searching and going back on the flame graph's page, with a mouse and a keyboard."""
from functools import partial

from browser import CONTROL
from pages import USUAL, PageCase
from stores import APP, Frame, Image, Sample, stack
from support import main


class Use(PageCase):
    def state(self) -> object:
        controls = self.browser.each("nav input, #event", "[e.value, e.checked]")
        return controls, self.words("h1"), self.boxes(), self.boxes(".match"), self.table()

    def test_back_and_forward_keep_controls_and_data_together(self) -> None:
        self.show_usual()
        first = self.state()
        self.choose_next("#event")
        second = self.state()
        self.search("f")
        self.browser.type("a")
        third = self.state()
        self.assertEqual(self.boxes(".match"), [("fault", 100)])
        for steps, state in (-1, second), (-1, first), (1, second), (1, third):
            self.browser.go(steps)
            self.assertEqual(self.state(), state)

    def test_coming_back_from_another_page(self) -> None:
        self.show_usual()
        self.choose_next("#event")
        self.search("fault")
        state = self.state()
        self.browser.load("Page.navigate", url="about:blank")
        history = self.browser.send("Page.getNavigationHistory")
        self.browser.load("Page.navigateToHistoryEntry", entryId=history["entries"][-2]["id"])
        self.assertEqual(self.state(), state)

    def test_a_reload_and_a_link_keep_the_view(self) -> None:
        self.show_usual()
        for control in "#invert", "#regex", "#by-total":
            self.browser.click(control)
        self.browser.click(".frame", "lex")
        self.search("^(parse|main)$")
        state = self.state()
        self.browser.load("Page.reload")
        self.assertEqual(self.state(), state)
        self.browser.open(self.browser.value("location.href"))
        self.assertEqual(self.state(), state)

    def test_a_link_outlives_a_new_recording(self) -> None:
        self.show_usual()
        self.browser.click(".frame", "solve")
        self.text(self.new_store("new").record(USUAL[2:4] + [Sample(stack("added"))]),
                  "-fhtml", "-o", "page.html")
        self.browser.load("Page.reload")
        self.assertEqual(self.zoomed(), [("lex", 20), ("solve", 100)])

    def test_a_damaged_address_shows_the_whole(self) -> None:
        self.show_usual()
        whole = self.boxes()
        self.browser.open(self.address + "#event=%&zoom=..&crowd=9-2&merge=x&function=y&sort=z")
        self.assertEqual(self.boxes(), whole)

    def test_three_ways_to_undo_a_zoom(self) -> None:
        self.show_usual()
        whole = self.boxes()
        for undo in (partial(self.browser.go, -1), partial(self.browser.click, "#reset"),
                     partial(self.browser.press, "Escape")):
            self.browser.click(".frame", "solve")
            self.assertEqual(self.zoomed(), [("lex", 20), ("solve", 100)])
            undo()
            self.assertEqual(self.boxes(), whole)

    def test_a_row_marks_only_its_function(self) -> None:
        self.show([Sample(stack("main"), 4), Sample(stack("start_main domain"), 90),
                   Sample(stack("main", Image("/opt/other")), 6)])
        self.browser.click("#top td", "4")
        self.assertEqual(self.words("#matched"), "4.00% matched")
        self.assertEqual(self.boxes(".match"), [("main", 4)])
        self.browser.click("#top td", "4")
        self.assertEqual(self.boxes(".match"), [])

    def test_one_box_of_a_function_and_all_of_them(self) -> None:
        self.show_usual()
        self.browser.click(".frame", "lex")
        self.assertIn("this one box of lex", self.words("#top-title"))
        self.assertEqual(self.table()[0][:4], ["30.00%", "30.00%", "30", "lex"])
        self.browser.click("#merge")
        self.assertIn("all stacks through lex", self.words("#top-title"))
        self.assertEqual(self.table()[0][:4], ["38.00%", "38.00%", "38", "lex"])
        self.browser.click("#invert")
        self.assertLessEqual({("lex", 100), ("parse", 79), ("solve", 21)}, set(self.boxes()))

    def test_search_ignores_case_with_or_without_regex(self) -> None:
        self.show_usual()
        self.assertEqual(self.search("PARS"), "40.00% matched")
        self.assertEqual(self.boxes(".match"), [("parse", 10), ("parse", 40)])
        self.assertEqual(self.search("p.rse"), "0.00% matched")
        self.browser.click("#regex")
        self.assertEqual(self.search("^(LEX|Sol"), "Not a regular expression")
        self.browser.type(")")
        self.assertEqual(self.words("#matched"), "70.00% matched")
        self.browser.click(".frame", "parse")
        self.assertEqual(self.words("#matched"), "70.00% matched, 30.00% in this zoom")

    def test_search_for_images(self) -> None:
        self.show([Sample(stack("deflate", Image("/lib/libz.so")), 1), Sample(stack("use_libz"), 2),
                   Sample([Frame(APP, "image::load")], 7)])
        for text, share in ("libz", 30), ("image:libz", 10), ("name:libz", 20), ("image::", 70):
            self.assertEqual(self.search(text), f"{share}.00% matched")

    def test_names_can_be_selected_and_copied(self) -> None:
        self.show_usual()
        self.browser.drag_over(".name div", "domain")
        self.assertEqual(self.browser.value("String(getSelection())"), "domain")
        self.browser.click(".frame", "solve")
        self.browser.click("#copy")
        self.browser.click("#search")
        self.browser.press("v", modifiers=CONTROL)
        self.assertEqual(self.browser.each("#search", "e.value"), ["solve"])

    def test_crowds_always_open(self) -> None:
        self.show([Sample(stack(f"main f{n}")) for n in range(1500)]
                  + [Sample(stack("main big"), 500)])
        self.assertEqual(self.boxes(".frame.crowd"), [("1,500 more", 75)])
        self.browser.click(".frame.crowd")
        self.assertEqual({width for _, width in self.boxes(".frame.crowd")} - {9}, {10})
        self.browser.click(".frame.crowd")
        self.assertEqual(self.boxes(".frame.crowd"), [])
        self.browser.load("Page.reload")
        self.browser.click(".frame:not(.above)")
        self.assertEqual(self.zoomed(), [("f0", 100)])

    def test_what_is_too_narrow_shows_its_matches(self) -> None:
        self.show([Sample(stack(f"main f{n} g{n}")) for n in range(100)]
                  + [Sample(stack("main big"), 9899), Sample(stack("main big rare"))])
        self.assertEqual(self.search("g42"), "0.01% matched")
        self.assertEqual(self.boxes(".crowd.match"), [("", 1)])
        self.search("main")
        self.assertEqual(self.boxes(".match"), [("main", 100)])
        self.search("rare")
        self.browser.click(".match")
        self.assertEqual(self.zoomed(), [("rare", 100)])

    def test_deep_stacks_stay_in_sight(self) -> None:
        calls = " ".join(f"f{n}" for n in range(200))
        self.show([Sample(stack(calls), 10), Sample(stack("shallow"), 90)])
        self.search("f150")
        self.assertIn("f150", self.in_sight(".frame"))
        self.browser.press("Tab", "Escape")
        self.assertIn("shallow", self.in_sight(".frame"))
        self.browser.click(".frame", "f190")
        self.assertIn("f190", self.in_sight(".frame"))
        self.browser.click("#reset")
        self.assertIn("shallow", self.in_sight(".frame"))

    def test_the_tooltip_follows_the_graph(self) -> None:
        self.show_usual()
        self.hover("solve")
        self.assertEqual(self.tip(), ["solve", "app", "40.00%, 40 samples, 40,000 events"])
        self.choose_next("#event")
        self.assertEqual(self.tip(), ["fault", "app", "100.00%, 3 samples, 3,000 events"])
        self.browser.go(-1)
        self.browser.click(".frame", "domain")
        self.hover("domain")
        self.browser.press("Escape")
        self.assertEqual(self.tip()[0], "solve")
        self.browser.mouse("mouseMoved", 0, 0)
        self.assertEqual(self.tip(), [])

    def test_the_keyboard_alone(self) -> None:
        self.show_usual()
        self.browser.press("/", "Tab", "Tab", "Tab", *3 * ["ArrowDown"], "ArrowRight")
        self.assertEqual(self.tip()[0], "solve")
        self.browser.press("Enter")
        self.assertEqual(self.zoomed(), [("lex", 20), ("solve", 100)])
        self.browser.press("ArrowUp", "Enter")
        self.assertIn(("parse", 40), self.zoomed())
        self.browser.press("Tab", "Tab", "Tab", "Enter")
        self.assertEqual(self.boxes(".match"), [("lex", 8), ("lex", 30)])


if __name__ == "__main__":
    main()
