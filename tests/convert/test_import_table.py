"""pmudb import --from table."""
from conversions import ConversionCase
from support import SHARED, main, needs_shared

ROWS = [("0x1", "CYCLES", "Cycles, all of them"), ("0x1a", "L2.MISS", ""),
        ("0x12c", "STALLS", 'The "slow" kind; 2 ways')]
TABS = '1\tCYCLES\tCycles, all of them\n26\tL2.MISS\t\n300\tSTALLS\tThe "slow" kind; 2 ways\n'
QUOTED = '"The ""slow"" kind; 2 ways"'

NAMED = ("--columns", "code,name,description")

HEADLESS = {
    "tabs": TABS,
    "Windows": "\ufeff" + TABS.replace("\n", "\r\n"),
    "old Mac": TABS.replace("\n", "\r").rstrip(),
    "comments and gaps": "# note\n" + TABS.replace("\n26", "\n\n2\tReserved\n3\t\t\nCache\n26"),
    "unquoted commas": TABS.replace("\t", ","),
    "semicolons": f"sep=;\n1.0;CYCLES;Cycles, all of them;\n26,0;L2.MISS;;\n300;STALLS;{QUOTED};\n",
    "another language": "Nummer\tBezeichnung\tBeschreibung\n" + TABS,
    "blanks": TABS.replace("\t", "   "),
    "h suffix": "".join(f"0{code[2:]}H\t{name}\t{text}\n" for code, name, text in ROWS),
}

HEADED = {
    "titles": "Events of chip 7\nVersion\t2\n\t\t\nNumber\tName\tDescription\n" + TABS + "End\n",
    "commas": f'Event,Name,Description\n1,CYCLES,"Cycles, all\nof them"\n26,L2.MISS,\n'
              f'Event,Name,Description\n300,STALLS,{QUOTED}\n',
    "Markdown": "| Code | Name | Description |\n|---|---|---|\n"
                + "".join(f"| {code} | `{name}` | {text} |\n" for code, name, text in ROWS),
    "another order": "Description\tUnit name\tEvent\tCode\n"
                     + "".join(f"{text}\tcore\t{name}\t{code}\n" for code, name, text in ROWS),
    "row numbers and bare hex": "Number\tCode (hex)\tName\tDescription\tReset value\n" + "".join(
        f"{n}\t{code[2:]}\t{name}\t{text}\t0\n" for n, (code, name, text) in enumerate(ROWS)),
    "blanks and bare hex": "Code(hex) Name Description\n" + "".join(
        f"{code[2:]} {name} {text}\n" for code, name, text in ROWS),
}


class Tables(ConversionCase):
    def run_import(self, text: str | bytes, *options: object, status: int = 0) -> str:
        return self.pmudb("import", "--from", "table", self.write("list.txt", text),
                          "-o", self.scratch / "out", *options, status=status)

    def column(self, *keys: str) -> list[tuple[object, ...]]:
        return [tuple(event[key] for key in keys)
                for event in self.events(self.scratch / "out").values()]

    def test_every_form_gives_the_same_events(self) -> None:
        for forms, options in ((HEADED, ()), (HEADLESS, NAMED)):
            for form, text in forms.items():
                with self.subTest(form):
                    self.run_import(text, *options)
                    self.assertEqual(self.column("code", "name", "description"), ROWS)

    def test_a_stray_quote_swallows_no_row(self) -> None:
        self.run_import('1\tA\t"open\n2\tB\tclose"\n3\tC\t"x" and y\n', *NAMED)
        self.assertEqual(self.column("description"), [('"open',), ('close"',), ('"x" and y',)])

    def test_the_report_names_columns_and_rows(self) -> None:
        report = self.run_import("Title\nCode,Reset value,Name\n1,0,A\n2,0,\n3,0,B")
        self.assertIn("columns: 1 'Code' code, 2 'Reset value' ignored, 3 'Name' name", report)
        self.assertIn("2 rows with no event, at line 1, 4", report)

    def test_no_column_is_guessed(self) -> None:
        for text in (TABS,
                     "Event,Name,Reset value\n0x11,A,0\n",
                     "Number,Mnemonic,Raw\n1,A,0x11\n",
                     "Number,Event,Name\n1,0x11,A\n",
                     "Code (dec),Code (hex),Name\n17,11,A\n",
                     "Code,Name,Mnemonic\n1,Cycles,A\n",
                     "Counter select,Event number,Name\n0,0x11,A\n",
                     "Code,Name,Counter 0,Counter 1\n1,A,yes,no\n",
                     "Code,UMask,Name,Invert\n1,2,A,1\n",
                     "Code (hex) Name Description\n11 A Cycles\n",
                     "Some words\n",
                     ""):
            with self.subTest(text):
                self.assertIn("--columns code,name", self.run_import(text, status=1))
                self.assertFalse((self.scratch / "out").exists())

    def test_the_user_names_columns(self) -> None:
        text = "Counter select,Number,Raw,Name\n1,7,0x11,A\n"
        self.run_import(text, "--columns", "counters,-,code,name")
        self.assertEqual(self.column("name", "code", "counters"), [("A", "0x11", [1])])
        for wrong in ("code,nmae", "code,code,name", "name", ""):
            self.assertIn("--columns", self.run_import(text, "--columns", wrong, status=2))

    def test_counters(self) -> None:
        self.run_import("Code,Name,Valid counters\n1,A,0-1\n2,B,\n", "--counters", 3)
        self.assertEqual(self.column("counters"), [([0, 1],), ([0, 1, 2],)])

    def test_a_column_for_each_set_of_counters(self) -> None:
        rows = "0,CYCLES,CYCLES\n2,BRANCHES,MISSES\n3,Reserved,ODD\n"
        for text, *options in (("Event Num,Counter 0/2,Counters 1 and 3\n" + rows,),
                               (rows, "--columns", "code,counter 0/2,counter 1/3")):
            self.run_import(text, *options)
            self.assertEqual(self.column("name", "code", "counters"),
                             [("CYCLES", "0x0", [0, 1, 2, 3]), ("BRANCHES", "0x2", [0, 2]),
                              ("MISSES", "0x2", [1, 3]), ("ODD", "0x3", [1, 3])])

    def test_unit_masks(self) -> None:
        source = self.write("t", "Event Num.\tUmask Value\tEvent Mask Mnemonic\nC4H\t20H\tA.B\n")
        self.pmudb("import", "--from", "table", source, "-o", self.scratch / "x86/m")
        self.assertEqual(self.events(self.scratch / "x86/m")["A.B"]["perf_config"], "0x20c4")

    def test_hex_option(self) -> None:
        self.run_import("10,A1X\nFF,B1X\n", "--hex", *NAMED)
        self.assertEqual(self.column("code"), [("0x10",), ("0xff",)])

    def test_a_bad_row_is_refused(self) -> None:
        for text, words in {
            "10\tA\n1F\tB\n": ":3: .*'1F'.*--hex",
            "1\tA\n1,024\tB\n": ":3: .*'1,024'",
            "1\tA\n2.5\tB\n": ":3: .*'2.5'",
            "1\tA\n-2\tB\n": ":3: .*'-2'",
            "1O\tA\tx\n2\tB\tx\n": ":2: .*'1O'",
            "n/a\tA\tx\n2\tB\tx\n": ":2: .*'n/a'",
            "1\tA\n#REF!\tB\n": ":3: .*'#REF!'",
            "1\tA\n99999999999999999999\tB\n": ":3: ",
            "1\tA\tx\n\tB\ty\n": ":3: .*B has no number",
            "1\tA\n2\tB\n3 C text\n": ":4: .*not separated",
            "1\tA\n2\tL2 miss\n3\tC\n": ":3: .*cannot name",
            "1\tA\n2\tA\n": ":3: .*also at .*:2",
        }.items():
            with self.subTest(text):
                self.assertRegex(self.run_import("Code\tName\n" + text, status=1), words)
                self.assertFalse((self.scratch / "out").exists())
        self.assertIn("cannot name", self.run_import(b"1\tA\n2\tB\xc2\n", *NAMED, status=1))
        self.assertIn("UTF-16", self.run_import(TABS.encode("utf-16"), status=1))

    @needs_shared
    def test_the_hexagon_list(self) -> None:
        source = SHARED / "samples/hexagon-pmu_v66.txt"
        out = self.scratch / "hexagon/dsp"
        self.pmudb("import", "--from", "table", source, "-o", out, *NAMED)
        rows = [line.split("\t") for line in source.read_text().splitlines()[2:]]
        self.assertEqual(
            [(e["code"], e["name"], e["description"]) for e in self.events(out).values()],
            [(hex(int(code)), name, " ".join(text.split())) for code, name, text in rows])
        verdict = self.tool_json("pmudb", "check", "--events-dir", out, "COMMITTED_PKT_ANY")
        self.assertEqual(verdict["registers"]["PMUEVTCFG"], "0x3")


if __name__ == "__main__":
    main()
