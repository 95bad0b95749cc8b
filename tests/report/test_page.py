"""What the flame graph's page shows, in a browser."""
from pages import PageCase
from stores import (ANONYMOUS, APP, KERNEL, MODULE, TRUNCATED, UNSAMPLED, Event, Frame,
                    Image, Sample, Thread, stack)
from support import main

MARKUP = '</script><b>&"'
LONG = "ns::Table<" + "std::pair<int, long>, " * 30 + "int>::insert(char const*)"


class Content(PageCase):
    def test_widths_and_top_functions(self) -> None:
        self.show_usual()
        self.assertEqual(self.boxes(), [
            ("all", 100), ("app", 100), ("domain", 20), ("lex", 8), ("lex", 30), ("main", 100),
            ("parse", 10), ("parse", 40), ("solve", 40)])
        self.assertIn(["10.00%", "40.00%", "10", "parse", "app"], self.table())
        self.assertEqual(self.table()[0][3], "lex")
        self.browser.click("#by-total")
        self.assertEqual(self.table()[0][3], "main")
        self.assertIn("103 received, 0 lost, 0 unattributed", self.browser.each("dd"))
        self.browser.click("#invert")
        self.assertIn(("lex", 38), self.boxes())

    def test_headings_name_the_event(self) -> None:
        self.show_usual()
        self.assertEqual(self.words("h1"), "CYCLES ./app")
        self.choose_next("#event")
        self.assertEqual(self.words("h1"), "FAULTS ./app")
        self.assertIn("FAULTS", self.words("#top-title"))
        self.assertEqual(self.boxes(), [("all", 100), ("app", 100), ("fault", 100), ("main", 100)])

    def test_markup_stays_text(self) -> None:
        store = self.new_store()
        store.record([Sample([Frame(Image("/<i>"), MARKUP)], thread=Thread(process="<b>"))],
                     events=[Event(MARKUP)], target="<!--<script>" + MARKUP, note=MARKUP)
        store.add_region(MARKUP, 1, 1)
        self.open()
        self.browser.click(".frame", MARKUP)
        self.hover(MARKUP)
        self.assertEqual(self.tip()[:2], [MARKUP, "<i>"])
        self.search(MARKUP)
        self.browser.load("Page.reload")
        self.assertEqual(self.boxes(".match"), [(MARKUP, 100)])
        self.assertEqual(self.words("#title"), "<!--<script>" + MARKUP)
        self.assertEqual(self.browser.each("b, :not(#legend span) > i"), [])

    def test_inlined_rows_are_those_of_the_text_report(self) -> None:
        binary = self.build("app")
        self.record_nameless(self.image(binary), self.addresses(binary, "outer"))
        for args in (), ("--inline",):
            self.open(*args)
            rows = self.report(*args)["rows"]
            self.assertCountEqual(
                [(row[3], int(row[2])) for row in self.table() if row[2] != "0"],
                [(row["symbol"] + " (inlined)" * row.get("inlined", 0), row["samples"])
                 for row in rows])
            self.assertEqual(int(self.table()[0][2]), rows[0]["samples"])
        self.assertIn("inner", self.browser.each(".frame.inlined"))

    def test_namesakes_are_apart_except_in_a_comparison(self) -> None:
        store = self.new_store()
        for shift in 0, 64:
            store.record([Sample([Frame(APP, name, start + shift, start + shift)], samples)
                          for name, start, samples in [("f", 0, 3), ("f", 8, 3), ("g", 16, 4)]])
        self.open()
        self.assertEqual([(row[3], int(row[2])) for row in self.table()],
                         self.rows("symbol samples"))
        self.open("--diff", "1")
        self.assertEqual([(row[5], row[0]) for row in self.table()],
                         [("f", "+0.00"), ("g", "+0.00")])

    def test_kernel_frames_without_names(self) -> None:
        images = [Image("[kernel]", kind=KERNEL), Image("[kernel]", kind=ANONYMOUS),
                  Image("[ext4]", kind=MODULE), Image("[jit]", kind=ANONYMOUS), None]
        self.show([Sample([Frame(image, "", 64)]) for image in images])
        self.assertEqual(self.boxes(".frame.kernel"), [("[ext4]", 20)] + 2 * [("[kernel]", 20)])
        self.assertEqual(self.boxes(".frame.user"), [("[jit]", 20)])
        self.assertEqual(self.boxes(".frame.gap"), [("[unknown]", 20)])

    def test_weights_and_gaps(self) -> None:
        self.show([Sample(stack("main often"), 90, weight=100),
                   Sample([TRUNCATED] + stack("seldom"), 10, weight=300),
                   Sample([UNSAMPLED], 0, weight=600, thread=Thread(-1, -1, "[unsampled]"))],
                  events=[Event(period=0, frequency=99)])
        self.assertEqual(self.boxes(".frame.gap"), [("[truncated]", 30), ("[unsampled]", 60)])
        self.assertEqual([row[:4] for row in self.table()[:3]], [
            ["60.00%", "60.00%", "0", "[unsampled]"], ["30.00%", "30.00%", "10", "seldom"],
            ["10.00%", "10.00%", "90", "often"]])
        self.hover("[truncated]")
        self.assertEqual(self.tip()[1:], ["Stacks that could not be followed to their root",
                                          "30.00%, 10 samples, 300 events"])
        self.assertIn("60.0% of CYCLES got no sample", self.in_sight("#notes li")[0])

    def test_regions_without_samples(self) -> None:
        store = self.new_store()
        store.record([], events=[Event(), Event("FAULTS")])
        store.add_region("fft", 3, 8000)
        store.add_region("filter", 1, 9000)
        store.add_region("fft", 3, 40, event=1)
        self.open()
        self.assertEqual(self.words("#flame"), "No samples.")
        self.assertEqual(self.in_sight("#region-rows .name"), ["filter", "fft"])
        self.assertEqual(self.table("#region-rows")[1], ["8,000", "3", "fft"])
        self.choose_next("#event")
        self.assertEqual(self.table("#region-rows"), [["40", "3", "fft"]])

    def test_the_table_says_where_it_stops(self) -> None:
        self.show([Sample(stack(f"f{n}")) for n in range(120)])
        self.assertEqual(len(self.table()), 50)
        self.assertEqual(self.words("#top-count"), "The first 50 of 120 functions")
        self.browser.click("#more")
        self.assertEqual(len(self.table()), 120)
        self.assertEqual(self.words("#top-count"), "120 functions")
        self.assertEqual(self.in_sight("#more"), [])

    def show_deep_and_long(self, *args: str) -> None:
        calls = stack(" ".join(f"f{n}" for n in range(100)))
        library = Image("/lib/libwith-a-long-name.so.1.2.3")
        store = self.new_store()
        for share in 1000, 9000:
            store.record([Sample(calls + [Frame(library, LONG)], share * 100),
                          Sample(stack("a_function_of_24_letters"), 100_000)],
                         target="./app " + "--option " * 20, note="One note\nAnd another")
        self.open(*args)

    def check_narrow(self) -> None:
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 390)
        lines = """{ const range = new Range(); range.selectNodeContents(e.firstChild);
                     return [e.textContent, range.getClientRects().length]; }"""
        self.assertIn(["a_function_of_24_letters", 1], self.browser.each(".name div", lines))
        self.assertEqual({n for _, n in self.browser.each("td.number:not(.minor)", lines)}, {1})

    def test_a_phone(self) -> None:
        self.browser.resize(390, 844)
        self.show_deep_and_long()
        self.check_narrow()
        self.open("--diff", "1")
        self.check_narrow()

    def test_the_first_screen_of_a_laptop_has_shares(self) -> None:
        self.show_deep_and_long()
        self.assertIn("90.00%", self.in_sight(".frame", "e.dataset.share"))
        self.assertIn("90.00%", self.in_sight("#top td"))
        self.assertIn("ns::Table<…>::insert(char const*)", self.browser.each(".frame"))

    def test_dark(self) -> None:
        self.show_usual()
        colours = []
        for scheme in "dark", "light":
            self.browser.prefer(scheme)
            colours += self.browser.each("body", "getComputedStyle(e).backgroundColor")
        self.assertEqual(colours, ["rgb(21, 24, 29)", "rgb(255, 255, 255)"])

    def test_a_comparison(self) -> None:
        store = self.new_store()
        store.record([Sample(stack("main parse"), 10), Sample(stack("main solve"), 30),
                      Sample(stack("main gone"), 10)])
        store.add_region("fft", 1, 70)
        store.record([Sample(stack("main parse"), 70), Sample(stack("main solve"), 25),
                      Sample(stack("main new"), 5)])
        store.add_region("fft", 2, 90)
        self.open("--diff", "1")
        self.assertEqual(self.boxes(".frame.grew"), [("new", 5), ("parse", 70)])
        self.assertIn(("solve", 25), self.boxes(".frame.shrank"))
        self.assertEqual([(row[5], float(row[0])) for row in self.table()[:4]],
                         self.rows("symbol change", "--diff", "1"))
        self.assertEqual(self.table()[0][:5], ["+50.00", "20.00%", "70.00%", "+50.00", "10 → 70"])
        self.assertEqual(self.table("#region-rows"), [["70", "1", "90", "2", "fft"]])
        self.assertEqual(self.search("gone"), "20.00% → 0.00% matched")
        self.choose_next("#widths")
        self.assertEqual(self.boxes(".match"), [("gone", 20)])
        self.assertEqual(self.boxes(".frame.grew"), [("parse", 20)])

    def test_a_comparison_of_nothing(self) -> None:
        self.show_usual()
        self.open("--diff", "1", "--process", "absent")
        self.assertEqual(self.words("#flame"), "No samples after.")
        self.assertEqual(self.search("main"), "0.00% → 0.00% matched")

    def test_a_comparison_of_programs_with_two_names(self) -> None:
        store = self.new_store()
        libc = Image("/lib/libc.so")
        for name, copies in ("old", 1), ("new", 3):
            image, thread = Image("/opt/" + name), Thread(process=name)
            store.record([Sample(stack("main copy", image), copies, thread=thread),
                          Sample(stack("main", image) + stack("copy", libc), thread=thread)])
        self.open("--diff", "1")
        self.assertEqual(self.browser.each(".frame", "[e.textContent, e.dataset.share]"), [
            ["all", "+0.00"], ["new", "+0.00"], ["main", "+0.00"], ["copy", "+25.00"],
            ["copy", "-25.00"]])
        self.assertIn("process old is drawn as new", self.words("#notes"))


if __name__ == "__main__":
    main()
